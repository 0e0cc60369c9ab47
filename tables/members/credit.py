"""What members and crew keep with the house, or owe it, between visits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NotRequired

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.accounts import Kind, Ref, balance, balances
from ledger.models import Entry, Leg
from ledger.posting import Line
from tables.books.handover import handover_of
from tables.books.income import RECOVERED_DEBTS
from tables.books.lines import cash_in
from tables.books.payments import Owed
from tables.core import limits
from tables.core.errors import BadInput, Conflict, NotFound
from tables.core.kinds import CashFlow, EntryKind
from tables.core.records import Id, find
from tables.core.yen import yen
from tables.members.register import find_member
from tables.models import House, Member, Role, Staff, Visit
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Posted

_WRITE_OFF, _REPAID = "write_off", "repaid"


@dataclass(frozen=True)
class Credit:
    """A person's balance. `kept` is negative for a debt, and excludes the float that crew hold on shift."""

    kept: int
    float_held: int
    written_off: int

    @property
    def owed(self) -> int:
        return max(-self.kept, 0)


def credit_of(house: House, person: Member | Staff) -> Credit:
    shifts = Visit.objects.filter(crew=person, left_at=None) if isinstance(person, Staff) else []
    float_held = sum(max(shift.funds, 0) for shift in shifts)
    return Credit(kept_for(house, person.account) + float_held, float_held, _written_off(house, person))


def crew_credits(house: House) -> list[tuple[Staff, Credit]]:
    """All crew with a balance or a written-off debt, including former staff."""
    keys = [ref.key for ref in balances(house.book_id, Kind.CREW)]
    crew = Staff.objects.filter(house=house, pk__in=keys).order_by("-is_active", "name")
    credits = [(staff, credit_of(house, staff)) for staff in crew]
    return [(staff, credit) for staff, credit in credits if credit.kept or credit.written_off]


def kept_for(house: House, account: Ref) -> int:
    """What the house owes on this account; negative for a debt."""
    return -balance(house.book_id, account)


def require_kept(kept: int, paid_out: int, field: str = "amount") -> None:
    if paid_out > kept:
        message = _("The account holds only %(kept)s.") % {"kept": yen(max(kept, 0))}
        raise BadInput("more_than_kept", message, field)


def require_debt_allowed(write: Write, kept: int) -> None:
    if -kept > write.house.credit_limit:
        message = _("A debt of %(debt)s is over the limit of %(limit)s, and needs a manager's approval.")
        write.require(Role.MANAGER, message % {"debt": yen(-kept), "limit": yen(write.house.credit_limit)})


def repayment(write: Write, person_id: Id, amount: int) -> Owed:
    """A repayment covers the debt first, then any write-off. The rest is kept on account."""
    limits.checked_sum(amount, "amount")
    person = member_or_crew(write, person_id)
    credit = credit_of(write.house, person)
    beyond_debt = max(amount - credit.owed, 0)
    recovered = min(beyond_debt, credit.written_off)
    if recovered:
        message = _(
            "%(amount)s repays a debt that was written off. It is booked as recovered, not kept for them."
        )
        write.warn(message % {"amount": yen(recovered)})
    if excess := beyond_debt - recovered:
        message = _("%(name)s owes %(debt)s. The other %(excess)s would be kept for them as a deposit.")
        if excess == amount:
            message = _("%(name)s owes nothing. All %(excess)s would be kept for them as a deposit.")
        write.warn(message % {"name": person.name, "debt": yen(amount - excess), "excess": yen(excess)})
    lines = [
        Line(person.account, -amount, tag=_REPAID),
        Line(person.account, recovered, tag=_WRITE_OFF),
        Line(RECOVERED_DEBTS, -recovered),
    ]
    return Owed(
        amount, EntryKind.ACCOUNT_PAYMENT, _flow(person), lines, person.id, {"amount": amount}, deposit=excess
    )


def pay_out(write: Write, person: Member | Staff, amount: int) -> None:
    """Give back in cash some of what is kept for them."""
    require_kept(credit_of(write.house, person).kept, amount)
    lines = [cash_in(-amount, _flow(person)), Line(person.account, amount, tag=_REPAID)]
    write.post(EntryKind.ACCOUNT_PAYMENT, lines, subject=person.id, facts={"amount": -amount})


class SettledAccount(Posted):
    balance: int
    change: NotRequired[int]
    entries: NotRequired[list[str]]


@use_case("write_off_debt", pgettext_lazy("audit", "Wrote off a debt"), topic=Topic.VOIDS, role=Role.MANAGER)
def write_off_debt(write: Write, *, person_id: Id, amount: int, reason: str) -> SettledAccount:
    limits.checked_sum(amount, "amount")
    person = member_or_crew(write, person_id)
    owed = credit_of(write.house, person).owed
    if amount > owed:
        raise BadInput("more_than_owed", _("The debt is only %(debt)s.") % {"debt": yen(owed)}, "amount")
    lines = [Line(Ref(Kind.BAD_DEBTS), amount), Line(person.account, -amount, tag=_WRITE_OFF)]
    note = limits.checked_reason(reason)
    entry = write.post(EntryKind.WRITE_OFF, lines, subject=person.id, facts={"amount": amount}, note=note)
    return {"id": str(person.id), "entry": str(entry.id), "balance": kept_for(write.house, person.account)}


def cancelling_write_offs(house: House, lines: Sequence[Line], since: Entry) -> list[Line]:
    """Extend the lines of a refund, correction or reversal of the entry `since`.

    A credit to someone first cancels any debt written off for them since that entry, because they never paid
    it.
    """
    lines = list(lines)
    for account, charged in handover_of(lines).accounts.items():
        if charged > 0:
            continue
        person = (Member if account.kind == Kind.MEMBER else Staff).objects.get(pk=account.key)
        if later := _written_off(house, person, after=since.number):
            cancelled = min(-charged, later, _written_off(house, person))
            lines += [Line(account, cancelled, tag=_WRITE_OFF), Line(Ref(Kind.BAD_DEBTS), -cancelled)]
    return lines


def require_not_recovered(write: Write, write_off: Entry) -> None:
    """Refuse to reverse a write-off that has been repaid, which would charge the debt twice."""
    person = member_or_crew(write, str(write_off.subject))
    if write_off.facts["amount"] > _written_off(write.house, person):
        message = _("This debt has been repaid since it was written off. Reverse that payment first.")
        raise Conflict("debt_recovered", message)


def _flow(person: Member | Staff) -> CashFlow:
    return CashFlow.CREDIT if isinstance(person, Member) else CashFlow.CREW


def _written_off(house: House, person: Member | Staff, after: int = 0) -> int:
    """What has been written off and not recovered, also under the records merged into theirs.

    With `after`, only the entries past that number count.
    """
    duplicates = person.duplicates.values_list("id", flat=True) if isinstance(person, Member) else []
    keys = [str(id) for id in (person.id, *duplicates)]
    legs = Leg.objects.filter(
        account__book=house.book_id, account__kind=person.account.kind, account__key__in=keys, tag=_WRITE_OFF
    )
    if after:
        legs = legs.filter(entry__number__gt=after)
    return max(-sum(legs.values_list("amount", flat=True)), 0)


def member_or_crew(write: Write, person_id: Id) -> Member | Staff:
    try:
        return find_member(write, person_id)
    except NotFound:
        return find(Staff.objects.filter(house=write.house), person_id)
