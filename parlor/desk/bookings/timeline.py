"""A day's bookings and rentals by table, laid out in quarters of an hour."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from math import ceil
from uuid import UUID

from tables.bookings.diary import bookings_of
from tables.core import clock
from tables.models import Booking, House, Rental, Table
from tables.rentals.occupancy import occupancy_between

QUARTER = timedelta(minutes=15)
# In hours after the date's midnight. The timeline grows to hold whatever lies outside the usual hours.
USUAL_HOURS = (10, 24)
LATEST_HOUR = 30


@dataclass(frozen=True)
class Block:
    """A stretch of one table's row, in quarter hours after midnight.

    With no booking or rental, it is free.
    """

    first: int
    last: int
    booking: Booking | None = None
    rental: Rental | None = None
    starts_at: datetime | None = None
    is_past: bool = False

    @property
    def span(self) -> int:
        return self.last - self.first


@dataclass(frozen=True)
class Timeline:
    hours: range
    hour_now: int
    rows: list[tuple[Table, list[Block]]]
    bookings: list[Booking]


def timeline_of(house: House, day: date) -> Timeline:
    midnight, now = datetime.combine(day, time(), house.zone), clock.now()
    until = midnight + timedelta(hours=LATEST_HOUR)
    bookings = list(bookings_of(house).filter(ends_at__gt=midnight, starts_at__lt=until))
    taken: dict[UUID, list[Block]] = {}

    def take(
        table_id: UUID, start: datetime, end: datetime, booking: Booking | None, rental: Rental | None
    ) -> None:
        first, last = (round((at.astimezone(house.zone) - midnight) / QUARTER) for at in (start, end))
        first, last = max(first, 0), min(max(last, first + 1), LATEST_HOUR * 4)
        if first < last:
            taken.setdefault(table_id, []).append(Block(first, last, booking, rental))

    for booking in bookings:
        for hold in booking.waiting_holds:
            take(hold.table_id, booking.starts_at, booking.ends_at, booking, None)
    occupancy = list(occupancy_between(house, midnight, until))
    rentals = Rental.objects.select_related("booking").in_bulk({stay.rental_id for stay in occupancy})
    # Times are rounded to a quarter, and a table in use must fill the present one.
    soon = now + QUARTER / 2
    for stay in occupancy:
        rental = rentals[stay.rental_id]
        expected = max(soon, rental.booking.ends_at) if rental.booking else soon
        take(stay.table_id, stay.start, stay.end or expected, None, rental)

    blocks = [block for row in taken.values() for block in row]
    hour_now = (now.astimezone(house.zone) - midnight) // timedelta(hours=1)
    opening = max(hour_now - 1, 0) if 0 <= hour_now < 24 else USUAL_HOURS[0]
    closing = min(max(USUAL_HOURS[1], opening + 12), LATEST_HOUR)
    hours = range(
        min([opening, *(block.first // 4 for block in blocks if block.booking)]),
        max([closing, *(ceil(block.last / 4) for block in blocks)]),
    )
    tables = [
        table for table in Table.objects.filter(house=house) if not table.is_retired or table.id in taken
    ]
    rows = [(table, _row(taken.get(table.id, []), hours, midnight, now)) for table in tables]
    return Timeline(hours, hour_now, rows, bookings)


def _row(taken: list[Block], hours: range, midnight: datetime, now: datetime) -> list[Block]:
    """One table's blocks. A booking hides a rental that overlaps it, and free time is split at each hour."""
    owners = {
        quarter: block
        for block in sorted(taken, key=lambda block: block.booking is not None)
        for quarter in range(block.first, block.last)
    }
    row, first = [], hours.start * 4
    for quarter in range(first + 1, hours.stop * 4 + 1):
        owner = owners.get(first)
        if (
            owners.get(quarter) is not owner
            or (owner is None and quarter % 4 == 0)
            or quarter == hours.stop * 4
        ):
            booking, rental = (owner.booking, owner.rental) if owner else (None, None)
            is_past = midnight + quarter * QUARTER <= now
            row.append(Block(first, quarter, booking, rental, midnight + first * QUARTER, is_past))
            first = quarter
    return row
