"""The menu, bills and their payment, refunds and receipts."""

import datetime
from typing import Any, Literal
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from pydantic import Field

from parlor.api.routes import CREATED, Routes
from parlor.api.shapes import (
    Body,
    Date,
    Id,
    Identified,
    LocalTime,
    Named,
    Query,
    Reason,
    Shape,
    StrictBool,
    Whole,
)
from parlor.api.views import Call
from parlor.sales.wording import worded_lines
from tables.models import Role
from tables.records import find
from tables.sales import issuer, menu, models, paying, receipts, refunds, selling, tax
from tables.sales.tabs import MOST_ITEMS, MOST_PEOPLE, tabs_of

routes = Routes("Sales")
TAB, RECEIPT = "tabs/<uuid:tab_id>/", "receipts/<uuid:receipt_id>/"
ITEM, METHOD = "menu/<uuid:item_id>/", "cashless-methods/<uuid:method_id>/"
_METHODS = "`cash`, `account`, or a cashless method's id."
# The schema names an enum after its class, and a game has a `State` too.
TabState = Literal["open", "paid", "cancelled"]


class NewMethod(Body):
    name: str


class NewMenuItem(NewMethod):
    price: Whole = Field(description="Including tax.")
    tax: models.MenuItem.Tax = models.MenuItem.Tax.STANDARD
    group: str = ""


class NewTaxRates(Body):
    starts_on: Date
    standard: Whole
    reduced: Whole


class NewReceiptSettings(Body):
    issuer: str = ""
    registration: str = Field("", examples=["T1234567890123"])
    contact: str = ""
    footer: str = ""
    paper: models.ReceiptSettings.Paper = models.ReceiptSettings.Paper.WIDE


class NewOrder(Body):
    item_id: Id = Field(alias="item")
    quantity: Whole = 1


class NewPayment(Body):
    method: str = Field(paying.CASH, description=_METHODS)
    amount: Whole | None = Field(None, description="One payment may leave it out, and covers the rest.")
    tendered: Whole | None = Field(None, description="The cash handed over.")
    member_id: Id | None = Field(None, alias="member", description="Whose account pays.")


class Payments(Body):
    payments: list[NewPayment] = Field([], max_length=MOST_PEOPLE)

    def arguments(self) -> dict[str, Any]:
        return {**dict(self), "payments": [paying.Payment(**dict(one)) for one in self.payments]}


class TabPayment(Payments):
    total: Whole | None = Field(None, description="If given, a bill that has another total is not paid.")


class NewSale(Payments):
    orders: list[NewOrder] = Field(alias="items", max_length=selling.MOST_ORDERS)
    tab_id: Id | None = Field(None, alias="tab")
    visit_id: Id | None = Field(None, alias="visit")
    at_checkout: StrictBool = Field(False, description="Put it on the guest's account until checkout.")

    def arguments(self) -> dict[str, Any]:
        return {**super().arguments(), "orders": [selling.Order(**dict(one)) for one in self.orders]}


class NewRefund(Reason):
    items: dict[str, Whole] | None = Field(
        None, max_length=MOST_ITEMS, description="Quantities by the tab's item ids. All, if left out."
    )
    first: str = Field(paying.CASH, description=f"The method to refund first: {_METHODS}")


class NewReceipt(Body):
    tab_id: Id | None = Field(None, alias="tab")
    visit_id: Id | None = Field(None, alias="visit")
    share: Whole | None = Field(None, description="For one of the tab's payments, counting from 1.")
    addressee: str = ""


class TabFilter(Query):
    state: TabState | None = None
    day: Id | None = None
    visit: Id | None = None


class MenuItem(Named):
    price: int
    tax: models.MenuItem.Tax
    group: str


class TaxRates(Identified):
    starts_on: datetime.date
    standard: int
    reduced: int


class ReceiptSettings(Shape):
    issuer: str
    registration: str
    contact: str
    footer: str
    paper: models.ReceiptSettings.Paper


class TabItem(Identified):
    tag: models.Tag
    label: str
    price: int
    quantity: int
    tax_rate: int
    refunded: int


class TabPaid(Shape):
    method: str = Field(description=_METHODS)
    amount: int
    change: int
    member: str


class Tab(Named):
    state: TabState
    is_held: bool
    at_checkout: bool
    people: int
    visit: UUID | None
    entry: UUID | None
    opened_at: LocalTime
    total: int = Field(description="Before refunds.")
    items: list[TabItem]
    payments: list[TabPaid]


class Sold(Identified):
    total: int
    change: int
    entry: UUID | None = Field(description="Null while the tab is unpaid.")


class Refunded(Identified):
    entry: UUID
    amount: int
    payments: list[TabPaid]


class ReceiptItem(Shape):
    label: str
    amount: int
    tax_rate: int


class ReceiptTax(Shape):
    rate: int
    total: int
    tax: int


class Issued(Identified):
    number: int
    total: int = Field(description="Negative on a refund slip.")


class Receipt(Issued):
    issuer: str
    registration: str
    addressee: str
    date: datetime.date
    issued_at: LocalTime
    prints: int
    lines: list[ReceiptItem]
    taxes: list[ReceiptTax]


class Printed(Identified):
    is_reprint: bool


def _tabs(call: Call) -> QuerySet[models.Tab]:
    return tabs_of(call.house).prefetch_related(
        Prefetch("items", models.Item.objects.filter(cancelled_at=None))
    )


def _tab(tab: models.Tab) -> dict[str, object]:
    plain = ("id", "name", "state", "is_held", "at_checkout", "people", "opened_at")
    items = list(tab.items.all())
    return {
        **{name: getattr(tab, name) for name in plain},
        "visit": tab.visit_id,
        "entry": tab.sale_id,
        "total": sum(item.amount for item in items),
        "items": items,
        "payments": paying.payments_of(tab.sale),
    }


def _receipt(receipt: models.Receipt) -> dict[str, object]:
    contents = receipts.contents_of(receipt)
    return {
        **{name: getattr(receipt, name) for name in ("id", "number", "addressee", "prints")},
        **{name: getattr(contents, name) for name in ("issuer", "registration", "date", "total", "taxes")},
        "issued_at": receipt.entry.recorded_at,
        "lines": [
            {"label": label, "amount": line.amount, "tax_rate": line.sold.tax_rate}
            for label, line in worded_lines(contents.lines)
        ],
    }


@routes.pages("menu/", MenuItem)
def list_menu(call: Call) -> object:
    """The menu"""
    return call.page(menu.menu_of(call.house))


@routes.post("menu/", NewMenuItem, Identified, role=Role.MANAGER, status=CREATED)
def add_menu_item(call: Call, body: NewMenuItem) -> object:
    """Add to the menu"""
    return menu.save_menu_item(call.caller, **body.arguments())


@routes.pages("cashless-methods/", Named)
def list_cashless_methods(call: Call) -> object:
    """The cashless methods that the house takes"""
    return call.page(menu.methods_of(call.house))


@routes.post("cashless-methods/", NewMethod, Identified, role=Role.MANAGER, status=CREATED)
def add_cashless_method(call: Call, body: NewMethod) -> object:
    """Add a cashless method"""
    return menu.save_cashless_method(call.caller, **body.arguments())


@routes.pages("tax-rates/", TaxRates)
def list_tax_rates(call: Call) -> object:
    """Changes of the tax rates, oldest first. Before the first, they are 10 and 8 percent"""
    return call.page(models.TaxRates.objects.filter(house=call.house).order_by("starts_on"))


@routes.get("receipt-settings/", ReceiptSettings)
def get_receipt_settings(call: Call) -> object:
    """Who issues the receipts"""
    return issuer.receipt_settings(call.house)


@routes.pages("tabs/", Tab, query=TabFilter)
def list_tabs(call: Call, query: TabFilter) -> object:
    """Bills, newest first"""
    tabs = _tabs(call).filter(**query.given()).order_by("-opened_at", "id")
    return call.page(tabs, lambda shown: list(map(_tab, shown)))


@routes.get(TAB, Tab)
def get_tab(call: Call, tab_id: UUID) -> object:
    """A bill, its items and how it was paid"""
    return _tab(find(_tabs(call), tab_id))


@routes.pages("receipts/", Receipt)
def list_receipts(call: Call) -> object:
    """Receipts, newest first"""
    return call.page(receipts.receipts_of(call.house).reverse(), lambda shown: list(map(_receipt, shown)))


@routes.get(RECEIPT, Receipt)
def get_receipt(call: Call, receipt_id: UUID) -> object:
    """A receipt"""
    return _receipt(find(receipts.receipts_of(call.house), receipt_id))


routes.action("sales/", selling.sell, NewSale, Sold, "Sell from the menu", status=CREATED)
routes.action(f"{TAB}payment/", paying.pay_tab, TabPayment, Sold, "Pay a bill")
routes.action(f"{TAB}cancel/", selling.discard_tab, Reason, Identified, "Cancel an unpaid bill")
routes.action(
    "tab-items/<uuid:item_id>/cancel/", selling.cancel_item, Body, Identified, "Take off unpaid goods"
)
routes.action(f"{TAB}refunds/", refunds.refund_sale, NewRefund, Refunded, "Refund a bill", status=CREATED)
routes.action("receipts/", receipts.issue_receipt, NewReceipt, Issued, "Issue a receipt", status=CREATED)
routes.action(f"{RECEIPT}prints/", receipts.print_receipt, Body, Printed, "Count a print of a receipt")

for method, address, use_case, body, answer, summary in (
    ("put", ITEM, menu.save_menu_item, NewMenuItem, Identified, "Change an item of the menu"),
    ("post", f"{ITEM}retire/", menu.retire_menu_item, Body, Identified, "Take an item off the menu"),
    ("put", METHOD, menu.save_cashless_method, NewMethod, Identified, "Rename a cashless method"),
    ("post", f"{METHOD}retire/", menu.retire_cashless_method, Body, Identified, "Stop taking a method"),
    ("post", "tax-rates/", tax.set_tax_rates, NewTaxRates, TaxRates, "Set the tax rates from a date"),
    (
        "post",
        "tax-rates/<uuid:rates_id>/withdraw/",
        tax.withdraw_tax_rates,
        Body,
        Identified,
        "Withdraw a coming change of the tax rates",
    ),
    (
        "put",
        "receipt-settings/",
        issuer.set_receipt_settings,
        NewReceiptSettings,
        ReceiptSettings,
        "Set the issuer",
    ),
    ("post", f"{RECEIPT}erase-addressee/", receipts.erase_addressee, Body, Identified, "Erase an addressee"),
):
    routes.action(address, use_case, body, answer, summary, role=Role.MANAGER, method=method)

urlpatterns = routes.urlpatterns()
