"""Bills, their payment and refunds."""

from enum import StrEnum
from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from parlor.api.bodies import (
    Body,
    Id,
    Identified,
    Integer,
    LocalTime,
    Named,
    Output,
    Query,
    Reason,
    StrictBool,
)
from parlor.api.routes import CREATED, Routes
from parlor.api.views import Call
from parlor.wording.sales import line_name
from tables.core.records import find
from tables.models.sales import ItemKind
from tables.sales import discounts, paying, refunds, selling, settings, unpaid
from tables.sales.history import History, histories_of, history_of
from tables.sales.tabs import MOST_ITEMS, MOST_PEOPLE, tabs_of

routes = Routes("Sales")
TAB = "tabs/<uuid:tab_id>/"
_METHODS = "`cash`, `account`, or a cashless method's id."
# A Literal, because the schema names enums by their class and a game also has a `State`.
TabState = Literal["open", "paid", "cancelled"]


class Tag(StrEnum):
    """What was sold: the tag on the sale's legs."""

    # `ItemKind`, under the name that the schema has published.
    RENTAL = ItemKind.RENTAL.value
    GOODS = ItemKind.GOODS.value
    ADMISSION = ItemKind.ADMISSION.value
    PASS = ItemKind.PASS.value
    ENTRY_FEE = ItemKind.ENTRY_FEE.value
    TICKETS = ItemKind.TICKETS.value


def without_empty(arguments: dict[str, Any], *names: str) -> dict[str, Any]:
    """Leave these out unless given: requests under older idempotency keys were hashed without them."""
    return {name: value for name, value in arguments.items() if name not in names or value not in (None, [])}


class NewOrder(Body):
    item_id: Id = Field(alias="item")
    quantity: Integer = 1
    price: Integer | None = Field(None, description="For an item with an open price.")
    person: Integer = Field(0, description="Whose it is in a group, counting from 1.")


class NewPayment(Body):
    method: str = Field(paying.CASH, description=_METHODS)
    amount: Integer | None = Field(None, description="One payment may leave it out, and covers the rest.")
    tendered: Integer | None = Field(None, description="The cash handed over.")
    member_id: Id | None = Field(None, alias="member", description="Whose account pays.")


class Payments(Body):
    payments: list[NewPayment] = Field([], max_length=MOST_PEOPLE)

    def arguments(self) -> dict[str, Any]:
        return {**dict(self), "payments": [paying.Payment(**dict(one)) for one in self.payments]}


class NewDiscount(Body):
    amount: Integer | None = None
    percent: Integer | None = Field(None, description="In place of `amount`. Fractions are dropped.")
    reason: str


class DiscountedPayments(Payments):
    discount: NewDiscount | None = None

    def arguments(self) -> dict[str, Any]:
        discount = discounts.Reduction(**dict(self.discount)) if self.discount else None
        return without_empty({**super().arguments(), "discount": discount}, "discount")


class TabPayment(DiscountedPayments):
    total: Integer | None = Field(None, description="If given, a payment that has another total is refused.")
    due: Integer | None = Field(None, description="If given, what must still be unpaid of the whole bill.")
    amount: Integer | None = Field(None, description="Pay only this much of the bill.")
    person: Integer | None = Field(None, description="Pay only this person's share, counting from 1.")
    items: dict[str, Integer] | None = Field(
        None, max_length=MOST_ITEMS, description="Pay only these quantities, by the tab's item ids."
    )

    def arguments(self) -> dict[str, Any]:
        return without_empty(super().arguments(), "due", "amount", "person", "items")


class BilledTab(Body):
    tab_id: Id = Field(alias="tab")
    due: Integer | None = Field(None, description="If given, what must still be unpaid of it.")


class NewRepayment(Body):
    person_id: Id = Field(alias="person", description="A member's or a crew member's id.")
    amount: Integer


class BillPayment(Payments):
    tabs: list[BilledTab] = Field([], max_length=MOST_PEOPLE)
    account: NewRepayment | None = Field(None, description="Towards a debt.")

    def arguments(self) -> dict[str, Any]:
        account = paying.Repayment(**dict(self.account)) if self.account else None
        return {**super().arguments(), "tabs": shares_of(self.tabs), "account": account}


def shares_of(tabs: list[BilledTab]) -> list[paying.TabShare]:
    return [paying.TabShare(**dict(tab)) for tab in tabs]


class TabDiscount(NewDiscount):
    items: list[Id] = Field([], max_length=MOST_ITEMS, description="The tab's item ids. All, if left out.")

    def arguments(self) -> dict[str, Any]:
        return {
            "discount": discounts.Reduction(self.amount, self.percent, self.reason),
            "item_ids": self.items,
        }


class Owner(Body):
    person: Integer = Field(description="Counting from 1, or 0 to share it.")


class NewTillSettings(Body):
    discount_limit: Integer = Field(description="The most that staff may take off a bill without a manager.")
    cashless_deposits: StrictBool = False


class TillSettings(Output):
    discount_limit: int
    cashless_deposits: bool


class Discounted(Identified):
    discount: int
    due: int


class NewSale(Payments):
    orders: list[NewOrder] = Field(alias="items", max_length=selling.MOST_ORDERS)
    tab_id: Id | None = Field(None, alias="tab")
    visit_id: Id | None = Field(None, alias="visit")
    at_checkout: StrictBool = Field(False, description="Put it on the guest's account until checkout.")

    def arguments(self) -> dict[str, Any]:
        return {**super().arguments(), "orders": [selling.Order(**dict(one)) for one in self.orders]}


class NewRefund(Reason):
    items: dict[str, Integer] | None = Field(
        None, max_length=MOST_ITEMS, description="Quantities by the tab's item ids. All, if left out."
    )
    amount: Integer | None = Field(None, description="Any sum up to what was paid, in place of `items`.")
    first: str = Field(paying.CASH, description=f"The method to refund first: {_METHODS}")
    sale_id: Id | None = Field(
        None, alias="sale", description="The entry of the part payment to refund first."
    )

    def arguments(self) -> dict[str, Any]:
        return without_empty(dict(self), "amount", "sale_id")


class TabFilter(Query):
    state: TabState | None = None
    day: Id | None = None
    visit: Id | None = None


class TabItem(Identified):
    tag: Tag
    label: str
    price: int
    quantity: int
    tax_rate: int
    refunded: int
    person: int
    discount: int
    due: int
    returned: int = Field(description="The money refunded.")


class TabPaid(Output):
    method: str = Field(description=_METHODS)
    amount: int
    change: int
    member: str = Field(
        description="Whose account it went on. A refund is in cash once they have settled it."
    )


class Tab(Named):
    state: TabState
    is_held: bool
    at_checkout: bool
    people: int
    visit: UUID | None
    entry: UUID | None
    opened_at: LocalTime
    total: int = Field(description="After discounts, and before refunds.")
    due: int
    entries: list[UUID] = Field(description="One for each time that a part of it was paid.")
    items: list[TabItem]
    payments: list[TabPaid]


class Sold(Identified):
    total: int
    change: int
    entry: UUID | None = Field(description="Null while the tab is unpaid.")
    due: int | None = Field(None, description="What is left to pay after a payment.")
    payments: list[TabPaid] = []


class PaidBill(Sold):
    entries: list[UUID] = Field([], description="Each tab's entry and the repayment's, if there are several.")


class Refunded(Identified):
    entry: UUID
    amount: int
    payments: list[TabPaid]


def _tab(history: History) -> dict[str, object]:
    plain = ("id", "name", "state", "is_held", "at_checkout", "people", "opened_at")
    tab, items = history.tab, [item for item in history.items.values() if item.cancelled_at is None]
    return {
        **{name: getattr(tab, name) for name in plain},
        "visit": tab.visit_id,
        "entry": tab.sale_id,
        "entries": [sale.id for sale in history.sales()],
        "total": sum(item.net for item in items),
        "due": sum(item.due for item in items) if tab.is_open else 0,
        "items": [
            {**{name: getattr(item, name) for name in TabItem.model_fields}, "label": line_name(item)}
            for item in items
        ],
        "payments": history.payments(),
    }


@routes.pages("tabs/", Tab, query=TabFilter)
def list_tabs(call: Call, query: TabFilter) -> object:
    """Bills, newest first"""
    tabs = tabs_of(call.house).filter(**query.given()).order_by("-day__number", "-opened_at", "id")
    return call.page(tabs, lambda shown: list(map(_tab, histories_of(shown))))


@routes.get(TAB, Tab)
def get_tab(call: Call, tab_id: UUID) -> object:
    """A bill, its items and how it was paid"""
    return _tab(history_of(find(tabs_of(call.house), tab_id)))


@routes.get("till-settings/", TillSettings)
def get_till_settings(call: Call) -> object:
    """What staff may do at the till"""
    return settings.till_settings(call.house)


routes.action("sales/", selling.sell, NewSale, Sold, "Sell from the menu", status=CREATED)
routes.action("payments/", paying.pay_bill, BillPayment, PaidBill, "Pay several bills and a debt at once")
routes.action(f"{TAB}payment/", paying.pay_tab, TabPayment, Sold, "Pay a bill")
routes.action(f"{TAB}cancel/", unpaid.discard_tab, Reason, Identified, "Cancel an unpaid bill")
routes.action(
    "tab-items/<uuid:item_id>/cancel/", unpaid.cancel_item, Body, Identified, "Take off unpaid goods"
)
routes.action(f"{TAB}refunds/", refunds.refund_sale, NewRefund, Refunded, "Refund a bill", status=CREATED)
routes.action(f"{TAB}discounts/", discounts.discount_tab, TabDiscount, Discounted, "Give a discount")
routes.action(
    f"{TAB}remove-discounts/", discounts.remove_discounts, Body, Discounted, "Remove the unpaid discounts"
)
routes.action(
    "tab-items/<uuid:item_id>/person/",
    unpaid.assign_item,
    Owner,
    Identified,
    "Put one of an item to a person",
)
routes.action(
    "till-settings/",
    settings.set_till_settings,
    NewTillSettings,
    Identified,
    "Set the till's limits",
    method="put",
)

urlpatterns = routes.urlpatterns()
