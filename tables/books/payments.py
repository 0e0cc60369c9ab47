"""Payments: checking them against what is owed, and posting them with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict
from uuid import UUID

from django.utils.translation import gettext as _

from ledger.accounts import Kind, Ref
from ledger.models import Entry
from ledger.posting import Line
from tables.books.lines import cash_in
from tables.core import limits
from tables.core.errors import BadInput, NotFound
from tables.core.kinds import CashFlow, EntryKind
from tables.core.records import Id
from tables.core.yen import yen
from tables.models import CashlessMethod, TillSettings
from tables.writing.path import Write, plain

CASH, ACCOUNT = "cash", "account"
MOST_PAYMENTS = 100


@dataclass(frozen=True)
class Payment:
    """`method` is `CASH`, `ACCOUNT` or a cashless method's id. Without an `amount`, it pays the rest."""

    method: str = CASH
    amount: int | None = None
    tendered: int | None = None
    member_id: Id | None = None


@dataclass(frozen=True)
class Paid:
    """A payment as stored in its entry. `visit` is the member's, if they were checked in.

    A refund by another method has a `member` if it returns a payment on account that they have since settled.
    """

    method: str
    amount: int
    change: int = 0
    member: str = ""
    visit: str = ""

    @property
    def tendered(self) -> int:
        return self.amount + self.change

    def leg(self, flow: CashFlow, account_tag: str = "") -> Line:
        if self.method == CASH:
            return cash_in(self.amount, flow)
        if self.method == ACCOUNT:
            return Line(Ref(Kind.MEMBER, self.member), self.amount, tag=account_tag, payer=self.visit)
        return Line(Ref(Kind.CASHLESS, self.method), self.amount)


class StoredPayment(TypedDict):
    method: str
    amount: int
    change: int
    member: str
    visit: str


def payments_of(entry: Entry | None) -> list[Paid]:
    return [Paid(**facts) for facts in entry.facts.get("payments", [])] if entry else []


@dataclass(frozen=True)
class Owed:
    """A sum to take, and the entry that it settles. `lines` are all of that entry's but the payments'."""

    amount: int
    kind: EntryKind
    flow: CashFlow
    lines: Sequence[Line]
    subject: UUID
    facts: dict[str, Any]
    note: str = ""
    account_tag: str = ""
    # How much of `amount` is no debt, and will be kept for them.
    deposit: int = 0


# Gives the payment of a sum from the account of the member who is named.
OnAccount = Callable[[Id, int], Paid]


def checked_payments(
    write: Write, due: int, payments: Sequence[Payment], on_account: OnAccount | None
) -> list[Paid]:
    """They must cover exactly what is due. Without `on_account`, no account may pay."""
    amounts = zip(payments, _amounts_paid(due, payments), strict=True)
    return [_paid(write, payment, amount, on_account) for payment, amount in amounts]


def divided(paid: Sequence[Paid], amounts: Sequence[int]) -> list[list[Paid]]:
    """The payments that cover each of these sums in turn. Change stays with the last of its cash."""
    left, shares = list(paid), []
    for amount in amounts[:-1]:
        own = []
        while amount:
            one = left.pop(0)
            if one.amount > amount:
                left.insert(0, replace(one, amount=one.amount - amount))
                one = replace(one, amount=amount, change=0)
            own.append(one)
            amount -= one.amount
        shares.append(own)
    return [own or [Paid(CASH, 0)] for own in (*shares, left)]


def post_paid(write: Write, owed: Owed, paid: Sequence[Paid]) -> Entry:
    if cashless_in(paid) > owed.amount - owed.deposit:
        require_cashless_deposits(write)
    # Receipts number a bill's payments, so there an empty one keeps its place.
    paid = [one for one in paid if one.amount or owed.kind == EntryKind.SALE]
    return write.post(
        owed.kind,
        [*(one.leg(owed.flow, owed.account_tag) for one in paid), *owed.lines],
        subject=owed.subject,
        facts={**owed.facts, "payments": plain(paid)},
        note=owed.note,
    )


def cashless_in(paid: Sequence[Paid]) -> int:
    return sum(one.amount for one in paid if one.method not in (CASH, ACCOUNT))


def checked_method(write: Write, method: str) -> str:
    taken = CashlessMethod.objects.filter(house=write.house, is_retired=False).values_list("id", flat=True)
    if method != CASH and method not in map(str, taken):
        raise NotFound("not_found", _("The house does not take that way of paying."), "method")
    return method


def require_cashless_deposits(write: Write) -> None:
    if not TillSettings.objects.filter(house=write.house, cashless_deposits=True).exists():
        raise BadInput("cash_only", _("This house takes deposits and top-ups in cash only."), "method")


def _paid(write: Write, payment: Payment, amount: int, on_account: OnAccount | None) -> Paid:
    change = _change_for(payment, amount)
    if payment.method == ACCOUNT and on_account is None:
        raise BadInput("not_on_account", _("This cannot be paid from a member's account."), "method")
    if (payment.method == ACCOUNT) != (payment.member_id is not None):
        raise BadInput(
            "member_mismatch", _("Name a member for a payment on account, and only then."), "member"
        )
    if on_account and payment.member_id is not None:
        return on_account(payment.member_id, amount)
    return Paid(checked_method(write, payment.method), amount, change)


def _amounts_paid(due: int, payments: Sequence[Payment]) -> list[int]:
    if not 1 <= len(payments) <= MOST_PAYMENTS:
        message = _("Give from 1 to %(most)s payments.") % {"most": MOST_PAYMENTS}
        raise BadInput("payment_count", message, "payments")
    given = [
        limits.checked_sum(payment.amount, "amount", least=0, most=limits.HOUSE_SUM)
        for payment in payments
        if payment.amount is not None
    ]
    rest, unstated = due - sum(given), len(payments) - len(given)
    if unstated > 1:
        raise BadInput("two_rests", _("Only one payment can be left empty, to cover the rest."), "payments")
    if rest < 0:
        message = _("The payments are %(excess)s more than the bill.") % {"excess": yen(-rest)}
        raise BadInput("overpaid", message, "payments")
    if rest and not unstated:
        raise _short(rest, "payments")
    return [rest if payment.amount is None else payment.amount for payment in payments]


def _change_for(payment: Payment, amount: int) -> int:
    if payment.tendered is None:
        return 0
    if payment.method != CASH:
        raise BadInput("not_cash", _("Only cash is tendered and changed."), "tendered")
    if limits.checked_sum(payment.tendered, "tendered", least=0, most=limits.HOUSE_SUM) < amount:
        raise _short(amount - payment.tendered, "tendered")
    return payment.tendered - amount


def _short(missing: int, field: str) -> BadInput:
    message = _("The payment is %(missing)s short.") % {"missing": yen(missing)}
    return BadInput("payment_short", message, field)
