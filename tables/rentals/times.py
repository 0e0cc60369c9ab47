"""A rental's times. They are whole minutes, so that the charge agrees with the times shown."""

from datetime import datetime

from django.utils.translation import gettext as _

from tables.core.clock import to_minute
from tables.core.errors import BadInput
from tables.models import Rental
from tables.writing.path import Write


def now_or(write: Write, *earliest: datetime | None) -> datetime:
    """The current minute, or the latest of `earliest` if the clock has been set back before it."""
    return to_minute(max(filter(None, (write.now, *earliest))))


def require_past(write: Write, moment: datetime, field: str) -> None:
    if moment > write.now:
        raise BadInput("bad_times", _("That time has not come yet."), field)


def unreached_start_warnings(write: Write, started_at: datetime, ended_at: datetime) -> list[str]:
    """Warn if the start is in the future, which would leave no time to charge for."""
    if started_at <= write.now or ended_at > started_at:
        return []
    message = _(
        "This rental's start, %(start)s, lies ahead of the clock, so no time would be charged. "
        "Enter the real start first, with “Correct the start time”."
    )
    return [message % {"start": f"{started_at.astimezone(write.house.zone):%Y/%m/%d %H:%M}"}]


def bring_back(write: Write, rental: Rental, started_at: datetime) -> None:
    """Shift times recorded while the clock ran fast back with the start, to no later than now."""
    ahead = rental.started_at - started_at

    def back(moment: datetime) -> datetime:
        return to_minute(min(moment - ahead, write.now)) if moment > write.now else moment

    def span(start: datetime, end: datetime | None) -> tuple[datetime, datetime | None]:
        return back(start), end and max(back(start), back(end))

    for pause in rental.pauses.all():
        pause.started_at, pause.ended_at = span(pause.started_at, pause.ended_at)
        pause.save()
    for renter in rental.renters.all():
        joined_at, renter.left_at = span(renter.joined_at or started_at, renter.left_at)
        renter.joined_at = renter.joined_at and joined_at
        renter.save()
    for change in rental.table_changes.all():
        change.at = back(change.at)
        change.save()
