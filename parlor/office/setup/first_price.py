"""The one price that a salon or a rental shop is asked at set-up, so that it can trade at once."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from parlor.web.fields import MoneyField
from rules.tariffs import Per, Terms
from tables.core.features import HouseKind
from tables.prices.plans import PlanDetails, add_plan
from tables.rentals.tariffs import add_tariff
from tables.writing.path import Caller

# Named as the use cases name them, so that a refusal lands beside its field.
NAMES = ("price", "per_hour", "per")
UNIT_MINUTES = 30


def fields_for(kind: str) -> dict[str, forms.Field]:
    if kind == HouseKind.SALON:
        label = pgettext("setup", "Price of a day")
        advice = _("With tax. Half days, tickets and monthly dues can be added later.")
        return {"price": MoneyField(label=label, help_text=advice)}
    if kind == HouseKind.RENTAL:
        label = pgettext("setup", "Price of an hour")
        advice = _("With tax, charged by the half hour. Packs and student prices can be added later.")
        choices = [(Per.TABLE, pgettext("setup", "Per table")), (Per.PERSON, pgettext("setup", "Per person"))]
        return {
            "per_hour": MoneyField(label=label, help_text=advice),
            "per": forms.ChoiceField(
                label=pgettext("setup", "Charged"),
                choices=choices,
                initial=Per.TABLE,
                widget=forms.RadioSelect,
            ),
        }
    return {}


def save(owner: Caller, kind: str, answers: Mapping[str, Any]) -> None:
    if kind == HouseKind.SALON:
        add_plan(owner, kind="day", details=PlanDetails(pgettext("setup", "Day"), price=answers["price"]))
    elif kind == HouseKind.RENTAL:
        terms = Terms(Per(answers["per"]), UNIT_MINUTES, answers["per_hour"])
        add_tariff(owner, name=pgettext("setup", "Standard price"), terms=terms)
