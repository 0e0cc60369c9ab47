"""What lies behind a day's totals: refunds, dues and tickets, read from its entries."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Sum
from django.db.models.functions import Coalesce

from ledger.accounts import Kind
from ledger.models import Entry, Leg
from tables.core.kinds import BILL_KINDS, EntryKind
from tables.models import Day, Holding, Item
from tables.models.sales import ItemKind


class Takings(NamedTuple):
    """Each is net of reversals. `refunds` leaves out tickets, whose sale was never income."""

    refunds: int
    dues: int
    tickets_sold: int
    tickets_used: int
    tickets_refunded: int
    tickets_lapsed: int

    @property
    def prepaid_change(self) -> int:
        return self.tickets_sold - self.tickets_used - self.tickets_refunded - self.tickets_lapsed


def takings_of(day: Day) -> Takings:
    legs = Leg.objects.filter(
        period_id=day.period_id, account__kind__in=[Kind.PREPAID, Kind.SALES, Kind.DISCOUNTS]
    )
    legs = legs.annotate(why=Coalesce("entry__reverses__kind", "entry__kind"))
    prepaid: Counter[str] = Counter()
    sales: Counter[str] = Counter()
    has_admission = False
    for kind, why, tag, amount in (
        legs.values_list("account__kind", "why", "tag").annotate(Sum("amount")).order_by()
    ):
        (prepaid if kind == Kind.PREPAID else sales)[why] += amount
        has_admission |= tag == ItemKind.ADMISSION
    return Takings(
        refunds=sales[EntryKind.REFUND],
        dues=_dues(day) if has_admission else 0,
        tickets_sold=-prepaid[EntryKind.SALE],
        tickets_used=prepaid[EntryKind.ADMISSION],
        tickets_refunded=prepaid[EntryKind.REFUND],
        tickets_lapsed=prepaid[EntryKind.LAPSE],
    )


def _dues(day: Day) -> int:
    """What was taken for terms, after discounts and refunds."""
    entries = Entry.objects.filter(period_id=day.period_id)
    made = entries.filter(kind__in=BILL_KINDS).values_list("kind", "facts")
    undone = entries.filter(reverses__kind__in=BILL_KINDS).values_list("reverses__kind", "reverses__facts")
    by_item: Counter[str] = Counter()
    for sign, rows in ((1, made), (-1, undone)):
        for kind, facts in rows:
            for item, (net, _discount) in facts.get("parts", {}).items():
                by_item[item] += sign * net if kind == EntryKind.SALE else -sign * net
    terms = Holding.objects.filter(house=day.house_id, uses=0).values("id")
    items = Item.objects.filter(pk__in=list(by_item), source__in=terms)
    return sum(by_item[str(item)] for item in items.values_list("id", flat=True))
