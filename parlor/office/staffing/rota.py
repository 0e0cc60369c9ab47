"""Planning the week's rota, against the usual guests at each hour."""

from datetime import date
from functools import partial
from uuid import UUID

from django.http import HttpResponse
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from parlor.desk.dialogs import done, form_dialog
from parlor.desk.staffing.periods import asked_date, asked_week, rota_context
from parlor.office.administration.actions import ButtonForm
from parlor.office.staffing.access import show
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import ClockField
from parlor.web.forms import ActionForm
from tables.core.clock import clock_text
from tables.core.records import find
from tables.models import Role, RotaShift, Staff
from tables.staffing import rota
from tables.staffing.demand import hours_of_week
from tables.staffing.people import find_worker
from tables.writing.path import Caller
from tables.writing.results import Saved

SHADES = 3


class ShiftForm(ActionForm[Saved]):
    starts = ClockField(label=pgettext_lazy("staffing", "Start"))
    ends = ClockField(label=pgettext_lazy("staffing", "End"))

    def __init__(
        self, request: StaffRequest, person: Staff, day: date, shift: RotaShift | None = None
    ) -> None:
        # A new shift starts from the person's latest, since most people keep the same hours.
        like = (
            shift or RotaShift.objects.filter(staff=person, date__lte=day).order_by("date", "starts").last()
        )
        times = {name: clock_text(getattr(like, name)) for name in self.base_fields} if like else {}
        # Times that are only suggested are callables, so that a change in them does not stop the form.
        super().__init__(request, initial=times if shift else {n: partial(str, t) for n, t in times.items()})
        self.person, self.day, self.shift = person, day, shift
        self.is_removing = bool(shift) and "remove" in self.data
        self.group_titles |= dict.fromkeys(self.fields, _("After midnight, type 1:30 or 25:30"))

    def clean(self) -> None:
        if self.is_removing:
            self.errors.clear()

    def basis(self) -> object:
        return self.shift and (self.shift.starts, self.shift.ends)

    def act(self, caller: Caller) -> Saved:
        if self.shift is None:
            return rota.plan_shift(caller, staff_id=self.person.id, date=self.day, **self.cleaned_data)
        if self.is_removing:
            return rota.remove_planned_shift(caller, planned_id=self.shift.id)
        return rota.change_planned_shift(caller, planned_id=self.shift.id, **self.cleaned_data)


@staff_page(Role.MANAGER)
def week(request: StaffRequest) -> HttpResponse:
    period = asked_week(request)
    shifts = rota.rota_between(request.house, period.first - rota.DAY, period.last + rota.DAY)
    hours = hours_of_week(request.house, period.first, list(shifts))
    busiest = max([1, *(hour.guests or 0 for row in hours.values() for hour in row)])
    cover = [
        (day, [(hour, -(-SHADES * (hour.guests or 0) // busiest)) for hour in row])
        for day, row in hours.items()
    ]
    return show(request, "rota", **rota_context(request, period), cover=cover)


@staff_page(Role.MANAGER)
def add(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    return _dialog(ShiftForm(request, find_worker(request.house, staff_id), asked_date(request)))


@staff_page(Role.MANAGER)
def change(request: StaffRequest, rota_shift_id: UUID) -> HttpResponse:
    shift = find(RotaShift.objects.filter(house=request.house).select_related("staff"), rota_shift_id)
    return _dialog(ShiftForm(request, shift.staff, shift.date, shift))


@staff_page(Role.MANAGER)
def copy(request: StaffRequest) -> HttpResponse:
    return form_dialog(
        ButtonForm(request, rota.copy_rota, week=asked_week(request).first),
        lambda result: done(request, _("Shifts copied: %(count)s") % result),
        title=_("Copy last week"),
        intro=_("Anyone who already has a shift on a day keeps it, and gets no copy for that day."),
        submit=_("Copy last week"),
    )


def _dialog(form: ShiftForm) -> HttpResponse:
    return form_dialog(
        form,
        lambda result: done(form.request, _("The change is saved.")),
        "office/staffing/planned_shift.html",
        title=f"{form.person.name} · {date_format(form.day, 'n/j (D)')}",
    )
