"""The usual number of guests at each hour of the week, beside the staff on the rota."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models.functions import Coalesce

from tables.core import clock
from tables.days.dates import today_in
from tables.days.report import group_guests
from tables.models import Day, House, RotaShift, Visit

WEEKS_BACK = 4
HOUR = timedelta(hours=1)
# A longer stay is a checkout that was forgotten.
LONGEST_STAY = timedelta(hours=16)
USUAL_DAY_START = 5


@dataclass(frozen=True)
class Hour:
    """Means over the hour, in tenths of a person. `guests` is None if there is no such weekday to go by."""

    hour: int
    guests: int | None
    staff: int

    @property
    def is_uncovered(self) -> bool:
        return bool(self.guests) and not self.staff


def hours_of_week(house: House, first: date, shifts: Sequence[RotaShift]) -> dict[date, list[Hour]]:
    """Seven dates, each with the same hours. Hours after midnight go with the evening before, as 24 and on.

    Give the `shifts` from the day before the week to the day after it.
    """
    today = today_in(house)
    guests = _minutes_by_hour(_stays(house, today))
    staff = _minutes_by_hour(
        (
            _midnight(one.date) + timedelta(minutes=one.starts),
            _midnight(one.date) + timedelta(minutes=one.ends),
        )
        for one in shifts
    )
    starts = _quietest_hour(guests + staff)
    usual: Counter[tuple[int, int]] = Counter()
    seen: dict[int, set[date]] = defaultdict(set)
    for moment, minutes in guests.items():
        day = (moment - starts * HOUR).date()
        usual[day.weekday(), moment.hour] += minutes
        seen[day.weekday()].add(day)

    def at(day: date, hour: int) -> Hour:
        dates = len(seen[day.weekday()])
        mean = round(usual[day.weekday(), hour % 24] / 6 / dates) if dates else None
        return Hour(hour, mean, round(staff[_midnight(day) + hour * HOUR] / 6))

    dates = [first + timedelta(offset) for offset in range(7)]
    week = {day: [at(day, hour) for hour in range(starts, starts + 24)] for day in dates}
    used = [one.hour for hours in week.values() for one in hours if one.guests or one.staff]
    shown = slice(min(used) - starts, max(used) - starts + 1) if used else slice(0)
    return {day: hours[shown] for day, hours in week.items()}


def _stays(house: House, today: date) -> Iterator[tuple[datetime, datetime]]:
    """Guests' visits and rentals on the closed days of recent weeks, by the house's clock."""
    days = Day.objects.filter(house=house, date__range=(today - timedelta(weeks=WEEKS_BACK), today))
    ids = list(days.exclude(closed_at=None).values_list("id", flat=True))
    visits = Visit.objects.filter(day__in=ids, crew=None, is_cancelled=False)
    renters = group_guests(ids).values_list(
        Coalesce("joined_at", "rental__started_at"), Coalesce("left_at", "rental__ended_at")
    )
    for start, end in (*visits.values_list("arrived_at", "left_at"), *renters):
        local = start.astimezone(house.zone).replace(tzinfo=None)
        yield local, local + min((end or clock.now()) - start, LONGEST_STAY)


def _minutes_by_hour(spans: Iterator[tuple[datetime, datetime]]) -> Counter[datetime]:
    minutes: Counter[datetime] = Counter()
    for start, end in spans:
        hour = start.replace(minute=0, second=0, microsecond=0)
        while hour < end:
            minutes[hour] += round((min(end, hour + HOUR) - max(start, hour)).total_seconds() / 60)
            hour += HOUR
    return +minutes


def _quietest_hour(minutes: Counter[datetime]) -> int:
    """Where one row ends and the next begins: the emptiest hour before noon."""
    by_hour: Counter[int] = Counter()
    for moment, count in minutes.items():
        by_hour[moment.hour] += count
    return min(range(12), key=lambda hour: (by_hour[hour], abs(hour - USUAL_DAY_START)))


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())
