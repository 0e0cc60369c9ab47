"""Creating an event, changing it, and ending it."""

import datetime
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, fields

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.draws.drawing import MAX_PLAYERS, MAX_ROUNDS
from rules.tournaments import TieBreak
from tables.core import limits
from tables.core.errors import BadInput, Conflict
from tables.core.records import Id, find
from tables.events.attendance import mark_visits
from tables.events.entrants import MOST_TENTHS, move_up
from tables.events.fees import cancel_open_bills, fees_of
from tables.events.lookup import joined_names, open_event
from tables.events.reading import EventView, Progress, find_event, read_event
from tables.events.rules_copy import copy_rules
from tables.events.seating import clear_seating, redraw
from tables.floor.tables import find_table
from tables.houses.profiles import house_rates, pick_rate
from tables.models import Event, Role, Round, Season
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

MOST_MINUTES = 600
USUAL_TIE_BREAKS = (TieBreak.TOPS, TieBreak.AVERAGE_PLACE, TieBreak.LATEST_ROUND)


@dataclass(frozen=True)
class RoundPlan:
    method: str = Round.Method.DRAWN
    cut_to: int | None = None
    carry_percent: int = 100


@dataclass(frozen=True)
class EventDetails:
    """`rate` is any rate of the rule profile to follow. Its stakes, deposit and fees do not apply."""

    name: str
    date: datetime.date
    rate: str
    rounds: Sequence[RoundPlan]
    starts_at: datetime.time | None = None
    minutes: int | None = None
    capacity: int | None = None
    entry_fee: int = 0
    game_fee: int = 0
    bye_tenths: int = 0
    tie_breaks: Sequence[str] = USUAL_TIE_BREAKS
    keeps_teams_apart: bool = True
    table_ids: Sequence[Id] = ()
    season_id: Id | None = None


@use_case("add_event", pgettext_lazy("audit", "Added an event"))
def add_event(write: Write, *, details: EventDetails, seed: int | None = None) -> Saved:
    """The same `seed` and entrants give the same draw."""
    seed = secrets.randbelow(10**6) if seed is None else limits.checked_number(seed, "seed", least=0)
    event = Event(house=write.house, seed=seed, created_at=write.now)
    _fill(write, event, details)
    _follow_rate(write, event, details.rate)
    event.save(force_insert=True)
    _plan_rounds(read_event(event), details.rounds)
    return saved(event)


@use_case("edit_event", pgettext_lazy("audit", "Changed an event"))
def edit_event(write: Write, *, event_id: Id, details: EventDetails) -> Saved:
    view = open_event(write, event_id)
    event, seats = view.event, view.seats
    drawn_with = (event.keeps_teams_apart, event.season_id)
    if view.started:
        if (details.rate, details.game_fee) != (event.rate, event.game_fee):
            raise Conflict(
                "event_started", _("The rules and the game fee cannot change once play has begun."), "rate"
            )
        if (details.bye_tenths, list(details.tie_breaks)) != (event.bye_tenths, event.tie_breaks):
            write.warn(_("Play has begun, so this may change the standings."))
    tables_before = set(event.table_ids)
    _fill(write, event, details)
    if set(event.table_ids) != tables_before:
        event.tables_chosen_after = len(view.started)
    if not view.started:
        _follow_rate(write, event, details.rate)
    if event.capacity is not None and event.capacity < len(view.entered):
        message = _("%(count)s have entered already. Withdraw some before lowering the capacity.")
        raise Conflict("over_capacity", message % {"count": len(view.entered)}, "capacity")
    event.save()
    if view.seats != seats:
        clear_seating(view.rounds)
    _plan_rounds(view, details.rounds)
    if move_up(read_event(event)) or drawn_with != (event.keeps_teams_apart, event.season_id):
        redraw(write, event)
    return saved(event)


@use_case("finish_event", pgettext_lazy("audit", "Finished an event"))
def finish_event(write: Write, *, event_id: Id) -> Saved:
    """Rounds that never started are dropped. A later correction of a game still reaches the standings."""
    view = open_event(write, event_id)
    _require_no_play(view)
    if not view.started:
        raise Conflict("not_started", _("No round has been played. Cancel the event instead."))
    if view.to_come:
        write.warn(
            _("The rounds from round %(number)s on will not be played.") % {"number": view.to_come[0].number}
        )
        Round.objects.filter(event=view.event, number__gt=len(view.started)).delete()
    return _set_state(view.event, Event.State.FINISHED)


@use_case("cancel_event", pgettext_lazy("audit", "Cancelled an event"), topic=Topic.VOIDS, role=Role.MANAGER)
def cancel_event(write: Write, *, event_id: Id) -> Saved:
    view = open_event(write, event_id)
    _require_no_play(view)
    fees = fees_of(view)
    if paid := [entrant for number, entrant in view.entrants.items() if fees[number].kept]:
        write.warn(
            _("Entry fees are not refunded by this. Still to refund: %(names)s")
            % {"names": joined_names(paid)}
        )
    cancel_open_bills(write, list(view.entrants.values()))
    return _set_state(view.event, Event.State.CANCELLED)


@use_case(
    "reopen_event", pgettext_lazy("audit", "Reopened an event"), topic=Topic.CORRECTIONS, role=Role.MANAGER
)
def reopen_event(write: Write, *, event_id: Id) -> Saved:
    event = find_event(write.house, event_id)
    if event.is_open:
        raise Conflict("event_open", _("This event is still open."))
    return _set_state(event, Event.State.OPEN)


def _require_no_play(view: EventView) -> None:
    for round in view.rounds:
        if round.progress == Progress.PLAYING:
            raise Conflict(
                "round_unfinished", _("Round %(number)s has not ended yet.") % {"number": round.number}
            )


def _set_state(event: Event, state: Event.State) -> Saved:
    event.state = state
    event.save(update_fields=["state"])
    mark_visits(read_event(event))
    return saved(event)


def _fill(write: Write, event: Event, details: EventDetails) -> None:
    def optional(value: int | None, field: str, least: int, most: int) -> int | None:
        return None if value is None else limits.checked_number(value, field, least=least, most=most)

    event.name = limits.checked_name(details.name)
    event.date, event.starts_at = details.date, details.starts_at
    event.minutes = optional(details.minutes, "minutes", 1, MOST_MINUTES)
    event.capacity = optional(details.capacity, "capacity", 3, MAX_PLAYERS)
    event.entry_fee = limits.checked_sum(details.entry_fee, "entry_fee", least=0)
    event.game_fee = limits.checked_sum(details.game_fee, "game_fee", least=0)
    event.bye_tenths = limits.checked_signed(details.bye_tenths, "bye_tenths", most=MOST_TENTHS)
    if not set(details.tie_breaks) <= set(TieBreak):
        raise BadInput("unknown_choice", _("Choose one of the options."), "tie_breaks")
    event.tie_breaks = [str(one) for one in dict.fromkeys(details.tie_breaks)]
    event.keeps_teams_apart = details.keeps_teams_apart
    limits.checked_number(len(details.table_ids), "tables", least=0, most=limits.TABLES)
    event.table_ids = [str(find_table(write, id).id) for id in details.table_ids]
    seasons = Season.objects.filter(house=write.house)
    event.season = find(seasons, details.season_id) if details.season_id else None
    write.details = {"name": event.name}


def _follow_rate(write: Write, event: Event, rate_id: str) -> None:
    event.rate = rate_id
    event.version_id = copy_rules(write, event, pick_rate(house_rates(write.house), rate_id))


def _plan_rounds(view: EventView, plans: Sequence[RoundPlan]) -> None:
    limits.checked_number(len(plans), "rounds", most=MAX_ROUNDS)
    kept = [plan_of(round.record) for round in view.started]
    if list(plans[: len(kept)]) != kept:
        raise Conflict("round_started", _("A round that has started cannot be changed or removed."), "rounds")
    for number, plan in enumerate(plans, 1):
        _check_plan(plan, number, view.seats)
    # A changed round may change who plays in those after it.
    pairs = zip(view.rounds, plans, strict=False)
    if changed := next((round for round, plan in pairs if plan_of(round.record) != plan), None):
        clear_seating(view.rounds[changed.number - 1 :])
    Round.objects.filter(event=view.event, number__gt=len(plans)).delete()
    for number, plan in enumerate(plans, 1):
        Round.objects.update_or_create(event=view.event, number=number, defaults=vars(plan))


def details_of(view: EventView) -> EventDetails:
    same = (field.name for field in fields(EventDetails) if field.name != "rounds")
    plans = [plan_of(round.record) for round in view.rounds]
    return EventDetails(rounds=plans, **{name: getattr(view.event, name) for name in same})


def plan_of(round: Round) -> RoundPlan:
    return RoundPlan(round.method, round.cut_to, round.carry_percent)


def _check_plan(plan: RoundPlan, number: int, seats: int) -> None:
    if plan.method not in Round.Method.values:
        raise BadInput("unknown_choice", _("Choose one of the options."), "rounds")
    limits.checked_number(plan.carry_percent, "rounds", least=0, most=100)
    if plan.cut_to is None:
        return
    if number == 1:
        raise BadInput("bad_cut", _("A cut can come only after the first round."), "rounds")
    if limits.checked_number(plan.cut_to, "rounds", most=MAX_PLAYERS) % seats:
        message = _("A cut must leave whole tables: a multiple of %(seats)s players.")
        raise BadInput("bad_cut", message % {"seats": seats}, "rounds")
