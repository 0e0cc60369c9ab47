"""What the floor board shows of requests, the queue and sessions."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.urls import reverse
from django.utils.translation import gettext as _

from parlor.desk.needs import Need
from parlor.wording.bookings import date_and_hours, group_name, people
from tables.board.reading import Floor
from tables.bookings.queue import queue_of
from tables.bookings.requests import waiting_requests
from tables.bookings.rosters import Roster, rosters_between, untold
from tables.models import Booking, House, WaitingGroup

# With more requests than this, one item leads to their list.
_MOST_REQUESTS = 2


@dataclass(frozen=True)
class BookingsOnBoard:
    """`needs` are for the attention strip, and the rest for desk/bookings/side.html."""

    needs: list[Need]
    queue: list[WaitingGroup]
    offers_queue: bool
    rosters: list[Roster]
    coming: list[Booking]


def bookings_on_board(house: House, floor: Floor) -> BookingsOnBoard:
    features, now = house.features, floor.now
    queue = list(queue_of(house, now)) if features.rentals else []
    tonight = datetime.combine(now.astimezone(house.zone).date() + timedelta(days=1), time(), house.zone)
    rosters = rosters_between(house, now, tonight) if features.sessions else []
    has_room = any(view.is_free and not view.booking_is_due for view in floor.tables)
    needs = [
        *([_next_group(queue[0])] if queue and has_room else []),
        *(_requests(house, now) if features.bookings or features.sessions else []),
        *(_moved_up(house, now) if features.sessions else []),
    ]
    # With free play, the side is needed for people, and a booking shows only on its table.
    coming = set() if features.games else {view.booking for view in floor.tables if view.booking}
    return BookingsOnBoard(
        needs,
        queue,
        offers_queue=bool(queue) or (features.rentals and not (features.games and has_room)),
        rosters=[roster for roster in rosters if not roster.session.is_cancelled],
        coming=sorted(coming, key=lambda booking: booking.starts_at),
    )


def _next_group(group: WaitingGroup) -> Need:
    detail = f"{group_name(group)} · {people(group.people)}"
    url = reverse("rentals:group", args=[group.id])
    return Need(f"next-group-{group.id}", "users", _("A table is free for the queue"), detail, url)


def _requests(house: House, now: datetime) -> Iterator[Need]:
    waiting, title = list(waiting_requests(house, now).select_related(None)), _("Request for a booking")
    if len(waiting) > _MOST_REQUESTS:
        detail = _("Waiting for an answer: %(count)s") % {"count": len(waiting)}
        yield Need("booking-requests", "inbox", title, detail, reverse("rentals:bookings"), is_page=True)
        return
    for asked in waiting:
        url = reverse("rentals:request", args=[asked.id])
        yield Need(f"request-{asked.id}", "inbox", title, f"{date_and_hours(asked)} {asked.name}", url)


def _moved_up(house: House, now: datetime) -> Iterator[Need]:
    """One item for each person, at their earliest session."""
    first = {one.member_id or (one.name, one.phone): one for one in reversed(untold(house, now))}
    for one in reversed(first.values()):
        detail = f"{one.shown_name} · {date_and_hours(one.session)}"
        url = reverse("rentals:session", args=[one.session_id])
        yield Need(f"moved-up-{one.id}", "phone", _("Moved up: let them know"), detail, url)
