"""The input to the search for a cause, as plain values with no database access."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from uuid import UUID

from tables.core.kinds import EntryKind
from tables.days.changes import CASH, Change

# A payment unit like those of a `Change`, for charges to an account. No count sees it.
ON_ACCOUNT = "account:"
# The entries whose movements have `fees`, and those of a bill.
GAMES = (EntryKind.RESULT, EntryKind.ABANDON, EntryKind.FEES_AHEAD)


@dataclass(frozen=True)
class Payment:
    """One payment of a bill. `change` is what the payer got back, if the desk typed the sum tendered."""

    unit: str
    amount: int
    change: int = 0


@dataclass(frozen=True)
class Movement:
    """An entry at which something crossed the counter, or could have. Entries that are alike compare equal.

    `on_account` is how much more its person owes the house. `fees` are a game's, seat by seat.
    `people` share its bill, and `is_share` says that the bill has other payments or is still open.
    `is_prepaid` marks an admission on a ticket or a term.
    `twin` is the last entry before it that was just the same, and about the same person or table.
    """

    entry: UUID = field(compare=False)
    number: int = field(compare=False)
    at: datetime = field(compare=False)
    subject: UUID | None = field(compare=False)
    kind: str
    change: Change
    on_account: int = 0
    with_tokens: bool = False
    deposit: int = 0
    gift: int = 0
    fees: tuple[int, ...] = ()
    top_fee: int = 0
    discounts: tuple[int, ...] = ()
    payments: tuple[Payment, ...] = ()
    prices: tuple[int, ...] = ()
    people: int = 1
    is_share: bool = False
    is_prepaid: bool = False
    beside_gap: bool = field(default=False, compare=False)
    twin: "Movement | None" = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Occasion:
    """A group of equal movements. `weight` is 1 for a movement that is the only one of its kind."""

    movement: Movement
    alike: tuple[Movement, ...]
    weight: float


@dataclass(frozen=True)
class Tally:
    """A count as it was typed. A close that was given a total has no `denominations`."""

    entry: UUID
    cash: int
    denominations: Mapping[int, int] | None
    tokens: Mapping[str, int]
    is_closing: bool = False
    is_repeated: bool = False


@dataclass(frozen=True)
class Person:
    """A guest or crew member. `kept` is their balance at the count, negative for a debt."""

    id: UUID
    name: str
    kept: int
    is_crew: bool = False
    visit: UUID | None = None
    with_tokens: bool = False
    is_here: bool = False


@dataclass(frozen=True)
class Bill:
    """A bill that was unpaid at the count, or cancelled. A running rental's has no total yet.

    `total` is what was left to pay, and `shares` are the sums that one of its people might have paid.
    """

    id: UUID
    name: str
    total: int
    is_cancelled: bool = False
    is_running: bool = False
    shares: tuple[int, ...] = ()
    is_dues: bool = False


@dataclass(frozen=True)
class Play:
    """A game that was on during the period, with its fees and yakuman gift before any discount."""

    id: UUID
    table: str
    number: int
    fees: int
    gift: int
    is_running: bool


@dataclass(frozen=True)
class Prices:
    """What the house sells and charges. `rentals` maps each likely total to its probability."""

    faces: Mapping[str, int]
    methods: tuple[str, ...] = ()
    kits: tuple[Change, ...] = ()
    deposits: tuple[int, ...] = ()
    game_fees: tuple[int, ...] = ()
    menu: tuple[int, ...] = ()
    day_plans: tuple[int, ...] = ()
    ticket_books: tuple[int, ...] = ()
    terms: tuple[int, ...] = ()
    discounts: tuple[int, ...] = ()
    rentals: Mapping[int, float] = field(default_factory=dict)
    float_kept: int | None = None
    holds_deposits: bool = True
    has_cashless_deposits: bool = False

    @property
    def ways_of_paying(self) -> dict[str, float]:
        """Each unit that a bill can be paid in, with how often it is against cash."""
        return {CASH: 1.0} | {method: 0.6 / len(self.methods) for method in self.methods}


@dataclass(frozen=True)
class Evidence:
    """One period of a day. `earlier` is the day's movements before it, and `terminals` the typed totals."""

    prices: Prices
    movements: tuple[Movement, ...]
    earlier: tuple[Movement, ...] = ()
    tally: Tally | None = None
    terminals: Mapping[str, int] = field(default_factory=dict)
    people: tuple[Person, ...] = ()
    bills: tuple[Bill, ...] = ()
    games: tuple[Play, ...] = ()
    had_time_for_a_game: bool = False

    @cached_property
    def units(self) -> frozenset[str]:
        """The units that the count compared with the books."""
        return frozenset((CASH, *self.prices.faces, *self.terminals))

    @property
    def is_closing(self) -> bool:
        return bool(self.tally and self.tally.is_closing)

    @cached_property
    def most_cash(self) -> int:
        """The most that the books had in the drawer at any time in the period."""
        before = sum(movement.change.cash for movement in self.earlier)
        return max(accumulate((movement.change.cash for movement in self.movements), initial=before))

    def has(self, movement: Movement) -> bool:
        return bool(self.movements) and movement.number >= self.movements[0].number

    def occasions(self, *kinds: str) -> list[Occasion]:
        return [occasion for occasion in self._occasions if occasion.movement.kind in kinds]

    def of_the_day(self, *kinds: str) -> list[Movement]:
        return [movement for movement in (*self.earlier, *self.movements) if movement.kind in kinds]

    @cached_property
    def _occasions(self) -> list[Occasion]:
        groups: dict[Movement, list[Movement]] = defaultdict(list)
        for movement in self.movements:
            groups[movement].append(movement)
        kinds = Counter(movement.kind for movement in self.movements)
        return [
            Occasion(movement, tuple(alike), len(alike) * share_of_one(kinds[movement.kind]))
            for movement, alike in groups.items()
        ]


def share_of_one(times: int) -> float:
    """The weight of one of `times` similar events: sixteen checkouts bring only twice the slips of one."""
    return float(times**-0.75)
