"""Starting a round as ordinary games, and its clock."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import Conflict
from tables.core.records import Id
from tables.events.attendance import bring_in, mark_visits
from tables.events.fees import FeeState, fees_of
from tables.events.free_tables import free_tables
from tables.events.lookup import joined_names, open_event, require_done, round_of, round_to_come
from tables.events.reading import EventView, Progress, RoundView, TableView, read_event
from tables.events.rules_copy import copy_rules
from tables.events.seating import is_outdated
from tables.floor.chairs import place, send_to_queue, set_rate
from tables.floor.holds import game_warnings
from tables.floor.snapshots import undoable_floor
from tables.floor.visits import require_not_playing
from tables.games.lookup import new_seats
from tables.games.starting import new_game, withdraw_start
from tables.houses.profiles import house_rates
from tables.models import Seat, Table
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved

MOST_EXTRA_MINUTES = 120


class StartedRound(Saved):
    games: list[str]


@use_case("start_round", pgettext_lazy("audit", "Started a round"))
def start_round(write: Write, *, event_id: Id, round: int) -> StartedRound:
    """Start every table, and the clock. Anyone who is not here yet is checked in."""
    view = open_event(write, event_id)
    chosen = round_to_come(view, round)
    require_done(view, before=round)
    if not chosen.tables:
        raise Conflict("not_seated", _("Round %(number)s has not been seated yet.") % {"number": round})
    write.require_open_day()
    write.warn(*_start_warnings(write, view, chosen))
    event = view.event
    # The house may have revised its rules since the event was planned.
    source = house_rates(write.house).get(event.rate)
    if round == 1 and source and source.profile.players == view.seats:
        event.version_id = copy_rules(write, event, source)
        event.save(update_fields=["version"])
    record = chosen.record
    record.started_at, record.paused_at = write.now, None
    record.ends_at = write.now + timedelta(minutes=event.minutes) if event.minutes else None
    record.save(update_fields=["started_at", "ends_at", "paused_at"])
    return _start(write, view, chosen.number, chosen.tables)


@use_case("restart_table", pgettext_lazy("audit", "Started one table of a round again"))
def restart_table(write: Write, *, event_id: Id, round: int, table: int) -> StartedRound:
    """Play a table again after its start was undone, or its game was abandoned or voided."""
    view = open_event(write, event_id)
    chosen = round_of(view, round)
    found = [one for one in chosen.tables if one.number == table and (one.game is None or one.is_lost)]
    if not (found and chosen.has_started):
        raise Conflict(
            "table_counts", _("Only a table of a started round that has no result can start again.")
        )
    write.require_open_day()
    return _start(write, view, chosen.number, found)


@use_case("withdraw_round", pgettext_lazy("audit", "Undid a round's start"), topic=Topic.VOIDS)
def withdraw_round(write: Write, *, event_id: Id, round: int) -> Saved:
    """Undo a mistaken start. The seating is kept, and the players stay checked in."""
    view = open_event(write, event_id)
    chosen = _in_play(view, round)
    games = [table.game for table in chosen.tables if table.game]
    if not all(game.is_running for game in games):
        raise Conflict("round_has_results", _("A table of this round has ended. Undo its result first."))
    for game in games:
        withdraw_start(write, game_id=game.id)
    mark_visits(read_event(view.event))
    return saved(view.event)


@use_case("set_round_clock", pgettext_lazy("audit", "Changed a round's clock"))
def set_round_clock(
    write: Write, *, event_id: Id, round: int, paused: bool | None = None, add_minutes: int = 0
) -> Saved:
    view = open_event(write, event_id)
    record = _in_play(view, round).record
    if record.ends_at is None:
        raise Conflict("no_clock", _("This round has no time limit."))
    limits.checked_signed(add_minutes, "add_minutes", most=MOST_EXTRA_MINUTES)
    record.ends_at += timedelta(minutes=add_minutes)
    if paused and not record.paused_at:
        record.paused_at = write.now
    elif paused is False and record.paused_at:
        record.ends_at, record.paused_at = record.ends_at + (write.now - record.paused_at), None
    record.save(update_fields=["ends_at", "paused_at"])
    return saved(view.event)


def _in_play(view: EventView, number: int) -> RoundView:
    round = round_of(view, number)
    if round.progress != Progress.PLAYING:
        raise Conflict("not_in_play", _("Round %(number)s is not in play.") % {"number": number})
    return round


def _start_warnings(write: Write, view: EventView, round: RoundView) -> list[str]:
    warnings = []
    if round.number == 1:
        fees = fees_of(view)
        if unpaid := [one for one in view.entered if fees[one.number].state == FeeState.DUE]:
            warnings.append(
                _("These have not paid the entry fee: %(names)s") % {"names": joined_names(unpaid)}
            )
        if write.day.date and write.day.date < view.event.date:
            warnings.append(_("This event is planned for a later day."))
    elif lost := [table.name for table in view.rounds[round.number - 2].tables if table.is_lost]:
        warnings.append(_("The last round has no result at %(tables)s.") % {"tables": " / ".join(lost)})
    if is_outdated(view, round):
        warnings.append(_("The standings have changed since this round was seated."))
    return warnings


def _start(write: Write, view: EventView, round: int, seating: Sequence[TableView]) -> StartedRound:
    tables, rate = _tables_for(write, view, seating), view.rate
    visits = bring_in(write, [view.entrants[player] for one in seating for player in one.record.players])
    require_not_playing(list(visits.values()))
    # Undo takes back the games, and leaves everyone checked in.
    write.entry, games = None, []
    with undoable_floor(write):
        send_to_queue(write, [visit for visit in visits.values() if visit.table_id or visit.next_table_id])
        for one, table in zip(seating, tables, strict=True):
            players = [visits[player] for player in one.record.players]
            write.warn(*game_warnings(write.house, table, rate))
            game = new_game(write, table, rate)
            # In Japanese a table's count of games reads just like a round's number, so it is the round's.
            game.number = round
            game.save(force_insert=True)
            Seat.objects.bulk_create(new_seats(write.day, game, players))
            place(write, table, dict(enumerate(players)))
            set_rate(table, rate.id)
            one.record.game = game
            one.record.save(update_fields=["game"])
            games.append(str(game.id))
    write.details["started"] = games
    mark_visits(read_event(view.event))
    return {"id": str(view.event.id), "games": games}


def _tables_for(write: Write, view: EventView, seating: Sequence[TableView]) -> list[Table]:
    """Each one's planned table, or a spare one if that is in use by others."""
    free = free_tables(view)
    if len(free) < len(seating):
        message = _("This needs %(needed)s tables, and only %(free)s are free.")
        raise Conflict("no_tables", message % {"needed": len(seating), "free": len(free)})
    spare = [table for table in free if table not in [one.table for one in seating]]
    tables: list[Table] = []
    for one in seating:
        tables.append(one.table if one.table and one.table in free else spare.pop(0))
        if tables[-1] != one.table:
            message = _("%(table)s is in use, so its game will be at %(other)s.")
            write.warn(message % {"table": one.name, "other": tables[-1].name})
            if any(round.tables for round in view.to_come[1:]):
                write.warn(_("Later rounds move with it. Seat cards will need printing again."))
    return tables
