"""Ending a game: with a result or none, abandoned, or entered afterwards from paper."""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import datetime, timedelta
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Entry
from rules.outcome import Outcome
from tables.books.counter import face_values_of, stock_warnings
from tables.books.lines import Tokens, opposite
from tables.core import limits
from tables.core.errors import BadInput
from tables.core.kinds import EntryKind
from tables.core.records import Id
from tables.floor.chairs import require_accepts, seated_or_promised
from tables.floor.snapshots import undoable_floor
from tables.floor.tables import find_table
from tables.games.game_result import EndedGame, GameResult, compute_result, unfinished_result
from tables.games.gifts import gifts_by_slot, gifts_paid, including_paid
from tables.games.lookup import copy_to_seats, new_seats, rate_of_game, running_game, seats_of
from tables.games.next_game import NextGame, start_next_game
from tables.games.no_result import without_result
from tables.games.postings import ending_lines, with_fee_tokens
from tables.games.prepayment import with_paid_ahead
from tables.games.reseating import reseat_after_game
from tables.games.starting import new_game, players_for
from tables.houses.profiles import house_rates, pick_rate
from tables.models import Game, Seat, Visit
from tables.writing.path import Topic, Write, use_case

LONGEST_GAME = timedelta(hours=6)


def preview_result(game: Game, outcome: Outcome, first_dealer: int = 0) -> GameResult:
    """Compute a result without saving it. `outcome` lists the seats starting at position `first_dealer`."""
    return result_of_running_game(game, seats_of(game), gifts_paid(game), outcome, first_dealer)


def result_of_running_game(
    game: Game, seats: list[Seat], gifts: Sequence[Entry], outcome: Outcome, first_dealer: int
) -> GameResult:
    """`preview_result`, for a caller that has read the game's seats and the gifts paid in it."""
    if not 0 <= first_dealer < len(seats):
        raise BadInput("unknown_seat", _("There is no such seat."), "first_dealer")
    if outcome.rate not in (None, game.rate):
        message = _("This game began at another rate. Record it at that rate, then correct it.")
        raise BadInput("other_rate", message, "rate")
    seats = seats[first_dealer:] + seats[:first_dealer]
    outcome = including_paid(outcome, gifts, seats)
    game_result = compute_result(rate_of_game(game), game.tax_rate, seats, outcome)
    return game_result.model_copy(update={"first_dealer": first_dealer})


class RecordedGame(EndedGame, NextGame):
    pass


@use_case("record_result", pgettext_lazy("audit", "Recorded a result"))
def record_result(
    write: Write,
    *,
    game_id: Id,
    outcome: Outcome,
    fee_tokens: Tokens | None = None,
    first_dealer: int = 0,
    start_next: bool = False,
) -> RecordedGame:
    game = running_game(write, game_id)
    seats, gifts = seats_of(game), gifts_paid(game)
    game_result = result_of_running_game(game, seats, gifts, outcome, first_dealer)
    return _finish(write, game, seats, gifts, game_result, fee_tokens, start_next=start_next)


@use_case("end_game", pgettext_lazy("audit", "Ended a game with no result"))
def end_game(
    write: Write, *, game_id: Id, fee_tokens: Tokens | None = None, start_next: bool = False
) -> RecordedGame:
    """Finish a game on whose result no money depends. It is charged and counted as any other."""
    game = running_game(write, game_id)
    seats, gifts = seats_of(game), gifts_paid(game)
    game_result = without_result(rate_of_game(game), game.tax_rate, seats, gifts_by_slot(gifts))
    return _finish(write, game, seats, gifts, game_result, fee_tokens, start_next=start_next)


def _finish(
    write: Write,
    game: Game,
    seats: list[Seat],
    gifts: list[Entry],
    game_result: GameResult,
    fee_tokens: Tokens | None,
    *,
    start_next: bool,
) -> RecordedGame:
    here = seated_or_promised(game.table)
    _end(write, game, EntryKind.RESULT, game_result, fee_tokens, gifts, here)
    dealt = seats[game_result.first_dealer :] + seats[: game_result.first_dealer]
    seated = _reseat(write, game, dealt, here, rotate=write.house.dealer_rotates)
    next_game = start_next_game(write, game, seats, seated) if start_next else NextGame()
    return {"id": str(game.id), **game_result.answer(), **next_game}


class AbandonedGame(EndedGame):
    entry: str


@use_case("abandon_game", pgettext_lazy("audit", "Abandoned a game"), topic=Topic.VOIDS)
def abandon_game(
    write: Write,
    *,
    game_id: Id,
    charge_fees: bool,
    fee_tokens: Tokens | None = None,
    reason: str = "",
) -> AbandonedGame:
    """End a game that was not played out. A gift already paid stays paid."""
    game = running_game(write, game_id)
    seats, gifts = seats_of(game), gifts_paid(game)
    game_result = unfinished_result(
        rate_of_game(game), game.tax_rate, seats, gifts_by_slot(gifts), charge_fees=charge_fees
    )
    note = limits.checked_text(reason, "reason")
    tokens, here = fee_tokens if charge_fees else None, seated_or_promised(game.table)
    _end(write, game, EntryKind.ABANDON, game_result, tokens, gifts, here, note=note)
    _reseat(write, game, seats, here, rotate=False)
    return {"id": str(game.id), "entry": str(game.result_id), **game_result.answer()}


@use_case("enter_past_game", pgettext_lazy("audit", "Entered a game from paper"), topic=Topic.CORRECTIONS)
def enter_past_game(
    write: Write,
    *,
    table_id: Id,
    rate: str,
    visit_ids: Sequence[Id],
    started_at: datetime,
    ended_at: datetime,
    outcome: Outcome,
    fee_tokens: Tokens | None = None,
) -> EndedGame:
    """Record a game noted on paper during an outage, with its real times. The floor does not change."""
    house_rate = pick_rate(house_rates(write.house), rate)
    visits = players_for(write.house, house_rate, visit_ids)
    day = write.require_open_day()
    if not timedelta(0) < ended_at - started_at <= LONGEST_GAME:
        raise BadInput("bad_times", _("A game ends after it starts, and within six hours."), "ended_at")
    if ended_at > write.now:
        raise BadInput("bad_times", _("That time has not come yet."), "ended_at")
    if day.date and ended_at.astimezone(write.house.zone).date() < day.date:
        raise BadInput("bad_times", _("That time is before this business day."), "ended_at")
    for visit in visits:
        require_accepts(visit, house_rate)
        if visit.left_at and day.opened_at and visit.left_at < day.opened_at:
            raise BadInput(
                "not_here_today", _("%(name)s has not been here today.") % {"name": visit.name}, "visits"
            )

    game = new_game(write, find_table(write, table_id), house_rate)
    game.state, game.started_at = Game.State.FINISHED, started_at
    game.save(force_insert=True)
    seats = Seat.objects.bulk_create(new_seats(write.day, game, visits))
    game_result = compute_result(house_rate, game.tax_rate, seats, outcome).model_copy(
        update={"from_paper": True}
    )
    _end(write, game, EntryKind.RESULT, game_result, fee_tokens, [], visits, ended_at=ended_at)
    return {"id": str(game.id), **game_result.answer()}


def _reseat(write: Write, game: Game, seats: list[Seat], visits: list[Visit], *, rotate: bool) -> list[UUID]:
    # Reversing the entry reseats the players, so a snapshot is needed only if a seat was promised.
    with (
        undoable_floor(write) if any(one.next_table_id == game.table_id for one in visits) else nullcontext()
    ):
        return reseat_after_game(write, game, seats, visits, rotate=rotate)


def _end(
    write: Write,
    game: Game,
    kind: EntryKind,
    game_result: GameResult,
    fee_tokens: Tokens | None,
    gifts: list[Entry],
    visits: Sequence[Visit],
    *,
    note: str = "",
    ended_at: datetime | None = None,
) -> None:
    game.day = write.require_open_day()
    faces = face_values_of(write)
    game_result = with_fee_tokens(with_paid_ahead(game, game_result), fee_tokens, faces)
    write.warn(*stock_warnings(write, opposite(game_result.fee_tokens)), routine=True)
    write.warn(*game_result.total_warnings(), routine=True)
    lines = ending_lines(write.house, game_result, gifts, faces, visits)
    game.result = write.post(
        kind, lines, subject=game.id, facts=game_result.facts(), note=note, occurred_at=ended_at
    )
    game.state = Game.State.FINISHED if kind == EntryKind.RESULT else Game.State.ABANDONED
    game.is_unscored = kind == EntryKind.RESULT and game_result.outcome is None
    # The clock may have been put back since the start.
    game.ended_at = max(ended_at or write.now, game.started_at)
    game.save(update_fields=["day", "result", "state", "is_unscored", "ended_at"])
    copy_to_seats(game, game_result)
