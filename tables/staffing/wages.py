"""Dated hourly wages. Any manager reads the audit trail, so its lines never hold the sum."""

from collections import defaultdict
from datetime import date
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import Conflict, Forbidden
from tables.core.limits import checked_date
from tables.core.records import Id, find
from tables.models import House, Role, Staff, Wage
from tables.staffing.people import find_worker, require_wage_access
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

MOST_HOURLY = 100_000


class Wages:
    """A house's wages, read once."""

    def __init__(self, house: House) -> None:
        self._by_staff: dict[UUID, list[Wage]] = defaultdict(list)
        for wage in Wage.objects.filter(house=house, is_withdrawn=False).order_by("-starts_on"):
            self._by_staff[wage.staff_id].append(wage)

    def __bool__(self) -> bool:
        return any(self._by_staff.values())

    def hourly(self, staff: Staff, day: date) -> int | None:
        return next((wage.hourly for wage in self._by_staff[staff.id] if wage.starts_on <= day), None)


@use_case("set_wage", pgettext_lazy("audit", "Set a wage"), topic=Topic.SETTINGS)
def set_wage(write: Write, *, staff_id: Id, hourly: int, starts_on: date) -> Saved:
    """A wage of 0 is for someone whose hours cost nothing more, such as the owner."""
    require_wage_access(write.staff)
    staff = find_worker(write.house, staff_id)
    _refuse_own_wage(write, staff.id)
    limits.checked_sum(hourly, "hourly", least=0, most=MOST_HOURLY)
    Wage.objects.filter(staff=staff, starts_on=checked_date(starts_on, "starts_on")).update(is_withdrawn=True)
    wage = Wage.objects.create(
        house=write.house,
        staff=staff,
        starts_on=starts_on,
        hourly=hourly,
        author=write.staff,
        set_at=write.now,
    )
    write.details = {"staff": staff.id, "starts_on": starts_on}
    return saved(wage)


@use_case("withdraw_wage", pgettext_lazy("audit", "Withdrew a wage"), topic=Topic.SETTINGS)
def withdraw_wage(write: Write, *, wage_id: Id) -> Saved:
    require_wage_access(write.staff)
    wage = find(Wage.objects.filter(house=write.house), wage_id)
    _refuse_own_wage(write, wage.staff_id)
    if wage.is_withdrawn:
        raise Conflict("withdrawn", _("This wage has been withdrawn or replaced already."))
    wage.is_withdrawn = True
    wage.save(update_fields=["is_withdrawn"])
    write.details = {"staff": wage.staff_id, "starts_on": wage.starts_on}
    return saved(wage)


def _refuse_own_wage(write: Write, staff_id: UUID) -> None:
    if staff_id == write.staff.id and not write.staff.holds(Role.OWNER):
        raise Forbidden("own_wage", _("Someone else must set your own wage."))
