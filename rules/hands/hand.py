"""A hand and its circumstances, and reading one from JSON-shaped input."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from rules.errors import RuleError
from rules.inputs import optional_integer, read_list, read_object, required
from rules.tiles import EAST, WINDS, Tile, parse_tiles

MELD_TYPES = ("chi", "pon", "kan", "closed_kan")
FLAGS = ("tsumo", "riichi", "double_riichi", "ippatsu", "last_tile", "first_turn")
TILE_LISTS = ("tiles", "dora", "ura", "discards")
KEYS = (*TILE_LISTS, *FLAGS, "melds", "win", "kan", "seat", "round", "replacement", "robbed", "set_aside")


class Meld(NamedTuple):
    type: str
    tiles: tuple[Tile, ...]


@dataclass(frozen=True, slots=True)
class Hand:
    """`tiles` are the concealed ones, without `win` or `kan`. With neither, the question is the waits."""

    tiles: tuple[Tile, ...]
    melds: tuple[Meld, ...] = ()
    win: Tile | None = None
    kan: Tile | None = None
    seat: int = EAST
    round: int = EAST
    tsumo: bool = False
    riichi: bool = False
    double_riichi: bool = False
    ippatsu: bool = False
    last_tile: bool = False
    first_turn: bool = False
    replacement: str | None = None
    robbed: str | None = None
    dora: tuple[Tile, ...] = ()
    ura: tuple[Tile, ...] = ()
    discards: tuple[Tile, ...] = ()
    set_aside: int = 0

    @property
    def in_riichi(self) -> bool:
        return self.riichi or self.double_riichi

    @property
    def is_open(self) -> bool:
        return bool(self.melds) and self.closed_kans < len(self.melds)

    @property
    def closed_kans(self) -> int:
        return [meld.type for meld in self.melds].count("closed_kan")

    @property
    def is_dealer(self) -> bool:
        return self.seat == EAST

    @property
    def held(self) -> tuple[Tile, ...]:
        """The concealed and melded tiles."""
        held = self.tiles
        for meld in self.melds:
            held += meld.tiles
        return held


def parse_hand(mapping: object) -> Hand:
    entries = read_object(mapping, KEYS)
    required(entries, "tiles")
    given: dict[str, Any] = {key: parse_tiles(entries[key], key) for key in TILE_LISTS if key in entries}
    for flag in FLAGS:
        given[flag] = entries.get(flag, False)
        if not isinstance(given[flag], bool):
            raise RuleError("boolean_expected", field=flag)
    return Hand(
        melds=tuple(map(_meld, read_list(entries.get("melds", ()), "melds", most=4))),
        win=_one_tile(entries, "win"),
        kan=_one_tile(entries, "kan"),
        seat=WINDS[_choice(entries, "seat", WINDS, "seat_wind") or "E"],
        round=WINDS[_choice(entries, "round", WINDS, "round") or "E"],
        replacement=_choice(entries, "replacement", ("kan", "set_aside"), "replacement"),
        robbed=_choice(entries, "robbed", ("kan", "closed_kan"), "robbed"),
        set_aside=optional_integer(entries, "set_aside") or 0,
        **given,
    )


def _meld(mapping: object) -> Meld:
    entries = read_object(mapping, ("type", "tiles"), "melds")
    meld_type = _choice(entries, "type", MELD_TYPES, "melds")
    if meld_type is None:
        raise RuleError("unknown_choice", field="melds", known=list(MELD_TYPES))
    return Meld(meld_type, tuple(sorted(parse_tiles(entries.get("tiles", ""), "melds"))))


def _one_tile(entries: Mapping[str, Any], key: str) -> Tile | None:
    tiles = parse_tiles(entries.get(key, ""), key)
    if len(tiles) > 1:
        raise RuleError("too_many", field=key, most=1)
    return tiles[0] if tiles else None


def _choice(entries: Mapping[str, Any], key: str, known: Collection[str], field: str) -> str | None:
    value = entries.get(key)
    if value is None or (isinstance(value, str) and value in known):
        return value
    raise RuleError("unknown_choice", field=field, known=list(known))
