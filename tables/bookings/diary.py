"""Bookings of tables. Each write holds the house's lock, so two terminals cannot book one table twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import uuid4

from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.bookings.allocation import Allocator
from tables.bookings.phones import checked_phone
from tables.bookings.slots import checked_slot, describe_span, weekly
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.floor.tables import find_table
from tables.models import BookedTable, Booking, House, Table
from tables.writing.path import Write, use_case
from tables.writing.results import Counted, Saved, saved

MOST_TABLES = 20
MOST_AT_A_TABLE = 20
SEATS = 4


@dataclass(frozen=True)
class BookingDetails:
    """Without `table_ids`, any `table_count` free tables will do: by default one for every four people."""

    name: str
    starts_at: datetime
    minutes: int
    people: int = 4
    phone: str = ""
    setup: str = ""
    note: str = ""
    table_ids: Sequence[Id] = ()
    table_count: int | None = None


def tables_for(people: int) -> int:
    """A fifth, sixth or seventh player takes turns, so only a full four need another table."""
    return min(max(1, people // SEATS), MOST_TABLES)


def bookings_of(house: House) -> QuerySet[Booking]:
    holds = BookedTable.objects.select_related("table").order_by("table__position")
    return Booking.objects.filter(house=house).prefetch_related(Prefetch("holds", holds))


def cancelled_with(booking: Booking) -> list[Booking]:
    """The bookings that were cancelled together with this one and still are, including itself."""
    if booking.cancellation is None:
        return [booking]
    return list(bookings_of(booking.house).filter(cancellation=booking.cancellation))


def describe_slot(house: House, booking: Booking) -> str:
    return f"{describe_span(house, booking.starts_at, booking.ends_at)} {booking.table_names}"


def awaited_booking(write: Write, booking_id: Id, *, in_part: bool = False) -> Booking:
    """`in_part` also accepts a group that has taken only some of its tables."""
    booking = find(bookings_of(write.house), booking_id)
    if booking.state == Booking.State.ARRIVED and not (in_part and booking.waiting_holds):
        raise Conflict("already_arrived", _("This group has already arrived."))
    if booking.state not in Booking.ON:
        raise Conflict("booking_is_off", _("This booking has been cancelled or marked as a no-show."))
    return booking


class BookedWeeks(Saved):
    bookings: list[str]


class Placed(Saved):
    tables: list[str]


class Booked(BookedWeeks, Placed):
    """`tables` are those of the first week."""


class CancelledBookings(Saved, Counted):
    pass


@use_case("add_booking", pgettext_lazy("audit", "Took a booking"))
def add_booking(write: Write, *, details: BookingDetails, weeks: int = 1) -> Booked:
    """Book at the same local time for `weeks` weeks. If any week is taken, none is booked."""
    allocator, series = Allocator(write.house, write.now), uuid4() if weeks > 1 else None
    ids: list[str] = []
    first_tables: list[Table] = []
    for starts_at in weekly(write.house, details.starts_at, weeks):
        booking = _filled(write, Booking(series=series), replace(details, starts_at=starts_at))
        tables = _tables(write, allocator, booking, details, first_tables)
        _hold(booking, tables)
        if not ids:
            first_tables = tables
            _warn_of_doubts(write, allocator, booking, tables)
        ids.append(str(booking.id))
    return {"id": ids[0], "bookings": ids, "tables": [str(table.id) for table in first_tables]}


@use_case("edit_booking", pgettext_lazy("audit", "Changed a booking"))
def edit_booking(write: Write, *, booking_id: Id, details: BookingDetails) -> Placed:
    """Change one booking, leaving the rest of its series alone."""
    booking, allocator = awaited_booking(write, booking_id), Allocator(write.house, write.now)
    held = [hold.table for hold in booking.holds.all()]
    before = _slot(booking, held)
    tables = _tables(write, allocator, _filled(write, booking, details), details, held)
    if _slot(booking, tables) != before:
        _warn_of_doubts(write, allocator, booking, tables)
    _hold(booking, tables)
    write.details = {"slot": [before, _slot(booking, tables)]}
    return {"id": str(booking.id), "tables": [str(table.id) for table in tables]}


@use_case("cancel_booking", pgettext_lazy("audit", "Cancelled a booking"))
def cancel_booking(write: Write, *, booking_id: Id, and_later: bool = False) -> CancelledBookings:
    """`and_later` cancels the rest of its series too."""
    booking = awaited_booking(write, booking_id)
    weeks = [booking]
    if and_later and booking.series:
        later = bookings_of(write.house).filter(series=booking.series, starts_at__gte=booking.starts_at)
        weeks = list(later.filter(state=Booking.State.BOOKED))
        heading = _("These bookings for %(name)s will be cancelled (%(count)s):")
        heading %= {"name": booking.name, "count": len(weeks)}
        write.warn("\n".join([heading, *(describe_slot(write.house, week) for week in weeks)]), routine=True)
    Booking.objects.filter(id__in=[week.id for week in weeks]).update(
        state=Booking.State.CANCELLED, cancellation=uuid4()
    )
    write.details = {"count": len(weeks)}
    return {"id": str(booking.id), "count": len(weeks)}


@use_case("release_tables", pgettext_lazy("audit", "Released a booking's other tables"))
def release_tables(write: Write, *, booking_id: Id) -> CancelledBookings:
    """Stop keeping the tables that a group did not take when it arrived."""
    booking = awaited_booking(write, booking_id, in_part=True)
    if booking.state != Booking.State.ARRIVED:
        raise Conflict("not_arrived", _("This group has not arrived. Change or cancel the booking instead."))
    count, _by_model = BookedTable.objects.filter(booking=booking, rental=None).delete()
    write.details = {"count": count}
    return {"id": str(booking.id), "count": count}


@use_case("mark_no_show", pgettext_lazy("audit", "Noted a no-show"))
def mark_no_show(write: Write, *, booking_id: Id) -> Saved:
    booking = awaited_booking(write, booking_id)
    if write.now < booking.starts_at:
        raise Conflict("not_due", _("This booking has not begun yet. Cancel it instead."))
    booking.state = Booking.State.NO_SHOW
    booking.save(update_fields=["state"])
    return saved(booking)


@use_case("restore_booking", pgettext_lazy("audit", "Restored a booking"))
def restore_booking(write: Write, *, booking_id: Id, whole_cancellation: bool = False) -> BookedWeeks:
    """Restore a cancelled or no-show booking, if there are still tables for it.

    `whole_cancellation` restores every week that was cancelled with it, and warns before leaving any out.
    """
    booking, allocator = find(bookings_of(write.house), booking_id), Allocator(write.house, write.now)
    if booking.state in Booking.ON:
        raise Conflict("not_off", _("Only a cancelled or no-show booking can be put back."))
    restored, refusals = [], []
    for week in cancelled_with(booking) if whole_cancellation else [booking]:
        try:
            _restore(write, allocator, week)
        except Conflict as refusal:
            refusals.append(refusal)
        else:
            restored.append(week.id)
    if not restored:
        raise refusals[0]
    if refusals:
        write.warn(*(one.message for one in refusals), _("Only the other weeks will be put back."))
    write.details = {"count": len(restored)}
    return {"id": str(booking.id), "bookings": [str(id) for id in restored]}


def _restore(write: Write, allocator: Allocator, booking: Booking) -> None:
    tables = [hold.table for hold in booking.holds.all()]
    if booking.takes_any_table:
        tables = allocator.choose(booking, len(tables), tables)
    elif retired := next((table for table in tables if table.is_retired), None):
        message = _("%(table)s has been retired. Book another table.") % {"table": retired.name}
        raise Conflict("table_retired", message)
    else:
        allocator.take(booking, tables)
    _warn_of_doubts(write, allocator, booking, tables)
    booking.state, booking.cancellation = Booking.State.BOOKED, None
    _hold(booking, tables)


def _slot(booking: Booking, tables: Sequence[Table]) -> tuple[str, datetime, datetime]:
    return "・".join(table.name for table in tables), booking.starts_at, booking.ends_at


def _filled(write: Write, booking: Booking, details: BookingDetails) -> Booking:
    booking.house, booking.takes_any_table = write.house, not details.table_ids
    booking.name, booking.phone = limits.checked_name(details.name), checked_phone(details.phone)
    booking.setup = limits.checked_name(details.setup, "setup", required=False)
    booking.note = limits.checked_text(details.note, "note")
    booking.people = limits.checked_number(details.people, "people", most=MOST_AT_A_TABLE * _count(details))
    booking.starts_at, booking.ends_at = checked_slot(write, details.starts_at, details.minutes)
    return booking


def _count(details: BookingDetails) -> int:
    named = len({str(id) for id in details.table_ids})
    if named and details.table_count not in (None, named):
        raise BadInput("count_differs", _("That is not the number of tables chosen."), "table_count")
    count = (named or tables_for(details.people)) if details.table_count is None else details.table_count
    return limits.checked_number(count, "tables" if named else "table_count", most=MOST_TABLES)


def _tables(
    write: Write, allocator: Allocator, booking: Booking, details: BookingDetails, preferred: Sequence[Table]
) -> list[Table]:
    if booking.takes_any_table:
        return allocator.choose(booking, _count(details), preferred)
    named = {find_table(write, id) for id in details.table_ids}
    return allocator.take(booking, sorted(named, key=lambda table: table.position))


def _hold(booking: Booking, tables: Sequence[Table]) -> None:
    booking.save()
    BookedTable.objects.filter(booking=booking).delete()
    BookedTable.objects.bulk_create(BookedTable(booking=booking, table=table) for table in tables)


def _warn_of_doubts(write: Write, allocator: Allocator, booking: Booking, tables: Sequence[Table]) -> None:
    write.warn(*filter(None, (allocator.doubt(booking, table) for table in tables)))
