"""Adding and retiring fee classes and coupons, and time passes, which are day plans."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import BadInput
from tables.core.records import Id, as_uuid, find
from tables.houses.profiles import house_rates
from tables.models import Offer, Plan, Role
from tables.prices.free_games import coupon_warnings
from tables.prices.plans import PlanDetails, add_plan, passes_of, retire_plan
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

PASS = "pass"


@use_case(
    "add_offer", pgettext_lazy("audit", "Added a discount or pass"), topic=Topic.SETTINGS, role=Role.MANAGER
)
def add_offer(
    write: Write, *, kind: str, name: str, discount: int = 0, price: int = 0, minutes: int = 0
) -> Saved:
    """A class or coupon takes `discount` off a game fee. A pass frees games begun within `minutes`."""
    if kind == PASS:
        limits.checked_number(minutes, "minutes")
        details = PlanDetails(name, price, minutes=minutes, is_pass=True)
        return add_plan(write, kind=Plan.Kind.DAY, details=details)
    if kind not in Offer.Kind.values:
        raise BadInput("unknown_choice", _("Choose one of the options."), "kind")
    offer = Offer(house=write.house, kind=kind, name=limits.checked_name(name))
    # A class may exist only to choose a plan's price.
    offer.discount = limits.checked_sum(discount, "discount", least=int(kind != Offer.Kind.FEE_CLASS))
    write.warn(*coupon_warnings([offer], [one.rate for one in house_rates(write.house).values()]))
    offer.save(force_insert=True)
    write.details = {"kind": kind, "discount": offer.discount}
    return saved(offer)


@use_case(
    "retire_offer",
    pgettext_lazy("audit", "Ended a discount or pass"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def retire_offer(write: Write, *, offer_id: Id) -> Saved:
    if passes_of(write.house).filter(pk=as_uuid(offer_id)).exists():
        return retire_plan(write, plan_id=offer_id)
    offer = find(Offer.objects.filter(house=write.house), offer_id)
    offer.is_retired = True
    offer.save(update_fields=["is_retired"])
    return saved(offer)
