"""Starting a group at several tables at once. Each table has its own clock."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.bookings.diary import MOST_TABLES
from tables.bookings.queue import waiting_group
from tables.core import limits
from tables.core.errors import BadInput
from tables.core.records import Id, as_uuid
from tables.models import BookedTable, Rental, WaitingGroup
from tables.rentals.running import start_rental
from tables.rentals.tariffs import MOST_PEOPLE
from tables.writing.path import Write, use_case
from tables.writing.results import Saved


class SeatedGroup(Saved):
    rentals: list[str]


@use_case("seat_group", pgettext_lazy("audit", "Started a group's rentals"))
def seat_group(
    write: Write,
    *,
    table_ids: Sequence[Id],
    tariff_id: Id,
    people: int,
    classes: Sequence[str] = (),
    name: str = "",
    booking_id: Id | None = None,
    group_id: Id | None = None,
    one_bill: bool = True,
    with_rental_id: Id | None = None,
) -> SeatedGroup:
    """Spread the people evenly over the tables. They may have a booking, or come from the queue.

    With `one_bill`, the tables share a bill: that of `with_rental_id`, or of their booking's running tables.
    """
    tables = list(dict.fromkeys(as_uuid(id, "tables") for id in table_ids))
    if not 1 <= len(tables) <= MOST_TABLES:
        message = _("Choose from 1 to %(most)s tables.") % {"most": MOST_TABLES}
        raise BadInput("table_count", message, "tables")
    if limits.checked_number(people, "people", most=MOST_PEOPLE * len(tables)) < len(tables):
        raise BadInput("too_few", _("There are more tables than people."), "people")
    if len(classes) > people:
        raise BadInput("too_many", _("The classes add up to more than the number of people."), "people")
    group = waiting_group(write, group_id) if group_id else None
    booked = _booked_tables(write, booking_id)
    # Their own tables first, so that no other table is taken in place of one that they do sit at.
    tables.sort(key=lambda table: table not in booked)

    if booking_id and not with_rental_id:
        running = Rental.objects.filter(
            house=write.house, booking=as_uuid(booking_id), state=Rental.State.RUNNING
        )
        with_rental_id = running.order_by("started_at", "id").values_list("id", flat=True).first()

    rentals: list[str] = []
    for index, table in enumerate(tables):
        # Those in a class sit together, since a table's price counts a class only if everyone is in it.
        first, last = (-(-people * place // len(tables)) for place in (index, index + 1))
        started = start_rental(
            write,
            table_id=table,
            tariff_id=tariff_id,
            people=last - first,
            classes=classes[first:last],
            name=name or (group.name if group else ""),
            booking_id=booking_id,
            is_extra_table=index >= max(len(booked), 1),
            with_rental_id=(rentals[0] if rentals else with_rental_id) if one_bill else None,
        )
        rentals.append(started["id"])
    if group:
        group.state = WaitingGroup.State.SEATED
        group.save(update_fields=["state"])
        group.rentals.set(Rental.objects.filter(pk__in=rentals))
    write.details = {"rentals": rentals}
    return {"id": rentals[0], "rentals": rentals}


def _booked_tables(write: Write, booking_id: Id | None) -> list[object]:
    if booking_id is None:
        return []
    holds = BookedTable.objects.filter(booking__house=write.house, booking=as_uuid(booking_id), rental=None)
    return list(holds.values_list("table", flat=True))
