"""A run of business dates, and the one it is compared with."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ledger.models import Leg
from tables.core.errors import BadInput
from tables.core.limits import checked_date
from tables.days.dates import today_in
from tables.models import Day, House

MOST_DATES = 731


@dataclass(frozen=True)
class Span:
    """Both ends are included. A business day belongs to the date on which it opened."""

    first: date
    last: date

    @classmethod
    def month_of(cls, day: date) -> "Span":
        return cls(day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1]))

    @classmethod
    def year_of(cls, day: date) -> "Span":
        return cls(date(day.year, 1, 1), date(day.year, 12, 31))

    @classmethod
    def ending(cls, last: date, dates: int) -> "Span":
        return cls(last - timedelta(dates - 1), last)

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def is_month(self) -> bool:
        return self == Span.month_of(self.first)

    def dates(self) -> list[date]:
        return [self.first + timedelta(offset) for offset in range(self.length)]

    def before(self) -> "Span":
        last = self.first - timedelta(1)
        if self == Span.year_of(self.first):
            return Span.year_of(last)
        return Span.month_of(last) if self.is_month else Span.ending(last, self.length)

    def after(self) -> "Span":
        if self == Span.year_of(self.first):
            return Span.year_of(self.last + timedelta(1))
        if self.is_month:
            return Span.month_of(self.last + timedelta(1))
        return Span.ending(self.last + timedelta(self.length), self.length)

    def comparison(self, today: date) -> "Span":
        """The previous span. If this one is still running, it is cut to the same number of elapsed dates."""
        before = self.before()
        if self.first <= today < self.last:
            return Span(before.first, min(before.last, before.first + (today - self.first)))
        return before

    def days(self, house: House) -> QuerySet[Day]:
        return Day.objects.filter(house=house, date__range=(self.first, self.last)).order_by("date", "number")

    def periods(self, house: House) -> list[object]:
        """A list, not a subquery, so that either database starts from the period's index."""
        periods: list[object] = list(self.days(house).values_list("period_id", flat=True))
        pending = self.pending(house)
        return [*periods, pending.period_id] if pending else periods

    def pending(self, house: House) -> "Pending | None":
        pending = pending_of(house)
        return pending if pending and self.first <= pending.date <= self.last else None


@dataclass(frozen=True)
class Pending:
    """The entries posted since the last close. They join the next day when it opens."""

    period_id: UUID
    date: date


def pending_of(house: House) -> Pending | None:
    """The pending entries' period, dated by the latest of them. None if a day is open or there are none."""
    day = Day.objects.filter(house=house, closed_at=None).only("period", "opened_at").get()
    if day.opened_at:
        return None
    booked = Leg.objects.filter(period_id=day.period_id).order_by("-entry__number")
    at = booked.values_list("entry__recorded_at", flat=True).first()
    if at is None:
        return None
    on = at.astimezone(house.zone).date()
    return Pending(day.period_id, max(on, last_date(house) or on))


def checked_span(first: date, last: date, most: int | None = MOST_DATES) -> Span:
    checked_date(first, "first")
    checked_date(last, "last")
    if last < first:
        raise BadInput("backwards", _("The last date is before the first."), "last")
    if most and Span(first, last).length > most:
        raise BadInput("too_long", _("Choose at most %(most)s days at a time.") % {"most": most}, "last")
    return Span(first, last)


def latest_date(house: House) -> date:
    """The date of the open or last business day, but never later than today."""
    today = today_in(house)
    return min(last_date(house) or today, today)


def last_date(house: House) -> date | None:
    days = Day.objects.filter(house=house, date__isnull=False).order_by("-number")
    return days.values_list("date", flat=True).first()
