"""The audit trail: who corrected, voided, approved or changed what."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

from django import forms
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from parlor.fields import NumberField
from parlor.office.reports.accounting import heading_label
from parlor.office.reports.asking import SpanForm
from parlor.office.reports.listings import Column, Linked, Listing, cell_text, numbers, report_page
from parlor.spreadsheets.writing import Row
from tables.models import AuditLine, House, Offer, Role
from tables.reports.audit import Topic, audit_rows, names_of, search_audit

DETAILS = {
    "name": gettext_lazy("Name"),
    "role": pgettext_lazy("audit", "Role"),
    "username": pgettext_lazy("audit", "Sign-in name"),
    "staff": gettext_lazy("Staff"),
    "time_zone": pgettext_lazy("audit", "Time zone"),
    "position": pgettext_lazy("audit", "Position"),
    "is_active": pgettext_lazy("audit", "Employed"),
    "is_retired": pgettext_lazy("audit", "Retired"),
    "in_service": pgettext_lazy("audit", "In use"),
    "added": pgettext_lazy("audit", "Added"),
    "removed": pgettext_lazy("audit", "Removed"),
    "kept": gettext_lazy("Kept for guests"),
    "owed": gettext_lazy("Guests' debts"),
    "kind": pgettext_lazy("entry", "Kind"),
    "discount": gettext_lazy("Discount"),
    "price": pgettext_lazy("audit", "Price"),
    "minutes": pgettext_lazy("report", "Minutes"),
    "blind": gettext_lazy("Blind counts"),
    "tolerance": gettext_lazy("Largest difference without an approval"),
    "shows_money": gettext_lazy("Show money to guests"),
    "monthly_games": gettext_lazy("Games needed for the monthly standings"),
    "yearly_games": gettext_lazy("Games needed for the yearly standings"),
    "starts_on": pgettext_lazy("dates", "From"),
    "standard": gettext_lazy("Standard rate"),
    "reduced": gettext_lazy("Reduced rate"),
    "per_hour": pgettext_lazy("audit", "Price for an hour"),
    "unit_minutes": pgettext_lazy("audit", "Billing unit in minutes"),
    "cap": pgettext_lazy("audit", "Most charged"),
    "first_game": gettext_lazy("A guest's first game"),
    "free_after_games": gettext_lazy("Free after this many games in a day"),
    "credit_limit": gettext_lazy("Credit limit for each person"),
    "crew_pay_fees": gettext_lazy("Crew pay game fees"),
    "crew_get_gifts": gettext_lazy("Crew receive yakuman gifts"),
    "crew_rebate": gettext_lazy("Crew's fee rebate for each game"),
    "dealer_rotates": gettext_lazy("The first dealer moves on by one seat each game"),
}
CHOICES = {
    "role": dict(Role.choices),
    "first_game": dict(House.FirstGame.choices),
    "kind": dict(Offer.Kind.choices),
}
# What undo keeps for itself.
UNSHOWN = {"floor", "undid", "order", "entry", "entries"}


class AuditForm(SpanForm):
    topic = forms.ChoiceField(
        label=pgettext_lazy("audit", "Show"), choices=Topic.choices, initial=Topic.NOTABLE
    )
    amount = NumberField(label=gettext_lazy("Amount"), required=False, signed=True)
    person = forms.CharField(label=gettext_lazy("Staff or guest"), required=False, max_length=60)


@report_page(AuditForm)
def audit(form: AuditForm) -> Listing:
    house, search = form.house, {name: form.cleaned_data[name] for name in ("topic", "amount", "person")}

    def rows_of(lines: list[AuditLine]) -> list[Row]:
        names = names_of(house, [_as_id(value) for line in lines for value in line.details.values()])
        return [
            [
                row.line.day.date,
                row.line.at,
                Linked(row.label, reverse("desk:entry", args=[row.line.entry_id]), True)
                if row.line.entry_id
                else row.label,
                row.about,
                " / ".join(filter(None, [row.note, *_details(house, row.line, names)])),
                row.amount,
                row.line.actor.name,
                row.line.approver and row.line.approver.name,
                row.line.entry and row.line.entry.number,
            ]
            for row in audit_rows(house, lines)
        ]

    return Listing(
        _("Audit trail"),
        [
            Column(_("Business date"), on_page=False),
            Column(_("Recorded at")),
            Column(pgettext("audit", "Action")),
            Column(pgettext("report", "About"), wraps=True),
            Column(_("Reason or change"), wraps=True),
            *numbers(_("Amount")),
            Column(pgettext("audit", "By")),
            Column(_("Approved by")),
            Column(pgettext("entry", "No."), on_page=False),
        ],
        search_audit(house, form.span, **search),
        rows_of,
        context={"filters": [Topic(search["topic"]).label, cell_text(search["amount"]), search["person"]]},
    )


def _details(house: House, line: AuditLine, names: dict[UUID, str]) -> Iterator[str]:
    for key, values in _changes(line.details):
        is_heading = line.action == "name_accounts"
        label = heading_label(house, key) if is_heading else DETAILS.get(key, key.replace("_", " "))
        yield f"{label}: " + " → ".join(_value(key, value, names) for value in values)


def _changes(details: dict[str, Any]) -> Iterator[tuple[str, list[object]]]:
    """Each plain value alone, or before and after where the line kept both and they differ."""
    if details.keys() == {"before", "after"}:
        details = {"": [details["before"], details["after"]]}
    for key, value in details.items():
        values = value if isinstance(value, list) and len(value) == 2 else [value]
        if key in UNSHOWN or values[0] == (values[1] if len(values) == 2 else None):
            continue
        if all(isinstance(one, dict) for one in values):
            inner = {name: [one.get(name) for one in values] for name in values[-1]}
            yield from _changes({name: own if len(own) == 2 else own[0] for name, own in inner.items()})
        elif not any(isinstance(one, list | dict) for one in values):
            yield key, values


def _value(key: str, value: object, names: dict[UUID, str]) -> str:
    if isinstance(value, bool):
        return pgettext("audit", "Yes") if value else pgettext("audit", "No")
    if id := _as_id(value):
        return names.get(id, "–")
    return cell_text(CHOICES.get(key, {}).get(str(value), value)) or "–"


def _as_id(value: object) -> UUID | None:
    with suppress(ValueError):
        return UUID(str(value))
    return None
