"""A season's days, each of which is an event, and who attends them."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.draws.drawing import MAX_ROUNDS
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, as_uuid, find
from tables.events.entrants import EntrantDetails, enter_event, withdraw_entrant
from tables.events.lookup import joined_names, open_event
from tables.events.planning import EventDetails, RoundPlan, add_event, cancel_event, details_of, edit_event
from tables.events.reading import EventView, read_event
from tables.events.seating import clear_seating, draw_seating, players_in
from tables.houses.profiles import house_rates
from tables.leagues.reading import SeasonView, find_season, read_season
from tables.leagues.schedules import Schedule, dates_of, require_few_enough
from tables.models import Entrant, Member, Role, Round, Season
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved

# Each change of a seated day redraws it. Past this many, one fresh draw is quicker and better.
_FEW_CHANGES = 3
USUAL_ROUNDS = 4
COMING = (Entrant.State.ENTERED, Entrant.State.WAITING)


@dataclass(frozen=True)
class DayPlan:
    """What a season's days share. Each can then be changed like any event."""

    rate: str
    rounds: int
    starts_at: datetime.time | None = None
    minutes: int | None = None
    entry_fee: int = 0


class SeasonDays(Saved):
    events: list[str]


class Attendance(Saved):
    attending: int


def with_plan(plan: DayPlan, details: EventDetails) -> EventDetails:
    """The event's details with the plan applied. Rounds that it already has keep their way of seating."""
    count = limits.checked_number(plan.rounds, "rounds", most=MAX_ROUNDS)
    rounds = [*details.rounds, *[RoundPlan(Round.Method.DRAWN)] * count][:count]
    return replace(
        details,
        rate=plan.rate,
        rounds=rounds,
        starts_at=plan.starts_at,
        minutes=plan.minutes,
        entry_fee=plan.entry_fee,
    )


def day_to_copy(view: SeasonView) -> EventDetails:
    """What new days copy: the last day, or plain ones if all its events have been moved out of the season."""
    if view.days or view.cancelled:
        return details_of(view.days[-1].view if view.days else read_event(view.cancelled[-1]))
    season = view.season
    rate = next(iter(house_rates(season.house)))
    return EventDetails(season.name, season.created_at.date(), rate, [RoundPlan()] * USUAL_ROUNDS)


def create_days(
    write: Write, season: Season, dates: Sequence[datetime.date], like: EventDetails
) -> SeasonDays:
    own = replace(like, name=season.name, season_id=season.id)
    return _result(write, season, [add_event(write, details=replace(own, date=date))["id"] for date in dates])


@use_case(
    "add_season_days",
    pgettext_lazy("audit", "Added days to a league"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def add_season_days(write: Write, *, season_id: Id, schedule: Schedule) -> SeasonDays:
    """They are like the season's last day."""
    view, dates = read_season(find_season(write.house, season_id)), dates_of(schedule)
    require_few_enough(len(view.days) + len(dates))
    for day in view.days:
        if day.event.date in dates:
            write.warn(
                _("The season already has a day on %(date)s.") % {"date": f"{day.event.date:%Y/%m/%d}"}
            )
    return create_days(write, view.season, dates, day_to_copy(view))


@use_case(
    "edit_season_days",
    pgettext_lazy("audit", "Changed a league's days"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def edit_season_days(write: Write, *, season_id: Id, plan: DayPlan) -> SeasonDays:
    """Change every day on which play has not begun."""
    season = find_season(write.house, season_id)
    edited = [
        edit_event(write, event_id=day.event.id, details=with_plan(plan, details_of(day)))
        for day in _to_come(season)
    ]
    return _result(write, season, [one["id"] for one in edited])


@use_case(
    "cancel_season_days",
    pgettext_lazy("audit", "Cancelled a league's days"),
    topic=Topic.VOIDS,
    role=Role.MANAGER,
)
def cancel_season_days(write: Write, *, season_id: Id) -> SeasonDays:
    """End a season early, by cancelling every day on which play has not begun."""
    season = find_season(write.house, season_id)
    return _result(
        write, season, [cancel_event(write, event_id=day.event.id)["id"] for day in _to_come(season)]
    )


@use_case("take_attendance", pgettext_lazy("audit", "Took a league day's attendance"))
def take_attendance(write: Write, *, event_id: Id, member_ids: Sequence[Id]) -> Attendance:
    """Enter these players of the roster, and withdraw its others. Guests and staff stay as they are."""
    view = open_event(write, event_id)
    if (season := view.event.season) is None:
        raise Conflict("no_season", _("This event is not a day of a league."))
    roster = list(season.players.order_by("division", "number").values_list("member", flat=True))
    wanted = {as_uuid(id, "members") for id in member_ids}
    if strangers := wanted - set(roster):
        find(Member.objects.filter(house=write.house), min(strangers))
        raise BadInput("not_on_roster", _("Choose only players who are on the season's roster."), "members")
    coming = {one.member_id: one for one in view.entrants.values() if one.state in COMING}
    joining = [id for id in roster if id in wanted and id not in coming]
    leaving = [coming[id] for id in roster if id in coming and id not in wanted]
    if leaving and view.started:
        write.warn(
            _("Play has begun. These players withdraw from the day: %(names)s")
            % {"names": joined_names(leaving)}
        )
    is_redrawn = len(joining) + len(leaving) > _FEW_CHANGES and any(round.tables for round in view.to_come)
    if is_redrawn:
        write.warn(_("This replaces the seating of the rounds to come. Seat cards will need printing again."))
        clear_seating(view.to_come)
    for entrant in leaving:
        withdraw_entrant(write, entrant_id=entrant.id)
    carried = _latest_details(season, view)
    for id in joining:
        enter_event(write, event_id=event_id, member_id=id, details=carried.get(id))
    view = read_event(view.event)
    if is_redrawn and len(players_in(view, view.to_come[0])) >= view.seats:
        draw_seating(write, event_id=event_id)
    write.details = {"count": len(view.entered)}
    return {"id": str(view.event.id), "attending": len(view.entered)}


def _latest_details(season: Season, view: EventView) -> dict[Id | None, EntrantDetails]:
    """The team, fixed table and consent that each member last had, for those not yet entered on this day."""
    earlier = Entrant.objects.filter(event__season=season, event__date__lte=view.event.date)
    known = {one.member_id for one in view.entrants.values()}
    return {
        one.member_id: EntrantDetails(
            team=one.team,
            stays_at=one.stays_at if one.stays_at and one.stays_at <= len(view.tables) else None,
            is_named=one.is_named,
        )
        for one in earlier.order_by("event__date", "event__created_at")
        if one.member_id not in known
    }


def _to_come(season: Season) -> list[EventView]:
    days = [day.view for day in read_season(season).days if day.event.is_open and not day.view.started]
    if not days:
        raise Conflict("no_days_to_come", _("This season has no days to come."))
    return days


def _result(write: Write, season: Season, events: list[str]) -> SeasonDays:
    write.details = {"name": season.name, "count": len(events)}
    return {"id": str(season.id), "events": events}
