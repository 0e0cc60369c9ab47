"""A period's games, settled again under rules that are not saved yet. Nothing is written."""

import datetime
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, cast
from uuid import UUID

from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from rules.errors import RuleError
from rules.outcome import parse_outcome
from rules.profile import Profile
from rules.what_if import Typical, as_if_under
from tables.errors import BadInput
from tables.games.models import Game, Seat
from tables.games.reckoning import Reckoning, reckon
from tables.houses.models import RuleSet
from tables.houses.profiles import HouseRate, profile_of
from tables.prices.terms import Terms

MOST_GAMES = 50_000


class LeftOut(StrEnum):
    NO_SCORES = "no_scores"
    RATE_GONE = "rate_gone"
    OTHER_PLAYERS = "other_players"
    REFUSED = "refused"


@dataclass
class Takings:
    """Revenue is fees after discounts, less crew's rebates and the house's gifts."""

    revenue: int = 0
    nets: list[int] = field(default_factory=list)

    def add(self, reckoning: Reckoning) -> None:
        for seat in reckoning.seats:
            fee = seat.fee
            self.revenue += fee - seat.gift - (seat.rebate if seat.terms.rebate else 0)
            self.nets.append((seat.winnings or 0) - fee)

    @property
    def typical(self) -> Typical:
        return Typical.of(self.nets)


@dataclass
class RateComparison:
    games: int = 0
    recorded: Takings = field(default_factory=Takings)
    drafted: Takings = field(default_factory=Takings)

    @property
    def revenue_change(self) -> int:
        return self.drafted.revenue - self.recorded.revenue


@dataclass
class Comparison:
    """`shifted` counts the games whose scores were moved to another starting score."""

    by_rate: dict[str, RateComparison] = field(default_factory=lambda: defaultdict(RateComparison))
    left_out: Counter[LeftOut] = field(default_factory=Counter)
    shifted: int = 0

    @property
    def games(self) -> int:
        return sum(rate.games for rate in self.by_rate.values())

    @property
    def recorded_revenue(self) -> int:
        return sum(rate.recorded.revenue for rate in self.by_rate.values())

    @property
    def revenue_change(self) -> int:
        return sum(rate.revenue_change for rate in self.by_rate.values())

    @property
    def drafted_revenue(self) -> int:
        return self.recorded_revenue + self.revenue_change


class _PastSeat(NamedTuple):
    """As much of a `Seat` as `reckon` reads; building the rows themselves would take most of the time."""

    slot: int
    visit_id: UUID
    payer_id: UUID
    terms: Terms


def what_if(rule_set: RuleSet, draft: Profile, first: datetime.date, last: datetime.date) -> Comparison:
    """Compare the books with `draft`, over the games of this profile on these business days."""
    if last < first:
        raise BadInput("period_reversed", _("The period ends before it starts."), "last")
    games = Game.objects.filter(
        house_id=rule_set.house_id,
        state=Game.State.FINISHED,
        version__rule_set=rule_set,
        day__date__range=(first, last),
    )
    if games.count() > MOST_GAMES:
        message = _("That period has over %(most)s games. Choose a shorter one.")
        raise BadInput("period_too_long", message % {"most": f"{MOST_GAMES:,}"}, "first")
    comparison = Comparison()
    for facts in games.values_list(Cast("result__facts", TextField()), flat=True).iterator():
        if reason := _compare(comparison, Reckoning.model_validate_json(facts), draft):
            comparison.left_out[reason] += 1
    comparison.by_rate = {
        rate.id: comparison.by_rate[rate.id] for rate in draft.rates if rate.id in comparison.by_rate
    }
    return comparison


def _compare(comparison: Comparison, recorded: Reckoning, draft: Profile) -> LeftOut | None:
    if not (recorded.outcome and recorded.outcome.get("scores")):
        return LeftOut.NO_SCORES
    rate = next((rate for rate in draft.rates if rate.id == recorded.rate), None)
    if rate is None:
        return LeftOut.RATE_GONE
    if len(recorded.seats) != draft.players:
        return LeftOut.OTHER_PLAYERS
    played = profile_of(recorded.version)
    seats = [_PastSeat(seat.slot, seat.visit, seat.payer, seat.terms) for seat in recorded.seats]
    outcome = as_if_under(draft, played, parse_outcome(recorded.outcome))
    try:
        drafted = reckon(
            HouseRate(recorded.version, draft, rate), recorded.tax_rate, cast(list[Seat], seats), outcome
        )
    except RuleError:
        return LeftOut.REFUSED
    at_rate = comparison.by_rate[rate.id]
    at_rate.games += 1
    at_rate.recorded.add(recorded)
    at_rate.drafted.add(drafted)
    comparison.shifted += played.start_score != draft.start_score
    return None
