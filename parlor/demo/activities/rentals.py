"""Groups who rent the last tables, and the bookings ahead."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from parlor.demo.day import SampleDay, Script
from parlor.demo.paying import some_payments
from rules.tariffs import Band, Pack, Per, PriceClass, Terms
from tables.bookings.diary import BookingDetails, add_booking
from tables.models import Table
from tables.rentals.running import end_rental, start_rental
from tables.rentals.tariffs import add_tariff, tariffs_of
from tables.sales.discounts import Reduction
from tables.sales.menu import menu_of
from tables.sales.paying import pay_tab
from tables.sales.selling import Order, sell

STUDENT = "学生"
TARIFFS = {
    "セット": Terms(
        Per.TABLE,
        unit_minutes=30,
        per_hour=1200,
        bands=(Band(0, 24 * 60, 1400, ("sat", "sun", "holiday")),),
        packs=(Pack(300, 4500),),
        grace_minutes=5,
        classes=(PriceClass(STUDENT, percent_off=20),),
    ),
    "お一人ずつ": Terms(
        Per.PERSON,
        unit_minutes=30,
        per_hour=360,
        bands=(Band(12 * 60, 17 * 60, 300),),
        cap=2000,
        grace_minutes=5,
        classes=(PriceClass(STUDENT, off_per_hour=60),),
    ),
}
GROUPS = (
    "見本商事",
    "サンプル大学",
    "見本クラブ",
    "サンプル同好会",
    "見本工務店",
    "サンプル町内会",
    "見本OB会",
)
STUDENTS = GROUPS[1]
Stay = tuple[datetime, datetime]


def scripts(day: SampleDay) -> Iterator[Script]:
    if not day.house.record.features.rentals:
        return
    yield _tariffs(day)
    for place in range(day.house.shop.rented):
        yield _groups_at(day, day.free_tables.pop(), _stays(day), place)
    if day.hours.now and day.house.shop.rented:
        yield _bookings(day, day.hours.now)


def _tariffs(day: SampleDay) -> Script:
    yield day.hours.opens_at
    if not tariffs_of(day.house.record).exists():
        for name, terms in TARIFFS.items():
            add_tariff(day.house.manager, name=name, terms=terms)


def _stays(day: SampleDay) -> list[Stay]:
    """One table's groups. Today's are laid backwards from the one that is there now."""
    hours, stays = day.hours, list[Stay]()
    if hours.now:
        start, end = hours.now - day.minutes(15, 170), hours.ends_at
        while start > hours.opens_at:
            stays.insert(0, (start, end))
            end = start - day.minutes(20, 70)
            start = end - day.minutes(120, 260)
        return stays
    start = hours.opens_at + day.minutes(20, 200)
    while (end := start + day.minutes(140, 280)) < hours.ends_at:
        stays.append((start, end))
        start = end + day.minutes(20, 70)
    return stays


def _groups_at(day: SampleDay, table: Table, stays: list[Stay], place: int) -> Script:
    for turn, (start, end) in enumerate(stays):
        yield start
        name = GROUPS[(day.hours.date.day + place - turn + len(stays)) % len(GROUPS)]
        rental = start_rental(
            day.clerk,
            table_id=table.id,
            tariff_id=day.random.choice(list(tariffs_of(day.house.record))).id,
            people=4,
            classes=[STUDENT] * 4 if name == STUDENTS else [],
            name=name,
        )
        if day.chance(0.5):
            yield start + day.minutes(5, 60)
            item = day.random.choice(list(menu_of(day.house.record)))
            sell(day.clerk, orders=[Order(item.id, day.random.randint(1, 4))], tab_id=rental["tab"])
        yield end
        _pay(day, rental["tab"], end_rental(day.clerk, rental_id=rental["id"])["total"])


def _pay(day: SampleDay, tab_id: str, total: int) -> None:
    discount = Reduction(percent=10, reason="常連割引") if day.chance(0.15) else None
    if discount is None and day.chance(0.2):
        share = total // 2
        pay_tab(day.clerk, tab_id=tab_id, amount=share, payments=some_payments(day, share))
        total -= share
    pay_tab(day.approved, tab_id=tab_id, payments=some_payments(day, total), discount=discount)


def _bookings(day: SampleDay, now: datetime) -> Script:
    yield now
    clerk, opens_at = day.clerk.confirming(), day.hours.opens_at
    soon = now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=2)
    for place in range(day.house.shop.rented // 2):
        table, later = day.house.tables[-1 - 2 * place], soon + timedelta(hours=2 + place)
        add_booking(clerk, details=BookingDetails(GROUPS[3 + place % 4], later, 180, table_ids=[table.id]))
    if day.free_tables:
        details = BookingDetails(
            GROUPS[2], soon, 120, 3, setup="三人打ち", table_ids=[day.free_tables[-1].id]
        )
        add_booking(clerk, details=details)
    for ahead in range(1, 7):
        for place in range((day.house.shop.rented + ahead % 2) // 2):
            number = (ahead + place) % len(GROUPS)
            starts_at = opens_at + timedelta(days=ahead, hours=day.random.randint(1, 7))
            minutes, phone = 60 * day.random.randint(3, 5), f"090-0000-000{number}"
            details = BookingDetails(GROUPS[number], starts_at, minutes, phone=phone)
            add_booking(clerk, details=details, weeks=4 if (ahead, place) == (1, 0) else 1)
