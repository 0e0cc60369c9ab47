"""Who pays whom, after a game or a correction."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from rules.handovers import fewest_handovers, split_into_tokens
from rules.outcome import Outcome
from rules.profile import Profile
from rules.settlement import settle
from tables.games.reckoning import Reckoning
from tables.houses.profiles import rate_of


@dataclass(frozen=True)
class Payout:
    """A party is a visit's id, or None for the house."""

    payer: UUID | None
    payee: UUID | None
    amount: int
    tokens: dict[str, int]
    coins: int


def table_payouts(reckoning: Reckoning, *, with_chips: bool) -> list[Payout]:
    """The fewest handovers between the players. Fees and gifts go through the house, and are left out."""
    if any(seat.result is None for seat in reckoning.seats):
        return []
    owed: Counter[UUID | None] = Counter()
    for seat in reckoning.seats:
        owed[seat.visit] += (seat.result or 0) + seat.bonuses - (0 if with_chips else seat.chip_money)
    return _payouts(owed, reckoning)


def differences(old: Reckoning, new: Reckoning) -> dict[UUID, int]:
    """How much better off each visitor is under `new`. Unless both know the amounts, only fees and gifts."""
    known = amounts_known(old, new)
    change: Counter[UUID] = Counter()
    for sign, reckoning in ((-1, old), (1, new)):
        for seat in reckoning.seats:
            change[seat.visit] += sign * ((seat.winnings or 0) if known else seat.gift)
            change[seat.payer] -= sign * seat.fee
    return {visit: amount for visit, amount in change.items() if amount}


def amounts_known(*reckonings: Reckoning) -> bool:
    return all(seat.result is not None for reckoning in reckonings for seat in reckoning.seats)


def correction_payouts(old: Reckoning, new: Reckoning) -> list[Payout]:
    owed: Counter[UUID | None] = Counter()
    for visit, amount in differences(old, new).items():
        owed[visit] += amount
        owed[None] -= amount
    return _payouts(owed, new)


@lru_cache(maxsize=256)
def cost_of_last_place(version_id: UUID, rate_id: str) -> int:
    """What an ordinary last place, on two fifths of the starting score, costs with its fee."""
    profile = rate_of(version_id, rate_id).profile
    last = profile.start_score * 2 // 500 * 100
    scores = (2 * profile.start_score - last, *[profile.start_score] * (profile.players - 2), last)
    net = settle(profile, Outcome(rate=rate_id, scores=scores)).net
    return -net[-1] if net else 0


def _payouts(owed: Counter[UUID | None], reckoning: Reckoning) -> list[Payout]:
    parties = list(owed)
    faces = everyday_token(reckoning.house_rate.profile)
    return [
        Payout(parties[step.payer], parties[step.payee], step.amount, *split_into_tokens(step.amount, faces))
        for step in fewest_handovers([owed[party] for party in parties])
    ]


def everyday_token(profile: Profile) -> dict[str, int]:
    """The kind that guests pay with, and its value: the one that kits hold most of."""
    held: Counter[str] = Counter()
    for rate in profile.rates:
        held.update(rate.deposit.tokens if rate.deposit else {})
    kinds = [kind for kind, _count in held.most_common()] or list(profile.tokens)
    return {kind: profile.tokens[kind] for kind in kinds[:1] if profile.custody == "table"}
