"""Taps on the menu: each sells one item, and the menu stays for the next."""

from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_POST

from parlor.desk.dialogs import done, form_dialog
from parlor.desk.quick_actions import QuickActionForm
from parlor.desk.sales.bills import bill_dialog
from parlor.desk.sales.menu import View, show_menu
from parlor.desk.sales.till import keypad_field
from parlor.web.access import StaffRequest, staff_page
from parlor.web.forms import ActionForm
from parlor.wording.sales import person_name
from tables.core.errors import Conflict
from tables.core.records import find
from tables.floor.visits import visits_of
from tables.journal.reversals import reverse_entry
from tables.models import Item, MenuItem, Tab
from tables.sales.menu import menu_of
from tables.sales.paying import ACCOUNT, Payment, Sale, TabShare, pay_bill
from tables.sales.refunds import refund_sale
from tables.sales.selling import Order, sell
from tables.sales.tabs import items_of, people_of, require_open, tabs_of
from tables.sales.unpaid import assign_item, cancel_item
from tables.writing.path import Caller, was_answered
from tables.writing.results import Saved, UseCaseResult


@staff_page()
def sell_dialog(request: StaffRequest) -> HttpResponse:
    tab_id, visit_id = request.GET.get("tab"), request.GET.get("visit")
    if tab_id:
        return _next_dialog(request, find(tabs_of(request.house), tab_id))
    visit = find(visits_of(request.house), visit_id) if visit_id else None
    return show_menu(request, None, visit, at_checkout=bool(visit) and "now" not in request.GET)


@staff_page()
@require_POST
def order(request: StaffRequest, item: UUID) -> HttpResponse:
    return _quick_action(QuickActionForm(request, lambda caller: _sell(request, caller, item)), tapped=item)


class PriceForm(ActionForm[Sale]):
    def __init__(self, request: StaffRequest, item: MenuItem) -> None:
        super().__init__(request)
        self.item = item
        self.fields["price"] = keypad_field(
            _("Price"), required=True, autofocus=True, initial=item.price or None
        )

    def act(self, caller: Caller) -> Sale:
        return _sell(self.request, caller, self.item.id, self.cleaned_data["price"])


@staff_page()
def order_at_price(request: StaffRequest, item: UUID) -> HttpResponse:
    chosen = find(menu_of(request.house), item)
    return form_dialog(
        PriceForm(request, chosen),
        partial(_show_bill, request, item),
        "desk/sales/price.html",
        title=chosen.name,
    )


class OwnerForm(ActionForm[Saved]):
    def __init__(self, request: StaffRequest, item: Item) -> None:
        super().__init__(request)
        self.item = item
        people = [(number, person_name(number, name)) for number, name in people_of(item.tab).items()]
        self.fields["person"] = forms.TypedChoiceField(
            label=_("Whose is it?"),
            help_text=_("One is moved at a time."),
            choices=[(0, pgettext("food", "Shared")), *people],
            coerce=int,
            initial=item.person,
            widget=forms.RadioSelect,
        )

    def act(self, caller: Caller) -> Saved:
        return assign_item(caller, item_id=self.item.id, person=self.cleaned_data["person"])


@staff_page()
def assign(request: StaffRequest, item: UUID) -> HttpResponse:
    sold = find(Item.objects.filter(tab__house=request.house), item)
    return form_dialog(
        OwnerForm(request, sold), partial(_show_bill, request, None), title=sold.label, submit=_("Save")
    )


@staff_page()
@require_POST
def take_back(request: StaffRequest, item: UUID) -> HttpResponse:
    tab = find(Item.objects.filter(tab__house=request.house), item).tab

    def act(caller: Caller) -> UseCaseResult:
        if not tab.at_checkout:
            return cancel_item(caller, item_id=item, only_one=True)
        if was_answered(caller):
            return {"id": tab.id}
        if not tab.sale_id:
            require_open(tab)
        if tab.visit and tab.visit.left_at:
            message = _("%(name)s has checked out. To give the money back, refund the sale.")
            raise Conflict("checked_out", message % {"name": tab.visit.name})
        reason = _("Taken off at the desk")
        if sum(sold.quantity for sold in items_of(tab)) > 1:
            refund_sale(caller, tab_id=tab.id, items={str(item): 1}, reason=reason, first=ACCOUNT)
        else:
            reverse_entry(caller, entry_id=str(tab.sale_id), reason=reason)
        return {"id": tab.id}

    return _quick_action(QuickActionForm(request, act))


@staff_page()
@require_POST
def exact_cash(request: StaffRequest, tab: UUID, total: int) -> HttpResponse:
    return _quick_action(
        QuickActionForm(
            request, lambda caller: pay_bill(caller, tabs=[TabShare(tab, total=total)], payments=[Payment()])
        )
    )


def _quick_action(form: QuickActionForm[Any], tapped: UUID | None = None) -> HttpResponse:
    then = partial(_show_bill, form.request, tapped)
    return form_dialog(form, then, title=_("Please check"), submit=_("Go ahead"))


def _sell(request: StaffRequest, caller: Caller, item: UUID, price: int | None = None) -> Sale:
    tab_id, visit_id = request.GET.get("tab"), request.GET.get("visit")
    at_checkout = bool(visit_id) and "now" not in request.GET
    orders = [Order(item, price=price, person=View.of(request).person)]
    return sell(caller, orders=orders, tab_id=tab_id, visit_id=visit_id, at_checkout=at_checkout)


def _show_bill(request: StaffRequest, tapped: UUID | None, result: Saved) -> HttpResponse:
    tab = tabs_of(request.house).get(pk=result["id"])
    return done(request, next_dialog=_next_dialog(request, tab, tapped))


def _next_dialog(request: StaffRequest, tab: Tab, tapped: UUID | None = None) -> HttpResponse:
    if tab.is_open:
        return show_menu(request, tab, tab.visit, tapped=tapped)
    if tab.at_checkout or not items_of(tab).exists():
        return show_menu(request, None, tab.visit, at_checkout=tab.at_checkout, tapped=tapped)
    return bill_dialog(request, tab)
