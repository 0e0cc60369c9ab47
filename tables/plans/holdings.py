"""Ticket books and terms: selling and refunding them, and following what happens to their bills."""

import datetime
from collections.abc import Sequence

from django.db.models import Max, QuerySet, Sum
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.plans import last_day
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find, one_or_none
from tables.core.yen import yen
from tables.members.register import find_member
from tables.models import Holding, House, Item, Member, Plan
from tables.models.sales import ItemKind
from tables.prices.plans import plans_of, price_for
from tables.sales.events import Event, listen
from tables.sales.paying import CASH, Payment
from tables.sales.refunds import Refund, refund_sale
from tables.sales.selling import charge
from tables.sales.tabs import Charge
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved

STANDING = (Holding.State.UNPAID, Holding.State.ACTIVE)
FURTHEST_START = datetime.timedelta(days=366)


def holdings_of(house: House) -> QuerySet[Holding]:
    return Holding.objects.filter(house=house).select_related("member", "plan")


def current_holdings(member: Member, date: datetime.date) -> list[Holding]:
    """What a member holds that has not ended or been used up, soonest to end first."""
    held = Holding.objects.filter(member=member, state__in=STANDING, ends_on__gte=date)
    return [one for one in held.select_related("plan") if one.left or not one.is_tickets]


def unused_books(house: House) -> QuerySet[Holding]:
    return holdings_of(house).filter(state=Holding.State.ACTIVE, left__gt=0)


def open_day_date(write: Write) -> datetime.date:
    date = write.require_open_day().date
    assert date
    return date


def next_start(member: Member, plan: Plan, today: datetime.date) -> datetime.date:
    """A term follows on from the member's last one, unless that would leave it over before today."""
    terms = Holding.objects.filter(member=member, plan=plan, state__in=STANDING, uses=0)
    last = terms.order_by("ends_on").last()
    if last is None or (last.ends_on < today and not last.renews):
        return today
    start = last.ends_on + datetime.timedelta(days=1)
    return start if last_day(start, months=plan.months, weeks=plan.weeks) >= today else today


class SoldPlan(Saved):
    tab: str
    entry: str | None
    total: int
    change: int
    left: int | None
    starts_on: str
    ends_on: str


@use_case("sell_plan", pgettext_lazy("audit", "Sold tickets or a term"))
def sell_plan(
    write: Write,
    *,
    member_id: Id,
    plan_id: Id,
    payments: Sequence[Payment] = (),
    starts_on: datetime.date | None = None,
) -> SoldPlan:
    """Sell a ticket book, or sell or renew a term. Without `payments`, its bill stays open."""
    member, plan = find_member(write, member_id), find(plans_of(write.house), plan_id)
    if not plan.is_held:
        raise BadInput("not_held", _("That plan is for one visit. Choose it at check-in."), "plan")
    today = open_day_date(write)
    starts_on = _checked_start(write, member, plan, starts_on, today)
    numbers = Holding.objects.filter(house=write.house).aggregate(last=Max("number", default=0))
    holding = Holding.objects.create(
        house=write.house,
        number=numbers["last"] + 1,
        member=member,
        plan=plan,
        name=plan.name,
        price=price_for(plan, member, today),
        uses=plan.uses,
        left=plan.uses,
        starts_on=starts_on,
        ends_on=last_day(starts_on, months=plan.months, weeks=plan.weeks),
        renews=plan.renews,
    )
    if holding.is_tickets:
        line = Charge(plan.name, holding.price, ItemKind.TICKETS, holding.id)
    else:
        label = f"{plan.name} {holding.starts_on:%Y/%m/%d}–{holding.ends_on:%Y/%m/%d}"
        line = Charge(label, holding.price, ItemKind.ADMISSION, holding.id)
    sale = charge(write, charges=[line], member=member, payments=payments or _free(holding.price))
    Holding.objects.filter(pk=holding.pk).update(tab=sale["id"])
    write.details |= {"name": plan.name, "amount": holding.price}
    return {
        "id": str(holding.id),
        "tab": sale["id"],
        "entry": sale["entry"],
        "total": sale["total"],
        "change": sale["change"],
        "left": holding.left if holding.is_tickets else None,
        "starts_on": str(holding.starts_on),
        "ends_on": str(holding.ends_on),
    }


def earned(book: Holding) -> int:
    """What its used tickets have earned."""
    used = book.admissions.filter(is_cancelled=False)
    return int(used.aggregate(sum=Sum("price", default=0))["sum"])


def refundable(holding: Holding) -> int:
    """What unused tickets were sold for, or what is still paid of a term."""
    if holding.state != Holding.State.ACTIVE:
        return 0
    return holding.owed if holding.is_tickets else Item.objects.get(tab=holding.tab, source=holding.id).kept


@use_case("refund_holding", pgettext_lazy("audit", "Refunded tickets or a term"), topic=Topic.VOIDS)
def refund_holding(write: Write, *, holding_id: Id, reason: str, first: str = CASH) -> Refund:
    """Give back all that is `refundable`, which ends it. A smaller sum is refunded from its bill."""
    holding = find(holdings_of(write.house), holding_id)
    if not (amount := refundable(holding)):
        raise Conflict("nothing_to_refund", _("Nothing of this is left to refund."))
    assert holding.tab_id
    return refund_sale(write, tab_id=holding.tab_id, reason=reason, amount=amount, first=first)


@listen(ItemKind.TICKETS, ItemKind.ADMISSION)
def follow_bill(write: Write, item: Item, event: Event, amount: int) -> None:
    holding = one_or_none(Holding.objects.filter(pk=item.source)) if item.source else None
    if holding is None or event == Event.DISCOUNTED:
        return
    if event == Event.PAID:
        holding.state = Holding.State.ACTIVE
        holding.owed = item.kept - earned(holding) if holding.is_tickets else 0
    elif event in (Event.UNPAID, Event.CANCELLED):
        _require_may_undo(holding, event)
        holding.state = Holding.State.UNPAID if event == Event.UNPAID else Holding.State.CANCELLED
        holding.owed = 0
    elif holding.state == Holding.State.UNPAID:
        if holding.is_tickets and event == Event.REFUNDED and earned(holding):
            raise Conflict("not_paid", _("%(plan)s has not been paid for yet.") % {"plan": holding.name})
    else:
        _refund(holding, item, amount if event == Event.REFUNDED else -amount)
    holding.save(update_fields=["state", "owed"])


def _free(price: int) -> list[Payment]:
    return [] if price else [Payment()]


def _checked_start(
    write: Write, member: Member, plan: Plan, starts_on: datetime.date | None, today: datetime.date
) -> datetime.date:
    if plan.kind == Plan.Kind.TICKETS:
        if starts_on not in (None, today):
            raise BadInput("issued_today", _("Tickets are dated the day that they are sold."), "starts_on")
        return today
    if starts_on is None:
        return next_start(member, plan, today)
    if abs(starts_on - today) > FURTHEST_START:
        raise BadInput("date_out_of_range", _("Choose a date within a year of today."), "starts_on")
    ends_on = last_day(starts_on, months=plan.months, weeks=plan.weeks)
    same = Holding.objects.filter(member=member, plan=plan, state__in=STANDING)
    for other in same.filter(starts_on__lte=ends_on, ends_on__gte=starts_on):
        message = _("%(name)s already has this from %(first)s to %(last)s.")
        write.warn(message % {"name": member.name, "first": other.starts_on, "last": other.ends_on})
    return starts_on


def _require_may_undo(holding: Holding, event: Event) -> None:
    if holding.state == Holding.State.LAPSED:
        raise _lapsed()
    if event == Event.CANCELLED and holding.admissions.filter(is_cancelled=False).exists():
        message = _("%(plan)s has been used for a visit. Undo that first, or refund what is left.")
        raise Conflict("plan_used", message % {"plan": holding.name})


def _refund(holding: Holding, item: Item, amount: int) -> None:
    """A negative `amount` is a refund that has been undone."""
    if holding.state == Holding.State.LAPSED:
        raise _lapsed()
    if holding.is_tickets:
        if amount > holding.owed:
            message = _("Used tickets cannot be refunded. Those that are left come to %(amount)s.")
            raise Conflict("tickets_used", message % {"amount": yen(holding.owed)}, "amount")
        holding.owed -= amount
    is_ended = not (holding.owed if holding.is_tickets else item.kept)
    holding.state = Holding.State.REFUNDED if is_ended else Holding.State.ACTIVE


def _lapsed() -> Conflict:
    return Conflict("tickets_lapsed", _("These tickets have expired. Reverse their expiry first."))
