"""A member's tickets, terms and stamps, and what they can check themselves in on."""

from typing import Any

from tables.core import clock
from tables.days.dates import today_in
from tables.days.opening import current_day
from tables.kiosks.checking_in import own_choices
from tables.models import House, Member, Plan, Visit
from tables.plans.admitting import admissions_in
from tables.plans.holdings import current_holdings
from tables.plans.stamps import stamps_of


def own_plans(house: House, member: Member, visit: Visit | None) -> dict[str, Any]:
    stamps = stamps_of(member) if house.features.plans else None
    if not Plan.objects.filter(house=house).exists():
        return {"stamps": stamps}
    day = current_day(house)
    admissions = admissions_in(visit) if visit else []
    return {
        "holdings": current_holdings(member, day.date or today_in(house)),
        "stamps": stamps,
        "admission": admissions[-1] if admissions else None,
        "own_choices": [] if visit else own_choices(house, day, member, clock.now()),
    }
