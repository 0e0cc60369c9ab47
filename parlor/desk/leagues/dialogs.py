"""The dialogs that open over a season's pages."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from parlor.desk.dialogs import confirming_dialog, done, form_dialog, go_to, show_dialog
from parlor.desk.leagues import forms
from parlor.desk.leagues.pages import seasons_page, tab_of
from parlor.desk.quick_actions import QuickActionForm
from parlor.web.access import StaffRequest, staff_page
from parlor.web.forms import ActionForm
from tables.core.records import find
from tables.events.reading import find_event, read_event
from tables.leagues import days, rosters
from tables.leagues.reading import find_season, read_season
from tables.members.search import search_members
from tables.models import Role, Season
from tables.writing.results import Saved

MOST_MATCHES = 8


@staff_page(Role.MANAGER)
def add_season(request: StaffRequest) -> HttpResponse:
    return form_dialog(
        forms.NewSeasonForm(request),
        lambda result: _to_season(request, result),
        "desk/leagues/form.html",
        seasons_page,
        title=_("New season"),
        submit=_("Create the season"),
    )


@staff_page(Role.MANAGER)
def edit_season(request: StaffRequest, season_id: UUID) -> HttpResponse:
    season = find_season(request.house, season_id)
    return _saving(forms.SeasonForm(request, season), season, "season", _("Change the season"))


@staff_page(Role.MANAGER)
def next_season(request: StaffRequest, season_id: UUID) -> HttpResponse:
    view = read_season(find_season(request.house, season_id))
    names = view.season.divisions
    moves = [
        (row.member.name, f"{names[row.player.division]} → {names[row.next_division]}")
        for row in view.rows
        if row.standing.move and not row.member.is_anonymised
    ]
    return form_dialog(
        forms.NextSeasonForm(request, view.season, len(view.days), moves),
        lambda result: _to_season(request, result),
        "desk/leagues/form.html",
        tab_of(view.season),
        title=_("Start the next season"),
        intro=_("It has the same players and settings, which you can change afterwards."),
        submit=_("Create the season"),
    )


@staff_page(Role.MANAGER)
def add_days(request: StaffRequest, season_id: UUID) -> HttpResponse:
    season = find_season(request.house, season_id)
    return _saving(forms.MoreDaysForm(request, season), season, "days", _("Add dates"))


@staff_page(Role.MANAGER)
def edit_days(request: StaffRequest, season_id: UUID) -> HttpResponse:
    view = read_season(find_season(request.house, season_id))
    form = forms.DayPlanForm(request, view.season, days.day_to_copy(view))
    return _saving(form, view.season, "days", _("Change the days to come"))


@staff_page(Role.MANAGER)
def cancel_days(request: StaffRequest, season_id: UUID) -> HttpResponse:
    season, title = find_season(request.house, season_id), _("Cancel the days to come")
    form = QuickActionForm(request, lambda caller: days.cancel_season_days(caller, season_id=season_id))
    intro = _("The season ends with the days that have been played. A cancelled day can be reopened.")
    return _saving(form, season, "days", title, intro=intro, submit=title, is_dangerous=True)


@staff_page()
def attendance(request: StaffRequest, event_id: UUID) -> HttpResponse:
    event = find_event(request.house, event_id)
    if event.season is None:
        raise Http404
    return form_dialog(
        forms.AttendanceForm(request, read_event(event), event.season),
        lambda result: go_to(request, reverse("events:event", args=[event_id])),
        "desk/leagues/form.html",
        tab_of(event.season, "days"),
        title=_("Attendance on %(date)s") % {"date": f"{event.date.month}/{event.date.day}"},
        intro=_("Take the tick off anyone who is absent."),
        submit=_("Save"),
    )


@staff_page()
def add_players(request: StaffRequest, season_id: UUID) -> HttpResponse:
    return _players_dialog(request, find_season(request.house, season_id))


@staff_page()
def matches(request: StaffRequest, season_id: UUID) -> HttpResponse:
    return render(
        request, "desk/leagues/matches.html", _matches(request, find_season(request.house, season_id))
    )


@staff_page()
@require_POST
def add_player(request: StaffRequest, season_id: UUID, member_id: UUID) -> HttpResponse:
    season = find_season(request.house, season_id)
    chosen: dict[str, Any] = {
        "season_id": season_id,
        "member_id": member_id,
        "division": _division(request, season),
    }
    return confirming_dialog(
        QuickActionForm(request, lambda caller: rosters.add_season_player(caller, **chosen)),
        lambda result: done(request, _("Saved."), _players_dialog(request, season)),
        tab_of(season, "roster"),
    )


@staff_page()
def player(request: StaffRequest, player_id: UUID) -> HttpResponse:
    found = find(rosters.players_of(request.house), player_id)
    has_played = any(found.member_id in day.results for day in read_season(found.season).days)
    form = forms.PlayerForm(request, found)
    return _saving(
        form, found.season, "roster", found.member.name, "desk/leagues/player.html", has_played=has_played
    )


@staff_page()
def remove_player(request: StaffRequest, player_id: UUID) -> HttpResponse:
    found = find(rosters.players_of(request.house), player_id)
    form = QuickActionForm(request, lambda caller: rosters.remove_season_player(caller, player_id=player_id))
    intro, submit = _("They can be added again later."), _("Take off the roster")
    return _saving(
        form, found.season, "roster", found.member.name, intro=intro, submit=submit, is_dangerous=True
    )


def _saving(
    form: ActionForm[Any],
    season: Season,
    tab: str,
    title: str,
    template: str = "desk/leagues/form.html",
    **more: Any,
) -> HttpResponse:
    context = {"title": title, "submit": _("Save"), **more}
    return form_dialog(
        form, lambda result: done(form.request, _("Saved.")), template, tab_of(season, tab), **context
    )


def _to_season(request: StaffRequest, result: Saved) -> HttpResponse:
    messages.success(request, _("Saved."))
    return go_to(request, reverse("leagues:season", args=[result["id"]]))


def _players_dialog(request: StaffRequest, season: Season) -> HttpResponse:
    return show_dialog(
        request, "desk/leagues/add_players.html", _matches(request, season), tab_of(season, "roster")
    )


def _matches(request: StaffRequest, season: Season) -> dict[str, Any]:
    """With nothing typed, the members who came most recently and are not on the roster yet."""
    listed, typed = set(season.players.values_list("member", flat=True)), request.GET.get("q", "").strip()
    members = search_members(request.house, typed).filter(is_anonymised=False)
    return {
        "season": season,
        "division": _division(request, season),
        "members": (members if typed else members.exclude(pk__in=listed))[:MOST_MATCHES],
        "listed": listed,
        "count": len(listed),
        "typed": typed,
    }


def _division(request: StaffRequest, season: Season) -> int:
    lowest = rosters.lowest_division(season)
    return next((one for one in range(lowest) if str(one) == request.GET.get("division")), lowest)
