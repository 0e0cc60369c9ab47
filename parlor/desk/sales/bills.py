"""A day's bills, one bill as it was paid, and refunding or cancelling it."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ledger.models import Entry
from ledger.posting import lines_of
from parlor.desk.days import day_context
from parlor.desk.dialogs import done, form_dialog, show_dialog
from parlor.desk.handovers import handover_rows, handover_text
from parlor.desk.sales.till import keypad_field
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import NumberField
from parlor.web.forms import ActionForm
from parlor.wording.money import money
from parlor.wording.sales import line_name, named_payments, own_methods, parts_paid, person_name
from tables.core.errors import Refusal
from tables.core.records import find
from tables.journal.rows import journal_rows
from tables.models import Item, Rental, Tab
from tables.models.sales import ItemKind, tab_totals
from tables.sales.history import history_of
from tables.sales.lines import bill_lines
from tables.sales.menu import method_names
from tables.sales.paying import CASH, Sale, payments_of
from tables.sales.receipts import receipts_of
from tables.sales.refunds import Refund, is_paid_at_checkout, refund_sale
from tables.sales.returning import returnable
from tables.sales.tabs import items_of, people_of, tabs_of
from tables.sales.unpaid import discard_tab
from tables.writing.path import Caller
from tables.writing.results import Saved

PAGE_SIZE = 100


class RefundForm(ActionForm[Refund]):
    preview_template = "desk/sales/refund_total.html"

    def __init__(self, request: StaffRequest, tab: Tab) -> None:
        super().__init__(request)
        self.tab = tab
        history = history_of(tab)
        sales = history.sales()
        self.lines = {f"item-{line.last.id}": line for line in bill_lines(items_of(tab))}
        self.left = sum(item.kept for item in history.items.values())
        self.fields["amount"] = keypad_field(_("Sum to refund"))
        for name, line in self.lines.items():
            if (
                line.kept and not line.due and (line.amount or line.gross == line.discount)
            ) or name in self.data:
                label = f"{line_name(line.last)} ({money(line.last.price)} × {line.kept})"
                self.fields[name] = NumberField(label=label, required=False, has_steps=True)
        ways = [way for sale in sales for way in returnable(sale, history.refunds(sale))]
        self.returnable = named_payments(self.house, (part for parts in ways for part in parts))
        self.is_too_late = not self.left
        if len(sales) > 1:
            self._add_choice(
                "sale", {str(one.entry.id): one.title for one in parts_paid(self.house, history)}
            )
        else:
            names = own_methods() | method_names(self.house)
            self._add_choice("first", {one.paid.method: names[one.paid.method] for one in self.returnable})
        self.fields["reason"] = forms.CharField(label=_("Reason for the refund"))

    def _add_choice(self, name: str, choices: dict[str, str]) -> None:
        if len(choices) > 1:
            self.fields[name] = forms.ChoiceField(
                label=_("Give it back first by"),
                choices=choices.items(),
                initial=next(iter(choices)),
                widget=forms.RadioSelect,
            )

    def item_fields(self) -> list[forms.BoundField]:
        return self.token_fields("item")

    def everything(self) -> str:
        counts = {name: str(line.kept) for name, line in self.lines.items() if name in self.fields}
        if self.tab.is_open:
            return urlencode({**dict.fromkeys(counts, ""), "amount": str(self.left)})
        return urlencode({**counts, "amount": ""})

    def basis(self) -> object:
        kept = {name: line.shown for name, line in self.lines.items()}
        return self.tab.sale_id, kept, [one.paid for one in self.returnable]

    def preview(self) -> dict[str, Any]:
        if not any(map(self.so_far, ["amount", *self.lines])):
            return {"total": 0}
        try:
            result, lines = self.trial()
        except Refusal as refusal:
            return {"problem": refusal.message}
        return {"total": result["amount"], "handover": handover_rows(self.house, lines)}

    def act(self, caller: Caller) -> Refund:
        picks = [line.pick(self.so_far(name) or 0) for name, line in self.lines.items()]
        items, sum_typed = {id: count for pick in picks for id, count in pick.items()}, self.so_far("amount")
        return refund_sale(
            caller,
            tab_id=self.tab.id,
            # A placeholder, since a preview runs before the reason is typed.
            reason=self.so_far("reason") or "…",
            items=items if items or not sum_typed else None,
            amount=sum_typed or None,
            first=self.so_far("first") or CASH,
            sale_id=self.so_far("sale"),
        )


class DiscardForm(ActionForm[Saved]):
    reason = forms.CharField(label=gettext_lazy("Reason for cancelling it"))

    def __init__(self, request: StaffRequest, tab: Tab) -> None:
        super().__init__(request)
        self.tab, self.lines = tab, bill_lines(items_of(tab))
        self.total = sum(line.amount for line in self.lines)
        self.is_too_late = tab.is_held or not tab.is_open

    def basis(self) -> object:
        return [line.shown for line in self.lines]

    def act(self, caller: Caller) -> Saved:
        return discard_tab(caller, tab_id=self.tab.id, **self.cleaned_data)


def bill_dialog(
    request: StaffRequest,
    tab: Tab,
    just_paid: Sale | None = None,
    next_address: str = "",
    paid_with: Sequence[Tab] = (),
) -> HttpResponse:
    house, history = request.house, history_of(tab)
    lines = bill_lines(item for item in history.items.values() if item.cancelled_at is None)
    refunds = journal_rows(
        house, Entry.objects.filter(pk__in=[one.id for one in history.refunds()]).order_by("number")
    )
    context = {
        "tab": tab,
        "lines": lines,
        "names": {number: person_name(number, name) for number, name in people_of(tab).items()},
        "total": sum(line.amount for line in lines),
        "due": sum(line.due for line in lines) if tab.is_open else 0,
        "just_paid": just_paid,
        "paid_with": paid_with,
        "next_address": next_address or reverse("sales:pay", args=[tab.id]),
        "parts": parts_paid(house, history),
        "refunds": [(row, named_payments(house, payments_of(row.entry))) for row in refunds],
        "can_refund": any(
            item.kept or (tab.sale_id and item.refundable and not item.net) for item in history.items.values()
        ),
        "is_paid_at_checkout": is_paid_at_checkout(tab),
        "rental": None if tab.is_open else Rental.objects.filter(tab=tab).first(),
        "taken_off": tab.items.exclude(cancelled_at=None)
        .exclude(tag=ItemKind.RENTAL)
        .select_related("cancelled_by"),
    }
    return show_dialog(request, "desk/sales/bill.html", context)


@staff_page()
def bill(request: StaffRequest, tab: UUID) -> HttpResponse:
    return bill_dialog(request, find(tabs_of(request.house), tab))


@staff_page()
def refund(request: StaffRequest, tab: UUID) -> HttpResponse:
    sold = find(tabs_of(request.house), tab)

    def then(result: Refund) -> HttpResponse:
        handover = handover_text(
            request.house, [line for id in result["entries"] for line in lines_of(UUID(id))]
        )
        return done(request, f"{_('The refund is recorded.')} {handover}", bill_dialog(request, sold))

    return form_dialog(RefundForm(request, sold), then, "desk/sales/refund.html", tab=sold)


@staff_page()
def discard(request: StaffRequest, tab: UUID) -> HttpResponse:
    unpaid = find(tabs_of(request.house), tab)
    return form_dialog(
        DiscardForm(request, unpaid),
        lambda result: done(request, _("The bill is cancelled.")),
        "desk/sales/discard.html",
        title=unpaid.name,
        intro=_("Nothing is paid. The bill stays on record, marked as cancelled."),
        submit=_("Cancel the bill"),
        is_dangerous=True,
    )


@staff_page()
def day_bills(request: StaffRequest) -> HttpResponse:
    context = day_context(request)
    shown = context["shown"]
    of_the_day = Q(day=shown) | (Q(state=Tab.State.OPEN) if shown.is_open else Q())
    tabs = tabs_of(request.house).filter(of_the_day).order_by("-opened_at", "id")
    page = Paginator(tabs, PAGE_SIZE).get_page(request.GET.get("page"))
    receipts = receipts_of(request.house).filter(entry__period_id=shown.period_id)
    if not context["day"].is_open and context["later"] == context["day"]:
        receipts |= receipts_of(request.house).filter(entry__period_id=context["day"].period_id)
    refunded = Item.objects.filter(tab__in=list(page), returned__gt=0).values_list("tab", flat=True)
    context.update(page=page, totals=tab_totals(page), refunded=set(refunded), receipts=receipts.reverse())
    return render(request, "desk/sales/day.html", context)
