"""Taking payment for a bill: all of it, an even share, one person's, some items or a sum."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.desk.dialogs import done, form_dialog
from parlor.desk.sales.bills import bill_dialog
from parlor.desk.sales.other_bills import add_other_bills, debt_in, other_tabs_in
from parlor.desk.sales.till import TillForm, keypad_field
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import NumberField
from parlor.wording.money import money
from parlor.wording.sales import line_name, person_name
from rules.receipts import even_shares
from tables.core.records import find
from tables.models import Tab
from tables.sales.discounts import is_discountable
from tables.sales.lines import bill_lines
from tables.sales.parts import net_of
from tables.sales.paying import Repayment, Sale, TabShare, pay_bill
from tables.sales.shares import Shares
from tables.sales.tabs import MOST_PEOPLE, open_tabs, tabs_of
from tables.visits.balances import kept_between_visits
from tables.writing.path import Caller

# Each is also the query parameter that chooses it.
WAYS, PERSON, ITEMS, SUM = "ways", "person", "items", "sum"


@dataclass(frozen=True)
class Payer:
    number: int
    name: str
    due: int
    has_paid: bool


class PayForm(TillForm[Sale]):
    def __init__(self, request: StaffRequest, tab: Tab) -> None:
        super().__init__(request)
        self.tab, self.shares = tab, Shares(tab)
        self.lines = bill_lines(self.shares.items)
        self.is_too_late = not tab.is_open
        # A running rental can be paid only in parts.
        asked = (mode for mode in (WAYS, PERSON, ITEMS, SUM) if mode in request.GET)
        self.mode = next(asked, PERSON if tab.is_held else "")
        self.payers = self._payers() if self.mode == PERSON else []
        self.ways = max(self._number(WAYS) or len(self.shares.waiting), 2)
        self.total = sum(line.amount for line in self.lines)
        self.has_discount = any(part.discount for part in self.shares.unpaid.values())
        self.can_discount = any(map(is_discountable, self.shares.unpaid))
        self.names = {number: person_name(number, name) for number, name in self.shares.people.items()}
        self._add_share_fields()
        self.member = member = tab.visit.member if tab.visit else tab.member
        self.debt = max(-kept_between_visits(self.house, member), 0) if member and not self.mode else 0
        if not self.mode:
            add_other_bills(
                self, [one for one in open_tabs(self.house) if one.tab != tab], member, debt=self.debt
            )
        self.add_payment_fields(accounts=self.house.features.deposits or bool(tab.visit), member=member)

    def _add_share_fields(self) -> None:
        # The share is a hidden field, so that a request that is sent again asks for the same one.
        if self.mode == WAYS:
            self.fields["share"] = NumberField(initial=even_shares(self.shares.due, self.ways)[0])
            self.fields["share"].widget = forms.HiddenInput()
        elif self.mode == PERSON:
            owing = [one.number for one in self.payers if one.due]
            first = next(iter([*filter(self.shares.is_settled_by, owing), *owing]), 1)
            self.fields["person"] = NumberField(initial=self._number(PERSON) or first)
            self.fields["person"].widget = forms.HiddenInput()
        elif self.mode == SUM:
            self.fields["share"] = keypad_field(_("Sum to pay now"), autofocus=True)
        elif self.mode == ITEMS:
            for line in self.lines:
                if line.unpaid_quantity or f"item-{line.last.id}" in self.data:
                    left = f"{line_name(line.last)} × {line.unpaid_quantity} ({money(line.due)})"
                    field = NumberField(label=left, required=False, has_steps=True)
                    self.fields[f"item-{line.last.id}"] = field

    def _number(self, name: str) -> int | None:
        return {str(number): number for number in range(1, MOST_PEOPLE + 1)}.get(
            self.request.GET.get(name, "")
        )

    def _payers(self) -> list[Payer]:
        shares = self.shares
        return [
            Payer(
                number,
                person_name(number, name),
                net_of(shares.of_person(number)),
                number not in shares.waiting,
            )
            for number, name in shares.people.items()
        ]

    def address(self, mode: str = "", number: int | str = "") -> str:
        return reverse("sales:pay", args=[self.tab.id], query={mode: number} if mode else None)

    def modes(self) -> list[tuple[str, str, bool]]:
        """The ways to divide this bill: a label, an address and whether it is the one shown."""
        labels = {
            "": "" if self.tab.is_held else pgettext("payment", "Together"),
            WAYS: "" if self.tab.is_held else pgettext("split", "Evenly"),
            PERSON: pgettext("split", "By person") if len(self.shares.people) > 1 else "",
            ITEMS: pgettext("split", "By item") if sum(line.quantity for line in self.lines) > 1 else "",
            SUM: pgettext("split", "A sum"),
        }
        return [(label, self.address(mode), mode == self.mode) for mode, label in labels.items() if label]

    def splits(self) -> list[tuple[int, str]]:
        counts = {2, 3, 4, 5, len(self.shares.waiting), self.ways, min(self.ways + 1, MOST_PEOPLE)}
        return [(ways, self.address(WAYS, ways)) for ways in sorted(counts) if ways > 1]

    def next_address(self) -> str:
        """Where the next payer goes."""
        if self.mode == WAYS:
            return self.address(WAYS, self.ways - 1) if self.ways > 2 else self.address()
        return self.address(self.mode)

    @property
    def payer(self) -> int:
        return self.so_far("person") or 0

    def own_and_shared(self) -> tuple[int, int]:
        """The two parts of the payer's share."""
        parts = self.shares.of_person(self.payer)
        own = sum(part.net for item, part in parts.items() if item.person)
        return own, net_of(parts) - own

    def item_fields(self) -> list[forms.BoundField]:
        return self.token_fields("item")

    def basis(self) -> object:
        return [[line.shown for line in self.lines], self.shares.waiting, self.debt]

    def lacking(self) -> str:
        if self.mode == SUM and not self.so_far("share"):
            return _("Enter how much is paid now.")
        return _("Choose what they pay for.") if self.mode == ITEMS and not self._items() else ""

    def clean(self) -> None:
        super().clean()
        if not self.errors and (lacking := self.lacking()):
            self.add_error(None, lacking)

    def _items(self) -> dict[str, int]:
        counts = ((line, self.so_far(f"item-{line.last.id}") or 0) for line in self.lines)
        picks = (line.pick(count, lambda item: item.unpaid_quantity) for line, count in counts)
        return {id: count for pick in picks for id, count in pick.items()}

    def act(self, caller: Caller) -> Sale:
        share: dict[str, Any] = {}
        if self.mode == PERSON:
            share = {"person": self.payer}
        elif self.mode == ITEMS:
            share = {"items": self._items()}
        elif self.mode:
            share = {"amount": self.so_far("share") or 0}
        return pay_bill(
            caller,
            tabs=[TabShare(self.tab.id, **share), *other_tabs_in(self)],
            account=Repayment(self.member.id, debt_in(self)) if self.member and debt_in(self) else None,
            payments=self.payments(),
        )


@staff_page()
def pay(request: StaffRequest, tab: UUID) -> HttpResponse:
    tabs = tabs_of(request.house)
    unpaid = find(tabs, tab)
    if request.method == "GET" and not unpaid.is_open:
        return bill_dialog(request, unpaid)
    form = PayForm(request, unpaid)

    def then(result: Sale) -> HttpResponse:
        others = [find(tabs, share.tab_id) for share in other_tabs_in(form)]
        paid = bill_dialog(request, find(tabs, tab), result, form.next_address(), paid_with=others)
        return done(request, next_dialog=paid)

    dialog = form_dialog(form, then, "desk/sales/pay.html", tab=unpaid)
    # A discount's redirect cannot tell the page behind that the bill has changed.
    is_changed = request.htmx and request.method == "GET" and "changed" in request.GET
    return done(request, next_dialog=dialog) if is_changed else dialog
