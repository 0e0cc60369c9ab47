"""Entering an event, its waiting list, and withdrawing."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.draws.drawing import MAX_PLAYERS
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.core.text import folded
from tables.events.attendance import mark_visits
from tables.events.fees import cancel_open_bills, fees_of
from tables.events.lookup import find_entrant, open_event
from tables.events.reading import EventView, read_event
from tables.events.seating import redraw
from tables.members.register import MemberDetails, add_member, current_member
from tables.models import Entrant, Event, Member, Staff
from tables.writing.path import Write, use_case
from tables.writing.results import Saved, saved

MOST_TENTHS = 100_000
# Counting those who wait or have cancelled.
MOST_ENTRIES = 2 * MAX_PLAYERS
_ON_THE_LIST = (Entrant.State.ENTERED, Entrant.State.WAITING)


@dataclass(frozen=True)
class EntrantDetails:
    team: str = ""
    carried_tenths: int = 0
    stays_at: int | None = None
    # Other entrants' numbers.
    apart_from: Sequence[int] = ()
    is_named: bool = False
    is_fee_waived: bool = False


class Entered(Saved):
    number: int
    state: str


class Withdrew(Saved):
    state: str
    # The entrants who moved up from the waiting list.
    moved_up: list[str]


@use_case("enter_event", pgettext_lazy("audit", "Entered someone in an event"))
def enter_event(
    write: Write,
    *,
    event_id: Id,
    member_id: Id | None = None,
    name: str = "",
    staff_id: Id | None = None,
    is_ranked: bool = True,
    details: EntrantDetails | None = None,
) -> Entered:
    """Enter a member, a visitor by `name`, who becomes a member, or one of the staff, who is not ranked.

    Someone who withdrew gets their number and results back. Rounds that are seated and to come are redrawn.
    """
    view = open_event(write, event_id)
    if [bool(member_id), bool(name.strip()), bool(staff_id)].count(True) != 1:
        raise BadInput("who_enters", _("Choose a member, or enter a visitor's name."), "name")
    crew = find(Staff.employees.filter(house=write.house, is_active=True), staff_id) if staff_id else None
    member = None if crew else _member(write, view, member_id, name)
    known = [one for one in view.entrants.values() if (one.member, one.crew) == (member, crew)]
    if any(one.state in _ON_THE_LIST for one in known):
        raise Conflict("already_entered", _("%(name)s is already on the list.") % {"name": known[0].name})
    if len(view.entrants) >= MOST_ENTRIES or len(view.fillers) + len(view.entered) >= MAX_PLAYERS:
        raise Conflict("too_many", _("An event takes at most %(most)s players.") % {"most": MAX_PLAYERS})
    new = Entrant(
        house=write.house, event=view.event, member=member, crew=crew, number=len(view.entrants) + 1
    )
    # After a merge they may have two rows, and their results are on the one that withdrew.
    entrant = max(known, key=lambda one: one.state == Entrant.State.WITHDRAWN, default=new)
    if entrant.state != Entrant.State.WITHDRAWN:
        entrant.is_ranked = is_ranked and crew is None
    capacity = view.event.capacity
    is_full = entrant.is_ranked and capacity is not None and len(view.entered) >= capacity
    if is_full and entrant.state == Entrant.State.WITHDRAWN:
        raise Conflict("event_full", _("The event is full. Raise its capacity first."))
    entrant.state = Entrant.State.WAITING if is_full else Entrant.State.ENTERED
    entrant.turn = 1 + max((one.turn for one in view.entrants.values()), default=0)
    if details:
        _fill(view, entrant, details)
    entrant.save()
    if not is_full:
        _field_changed(write, view.event)
    return {"id": str(entrant.id), "number": entrant.number, "state": entrant.state}


@use_case("edit_entrant", pgettext_lazy("audit", "Changed an entrant"))
def edit_entrant(write: Write, *, entrant_id: Id, details: EntrantDetails) -> Saved:
    entrant = find_entrant(write, entrant_id)
    view = open_event(write, entrant.event_id)
    before = _wishes(view, entrant)
    if view.started and details.carried_tenths != entrant.carried_tenths:
        write.warn(_("Play has begun, so this may change the standings."))
    _fill(view, entrant, details)
    entrant.save()
    if entrant.is_fee_waived:
        cancel_open_bills(write, [entrant])
    if entrant.is_entered and before != _wishes(view, entrant):
        redraw(write, view.event)
    return saved(entrant)


@use_case("withdraw_entrant", pgettext_lazy("audit", "Withdrew an entrant"))
def withdraw_entrant(write: Write, *, entrant_id: Id) -> Withdrew:
    """Their games so far stand. A fee that was paid stays paid until it is refunded at the till."""
    entrant = find_entrant(write, entrant_id)
    view = open_event(write, entrant.event_id)
    if entrant.state not in _ON_THE_LIST:
        raise Conflict("already_withdrawn", _("%(name)s has already withdrawn.") % {"name": entrant.name})
    had_place = entrant.is_entered
    has_played = any(entrant.number in table.players for round in view.started for table in round.tables)
    entrant.state = Entrant.State.WITHDRAWN if has_played else Entrant.State.CANCELLED
    entrant.save(update_fields=["state"])
    if not has_played:
        cancel_open_bills(write, [entrant])
    write.details = {"amount": fees_of(view)[entrant.number].kept}
    moved = move_up(read_event(view.event))
    if had_place:
        _field_changed(write, view.event)
    return {"id": str(entrant.id), "state": entrant.state, "moved_up": [str(one.id) for one in moved]}


@use_case("admit_entrant", pgettext_lazy("audit", "Gave a place to someone on the waiting list"))
def admit_entrant(write: Write, *, entrant_id: Id) -> Saved:
    """If the event is full, its capacity grows by one."""
    entrant = find_entrant(write, entrant_id)
    view = open_event(write, entrant.event_id)
    if entrant.state != Entrant.State.WAITING:
        raise Conflict("not_waiting", _("%(name)s is not on the waiting list.") % {"name": entrant.name})
    event, count = view.event, limits.checked_number(len(view.entered) + 1, "capacity", most=MAX_PLAYERS)
    if event.capacity is not None and count > event.capacity:
        write.warn(_("The event is full. Its capacity will become %(count)s.") % {"count": count})
        event.capacity = count
        event.save(update_fields=["capacity"])
    entrant.state = Entrant.State.ENTERED
    entrant.save(update_fields=["state"])
    _field_changed(write, event)
    return saved(entrant)


@use_case("set_honour", pgettext_lazy("audit", "Recorded an honour"))
def set_honour(write: Write, *, entrant_id: Id, honour: str) -> Saved:
    """A title beside their place, such as best newcomer. It is only words, since prizes are barred by law."""
    entrant = find_entrant(write, entrant_id)
    entrant.honour = limits.checked_name(honour, "honour", required=False)
    entrant.save(update_fields=["honour"])
    return saved(entrant)


def details_of_entrant(entrant: Entrant) -> EntrantDetails:
    return EntrantDetails(**{field.name: getattr(entrant, field.name) for field in fields(EntrantDetails)})


def move_up(view: EventView) -> list[Entrant]:
    """Give free places to the head of the waiting list. Once play has begun, they may have gone home."""
    if view.started:
        return []
    free = (view.event.capacity or MAX_PLAYERS) - len(view.entered)
    moved = view.waiting[: max(0, free)]
    Entrant.objects.filter(pk__in=[one.pk for one in moved]).update(state=Entrant.State.ENTERED)
    return moved


def forget_entrants(write: Write, members: Sequence[Member]) -> None:
    """For anonymising: withdraw them from events that are open, and stop showing their name."""
    entrants = Entrant.objects.filter(member__in=members)
    for entrant in entrants.filter(event__state=Event.State.OPEN, state__in=_ON_THE_LIST):
        withdraw_entrant(write, entrant_id=entrant.id)
    entrants.update(is_named=False)


def _field_changed(write: Write, event: Event) -> None:
    redraw(write, event)
    mark_visits(read_event(event))


def _member(write: Write, view: EventView, member_id: Id | None, name: str) -> Member:
    if not member_id:
        namesakes = [one for one in view.entrants.values() if folded(one.name) == folded(name)]
        if any(one.state in _ON_THE_LIST for one in namesakes):
            write.warn(_("Someone called %(name)s is already on the list.") % {"name": namesakes[0].name})
        member_id = add_member(write, details=MemberDetails(name))["id"]
    member = current_member(write, member_id)
    if member.bar_reason:
        message = _("%(name)s is barred from entry: %(reason)s")
        raise Conflict("barred", message % {"name": member.name, "reason": member.bar_reason})
    if member.is_minor_on(view.event.date):
        raise Conflict("under_age", _("%(name)s is under 18 and may not enter.") % {"name": member.name})
    return member


def _wishes(view: EventView, entrant: Entrant) -> object:
    """What the draw reads of an entrant."""
    return entrant.team if view.event.keeps_teams_apart else "", entrant.stays_at, entrant.apart_from


def _fill(view: EventView, entrant: Entrant, details: EntrantDetails) -> None:
    team = limits.checked_name(details.team, "team", required=False)
    others = {number: one for number, one in view.entrants.items() if number != entrant.number}
    # Another spelling of a team's name joins that team.
    entrant.team = next((one.team for one in others.values() if folded(one.team) == folded(team)), team)
    entrant.carried_tenths = limits.checked_signed(details.carried_tenths, "carried_tenths", most=MOST_TENTHS)
    if details.stays_at is not None:
        limits.checked_number(details.stays_at, "stays_at", most=max(1, len(view.tables)))
    if not set(details.apart_from) <= others.keys():
        raise BadInput("unknown_entrant", _("Choose from the other entrants of this event."), "apart_from")
    entrant.stays_at, entrant.apart_from = details.stays_at, sorted(set(details.apart_from))
    entrant.is_named, entrant.is_fee_waived = details.is_named, details.is_fee_waived
