"""Hourly wages, who may see them, and how hours are counted."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from parlor.office.administration.actions import ButtonForm, saving_dialog
from parlor.office.staffing.access import show, wages_page
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import MoneyField, NumberField, TypedDateField
from parlor.web.forms import ActionForm
from parlor.wording.money import money
from rules.hours import WEEKLY_HOURS
from tables.core.records import find
from tables.days.dates import today_in
from tables.models import Role, Staff, StaffingSettings, Wage
from tables.staffing.people import find_worker, named_managers, set_wage_access, workers_of
from tables.staffing.settings import WorkCalendar, set_staffing_settings
from tables.staffing.wages import Wages, set_wage, withdraw_wage
from tables.writing.path import Caller
from tables.writing.results import Saved


class WageForm(ActionForm[Saved]):
    hourly = MoneyField(label=gettext_lazy("Hourly wage"), autofocus=True)
    starts_on = TypedDateField(
        label=gettext_lazy("Applies from"),
        help_text=gettext_lazy("Earlier days keep the wage that they had."),
    )

    def __init__(self, request: StaffRequest, person: Staff) -> None:
        first = WorkCalendar(request.house).month(today_in(request.house))[0]
        super().__init__(request, initial={"starts_on": first})
        self.person = person

    def act(self, caller: Caller) -> Saved:
        return set_wage(caller, staff_id=self.person.id, **self.cleaned_data)


class CountingForm(ActionForm[Saved]):
    cutoff_day = NumberField(
        label=gettext_lazy("The time sheet's month ends on"),
        required=False,
        help_text=gettext_lazy("A day such as 15 or 20. Leave it empty for the end of the month."),
    )
    week_starts = forms.TypedChoiceField(
        label=gettext_lazy("The week starts on"), choices=list(WEEKDAYS.items()), coerce=int
    )
    weekly_hours = forms.TypedChoiceField(
        label=pgettext_lazy("input", "Hours in a week"),
        choices=[(hours, hours) for hours in WEEKLY_HOURS],
        coerce=int,
        widget=forms.RadioSelect,
        help_text=gettext_lazy("44 is allowed only with fewer than ten workers."),
    )
    starts_on = TypedDateField(
        label=gettext_lazy("Applies from"),
        help_text=gettext_lazy("Earlier days stay as they were counted. This replaces any later change."),
    )

    def __init__(self, request: StaffRequest) -> None:
        calendar, today = WorkCalendar(request.house), today_in(request.house)
        initial = {name: getattr(calendar.current, name) for name in self.base_fields}
        super().__init__(request, initial={**initial, "starts_on": calendar.month(today)[0]})

    def act(self, caller: Caller) -> Saved:
        return set_staffing_settings(caller, **self.cleaned_data)


@wages_page
def everyone(request: StaffRequest) -> HttpResponse:
    house, today, wages = request.house, today_in(request.house), Wages(request.house)
    history = list(
        Wage.objects.filter(house=house).select_related("author").order_by("-starts_on", "-set_at")
    )
    people, calendar = list(workers_of(house)), WorkCalendar(house)
    rows = [
        (person, wages.hourly(person, today), [wage for wage in history if wage.staff_id == person.id])
        for person in people
    ]
    return show(
        request,
        "wages",
        rows=[row for row in rows if row[0].is_active or row[2]],
        managers=[person for person in people if person.is_active and person.role == Role.MANAGER],
        named=list(named_managers(house)),
        is_owner=request.staff.holds(Role.OWNER),
        counting=_in_words(calendar.current),
        changes=[(one.starts_on, _in_words(one)) for one in reversed(calendar.changes)],
    )


@wages_page
def set_one(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    person = find_worker(request.house, staff_id)
    return saving_dialog(WageForm(request, person), person.name)


@wages_page
def withdraw(request: StaffRequest, wage_id: UUID) -> HttpResponse:
    wage = find(Wage.objects.filter(house=request.house).select_related("staff"), wage_id)
    return saving_dialog(
        ButtonForm(request, withdraw_wage, wage_id=wage.id),
        f"{wage.staff.name} · {money(wage.hourly)} · {wage.starts_on:%Y/%m/%d}",
        intro=_("For a wage entered by mistake. The one before it applies again."),
        submit=_("Withdraw the wage"),
        is_dangerous=True,
    )


@wages_page
def counting(request: StaffRequest) -> HttpResponse:
    return saving_dialog(CountingForm(request), _("How hours are counted"))


@staff_page(Role.OWNER)
def access(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    person, is_named = find_worker(request.house, staff_id), "named" in request.GET
    return saving_dialog(
        ButtonForm(request, set_wage_access, staff_id=person.id, is_named=is_named),
        person.name,
        intro=_("They will see and change everyone's wages, and the staff register.")
        if is_named
        else _("They will see hours, but no wages and no register."),
        submit=_("Let them see and edit") if is_named else _("Hide them"),
    )


def _in_words(settings: StaffingSettings) -> list[tuple[str, object]]:
    return [
        (_("The time sheet's month ends on"), settings.cutoff_day or _("The last day")),
        (_("The week starts on"), WEEKDAYS[settings.week_starts]),
        (pgettext("input", "Hours in a week"), settings.weekly_hours),
    ]
