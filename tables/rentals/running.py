"""A rental from its start to its end. The money is taken on its tab."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.bookings.allocation import Allocator
from tables.bookings.arrivals import note_arrival, undo_arrival
from tables.bookings.diary import awaited_booking, bookings_of
from tables.books.undo_window import require_undo_or_manager
from tables.core import clock, limits
from tables.core.clock import to_minute
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.floor.holds import booking_warnings, expected_stay
from tables.floor.tables import find_table, require_idle, require_in_service
from tables.models import AuditLine, Booking, Pause, Rental, Renter, Role, Table, TableChange, Visit
from tables.models.sales import tab_totals
from tables.rentals.billing import Meter, describe_length, rentals_of, whole_minutes
from tables.rentals.cuts import charged_since, measuring_cut
from tables.rentals.group_bills import follow_rentals, leave_bill, next_numbers, others_on_bill
from tables.rentals.overlaps import overlap_warnings
from tables.rentals.tariffs import LONGEST, MOST_PEOPLE, checked_class, require_length, tariffs_of, terms_of
from tables.rentals.times import bring_back, now_or, require_past, unreached_start_warnings
from tables.sales.tabs import (
    cancel_tab,
    checked_total,
    hold_tab,
    open_tab,
    paid_charges,
    set_charges,
)
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

# A group that comes earlier than this was probably mistaken for another.
EARLY_ARRIVAL = timedelta(hours=3)
# A start that is moved back further than this probably has the wrong date.
DOUBTFUL_MOVE = timedelta(hours=12)


class StartedRental(Saved):
    tab: str


class RepricedRental(Saved):
    total: int


class EndedRental(StartedRental):
    total: int


@use_case("start_rental", pgettext_lazy("audit", "Started a rental"))
def start_rental(
    write: Write,
    *,
    table_id: Id,
    tariff_id: Id,
    people: int,
    classes: Sequence[str] = (),
    name: str = "",
    booking_id: Id | None = None,
    is_extra_table: bool = False,
    with_rental_id: Id | None = None,
) -> StartedRental:
    """`classes` has one name for each of the `people` who is in a class.

    The rental takes one of its booking's tables, unless the group needs an extra table beyond them.
    It goes on the bill of the running rental `with_rental_id`, if there is one.
    """
    table, tariff = find_table(write, table_id), find(tariffs_of(write.house), tariff_id)
    if len(classes) > limits.checked_number(people, "people", most=MOST_PEOPLE):
        raise BadInput("too_many", _("The classes add up to more than the number of people."), "people")
    classes = [checked_class(terms_of(tariff), price_class) for price_class in classes]
    booking = None
    if booking_id and is_extra_table:
        booking = find(bookings_of(write.house), booking_id)
    elif booking_id:
        booking = awaited_booking(write, booking_id, in_part=True)
    first = running_rental(write, with_rental_id) if with_rental_id else None
    party = booking or first
    name = limits.checked_name(name, required=False) or (party.name if party else "")
    day = write.require_open_day()
    _require_vacant(table)
    write.warn(*_early_warnings(write, booking), *_make_way(write, table, booking))

    rental = Rental.objects.create(
        house=write.house,
        table=table,
        day=day,
        tab=first.tab if first else open_tab(write, held=True),
        booking=booking,
        name=name,
        tariff_name=tariff.name,
        terms=tariff.terms,
        started_at=to_minute(write.now),
    )
    numbers = next_numbers(rental.tab, people)
    Renter.objects.bulk_create(
        Renter(rental=rental, number=number, price_class=price_class)
        for number, price_class in zip(numbers, [*classes, *[""] * people], strict=False)
    )
    follow_rentals(write, rental.tab)
    if booking and not is_extra_table:
        note_arrival(write, booking, rental)
    return {"id": str(rental.id), "tab": str(rental.tab_id)}


@use_case("pause_rental", pgettext_lazy("audit", "Paused or resumed a rental"))
def pause_rental(write: Write, *, rental_id: Id, paused: bool) -> Saved:
    """Stop the clock, or start it again. The group keeps the table."""
    rental = running_rental(write, rental_id)
    pause = next((pause for pause in rental.pauses.all() if pause.ended_at is None), None)
    if pause and not paused:
        pause.ended_at = now_or(write, pause.started_at)
        pause.started_at = to_minute(pause.started_at)
        pause.save()
    elif paused and not pause:
        Pause.objects.create(rental=rental, started_at=to_minute(write.now))
    write.details = {"paused": paused}
    return saved(rental)


@use_case("move_rental", pgettext_lazy("audit", "Moved a rental"))
def move_rental(write: Write, *, rental_id: Id, table_id: Id) -> Saved:
    rental, table = running_rental(write, rental_id), find_table(write, table_id)
    _require_vacant(table)
    write.warn(*_make_way(write, table, rental.booking))
    TableChange.objects.create(rental=rental, left_table=rental.table, at=to_minute(write.now))
    write.details = {"table": [rental.table.name, table.name]}
    rental.table = table
    rental.save(update_fields=["table"])
    follow_rentals(write, rental.tab)
    return saved(rental)


@use_case(
    "correct_rental_start", pgettext_lazy("audit", "Corrected a rental's start"), topic=Topic.CORRECTIONS
)
def correct_rental_start(write: Write, *, rental_id: Id, started_at: datetime) -> Saved:
    """Change the start time, also for everyone who was there from the start."""
    rental = running_rental(write, rental_id)
    recorded, started_at = rental.started_at, to_minute(started_at)
    require_past(write, started_at, "started_at")
    require_length(started_at, to_minute(write.now), "started_at")
    if any(one.left_at and one.left_at < started_at and not one.is_removed for one in rental.renters.all()):
        raise BadInput("bad_times", _("Someone had already left by then."), "started_at")
    if recorded - started_at > DOUBTFUL_MOVE and recorded <= write.now:
        message = _("This starts the rental %(length)s earlier. Check the date.")
        write.warn(message % {"length": describe_length(whole_minutes(recorded - started_at))}, routine=True)
    with measuring_cut(write, rental):
        if recorded > write.now:
            bring_back(write, rental, started_at)
        rental.started_at = started_at
        rental.save(update_fields=["started_at"])
        write.warn(*overlap_warnings(write, rental, started_at, to_minute(min(recorded, write.now))))
    write.details = {"started_at": [recorded, started_at]}
    return saved(rental)


@use_case(
    "change_rental_tariff", pgettext_lazy("audit", "Changed a rental's tariff"), topic=Topic.CORRECTIONS
)
def change_rental_tariff(write: Write, *, rental_id: Id, tariff_id: Id) -> RepricedRental:
    """Price the whole rental by another tariff. Goods stay, as do the shares of those who left early."""
    rental, tariff = running_rental(write, rental_id), find(tariffs_of(write.house), tariff_id)
    uncharged = Renter.objects.filter(rental=rental, share=None, is_removed=False)
    unclassed = uncharged.exclude(price_class__in=["", *(one.name for one in terms_of(tariff).classes)])
    for name in sorted(set(unclassed.values_list("price_class", flat=True))):
        write.warn(
            _("This tariff has no class called “%(name)s”, so they pay the ordinary price.") % {"name": name}
        )
    before = Meter(rental, write.now, write.house.zone).bill.total
    with measuring_cut(write, rental):
        unclassed.update(price_class="")
        Rental.objects.filter(pk=rental.pk).update(tariff_name=tariff.name, terms=tariff.terms)
    total = Meter(running_rental(write, rental_id), write.now, write.house.zone).bill.total
    write.details = {"name": [rental.tariff_name, tariff.name], "total": [before, total]}
    return {"id": str(rental.id), "total": total}


@use_case("end_rental", pgettext_lazy("audit", "Ended a rental"))
def end_rental(write: Write, *, rental_id: Id, ended_at: datetime | None = None) -> EndedRental:
    """Free the table, and put the charge on the tab for the desk to take payment."""
    rental = running_rental(write, rental_id)
    meter = Meter(rental, write.now, write.house.zone)
    ended_at = to_minute(ended_at) if ended_at else now_or(write, rental.started_at)
    if not meter.is_ahead_of_clock:
        require_past(write, ended_at, "ended_at")
    require_length(meter.since, ended_at, "ended_at")
    write.require_open_day()
    write.warn(*unreached_start_warnings(write, meter.since, ended_at))
    with measuring_cut(write, rental):
        _stop(write, meter, Rental.State.ENDED, ended_at)
        checked_total(rental.tab, "ended_at")
    follow_rentals(write, rental.tab)
    write.details = {"ended_at": rental.ended_at, "total": meter.bill.total}
    return {"id": str(rental.id), "tab": str(rental.tab_id), "total": meter.bill.total}


@use_case("reopen_rental", pgettext_lazy("audit", "Reopened a rental"), topic=Topic.CORRECTIONS)
def reopen_rental(write: Write, *, rental_id: Id) -> Saved:
    """Undo an end, while the tab is unpaid and the table vacant. The time in between is charged."""
    rental = find(rentals_of(write.house), rental_id)
    if rental.state != Rental.State.ENDED:
        raise Conflict("not_ended", _("Only a rental that has ended can be resumed."))
    hold_tab(write, rental.tab)
    left_early = {one.number for one in rental.renters.all() if one.share is not None}
    if paid_charges(rental.tab, rental.id).keys() - left_early:
        raise Conflict("partly_paid", _("Part of the charge has been paid. Undo that payment first."))
    if not clock.is_within(LONGEST, rental.tab.opened_at):
        # Once reopened it would count as forgotten, and staff may end those at any time they choose.
        write.require(Role.MANAGER)
    _require_vacant(find_table(write, rental.table_id))
    post_shares(write, rental)
    stopped_at, rental.state, rental.ended_at = rental.ended_at or write.now, Rental.State.RUNNING, None
    rental.save(update_fields=["state", "ended_at"])
    write.warn(*overlap_warnings(write, rental, to_minute(stopped_at), to_minute(write.now)))
    return saved(rental)


@use_case("withdraw_rental", pgettext_lazy("audit", "Undid a rental's start"), topic=Topic.VOIDS)
def withdraw_rental(write: Write, *, rental_id: Id, reason: str = "") -> Saved:
    """Undo a mistaken start.

    The rental is kept, marked as withdrawn, and its booking is restored if possible.
    """
    rental = running_rental(write, rental_id)
    require_undo_or_manager(write, *charged_since(rental), same_day=rental.day_id == write.day.id)
    meter = Meter(rental, write.now, write.house.zone)
    if others_on_bill(rental).exists():
        leave_bill(write, rental)
    # Keep the charge on the cancelled bill, so that the daily report shows what was waived.
    _stop(write, meter, Rental.State.WITHDRAWN, meter.until)
    cancel_tab(write, rental.tab, reason=reason)
    write.details = {"amount": tab_totals([rental.tab])[rental.tab_id]}
    undo_arrival(write, rental)
    return saved(rental)


def running_rental(write: Write, rental_id: Id) -> Rental:
    rental = find(rentals_of(write.house), rental_id)
    if rental.state != Rental.State.RUNNING:
        actions = [end_rental.action, withdraw_rental.action]
        lines = AuditLine.objects.filter(subject=rental.id, action__in=actions)
        name = lines.latest("number").actor.name
        raise Conflict("rental_is_over", _("%(name)s has already ended this rental.") % {"name": name})
    return rental


def post_shares(write: Write, rental: Rental) -> None:
    """Leave on the bill only the lines of those who were charged on leaving."""
    charges = Meter(rental, write.now, write.house.zone).early_charges()
    set_charges(write, rental.tab, charges=charges, rental_id=rental.id, begun=charged_since(rental))


def _stop(write: Write, meter: Meter, state: Rental.State, ended_at: datetime) -> None:
    rental = meter.rental
    rental.state, rental.started_at, rental.ended_at = state, meter.since, ended_at
    rental.save(update_fields=["state", "started_at", "ended_at"])
    if state == Rental.State.ENDED or meter.bill.total:
        set_charges(
            write, rental.tab, charges=meter.charges(), rental_id=rental.id, begun=charged_since(rental)
        )


def _require_vacant(table: Table) -> None:
    require_idle(table)
    require_in_service(table)
    if Visit.objects.filter(table=table).exists():
        message = _("People are seated at %(table)s. Move them first.") % {"table": table.name}
        raise Conflict("table_occupied", message)


def _make_way(write: Write, table: Table, booking: Booking | None) -> list[str]:
    """Move bookings of any table aside, and return a warning of each booking that stays in the way."""
    stay = expected_stay(booking, write.now)
    Allocator(write.house, write.now).make_way(table, stay, booking)
    return booking_warnings(write.house, table, stay, own=booking.id if booking else None)


def _early_warnings(write: Write, booking: Booking | None) -> list[str]:
    if booking is None or booking.starts_at - write.now <= EARLY_ARRIVAL:
        return []
    local = booking.starts_at.astimezone(write.house.zone)
    return [_("This booking is not until %(time)s.") % {"time": f"{local:%Y/%m/%d %H:%M}"}]
