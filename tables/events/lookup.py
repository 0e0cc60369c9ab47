"""Finding an event and its parts inside a write."""

from django.utils.translation import gettext as _

from tables.core.errors import Conflict, NotFound
from tables.core.records import Id, find
from tables.events.reading import EventView, RoundView, find_event, read_event
from tables.models import Entrant, Event
from tables.writing.path import Write


def open_event(write: Write, event_id: Id) -> EventView:
    event = find_event(write.house, event_id)
    if event.state == Event.State.FINISHED:
        raise Conflict("event_finished", _("This event has finished. A manager can reopen it."))
    if event.state == Event.State.CANCELLED:
        raise Conflict("event_cancelled", _("This event has been cancelled."))
    return read_event(event)


def find_entrant(write: Write, entrant_id: Id) -> Entrant:
    return find(
        Entrant.objects.filter(house=write.house).select_related("event", "member", "crew"), entrant_id
    )


def round_of(view: EventView, number: int) -> RoundView:
    if not 1 <= number <= len(view.rounds):
        raise NotFound("not_found", _("This event has no such round."), "round")
    return view.rounds[number - 1]


def round_to_come(view: EventView, number: int) -> RoundView:
    round = round_of(view, number)
    if number <= len(view.started):
        raise Conflict("round_started", _("Round %(number)s has already started.") % {"number": number})
    return round


def require_done(view: EventView, before: int) -> None:
    """Refuse unless every round before this one has ended."""
    if view.current and view.current.number < before:
        raise Conflict(
            "round_unfinished", _("Round %(number)s has not ended yet.") % {"number": view.current.number}
        )


def joined_names(entrants: list[Entrant]) -> str:
    return " / ".join(entrant.name for entrant in entrants)
