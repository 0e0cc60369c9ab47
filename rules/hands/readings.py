"""The ways in which tiles can be grouped into a complete hand."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from operator import attrgetter
from typing import Literal, NamedTuple

from rules.hands.hand import Hand, Meld
from rules.profile.hands import Hands
from rules.tiles import COPIES, EAST, FLOWER, ORPHANS

GroupType = Literal["run", "triplet", "kan", "pair", "single"]
Form = Literal["sets", "seven_pairs", "orphans"]
Wait = Literal["two_sided", "closed", "edge", "pair", "two_pairs"]
_SIZES = {"triplet": 3, "kan": 4, "pair": 2, "single": 1}


class Group(NamedTuple):
    type: GroupType
    first: int
    # Called, or for a triplet, completed by the ron.
    is_open: bool = False

    @property
    def kinds(self) -> tuple[int, ...]:
        first = self.first
        return (first, first + 1, first + 2) if self.type == "run" else (first,) * _SIZES[self.type]


class Reading(NamedTuple):
    """The concealed groups, then the melds. The winning tile completed `groups[completed]`."""

    form: Form
    groups: tuple[Group, ...]
    completed: int
    wait: Wait


def readings(hand: Hand, winning: int) -> Iterator[Reading]:
    """Every reading of the hand with one more tile, of kind `winning`."""
    counts = [0] * FLOWER
    for tile in hand.tiles:
        counts[tile.kind] += 1
    counts[winning] += 1
    melded = tuple(map(_melded, hand.melds))
    for groups in _groupings(counts):
        for index, group in enumerate(groups):
            if not 0 <= winning - group.first < (3 if group.type == "run" else 1):
                continue
            if index and group == groups[index - 1]:
                continue
            shown = groups
            if group.type == "triplet" and not hand.tsumo:
                shown = (*groups[:index], Group("triplet", group.first, is_open=True), *groups[index + 1 :])
            yield Reading("sets", shown + melded, index, _wait(group, winning))
    if melded:
        return
    if counts.count(2) == 7:
        kinds = [kind for kind, count in enumerate(counts) if count]
        yield Reading(
            "seven_pairs", tuple(Group("pair", kind) for kind in kinds), kinds.index(winning), "pair"
        )
    elif counts.count(1) == 12 and all(counts[kind] for kind in ORPHANS) and 2 in _of(counts, ORPHANS):
        kinds = sorted(ORPHANS)
        groups = tuple(Group("pair" if counts[kind] == 2 else "single", kind) for kind in kinds)
        yield Reading("orphans", groups, kinds.index(winning), "pair")


def waits(rules: Hands, hand: Hand) -> tuple[int, ...]:
    """The kinds that complete the hand, less any of which the player holds all four."""
    held = [tile.kind for tile in hand.held]
    if rules.set_aside:
        held += [rules.set_aside.kind] * hand.set_aside
    return tuple(
        kind
        for kind in sorted(rules.kinds - {FLOWER})
        if held.count(kind) < COPIES and next(readings(hand, kind), None)
    )


def _of(counts: list[int], kinds: Iterable[int]) -> list[int]:
    return [counts[kind] for kind in kinds]


def _melded(meld: Meld) -> Group:
    group_type: GroupType = "run" if meld.type == "chi" else "triplet" if meld.type == "pon" else "kan"
    return Group(group_type, min(meld.tiles).kind, meld.type != "closed_kan")


def _wait(group: Group, winning: int) -> Wait:
    if group.type != "run":
        return "pair" if group.type == "pair" else "two_pairs"
    if winning == group.first + 1:
        return "closed"
    is_edge = group.first % 9 == (6 if winning == group.first else 0)
    return "edge" if is_edge else "two_sided"


def _groupings(counts: list[int]) -> Iterator[tuple[Group, ...]]:
    """Sets and exactly one pair. No group crosses suits, so each suit is grouped by itself."""
    man, pin, sou, honours = tuple(counts[:9]), tuple(counts[9:18]), tuple(counts[18:EAST]), counts[EAST:]
    left_over = (sum(man) % 3, sum(pin) % 3, sum(sou) % 3)
    if 1 in left_over or 1 in honours or 4 in honours or left_over.count(2) + honours.count(2) != 1:
        return
    honour_groups = tuple(
        [
            Group("pair" if count == 2 else "triplet", kind)
            for kind, count in enumerate(honours, EAST)
            if count
        ]
    )
    for m, p, s in product(_suit_groupings(man, 0), _suit_groupings(pin, 9), _suit_groupings(sou, 18)):
        yield m + p + s + honour_groups


@lru_cache(maxsize=20_000)
def _suit_groupings(counts: tuple[int, ...], offset: int) -> tuple[tuple[Group, ...], ...]:
    """Group the lowest tile in each way that it can be, and then the rest."""
    if not any(counts):
        return ((),)
    low = counts.index(next(filter(None, counts)))
    starts = [Group("triplet", offset + low)] if counts[low] >= 3 else []
    if low < 7 and counts[low + 1] and counts[low + 2]:
        starts.append(Group("run", offset + low))
    if counts[low] >= 2 and sum(counts) % 3 == 2:
        starts.append(Group("pair", offset + low))
    found = set()
    for start in starts:
        rest = list(counts)
        for kind in start.kinds:
            rest[kind - offset] -= 1
        for others in _suit_groupings(tuple(rest), offset):
            found.add(tuple(sorted((start, *others), key=attrgetter("first", "type"))))
    return tuple(sorted(found))
