"""People joining and leaving a rental."""

from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.clock import to_minute
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, as_uuid, no_such_record
from tables.models import Rental, Renter
from tables.rentals.billing import renter_name
from tables.rentals.cuts import measuring_cut
from tables.rentals.group_bills import next_numbers
from tables.rentals.running import post_shares, running_rental
from tables.rentals.tariffs import MOST_PEOPLE, checked_class, terms_of
from tables.rentals.times import now_or, require_past
from tables.sales.tabs import paid_charges, release_person
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved


class ChangedRenter(Saved):
    person: str


def find_renter(rental: Rental, renter_id: Id) -> Renter:
    """The rental's own prefetched row, so that its meter sees a change to it."""
    id = as_uuid(renter_id)
    for renter in rental.renters.all():
        if renter.id == id and not renter.is_removed:
            return renter
    raise no_such_record()


@use_case("join_rental", pgettext_lazy("audit", "Added someone to a rental"))
def join_rental(write: Write, *, rental_id: Id, name: str = "", price_class: str = "") -> ChangedRenter:
    rental = running_rental(write, rental_id)
    if sum(not one.is_removed for one in rental.renters.all()) >= MOST_PEOPLE:
        raise Conflict("too_many", _("A rental has at most %(most)s people.") % {"most": MOST_PEOPLE})
    renter = Renter.objects.create(
        rental=rental,
        number=next_numbers(rental.tab, 1).start,
        name=limits.checked_name(name, required=False),
        price_class=checked_class(terms_of(rental), price_class),
        joined_at=now_or(write, rental.started_at),
    )
    return {"id": str(rental.id), "person": str(renter.id)}


@use_case("leave_rental", pgettext_lazy("audit", "Noted someone leaving a rental"))
def leave_rental(write: Write, *, rental_id: Id, renter_id: Id) -> ChangedRenter:
    rental = running_rental(write, rental_id)
    renter = find_renter(rental, renter_id)
    if renter.left_at:
        raise Conflict(
            "already_gone", _("%(name)s has already left the rental.") % {"name": renter_name(renter)}
        )
    _require_not_last_person(rental, renter)
    renter.left_at = now_or(write, rental.started_at, renter.joined_at)
    renter.joined_at = renter.joined_at and to_minute(renter.joined_at)
    renter.save(update_fields=["joined_at", "left_at"])
    return {"id": str(rental.id), "person": str(renter.id)}


@use_case("correct_renter", pgettext_lazy("audit", "Corrected someone in a rental"), topic=Topic.CORRECTIONS)
def correct_renter(
    write: Write,
    *,
    rental_id: Id,
    renter_id: Id,
    name: str = "",
    price_class: str = "",
    joined_at: datetime | None = None,
    left_at: datetime | None = None,
) -> ChangedRenter:
    """Replace a renter's name, class and times. Empty times mean from the start, and still there.

    A new class or time takes back a share that was charged, unless it has been paid.
    """
    rental = running_rental(write, rental_id)
    renter = find_renter(rental, renter_id)
    joined_at, left_at = (moment and to_minute(moment) for moment in (joined_at, left_at))
    for field, moment, recorded in (
        ("joined_at", joined_at, renter.joined_at),
        ("left_at", left_at, renter.left_at),
    ):
        if moment and not (recorded and moment == to_minute(recorded)):
            require_past(write, moment, field)
            if moment < to_minute(rental.started_at):
                raise BadInput("bad_times", _("That is before the rental began."), field)
    if left_at:
        if joined_at and left_at < joined_at:
            raise BadInput("end_before_start", _("The end cannot be before the start."), "left_at")
        _require_not_last_person(rental, renter)
    if price_class != renter.price_class:
        checked_class(terms_of(rental), price_class)
    changes = {"price_class": price_class, "joined_at": joined_at, "left_at": left_at}
    write.details = {field: [getattr(renter, field), value] for field, value in changes.items()}
    name = limits.checked_name(name, required=False)
    is_taken_back = renter.share is not None and any(old != new for old, new in write.details.values())
    if is_taken_back and renter.number in paid_charges(rental.tab, rental.id):
        raise Conflict("partly_paid", _("This person has already paid. Undo the payment first."))
    with measuring_cut(write, rental):
        share = None if is_taken_back else renter.share
        Renter.objects.filter(pk=renter.pk).update(name=name, share=share, **changes)
    if is_taken_back:
        post_shares(write, running_rental(write, rental_id))
    return {"id": str(rental.id), "person": str(renter.id)}


@use_case("remove_renter", pgettext_lazy("audit", "Removed someone from a rental"), topic=Topic.CORRECTIONS)
def remove_renter(write: Write, *, rental_id: Id, renter_id: Id) -> ChangedRenter:
    """Remove a person who was entered by mistake. Food that was put to them becomes the table's."""
    rental = running_rental(write, rental_id)
    renter = find_renter(rental, renter_id)
    _require_not_last_person(rental, renter)
    release_person(write, rental.tab, renter.number)
    with measuring_cut(write, rental):
        Renter.objects.filter(pk=renter.pk).update(is_removed=True, share=None, name="")
    write.details = {"number": renter.number}
    return {"id": str(rental.id), "person": str(renter.id)}


def _require_not_last_person(rental: Rental, leaver: Renter) -> None:
    if all(renter.left_at or renter.is_removed or renter == leaver for renter in rental.renters.all()):
        raise Conflict("last_person", _("This is the last person at the table. End the rental instead."))
