"""How a house counts its weeks and months of work."""

from datetime import date, timedelta
from itertools import pairwise

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.hours import WEEKLY_HOURS
from tables.core import limits
from tables.core.errors import BadInput
from tables.core.limits import checked_date
from tables.days.dates import today_in
from tables.houses.administration import changes
from tables.models import House, StaffingSettings
from tables.staffing.people import require_wage_access
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

LATEST_CUTOFF = 27


class WorkCalendar:
    """A house's dated settings, read once. A change leaves the days before it as they were counted."""

    def __init__(self, house: House) -> None:
        self.changes = list(StaffingSettings.objects.filter(house=house).order_by("starts_on"))
        self._all = [StaffingSettings(house=house, starts_on=date.min), *self.changes]
        self.current = self.on(today_in(house))

    def on(self, day: date) -> StaffingSettings:
        return next(one for one in reversed(self._all) if one.starts_on <= day)

    def week_start(self, day: date) -> date:
        """For the rota. Its weeks all follow today's setting, so that no two of them overlap."""
        return day - timedelta((day.weekday() - self.current.week_starts) % 7)

    def month(self, day: date) -> tuple[date, date]:
        """The first and last dates of this date's time sheet. A change of cutoff day starts a new sheet."""
        cutoff = timedelta(self.on(day).cutoff_day or 0)
        month = (day - cutoff).replace(day=1)
        starts = [month + cutoff, (month + timedelta(31)).replace(day=1) + cutoff]
        starts += [new.starts_on for old, new in pairwise(self._all) if old.cutoff_day != new.cutoff_day]
        following = min(start for start in starts if start > day)
        return max(start for start in starts if start <= day), following - timedelta(1)


@use_case(
    "set_staffing_settings", pgettext_lazy("audit", "Changed how hours are counted"), topic=Topic.SETTINGS
)
def set_staffing_settings(
    write: Write,
    *,
    weekly_hours: int,
    week_starts: int,
    cutoff_day: int | None = None,
    starts_on: date | None = None,
) -> Saved:
    """It applies from `starts_on`, or from the start of this month's sheet, and replaces any later change."""
    require_wage_access(write.staff)
    if weekly_hours not in WEEKLY_HOURS:
        raise BadInput("unknown_choice", _("The legal week is 40 or 44 hours."), "weekly_hours")
    limits.checked_number(week_starts, "week_starts", least=0, most=6)
    if cutoff_day is not None:
        limits.checked_number(cutoff_day, "cutoff_day", most=LATEST_CUTOFF)
    values = {"weekly_hours": weekly_hours, "week_starts": week_starts, "cutoff_day": cutoff_day}
    calendar = WorkCalendar(write.house)
    starts_on = checked_date(starts_on or calendar.month(today_in(write.house))[0], "starts_on")
    write.details = {**changes(calendar.on(starts_on), values), "starts_on": starts_on}
    StaffingSettings.objects.filter(house=write.house, starts_on__gte=starts_on).delete()
    StaffingSettings.objects.create(house=write.house, starts_on=starts_on, **values)
    return saved(write.house)
