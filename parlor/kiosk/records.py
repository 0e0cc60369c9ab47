"""A member's record and the house's standings, by rules and period."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.utils.translation import pgettext

from parlor.web.fields import parse_date
from parlor.wording.rankings import describe_figure, describe_row, measure_name, measure_note
from parlor.wording.values import describe_place
from rules.profile import Profile
from rules.rankings.ranking import Measure, Results
from rules.rankings.records import Record
from tables.days.opening import business_date
from tables.houses.profiles import local_name
from tables.kiosks.rankings import shown_measures, usual_least_games
from tables.kiosks.settings import settings_of
from tables.members.rankings import ranking_of
from tables.members.record import (
    ALL_TIME,
    Period,
    Rules,
    past_visits,
    rule_sets_of,
    rule_sets_played,
    scored_games,
)
from tables.models import House, Member
from tables.reports.spans import Span

MOST_VISITS = 30
MOST_ROWS = 30
OWN_MEASURES = (Measure.POINTS, Measure.AVERAGE_PLACE, Measure.TOP_RATE, Measure.AVOIDING_LAST)
CHART_WIDTH, CHART_HEIGHT, CHART_POINTS = 600, 200, 300


@dataclass(frozen=True)
class Option:
    key: str
    label: str


@dataclass(frozen=True)
class Choice:
    """A row of buttons, with one chosen by the query string. An unknown key chooses the first."""

    name: str
    options: list[Option]
    chosen: str

    @classmethod
    def of(cls, request: HttpRequest, name: str, labels: dict[str, str]) -> "Choice":
        asked = request.GET.get(name, "")
        options = [Option(key, label) for key, label in labels.items()]
        return cls(name, options, asked if asked in labels else options[0].key)


def record(request: HttpRequest, house: House, member: Member) -> dict[str, Any]:
    rules, chosen = choose_rules(request, house, rule_sets_played(member))
    period, dates = choose_period(request, house, ("all", "month", "last-month", "year"))
    results = Results(scored_games(chosen.rule_set.id, dates, member))
    own = results.records.get(member.id, Record([]))
    return {
        **describe_record(own, chosen.profile),
        "choices": [rules, period],
        "figures": [
            (measure_name(measure, results.run), describe_figure(results, member.id, measure))
            for measure in OWN_MEASURES
            if own.games and results.value(member.id, measure) is not None
        ],
        "visits": past_visits(member, chosen.rule_set.id, dates, MOST_VISITS),
    }


def describe_record(own: Record, profile: Profile) -> dict[str, Any]:
    """The context of kiosk/record_charts.html."""
    places, running = own.places, own.running_tenths
    return {
        "record": own,
        "tenths": running[-1] if running else None,
        "rules_name": local_name(profile),
        "games_with_points": len(running),
        "chart": _chart(running) if running else None,
        "places": [
            (describe_place(rank), places[rank]) for rank in range(1, max([profile.players, *places]) + 1)
        ],
        "placed": places.total(),
    }


def standings(request: HttpRequest, house: House, member: Member | None = None) -> dict[str, Any]:
    rules, chosen = choose_rules(request, house)
    period, dates = choose_period(request, house, ("month", "last-month", "year", "last-year"))
    settings, own = settings_of(house), member.id if member else None
    names = {one.value: measure_name(one, settings.run) for one in shown_measures(settings)}
    by = Choice.of(request, "by", names or {"": ""})
    ranking = ranking_of(
        chosen.rule_set,
        dates,
        Measure(by.chosen) if by.chosen else None,
        least_games=usual_least_games(settings, dates),
        run=settings.run,
        is_public=True,
    )
    return {
        "choices": [rules, period, by],
        "least_games": ranking.least_games,
        "measure": measure_name(ranking.measure, settings.run),
        "note": measure_note(ranking.measure),
        "rows": [
            describe_row(ranking, row)
            for row in ranking.ranked
            if (row.place or 0) <= MOST_ROWS or row.player == own
        ],
        "own_id": own,
    }


def choose_rules(request: HttpRequest, house: House, played: set[UUID] | None = None) -> tuple[Choice, Rules]:
    """Choose among the rule sets in `played` or, if it is empty, those in use."""
    sets = {
        key: one
        for key, one in rule_sets_of(house).items()
        if (one.rule_set.id in played if played else not one.rule_set.is_retired)
    }
    choice = Choice.of(request, "rules", {key: local_name(one.profile) for key, one in sets.items()})
    return choice, sets[choice.chosen]


def choose_period(request: HttpRequest, house: House, keys: tuple[str, ...]) -> tuple[Choice, Period]:
    """The key "dates" is offered if the query gives a `first` and a `last`."""
    today = business_date(house)
    month, year = Span.month_of(today), Span.year_of(today)
    spans = {
        "all": (pgettext("kiosk", "All time"), Span(*ALL_TIME)),
        "month": (pgettext("kiosk", "This month"), month),
        "last-month": (pgettext("kiosk", "Last month"), month.before()),
        "year": (pgettext("kiosk", "This year"), year),
        "last-year": (pgettext("kiosk", "Last year"), year.before()),
    }
    first, last = (parse_date(request.GET.get(end, "")[:40]) for end in ("first", "last"))
    if first and last:
        spans["dates"] = (f"{first:%Y/%m/%d}–{last:%Y/%m/%d}", Span(first, last))
    choice = Choice.of(request, "period", {key: spans[key][0] for key in keys if key in spans})
    span = spans[choice.chosen][1]
    return choice, (span.first, span.last)


def _chart(running: list[int]) -> dict[str, Any]:
    """An SVG line of the running total from zero, reduced to as many points as a screen can show."""
    totals, games = [0, *running], len(running)
    high, low = max(totals), min(totals)

    def height(tenths: int) -> int:
        return (high - tenths) * CHART_HEIGHT // (high - low or 1)

    shown = {*range(0, games, games // CHART_POINTS + 1), games, totals.index(high), totals.index(low)}
    line = " ".join(f"{game * CHART_WIDTH // games},{height(totals[game])}" for game in sorted(shown))
    return {"line": line, "zero": height(0), "high": high, "low": low, "games": games}


def version_of(rules: Rules) -> UUID:
    assert rules.rule_set.current_id is not None
    return rules.rule_set.current_id
