"""The fu of one reading of a hand, part by part."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rules.hands.hand import Hand
from rules.hands.readings import Group
from rules.hands.yaku import Parts, reasons_for_value
from rules.profile.hands import Hands
from rules.tiles import ORPHANS

LEAST_FU = 30
FuReason = Literal["base", "seven_pairs", "closed_ron", "tsumo", "set", "pair", "wait", "minimum", "rounding"]


class FuLine(NamedTuple):
    reason: FuReason
    fu: int
    group: Group | None = None


_BASE, _CLOSED_RON, _TSUMO = FuLine("base", 20), FuLine("closed_ron", 10), FuLine("tsumo", 2)


def fu_lines(rules: Hands, hand: Hand, parts: Parts, *, is_pinfu: bool) -> tuple[FuLine, ...]:
    """The lines add up to the hand's fu."""
    if parts.reading.form == "seven_pairs":
        return (FuLine("seven_pairs", 25),)
    lines = tuple(_earned(rules, hand, parts, is_pinfu=is_pinfu))
    total = total_fu(lines)
    if total == 20 and not is_pinfu:
        return (*lines, FuLine("minimum", LEAST_FU - total))
    return (*lines, FuLine("rounding", -total % 10)) if total % 10 else lines


def total_fu(lines: tuple[FuLine, ...]) -> int:
    return sum([line.fu for line in lines])


def _earned(rules: Hands, hand: Hand, parts: Parts, *, is_pinfu: bool) -> Iterator[FuLine]:
    reading = parts.reading
    yield _BASE
    if not hand.tsumo and not hand.is_open:
        yield _CLOSED_RON
    if hand.tsumo and not is_pinfu and (rules.replacement_tsumo_fu or not hand.replacement):
        yield _TSUMO
    for group in reading.groups:
        if group.type in ("triplet", "kan"):
            doublings = (not group.is_open) + (group.first in ORPHANS) + 2 * (group.type == "kan")
            yield FuLine("set", 2 << doublings, group)
        elif group.type == "pair" and (reasons := reasons_for_value(rules, hand, group.first)):
            yield FuLine("pair", rules.double_wind_pair_fu if len(reasons) > 1 else 2, group)
    if reading.wait in ("closed", "edge", "pair"):
        yield FuLine("wait", 2, reading.groups[reading.completed])
