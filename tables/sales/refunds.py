"""Refunds, and what reversing a sale or a refund does to its tab."""

from collections.abc import Mapping, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Entry
from ledger.posting import negated
from tables.books.payments import CASH, StoredPayment, payments_of
from tables.books.people import author_name
from tables.books.undo_window import require_undo_or_manager
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.kinds import CashFlow, EntryKind
from tables.core.records import Id, find
from tables.core.yen import yen
from tables.goods.stock import return_to_stock
from tables.members.credit import cancelling_write_offs
from tables.members.merging import to_kept_members
from tables.models import Item, Tab
from tables.models.sales import ItemKind
from tables.sales.events import Event, tell
from tables.sales.givers import givers_refunded_by
from tables.sales.history import History, history_of
from tables.sales.parts import Part, Parts, net_of, sales_legs, spread, stored, unpaid_part
from tables.sales.returning import settled_since, split_refund
from tables.sales.tab_sales import account_tag, mark_paid
from tables.sales.tabs import end_tab, require_may_cancel, require_open, tabs_of
from tables.writing.path import Topic, Write, plain, use_case
from tables.writing.results import Posted

# What each payment of a bill still pays for, in the order in which a refund draws on them.
Kept = dict[Entry, Parts]


def refunds_of(sale: Entry) -> QuerySet[Entry]:
    return Entry.objects.filter(amends=sale, kind=EntryKind.REFUND, reversal=None).order_by("number")


class Refund(Posted):
    amount: int
    payments: list[StoredPayment]
    entries: list[str]


@use_case("refund_sale", pgettext_lazy("audit", "Refunded a sale"), topic=Topic.VOIDS)
def refund_sale(
    write: Write,
    *,
    tab_id: Id,
    reason: str,
    items: Mapping[str, int] | None = None,
    amount: int | None = None,
    first: str = CASH,
    sale_id: Id | None = None,
) -> Refund:
    """Refund these quantities by item id, or an `amount`, or everything that is left.

    The money goes back by the original methods, starting with `first`. No method returns more than it paid.
    If the bill was paid in parts, the one whose entry is `sale_id` is refunded before the others.
    """
    tab = find(tabs_of(write.house), tab_id)
    reason, history = limits.checked_reason(reason), history_of(tab)
    if items is not None and amount is not None:
        raise BadInput("items_or_amount", _("Refund items or a sum, not both."), "amount")
    if not history.sales():
        require_open(tab)
        raise Conflict("not_paid", _("This bill has not been paid, so there is nothing to refund."))
    kept = _kept(history, first, sale_id)
    if items is None and amount is None and tab.is_open:
        amount = sum(map(net_of, kept.values()))
    quantities = {} if amount is not None else _quantities(history, items)
    refunds = _of_sum(history, kept, amount) if amount is not None else _of_items(history, kept, quantities)
    write.require_open_day()

    entries = []
    for sale, parts in refunds.items():
        entries.append(_refund(write, history, sale, parts, quantities, first, reason))
        # The quantities are stored once, on the first entry.
        quantities = {}
    ids = [str(entry.id) for entry in entries]
    if len(ids) > 1:
        write.details["entries"] = ids
    return {
        "id": str(tab.id),
        "entry": ids[-1],
        "entries": ids,
        "amount": sum(entry.facts["amount"] for entry in entries),
        "payments": [one for entry in entries for one in entry.facts["payments"]],
    }


def is_paid_at_checkout(tab: Tab) -> bool:
    if not tab.at_checkout:
        return False
    return any(map(settled_since, payments_of(tab.sale))) or bool(history_of(tab).checkout_discounts())


def undo_sale(write: Write, entry: Entry) -> None:
    """Make what it paid for due again, so that it can be paid another way.

    Goods left for checkout are cancelled.
    """
    if refunds_of(entry).exists():
        raise Conflict("has_refunds", _("Part of this sale has been refunded. Reverse the refund first."))
    tab = Tab.objects.get(pk=entry.facts["tab"])
    if is_paid_at_checkout(tab):
        raise Conflict(
            "paid_at_checkout", _("The guest has paid for this at their checkout. Refund it instead.")
        )
    history = history_of(tab)
    parts = history.parts_of(entry)
    if any(item.refunded for item in parts):
        raise Conflict("has_refunds", _("Part of this sale has been refunded. Reverse the refund first."))
    was_paid = [item for item in parts if item.amount and not unpaid_part(item)]
    if tab.sale:
        was_paid += [item for item in history.parts_of(tab.sale) if not item.amount]
    mark_paid(parts, -1)
    tab.sale = None
    if tab.at_checkout and not entry.facts.get("was_open"):
        end_tab(write, tab, Tab.State.CANCELLED)
        return
    tab.state, tab.ended_at, tab.ended_by, tab.at_checkout = Tab.State.OPEN, None, None, False
    if entry.facts.get("joined"):
        tab.visit = None
    tab.save()
    for item in was_paid:
        tell(write, item, Event.UNPAID, item.due)


def undo_refund(write: Write, entry: Entry) -> None:
    history = history_of(Tab.objects.get(pk=entry.facts["tab"]))
    quantities = {history.items[id]: count for id, count in entry.facts["items"].items()}
    _mark_refunded(write, history.parts_of(entry), quantities, Event.REFUND_UNDONE)


def _refund(
    write: Write, history: History, sale: Entry, parts: Parts, counts: dict[Item, int], first: str, note: str
) -> Entry:
    tab = history.tab
    require_undo_or_manager(write, sale.author, sale.recorded_at, sale.period_id == write.day.period_id)
    for item in parts:
        if item.tag == ItemKind.RENTAL:
            # Otherwise staff could pay and then refund a charge that they may not cancel.
            require_may_cancel(write, item)
    returned = split_refund(net_of(parts), sale, history.refunds(sale), first)
    lines = negated(
        [*(one.leg(CashFlow.SALES, account_tag(tab)) for one in returned), *sales_legs(tab, parts)]
    )
    entry = write.post(
        EntryKind.REFUND,
        cancelling_write_offs(write.house, to_kept_members(write.house, lines), since=sale),
        subject=sale.subject,
        facts={
            "tab": tab.id,
            "amount": net_of(parts),
            "items": {str(item.id): count for item, count in counts.items()},
            "parts": stored(parts),
            "payments": plain(returned),
            **givers_refunded_by(parts),
        },
        note=note,
        amends=sale,
    )
    _mark_refunded(write, parts, counts, Event.REFUNDED)
    return entry


def _mark_refunded(write: Write, parts: Parts, quantities: Mapping[Item, int], event: Event) -> None:
    sign = 1 if event == Event.REFUNDED else -1
    for item, part in parts.items():
        item.returned += sign * part.net
    for item, count in quantities.items():
        item.refunded += sign * count
    Item.objects.bulk_update({*parts, *quantities}, ["returned", "refunded"])
    return_to_stock({item: sign * count for item, count in quantities.items()})
    for item, part in parts.items():
        tell(write, item, event, part.net)


def _kept(history: History, first: str, sale_id: Id | None) -> Kept:
    sales = history.sales()
    if first != CASH and first not in [one.method for one in history.payments()]:
        raise BadInput("unknown_method", _("None of this bill was paid that way."), "first")
    if sale_id and str(sale_id) not in [str(sale.id) for sale in sales]:
        raise BadInput("unknown_share", _("This bill has no such payment."), "sale")

    def order(sale: Entry) -> tuple[bool, bool, int]:
        return (
            str(sale.id) != str(sale_id),
            all(one.method != first for one in payments_of(sale)),
            -sale.number,
        )

    return {sale: history.kept_of(sale) for sale in sorted(sales, key=order)}


def _of_sum(history: History, kept: Kept, amount: int) -> Kept:
    left = sum(map(net_of, kept.values()))
    if not left and history.refunds():
        raise _already_refunded(history.refunds())
    if limits.checked_sum(amount, "amount", most=limits.HOUSE_SUM) > left:
        message = _("At most %(most)s is left to refund.") % {"most": yen(left)}
        raise BadInput("more_than_paid", message, "amount")
    refunds = {}
    for sale, parts in kept.items():
        if taken := min(amount, net_of(parts)):
            refunds[sale] = spread(taken, {item: part for item, part in parts.items() if part.net})
            amount -= taken
    return refunds


def _of_items(history: History, kept: Kept, quantities: Mapping[Item, int]) -> Kept:
    refunds: Kept = {}
    for item, count in quantities.items():
        held = {sale: parts[item] for sale, parts in kept.items() if item in parts}
        wanted = sum(held.values(), Part()).fraction(count, item.refundable)
        for sale, part in held.items():
            taken = Part(min(wanted.net, part.net), min(wanted.discount, part.discount))
            if taken or len(held) == 1:
                refunds.setdefault(sale, {})[item] = taken
                wanted -= taken
    was_money = any(item.net for item in quantities)
    if was_money and not any(map(net_of, refunds.values())) and history.refunds():
        raise _already_refunded(history.refunds())
    return refunds or {next(iter(kept)): {}}


def _quantities(history: History, asked: Mapping[str, int] | None) -> dict[Item, int]:
    sold = {id: item for id, item in history.items.items() if item.cancelled_at is None}
    earlier = history.refunds()
    if asked is None:
        asked = {id: item.refundable for id, item in sold.items() if item.refundable}
        if not asked:
            raise _already_refunded(earlier)
    quantities = {}
    for item_id, count in asked.items():
        if not (item := sold.get(str(item_id))):
            raise BadInput("not_on_bill", _("That is not on this bill."), "items")
        if limits.checked_number(count, "items", least=0) > item.refundable:
            if not item.refundable:
                raise _already_refunded([one for one in earlier if str(item.id) in one.facts["items"]])
            message = _("%(name)s: that is more than is left to refund.") % {"name": item.label}
            raise BadInput("more_than_sold", message, "items")
        if count and history.tab.is_open and (unpaid_part(item) or not item.amount):
            message = _("%(name)s has not been paid in full. Refund a sum instead.") % {"name": item.label}
            raise Conflict("not_paid", message, "items")
        if count:
            quantities[item] = count
    if not quantities:
        raise BadInput("nothing", _("Choose what to refund."), "items")
    return quantities


def _already_refunded(refunds: Sequence[Entry]) -> Conflict:
    message = _("%(name)s has already refunded this.") % {"name": author_name(refunds[-1])}
    return Conflict("already_refunded", message)
