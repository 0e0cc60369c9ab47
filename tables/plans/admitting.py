"""Putting a visit on a plan: a day plan, an hourly plan, a ticket or a term."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict
from uuid import UUID

from django.utils.translation import gettext as _

from ledger.accounts import Kind, Ref
from ledger.posting import Line
from rules.plans import ticket_value
from rules.tariffs import Per
from tables.core.errors import BadInput, Conflict
from tables.core.kinds import EntryKind
from tables.core.records import Id, find
from tables.models import Admission, Day, Holding, Member, Plan, Visit
from tables.models.sales import ItemKind
from tables.plans.expiry import prepaid_leg
from tables.plans.holdings import holdings_of, open_day_date
from tables.prices.plans import plans_of, price_for
from tables.prices.tax import rates_now
from tables.sales.paying import Payment
from tables.sales.selling import charge
from tables.sales.tabs import Charge
from tables.writing.path import Write


@dataclass(frozen=True)
class Wanted:
    """One of: a day or hourly plan, a holding, or an admission from earlier today to carry on.

    A day plan without `payments` is paid at checkout, or left on an open bill if `on_bill`.
    """

    plan_id: Id | None = None
    holding_id: Id | None = None
    again_id: Id | None = None
    payments: Sequence[Payment] = ()
    on_bill: bool = False

    def __bool__(self) -> bool:
        return bool(self.plan_id or self.holding_id or self.again_id or self.payments)


class Admitted(TypedDict):
    """`price` is what the guest is charged now, and `left` how many tickets remain."""

    admission: str
    entries: list[str]
    tab: str | None
    price: int
    change: int
    left: int | None


def admissions_in(visit: Visit) -> list[Admission]:
    """The visit's admissions that are neither cancelled nor refunded, oldest first."""
    valid = Admission.objects.filter(visit=visit, is_cancelled=False, refunded_at=None)
    return list(valid.select_related("holding").order_by("entry__number"))


def earlier_today(member: Member, day: Day) -> list[Admission]:
    """The day plans and tickets of visits that the member has ended today, newest first.

    Cancelling or refunding one also drops those that upgraded or continued it.
    """
    ended = Admission.objects.filter(
        visit__member=member, visit__day=day, visit__left_at__isnull=False, tariff_terms__isnull=True
    )
    valid: list[Admission] = []
    taken_back: set[UUID] = set()
    for one in ended.exclude(holding__uses=0).order_by("entry__number"):
        if one.is_cancelled or one.refunded_at or one.follows_id in taken_back:
            taken_back.add(one.id)
        else:
            valid.insert(0, one)
    return valid


def upgradable(admissions: Sequence[Admission], price: int) -> Admission | None:
    """The day plan that one at `price` would upgrade: the dearest that they have, if it is cheaper."""
    dearest = max((one for one in admissions if one.is_day_plan), key=lambda one: one.price, default=None)
    return dearest if dearest and dearest.price < price else None


def hours_of(
    plan: Plan, day: Day, since: datetime.datetime
) -> tuple[datetime.datetime, datetime.datetime | None]:
    """When the plan's cover would begin and end on this business day, if it were taken at `since`."""
    assert day.date
    midnight = datetime.datetime.combine(day.date, datetime.time(), day.house.zone)

    def at(minute: int) -> datetime.datetime:
        return (midnight + datetime.timedelta(minutes=minute)).astimezone(datetime.UTC)

    start = since if plan.opens is None else max(since, at(plan.opens))
    ends = [start + datetime.timedelta(minutes=plan.minutes)] if plan.minutes else []
    if plan.closes is not None:
        ends.append(at(plan.closes))
    return start, min(ends, default=None)


def admit_visit(
    write: Write,
    visit: Visit,
    wanted: Wanted,
    *,
    since: datetime.datetime,
    playing_since: datetime.datetime | None = None,
    may_upgrade: bool = True,
) -> tuple[Admission, Admitted]:
    """Admit a guest from `since`, and for the game in play. The caller reprices their games."""
    if sum(map(bool, (wanted.plan_id, wanted.holding_id, wanted.again_id))) != 1:
        raise BadInput("one_plan", _("Choose one plan, ticket book or term."), "plan")
    assert visit.member
    current = admissions_in(visit)
    if wanted.holding_id:
        admission = _on_holding(write, visit.member, wanted.holding_id, current, since)
    elif wanted.again_id:
        admission = _again(write, visit.member, wanted.again_id)
    else:
        assert wanted.plan_id
        admission = _on_plan(write, visit.member, wanted.plan_id, current if may_upgrade else [], since)
    if playing_since and admission.starts_at == since and not admission.is_over(since):
        admission.starts_at = min(since, playing_since)
    is_sold = admission.is_day_plan and not wanted.again_id
    if wanted.payments and not is_sold:
        raise BadInput("nothing_to_pay", _("Only a day plan is paid for in advance."), "payments")
    _warn_of_hours(write, visit, admission, current)

    admission.house, admission.visit = write.house, visit
    lines = _spend_ticket(write, admission) if wanted.holding_id else []
    facts = {"funds": 0, "admission": admission.id, "plan": admission.plan_id}
    admission.entry = write.post(EntryKind.ADMISSION, lines, subject=visit.id, facts=facts)
    admission.save(force_insert=True)
    book = admission.holding
    admitted: Admitted = {
        "admission": str(admission.id),
        "entries": [str(admission.entry_id)],
        "tab": None,
        "price": 0,
        "change": 0,
        "left": book.left if book and book.is_tickets else None,
    }
    if is_sold:
        _sell(write, admission, wanted, admitted)
    return admission, admitted


def _on_plan(
    write: Write, member: Member, plan_id: Id, current: Sequence[Admission], since: datetime.datetime
) -> Admission:
    plan = find(plans_of(write.house), plan_id)
    if plan.is_held:
        raise BadInput("not_for_a_visit", _("Sell that plan to the member first, then use it."), "plan")
    if plan.tariff:
        if any(one.is_hourly for one in current):
            raise Conflict(
                "already_admitted", _("%(name)s is already on an hourly plan.") % {"name": member.name}
            )
        if plan.tariff.terms["per"] != Per.PERSON:
            raise Conflict("not_per_person", _("An hourly plan needs a tariff for each person."), "plan")
        hourly = _timed(write, plan, since)
        hourly.tariff_terms = plan.tariff.terms
        return hourly
    price = price_for(plan, member, open_day_date(write))
    upgraded = upgradable(current, price)
    admission = _timed(write, plan, min(since, upgraded.starts_at) if upgraded else since)
    admission.price, admission.follows = price, upgraded
    return admission


def _on_holding(
    write: Write, member: Member, holding_id: Id, current: Sequence[Admission], since: datetime.datetime
) -> Admission:
    holding = find(holdings_of(write.house), holding_id)
    if holding.member_id != member.id:
        raise BadInput("not_theirs", _("That belongs to another member."), "holding")
    _require_usable(holding, open_day_date(write))
    if any(one.holding_id == holding.id and not one.is_over(write.now) for one in current):
        message = _("%(name)s is already using %(plan)s for this visit.")
        raise Conflict("already_admitted", message % {"name": member.name, "plan": holding.name})
    admission = _timed(write, holding.plan, since)
    admission.holding, admission.name = holding, holding.name
    return admission


def _again(write: Write, member: Member, admission_id: Id) -> Admission:
    valid = [one.id for one in earlier_today(member, write.day)]
    first = find(Admission.objects.filter(pk__in=valid), admission_id)
    kept = ("plan", "holding", "name", "covers_games", "is_pass", "starts_at", "ends_at")
    again = Admission(follows=first, **{name: getattr(first, name) for name in kept})
    again.price = first.price if first.is_day_plan else 0
    return again


def _timed(write: Write, plan: Plan, since: datetime.datetime) -> Admission:
    starts_at, ends_at = hours_of(plan, write.day, since)
    return Admission(
        plan=plan,
        name=plan.name,
        covers_games=plan.covers_games,
        is_pass=plan.is_pass,
        starts_at=starts_at,
        ends_at=ends_at,
    )


def _require_usable(holding: Holding, today: datetime.date) -> None:
    if holding.is_usable_on(today):
        return
    if holding.state in (Holding.State.REFUNDED, Holding.State.CANCELLED):
        code, message = "holding_ended", _("%(plan)s has been refunded or cancelled.")
    elif holding.ends_on < today:
        code, message = "holding_expired", _("%(plan)s expired on %(last)s.")
    elif today < holding.starts_on:
        code, message = "holding_not_begun", _("%(plan)s begins on %(first)s.")
    elif holding.state == Holding.State.UNPAID:
        code, message = "holding_unpaid", _("%(plan)s has not been paid for yet.")
    else:
        code, message = "no_tickets_left", _("%(plan)s has no tickets left.")
    named = {"plan": holding.name, "first": holding.starts_on, "last": holding.ends_on}
    raise Conflict(code, message % named, "holding")


def _warn_of_hours(write: Write, visit: Visit, admission: Admission, current: Sequence[Admission]) -> None:
    if (end := admission.ends_at) and end <= max(admission.starts_at, visit.arrived_at):
        message = _("%(plan)s ended at %(time)s, so it covers no game.")
        write.warn(message % {"plan": admission.name, "time": f"{end.astimezone(write.house.zone):%H:%M}"})
    if admission.follows is None and not admission.is_hourly:
        for other in current:
            if not (other.is_hourly or other.is_over(write.now)):
                message = _("%(name)s is already on %(plan)s. This is charged as well.")
                write.warn(message % {"name": visit.name, "plan": other.name})


def _spend_ticket(write: Write, admission: Admission) -> list[Line]:
    book = admission.holding
    if not (book and book.is_tickets):
        return []
    admission.price = ticket_value(book.price, book.uses, book.left, book.owed)
    book.left, book.owed = book.left - 1, book.owed - admission.price
    book.save(update_fields=["left", "owed"])
    payer, tax_rate = str(admission.visit_id), rates_now(write).standard
    earned = Line(Ref(Kind.SALES), -admission.price, ItemKind.ADMISSION.value, "", payer, tax_rate)
    return [prepaid_leg(book, admission.price), earned]


def _sell(write: Write, admission: Admission, wanted: Wanted, admitted: Admitted) -> None:
    upgraded = admission.follows
    price = admission.price - (upgraded.price if upgraded else 0)
    if not price:
        return
    label = f"{upgraded.name} → {admission.name}" if upgraded else admission.name
    line = Charge(label, price, ItemKind.PASS if admission.is_pass else ItemKind.ADMISSION, admission.id)
    at_checkout = not (wanted.payments or wanted.on_bill)
    sale = charge(
        write, charges=[line], visit=admission.visit, payments=wanted.payments, at_checkout=at_checkout
    )
    Admission.objects.filter(pk=admission.pk).update(tab=sale["id"])
    admitted["tab"], admitted["price"], admitted["change"] = sale["id"], price, sale["change"]
    if sale["entry"]:
        admitted["entries"].append(sale["entry"])
