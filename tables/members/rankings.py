"""Ranking a house's members over any dates, in a fixed number of queries."""

from uuid import UUID

from rules.rankings.ranking import LONGEST_RUN, USUAL_RUN, Measure, Ranking, Results, rank
from tables.core import limits
from tables.members.record import Period, scored_games
from tables.models import Listing, Member, RuleSet

MOST_GAMES = 5000


def ranking_of(
    rule_set: RuleSet,
    period: Period,
    measure: Measure | None = None,
    *,
    least_games: int = 1,
    run: int = USUAL_RUN,
    is_public: bool = False,
) -> Ranking:
    """A public ranking is among those who agreed to be listed, under the names that they agreed to."""
    limits.checked_number(least_games, "least_games", most=MOST_GAMES)
    limits.checked_number(run, "run", most=LONGEST_RUN)
    names = public_names(rule_set.house_id) if is_public else _real_names(rule_set.house_id)
    games = scored_games(rule_set.id, period) if names else []
    return rank(Results(games, run), names, measure, least_games)


def public_names(house_id: UUID) -> dict[UUID, str]:
    listed = Listing.objects.filter(house=house_id, member__merged_into=None)
    return dict(listed.values_list("member", "name"))


def _real_names(house_id: UUID) -> dict[UUID, str]:
    members = Member.objects.filter(house=house_id, merged_into=None, is_anonymised=False)
    return dict(members.values_list("id", "name"))
