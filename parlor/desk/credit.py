"""Settling what a member or crew member keeps with the house, or owes it, outside a checkout."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ledger.posting import Line
from parlor.desk.counter import told
from parlor.desk.dialogs import done, form_dialog, show_dialog
from parlor.desk.sales.other_bills import add_other_bills, other_tabs_in
from parlor.desk.sales.till import TillForm, change_told
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import MoneyField
from tables.books.income import RECOVERED_DEBTS
from tables.core.records import find
from tables.members.credit import SettledAccount, credit_of, crew_credits, write_off_debt
from tables.members.search import members_of
from tables.models import Member, Staff
from tables.sales.paying import settle_account
from tables.sales.tabs import open_tabs
from tables.writing.path import Caller


class AccountForm(TillForm[SettledAccount]):
    action = forms.ChoiceField(
        label=gettext_lazy("What happens?"),
        widget=forms.RadioSelect,
        choices=[
            ("take", gettext_lazy("They pay the house")),
            ("pay", gettext_lazy("The house pays them")),
            ("write_off", gettext_lazy("Write the debt off")),
        ],
    )
    amount = MoneyField(label=gettext_lazy("Amount"))
    reason = forms.CharField(label=gettext_lazy("Reason, if written off"), required=False)

    def __init__(self, request: StaffRequest, person: Member | Staff) -> None:
        self.person, self.credit = person, credit_of(request.house, person)
        kept = self.credit.kept
        offered = abs(kept) or self.credit.written_off or None
        super().__init__(request, initial={"action": "pay" if kept > 0 else "take", "amount": offered})
        self.fields["amount"].widget.attrs["data-numpad"] = True
        if isinstance(person, Member):
            add_other_bills(self, open_tabs(self.house), person)
        self.add_payment_fields()

    def basis(self) -> object:
        return [self.credit.kept, self.credit.written_off]

    def lacking(self) -> str:
        return "" if self.so_far("amount") and self.so_far("action") else _("Enter how much changes hands.")

    def beside(self, answer: SettledAccount, lines: list[Line]) -> dict[str, Any]:
        recovered = -sum(line.amount for line in lines if line.ref == RECOVERED_DEBTS)
        figures = [(_("Recovered of what was written off"), recovered)] if recovered else []
        return {"figures": figures + account_figures(answer["balance"] + self.credit.float_held)}

    def act(self, caller: Caller) -> SettledAccount:
        action, amount = self.so_far("action"), self.so_far("amount")
        if action == "write_off":
            return write_off_debt(
                caller, person_id=self.person.id, amount=amount, reason=self.so_far("reason") or ""
            )
        return settle_account(
            caller,
            person_id=self.person.id,
            amount=amount if action == "take" else -amount,
            payments=self.payments(),
            tabs=other_tabs_in(self) if action == "take" else (),
        )


def account_figures(kept: int) -> list[tuple[str, int]]:
    """What an entry leaves on someone's account, for a preview."""
    return [(_("Still owed") if kept < 0 else _("Kept for them afterwards"), abs(kept))] if kept else []


@staff_page()
def account(request: StaffRequest, person: str) -> HttpResponse:
    holder = members_of(request.house).filter(pk=person).first() or find(
        Staff.objects.filter(house=request.house), person
    )
    return form_dialog(
        AccountForm(request, holder),
        lambda result: done(
            request, f"{told(request.house, holder.name, result)} {change_told(result)}".strip()
        ),
        "desk/account.html",
        title=f"{holder.name} · {_('Settle the account')}",
    )


@staff_page()
def crew_accounts(request: StaffRequest) -> HttpResponse:
    return show_dialog(request, "desk/crew_accounts.html", {"credits": crew_credits(request.house)})
