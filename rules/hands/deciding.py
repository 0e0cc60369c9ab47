"""Which of the house's rules bore on a hand: those on which another house might answer otherwise."""

from collections.abc import Iterator, Mapping

from rules.hands.hand import Hand
from rules.hands.yaku import Parts, has_pinfu_shape, reasons_for_value
from rules.payments import YAKUMAN_HAN, Win
from rules.profile import Profile
from rules.profile.hands import Hands
from rules.tiles import ORPHANS, following

# The han and fu that fall just short of a mangan.
_NEARLY_MANGAN = ((4, 30), (3, 60))


def keys_behind_yaku(rules: Hands, hand: Hand, parts: Parts) -> Iterator[str]:
    if hand.is_open and parts.kinds.isdisjoint(ORPHANS):
        yield "hands.open_tanyao"
    if (
        parts.reading.form == "sets"
        and rules.value_winds
        and not rules.value_wind_kinds.isdisjoint(parts.kinds)
    ):
        yield "hands.value_winds"
    if hand.tsumo and has_pinfu_shape(rules, hand, parts):
        yield "hands.pinfu_tsumo"
    if hand.first_turn and not hand.tsumo:
        yield "hands.renhou"
    if hand.set_aside:
        yield "hands.set_aside"
    if rules.closed_kan_han and hand.closed_kans:
        yield "hands.closed_kan_han"


def keys_behind_value(
    profile: Profile, hand: Hand, parts: Parts, yaku: Mapping[str, int], win: Win
) -> Iterator[str]:
    rules = profile.hand_rules
    if win.han is None:
        if len(yaku) > 1:
            yield "payments.stack_yakuman"
        return
    if "red" in yaku:
        yield "hands.reds"
    if rules.without and any(following(tile.kind) not in rules.kinds for tile in hand.dora + hand.ura):
        yield "hands.without"
    if win.han >= YAKUMAN_HAN:
        yield "payments.counted_yakuman"
    if win.fu is None:
        yield "payments.table"
        return
    if parts.reading.form == "sets" and len(reasons_for_value(rules, hand, parts.pair)) > 1:
        yield "hands.double_wind_pair_fu"
    if hand.replacement:
        yield "hands.replacement_tsumo_fu"
    if (win.han, win.fu) in _NEARLY_MANGAN:
        yield "payments.round_up_mangan"
