"""Tax rates, which change on a date. A business day keeps its date's rates past midnight."""

import datetime

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.models import House, Role, TaxRates
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved

USUAL_REDUCED_RATE = 8
HIGHEST_RATE = 50
FURTHEST_AHEAD = datetime.timedelta(days=3660)


def rates_on(house: House, date: datetime.date) -> TaxRates:
    changes = TaxRates.objects.filter(house=house, starts_on__lte=date).order_by("-starts_on")
    return changes.first() or TaxRates(house=house, standard=house.tax_rate, reduced=USUAL_REDUCED_RATE)


def rates_now(write: Write) -> TaxRates:
    return rates_on(write.house, write.business_date)


class ChangedTaxRates(Saved):
    starts_on: str
    standard: int
    reduced: int


@use_case("set_tax_rates", pgettext_lazy("audit", "Set tax rates"), topic=Topic.SETTINGS, role=Role.MANAGER)
def set_tax_rates(write: Write, *, starts_on: datetime.date, standard: int, reduced: int) -> ChangedTaxRates:
    """Set the tax rates from a date. Past sales and games already started keep their rates."""
    limits.checked_number(standard, "standard", least=0, most=HIGHEST_RATE)
    limits.checked_number(reduced, "reduced", least=0, most=HIGHEST_RATE)
    if reduced > standard:
        raise BadInput("above_standard", _("The reduced rate cannot be above the standard rate."), "reduced")
    today = write.business_date
    if not today <= starts_on <= today + FURTHEST_AHEAD:
        message = _("Choose a date from %(date)s, within ten years.") % {"date": today.isoformat()}
        raise BadInput("date_out_of_range", message, "starts_on")
    rates = {"standard": standard, "reduced": reduced}
    change, _created = TaxRates.objects.update_or_create(
        house=write.house, starts_on=starts_on, defaults=rates
    )
    write.details = {"starts_on": starts_on, **rates}
    return {"id": str(change.id), "starts_on": str(starts_on), "standard": standard, "reduced": reduced}


@use_case(
    "withdraw_tax_rates",
    pgettext_lazy("audit", "Withdrew a change of tax rates"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def withdraw_tax_rates(write: Write, *, rates_id: Id) -> Saved:
    change = find(TaxRates.objects.filter(house=write.house), rates_id)
    if change.starts_on <= write.business_date:
        raise Conflict("in_force", _("These rates have already taken effect. Enter new ones instead."))
    write.details = {"starts_on": change.starts_on, "standard": change.standard, "reduced": change.reduced}
    change.delete()
    return {"id": str(rates_id)}
