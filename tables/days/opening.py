"""Finding the current business day, and opening it."""

import datetime
from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.books import open_period
from tables.core import clock, limits
from tables.core.errors import Conflict
from tables.days.dates import DatedDay, require_possible_date, today_in
from tables.days.floats import post_float
from tables.models import Day, House, Role
from tables.plans.expiry import review_expiry
from tables.writing.path import Write, use_case

# A looser limit than `clock.LONGEST_BREAK`. An API client has nobody to confirm a holiday, and a house is
# often set up well before its first day.
LONGEST_CLOSURE = datetime.timedelta(days=180)


def current_day(house: House) -> Day:
    return Day.objects.get(house=house, closed_at=None)


def business_date(house: House) -> datetime.date:
    """The open day's date, or today's while the shop is closed."""
    return current_day(house).date or today_in(house)


def last_closed_day(day: Day) -> Day | None:
    return Day.objects.filter(house_id=day.house_id, number=day.number - 1).first()


@use_case("open_day", pgettext_lazy("audit", "Opened the day"))
def open_day(
    write: Write, *, float: int, date: datetime.date | None = None, at_desk: bool = False
) -> DatedDay:
    day = write.day
    limits.checked_sum(float, "float", least=0, most=limits.HOUSE_SUM)
    if day.is_open:
        raise Conflict("day_is_open", _("A business day is already open."))
    date = date or today_in(write.house)
    require_possible_date(write.house, date)
    previous = last_closed_day(day)
    if previous and previous.date and date < previous.date:
        _require_wrong_clock(write, previous.date, date)
    else:
        write.warn(*_clock_warnings(write, previous, at_desk))
    if at_desk and previous and date == previous.date:
        message = _(
            "A business day dated %(date)s has already been closed. This opens a second one on that date."
        )
        write.warn(message % {"date": date.isoformat()})

    open_period(day.period_id)
    day.period.refresh_from_db()
    day.date, day.opened_at = date, write.now
    day.save(update_fields=["date", "opened_at"])
    review_expiry(write)
    post_float(write, float)
    return {"id": str(day.id), "date": str(date)}


def _require_wrong_clock(write: Write, last: datetime.date, date: datetime.date) -> None:
    message = _(
        "The last business day is dated %(last)s, which is after %(date)s. Go on only if it was dated by a "
        "wrong clock, and correct its date afterwards. If the clock is wrong now, set it first."
    )
    write.warn(message % {"last": last.isoformat(), "date": date.isoformat()})
    write.require(Role.MANAGER, _("Opening a day before the last one's date needs a manager's approval."))
    write.details = {"follows": last}


def _clock_warnings(write: Write, previous: Day | None, at_desk: bool) -> Iterator[str]:
    began = (previous and previous.opened_at) or write.house.created_at
    ended = (previous and previous.closed_at) or began
    if write.now < ended - clock.LEEWAY:
        message = _(
            "This computer's clock is behind an earlier record, of %(time)s. Check its date and time."
        )
        yield message % {"time": f"{ended.astimezone(write.house.zone):%Y-%m-%d %H:%M}"}
    elif write.now - began > (clock.LONGEST_BREAK if previous and at_desk else LONGEST_CLOSURE):
        message = _(
            "This computer's clock says %(today)s, and no day has been opened since %(date)s. Is it right?"
        )
        dates = {"today": today_in(write.house), "date": began.astimezone(write.house.zone).date()}
        yield message % dates
