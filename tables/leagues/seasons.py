"""Creating a season, changing its terms, and starting the one after it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.leagues import TieBreak
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id
from tables.core.text import folded
from tables.events.planning import EventDetails
from tables.leagues.days import DayPlan, SeasonDays, create_days, day_to_copy, with_plan
from tables.leagues.reading import find_season, read_season, terms_of
from tables.leagues.rosters import MOST_PLAYERS, lowest_division
from tables.leagues.schedules import MOST_DAYS, Schedule, dates_of
from tables.models import Role, Season, SeasonPlayer
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

MOST_DIVISIONS = 8
MOST_ATTENDANCE_POINTS = 1000
USUAL_TIE_BREAKS = (TieBreak.ATTENDANCE, TieBreak.TOPS, TieBreak.AVERAGE_PLACE)


@dataclass(frozen=True)
class SeasonDetails:
    """The fields of a `Season`."""

    name: str
    divisions: Sequence[str] = ()
    best_days: int | None = None
    least_days: int = 0
    attendance_points: int = 0
    moves: int = 0
    tie_breaks: Sequence[str] = USUAL_TIE_BREAKS


def season_details(season: Season, **changes: str) -> SeasonDetails:
    saved: dict[str, Any] = {field.name: getattr(season, field.name) for field in fields(SeasonDetails)}
    return SeasonDetails(**{**saved, **changes})


@use_case(
    "add_season", pgettext_lazy("audit", "Added a league's season"), topic=Topic.SETTINGS, role=Role.MANAGER
)
def add_season(write: Write, *, details: SeasonDetails, schedule: Schedule, plan: DayPlan) -> SeasonDays:
    """Each of its dates gets an event."""
    season = _save(Season(house=write.house, created_at=write.now), details)
    dates = dates_of(schedule)
    _warn_of_too_few(write, season, len(dates))
    return create_days(
        write, season, dates, with_plan(plan, EventDetails(season.name, dates[0], plan.rate, []))
    )


@use_case(
    "edit_season",
    pgettext_lazy("audit", "Changed a league's season"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def edit_season(write: Write, *, season_id: Id, details: SeasonDetails) -> Saved:
    """Divisions are known by their order, so renaming one keeps its players."""
    view = read_season(find_season(write.house, season_id))
    season, name, terms = view.season, view.season.name, terms_of(view.season)
    _save(season, details)
    if terms_of(season) != terms:
        _warn_of_too_few(write, season, len(view.days))
        if view.days_played:
            write.warn(_("Play has begun, so this may change the standings."))
    lowest = lowest_division(season)
    if count := season.players.filter(division__gt=lowest).update(division=lowest):
        write.warn(_("Players who move into the lowest division that is left: %(count)s.") % {"count": count})
    season.events.filter(name=name).update(name=season.name)
    write.details = {"name": season.name}
    return saved(season)


@use_case(
    "start_next_season",
    pgettext_lazy("audit", "Started a league's next season"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def start_next_season(write: Write, *, season_id: Id, name: str, schedule: Schedule) -> SeasonDays:
    """It has the same terms, and the same players after promotion and relegation."""
    view = read_season(find_season(write.house, season_id))
    if following := Season.objects.filter(previous=view.season).first():
        raise Conflict(
            "has_next_season", _("%(name)s already follows this season.") % {"name": following.name}
        )
    if view.next_day:
        write.warn(_("This season has days that are not finished. Players move by its table as it is now."))
    if tied := " / ".join(row.member.name for row in view.tied):
        message = _(
            "These share a place on the line. Whoever is earlier on the roster ranks higher: %(names)s"
        )
        write.warn(message % {"names": tied})
    blank = Season(house=write.house, previous=view.season, created_at=write.now)
    season, dates = _save(blank, season_details(view.season, name=name)), dates_of(schedule)
    _warn_of_too_few(write, season, len(dates))
    staying = [row for row in view.rows if not (row.player.has_left or row.member.is_anonymised)]
    SeasonPlayer.objects.bulk_create(
        SeasonPlayer(
            house=write.house, season=season, member=row.member, number=number, division=row.next_division
        )
        for number, row in enumerate(staying, 1)
    )
    return create_days(write, season, dates, day_to_copy(view))


def _save(season: Season, details: SeasonDetails) -> Season:
    season.name = limits.checked_name(details.name)
    limits.checked_number(len(details.divisions), "divisions", least=0, most=MOST_DIVISIONS)
    season.divisions = [limits.checked_name(name, "divisions") for name in details.divisions]
    if len(set(map(folded, season.divisions))) < len(season.divisions):
        raise BadInput("same_division", _("Give each division a different name."), "divisions")
    best = details.best_days
    season.best_days = None if best is None else limits.checked_number(best, "best_days", most=MOST_DAYS)
    for field, most in (
        ("least_days", MOST_DAYS),
        ("attendance_points", MOST_ATTENDANCE_POINTS),
        ("moves", MOST_PLAYERS),
    ):
        setattr(season, field, limits.checked_number(getattr(details, field), field, least=0, most=most))
    if not set(details.tie_breaks) <= set(TieBreak):
        raise BadInput("unknown_choice", _("Choose one of the options."), "tie_breaks")
    season.tie_breaks = [str(one) for one in dict.fromkeys(details.tie_breaks)]
    season.save()
    return season


def _warn_of_too_few(write: Write, season: Season, days: int) -> None:
    if (wanted := max(season.best_days or 0, season.least_days)) > days:
        message = _("The table asks for %(wanted)s days, but the season has only %(days)s.")
        write.warn(message % {"wanted": wanted, "days": days})
