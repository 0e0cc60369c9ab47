"""The plans that a house offers."""

import datetime
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.plans import SpecialPrice, price_on
from rules.tariffs import DAYS, LATEST_CLOCK, MINUTES_IN_DAY, Per
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.models import House, Member, Offer, Plan, Role, Tariff
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

# The longest that tickets may last and stay outside the Payment Services Act (資金決済法).
EXEMPT_MONTHS = 6
MOST_PLANS = 100
MOST_PRICES = 24
MOST_USES = 200
MOST_MONTHS = 60
MOST_WEEKS = 260

_SHARED = ("name", "covers_games")
_BY_KIND = {
    Plan.Kind.DAY.value: ("price", "prices", "opens", "closes", "minutes", "is_pass"),
    Plan.Kind.HOURLY.value: ("tariff_id",),
    Plan.Kind.TICKETS.value: ("price", "prices", "opens", "closes", "minutes", "uses", "months"),
    Plan.Kind.TERM.value: ("price", "prices", "opens", "closes", "minutes", "months", "weeks", "renews"),
}


@dataclass(frozen=True)
class PlanDetails:
    """A plan's fields, as on `Plan`. Tickets last six months, and a term in months renews, unless told."""

    name: str
    price: int | None = None
    prices: tuple[SpecialPrice, ...] = ()
    opens: int | None = None
    closes: int | None = None
    minutes: int = 0
    tariff_id: Id | None = None
    covers_games: bool = True
    is_pass: bool = False
    uses: int = 0
    months: int | None = None
    weeks: int = 0
    renews: bool | None = None


def fields_of(kind: str) -> tuple[str, ...]:
    return (*_SHARED, *_BY_KIND[kind])


def plans_of(house: House) -> QuerySet[Plan]:
    return Plan.objects.filter(house=house, is_retired=False)


def passes_of(house: House) -> QuerySet[Plan]:
    return plans_of(house).filter(is_pass=True)


def special_prices(plan: Plan) -> list[SpecialPrice]:
    return [SpecialPrice(row["price"], tuple(row["days"]), row["fee_class"]) for row in plan.prices]


def price_for(plan: Plan, member: Member, date: datetime.date) -> int:
    if not plan.prices:
        return plan.price
    fee_class = member.fee_class
    key = str(fee_class.id) if fee_class and not fee_class.is_retired else ""
    return price_on(date, key, plan.price, special_prices(plan))


def long_validity_notice() -> str:
    return _(
        "Tickets that last over six months fall under the Payment Services Act. If more than 10 million yen "
        "of them are unused on 31 March or 30 September, in all your shops, you must notify the Local "
        "Finance Bureau and deposit half, and may not in general refund them."
    )


@use_case("add_plan", pgettext_lazy("audit", "Added a plan"), topic=Topic.SETTINGS, role=Role.MANAGER)
def add_plan(write: Write, *, kind: str, details: PlanDetails) -> Saved:
    if kind not in Plan.Kind.values:
        raise BadInput("unknown_choice", _("Choose one of the options."), "kind")
    values = _checked(write, kind, details)
    if plans_of(write.house).count() >= MOST_PLANS:
        raise Conflict("too_many_plans", _("A house has at most %(most)s plans.") % {"most": MOST_PLANS})
    plan = Plan.objects.create(house=write.house, kind=kind, position=write.house.write_count, **values)
    write.details = {"name": plan.name, "price": plan.price}
    return saved(plan)


@use_case("edit_plan", pgettext_lazy("audit", "Changed a plan"), topic=Topic.SETTINGS, role=Role.MANAGER)
def edit_plan(write: Write, *, plan_id: Id, details: PlanDetails) -> Saved:
    """Change a plan. What has been sold keeps its price, number of tickets and dates."""
    plan = find(plans_of(write.house), plan_id)
    values = _checked(write, plan.kind, details)
    write.details = {"name": [plan.name, values["name"]], "price": [plan.price, values["price"]]}
    Plan.objects.filter(pk=plan.pk).update(**values)
    return saved(plan)


@use_case("retire_plan", pgettext_lazy("audit", "Ended a plan"), topic=Topic.SETTINGS, role=Role.MANAGER)
def retire_plan(write: Write, *, plan_id: Id) -> Saved:
    """Stop selling a plan. Tickets and terms that members hold stay valid."""
    plan = find(Plan.objects.filter(house=write.house), plan_id)
    plan.is_retired = True
    plan.save(update_fields=["is_retired"])
    write.details = {"name": plan.name}
    return saved(plan)


def _checked(write: Write, kind: str, details: PlanDetails) -> dict[str, Any]:
    blank = PlanDetails("")
    for name, value in vars(details).items():
        if name not in fields_of(kind) and value and value != getattr(blank, name):
            raise BadInput("not_for_kind", _("This kind of plan does not have that."), name)
    if details.price is None and kind != Plan.Kind.HOURLY:
        raise BadInput("required", _("This cannot be left empty."), "price")
    price = limits.checked_sum(details.price or 0, "price", least=0)
    _check_hours(details)
    months = details.months or 0
    if kind == Plan.Kind.TICKETS:
        limits.checked_number(details.uses, "uses", most=MOST_USES)
        months = EXEMPT_MONTHS if details.months is None else months
        limits.checked_number(months, "months", most=MOST_MONTHS)
    elif kind == Plan.Kind.TERM:
        limits.checked_number(months, "months", least=0, most=MOST_MONTHS)
        limits.checked_number(details.weeks, "weeks", least=0, most=MOST_WEEKS)
        if bool(months) == bool(details.weeks):
            raise BadInput("months_or_weeks", _("Give a term's length in months or in weeks."), "months")
    elif kind == Plan.Kind.HOURLY:
        _check_tariff(write, details.tariff_id)
    renews = kind == Plan.Kind.TERM and (bool(months) if details.renews is None else details.renews)
    return {
        **vars(details),
        "name": limits.checked_name(details.name),
        "price": price,
        "prices": _checked_prices(write, details.prices),
        "months": months,
        "renews": renews,
    }


def _check_hours(details: PlanDetails) -> None:
    limits.checked_number(details.minutes, "minutes", least=0, most=MINUTES_IN_DAY)
    for field, minute in (("opens", details.opens), ("closes", details.closes)):
        if minute is not None:
            limits.checked_number(minute, field, least=0, most=LATEST_CLOCK)
    if details.closes is not None and details.closes <= (details.opens or 0):
        message = _("It must end after it begins. Write 25:00 for one in the morning.")
        raise BadInput("end_before_start", message, "closes")


def _check_tariff(write: Write, tariff_id: Id | None) -> None:
    if tariff_id is None:
        raise BadInput("no_tariff", _("Choose the tariff that an hourly plan charges."), "tariff_id")
    tariff = find(Tariff.objects.filter(house=write.house, is_retired=False), tariff_id)
    if tariff.terms["per"] != Per.PERSON:
        raise BadInput("not_per_person", _("An hourly plan needs a tariff for each person."), "tariff_id")


def _checked_prices(write: Write, prices: tuple[SpecialPrice, ...]) -> list[dict[str, Any]]:
    if len(prices) > MOST_PRICES:
        message = _("A plan has at most %(most)s special prices.") % {"most": MOST_PRICES}
        raise BadInput("too_many", message, "prices")
    offers = Offer.objects.filter(house=write.house, kind=Offer.Kind.FEE_CLASS)
    classes = {"", *map(str, offers.values_list("id", flat=True))} if prices else set()
    rows, taken = [], set[tuple[str, str]]()
    for one in prices:
        limits.checked_sum(one.price, "prices", least=0)
        if not set(one.days) <= set(DAYS) or one.fee_class not in classes:
            raise BadInput("unknown_choice", _("Choose one of the options."), "prices")
        if not (one.days or one.fee_class):
            raise BadInput("not_special", _("A special price needs days, a class or both."), "prices")
        cases = {(day, one.fee_class) for day in one.days or [""]}
        if cases & taken:
            raise BadInput(
                "price_repeated", _("Two special prices are for the same day and class."), "prices"
            )
        taken |= cases
        rows.append(asdict(replace(one, days=tuple(day for day in DAYS if day in one.days))))
    return rows
