"""The statutory staff register (従業者名簿, 風営法 36条). Its contents never reach the audit trail."""

from dataclasses import asdict, dataclass, replace
from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import BadInput
from tables.core.records import Id
from tables.days.dates import today_in
from tables.models import House, RegisterEntry, Staff
from tables.models.members import is_minor
from tables.staffing.people import find_worker, require_wage_access, workers_of
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

YEARS_KEPT = 3


@dataclass(frozen=True)
class Particulars:
    legal_name: str = ""
    address: str = ""
    sex: str = ""
    born_on: date | None = None
    hired_on: date | None = None
    left_on: date | None = None
    duties: str = ""
    payroll_code: str = ""


def entry_of(staff: Staff) -> RegisterEntry:
    return RegisterEntry.objects.filter(staff=staff).first() or RegisterEntry(house=staff.house, staff=staff)


def entries_of(house: House) -> list[RegisterEntry]:
    """One for everyone who has worked here. It is blank until it is filled in."""
    filled = {one.staff_id: one for one in RegisterEntry.objects.filter(house=house).select_related("staff")}
    return [filled.get(staff.id) or RegisterEntry(house=house, staff=staff) for staff in workers_of(house)]


def must_be_kept(entry: RegisterEntry, today: date) -> bool:
    left = entry.left_on
    return left is None or (left.year + YEARS_KEPT, left.month, left.day) >= (
        today.year,
        today.month,
        today.day,
    )


@use_case("set_register_entry", pgettext_lazy("audit", "Changed the staff register"), topic=Topic.SETTINGS)
def set_register_entry(write: Write, *, staff_id: Id, particulars: Particulars) -> Saved:
    require_wage_access(write.staff)
    staff, given = find_worker(write.house, staff_id), _checked(particulars)
    today, born = today_in(write.house), given.born_on
    if born and born > today:
        raise BadInput("in_future", _("That date has not come yet."), "born_on")
    if born and given.hired_on and given.hired_on < born:
        raise BadInput("backwards", _("That is before their date of birth."), "hired_on")
    if given.left_on and given.hired_on and given.left_on < given.hired_on:
        raise BadInput("backwards", _("That is before they were hired."), "left_on")
    if born and born != entry_of(staff).born_on and is_minor(born, today):
        write.warn(_("By this date of birth they are under 18. Check it, and the law on employing minors."))
    RegisterEntry.objects.update_or_create(house=write.house, staff=staff, defaults=asdict(given))
    return saved(staff)


def _checked(given: Particulars) -> Particulars:
    if given.sex not in ("", *RegisterEntry.Sex.values):
        raise BadInput("unknown_choice", _("Give female or male, or leave it empty."), "sex")
    return replace(
        given,
        legal_name=limits.checked_name(given.legal_name, "legal_name", required=False),
        address=limits.checked_text(given.address, "address", most=200),
        duties=limits.checked_text(given.duties, "duties", most=200),
        payroll_code=limits.checked_text(given.payroll_code, "payroll_code", most=30),
    )
