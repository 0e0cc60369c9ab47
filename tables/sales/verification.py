"""Rechecking tabs and receipts against the books."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from uuid import UUID

from django.db.models import Count, Max, Q
from django.utils.translation import gettext as _

from ledger.accounts import Kind
from ledger.models import Entry, Leg
from tables.core.kinds import BILL_KINDS, EntryKind
from tables.models import Day, Item, Receipt, Tab
from tables.sales.history import History, histories_of
from tables.sales.parts import Part, sales_legs, unpaid_part
from tables.sales.receipt_numbers import skipped_numbers
from tables.sales.receipts import seal_of

_BILLED = (Kind.SALES, Kind.DISCOUNTS, Kind.PREPAID)


def sales_faults(day: Day) -> Iterator[str]:
    yield from _tab_faults(day)
    yield from _receipt_faults(day)


def _tab_faults(day: Day) -> Iterator[str]:
    sales = Entry.objects.filter(period_id=day.period_id, kind=EntryKind.SALE, reversal=None)
    in_books = {facts["tab"] for facts in sales.values_list("facts", flat=True)}
    tabs = list(Tab.objects.filter(Q(day=day) | Q(pk__in=in_books), house=day.house_id))
    # A bill that was paid over several days is checked with the day that it belongs to.
    histories = histories_of([tab for tab in tabs if tab.day_id == day.id])
    booked: dict[UUID, Counter[tuple[str, int | None]]] = defaultdict(Counter)
    earlier = [one.id for bill in histories for one in bill.entries if one.period_id != day.period_id]
    for these in (Q(period_id=day.period_id), Q(entry__in=earlier)):
        legs = Leg.objects.filter(these, account__kind__in=_BILLED, entry__kind__in=BILL_KINDS)
        for entry_id, tag, tax_rate, amount in legs.values_list("entry", "tag", "tax_rate", "amount"):
            booked[entry_id][tag, tax_rate] += amount
    faulty = [str(bill.tab.id) for bill in histories if not _matches(bill, booked)]
    for tab_id in (*faulty, *sorted(in_books - {str(tab.id) for tab in tabs})):
        yield _("Bill %(id)s does not match its sale and refunds in the books.") % {"id": tab_id}


def _matches(bill: History, booked: dict[UUID, Counter[tuple[str, int | None]]]) -> bool:
    tab, sales = bill.tab, bill.sales()
    paid: dict[Item, Part] = defaultdict(Part)
    returned: Counter[Item] = Counter()
    refunded: Counter[str] = Counter()
    for entry in (*sales, *bill.refunds()):
        parts, is_sale = bill.parts_of(entry), entry.kind == EntryKind.SALE
        listed: Counter[tuple[str, int | None]] = Counter()
        for line in sales_legs(tab, parts):
            listed[line.tag, line.tax_rate] += line.amount if is_sale else -line.amount
        if listed != booked[entry.id]:
            return False
        for item, part in parts.items():
            if is_sale:
                paid[item] += part
            else:
                returned[item] += part.net
        refunded.update(entry.facts.get("items", {}))
    for item, amount in bill.checkout_discounts().items():
        paid[item] += Part(-amount, amount)
    is_paid = tab.state == Tab.State.PAID
    if tab.sale_id != (sales[-1].id if is_paid and sales else None) or (is_paid and not sales):
        return False
    items = [item for item in bill.items.values() if item.cancelled_at is None]
    is_covered = bool(sales) and not any(map(unpaid_part, items))
    if (is_paid != is_covered and not tab.is_held) or (sales and tab.state == Tab.State.CANCELLED):
        return False
    return all(
        (Part(item.paid, item.discount_paid), item.returned, item.refunded)
        == (paid[item], returned[item], refunded[id])
        and not (item.cancelled_at and item.has_payment)
        for id, item in bill.items.items()
    )


def _receipt_faults(day: Day) -> Iterator[str]:
    receipts = {one.entry_id: one for one in Receipt.objects.filter(entry__period_id=day.period_id)}
    # Erasing a name seals a receipt again, on any later day, and the last seal counts.
    issued = Receipt.objects.filter(entry__period_id=day.period_id).values("id")
    reseals = Entry.objects.filter(kind=EntryKind.RECEIPT_RESEALED, subject__in=issued)
    last_seals = dict(reseals.order_by("number").values_list("subject", "facts"))
    for entry in Entry.objects.filter(period_id=day.period_id, kind=EntryKind.RECEIPT):
        one = receipts.get(entry.id)
        if not one or last_seals.get(one.id, entry.facts) != seal_of(one):
            yield _("Receipt No. %(number)s is missing, or not as it was issued.") % entry.facts
    if day.closed_at is None:
        numbers = Receipt.objects.filter(house=day.house_id).aggregate(
            sealed=Count("id", filter=Q(entry__kind=EntryKind.RECEIPT)), last=Max("number", default=0)
        )
        skipped = skipped_numbers(day.house_id)
        last = max([numbers["last"], *(run[-1] for run in skipped)])
        receipts_of_house = Receipt.objects.filter(house=day.house_id)
        is_reused = any(receipts_of_house.filter(number__range=(run[0], run[-1])).exists() for run in skipped)
        if is_reused or numbers["sealed"] + sum(map(len, skipped)) != last:
            yield _("The receipts are not numbered without gaps.")
