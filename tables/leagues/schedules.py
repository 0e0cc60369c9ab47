"""A season's dates, from a pattern, a list, or both."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import BadInput

MOST_DAYS = 60
_YEARS = range(2000, 2200)


class Repeat(models.TextChoices):
    WEEKLY = "weekly", pgettext_lazy("league days", "Every week")
    FORTNIGHTLY = "fortnightly", pgettext_lazy("league days", "Every other week")
    TWICE_MONTHLY = "twice_monthly", pgettext_lazy("league days", "Twice a month")
    MONTHLY = "monthly", pgettext_lazy("league days", "Once a month")


@dataclass(frozen=True)
class Schedule:
    """`count` days from `first_date`, if there is one, and the listed `dates`."""

    first_date: datetime.date | None = None
    repeat: str = Repeat.WEEKLY
    count: int = 1
    dates: Sequence[datetime.date] = ()


def dates_of(schedule: Schedule) -> list[datetime.date]:
    dates, first = set(schedule.dates), schedule.first_date
    for field, given in (("dates", dates), ("first_date", [first] if first else [])):
        if any(date.year not in _YEARS for date in given):
            raise BadInput("bad_date", _("Check the year of this date."), field)
    if first:
        if schedule.repeat not in Repeat.values:
            raise BadInput("bad_repeat", _("Choose how often the league meets."), "repeat")
        limits.checked_number(schedule.count, "count", most=MOST_DAYS)
        dates.update(islice(_repeated(first, Repeat(schedule.repeat)), schedule.count))
    if not dates:
        raise BadInput("no_dates", _("Give the first date, or list the dates."), "first_date")
    require_few_enough(len(dates))
    return sorted(dates)


def require_few_enough(days: int) -> None:
    if days > MOST_DAYS:
        raise BadInput(
            "too_many_days", _("A season has at most %(most)s days.") % {"most": MOST_DAYS}, "dates"
        )


def _repeated(first: datetime.date, repeat: Repeat) -> Iterator[datetime.date]:
    """By the month, it keeps to the first date's week: the 2nd Tuesday, or the 2nd and 4th."""
    yield first
    # Not every month has a fifth week.
    week = min(_week_of_month(first), 3)
    weeks = {Repeat.MONTHLY: (week,), Repeat.TWICE_MONTHLY: (week % 2, week % 2 + 2)}.get(repeat)
    for later in count(1):
        date = first + datetime.timedelta(weeks=later * (2 if repeat == Repeat.FORTNIGHTLY else 1))
        if weeks is None or _week_of_month(date) in weeks:
            yield date


def _week_of_month(date: datetime.date) -> int:
    return (date.day - 1) // 7
