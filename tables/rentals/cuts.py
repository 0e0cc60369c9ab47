"""Deciding when lowering a rental's charge needs a manager."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import UUID

from django.utils.translation import gettext as _

from tables.books.undo_window import UNDO_WINDOW
from tables.core import clock
from tables.core.clock import to_minute
from tables.core.records import one_or_none
from tables.core.yen import yen
from tables.models import AuditLine, Rental, Renter, Role
from tables.rentals.billing import Meter, describe_length, rentals_of, whole_minutes
from tables.rentals.tariffs import LONGEST
from tables.writing.path import Write

STAFF_MAY_CUT_MINUTES = 60


def charged_since(rental: Rental) -> tuple[UUID, datetime]:
    """Who started the rental and when, for the undo window. A start moved earlier counts from then."""
    lines = AuditLine.objects.filter(action__in=("start_rental", "seat_group"))
    # One line stands for all of a group's tables, and only the first is its subject.
    together = lines.filter(day=rental.day_id, action="seat_group")
    start = one_or_none(lines.filter(subject=rental.id)) or next(
        line for line in together if str(rental.id) in line.details.get("rentals", ())
    )
    return start.actor_id, rental.started_at if rental.started_at < to_minute(start.at) else start.at


@contextmanager
def measuring_cut(write: Write, rental: Rental) -> Iterator[None]:
    """Wrap a correction or an end, and require a manager if it cuts too much. Small cuts add up."""
    # Read it all now, since the correction may change the rows that the meter holds.
    earlier = Meter(rental, write.now, write.house.zone)
    before, times, terms, minutes = earlier.bill, _charged_times(earlier), earlier.terms, earlier.minutes
    author, since = charged_since(rental)
    yield
    meter = Meter(rentals_of(write.house).get(pk=rental.pk), write.now, write.house.zone)
    if meter.terms == terms:
        after = _charged_times(meter)
        cut = max(whole_minutes(length - after.get(payer, timedelta())) for payer, length in times.items())
    else:
        # A cheaper tariff counts as the same part of the time taken off.
        cut = max(0, minutes * (before.total - meter.bill.total) // (before.total or 1))
    in_all = max(0, rental.minutes_cut + cut)

    is_own_slip = author == write.staff.id and clock.is_within(UNDO_WINDOW, since)
    if before.total and not meter.bill.total and not is_own_slip:
        why = _("This leaves nothing to pay of %(total)s, and needs a manager's approval.")
        write.require(Role.MANAGER, why % {"total": yen(before.total)})
    if not clock.is_within(LONGEST, rental.tab.opened_at):
        # The rental was forgotten or the clock was wrong, so the time counted means nothing.
        return
    if cut > 0 and in_all > STAFF_MAY_CUT_MINUTES:
        why = _("This takes %(length)s in all off the rental's time, and needs a manager's approval.")
        if meter.terms != terms:
            why = _("This lowers the charge by more than an hour's worth, and needs a manager's approval.")
        write.require(Role.MANAGER, why % {"length": describe_length(in_all)})
        in_all = 0
    if meter.is_running:
        Rental.objects.filter(pk=rental.pk).update(minutes_cut=in_all)
    elif meter.paused_minutes > max(STAFF_MAY_CUT_MINUTES, meter.minutes):
        why = _("The clock was stopped for %(length)s, longer than it ran. This needs a manager's approval.")
        write.require(Role.MANAGER, why % {"length": describe_length(meter.paused_minutes)})


def _charged_times(meter: Meter) -> dict[Renter | None, timedelta]:
    return {payer: share.stay.length for payer, share in zip(meter.payers, meter.bill.shares, strict=True)}
