"""Discounts at the till: a sum or a percentage, off a line or a whole bill."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.receipts import share_discount
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.core.yen import yen
from tables.models import Item, Role, Tab
from tables.models.sales import ItemKind
from tables.sales.events import Event, tell
from tables.sales.givers import give, take_back
from tables.sales.settings import till_settings
from tables.sales.tabs import items_of, require_open, tabs_of
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved


@dataclass(frozen=True)
class Reduction:
    """A discount as asked for: an `amount` or a `percent`. A percentage drops its fraction of a yen."""

    amount: int | None = None
    percent: int | None = None
    reason: str = ""

    def off(self, base: int) -> int:
        if (self.amount is None) == (self.percent is None):
            raise BadInput("amount_or_percent", _("Give a discount as a sum or a percentage."), "discount")
        if not base:
            raise BadInput("nothing_to_discount", _("There is nothing here to discount."), "discount")
        if self.percent is not None:
            return base * limits.checked_number(self.percent, "discount", most=100) // 100
        if limits.checked_sum(self.amount or 0, "discount", most=limits.HOUSE_SUM) > base:
            message = _("At most %(most)s can be taken off.") % {"most": yen(base)}
            raise BadInput("discount_too_large", message, "discount")
        return self.amount or 0


class Discounted(Saved):
    discount: int
    due: int


@use_case("discount_tab", pgettext_lazy("audit", "Gave a discount"), topic=Topic.CORRECTIONS)
def discount_tab(write: Write, *, tab_id: Id, discount: Reduction, item_ids: Sequence[Id] = ()) -> Discounted:
    """Take a discount off what is unpaid of these items, or of the whole bill. It is booked when paid."""
    tab = find(tabs_of(write.house), tab_id)
    require_open(tab)
    write.require_open_day()
    items, chosen = list(items_of(tab)), set(map(str, item_ids))
    if chosen - {str(item.id) for item in items}:
        raise BadInput("not_on_bill", _("That is not on this bill."), "items")
    lowered = [item for item in items if is_discountable(item) and (not chosen or str(item.id) in chosen)]
    amount = discount.off(sum(item.due for item in lowered))
    reason = limits.checked_reason(discount.reason)
    require_discount_allowed(write, amount + sum(item.discount for item in items))
    shares = share_discount(amount, [(item.tax_rate, item.due) for item in lowered])
    for item, share in zip(lowered, shares, strict=True):
        if share:
            give(item, write.staff, share)
            reasons = dict.fromkeys([*item.discount_reason.splitlines(), " ".join(reason.split())])
            item.discount_reason = "\n".join(reasons)
    Item.objects.bulk_update(lowered, ["discount", "discount_by", "discount_reason"])
    for item, share in zip(lowered, shares, strict=True):
        tell(write, item, Event.DISCOUNTED, share)
    write.details = {"amount": amount}
    return _discounted(tab, amount)


@use_case("remove_discounts", pgettext_lazy("audit", "Removed a discount"), topic=Topic.CORRECTIONS)
def remove_discounts(write: Write, *, tab_id: Id) -> Discounted:
    """Remove the discounts from what is still unpaid."""
    tab = find(tabs_of(write.house), tab_id)
    require_open(tab)
    items = [item for item in items_of(tab) if item.discount > item.discount_paid]
    if not items:
        raise Conflict("no_discount", _("This bill has no discount to remove."))
    removed = sum(item.discount - item.discount_paid for item in items)
    for item in items:
        take_back(item, item.discount - item.discount_paid)
        item.discount_reason = item.discount_reason if item.discount else ""
    Item.objects.bulk_update(items, ["discount", "discount_by", "discount_reason"])
    write.details = {"amount": removed}
    return _discounted(tab, -removed)


def is_discountable(item: Item) -> bool:
    """A ticket book is money owed to the guest, at its full price."""
    return item.tag != ItemKind.TICKETS


def require_discount_allowed(write: Write, total: int) -> None:
    """`total` is all of a bill's discounts, so that several small ones do not get round the limit."""
    if total > (limit := till_settings(write.house).discount_limit):
        message = _("Discounts of %(total)s are over the limit of %(limit)s, and need a manager's approval.")
        write.require(Role.MANAGER, message % {"total": yen(total), "limit": yen(limit)})


def _discounted(tab: Tab, amount: int) -> Discounted:
    return {"id": str(tab.id), "discount": amount, "due": sum(item.due for item in items_of(tab))}
