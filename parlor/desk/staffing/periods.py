"""The month of a time sheet and the week of a rota, as a page's `?date=` asks for them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.core.exceptions import BadRequest

from parlor.web.access import StaffRequest
from parlor.web.fields import parse_date
from tables.core.limits import YEARS
from tables.days.dates import today_in
from tables.models import RotaShift
from tables.reports.spans import Span
from tables.staffing.people import workers_of
from tables.staffing.rota import rota_between
from tables.staffing.settings import WorkCalendar


@dataclass(frozen=True)
class Period(Span):
    @property
    def earlier(self) -> str:
        return str(self.first - timedelta(1))

    @property
    def later(self) -> str:
        return str(self.last + timedelta(1))


def asked_date(request: StaffRequest) -> date:
    text = request.GET.get("date", "").strip()
    day = parse_date(text) if text else today_in(request.house)
    if day is None or day.year not in YEARS:
        raise BadRequest
    return day


def asked_month(request: StaffRequest) -> Period:
    return Period(*WorkCalendar(request.house).month(asked_date(request)))


def asked_week(request: StaffRequest) -> Period:
    first = WorkCalendar(request.house).week_start(asked_date(request))
    return Period(first, first + timedelta(6))


def rota_context(request: StaffRequest, week: Period) -> dict[str, Any]:
    """For desk/staffing/rota_table.html: a row for each person, with their shifts on each date."""
    cells: dict[object, list[RotaShift]] = defaultdict(list)
    for shift in rota_between(request.house, week.first, week.last):
        cells[shift.staff_id, shift.date].append(shift)
    rows = []
    for person in workers_of(request.house):
        days = [(day, cells[person.id, day]) for day in week.dates()]
        minutes = sum(shift.ends - shift.starts for _day, shifts in days for shift in shifts)
        if person.is_active or minutes:
            rows.append({"person": person, "days": days, "minutes": minutes})
    is_empty = not any(cells.values())
    return {"period": week, "rows": rows, "today": today_in(request.house), "is_empty": is_empty}
