"""The parts that plans add to the dialogs of a guest, a member and a bill."""

from typing import Any

from django import template
from django.db.models import Exists, OuterRef

from parlor.wording.plans import ICONS, holding_note
from tables.core import clock
from tables.days.opening import business_date
from tables.games.perks import has_use_for_coupon
from tables.models import Holding, Member, Tab, Visit
from tables.plans.admitting import admissions_in
from tables.plans.dues import NOTICE, unpaid_dues
from tables.plans.holdings import STANDING
from tables.plans.stamps import stamps_of
from tables.prices.plans import plans_of

register = template.Library()
MOST_PAST = 10
register.filter("holding_note", holding_note)


@register.filter
def plan_icon(kind: str) -> str:
    return ICONS[kind]


@register.inclusion_tag("desk/plans/visit_tags.html", takes_context=True)
def visit_plans(context: template.Context, visit: Visit) -> dict[str, Any]:
    """What a guest is on, and a button if their stamp card is full."""
    if visit.member is None:
        return {}
    house, now = context["request"].house, clock.now()
    stamps = stamps_of(visit.member) if house.features.plans and not visit.left_at else None
    can_redeem = stamps and stamps.is_full and has_use_for_coupon(house, visit, now)
    admissions = admissions_in(visit)
    upgraded = {one.follows_id for one in admissions}
    return {
        **_shared(context),
        "visit": visit,
        "admissions": [(one, one.is_over(now)) for one in admissions if one.id not in upgraded],
        "stamps": stamps if can_redeem else None,
    }


@register.inclusion_tag("desk/plans/member.html", takes_context=True)
def member_plans(context: template.Context, member: Member) -> dict[str, Any]:
    """A member's tickets, terms, dues and stamps, and the way to sell them more."""
    house = context["request"].house
    held = list(Holding.objects.filter(member=member).select_related("plan").order_by("-number"))
    is_on = house.features.plans
    date = business_date(house) if held else None
    current = [
        one
        for one in held
        if date and one.state in STANDING and one.ends_on >= date and (one.left or not one.is_tickets)
    ]
    return {
        **_shared(context),
        "member": member,
        "current": current,
        "past": [one for one in held if one not in current][:MOST_PAST],
        "dues": unpaid_dues(house, date, ahead=NOTICE, member=member) if date else [],
        "stamps": stamps_of(member) if is_on else None,
        "can_sell": is_on and not member.is_anonymised and any(plan.is_held for plan in plans_of(house)),
    }


@register.inclusion_tag("desk/plans/print_links.html")
def holding_printouts(tab: Tab) -> dict[str, Any]:
    """A button to print the ticket book or term that a bill paid for."""
    is_here = Exists(Visit.objects.filter(member=OuterRef("member"), left_at=None))
    return {"holdings": Holding.objects.filter(tab=tab, state=Holding.State.ACTIVE).annotate(is_here=is_here)}


def _shared(context: template.Context) -> dict[str, Any]:
    return {name: context.get(name) for name in ("day", "desk_is_closed", "request")}
