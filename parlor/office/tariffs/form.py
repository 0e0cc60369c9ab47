"""The tariff editor, with its live example."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from parlor.desk.rentals.moments import moment_in, today
from parlor.web.access import StaffRequest
from parlor.web.fields import ClockField, MoneyField, NumberField, TypedDateField, TypedTimeField
from parlor.web.forms import ActionForm
from parlor.wording.rentals import DAY_NAMES, PER, explain
from rules.tariffs import MINUTES_IN_DAY, Band, Pack, Per, PriceClass, Terms
from rules.tariffs.ceiling import excess_of
from tables.core.clock import clock_text
from tables.core.errors import BadInput
from tables.models import Tariff
from tables.prices.tax import rates_on
from tables.rentals import tariffs
from tables.rentals.billing import describe_length
from tables.writing.path import Caller
from tables.writing.results import Saved

SPARE_ROWS = 6
EXAMPLE_HOURS = (1, 2, 3, 4, 5, 6, 8, 12)
EXAMPLE_FIELDS = ("example_date", "example_time", "example_until", "example_people")
# The columns that are required once anything is typed in a row.
NEEDED = {"bands": ("from", "to", "per_hour"), "packs": ("minutes", "price"), "classes": ("name",)}


def _columns(kind: str) -> dict[str, forms.Field]:
    if kind == "bands":
        return {
            "from": ClockField(label=pgettext("tariff", "From")),
            "to": ClockField(label=pgettext("tariff", "Until")),
            "per_hour": MoneyField(label=_("Price for an hour")),
            "days": forms.MultipleChoiceField(
                label=_("Days (none means every day)"),
                choices=list(DAY_NAMES.items()),
                widget=forms.CheckboxSelectMultiple,
            ),
        }
    if kind == "packs":
        return {
            "minutes": NumberField(label=_("Length in minutes")),
            "price": MoneyField(label=_("Pack price")),
        }
    return {
        "name": forms.CharField(label=_("Name of the class")),
        "off_per_hour": MoneyField(label=_("Off each hour")),
        "percent_off": NumberField(label=_("Percent off the charge")),
    }


class TariffForm(ActionForm[Saved]):
    """A row's fields are named as in the use case's errors, such as `bands.0.to`."""

    preview_template = "office/tariffs/example.html"

    name = forms.CharField(label=gettext_lazy("Name of the tariff"))
    per = forms.ChoiceField(
        label=gettext_lazy("Prices are"),
        choices=list(PER.items()),
        widget=forms.RadioSelect,
        initial=Per.TABLE,
    )
    per_hour = MoneyField(label=gettext_lazy("Price for an hour"))
    unit_minutes = NumberField(label=gettext_lazy("Billing unit in minutes"), initial=30)
    grace_minutes = NumberField(label=gettext_lazy("Grace in minutes"), required=False)
    minimum = MoneyField(label=gettext_lazy("Minimum charge"), required=False)
    cap = MoneyField(label=gettext_lazy("Most to pay"), required=False)
    example_date = TypedDateField(label=pgettext_lazy("rental", "Date"), required=False)
    example_people = NumberField(label=pgettext_lazy("rental", "People"), required=False, initial=4)
    example_time = TypedTimeField(label=pgettext_lazy("tariff", "From"), required=False, initial="18:00")
    example_until = TypedTimeField(label=pgettext_lazy("tariff", "Until"), required=False, initial="22:00")

    def __init__(self, request: StaffRequest, tariff: Tariff | None) -> None:
        super().__init__(request, initial={"example_date": today})
        self.tariff = tariff
        if tariff:
            self.initial.update(_as_typed(tariff))
        self.row_counts = {kind: self._row_count(kind) for kind in NEEDED}
        for kind, count in self.row_counts.items():
            for index in range(count):
                for column, field in _columns(kind).items():
                    field.required = False
                    if column != "days":
                        # The stylesheet detects empty rows by their placeholders, and shows only one.
                        field.widget.attrs["placeholder"] = " "
                    self.fields[f"{kind}.{index}.{column}"] = field

    def rows(self) -> dict[str, list[list[forms.BoundField]]]:
        return {
            kind: [[self[f"{kind}.{index}.{column}"] for column in _columns(kind)] for index in range(count)]
            for kind, count in self.row_counts.items()
        }

    def clean(self) -> None:
        for name in EXAMPLE_FIELDS:
            self.errors.pop(name, None)
        for name in self._missing():
            if not self.has_error(name):
                self.add_error(name, _("This cannot be left empty."))

    def act(self, caller: Caller) -> Saved:
        name, terms = self.cleaned_data["name"], self._terms()
        if self.tariff:
            return tariffs.edit_tariff(caller, tariff_id=self.tariff.id, name=name, terms=terms)
        return tariffs.add_tariff(caller, name=name, terms=terms)

    def refuse(self, field: str | None, message: str) -> None:
        """Map the error to the right row: the use case numbers only the rows that were filled in."""
        kind, *place = (field or "").split(".")
        if place:
            field = f"{kind}.{list(self._filled(kind))[int(place[0])]}.{place[1]}"
        super().refuse(field, message)

    def preview(self) -> dict[str, Any]:
        start, until = moment_in(self, "example_date", "example_time"), self.so_far("example_until")
        is_wrong = any(self[name].value() and self.so_far(name) is None for name in self.fields)
        basics = [self.so_far(name) for name in ("per", "per_hour", "unit_minutes")]
        if is_wrong or None in (start, until, *basics) or list(self._missing()):
            return {"problem": _("Fill in the prices to see an example.")}
        assert start
        end = datetime.combine(start.date(), until, start.tzinfo)
        people = self.so_far("example_people") or 4
        try:
            terms = tariffs.checked_terms(self._terms())
            bill = tariffs.quote(self.house, terms, start, end + timedelta(days=end <= start), people)
        except BadInput as refusal:
            return {"problem": refusal.message}

        def totals(hours: int) -> list[int]:
            names = ("", *(price_class.name for price_class in terms.classes))
            end = start + timedelta(hours=hours)
            return [tariffs.quote(self.house, terms, start, end, people, name).total for name in names]

        return {
            "bill": explain(bill, [""] * len(bill.shares)),
            "classes": terms.classes,
            "ladder": [(describe_length(hours * 60), totals(hours)) for hours in EXAMPLE_HOURS],
            "excess": excess_of(terms, rates_on(self.house, today()).standard),
        }

    def _row_count(self, kind: str) -> int:
        """How many rows to show.

        It includes any that another screen has added, so that saving cannot drop them.
        """
        names = [f"{kind}.{index}.{NEEDED[kind][0]}" for index in range(tariffs.MOST_ROWS)]
        stored, sent = (sum(name in known for name in names) for known in (self.initial, self.data))
        return max(stored, sent) if self.is_bound else min(stored + SPARE_ROWS, tariffs.MOST_ROWS)

    def _filled(self, kind: str) -> dict[int, dict[str, Any]]:
        columns = list(_columns(kind))
        rows = {
            index: {column: self.so_far(f"{kind}.{index}.{column}") for column in columns}
            for index in range(self.row_counts[kind])
        }
        return {
            index: row for index, row in rows.items() if any(v not in (None, "", []) for v in row.values())
        }

    def _missing(self) -> Iterator[str]:
        for kind, columns in NEEDED.items():
            for index, row in self._filled(kind).items():
                yield from (f"{kind}.{index}.{column}" for column in columns if row[column] in (None, ""))

    def _terms(self) -> Terms:
        bands, packs, classes = (self._filled(kind).values() for kind in NEEDED)
        return Terms(
            per=Per(self.so_far("per")),
            unit_minutes=self.so_far("unit_minutes"),
            per_hour=self.so_far("per_hour"),
            bands=tuple(
                Band(
                    row["from"],
                    row["to"] or MINUTES_IN_DAY,
                    row["per_hour"],
                    tuple(row["days"]),
                )
                for row in bands
            ),
            packs=tuple(Pack(**row) for row in packs),
            cap=self.so_far("cap"),
            minimum=self.so_far("minimum") or 0,
            grace_minutes=self.so_far("grace_minutes") or 0,
            classes=tuple(
                PriceClass(row["name"], row["off_per_hour"] or 0, row["percent_off"] or 0) for row in classes
            ),
        )


def _as_typed(tariff: Tariff) -> dict[str, Any]:
    typed = {"name": tariff.name, **asdict(tariffs.terms_of(tariff))}
    for band in typed["bands"]:
        band["from"], band["to"] = clock_text(band.pop("start")), clock_text(band.pop("end"))
    for kind in NEEDED:
        for index, row in enumerate(typed.pop(kind)):
            typed |= {f"{kind}.{index}.{column}": value for column, value in row.items()}
    return typed
