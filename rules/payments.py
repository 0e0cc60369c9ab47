"""What a hand costs each seat, in table points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from rules.errors import RuleError
from rules.inputs import (
    MAX_STICKS,
    STICK,
    check_parties,
    check_range,
    check_seat,
    optional_integer,
    read_integer,
    read_object,
    required,
)
from rules.profile import Payments, Profile

Deltas = tuple[int, ...]

WIN_KEYS = ("winner", "from", "han", "fu", "yakuman", "liable", "fed")
MANGAN_HAN = 5
YAKUMAN_HAN = 13
MAX_HAN = 99
MAX_FU = 170
MAX_YAKUMAN_IN_A_HAND = 7
MAX_HONBA = 999

_MANGAN_BASE = 2000
# Pairs of (minimum han, base points) for the limit hands.
_LIMITS = ((YAKUMAN_HAN, 8000), (11, 6000), (8, 4000), (6, 3000), (MANGAN_HAN, _MANGAN_BASE))


@dataclass(frozen=True)
class Win:
    """A winning hand: `han` with `fu`, or a count of `yakuman`. With no `from_` it is a tsumo.

    `fed` is how many of the yakuman the `liable` player fed. Without it, they fed them all.
    """

    winner: int
    from_: int | None = None
    han: int | None = None
    fu: int | None = None
    yakuman: int = 0
    liable: int | None = None
    fed: int | None = None

    def to_json(self) -> dict[str, int]:
        values = (self.winner, self.from_, self.han, self.fu, self.yakuman or None, self.liable, self.fed)
        return {key: value for key, value in zip(WIN_KEYS, values, strict=True) if value is not None}


@dataclass(frozen=True)
class HandValue:
    """Before honba: what a ron costs, and what a tsumo costs the dealer and each other player."""

    ron: int
    from_dealer: int
    from_other: int

    def paid_on_tsumo(self, players: int) -> int:
        # When the dealer wins, `from_dealer` is 0 and every opponent pays `from_other`.
        return (self.from_dealer or self.from_other) + self.from_other * (players - 2)


def parse_win(mapping: object) -> Win:
    entries = read_object(mapping, WIN_KEYS, "wins")
    return Win(
        winner=read_integer(required(entries, "winner"), "winner"),
        from_=optional_integer(entries, "from"),
        han=optional_integer(entries, "han"),
        fu=optional_integer(entries, "fu"),
        yakuman=optional_integer(entries, "yakuman") or 0,
        liable=optional_integer(entries, "liable"),
        fed=optional_integer(entries, "fed"),
    )


def check_win(profile: Profile, win: Win) -> None:
    check_parties(win.winner, win.from_, win.liable, profile.players)
    if win.fed is not None and (win.liable is None or not win.yakuman):
        raise RuleError("fed_without_liability", field="fed")
    if win.yakuman:
        check_range(win.yakuman, 1, MAX_YAKUMAN_IN_A_HAND, "yakuman")
        if win.fed is not None:
            check_range(win.fed, 1, win.yakuman, "fed")
        if win.han is not None:
            raise RuleError("han_and_yakuman", field="han")
        return
    if win.han is None:
        raise RuleError("value_missing", field="han")
    check_range(win.han, 1, MAX_HAN, "han")
    if profile.payments.table is None:
        _check_fu(win.han, win.fu, tsumo=win.from_ is None)


def _check_fu(han: int, fu: int | None, *, tsumo: bool) -> None:
    if fu is not None and fu != 25 and fu not in range(20, MAX_FU + 1, 10):
        raise RuleError("fu_impossible", field="fu", fu=fu, most=MAX_FU)
    if han >= MANGAN_HAN:
        return
    if fu is None:
        raise RuleError("fu_missing", field="fu")
    # 20 fu is pinfu by tsumo, at least 2 han; 25 fu is seven pairs, 2 han and one more for a tsumo.
    if tsumo and (han, fu) in ((1, 20), (1, 25), (2, 25)):
        raise RuleError("tsumo_impossible", field="fu", han=han, fu=fu)
    if not tsumo and (fu == 20 or (han, fu) == (1, 25)):
        raise RuleError("ron_impossible", field="fu", han=han, fu=fu)


def yakuman_counted(payments: Payments, win: Win) -> int:
    """How many of a hand's yakuman the house pays for. A 13-han hand counts as none."""
    return win.yakuman if payments.stack_yakuman else min(win.yakuman, 1)


def by_liability(payments: Payments, win: Win) -> tuple[Win, ...]:
    """The win as it is paid: whole, or as the yakuman that were fed and then the others."""
    counted = yakuman_counted(payments, win)
    if payments.liability == "all" or win.fed is None or win.fed >= counted:
        return (win,)
    return replace(win, yakuman=win.fed), replace(win, yakuman=counted - win.fed, liable=None, fed=None)


def limit_han(payments: Payments, han: int) -> int:
    """The least han that pays the same limit, for a hand of a mangan or more."""
    most = YAKUMAN_HAN if payments.counted_yakuman == "yakuman" else YAKUMAN_HAN - 1
    return next(least for least, _base in _LIMITS if min(han, most) >= least)


def hand_value(payments: Payments, win: Win, *, by_dealer: bool) -> HandValue:
    if win.han is None:
        han, times = YAKUMAN_HAN, yakuman_counted(payments, win)
    else:
        han, times = (
            min(win.han, YAKUMAN_HAN if payments.counted_yakuman == "yakuman" else YAKUMAN_HAN - 1),
            1,
        )
    if payments.table:
        row = [row for row in payments.table if row.han <= han][-1]
        if by_dealer:
            return HandValue(row.dealer_ron * times, 0, row.dealer_tsumo * times)
        return HandValue(row.ron * times, row.tsumo[1] * times, row.tsumo[0] * times)
    return _shared_out(_base(payments, han, win.fu or 0) * times, by_dealer)


@cache
def _shared_out(base: int, by_dealer: bool) -> HandValue:
    shares = (6, 0, 2) if by_dealer else (4, 2, 1)
    return HandValue(*(-(-base * share // 100) * 100 for share in shares))


def _base(payments: Payments, han: int, fu: int) -> int:
    if han >= MANGAN_HAN:
        return next(base for least, base in _LIMITS if han >= least)
    base = fu << (han + 2)
    return _MANGAN_BASE if base >= (1920 if payments.round_up_mangan else _MANGAN_BASE) else base


def pay_win(profile: Profile, win: Win, *, dealer: int, honba: int = 0, sticks: int = 0) -> Deltas:
    """Each seat's change of score. The changes add up to the sticks taken from the table."""
    check_seat(dealer, profile.players, "dealer")
    check_range(honba, 0, MAX_HONBA, "honba")
    check_range(sticks, 0, MAX_STICKS, "sticks")
    check_win(profile, win)
    first, *others = by_liability(profile.payments, win)
    return add_deltas(
        _pay(profile, first, dealer, honba, sticks), *(_pay(profile, part, dealer, 0, 0) for part in others)
    )


def _pay(profile: Profile, win: Win, dealer: int, honba: int, sticks: int) -> Deltas:
    value = hand_value(profile.payments, win, by_dealer=win.winner == dealer)
    extra = honba * profile.payments.honba
    deltas = [0] * profile.players
    if win.from_ is None and win.liable is None:
        for seat in range(profile.players):
            if seat != win.winner:
                share = value.from_dealer if seat == dealer else value.from_other
                deltas[seat] -= share + extra // (profile.players - 1)
    elif win.from_ is not None and win.liable is not None:
        half = value.ron // 200 * 100
        deltas[win.liable] -= half
        deltas[win.from_] -= value.ron - half
        deltas[win.liable if profile.payments.liability_honba == "liable" else win.from_] -= extra
    else:
        [payer] = [seat for seat in (win.from_, win.liable) if seat is not None]
        deltas[payer] -= value.ron + extra
    deltas[win.winner] = sticks * STICK - sum(deltas)
    return tuple(deltas)


def flat_tsumo(winner: int, han: int) -> Win:
    """A tsumo that the rules price by han alone, as for nagashi. Under mangan it counts 30 fu."""
    return Win(winner, han=han, fu=30)


def pay_draw(profile: Profile, tenpai: Sequence[int]) -> Deltas:
    ready, not_ready = len(tenpai), profile.players - len(tenpai)
    if not ready or not not_ready:
        return (0,) * profile.players
    pot = profile.play.noten
    return tuple(pot // ready if seat in tenpai else -pot // not_ready for seat in range(profile.players))


def pay_chombo(profile: Profile, offender: int, *, dealer: int) -> Deltas:
    pays = profile.play.chombo.pays
    if pays == "mangan":
        return tuple(-delta for delta in pay_win(profile, flat_tsumo(offender, MANGAN_HAN), dealer=dealer))
    return tuple(
        -pays * (profile.players - 1) if seat == offender else pays for seat in range(profile.players)
    )


def add_deltas(*changes: Sequence[int]) -> Deltas:
    return tuple(map(sum, zip(*changes, strict=True)))
