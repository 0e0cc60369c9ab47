"""How the house files its consumption tax, and when its fiscal year starts."""

import datetime
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import BadInput
from tables.core.records import one_or_none
from tables.models import AccountingSettings, House, Role
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved


class TaxMethod(models.TextChoices):
    STANDARD = "standard", pgettext_lazy("tax method", "Standard")
    SIMPLIFIED = "simplified", pgettext_lazy("tax method", "Simplified")
    EXEMPT = "exempt", pgettext_lazy("tax method", "Exempt")


@dataclass(frozen=True)
class Change:
    """`starts_on` is None for the method that the house began with."""

    starts_on: datetime.date | None
    tax_method: TaxMethod


@dataclass(frozen=True)
class Filing:
    first_month: int
    # The earliest first.
    changes: list[Change]

    def method_on(self, date: datetime.date) -> TaxMethod:
        return [one for one in self.changes if (one.starts_on or date) <= date][-1].tax_method

    def year_of(self, date: datetime.date) -> int:
        """The calendar year in which the date's fiscal year began."""
        return date.year - (date.month < self.first_month)


def filing_of(house: House) -> Filing:
    row = one_or_none(AccountingSettings.objects.filter(house=house)) or AccountingSettings()
    methods = sorted({"": TaxMethod.STANDARD, **row.tax_methods}.items())
    return Filing(
        row.first_month,
        [Change(datetime.date.fromisoformat(on) if on else None, TaxMethod(how)) for on, how in methods],
    )


@use_case(
    "set_accounting_settings",
    pgettext_lazy("audit", "Set the tax method and fiscal year"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def set_accounting_settings(
    write: Write, *, tax_method: str, starts_on: datetime.date | None = None, first_month: int | None = None
) -> Saved:
    """The method holds from `starts_on`, or for all dates without one. It replaces any later change."""
    if tax_method not in TaxMethod.values:
        raise BadInput("unknown_choice", _("There is no such tax method."), "tax_method")
    if starts_on:
        limits.checked_date(starts_on, "starts_on")
    before = filing_of(write.house)
    month = before.first_month if first_month is None else first_month
    limits.checked_number(month, "first_month", most=12)
    start = str(starts_on or "")
    known = {str(one.starts_on or ""): one.tax_method.value for one in before.changes}
    methods = {**{on: how for on, how in known.items() if on < start}, start: str(tax_method)}
    AccountingSettings.objects.update_or_create(
        house=write.house, defaults={"first_month": month, "tax_methods": methods}
    )
    write.details = {
        "tax_method": [before.changes[-1].tax_method, tax_method],
        "starts_on": starts_on,
        "first_month": [before.first_month, month],
    }
    return saved(write.house)
