"""Checking a guest out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from ledger.accounts import face_values
from ledger.posting import Line
from parlor.desk.counter import posted_lines
from parlor.desk.credit import account_figures
from parlor.desk.dialogs import done, form_dialog, show_dialog
from parlor.desk.handovers import handover_text
from parlor.desk.sales.other_bills import add_other_bills, other_tabs_in, payable_tabs
from parlor.desk.sales.till import TillForm, add_discount_fields, change_told, discount_in
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import MoneyField
from parlor.wording.money import money, signed_money
from parlor.wording.sales import line_name
from tables.books.handover import handover_of
from tables.core import clock
from tables.core.records import find
from tables.floor.visits import visits_of
from tables.games.debts import open_debts_of
from tables.models import Tab, Visit
from tables.models.sales import ItemKind
from tables.plans.hourly import time_used
from tables.sales.checkout_discounts import FEES
from tables.sales.discounts import is_discountable
from tables.sales.guest_bill import charged_to, is_on_guests_receipt, left_for_checkout
from tables.sales.lines import bill_lines
from tables.sales.shares import Shares
from tables.visits.balances import balance_at_checkout, kept_from_before
from tables.visits.departure import CheckedOut, check_out, running_game_warnings
from tables.writing.path import Caller
from tables.writing.results import UseCaseResult


class Discountable(NamedTuple):
    """`ids` are what `check_out` calls this line."""

    name: str
    amount: int
    ids: list[str]


class CheckoutForm(TillForm[CheckedOut]):
    def __init__(self, request: StaffRequest, visit: Visit) -> None:
        super().__init__(request, initial={"account": "settle"})
        self.visit, self.money = visit, balance_at_checkout(request.house, visit)
        self.is_too_late = visit.left_at is not None
        self.faces = face_values(self.house.book_id) if visit.holds_tokens else {}
        self.add_token_fields("tokens", self.faces, _("Handed in"), focus=True)
        self.charged = charged_to(visit)
        self.goods = left_for_checkout(visit) if self.charged.goods else []
        tabs = [] if self.is_too_late else payable_tabs(self.house)
        unpaid = [Shares(one.tab) for one in tabs if one.tab.visit_id == visit.id]
        joining = [one for one in tabs if one.tab.visit_id != visit.id and _may_join(one.tab, visit)]
        add_other_bills(self, joining, visit.member, ticks_own=True)
        self.unpaid = [line for bill in unpaid for line in bill_lines(bill.items) if line.due]
        self.time = None if self.is_too_late else time_used(visit, clock.now())
        self.owed_now = sum(line.due for line in self.unpaid) + (self.time.due if self.time else 0)
        self.table_debts = list(open_debts_of(visit.member)) if visit.member else []
        self.left_open = running_game_warnings(visit, self.money)
        self.kept_to_mention = kept_from_before(visit, self.money, self.charged)
        if self.money.kept or self.owed_now or "account" in self.data:
            self._add_account_fields()
        self.discountable = {line.ids[0]: line for line in self._discountable(unpaid) if line.amount}
        if self.discountable or "discount" in self.data:
            add_discount_fields(
                self, {id: (line.name, line.amount) for id, line in self.discountable.items()}
            )
        self.add_payment_fields()
        if "rate" not in request.GET:
            self.fields["receipt"] = forms.BooleanField(label=_("They want a receipt"), required=False)

    def charges(self) -> list[tuple[str, int]]:
        """What this visit has cost them and they have yet to pay."""
        rows = [(_("Game fees"), self.charged.fees)]
        for lines, is_booked in ((self.goods, True), (self.unpaid, False)):
            for line in lines:
                count = f" × {line.kept}" if line.last.tag == ItemKind.GOODS else ""
                rows.append((line_name(line.last) + count, line.amount if is_booked else line.due))
        if self.time:
            rows.append((self.time.admission.name, self.time.due))
        rows += [(_("Coupon"), -self.charged.coupons), (_("Paid towards a bill"), self.charged.bills)]
        return [row for row in rows if row[1]]

    def rest_of_account(self) -> list[tuple[str, int]]:
        """The rest of their account, as sums that add to the bill or come off it."""
        if self.is_too_late:
            return []
        rest = -self.money.kept - self.charged.fees - self.charged.purchases
        debt = max(-self.kept_to_mention, 0)
        rows = [(_("Owed from before, or lent"), debt), (_("Deposit and results"), rest - debt)]
        return [row for row in rows if row[1]]

    def _discountable(self, unpaid: list[Shares]) -> Iterator[Discountable]:
        yield Discountable(_("Game fees"), self.charged.fees, [FEES])
        joining = [item for bill in unpaid if is_on_guests_receipt(bill) for item in bill.items]
        for line in (*self.goods, *bill_lines(joining)):
            if is_discountable(line.last):
                yield Discountable(line_name(line.last), line.amount, [str(item.id) for item in line.items])
        if self.time and self.time.due:
            yield Discountable(self.time.admission.name, self.time.due, [str(self.time.admission.id)])

    def _add_account_fields(self) -> None:
        owes = self.money.kept < self.owed_now
        owed = _("What they owe") if self.kept_to_mention < 0 else _("This visit's charges")
        self.fields["account"] = forms.ChoiceField(
            label=owed if owes else _("What is kept for them"),
            widget=forms.RadioSelect,
            choices=[
                ("settle", _("Settle it now")),
                ("keep", _("Leave it until next time")),
                ("part", _("Settle part of it")),
            ],
        )
        self.initial["way"] = "receive" if owes else "pay"
        self.fields["way"] = forms.ChoiceField(
            label=_("Which way does the cash go?"),
            widget=forms.RadioSelect,
            required=False,
            choices=[("receive", _("Receive from them")), ("pay", _("Pay to them"))],
        )
        self.fields["paid"] = MoneyField(label=_("If a part: the cash that changes hands"), required=False)

    def counts(self) -> list[forms.BoundField]:
        return self.token_fields("tokens")

    def basis(self) -> object:
        sums = [self.money, self.visit.funds, self.faces, self.kept_to_mention]
        return [*sums, len(self.left_open), [debt.id for debt in self.table_debts], self.charges()]

    def clean(self) -> None:
        super().clean()
        if self.faces and not self.tokens("tokens") and not self.errors:
            self.add_error(self.token_fields("tokens")[0].name, _("Enter the count, or 0 if there are none."))
        if self._lacks_part() and "paid" not in self.errors:
            self.add_error("paid", self.lacking())

    def lacking(self) -> str:
        if self._lacks_part():
            return _("Enter how much changes hands.")
        return (
            _("Enter the count, or 0 if there are none.") if self.faces and not self.tokens("tokens") else ""
        )

    def _lacks_part(self) -> bool:
        return self.so_far("account") == "part" and self.so_far("paid") is None

    def beside(self, answer: CheckedOut, lines: list[Line]) -> dict[str, Any]:
        worth = [(_("Tokens are worth"), answer["token_value"])] if self.faces and answer["kept"] else []
        off = [(pgettext("till", "Discount"), -answer["discount"])] if answer["discount"] else []
        booked = [(_("Results on account"), self.money.booked)] if self.money.booked else []
        figures, remark = [*off, *worth, *booked, *account_figures(answer["left"])], ""
        if answer["table_cash"] is not None and self.money.balance is not None:
            figures.append((_("Running balance"), self.money.balance))
        if answer["table_cash"]:
            remark = _(
                "The gap to the running balance, %(gap)s, is coins they hold or cash that changed hands "
                "at the table. It is not booked."
            ) % {"gap": signed_money(answer["table_cash"])}
        elif self.money.balance is None:
            sums = {"funds": money(self.visit.funds), "fees": money(self.money.fees)}
            remark = _("Deposit and top-ups: %(funds)s. Fees: %(fees)s.") % sums
        return {"figures": figures, "remark": remark}

    def act(self, caller: Caller) -> CheckedOut:
        choice, paid = self.so_far("account"), None
        if choice == "part":
            paid = -self.so_far("paid") if self.so_far("way") == "receive" else self.so_far("paid")
        tokens, line = self.tokens("tokens"), self.discountable.get(self.so_far("line"))
        return check_out(
            caller,
            visit_id=self.visit.id,
            tokens=tokens,
            keep=choice == "keep",
            paid=paid,
            payments=self.payments(),
            discount=discount_in(self),
            discount_on=line.ids if line else (),
            tabs=other_tabs_in(self),
        )


def _may_join(tab: Tab, visit: Visit) -> bool:
    """Whether it is this member's, or nobody's."""
    return (tab.visit or tab).member_id == visit.member_id or not (tab.visit_id or tab.member_id)


@staff_page()
def checkout(request: StaffRequest, visit: str) -> HttpResponse:
    """The checkout dialog.

    With `?rate=`, the guest is changing custody, so a check-in at those rates follows.
    """
    guest = find(visits_of(request.house), visit)
    form = CheckoutForm(request, guest)

    def then(result: UseCaseResult) -> HttpResponse:
        moved = handover_of(posted_lines(result))
        cash = moved.cash
        if moved.cashless:
            message = _("%(name)s has checked out.")
        elif cash > 0:
            message = _("%(name)s has checked out. Collect %(amount)s.")
        elif cash < 0:
            message = _("%(name)s has checked out. Pay them %(amount)s.")
        else:
            message = _("%(name)s has checked out. No cash changes hands.")
        next_dialog = None
        if rates := request.GET.getlist("rate"):
            url = (
                f"{reverse('desk:check-in', args=[guest.member_id])}?{urlencode({'rate': rates}, doseq=True)}"
            )
            next_dialog = show_dialog(request, "desk/on_to_check_in.html", {"visit": guest, "url": url})
        elif form.cleaned_data["receipt"]:
            next_dialog = show_dialog(request, "desk/sales/on_to_receipt.html", {"visit": guest})
        words = [message % {"name": guest.name, "amount": money(abs(cash))}, change_told(result)]
        if moved.cashless:
            words.insert(
                1,
                handover_text(
                    request.house, [one for one in posted_lines(result) if one.ref != guest.account]
                ),
            )
        return done(request, " ".join(filter(None, words)), next_dialog)

    return form_dialog(form, then, "desk/checkout.html", visit=guest)
