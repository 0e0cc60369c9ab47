"""Finding a group's bookings, and erasing who they were."""

from django.utils.translation import gettext as _

from tables.errors import Conflict
from tables.houses.models import House, Role
from tables.members.search import folded
from tables.records import Id, find
from tables.rentals.billing import rentals_of
from tables.rentals.bookings import bookings_of
from tables.rentals.models import Booking, Rental, Renter
from tables.sales.models import Receipt, Tab
from tables.writing.path import Answer, Write, use_case

MOST_FOUND = 100


def search_bookings(house: House, typed: str) -> list[Booking]:
    """By part of a name or of a phone number. The latest first."""
    if not (text := folded(typed)):
        return []
    digits = "" if any(letter.isalpha() and letter != "ー" for letter in text) else _digits(text)
    ids = [
        id
        for id, name, phone in bookings_of(house).reverse().values_list("id", "name", "phone")
        if text in folded(name) or (digits and digits in _digits(phone))
    ]
    return list(bookings_of(house).filter(id__in=ids[:MOST_FOUND]).reverse())


def bookings_like(booking: Booking) -> list[Booking]:
    """With its series, and all that have its phone number. A name alone may be someone else's."""
    digits = _digits(booking.phone)
    return [
        other
        for other in Booking.objects.filter(house=booking.house_id)
        if other == booking
        or (booking.series and other.series == booking.series)
        or (digits and _digits(other.phone) == digits)
    ]


@use_case(Role.MANAGER)
def erase_booking_contact(write: Write, *, booking_id: Id) -> Answer:
    """From `bookings_like` it, and from their rentals, bills and receipts. Times and amounts stay."""
    booking = find(bookings_of(write.house), booking_id)
    theirs = bookings_like(booking)
    rentals = list(rentals_of(write.house).filter(booking__in=theirs))
    is_awaited = any(one.state == Booking.State.BOOKED and one.ends_at > write.now for one in theirs)
    if is_awaited or any(rental.tab.is_open for rental in rentals):
        message = _("They still have a booking or an unpaid rental. Cancel or settle that first.")
        raise Conflict("still_expected", message)

    Booking.objects.filter(id__in=[one.id for one in theirs]).update(name=_("(Name erased)"), phone="")
    Rental.objects.filter(booking__in=theirs).update(name="")
    Renter.objects.filter(rental__in=rentals).update(name="")
    Receipt.objects.filter(tab__in=[rental.tab for rental in rentals]).update(addressee="")
    for rental in rentals:
        Tab.objects.filter(pk=rental.tab_id).update(title=rental.table.name)
    write.details = {"count": len(theirs)}
    return {"id": booking.id, **write.details}


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
