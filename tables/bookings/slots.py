"""When a booking or a session may be, and how it repeats."""

from datetime import UTC, datetime, timedelta

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from tables.core import limits
from tables.core.errors import BadInput
from tables.models import House
from tables.writing.path import Write

SHORTEST_MINUTES = 15
LONGEST_MINUTES = 72 * 60
MOST_WEEKS = 53
FURTHEST_AHEAD = timedelta(days=2 * 366)


def checked_slot(write: Write, starts_at: datetime, minutes: int) -> tuple[datetime, datetime]:
    limits.checked_number(minutes, "minutes", least=SHORTEST_MINUTES, most=LONGEST_MINUTES)
    starts_at = starts_at.astimezone(UTC)
    ends_at = starts_at + timedelta(minutes=minutes)
    if ends_at <= write.now:
        raise BadInput("in_the_past", _("That time has already passed."), "starts_at")
    if starts_at > write.now + FURTHEST_AHEAD:
        raise BadInput("too_far_ahead", _("A booking can be at most two years ahead."), "starts_at")
    return starts_at, ends_at


def weekly(house: House, first: datetime, weeks: int) -> list[datetime]:
    """The same local time in each of `weeks` weeks."""
    limits.checked_number(weeks, "weeks", most=MOST_WEEKS)
    return [first.astimezone(house.zone) + timedelta(weeks=week) for week in range(weeks)]


def describe_span(house: House, starts_at: datetime, ends_at: datetime) -> str:
    start, end = starts_at.astimezone(house.zone), ends_at.astimezone(house.zone)
    return f"{date_format(start, 'Y/n/j (D) H:i')}–{end:%H:%M}"
