"""The board's cards of the tables in use.

A write changes few tables, so drawn parts are remembered. Each part's template is given plain values and
nothing else, and the part is looked up by those values, so it cannot be out of date. Pass no model: two
readings of a row are equal even if it has changed.
"""

from collections.abc import Hashable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from uuid import UUID

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from parlor.desk.looks import NamePlate, RateLook, name_plates
from tables.board.reading import Floor, TableView
from tables.core import limits
from tables.models import House, Visit

# A head, the chairs and the whole card, and room for the ones that a write has just replaced.
_MOST_PARTS = 4 * limits.TABLES


class _Head(NamedTuple):
    table_id: UUID
    name: str
    look: RateLook | None
    rate_name: str
    shows_rates: bool
    game_number: int | None
    hand: str
    started_at: int
    minutes: int
    usual_minutes: int
    is_overdue: bool


class _Sitter(NamedTuple):
    visit_id: UUID
    position: int
    plate: NamePlate
    intent: Visit.Intent
    is_crew: bool
    is_covered: bool
    is_away: bool
    runs_low: bool


@dataclass(frozen=True)
class Card:
    """`face` and `booking` are drawn already."""

    table_id: UUID
    name: str
    look: RateLook | None
    face: str
    booking: str
    is_rented: bool
    game_id: UUID | None
    seats_to_fill: int
    joining: tuple[str, ...]
    may_break_up: bool
    must_clear: bool
    ends_for_free: bool
    start_url: str | None

    @cached_property
    def drawn(self) -> str:
        """Empty if the card has a form, whose key and CSRF token are each terminal's own."""
        return "" if self.ends_for_free or self.start_url else _draw("table", card=self)


def table_cards(
    house: House,
    floor: Floor,
    looks: Mapping[str, RateLook],
    hands: Mapping[UUID, str],
    start_urls: Mapping[UUID, str],
    free_endings: Set[UUID],
) -> list[Card]:
    """`hands` and `free_endings` go by game, and `start_urls` by table."""
    plates = name_plates(floor.visits)

    def face(view: TableView) -> str:
        if view.meter:
            return render_to_string("desk/rentals/card.html", {"view": view, "features": house.features})
        head = _head(view, looks.get(view.table.rate), hands, shows_rates=len(floor.rates) > 1)
        chairs = _draw("chairs", table_id=view.table.id, sitters=_sitters(view, plates))
        return _draw("table_head", head=head) + chairs

    return [
        Card(
            table_id=view.table.id,
            name=view.table.name,
            look=looks.get(view.table.rate),
            face=face(view),
            booking=render_to_string("desk/rentals/coming.html", {"view": view}) if view.booking else "",
            is_rented=view.meter is not None,
            game_id=view.game.id if view.game else None,
            seats_to_fill=view.seats_to_fill,
            joining=tuple(visit.name for visit in view.joining),
            may_break_up=view.may_break_up,
            must_clear=view.must_clear,
            ends_for_free=view.game is not None and view.game.id in free_endings,
            start_url=start_urls.get(view.table.id),
        )
        for view in floor.tables
        if view.sitters or view.meter
    ]


def _head(view: TableView, look: RateLook | None, hands: Mapping[UUID, str], *, shows_rates: bool) -> _Head:
    game = view.game
    return _Head(
        table_id=view.table.id,
        name=view.table.name,
        look=look,
        rate_name=view.rate.name if view.rate else "",
        shows_rates=shows_rates,
        game_number=game.number if game else None,
        hand=hands.get(game.id, "") if game else "",
        started_at=int(game.started_at.timestamp()) if game else 0,
        minutes=view.minutes,
        usual_minutes=view.usual_minutes,
        is_overdue=view.is_overdue,
    )


def _sitters(view: TableView, plates: Mapping[object, NamePlate]) -> tuple[_Sitter | None, ...]:
    return tuple(
        _Sitter(
            visit_id=visit.id,
            position=chair.position,
            plate=plates[visit.id],
            intent=Visit.Intent(visit.intent),
            is_crew=visit.is_crew,
            is_covered=chair.cover is not None,
            is_away=visit.is_away,
            runs_low=chair.runs_low,
        )
        if (visit := chair.visit)
        else None
        for chair in view.chairs
    )


def _draw(part: str, **values: Hashable) -> SafeString:
    return _draw_once(part, get_language(), **values)


@lru_cache(maxsize=_MOST_PARTS)
def _draw_once(part: str, _language: str, **values: Hashable) -> SafeString:
    return render_to_string(f"desk/board/{part}.html", values)
