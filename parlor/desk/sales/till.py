"""The payment dialog's form. A bill, a checkout and a repayment each supply what is due."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from ledger.posting import Line
from parlor.desk.counter import CounterForm
from parlor.desk.handovers import handover_rows
from parlor.desk.sales.other_bills import refresh_other_bills
from parlor.web.fields import MoneyField, NumberField
from parlor.web.forms import ActionForm, Returned
from parlor.wording.money import money
from parlor.wording.sales import own_methods, payment_methods
from tables.books.handover import handover_of
from tables.books.payments import ACCOUNT, CASH, Payment
from tables.core.errors import Refusal
from tables.members.credit import kept_for
from tables.members.search import scanned_member
from tables.models import Member
from tables.sales.discounts import Reduction
from tables.writing.results import UseCaseResult

NOTES = (500, 1_000, 5_000, 10_000)
_ICONS = {CASH: "banknote", ACCOUNT: "wallet"}


def keypad_field(label: str, **options: Any) -> MoneyField:
    field = MoneyField(label=label, **{"required": False, **options})
    field.widget.attrs["data-numpad"] = True
    return field


def add_discount_fields(form: ActionForm[Any], lines: Mapping[str, tuple[str, int]]) -> None:
    """`lines` are those that it can come off: each one's name and sum, by its value in the `line` field."""
    if len(lines) > 1 or "line" in form.data:
        named = [(value, f"{name} {money(amount)}") for value, (name, amount) in lines.items()]
        form.fields["line"] = forms.ChoiceField(
            label=_("Take it off"), choices=[("", _("The whole bill")), *named], initial="", required=False
        )
    # It may be a percentage, so the styles show its unit only while a sum is chosen.
    form.fields["discount"] = NumberField(label=_("How much to take off"), required=False)
    form.fields["discount"].widget.attrs["data-numpad"] = True
    form.fields["discount_unit"] = forms.ChoiceField(
        label=_("Kind of discount"),
        choices=[("amount", _("A sum off")), ("percent", _("Percent off"))],
        initial="amount",
        required=False,
        widget=forms.RadioSelect,
    )
    form.fields["reason"] = forms.CharField(label=_("Reason for the discount"), required=False)


def discount_in(form: ActionForm[Any]) -> Reduction | None:
    if not (size := form.so_far("discount")):
        return None
    # A preview runs before the reason is typed.
    reason = form.so_far("reason") or ("…" if "Preview" in form.request.headers else "")
    if form.so_far("discount_unit") == "percent":
        return Reduction(percent=size, reason=reason)
    return Reduction(amount=size, reason=reason)


def change_told(result: UseCaseResult) -> str:
    change = result.get("change")
    return _("Change: %(change)s.") % {"change": money(change)} if isinstance(change, int) and change else ""


class TillForm(CounterForm[Returned]):
    """Subclasses call `add_payment_fields`, and pass `payments()` to their use case.

    The chosen method pays whatever the sums typed for the others leave.
    """

    preview_template = "desk/sales/till_preview.html"
    _is_asking_due = False

    def add_payment_fields(self, *, accounts: bool = False, member: Member | None = None) -> None:
        methods = payment_methods(self.house)
        for method, name in methods.items() if len(methods) > 1 or accounts else ():
            self.fields[f"by-{method}"] = keypad_field(name)
        if accounts:
            methods[ACCOUNT] = own_methods()[ACCOUNT]
            self.fields["member"] = forms.CharField(
                label=_("Member's number or card"), required=False, initial=member.number if member else None
            )
        self.fields["method"] = forms.ChoiceField(
            label=_("Paid by"),
            choices=methods.items(),
            initial=CASH,
            required=False,
            widget=forms.RadioSelect,
        )
        self.fields["tendered"] = keypad_field(_("Cash handed over"))

    def methods(self) -> list[tuple[Any, str]]:
        """Each method's radio button and icon. There are none if cash is the only one."""
        choices = list(self["method"])
        icons = [_ICONS.get(choice.data["value"], "credit-card") for choice in choices]
        return list(zip(choices, icons, strict=True)) if len(choices) > 1 else []

    def mix(self) -> list[forms.BoundField]:
        return self.token_fields("by")

    def is_mixed(self) -> bool:
        return any(field.value() for field in self.mix())

    @cached_property
    def paying_member(self) -> Member | None:
        is_asked = self.so_far("method") == ACCOUNT
        return scanned_member(self.house, self.so_far("member") or "") if is_asked else None

    def payments(self) -> list[Payment]:
        typed = self._typed_payments()
        # If nothing is to be taken, the payment fields are hidden, and what they hold does not count.
        if self._is_asking_due or typed == [Payment()] or self._due == 0:
            return [Payment()]
        return typed

    def submit(self) -> Returned | None:
        result = super().submit()
        if result is None and self.is_bound:
            refresh_other_bills(self)
            self.__dict__.pop("_in_cash", None)
        return result

    def clean(self) -> None:
        if self.so_far("method") not in (CASH, ""):
            self.errors.pop("tendered", None)
        if self.so_far("method") == ACCOUNT and not self.paying_member:
            self.add_error("member", _("No member has that number or card."))

    def preview(self) -> dict[str, Any]:
        if problem := self._first_field_error():
            return self._trouble("problem", problem)
        if lacking := self.lacking():
            return self._trouble("lacking", lacking)
        if isinstance(self._in_cash, Refusal):
            return self._trouble("problem", self._in_cash.message)
        (result, lines), due, payments = self._in_cash, self._due or 0, self.payments()
        in_cash = due - sum(one.amount or 0 for one in payments)
        shown: dict[str, Any] = {
            "due": due,
            "payout": max(-handover_of(lines).cash, 0),
            "likely_cash": _likely_cash(in_cash),
            **self.beside(result, lines),
        }
        if member := self.paying_member:
            shown["account"] = (member, kept_for(self.house, member.account))
        elif payments[-1].method == ACCOUNT:
            return shown
        if 0 < (tendered := payments[-1].tendered or 0) < in_cash:
            return {**shown, "short": in_cash - tendered}
        if payments != [Payment()]:
            try:
                result, lines = self.trial()
            except Refusal as refusal:
                return {**shown, **self._trouble("problem", refusal.message)}
        rows = [row for row in handover_rows(self.house, lines) if row.way != "account" or member]
        return {**shown, "handover": rows, "change": result.get("change", 0)}

    def _trouble(self, kind: str, message: str) -> dict[str, Any]:
        return {kind: "" if self._already_shows(message) else message}

    def _typed_payments(self) -> list[Payment]:
        method, member = self.so_far("method") or CASH, self.paying_member
        others = [Payment(other, amount) for other, amount in self.tokens("by").items() if amount]
        tendered = self.so_far("tendered") if method == CASH else None
        return [*others, Payment(method, None, tendered or None, member.id if member else None)]

    @cached_property
    def _in_cash(self) -> tuple[Returned, list[Line]] | Refusal:
        """A trial in exact cash, which gives the sum due even while the payment typed does not fit it."""
        self._is_asking_due = True
        try:
            return self.trial()
        except Refusal as refusal:
            return refusal
        finally:
            self._is_asking_due = False

    @property
    def _due(self) -> int | None:
        return None if isinstance(self._in_cash, Refusal) else max(handover_of(self._in_cash[1]).cash, 0)


def _likely_cash(due: int) -> list[int]:
    sums = sorted({due, *(-(-due // note) * note for note in NOTES)}) if due > 0 else []
    return sums if len(sums) <= len(NOTES) else [sums[0], *sums[2:]]
