"""The time clock's words, and the filters that write its times."""

from collections.abc import Mapping
from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.translation import gettext_lazy, pgettext_lazy

from rules.tariffs import LATEST_CLOCK, MINUTES_IN_DAY
from tables.core.clock import clock_text
from tables.models import TimeCard
from tables.staffing.time_clock import Punch

PUNCHES: Mapping[str, object] = {
    Punch.IN: gettext_lazy("Clock in"),
    Punch.BREAK: pgettext_lazy("staffing", "Start a break"),
    Punch.BACK: pgettext_lazy("staffing", "End the break"),
    Punch.OUT: gettext_lazy("Clock out"),
}
AUDIT_DETAILS = {
    "punch": pgettext_lazy("staffing", "Time clock"),
    "shift": pgettext_lazy("staffing", "Rota"),
    "sees_wages": gettext_lazy("Sees wages and the register"),
    "weekly_hours": pgettext_lazy("input", "Hours in a week"),
    "week_starts": gettext_lazy("The week starts on"),
    "cutoff_day": gettext_lazy("The time sheet's month ends on"),
}
TOTALS = {
    "days_worked": pgettext_lazy("staffing", "Days"),
    "worked": pgettext_lazy("staffing", "Worked"),
    "night": pgettext_lazy("staffing", "Night"),
    "overtime": pgettext_lazy("staffing", "Overtime"),
    "long_overtime": pgettext_lazy("staffing", "Beyond 60 hours"),
    "missing_break": pgettext_lazy("staffing", "Missing break"),
    "missing_clock_outs": pgettext_lazy("staffing", "No clock-out"),
}

register = template.Library()
register.filter("hours", clock_text)


@register.filter
def tenths(value: int) -> str:
    return f"{value / 10:g}"


@register.filter
def shift_time(moment: datetime | None, card: TimeCard) -> str:
    """A time as a rota gives it: 25:30 is half past one on the morning after the shift began."""
    if moment is None:
        return ""
    local, start = timezone.localtime(moment), timezone.localtime(card.started_at)
    minutes = (local.date() - start.date()).days * MINUTES_IN_DAY + local.hour * 60 + local.minute
    return clock_text(minutes if minutes <= LATEST_CLOCK else minutes % MINUTES_IN_DAY)


@register.filter
def break_times(card: TimeCard) -> str:
    return ", ".join(f"{shift_time(start, card)}–{shift_time(end, card)}" for start, end in card.breaks)
