"""Slips at the counter or in the record. Each function asks which entries would leave just this difference.

A weight is how common the slip is, times the share of its occasions that fit. So a difference that only
one odd amount explains outranks one that any round figure would.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from uuid import UUID

from tables.books.kinds import EntryKind as Kind
from tables.days.diagnosis.evidence import Cause, Change, Evidence, Movement, Suspicion

GAMES = (Kind.RESULT, Kind.ABANDON)
DEPOSITS = (Kind.CHECK_IN, Kind.TOP_UP, Kind.RATE_CHANGE)
AMENDMENTS = (Kind.REVERSAL, Kind.CORRECTION, Kind.VOID)
TWO_WAY = (
    *(Kind.PAID_IN, Kind.PAID_OUT, Kind.DROP, Kind.FETCH, Kind.ACCOUNT_PAYMENT),
    *(Kind.TOP_UP, Kind.SELL_BACK, Kind.CREW_DRAW, Kind.CREW_RETURN, Kind.EXCHANGE),
)
# A game's and a gift's figures are worked out; most others are typed.
WORKED_OUT = (*GAMES, *AMENDMENTS, Kind.GIFT)
SOON_AFTER = timedelta(minutes=20)


def cancelling_out(evidence: Evidence) -> Iterator[Suspicion]:
    difference = evidence.difference
    if evidence.net:
        return

    def could_have_come_otherwise(movement: Movement) -> bool:
        missing = {unit: -amount for unit, amount in difference.amounts.items() if amount < 0}
        return all(movement.change.amounts.get(unit, 0) >= amount for unit, amount in missing.items())

    games = [game for game in evidence.of_kind(*GAMES) if could_have_come_otherwise(game)]
    games.sort(key=lambda game: game.change.tokens != (difference * -1).tokens)
    never_made = [movement for movement in evidence.movements if movement.change == difference * -1]
    yield Suspicion(Cause.CANCEL_OUT, 0.5, difference, _entries([*never_made, *games]))


def one_fee(evidence: Evidence) -> Iterator[Suspicion]:
    games, size = evidence.of_kind(*GAMES), abs(evidence.net)
    if size:
        # Fees go uncollected more often than they are collected twice.
        usual = 0.4 if evidence.net < 0 else 0.1
        whole = [game for game in games if game.change == evidence.difference * -1]
        fitting = [game for game in games if size in (*game.fees, sum(game.fees))]
        yield from _among(Cause.FEE, usual, evidence, games, fitting.__contains__, first=whole)


def one_deposit(evidence: Evidence) -> Iterator[Suspicion]:
    def fits(movement: Movement) -> bool:
        sizes = (movement.deposit, movement.change.cash)
        only_tokens = Change.of(tokens=movement.change.tokens)
        return evidence.difference in (
            *(Change.of(sign * size) for size in sizes for sign in (1, -1)),
            *(only_tokens, only_tokens * -1),
        )

    yield from _among(Cause.DEPOSIT, 0.6, evidence, evidence.of_kind(*DEPOSITS), fits)


def one_gift(evidence: Evidence) -> Iterator[Suspicion]:
    difference = evidence.difference
    if difference.tokens:
        return
    paid = [movement for movement in evidence.movements if movement.gift == abs(difference.cash)]
    if paid or -difference.cash in evidence.gifts:
        yield Suspicion(Cause.GIFT, 0.3 if paid else 0.15, difference, _entries(paid))


def one_payout(evidence: Evidence) -> Iterator[Suspicion]:
    def fits(movement: Movement) -> bool:
        cash = Change.of(movement.change.cash)
        return evidence.difference in (cash, cash * -1, Change.of(tokens=movement.change.tokens) * -1)

    others = (*WORKED_OUT, *DEPOSITS)
    payouts = [movement for movement in evidence.movements if movement.kind not in others]
    yield from _among(Cause.PAYOUT, 0.6, evidence, payouts, fits)


def entered_twice(evidence: Evidence) -> Iterator[Suspicion]:
    alike = [movement for movement in evidence.movements if movement.change == evidence.difference * -1]
    pairs = [
        (first, second)
        for index, first in enumerate(alike)
        for second in alike[index + 1 :]
        if (first.kind, first.subject) == (second.kind, second.subject)
    ]
    quick = [(first, second) for first, second in pairs if second.at - first.at <= SOON_AFTER]
    if pairs:
        suspects = [movement for pair in quick or pairs for movement in pair]
        yield Suspicion(Cause.TWICE, 1 if quick else 0.1, evidence.difference, _entries(suspects))


def wrong_direction(evidence: Evidence) -> Iterator[Suspicion]:
    def fits(movement: Movement) -> bool:
        return evidence.difference == movement.change * -2

    yield from _among(Cause.DIRECTION, 1, evidence, evidence.of_kind(*TWO_WAY), fits)


def game_long_gap(evidence: Evidence) -> Iterator[Suspicion]:
    gaps = [game for game in evidence.movements if game.beside_gap and game.fees]
    exact = [game for game in gaps if evidence.net == sum(game.fees)]
    # Discounts make one game's fees differ from the next one's.
    near = [game for game in gaps if sum(game.fees) / 2 <= evidence.net <= sum(game.fees) * 3 / 2]
    if near and evidence.net:
        yield Suspicion(Cause.GAP, 1 if exact else 0.02, evidence.difference, _entries([*exact, *near]))


def amended_on_paper_only(evidence: Evidence) -> Iterator[Suspicion]:
    def fits(movement: Movement) -> bool:
        return evidence.difference == movement.change * -1

    yield from _among(Cause.CORRECTION, 0.5, evidence, evidence.of_kind(*AMENDMENTS), fits)


def _among(
    cause: Cause,
    usual: float,
    evidence: Evidence,
    occasions: Sequence[Movement],
    fits: Callable[[Movement], bool],
    first: Sequence[Movement] = (),
) -> Iterator[Suspicion]:
    if fitting := [movement for movement in occasions if fits(movement)]:
        weight = usual * len(fitting) / len(occasions)
        yield Suspicion(cause, weight, evidence.difference, _entries([*first, *fitting]))


def _entries(movements: Sequence[Movement]) -> tuple[UUID, ...]:
    return tuple(dict.fromkeys(movement.entry for movement in movements))
