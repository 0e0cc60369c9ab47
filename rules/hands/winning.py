"""Whether a hand wins, and its best reading."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from rules.hands.answers import NoWin, Winning
from rules.hands.deciding import keys_behind_value, keys_behind_yaku
from rules.hands.fu import FuLine, fu_lines, total_fu
from rules.hands.hand import Hand
from rules.hands.readings import readings, waits
from rules.hands.yaku import Parts, yaku_of, yakuman_of
from rules.payments import YAKUMAN_HAN, HandValue, Win, hand_value
from rules.profile import Profile
from rules.profile.hands import Hands
from rules.scoresheet.chips import Claim, chips_earned
from rules.tiles import FLOWER, SPOTTED_WHITE, Tile


class _Scored(NamedTuple):
    # What it pays, whether it is a true yakuman, its han and its fu: the highest is the best reading.
    merit: tuple[int, int, int, int]
    parts: Parts
    winning: int
    yaku: dict[str, int]
    bonuses: dict[str, int]
    lines: tuple[FuLine, ...]
    win: Win
    value: HandValue


def judge_win(profile: Profile, hand: Hand, tile: Tile) -> Winning | NoWin:
    rules = profile.hand_rules
    is_wild = _is_wild(rules, hand, tile)
    of_the_tile = ("hands.last_flower_wild",) if tile.kind == FLOWER else keys_behind_white(hand, tile)
    kinds = waits(rules, hand) if is_wild else () if tile.kind == FLOWER else (tile.kind,)
    complete = [(kind, Parts(reading)) for kind in kinds for reading in readings(hand, kind)]
    if not complete:
        return NoWin("incomplete", waits(rules, hand), decided_by=of_the_tile)

    first = complete[0][1].reading
    if hand.robbed == "closed_kan":
        of_the_tile += ("hands.orphans_rob_closed_kan",)
        if first.form != "orphans" or not rules.orphans_rob_closed_kan:
            return NoWin("closed_kan", waits(rules, hand), reading=first, decided_by=of_the_tile)

    reds = len([held for held in (*hand.held, tile) if held.is_marked and held != SPOTTED_WHITE])
    scored = [each for kind, parts in complete for each in _scored(profile, hand, parts, kind, reds)]
    if not scored:
        keys = (*of_the_tile, *keys_behind_yaku(rules, hand, complete[0][1]))
        return NoWin("no_yaku", waits(rules, hand), reading=first, decided_by=keys)
    best = max(_allowed(rules, scored) if hand.first_turn else scored, key=attrgetter("merit"))
    if (
        hand.discards
        and not hand.tsumo
        and (discarded := discarded_waits(hand, waiting := waits(rules, hand)))
    ):
        return NoWin("furiten", waiting, discarded, best.parts.reading, of_the_tile)

    claim = _claim(profile, hand, best.bonuses, by_spotted_white=is_wild and tile == SPOTTED_WHITE)
    return Winning(
        reading=best.parts.reading,
        winning=best.winning,
        is_wild=is_wild,
        yaku=best.yaku,
        yakuman=best.win.yakuman,
        han=best.win.han,
        fu=best.win.fu,
        fu_lines=best.lines,
        value=best.value,
        claim=claim,
        chips=chips_earned(profile, best.win, claim),
        decided_by=(
            *of_the_tile,
            *keys_behind_yaku(rules, hand, best.parts),
            *keys_behind_value(profile, hand, best.parts, best.yaku, best.win),
        ),
    )


def discarded_waits(hand: Hand, waiting: tuple[int, ...]) -> tuple[int, ...]:
    discarded = {tile.kind for tile in hand.discards if tile != SPOTTED_WHITE}
    return tuple(kind for kind in waiting if kind in discarded)


def keys_behind_white(hand: Hand, tile: Tile | None = None) -> tuple[str, ...]:
    return ("hands.spotted_white",) if SPOTTED_WHITE in (tile, *hand.discards) else ()


def has_yaku(rules: Hands, hand: Hand, kind: int, *, tsumo: bool) -> bool:
    """Whether a win on this kind would have a yaku, leaving luck aside."""
    plain = Hand(hand.tiles, hand.melds, seat=hand.seat, round=hand.round, tsumo=tsumo, riichi=hand.in_riichi)
    return any(
        yaku_of(rules, plain, parts) or any(yakuman_of(plain, parts))
        for parts in map(Parts, readings(plain, kind))
    )


def _is_wild(rules: Hands, hand: Hand, tile: Tile) -> bool:
    if tile.kind == FLOWER:
        return hand.tsumo and hand.last_tile and rules.last_flower_wild
    return tile == SPOTTED_WHITE and hand.tsumo and hand.in_riichi


def _scored(profile: Profile, hand: Hand, parts: Parts, winning: int, reds: int) -> Iterator[_Scored]:
    """The reading's worth by its yaku, and as renhou."""
    rules = profile.hand_rules
    bonuses = _bonuses(rules, hand, parts, reds)

    def worth(yaku: dict[str, int], *, is_yakuman: bool = False) -> _Scored:
        han = sum(yaku.values())
        lines: tuple[FuLine, ...] = ()
        if is_yakuman:
            win = Win(0, yakuman=len(yaku) if profile.payments.stack_yakuman else 1)
        elif profile.payments.table:
            win = Win(0, han=han)
        else:
            lines = fu_lines(rules, hand, parts, is_pinfu="pinfu" in yaku)
            win = Win(0, han=han, fu=total_fu(lines))
        value = hand_value(profile.payments, win, by_dealer=hand.is_dealer)
        pays = value.paid_on_tsumo(profile.players) if hand.tsumo else value.ron
        return _Scored((pays, is_yakuman, han, win.fu or 0), parts, winning, yaku, bonuses, lines, win, value)

    if yakuman := dict.fromkeys(yakuman_of(hand, parts), YAKUMAN_HAN):
        yield worth(yakuman, is_yakuman=True)
        return
    if rules.renhou and hand.first_turn and not hand.tsumo and not hand.is_dealer:
        yield worth({"renhou": rules.renhou.han}, is_yakuman=rules.renhou.han == YAKUMAN_HAN)
    if yaku := yaku_of(rules, hand, parts):
        yield worth(yaku | bonuses)


def _allowed(rules: Hands, scored: list[_Scored]) -> list[_Scored]:
    """A true yakuman replaces renhou. Where the house allows it, so does a hand that pays more."""
    renhou = [each for each in scored if "renhou" in each.yaku]
    if not renhou or not rules.renhou:
        return scored
    pays = max(each.merit[0] for each in renhou)
    replacing = [
        each
        for each in scored
        if "renhou" not in each.yaku
        and (each.win.yakuman or (rules.renhou.or_higher and each.merit[0] > pays))
    ]
    return replacing or renhou


def _bonuses(rules: Hands, hand: Hand, parts: Parts, reds: int) -> dict[str, int]:
    kinds = parts.tiles + [rules.set_aside.kind] * hand.set_aside if rules.set_aside else parts.tiles
    counts = {
        "dora": sum(map(kinds.count, map(rules.dora_of, hand.dora))),
        "ura": sum(map(kinds.count, map(rules.dora_of, hand.ura))) if hand.in_riichi else 0,
        "red": reds,
        "set_aside": hand.set_aside,
        "closed_kan": rules.closed_kan_han * hand.closed_kans,
    }
    return {name: han for name, han in counts.items() if han}


def _claim(profile: Profile, hand: Hand, bonuses: dict[str, int], *, by_spotted_white: bool) -> Claim:
    shown = {
        "ippatsu": int(hand.ippatsu),
        "ura": bonuses.get("ura", 0),
        "red": bonuses.get("red", 0),
        "pocchi": int(by_spotted_white),
    }
    counts = {
        kind.id: min(shown[kind.id], kind.most)
        for kind in profile.chips.kinds
        if shown.get(kind.id)
        and (hand.in_riichi or not kind.riichi_only)
        and (hand.tsumo or not kind.tsumo_only)
    }
    return Claim(counts, hand.is_open)
