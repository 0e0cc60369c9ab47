"""Ending a game: with a result, abandoned, or entered afterwards from paper."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils.translation import gettext as _

from ledger.models import Entry
from ledger.posting import lines_of, negated
from rules.outcome import Outcome
from tables import limits
from tables.books.counter import faces_of
from tables.books.kinds import EntryKind
from tables.books.lines import Tokens
from tables.errors import BadInput, Conflict, Refusal
from tables.floor.tables import find_table
from tables.games.gifts import gifts_by_slot, gifts_paid, including_paid
from tables.games.lookup import mirror, new_seats, rate_of_game, running_game, visits_in
from tables.games.models import Game, Seat
from tables.games.postings import game_lines, with_fee_tokens
from tables.games.reckoning import Reckoning, reckon, reckon_unfinished
from tables.games.starting import new_game, players_for, start_game, withdraw_start
from tables.houses.profiles import house_rates, pick_rate
from tables.records import Id
from tables.seating.chairs import place, require_accepts, reseat_after_game
from tables.visits.lookup import require_not_playing
from tables.writing.path import Answer, Write, use_case

LONGEST_GAME = timedelta(hours=6)


def preview_result(game: Game, outcome: Outcome, first_dealer: int = 0) -> Reckoning:
    """`outcome` lists the seats from `first_dealer`, a position in the order noted at the start."""
    seats = list(game.seats.all())
    if not 0 <= first_dealer < len(seats):
        raise BadInput("unknown_seat", _("There is no such seat."), "first_dealer")
    if outcome.rate not in (None, game.rate):
        message = _("This game began at another rate. Record it at that rate, then correct it.")
        raise BadInput("other_rate", message, "rate")
    seats = seats[first_dealer:] + seats[:first_dealer]
    return reckon(rate_of_game(game), game.tax_rate, seats, including_paid(outcome, gifts_paid(game), seats))


@use_case()
def record_result(
    write: Write,
    *,
    game_id: Id,
    outcome: Outcome,
    fee_tokens: Tokens | None = None,
    first_dealer: int = 0,
    start_next: bool = False,
    confirm: bool = False,
) -> Answer:
    game = running_game(write, game_id)
    reckoning = preview_result(game, outcome, first_dealer)
    _end(write, game, EntryKind.RESULT, reckoning, fee_tokens, confirm=confirm)
    seated = reseat_after_game(write, game, rotate=write.house.dealer_rotates)
    answer = {"id": game.id, **reckoning.answer()}
    if start_next:
        try:
            started = start_game(
                write, table_id=game.table_id, rate=game.rate, visit_ids=seated, confirm=True
            )
            answer["next_game"] = started["id"]
        except Refusal as refusal:
            # The result stands by itself; a refused start has changed nothing.
            answer["next_game_refused"] = refusal.code
    return answer


@use_case()
def abandon_game(
    write: Write,
    *,
    game_id: Id,
    charge_fees: bool,
    fee_tokens: Tokens | None = None,
    reason: str = "",
    confirm: bool = False,
) -> Answer:
    """End a game that has no result. A gift already paid stays paid."""
    game = running_game(write, game_id)
    gifts = gifts_by_slot(gifts_paid(game))
    reckoning = reckon_unfinished(
        rate_of_game(game), game.tax_rate, list(game.seats.all()), gifts, charge_fees=charge_fees
    )
    note = limits.checked_text(reason, "reason")
    _end(
        write,
        game,
        EntryKind.ABANDON,
        reckoning,
        fee_tokens if charge_fees else None,
        confirm=confirm,
        note=note,
    )
    reseat_after_game(write, game, rotate=False)
    return {"id": game.id, **reckoning.answer()}


@use_case()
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
    confirm: bool = False,
) -> Answer:
    """A game noted on paper during an outage. It keeps its real times and leaves the floor as it is."""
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
    reckoning = reckon(house_rate, game.tax_rate, seats, outcome)
    _end(write, game, EntryKind.RESULT, reckoning, fee_tokens, confirm=confirm, ended_at=ended_at)
    return {"id": game.id, **reckoning.answer()}


def undo_ending(write: Write, entry: Entry, game: Game) -> None:
    """Put the game back in play, withdrawing the one that was started in the same breath."""
    if game.result_id != entry.id or entry.period_id != write.day.period_id:
        raise Conflict(
            "correct_instead", _("This game cannot be put back in play. Correct or void its result.")
        )
    if entry.occurred_at != entry.recorded_at:
        game.state, game.result = Game.State.WITHDRAWN, None
        game.save(update_fields=["state", "result"])
        mirror(game, Reckoning.of(entry).voided())
        return
    later = Game.objects.filter(day=write.day, table=game.table, number__gt=game.number)
    later = later.filter(started_at__gte=entry.recorded_at) | Game.objects.filter(
        table=game.table, state=Game.State.RUNNING
    )
    seats = list(game.seats.select_related("player__member", "player__crew"))
    players = [seat.player for seat in seats]
    for next_game in later.exclude(state=Game.State.WITHDRAWN):
        if not next_game.is_running or next_game.started_at != entry.recorded_at:
            raise Conflict(
                "correct_instead", _("Play has gone on at this table. Correct or void the result.")
            )
        withdraw_start(write, game_id=next_game.id)
    if any(player.left_at for player in players):
        raise Conflict("correct_instead", _("A player has left since. Correct or void the result."))
    require_not_playing(players)

    game.state, game.ended_at, game.result = Game.State.RUNNING, None, None
    game.save(update_fields=["state", "ended_at", "result"])
    game.seats.update(cover=None)
    gifts = gifts_by_slot(gifts_paid(game))
    mirror(game, reckon_unfinished(rate_of_game(game), game.tax_rate, seats, gifts, charge_fees=False))
    place(write, game.table, dict(enumerate(players)))


def _end(
    write: Write,
    game: Game,
    kind: EntryKind,
    reckoning: Reckoning,
    fee_tokens: Tokens | None,
    *,
    confirm: bool,
    note: str = "",
    ended_at: datetime | None = None,
) -> None:
    game.day = write.require_open_day()
    faces = faces_of(write)
    reckoning = with_fee_tokens(write, reckoning, fee_tokens, faces, confirm=confirm)
    lines = game_lines(reckoning, visits_in(write.house, reckoning), faces)
    for gift in gifts_paid(game):
        lines += negated(lines_of(gift))
    game.result = write.post(
        kind, lines, subject=game.id, facts=reckoning.facts(), note=note, occurred_at=ended_at
    )
    game.state = Game.State.FINISHED if kind == EntryKind.RESULT else Game.State.ABANDONED
    game.ended_at = ended_at or write.now
    game.save(update_fields=["day", "result", "state", "ended_at"])
    mirror(game, reckoning)
