"""Sessions: a salon's classes and meetings, weekly or on one date."""

from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.bookings.slots import checked_slot, describe_span, weekly
from tables.core import limits
from tables.core.errors import Conflict
from tables.core.records import Id, find
from tables.members.session_places import move_up
from tables.models import Attendee, House, Session
from tables.writing.path import Write, use_case
from tables.writing.results import Saved

MOST_PLACES = 200


@dataclass(frozen=True)
class SessionDetails:
    name: str
    starts_at: datetime
    minutes: int
    capacity: int
    table_size: int = 4


class Sessions(Saved):
    sessions: list[str]


def sessions_of(house: House) -> QuerySet[Session]:
    return Session.objects.filter(house=house)


def open_session(write: Write, session_id: Id) -> Session:
    session = find(sessions_of(write.house), session_id)
    if session.is_cancelled:
        raise Conflict("session_is_off", _("This session has been cancelled."))
    if session.ends_at <= write.now:
        raise Conflict("session_is_over", _("This session is over."))
    return session


def with_later_weeks(session: Session, and_later: bool) -> list[Session]:
    """The session, and if asked the later ones of its series that are on or off as it is."""
    if not (and_later and session.series):
        return [session]
    same = Session.objects.filter(house=session.house_id, series=session.series)
    return list(same.filter(starts_at__gte=session.starts_at, is_cancelled=session.is_cancelled))


@use_case("add_session", pgettext_lazy("audit", "Added a session"))
def add_session(write: Write, *, details: SessionDetails, weeks: int = 1) -> Sessions:
    series = uuid4() if weeks > 1 else None
    sessions = [
        _filled(write, Session(house=write.house, series=series), details, starts_at)
        for starts_at in weekly(write.house, details.starts_at, weeks)
    ]
    Session.objects.bulk_create(sessions)
    return _result(write, sessions)


@use_case("edit_session", pgettext_lazy("audit", "Changed a session"))
def edit_session(
    write: Write, *, session_id: Id, details: SessionDetails, and_later: bool = False
) -> Sessions:
    """Later weeks move by as many days as this one. A smaller capacity takes nobody's place away."""
    first, zone = open_session(write, session_id), write.house.zone
    first_date, sessions = first.starts_at.astimezone(zone).date(), with_later_weeks(first, and_later)
    for session in sessions:
        days_later = session.starts_at.astimezone(zone).date() - first_date
        _filled(write, session, details, details.starts_at.astimezone(zone) + days_later).save()
        move_up(write, session)
        if (booked := session.attendees.filter(state=Attendee.State.BOOKED).count()) > session.capacity:
            message = _("%(time)s already has %(count)s people booked. They all keep their places.")
            write.warn(message % {"time": _span(write, session), "count": booked})
    return _result(write, sessions)


@use_case("cancel_session", pgettext_lazy("audit", "Cancelled a session"))
def cancel_session(write: Write, *, session_id: Id, and_later: bool = False) -> Sessions:
    """Its list is kept, both to phone everyone and in case it is put back."""
    sessions = with_later_weeks(open_session(write, session_id), and_later)
    expected = Attendee.objects.filter(session__in=sessions).exclude(state=Attendee.State.CANCELLED)
    if count := expected.count():
        write.warn(_("Places booked or waiting: %(count)s. Parlor does not tell anyone.") % {"count": count})
    Session.objects.filter(pk__in=[one.pk for one in sessions]).update(is_cancelled=True)
    return _result(write, sessions)


@use_case("restore_session", pgettext_lazy("audit", "Restored a session"))
def restore_session(write: Write, *, session_id: Id, and_later: bool = False) -> Sessions:
    session = find(sessions_of(write.house), session_id)
    if not session.is_cancelled:
        raise Conflict("not_off", _("This session has not been cancelled."))
    sessions = with_later_weeks(session, and_later)
    Session.objects.filter(pk__in=[one.pk for one in sessions]).update(is_cancelled=False)
    return _result(write, sessions)


def _filled(write: Write, session: Session, details: SessionDetails, starts_at: datetime) -> Session:
    session.name = limits.checked_name(details.name)
    session.capacity = limits.checked_number(details.capacity, "capacity", most=MOST_PLACES)
    session.table_size = limits.checked_number(details.table_size, "table_size", least=3, most=4)
    session.starts_at, session.ends_at = checked_slot(write, starts_at, details.minutes)
    return session


def _span(write: Write, session: Session) -> str:
    return describe_span(write.house, session.starts_at, session.ends_at)


def _result(write: Write, sessions: list[Session]) -> Sessions:
    write.details = {"count": len(sessions)}
    return {"id": str(sessions[0].id), "sessions": [str(session.id) for session in sessions]}
