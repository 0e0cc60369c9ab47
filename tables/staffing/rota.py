"""The weekly rota: who is to work when."""

from datetime import date, timedelta

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.tariffs import MINUTES_IN_DAY
from tables.core import limits
from tables.core.clock import clock_text
from tables.core.errors import BadInput, Conflict
from tables.core.limits import checked_date
from tables.core.records import Id, find
from tables.models import House, Role, RotaShift
from tables.staffing.people import workers_of
from tables.staffing.settings import WorkCalendar
from tables.writing.path import Write, use_case
from tables.writing.results import Counted, Saved, saved

DAY, WEEK = timedelta(days=1), timedelta(days=7)


def rota_between(house: House, first: date, last: date) -> QuerySet[RotaShift]:
    shifts = RotaShift.objects.filter(house=house, date__range=(first, last))
    return shifts.select_related("staff").order_by("date", "starts", "staff__name", "id")


@use_case("plan_shift", pgettext_lazy("audit", "Added to the rota"), role=Role.MANAGER)
def plan_shift(write: Write, *, staff_id: Id, date: date, starts: int, ends: int) -> Saved:
    """Times are minutes after midnight. An end at or before the start is on the next morning."""
    staff = find(workers_of(write.house).filter(is_active=True), staff_id)
    return _plan(
        write, RotaShift(house=write.house, staff=staff, date=checked_date(date, "date")), starts, ends
    )


@use_case("change_planned_shift", pgettext_lazy("audit", "Changed the rota"), role=Role.MANAGER)
def change_planned_shift(write: Write, *, planned_id: Id, starts: int, ends: int) -> Saved:
    return _plan(write, find(RotaShift.objects.filter(house=write.house), planned_id), starts, ends)


@use_case("remove_planned_shift", pgettext_lazy("audit", "Took a shift off the rota"), role=Role.MANAGER)
def remove_planned_shift(write: Write, *, planned_id: Id) -> Saved:
    shift = find(RotaShift.objects.filter(house=write.house), planned_id)
    write.details, result = _details(shift), saved(shift)
    shift.delete()
    return result


@use_case("copy_rota", pgettext_lazy("audit", "Copied last week's rota"), role=Role.MANAGER)
def copy_rota(write: Write, *, week: date) -> Counted:
    """Copy the week before into this date's week. Whoever has a shift on a day already gets no copy."""
    first = WorkCalendar(write.house).week_start(checked_date(week, "week"))
    earlier = list(rota_between(write.house, first - WEEK, first - DAY).filter(staff__is_active=True))
    if not earlier:
        raise Conflict("nothing_to_copy", _("The week before has no shifts to copy."))
    planned = list(rota_between(write.house, first - 2 * DAY, first + WEEK + DAY))
    copies = [
        RotaShift(house=write.house, staff=one.staff, date=one.date + WEEK, starts=one.starts, ends=one.ends)
        for one in earlier
    ]
    taken = {(one.staff_id, one.date) for one in planned}
    added = RotaShift.objects.bulk_create(
        copy
        for copy in copies
        if (copy.staff_id, copy.date) not in taken and not any(_overlap(copy, one) for one in planned)
    )
    write.details = {"starts_on": first, "count": len(added)}
    return {"count": len(added)}


def _plan(write: Write, shift: RotaShift, starts: int, ends: int) -> Saved:
    if starts >= MINUTES_IN_DAY:
        raise BadInput("too_late", _("A shift that starts after midnight goes on the next date."), "starts")
    shift.starts = limits.checked_number(starts, "starts", least=0)
    shift.ends = limits.checked_number(ends, "ends", least=0) + (MINUTES_IN_DAY if ends <= starts else 0)
    if ends == starts:
        raise BadInput("backwards", _("The shift must end after it starts."), "ends")
    if shift.ends - starts > MINUTES_IN_DAY:
        raise BadInput("too_long", _("A shift lasts at most 24 hours."), "ends")
    for other in rota_between(write.house, shift.date - DAY, shift.date + DAY).exclude(pk=shift.pk):
        if _overlap(shift, other):
            start = f"{other.date.month}/{other.date.day} {clock_text(other.starts)}"
            raise Conflict("shifts_overlap", _("That overlaps the shift from %(start)s.") % {"start": start})
    shift.save()
    write.details = _details(shift)
    return saved(shift)


def _overlap(one: RotaShift, other: RotaShift) -> bool:
    apart = (other.date - one.date).days * MINUTES_IN_DAY
    return (
        one.staff_id == other.staff_id and one.starts < other.ends + apart and other.starts + apart < one.ends
    )


def _details(shift: RotaShift) -> dict[str, object]:
    return {
        "staff": shift.staff_id,
        "shift": f"{shift.date} {clock_text(shift.starts)}–{clock_text(shift.ends)}",
    }
