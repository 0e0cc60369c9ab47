"""What the search for a cause works from, and what it finds: plain values, with no database."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Self
from uuid import UUID

CASH = ""


@dataclass(frozen=True)
class Change:
    """A change in the drawer, by unit: `CASH` or a kind of token. Zeros are left out."""

    amounts: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, cash: int = 0, tokens: Mapping[str, int] | None = None) -> Self:
        return cls({unit: amount for unit, amount in {CASH: cash, **(tokens or {})}.items() if amount})

    @property
    def cash(self) -> int:
        return self.amounts.get(CASH, 0)

    @property
    def tokens(self) -> dict[str, int]:
        return {unit: count for unit, count in self.amounts.items() if unit != CASH}

    def value(self, faces: Mapping[str, int]) -> int:
        return self.cash + sum(count * faces[kind] for kind, count in self.tokens.items())

    def __bool__(self) -> bool:
        return bool(self.amounts)

    def __mul__(self, times: int) -> "Change":
        return Change.of(self.cash * times, {kind: count * times for kind, count in self.tokens.items()})

    def __sub__(self, other: "Change") -> "Change":
        units = {**self.tokens, **other.tokens}
        tokens = {unit: self.amounts.get(unit, 0) - other.amounts.get(unit, 0) for unit in units}
        return Change.of(self.cash - other.cash, tokens)


@dataclass(frozen=True)
class Movement:
    """An entry that touched the drawer. `fees` are a game's, seat by seat."""

    entry: UUID
    kind: str
    at: datetime
    change: Change
    subject: UUID | None = None
    deposit: int = 0
    gift: int = 0
    fees: tuple[int, ...] = ()
    beside_gap: bool = False


@dataclass(frozen=True)
class Tally:
    """A count as it was typed. `is_repeated` if an earlier count found the same."""

    entry: UUID
    denominations: Mapping[int, int]
    tokens: Mapping[str, int]
    is_repeated: bool = False


@dataclass(frozen=True)
class Evidence:
    """`difference` is counted less expected, as it arose over `movements`. `gifts` are the house's usual."""

    difference: Change
    movements: tuple[Movement, ...]
    faces: Mapping[str, int]
    tally: Tally | None = None
    gifts: frozenset[int] = frozenset()

    @property
    def net(self) -> int:
        return self.difference.value(self.faces)

    def of_kind(self, *kinds: str) -> list[Movement]:
        return [movement for movement in self.movements if movement.kind in kinds]


class Cause(StrEnum):
    CANCEL_OUT = "cancel_out"
    FEE = "fee"
    DEPOSIT = "deposit"
    GIFT = "gift"
    PAYOUT = "payout"
    TWICE = "twice"
    DIRECTION = "direction"
    SWAPPED_DIGITS = "swapped_digits"
    MISCOUNT = "miscount"
    GAP = "gap"
    CORRECTION = "correction"


@dataclass(frozen=True)
class Suspicion:
    """`weight` only orders suspicions. `piles` are the denominations or kinds of token to count again."""

    cause: Cause
    weight: float
    difference: Change
    entries: tuple[UUID, ...] = ()
    piles: tuple[int | str, ...] = ()
