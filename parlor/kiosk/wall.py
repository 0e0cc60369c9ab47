"""The screen on the wall. Its templates get only text that is fit for a room: no money, and no real names."""

import datetime
from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import date as format_date
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_GET

from parlor.kiosk.tablets import COOKIE, TabletRequest, remember_tablet, screen_page
from parlor.kiosk.wall_events import describe_event, event_to_show
from parlor.kiosk.wall_leagues import league_tables
from parlor.wording.rankings import describe_row, measure_name
from tables.board.reading import TableView, read_floor
from tables.core import clock
from tables.days.opening import business_date, current_day
from tables.houses.profiles import local_name
from tables.kiosks.rankings import public_rankings
from tables.models import House
from tables.reports.spans import Span

MOST_PLACES = 30


@screen_page
@require_GET
def wall(request: TabletRequest) -> HttpResponse:
    house, now = request.house, timezone.localtime(clock.now())
    # Times on the screen move on without a write.
    version = f"{house.write_count}-{now:%d%H%M}"
    if request.GET.get("seen") == version:
        return HttpResponse(status=204)
    context = {
        "house": house,
        "version": version,
        "now": now,
        "minute_left": 60 - now.second,
        **_content(house, now),
    }
    template = "kiosk/wall/live.html" if "seen" in request.GET else "kiosk/wall/page.html"
    response = render(request, template, context)
    remember_tablet(request, response, request.COOKIES[COOKIE])
    return response


def _content(house: House, now: datetime.datetime) -> dict[str, Any]:
    today = business_date(house)
    view = event_to_show(house, today, now)
    event = describe_event(view, now) if view else {}
    if view and "round" in event:
        # Until the first result, the seating has the whole screen.
        if view.event.season_id and event["lists"]:
            event["lists"] += league_tables(house, today)
        return event
    # Once an event is over, the room is back in ordinary use.
    lists = event.get("lists") or (_rankings(house, today) if house.features.games else [])
    return {**event, **_floor(house), "lists": [*lists, *league_tables(house, today)]}


def _floor(house: House) -> dict[str, Any]:
    floor = read_floor(house)
    return {
        "is_open": current_day(house).is_open,
        "tables": [_table(view) for view in floor.tables if view.table.in_service],
        "waiting": len(floor.waiting) if house.features.games else None,
    }


def _table(view: TableView) -> dict[str, str]:
    """A rate's name is left out, since it usually states a sum."""
    note = _("Seats free: %(count)s") % {"count": view.seats_to_fill} if view.seats_to_fill > 0 else ""
    if view.game:
        state, tone = pgettext("wall", "In play"), "busy"
        note = note or _("%(minutes)s min in") % {"minutes": view.minutes}
    elif view.meter:
        state, tone = pgettext("wall", "In use"), "busy"
    elif view.sitters:
        state, tone = pgettext("wall", "Starting soon"), "open"
    elif view.booking_is_due:
        state, tone = pgettext("wall", "Reserved"), "free"
    else:
        state, tone = pgettext("wall", "Free"), "free"
    return {"name": view.table.name, "state": state, "tone": tone, "note": note}


def _rankings(house: House, today: datetime.date) -> Iterator[dict[str, Any]]:
    """This month's, or last month's until someone has played enough games."""
    month = Span.month_of(today)
    for span in (month, month.before()):
        found = [one for one in public_rankings(house, (span.first, span.last)) if one[1].ranked]
        has_several_rules = len({rules.rule_set.id for rules, _ranking in found}) > 1
        for rules, ranking in found:
            yield {
                "title": _("Ranking for %(month)s") % {"month": format_date(span.first, "F")},
                "note": local_name(rules.profile) if has_several_rules else "",
                "games": pgettext("kiosk", "Games"),
                "figure": measure_name(ranking.measure, ranking.results.run),
                "rows": [
                    describe_row(ranking, row) for row in ranking.ranked if (row.place or 0) <= MOST_PLACES
                ],
            }
        if found:
            return
