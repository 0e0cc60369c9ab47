"""What an entry moves across the counter. Every screen reads what to hand over from here."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ledger.accounts import Kind, Ref
from ledger.posting import Line
from tables.writing.drawer import DRAWER


@dataclass(frozen=True)
class Handover:
    """Positive figures come to the house, and negative ones leave it.

    `tokens` is by kind and `cashless` by method. `accounts` is how much more each person now owes the house.
    """

    cash: int
    tokens: dict[str, int]
    cashless: dict[str, int]
    accounts: dict[Ref, int]


def handover_of(lines: Iterable[Line]) -> Handover:
    sums: Counter[Ref] = Counter()
    for line in lines:
        sums[line.ref] += line.amount
    moved = {ref: amount for ref, amount in sums.items() if amount}
    return Handover(
        cash=sums[DRAWER],
        tokens={ref.unit: count for ref, count in moved.items() if ref.kind == Kind.STOCK},
        cashless={ref.key: amount for ref, amount in moved.items() if ref.kind == Kind.CASHLESS},
        accounts={ref: amount for ref, amount in moved.items() if ref.kind in (Kind.MEMBER, Kind.CREW)},
    )
