"""Paying a bill. Whatever a guest owes is paid here: in cash, cashless, from an account, or by a mix."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NotRequired

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.accounts import Kind, Ref
from tables.books.payments import (
    ACCOUNT,
    CASH,
    Paid,
    Payment,
    StoredPayment,
    checked_payments,
    divided,
    payments_of,
    post_paid,
)
from tables.core import limits
from tables.core.errors import BadInput
from tables.core.records import Id
from tables.members.credit import (
    SettledAccount,
    kept_for,
    member_or_crew,
    pay_out,
    repayment,
    require_debt_allowed,
    require_kept,
)
from tables.members.register import find_member
from tables.models import Visit
from tables.sales.discounts import Reduction
from tables.sales.leaving import Leaving, owed_on_leaving
from tables.sales.tab_sales import TabSale, TabShare, one_of_several
from tables.writing.path import Write, use_case
from tables.writing.results import Saved

__all__ = ["ACCOUNT", "CASH", "Paid", "Payment", "Repayment", "Sale", "TabShare", "pay_bill", "payments_of"]


@dataclass(frozen=True)
class Repayment:
    """A sum towards the debt of a member or of crew."""

    person_id: Id
    amount: int


class Sale(Saved):
    """`total` is what this payment covered, and `due` what is still to pay of its tabs."""

    total: int
    change: int
    entry: str | None
    due: NotRequired[int]
    payments: NotRequired[list[StoredPayment]]
    # All the entries, if there are several.
    entries: NotRequired[list[str]]


@use_case("pay_bill", pgettext_lazy("audit", "Took payment for a bill"))
def pay_bill(
    write: Write,
    *,
    payments: Sequence[Payment],
    tabs: Sequence[TabShare] = (),
    account: Repayment | Leaving | None = None,
) -> Sale:
    """Take one payment for a bill: any tabs, and what is owed on one person's account.

    Each tab and the account get an entry of their own, so that each can be refunded or reversed alone.
    The result's `id` and `entry` are those of the first that took money directly.
    """
    first = len(write.entry_ids)
    to_sale = one_of_several if account or len(tabs) > 1 else TabSale
    sales = [to_sale(write, share) for share in tabs]
    if not (sales or account) or len({sale.tab for sale in sales}) < len(sales):
        raise BadInput("nothing", _("Choose what they pay for."), "tabs")
    write.require_open_day()
    if isinstance(account, Leaving):
        sales, owed = [], [owed_on_leaving(write, account, sales)]
    else:
        owed = [sale.owed() for sale in sales]
        owed += [repayment(write, account.person_id, account.amount)] if account else []

    amounts = [one.amount for one in owed]
    paid = checked_payments(write, sum(amounts), payments, None if account else partial(_on_account, write))
    _require_funds(write, paid)
    entries = [post_paid(write, one, own) for one, own in zip(owed, divided(paid, amounts), strict=True)]
    for sale, entry in zip(sales, entries, strict=False):
        sale.mark_sold(write, entry)

    result: Sale = {
        "id": str(sales[0].tab.id if sales else owed[0].subject),
        "total": sum(amounts),
        "change": sum(one.change for one in paid),
        "entry": str(entries[0].id),
        "due": sum(sale.shares.due - sale.amount for sale in sales),
        "payments": [one for entry in entries for one in entry.facts["payments"]],
    }
    if len(posted := write.entry_ids[first:]) > 1:
        write.details["entries"] = result["entries"] = posted
    return result


@use_case("pay_tab", pgettext_lazy("audit", "Took payment for a bill"))
def pay_tab(
    write: Write,
    *,
    tab_id: Id,
    payments: Sequence[Payment],
    total: int | None = None,
    due: int | None = None,
    amount: int | None = None,
    person: int | None = None,
    items: Mapping[str, int] | None = None,
    discount: Reduction | None = None,
) -> Sale:
    """Pay a bill of one tab. The arguments are those of `TabShare`."""
    share = TabShare(tab_id, total, due, amount, person, items, discount)
    return pay_bill(write, tabs=[share], payments=payments)


@use_case("settle_account", pgettext_lazy("audit", "Settled an account"))
def settle_account(
    write: Write,
    *,
    person_id: Id,
    amount: int,
    payments: Sequence[Payment] = (),
    tabs: Sequence[TabShare] = (),
) -> SettledAccount:
    """Pay a bill of a repayment and any `tabs`. A negative `amount` pays out what is kept instead."""
    limits.checked_change(amount, "amount")
    write.require_open_day()
    person, payments = member_or_crew(write, person_id), payments or [Payment()]
    if amount > 0:
        change = pay_bill(write, tabs=tabs, account=Repayment(person.id, amount), payments=payments)["change"]
    else:
        checked_payments(write, 0, payments, None)
        pay_out(write, person, -amount)
        change = 0
    balance = kept_for(write.house, person.account)
    result: SettledAccount = {
        "id": str(person.id),
        "entry": write.entry_ids[-1],
        "balance": balance,
        "change": change,
    }
    return {**result, "entries": write.entry_ids} if tabs else result


def _on_account(write: Write, member_id: Id, amount: int) -> Paid:
    member = find_member(write, member_id)
    visit = Visit.objects.filter(member=member, left_at=None).first()
    return Paid(ACCOUNT, amount, member=str(member.id), visit=str(visit.id) if visit else "")


def _require_funds(write: Write, paid: Sequence[Paid]) -> None:
    """Check payments on account. A checked-in guest may go into debt; others need a sufficient balance."""
    spent: Counter[tuple[str, str]] = Counter()
    for one in paid:
        if one.method == ACCOUNT and one.amount:
            spent[one.member, one.visit] += one.amount
    for (member_id, visit_id), amount in spent.items():
        kept = kept_for(write.house, Ref(Kind.MEMBER, member_id))
        if visit_id:
            visit = Visit.objects.get(pk=visit_id)
            # The tokens that they bought offset the debt, as a deposit on account does.
            require_debt_allowed(write, kept - amount + (max(visit.funds, 0) if visit.holds_tokens else 0))
        else:
            require_kept(kept, amount, "member")
