"""The monthly time sheets, their exports for a payroll service, and advances."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from parlor.desk.dialogs import done, form_dialog
from parlor.desk.handovers import handover_preview
from parlor.desk.staffing.periods import asked_month
from parlor.office.reports.listings import file_name
from parlor.office.staffing.access import show, wages_page
from parlor.spreadsheets.writing import Row, spreadsheet_response
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import MoneyField
from parlor.web.forms import ActionForm
from parlor.wording.books import MEASURES
from parlor.wording.staffing import TOTALS, shift_time
from tables.core.clock import clock_text
from tables.models import Role, Staff
from tables.reports.spans import Span
from tables.reports.staff_money import StaffMoney, staff_money
from tables.staffing.advances import pay_advance
from tables.staffing.cards import cards_lacking_clock_out
from tables.staffing.people import find_worker, sees_wages
from tables.staffing.register import entries_of
from tables.staffing.time_sheets import TimeSheet, time_sheets, total_cost
from tables.staffing.wages import Wages
from tables.writing.blind_counts import counts_blind
from tables.writing.path import Caller
from tables.writing.results import Posted

LENGTHS = ("worked", "night", "overtime", "long_overtime", "missing_break")
BESIDE = ("advances", "out", "rebate")


class AdvanceForm(ActionForm[Posted]):
    preview_template = "desk/handover_preview.html"
    amount = MoneyField(label=gettext_lazy("Amount"), autofocus=True)
    note = forms.CharField(label=gettext_lazy("Note"), required=False)

    def __init__(self, request: StaffRequest, person: Staff) -> None:
        super().__init__(request)
        self.person = person

    def preview(self) -> dict[str, Any]:
        return handover_preview(self) if self.so_far("amount") else {}

    def act(self, caller: Caller) -> Posted:
        amount, note = self.so_far("amount"), self.so_far("note") or ""
        return pay_advance(caller, staff_id=self.person.id, amount=amount, note=note)


@staff_page(Role.MANAGER)
def everyone(request: StaffRequest) -> HttpResponse:
    month = asked_month(request)
    sheets = time_sheets(request.house, month.first, month.last)
    wages, money = _wages_seen(request), _money_seen(request, month)
    total: Counter[str] = Counter()
    for sheet in sheets:
        total.update(sheet.totals)
    return show(
        request,
        "time_sheets",
        period=month,
        rows=[(sheet, sheet.cost(wages) if wages else None, money.get(sheet.staff.id)) for sheet in sheets],
        total=total,
        cost=total_cost(sheets, wages) if wages else None,
        beside=[name for name in BESIDE if any(getattr(one, name) for one in money.values())],
        to_mend=cards_lacking_clock_out(request.house),
    )


@staff_page(Role.MANAGER)
def one_person(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    month, wages = asked_month(request), _wages_seen(request)
    [sheet] = time_sheets(request.house, month.first, month.last, find_worker(request.house, staff_id))
    money = _money_seen(request, month).get(staff_id)
    cost = sheet.cost(wages) if wages else None
    return show(request, "time_sheet", period=month, sheet=sheet, cost=cost, money=money)


@staff_page(Role.MANAGER)
def advance(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    person = find_worker(request.house, staff_id)
    return form_dialog(
        AdvanceForm(request, person),
        lambda result: done(request, _("Recorded.")),
        title=f"{person.name} · {_('Pay an advance')}",
        intro=_("It leaves the drawer, and is owed until they repay it. It is never deducted from wages."),
        submit=_("Record"),
    )


@wages_page
def export_totals(request: StaffRequest, format: str) -> HttpResponseBase:
    """A row for each person, with no total, which a payroll service would take for one more."""
    month, wages = asked_month(request), Wages(request.house)
    money, names = _money_seen(request, month), _names(request)
    beside = () if counts_blind(request.staff) else BESIDE

    def row(sheet: TimeSheet) -> Row:
        totals, cost, own = sheet.totals, sheet.cost(wages), money.get(sheet.staff.id, StaffMoney())
        return [
            *(*names[sheet.staff.id], month.first, month.last, totals["days_worked"]),
            *(clock_text(totals[name]) for name in LENGTHS),
            *(totals[name] for name in LENGTHS),
            totals["missing_clock_outs"],
            wages.hourly(sheet.staff, month.last),
            None if cost.unpriced_days else cost.amount,
            *(getattr(own, name) for name in beside),
        ]

    header = [
        *(*_name_titles(), pgettext("dates", "From"), pgettext("dates", "To"), str(TOTALS["days_worked"])),
        *(str(TOTALS[name]) for name in LENGTHS),
        *map(_in_minutes, LENGTHS),
        *(str(TOTALS["missing_clock_outs"]), _("Hourly wage"), _("Estimated cost")),
        *(_("%(name)s (not deducted)") % {"name": MEASURES[f"crew_{name}"]} for name in beside),
    ]
    sheets = time_sheets(request.house, month.first, month.last)
    rows = [row(sheet) for sheet in sheets if sheet.days or sheet.staff.id in money]
    return spreadsheet_response(file_name(_("Time sheets"), month), header, rows, format)


@wages_page
def export_days(request: StaffRequest, format: str) -> HttpResponseBase:
    month, wages, names = asked_month(request), Wages(request.house), _names(request)

    def rows(sheet: TimeSheet) -> Iterator[Row]:
        for day in sheet.days:
            if not (cards := [card for card in day.cards if not card.is_void]):
                continue
            minutes = {**vars(day.hours), "long_overtime": day.long_overtime}
            yield [
                *(*names[sheet.staff.id], day.date),
                *(shift_time(cards[0].started_at, cards[0]), shift_time(cards[-1].ended_at, cards[0])),
                *(minutes[name] for name in ("breaks", *LENGTHS)),
                sum(card.lacks_clock_out for card in cards),
                wages.hourly(sheet.staff, day.date),
            ]

    header = [
        *(*_name_titles(), pgettext("staffing", "Date"), _("Clock in"), _("Clock out")),
        _("%(name)s (minutes)") % {"name": pgettext("input", "Breaks")},
        *map(_in_minutes, LENGTHS),
        *(str(TOTALS["missing_clock_outs"]), _("Hourly wage")),
    ]
    days = [row for sheet in time_sheets(request.house, month.first, month.last) for row in rows(sheet)]
    return spreadsheet_response(file_name(_("Hours by day"), month), header, days, format)


def _wages_seen(request: StaffRequest) -> Wages | None:
    return Wages(request.house) if sees_wages(request.staff) else None


def _money_seen(request: StaffRequest, month: Span) -> dict[UUID, StaffMoney]:
    """Someone who counts blind gets no figure from the books."""
    return {} if counts_blind(request.staff) else staff_money(request.house, month)


def _names(request: StaffRequest) -> dict[UUID, tuple[str, str]]:
    entries = entries_of(request.house)
    return {one.staff_id: (one.payroll_code, one.legal_name or one.staff.name) for one in entries}


def _name_titles() -> tuple[str, str]:
    return _("Employee number"), pgettext("staff register", "Name")


def _in_minutes(name: str) -> str:
    return _("%(name)s (minutes)") % {"name": TOTALS[name]}
