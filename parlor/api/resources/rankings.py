"""Rankings, a member's record, and consent to be listed."""

import datetime
from typing import Any
from uuid import UUID

from pydantic import Field

from parlor.api.bodies import Body, Id, Identified, Integer, Output
from parlor.api.resources.reports import Dates
from parlor.api.routes import Routes
from parlor.api.views import Call
from rules.rankings.ranking import LONGEST_RUN, Measure, Results, Row
from tables.core import limits
from tables.core.records import find
from tables.kiosks.public_names import record_consent
from tables.kiosks.rankings import set_public_rankings, shown_measures, usual_least_games
from tables.kiosks.settings import settings_of
from tables.members.rankings import ranking_of
from tables.members.record import Period, rule_sets_of, scored_games
from tables.models import Member, Role, RuleSet
from tables.reports.spans import Span, checked_span, latest_date

routes = Routes("Rankings")


class RecordQuery(Dates):
    rules: Id | None = Field(None, description="A rule profile's id. The house's first, if left out.")
    run: Integer | None = Field(
        None, description="The games in a best run. The house's setting, if left out."
    )

    def period(self, call: Call) -> Period:
        only = self.first or self.last
        span = checked_span(only, self.last or only, None) if only else Span.month_of(latest_date(call.house))
        return span.first, span.last

    def rule_set(self, call: Call) -> RuleSet:
        if self.rules:
            return find(RuleSet.objects.filter(house=call.house, copied_from=None), self.rules)
        return next(iter(rule_sets_of(call.house).values())).rule_set


class RankingQuery(RecordQuery):
    by: Measure | None = Field(None, description="If left out: points, or top rate if most games have none.")
    least_games: Integer | None = Field(None, description="The house's minimum for such dates, if left out.")
    public: bool = Field(False, description="Only members who agreed to be listed, under their public names.")


class PlayerFigures(Output):
    """Rounded as on screen. A figure is null if no game counts towards it."""

    games: int
    places: list[int] = Field(description="Firsts, seconds and so on, in the games with every place known.")
    points: float | None
    average_place: float | None
    top_rate: float | None = Field(description="A percentage.")
    avoiding_last: float | None = Field(description="A percentage.")
    best_run: float | None
    rating: float | None


class RankedMember(PlayerFigures):
    place: int | None
    member: UUID
    name: str
    games_counted: int = Field(description="Those that count towards the measure and the minimum.")


class Covered(Output):
    rules: UUID
    first: datetime.date
    last: datetime.date
    run: int


class MemberRanking(Covered):
    by: Measure
    least_games: int
    ranked: list[RankedMember]
    unranked: list[RankedMember] = Field(description="Members with too few games that count.")


class MemberRecord(Covered, PlayerFigures):
    pass


class Consent(Body):
    nickname: str = Field(alias="name", description="The name that the guest agreed to. It may be their own.")


class PublicRankings(Body):
    measures: list[Measure] = Field(
        max_length=len(Measure), description="If empty: points, or top rate if most games have none."
    )
    run: Integer
    monthly_games: Integer
    yearly_games: Integer


class ShownRankings(Output):
    measures: list[Measure]
    run: int
    monthly_games: int
    yearly_games: int


@routes.get("rankings/", MemberRanking, query=RankingQuery, role=Role.MANAGER)
def get_ranking(call: Call, query: RankingQuery) -> object:
    """Members in order of one measure, for any dates and rule profile"""
    settings, rule_set, period = settings_of(call.house), query.rule_set(call), query.period(call)
    ranking = ranking_of(
        rule_set,
        period,
        query.by,
        least_games=usual_least_games(settings, period) if query.least_games is None else query.least_games,
        run=settings.run if query.run is None else query.run,
        is_public=query.public,
    )

    def row(one: Row) -> dict[str, Any]:
        who = {"place": one.place, "member": one.player, "name": one.name, "games_counted": one.games}
        return {**who, **_figures(ranking.results, one.player)}

    return {
        **_covered(rule_set, period, ranking.results),
        "by": ranking.measure,
        "least_games": ranking.least_games,
        "ranked": [row(one) for one in ranking.ranked],
        "unranked": [row(one) for one in ranking.unranked],
    }


@routes.get("rankings/shown/", ShownRankings)
def get_public_rankings(call: Call) -> object:
    """The rankings that tablets and wall screens show"""
    settings = settings_of(call.house)
    numbers = {name: getattr(settings, name) for name in ("run", "monthly_games", "yearly_games")}
    return {**numbers, "measures": shown_measures(settings)}


routes.action(
    "rankings/shown/", set_public_rankings, PublicRankings, Identified, "Choose what guests see", method="put"
)


@routes.get("members/<uuid:member_id>/record/", MemberRecord, query=RecordQuery)
def get_record(call: Call, member_id: UUID, query: RecordQuery) -> object:
    """A member's playing record"""
    member = find(Member.objects.filter(house=call.house), member_id)
    rule_set, period = query.rule_set(call), query.period(call)
    run = settings_of(call.house).run if query.run is None else query.run
    limits.checked_number(run, "run", most=LONGEST_RUN)
    results = Results(scored_games(rule_set.id, period), run)
    return {**_covered(rule_set, period, results), **_figures(results, member.merged_into_id or member.id)}


routes.action(
    "members/<uuid:member_id>/consent/", record_consent, Consent, Identified, "Record consent to be listed"
)


def _covered(rule_set: RuleSet, period: Period, results: Results) -> dict[str, Any]:
    return {"rules": rule_set.id, "first": period[0], "last": period[1], "run": results.run}


def _figures(results: Results, player: UUID) -> dict[str, Any]:
    if (record := results.records.get(player)) is None:
        return {"games": 0, "places": [], **dict.fromkeys(map(str, Measure))}
    return {
        "games": len(record.games),
        "places": [record.places[rank] for rank in range(1, results.table_size + 1)],
        **{measure.value: results.figure(player, measure) for measure in Measure},
    }


urlpatterns = routes.urlpatterns()
