"""The picker's keys and options: only those that the house's rules have."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.templatetags.static import static
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.desk.hands.drawing import SPRITE, picture
from parlor.wording.errors import FIELDS
from parlor.wording.numbers import wind
from parlor.wording.tiles import describe_tile
from parlor.wording.yaku import YAKU
from rules.profile import Profile
from rules.profile.hands import Hands
from rules.tiles import COPIES, EAST, FLOWER, SPOTTED_WHITE, TILES, WINDS, Tile


@dataclass(frozen=True)
class Option:
    name: str
    value: str
    label: str
    is_chosen: bool
    # The kinds of question that it applies to. Empty means all.
    only: str = ""


def controls(profile: Profile, data: Mapping[str, Any]) -> dict[str, Any]:
    rules = profile.hand_rules

    def radios(name: str, labels: Mapping[str, str], only: Mapping[str, str] | None = None) -> list[Option]:
        chosen = data.get(name) or next(iter(labels))
        return [
            Option(name, value, label, value == chosen, (only or {}).get(value, ""))
            for value, label in labels.items()
        ]

    def tick(name: str, label: object, only: str = "") -> Option:
        return Option(name, "1", str(label), bool(data.get(name)), only)

    winds = [(letter, wind(position)) for position, letter in enumerate(WINDS)]
    sources = _sources(rules)
    targets = _targets(profile)
    typed = {"tiles": FIELDS["tiles"], "win": FIELDS["win"]} | {
        name: FIELDS[name] if name in ("dora", "ura", "discards") else label
        for name, label, _hint in targets[1:]
    }
    return {
        "setup": json.dumps(
            {
                "sprite": static(SPRITE),
                "set": {str(tile): count for tile, count in rules.tile_set.items()},
                "names": {code: describe_tile(tile) for code, tile in TILES.items()},
                "setAside": str(Tile(rules.set_aside.kind)) if rules.set_aside else None,
            }
        ),
        "rows": _keys(rules),
        "targets": targets,
        "typed": [(name, label, data.get(name, "")) for name, label in typed.items()],
        "how": radios(
            "how",
            {
                "ron": pgettext("picker", "Ron"),
                "tsumo": pgettext("picker", "Tsumo"),
                "kan": pgettext("picker", "Kan after riichi"),
            },
        ),
        "usual": [tick("riichi", pgettext("input", "Riichi")), tick("ippatsu", YAKU["ippatsu"], "ron tsumo")],
        "rare": [
            tick("double_riichi", YAKU["double_riichi"]),
            tick("last_tile", pgettext("picker", "Last tile"), "ron tsumo"),
            tick("first_turn", pgettext("picker", "First turn"), "ron tsumo"),
        ],
        "sources": radios(
            "source",
            {"": pgettext("picker", "As usual")} | sources,
            {source: "tsumo" if source.startswith("after") else "ron" for source in sources},
        ),
        "has_rare": any(map(data.get, ("double_riichi", "last_tile", "first_turn", "source"))),
        "seats": radios("seat", dict(winds[: profile.players])),
        "rounds": radios("round", dict(winds)),
        "set_aside": radios("set_aside", {str(n): str(n) for n in range(COPIES + 1)})
        if rules.set_aside
        else [],
    }


def _keys(rules: Hands) -> list[list[tuple[Tile, str]]]:
    """A row for each suit, one for the honours, and a last one for the red fives."""
    rows: dict[str, list[tuple[Tile, str]]] = {row: [] for row in ("m", "p", "s", "z", "red")}
    for tile in sorted(rules.tile_set, key=lambda tile: (tile == SPOTTED_WHITE, tile)):
        row = "z" if tile.kind >= EAST else "red" if tile.is_marked else tile.suit
        rows[row].append((tile, picture(tile)))
    return list(rows.values())


def _sources(rules: Hands) -> dict[str, str]:
    sources = {"after_kan": pgettext("picker", "Drawn after a kan")}
    if rules.set_aside:
        sources["after_set_aside"] = (
            pgettext("picker", "Drawn after a flower")
            if rules.set_aside.kind == FLOWER
            else pgettext("picker", "Drawn after a North")
        )
    sources["robbed_kan"] = pgettext("picker", "Robbed from a kan")
    sources["robbed_closed_kan"] = pgettext("picker", "Robbed from a closed kan")
    return sources


def _targets(profile: Profile) -> list[tuple[str, str, str]]:
    """Where a tapped tile can go, each with its label and hint. Three players never call chi."""
    meld = _("One tap makes the meld. Tap a five in it to make that red.")
    if not any(tile.is_marked and tile.kind < EAST for tile in profile.hand_rules.tile_set):
        meld = _("One tap makes the meld.")
    indicator = _("Tap the indicator, not the dora itself.")
    chi = pgettext("two sentences", "{first} {second}").format(first=_("Tap the lowest tile."), second=meld)
    targets = [
        ("tiles", pgettext("picker", "Hand"), _("Tap the tiles, with the winning one last.")),
        ("chi", pgettext("picker", "Chi"), chi),
        ("pon", pgettext("picker", "Pon"), meld),
        ("kan", pgettext("picker", "Open kan"), _("One tap makes the meld.")),
        ("closed_kan", pgettext("picker", "Closed kan"), _("One tap makes the meld.")),
        ("dora", pgettext("picker", "Dora"), indicator),
        ("ura", pgettext("picker", "Ura"), indicator),
        ("discards", pgettext("picker", "River"), _("Tap the player's own discards, to check for furiten.")),
    ]
    return [target for target in targets if target[0] != "chi" or profile.players > 3]
