"""The audit trail: who corrected, voided, approved or changed what."""

from django import forms
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from parlor.office.reports.audit_details import RULE_ACTIONS, Details
from parlor.office.reports.filters import SpanForm
from parlor.office.reports.listings import Column, Linked, Listing, cell_text, report_page, sums
from parlor.spreadsheets.writing import Row
from parlor.web.fields import MoneyField
from tables.models import AuditLine
from tables.reports.audit import AuditFilter, AuditRow, audit_rows, search_audit


class AuditForm(SpanForm):
    topic = forms.ChoiceField(
        label=pgettext_lazy("audit", "Show"), choices=AuditFilter.choices, initial=AuditFilter.NOTABLE
    )
    amount = MoneyField(label=gettext_lazy("Amount"), required=False, signed=True)
    person = forms.CharField(label=gettext_lazy("Staff or guest"), required=False, max_length=60)


@report_page("audit", AuditForm)
def audit(form: AuditForm) -> Listing:
    house, search = form.house, {name: form.cleaned_data[name] for name in ("topic", "amount", "person")}

    def rows_of(lines: list[AuditLine]) -> list[Row]:
        details = Details(house, lines)
        return [
            [
                row.line.day.date,
                row.line.at,
                _action_cell(row),
                row.about or details.rules_name(row.line),
                " / ".join(filter(None, [row.note, *details.of(row.line)])),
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
            Column(pgettext("audit", "Action"), wraps=True),
            Column(pgettext("report", "About"), wraps=True),
            Column(_("Reason or change"), wraps=True),
            *sums(_("Amount")),
            Column(pgettext("audit", "By")),
            Column(_("Approved by")),
            Column(pgettext("entry", "No."), on_page=False),
        ],
        search_audit(house, form.span, **search),
        rows_of,
        context={
            "filters": [AuditFilter(search["topic"]).label, cell_text(search["amount"]), search["person"]]
        },
    )


def _action_cell(row: AuditRow) -> Linked | str:
    if row.line.entry_id:
        return Linked(row.label, reverse("desk:entry", args=[row.line.entry_id]), True)
    if row.line.action in RULE_ACTIONS:
        return Linked(row.label, reverse("office:rules-history", args=[row.line.subject]))
    return row.label
