"""Slips of the eye and the finger: swapped digits, and a pile counted wrong."""

from collections.abc import Iterator
from itertools import permutations

from tables.days.diagnosis.entry_slips import WORKED_OUT
from tables.days.diagnosis.evidence import Cause, Change, Evidence, Suspicion, Tally

# How often a pile is out by so many pieces. Notes are bundled in tens, and coins rolled in fifties.
MISCOUNTS = {1: 0.12, 2: 0.04, 3: 0.02, 10: 0.03, 50: 0.01}
WRONG_PILE = 0.02
# What is left of a suspicion of the count itself once a second count has agreed with it.
AFTER_A_RECOUNT = 0.1


def swapped_digits(evidence: Evidence) -> Iterator[Suspicion]:
    difference, tally = evidence.difference, evidence.tally
    entries = [
        movement.entry
        for movement in evidence.movements
        if movement.kind not in WORKED_OUT and difference in _mistypings(movement.change, evidence)
    ]
    piles = [
        pile
        for pile, count in (_piles(tally) if tally else {}).items()
        if any(difference == _pieces(pile, count - meant) for meant in swaps(count))
    ]
    weight = 0.2 if entries else 0
    if tally and piles:
        entries.append(tally.entry)
        weight += 0.1 * _doubt(tally)
    if entries:
        yield Suspicion(Cause.SWAPPED_DIGITS, weight, difference, tuple(entries), tuple(piles))


def miscount(evidence: Evidence) -> Iterator[Suspicion]:
    difference, tally = evidence.difference, evidence.tally
    if tally is None:
        return
    weights: dict[int | str, float] = {}
    for pile, count in _piles(tally).items():
        for off, weight in MISCOUNTS.items():
            if difference == _pieces(pile, -off) or (difference == _pieces(pile, off) and count >= off):
                # A pile that was counted as empty, such as 2,000-yen notes, usually is.
                weights[pile] = weight if count else weight / 5
    for counted_as, really in permutations(tally.denominations, 2):
        if tally.denominations[counted_as] and difference == Change.of(counted_as - really):
            weights.setdefault(counted_as, WRONG_PILE)
    if weights:
        piles = tuple(sorted(weights, key=lambda pile: -weights[pile]))
        weight = sum(weights.values()) * _doubt(tally)
        yield Suspicion(Cause.MISCOUNT, weight, difference, (tally.entry,), piles)


def swaps(number: int) -> set[int]:
    """What this number may have been meant as, with two neighbouring digits the other way round."""
    digits, sign = str(abs(number)), -1 if number < 0 else 1
    swapped = (digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :] for at in range(len(digits) - 1))
    return {sign * int(text) for text in swapped} - {number}


def _mistypings(change: Change, evidence: Evidence) -> Iterator[Change]:
    """The differences left by swapping two digits of one of an entry's figures."""
    for meant in swaps(change.cash):
        yield Change.of(meant - change.cash)
    for kind, count in change.tokens.items():
        for meant in swaps(count):
            # The cash then followed either the screen or the tokens.
            yield Change.of(tokens={kind: meant - count})
            yield Change.of((count - meant) * evidence.faces[kind], {kind: meant - count})


def _piles(tally: Tally) -> dict[int | str, int]:
    return dict([*tally.denominations.items(), *tally.tokens.items()])


def _pieces(pile: int | str, count: int) -> Change:
    return Change.of(pile * count) if isinstance(pile, int) else Change.of(tokens={pile: count})


def _doubt(tally: Tally) -> float:
    return AFTER_A_RECOUNT if tally.is_repeated else 1
