"""Requests from guests on the public page. One holds nothing until staff accept it."""

from datetime import datetime, timedelta
from uuid import uuid5

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.bookings.attendees import add_attendee
from tables.bookings.diary import BookingDetails, add_booking
from tables.bookings.phones import checked_phone, digits_of
from tables.bookings.sessions import sessions_of
from tables.bookings.slots import checked_slot
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.models import BookingRequest, House, KioskActor, OutsideAccess, Role, Session
from tables.models.houses import ActorKind
from tables.writing.path import Caller, Write, use_case
from tables.writing.results import Saved, saved

FURTHEST_AHEAD = timedelta(days=90)
MOST_PEOPLE = 40
LONGEST_MINUTES = 12 * 60
NOTE_LENGTH = 200
MOST_WAITING = 30
MOST_A_DAY = 100
MOST_A_DAY_FROM_ONE_SENDER = 5
_SHORTEST_PHONE = 9
# Stored in the database, so it is not translated.
ACTOR_NAME = "Web"


class Accepted(Saved):
    booking: str | None
    attendee: str | None


def requests_of(house: House) -> QuerySet[BookingRequest]:
    return BookingRequest.objects.filter(house=house).select_related("session")


def waiting_requests(house: House, now: datetime) -> QuerySet[BookingRequest]:
    """Oldest first. One that nobody answered lapses when its time is over."""
    return requests_of(house).filter(state=BookingRequest.State.WAITING, ends_at__gt=now)


def sessions_on_offer(house: House, now: datetime) -> QuerySet[Session]:
    return sessions_of(house).filter(is_cancelled=False, starts_at__range=(now, now + FURTHEST_AHEAD))


def guest_caller(house: House, key: str | None = None) -> Caller:
    """Whom the audit trail names for what guests do on the public page."""
    actor, _created = KioskActor.actors.get_or_create(
        id=uuid5(house.id, "public page"),
        defaults={
            "house": house,
            "name": ACTOR_NAME,
            "role": Role.STAFF,
            "is_active": False,
            "kind": ActorKind.KIOSK,
        },
    )
    return Caller(actor, key)


@use_case("request_booking", pgettext_lazy("audit", "A guest requested a booking"))
def request_booking(
    write: Write,
    *,
    digest: str,
    sender: str,
    name: str,
    phone: str,
    note: str = "",
    people: int = 1,
    starts_at: datetime | None = None,
    minutes: int = 0,
    session_id: Id | None = None,
) -> Saved:
    """Ask for tables, or for one place in a session. The same `digest` again is the same request.

    No refusal depends on the name, the phone number or what is booked, so none tells of another guest.
    """
    if not OutsideAccess.objects.filter(house=write.house, takes_requests=True).exists():
        raise Conflict("no_requests", _("We cannot take requests here just now. Please phone us."))
    if earlier := requests_of(write.house).filter(digest=digest).first():
        return saved(earlier)
    _require_within_limits(write, sender)
    request = BookingRequest(house=write.house, digest=digest, sender=sender, sent_at=write.now, people=1)
    request.name, request.phone = limits.checked_name(name), checked_phone(phone, required=True)
    if len(digits_of(request.phone)) < _SHORTEST_PHONE:
        raise BadInput("short_phone", _("Enter the whole phone number."), "phone")
    request.note = limits.checked_text(note, "note", most=NOTE_LENGTH)
    if session_id:
        request.session = session = find(sessions_on_offer(write.house, write.now), session_id)
        request.starts_at, request.ends_at = session.starts_at, session.ends_at
    else:
        if starts_at is None or not write.now < starts_at <= write.now + FURTHEST_AHEAD:
            message = _("Choose a time within the next %(days)s days.") % {"days": FURTHEST_AHEAD.days}
            raise BadInput("bad_times", message, "starts_at")
        request.people = limits.checked_number(people, "people", most=MOST_PEOPLE)
        limits.checked_number(minutes, "minutes", most=LONGEST_MINUTES)
        request.starts_at, request.ends_at = checked_slot(write, starts_at, minutes)
    request.save()
    return saved(request)


@use_case("withdraw_request", pgettext_lazy("audit", "A guest withdrew a request"))
def withdraw_request(write: Write, *, request_id: Id) -> Saved:
    return _answer(_waiting(write, request_id), BookingRequest.State.WITHDRAWN)


@use_case("accept_request", pgettext_lazy("audit", "Accepted a guest's request"))
def accept_request(
    write: Write, *, request_id: Id, details: BookingDetails | None = None, member_id: Id | None = None
) -> Accepted:
    """Book what was asked for, or `details` in its place. A place in a session may go to a member."""
    request = _waiting(write, request_id)
    if request.session_id:
        place = add_attendee(
            write,
            session_id=request.session_id,
            member_id=member_id,
            name=request.name,
            phone=request.phone,
            note=request.note,
        )["id"]
        request.attendee_id, booking = place, None
    else:
        booking = add_booking(write, details=details or as_asked(request))["id"]
        request.booking_id, place = booking, None
    _answer(request, BookingRequest.State.ACCEPTED)
    return {"id": str(request.id), "booking": booking, "attendee": place}


@use_case("decline_request", pgettext_lazy("audit", "Declined a guest's request"))
def decline_request(write: Write, *, request_id: Id) -> Saved:
    return _answer(_waiting(write, request_id), BookingRequest.State.DECLINED)


def as_asked(request: BookingRequest) -> BookingDetails:
    minutes = (request.ends_at - request.starts_at) // timedelta(minutes=1)
    return BookingDetails(
        request.name, request.starts_at, minutes, request.people, request.phone, note=request.note
    )


def _waiting(write: Write, request_id: Id) -> BookingRequest:
    request = find(requests_of(write.house), request_id)
    if request.state == BookingRequest.State.WITHDRAWN:
        raise Conflict("request_withdrawn", _("This request has been withdrawn."))
    if request.state != BookingRequest.State.WAITING:
        raise Conflict("request_answered", _("This request has already been answered."))
    return request


def _answer(request: BookingRequest, state: BookingRequest.State) -> Saved:
    request.state = state
    request.save()
    return saved(request)


def _require_within_limits(write: Write, sender: str) -> None:
    # Bound the end too, so that the index is used. No request ends before it was sent.
    since = write.now - timedelta(days=1)
    today = requests_of(write.house).filter(ends_at__gt=since, sent_at__gt=since)
    senders = list(today.values_list("sender", flat=True))
    if (
        senders.count(sender) >= MOST_A_DAY_FROM_ONE_SENDER
        or len(senders) >= MOST_A_DAY
        or waiting_requests(write.house, write.now).count() >= MOST_WAITING
    ):
        raise Conflict("too_many_requests", _("We cannot take requests here just now. Please phone us."))
