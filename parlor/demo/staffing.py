"""Wages, time cards, a rota and the staff register for a sample house."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from random import Random

from parlor.demo.day import ZONE, Hours
from parlor.demo.house import SampleHouse
from tables.models import RegisterEntry, RotaShift, Staff, TimeCard, Wage
from tables.staffing.corrections import mend_time_card

MINUTE = timedelta(minutes=1)
CLERKS_WAGE, MANAGERS_WAGE = 1250, 1500
LONGEST_SHIFT, BREAK_AFTER, BREAK = timedelta(hours=9), timedelta(hours=4), timedelta(hours=1)
DAYS_PLANNED_AHEAD = 6

Planned = tuple[Staff, datetime, datetime]


def staff_the_house(house: SampleHouse, days: Sequence[Hours], now: datetime) -> None:
    """The rows are stored in bulk. Made punch by punch, they would add seconds to the demo's start."""
    people, random = [house.clerk.staff, house.manager.staff, *house.crew], Random(house.shop.name)
    _hire(house, people, days[0].date - timedelta(days=400), now)
    today = days[-1]
    ahead = [
        Hours(today.opens_at + timedelta(later), today.ends_at + timedelta(later))
        for later in range(1, DAYS_PLANNED_AHEAD + 1)
    ]
    planned = [shift for hours in (*days, *ahead) for shift in _shifts(hours, people)]
    RotaShift.objects.bulk_create(_on_rota(*shift) for shift in planned)
    cards = TimeCard.objects.bulk_create(_card(*shift, now, random) for shift in planned if shift[1] < now)
    if len(cards) > len(people) and (card := cards[0]).ended_at:
        TimeCard.objects.filter(pk=card.pk).update(ended_at=None, is_left_open=True)
        times = {"started_at": card.started_at, "ended_at": card.ended_at}
        mend_time_card(house.manager, card_id=card.id, **times, breaks=card.breaks, reason="退勤の押し忘れ")


def _hire(house: SampleHouse, people: Sequence[Staff], hired_on: date, now: datetime) -> None:
    owner = Staff.objects.get(house=house.record, role="owner")
    for number, staff in enumerate([*people, owner], start=1):
        if staff != owner:
            hourly = MANAGERS_WAGE if staff.is_manager else CLERKS_WAGE
            Wage.objects.create(
                house=house.record, staff=staff, starts_on=hired_on, hourly=hourly, author=owner, set_at=now
            )
        RegisterEntry.objects.create(
            house=house.record,
            staff=staff,
            legal_name=staff.name,
            address=f"見本県見本市見本町{number}丁目",
            sex=RegisterEntry.Sex.values[number % 2],
            born_on=date(1980 + 3 * number, number, 10),
            hired_on=hired_on,
            duties="店舗の管理" if staff.is_manager else "受付・接客",
            payroll_code=f"{number:03}",
        )


def _shifts(hours: Hours, people: Sequence[Staff]) -> Iterator[Planned]:
    """An early and a late shift if the day is long, taken in turn."""
    length = hours.closes_at - hours.opens_at
    parts = 1 if length <= LONGEST_SHIFT else 2
    for part in range(parts):
        start = hours.opens_at + part * (length // parts // BREAK) * BREAK
        end = hours.closes_at if part == parts - 1 else start + (length // parts // BREAK + 1) * BREAK
        yield people[(parts * hours.date.toordinal() + part) % len(people)], start, end


def _on_rota(staff: Staff, start: datetime, end: datetime) -> RotaShift:
    midnight = datetime.combine(start.date(), time(), ZONE)
    starts, ends = ((moment - midnight) // MINUTE for moment in (start, end))
    return RotaShift(house=staff.house, staff=staff, date=start.date(), starts=starts, ends=ends)


def _card(staff: Staff, start: datetime, end: datetime, now: datetime, random: Random) -> TimeCard:
    start, end = start - random.randint(2, 12) * MINUTE, end + random.randint(0, 15) * MINUTE
    card = TimeCard(house=staff.house, staff=staff, started_at=start, ended_at=end if end < now else None)
    if start + BREAK_AFTER + BREAK < min(end, now):
        card.breaks = [(start + BREAK_AFTER, start + BREAK_AFTER + BREAK)]
    return card
