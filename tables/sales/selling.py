"""Selling: goods from the menu, and the lines that other use cases charge."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import BadInput, NotFound
from tables.core.records import Id, find
from tables.floor.visits import present_guest
from tables.models import Item, Member, MenuItem, Tab, Visit
from tables.models.sales import ItemKind, tab_totals
from tables.prices.tax import rates_now
from tables.sales import tabs
from tables.sales.menu import menu_of
from tables.sales.paying import ACCOUNT, Payment, Sale, TabShare, pay_bill
from tables.writing.path import Write, use_case

MOST_OF_ONE = 999
MOST_ORDERS = 100


@dataclass(frozen=True)
class Order:
    item_id: Id
    quantity: int = 1
    # For an item with an open price.
    price: int | None = None
    # Whose it is, in a group.
    person: int = 0


@use_case("sell", pgettext_lazy("audit", "Sold goods"))
def sell(
    write: Write,
    *,
    orders: Sequence[Order],
    tab_id: Id | None = None,
    visit_id: Id | None = None,
    at_checkout: bool = False,
    payments: Sequence[Payment] = (),
) -> Sale:
    """Add to a tab or start one. It stays open unless `payments` pay it or it is left `at_checkout`."""
    if tab_id and visit_id:
        raise BadInput("tab_or_visit", _("Sell to a bill or to a guest, not to both."), "visit")
    _check_when(at_checkout, payments, has_visit=bool(visit_id))
    items = _items(write, orders)
    write.require_open_day()
    visit = present_guest(write, visit_id) if visit_id else None
    tab = find(tabs.tabs_of(write.house), tab_id) if tab_id else tabs.open_tab(write, visit=visit)
    tabs.require_open(tab)
    for person in {item.person for item in items} - {0}:
        tabs.checked_person(tab, person)
    tabs.add_goods(write, tab, items)
    write.details = {"amount": sum(item.amount for item in items)}
    return _settle(write, tab, payments, at_checkout=at_checkout)


def charge(
    write: Write,
    *,
    charges: Sequence[tabs.Charge],
    visit: Visit | None = None,
    member: Member | None = None,
    payments: Sequence[Payment] = (),
    at_checkout: bool = False,
) -> Sale:
    """Put lines of any kind on a new bill, inside another use case. It is then paid or left, as in `sell`."""
    _check_when(at_checkout, payments, has_visit=visit is not None)
    tab = tabs.open_tab(write, visit=visit, member=member)
    tabs.add_charges(write, tab, charges)
    return _settle(write, tab, payments, at_checkout=at_checkout)


def _check_when(at_checkout: bool, payments: Sequence[Payment], *, has_visit: bool) -> None:
    if at_checkout and (payments or not has_visit):
        message = _("Only a guest's goods can be left for checkout, and then nothing is paid now.")
        raise BadInput("not_for_checkout", message, "at_checkout")


def _settle(write: Write, tab: Tab, payments: Sequence[Payment], *, at_checkout: bool) -> Sale:
    if tab.visit and at_checkout:
        tab.at_checkout = True
        tab.save(update_fields=["at_checkout"])
        payments = [Payment(ACCOUNT, member_id=tab.visit.member_id)]
    if payments:
        return pay_bill(write, tabs=[TabShare(tab.id)], payments=payments)
    return {"id": str(tab.id), "total": tab_totals([tab])[tab.id], "change": 0, "entry": None}


def _price_of(chosen: MenuItem, typed: int | None) -> int:
    if typed is None:
        if chosen.is_open_price and not chosen.price:
            raise BadInput("price_needed", _("Enter the price of %(name)s.") % {"name": chosen.name}, "price")
        return chosen.price
    if not chosen.is_open_price:
        raise BadInput("fixed_price", _("%(name)s has a fixed price.") % {"name": chosen.name}, "price")
    return limits.checked_sum(typed, "price")


def _items(write: Write, orders: Sequence[Order]) -> list[Item]:
    if not 1 <= len(orders) <= MOST_ORDERS:
        message = _("Sell from 1 to %(most)s items at a time.") % {"most": MOST_ORDERS}
        raise BadInput("order_count", message, "items")
    rates, items = rates_now(write), []
    menu = {str(item.id): item for item in menu_of(write.house)}
    for order in orders:
        if not (chosen := menu.get(str(order.item_id))):
            raise NotFound("not_found", _("That is not on the menu."), "items")
        is_reduced = chosen.tax == MenuItem.Tax.REDUCED
        items.append(
            Item(
                tag=ItemKind.GOODS.value,
                menu_item=chosen,
                label=chosen.name,
                price=_price_of(chosen, order.price),
                person=limits.checked_number(order.person, "person", least=0, most=tabs.MOST_PEOPLE),
                quantity=limits.checked_number(order.quantity, "quantity", most=MOST_OF_ONE),
                tax_rate=rates.reduced if is_reduced else rates.standard,
                is_reduced=is_reduced,
            )
        )
    return items
