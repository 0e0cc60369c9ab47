"""The audit trail: who corrected, voided, approved or changed what."""

from contextlib import suppress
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


def _details(house: House, line: AuditLine, names: dict[UUID, str]) -> list[str]:
    """A pair is a value before and after."""
    shown = []
    for key, value in line.details.items():
        is_pair = isinstance(value, list) and len(value) == 2
        if key in UNSHOWN or (value is None or (isinstance(value, list | dict) and not is_pair)):
            continue
        label = (
            heading_label(house, key)
            if line.action == "name_accounts"
            else DETAILS.get(key, key.replace("_", " "))
        )
        shown.append(
            f"{label}: " + " → ".join(_value(key, one, names) for one in (value if is_pair else [value]))
        )
    return shown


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
