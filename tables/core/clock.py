"""The one source of the current time, which tests and the demo can set, and times to the minute."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, time, timedelta

from django.utils import timezone

# A longer gap between two records more likely means a wrong clock than a holiday.
LONGEST_BREAK = timedelta(days=14)
# Even synchronised clocks differ a little, and are sometimes set back a little.
LEEWAY = timedelta(minutes=10)

_fixed: ContextVar[datetime | None] = ContextVar("fixed_time", default=None)


def now() -> datetime:
    return _fixed.get() or timezone.now()


def is_within(length: timedelta, moment: datetime) -> bool:
    """Whether `moment` is within `length` of now, before or after.

    Checking both ways stops a lock that a wrong clock dated far ahead from lasting until that date.
    """
    return abs(now() - moment) <= length


def around(length: timedelta) -> tuple[datetime, datetime]:
    """The moments that `is_within` accepts, for a `__range` lookup."""
    moment = now()
    return moment - length, moment + length


def latest_at(shown: time, until: datetime) -> datetime:
    """The last moment up to `until` when the local clock showed this time."""
    local = timezone.localtime(until)
    moment = datetime.combine(local.date(), shown, local.tzinfo)
    return moment if moment <= until else moment - timedelta(days=1)


def to_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)


def clock_text(minutes: int) -> str:
    """1560 minutes as 26:00."""
    return f"{minutes // 60}:{minutes % 60:02}"


@contextmanager
def set_to(moment: datetime) -> Iterator[None]:
    token = _fixed.set(moment)
    try:
        yield
    finally:
        _fixed.reset(token)
