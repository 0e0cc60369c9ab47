"""What members and crew keep with the house, or owe it, between visits."""

from django.utils.translation import gettext as _

from ledger.accounts import Kind, Ref, balance
from ledger.posting import Line
from tables import limits
from tables.books.kinds import CashFlow, EntryKind
from tables.books.lines import cash_in
from tables.errors import BadInput, NotFound
from tables.houses.models import House, Role, Staff
from tables.members.models import Member
from tables.members.register import find_member
from tables.records import Id, find
from tables.writing.path import Answer, Write, use_case


def kept_for(house: House, account: Ref) -> int:
    """What the house owes on this account; negative for a debt."""
    return -balance(house.book_id, account)


def require_kept(kept: int, paid_out: int, field: str = "amount") -> None:
    if paid_out > kept:
        message = _("The account holds only %(kept)s.") % {"kept": f"{max(kept, 0):,}"}
        raise BadInput("more_than_kept", message, field)


def require_debt_allowed(write: Write, kept: int) -> None:
    if -kept > write.house.credit_limit:
        message = _("A debt of %(debt)s is over the limit of %(limit)s, and needs a manager's approval.")
        write.require(
            Role.MANAGER, message % {"debt": f"{-kept:,}", "limit": f"{write.house.credit_limit:,}"}
        )


@use_case()
def settle_account(write: Write, *, person_id: Id, amount: int) -> Answer:
    """Take a repayment from a member or crew, or pay out what is kept if `amount` is negative."""
    limits.checked_change(amount, "amount")
    write.require_open_day()
    person = _member_or_crew(write, person_id)
    kept = kept_for(write.house, person.account)
    if amount < 0:
        require_kept(kept, -amount)
    flow = CashFlow.CREDIT if isinstance(person, Member) else CashFlow.CREW
    lines = [cash_in(amount, flow), Line(person.account, -amount, tag="repaid")]
    write.post(EntryKind.ACCOUNT_PAYMENT, lines, subject=person.id, facts={"amount": amount})
    return {"id": person.id, "balance": kept + amount}


@use_case(Role.MANAGER)
def write_off_debt(write: Write, *, person_id: Id, amount: int, reason: str) -> Answer:
    limits.checked_sum(amount, "amount")
    person = _member_or_crew(write, person_id)
    kept = kept_for(write.house, person.account)
    if amount > -kept:
        message = _("The debt is only %(debt)s.") % {"debt": f"{max(-kept, 0):,}"}
        raise BadInput("more_than_owed", message, "amount")
    lines = [Line(Ref(Kind.BAD_DEBTS), amount), Line(person.account, -amount, tag="write_off")]
    note = limits.checked_reason(reason)
    write.post(EntryKind.WRITE_OFF, lines, subject=person.id, facts={"amount": amount}, note=note)
    return {"id": person.id, "balance": kept + amount}


def _member_or_crew(write: Write, person_id: Id) -> Member | Staff:
    try:
        return find_member(write, person_id)
    except NotFound:
        return find(Staff.objects.filter(house=write.house), person_id)
