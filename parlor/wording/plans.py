"""Plans, ticket books and terms, in words."""

import datetime
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from parlor.wording.money import money
from parlor.wording.rentals import DAY_NAMES, describe_terms
from tables.core.clock import clock_text
from tables.models import Holding, House, Offer, Plan
from tables.prices.plans import special_prices
from tables.rentals.billing import describe_length
from tables.rentals.tariffs import terms_of

ICONS = {
    Plan.Kind.DAY.value: "sun",
    Plan.Kind.HOURLY.value: "timer",
    Plan.Kind.TICKETS.value: "ticket",
    Plan.Kind.TERM.value: "calendar-check",
}


def clock_time(minute: int | None) -> str:
    return "" if minute is None else clock_text(minute)


def short_date(date: datetime.date) -> str:
    return f"{date.month}/{date.day}"


def class_names(house: House) -> dict[str, str]:
    classes = Offer.objects.filter(house=house, kind=Offer.Kind.FEE_CLASS, is_retired=False)
    return {str(id): name for id, name in classes.values_list("id", "name")}


def describe_hours(plan: Plan) -> str:
    """When it covers games. Empty if it does for the whole visit."""
    hours = ""
    if plan.opens is not None or plan.closes is not None:
        hours = pgettext("plan hours", "%(first)s–%(last)s") % {
            "first": clock_time(plan.opens),
            "last": clock_time(plan.closes),
        }
    return " / ".join(filter(None, [hours, describe_length(plan.minutes) if plan.minutes else ""]))


def describe_period(plan: Plan) -> str:
    if plan.months:
        return ngettext("%(count)s month", "%(count)s months", plan.months) % {"count": plan.months}
    return ngettext("%(count)s week", "%(count)s weeks", plan.weeks) % {"count": plan.weeks}


def describe_plan(plan: Plan, classes: Mapping[str, str]) -> Iterator[str]:
    """Everything about it but its name and usual price."""
    if plan.tariff:
        yield from describe_terms(terms_of(plan.tariff))
    if plan.kind == Plan.Kind.TICKETS:
        yield _("%(uses)s visits, within %(period)s of issue") % {
            "uses": plan.uses,
            "period": describe_period(plan),
        }
    elif plan.kind == Plan.Kind.TERM:
        yield _("Valid for %(period)s") % {"period": describe_period(plan)}
    if hours := describe_hours(plan):
        yield hours
    for one in special_prices(plan):
        if not one.fee_class or one.fee_class in classes:
            days = pgettext("between days", ", ").join(str(DAY_NAMES[day]) for day in one.days)
            yield " ".join(filter(None, [classes.get(one.fee_class), days, money(one.price)]))
    if not plan.covers_games:
        yield _("Game fees are charged as well")
    elif plan.is_pass:
        yield _("No game fee")


def holding_note(holding: Holding) -> str:
    """What a button says beside its name, such as 残り7 or 〜1/31."""
    if holding.is_tickets:
        return pgettext("tickets", "%(count)s left") % {"count": holding.left}
    return pgettext("term", "to %(date)s") % {"date": short_date(holding.ends_on)}
