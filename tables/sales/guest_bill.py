"""What a guest's checkout collects: fees and purchases that are on their account, and their open bills."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from ledger.accounts import Kind
from ledger.models import Leg
from tables.core.kinds import Discount
from tables.floor.visits import legs_since_arrival
from tables.models import Item, Tab, Visit
from tables.models.sales import ItemKind
from tables.sales.lines import BillLine, bill_lines
from tables.sales.shares import Shares
from tables.sales.tab_sales import FROM_ACCOUNT
from tables.sales.tabs import items_of

GAME_FEES = ("game_fee", "top_fee")


def items_left_for_checkout(visit: Visit) -> list[Item]:
    items = Item.objects.filter(
        tab__visit=visit, tab__at_checkout=True, tab__state=Tab.State.PAID, cancelled_at=None
    )
    return list(items.select_related("tab").order_by("tab__sale__number", "position"))


def left_for_checkout(visit: Visit) -> list[BillLine]:
    return [line for line in bill_lines(items_left_for_checkout(visit)) if line.kept]


def open_tabs_of(visit: Visit) -> list[Tab]:
    """Those that have anything on them, oldest first."""
    tabs = Tab.objects.filter(visit=visit, state=Tab.State.OPEN, is_held=False)
    return sorted((tab for tab in tabs if items_of(tab).exists()), key=lambda tab: (tab.opened_at, tab.id))


@dataclass
class Charged:
    """What a visit has put on the guest's account, as sums that they owe."""

    # Everything, less their deposit and winnings.
    total: int = 0
    goods: int = 0
    # Paid towards other bills.
    bills: int = 0
    # A guest who holds tokens paid these at the table.
    fees: int = 0
    # Taken off a plan.
    coupons: int = 0

    @property
    def purchases(self) -> int:
        return self.goods + self.bills - self.coupons


def charged_to(visit: Visit) -> Charged:
    """Nothing once they have left: it has been settled, or is part of the account's balance."""
    charged = Charged()
    if visit.left_at:
        return charged
    legs = legs_since_arrival(visit).filter(payer=str(visit.id))
    for kind, tag, rate, amount in legs.values_list("account__kind", "tag", "rate", "amount"):
        if kind == Kind.MEMBER:
            charged.total += amount
            charged.goods += amount if tag == ItemKind.GOODS else 0
            charged.bills += amount if tag == FROM_ACCOUNT else 0
        elif kind == Kind.DISCOUNTS and not rate:
            charged.coupons += 0 if tag == Discount.TILL else amount
        elif rate and (kind == Kind.DISCOUNTS or (kind == Kind.SALES and tag in GAME_FEES)):
            charged.fees -= 0 if visit.holds_tokens else amount
    return charged


def fee_legs(visit: Visit) -> QuerySet[Leg]:
    """The legs of their game fees and discounts. Those of no rate are coupons, taken off a plan."""
    fees = Q(account__kind=Kind.SALES, tag__in=GAME_FEES)
    discounts = Q(account__kind=Kind.DISCOUNTS) & ~Q(tag=Discount.TILL, rate="")
    return legs_since_arrival(visit).filter(fees | discounts, payer=str(visit.id))


def is_on_guests_receipt(bill: Shares) -> bool:
    """Whether an open bill would become part of the checkout. One with a payment or a receipt stays apart."""
    return not (bill.history.sales() or (bill.history.entries and bill.tab.receipts.exists()))
