"""Acting on the whole room at once: seating everyone (席替え), and checking everyone out (全員退店).

Both first end the games in their way, if those need no result and no fee. One undo takes back all of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypedDict
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import limits
from tables.core.errors import BadInput
from tables.core.records import Id
from tables.floor.chairs import send_to_queue, sit
from tables.floor.snapshots import undoable_floor
from tables.floor.tables import find_table, require_idle
from tables.floor.visits import find_visits, present_guest, require_not_playing, require_present, visits_of
from tables.games.results import end_game
from tables.games.starting import start_game
from tables.models import Game, Seat, Visit
from tables.plans.hourly import time_due
from tables.sales.tabs import open_tabs
from tables.seating.free_endings import games_ending_for_free
from tables.seating.moves import seat_table
from tables.visits.balances import VisitBalance, visit_balances
from tables.visits.departure import check_out
from tables.writing.path import Write, use_case

MOST_GUESTS = 1000


@dataclass(frozen=True)
class RoomTable:
    table_id: Id
    rate: str
    # By seat, the first dealer first.
    visit_ids: Sequence[Id]


class SeatedRoom(TypedDict):
    ended_games: list[str]
    started_games: list[str]


@use_case("seat_room", pgettext_lazy("audit", "Seated the whole room"))
def seat_room(write: Write, *, tables: Sequence[RoomTable], start: bool = False) -> SeatedRoom:
    """Seat these tables at once, and with `start` begin their games.

    Anyone else at a table that is filled or left waits again.
    """
    limits.checked_number(len(tables), "tables", most=limits.TABLES)
    targets = [find_table(write, one.table_id) for one in tables]
    if len(set(targets)) < len(targets):
        raise BadInput("table_twice", _("A table is listed twice."), "tables")
    limits.checked_number(sum(len(one.visit_ids) for one in tables), "visits", most=MOST_GUESTS)
    parties = [find_visits(write.house, one.visit_ids) for one in tables]
    players = find_visits(write.house, [visit.id for party in parties for visit in party])
    for player in players:
        require_present(player)
    table_ids = {table.id for table in targets} | {one.table_id for one in players if one.table_id}

    started = []
    with undoable_floor(write):
        ended = _end_games(write, table_ids)
        require_not_playing(players)
        for table in targets:
            require_idle(table)
        others = Visit.objects.filter(table__in=table_ids).exclude(pk__in=[one.id for one in players])
        send_to_queue(write, list(others))
        # Clear the chairs first, to avoid the unique constraint on (table, chair).
        Visit.objects.filter(table__in=table_ids).update(chair=None)
        for table, party in zip(targets, parties, strict=True):
            sit(table, dict(enumerate(party)))
        for one in tables:
            if start:
                game = start_game(write, table_id=one.table_id, rate=one.rate, visit_ids=one.visit_ids)
                started.append(game["id"])
            else:
                seat_table(write, table_id=one.table_id, rate=one.rate, visit_ids=one.visit_ids)
    write.details |= {"entries": list(ended.values()), "started": started}
    return {"ended_games": [str(id) for id in ended], "started_games": started}


class Obstacle(StrEnum):
    """Why a guest has to be checked out on their own."""

    PLAYING = "playing"
    TOKENS = "tokens"
    OWES = "owes"
    IS_OWED = "is_owed"


class Staying(TypedDict):
    visit: str
    why: Obstacle
    amount: int


class EmptiedRoom(TypedDict):
    checked_out: list[str]
    staying: list[Staying]
    ended_games: list[str]


@use_case("check_out_all", pgettext_lazy("audit", "Checked everyone out"))
def check_out_all(write: Write, *, visit_ids: Sequence[Id] | None = None) -> EmptiedRoom:
    """Check out every guest, or those listed, who has nothing to settle. No money or token moves.

    A game is ended only if all its guests are asked to leave.
    """
    write.require_open_day()
    present = list(
        visits_of(write.house).filter(left_at=None, crew=None).order_by("arrived_at", "queue_number")
    )
    guests = present
    if visit_ids is not None:
        limits.checked_number(len(visit_ids), "visits", least=0, most=MOST_GUESTS)
        guests = [present_guest(write, visit.id) for visit in find_visits(write.house, visit_ids)]
    table_ids = {guest.table_id for guest in guests if guest.table_id}
    table_ids -= {other.table_id for other in present if other not in guests}

    leavers: list[str] = []
    staying: list[Staying] = []
    with undoable_floor(write):
        ended = _end_games(write, table_ids)
        entries = [str(entry) for entry in ended.values()]
        playing, balances = _in_running_games(guests), visit_balances(write.house, guests)
        bills, hours = open_tabs(write.house), time_due(guests, write.now)
        for guest in guests:
            unpaid = [bill.total for bill in bills if bill.tab.visit_id == guest.id]
            unpaid += [hours[guest.id]] if guest.id in hours else []
            if found := _obstacle(guest, balances[guest.id], unpaid, is_playing=guest.id in playing):
                staying.append({"visit": str(guest.id), "why": found[0], "amount": found[1]})
            else:
                entries.append(check_out(write, visit_id=guest.id)["entry"])
                leavers.append(str(guest.id))
    write.details["entries"] = entries
    return {"checked_out": leavers, "staying": staying, "ended_games": [str(id) for id in ended]}


def _end_games(write: Write, table_ids: set[UUID]) -> dict[UUID, UUID]:
    """End those games at these tables that need no result and no fee. Return each one's entry, by game."""
    running = Game.objects.filter(house=write.house, state=Game.State.RUNNING, table__in=table_ids)
    entries = {}
    for game in games_ending_for_free(list(running.order_by("table__position"))):
        end_game(write, game_id=game.id)
        if write.entry:
            entries[game.id] = write.entry.id
    return entries


def _in_running_games(guests: list[Visit]) -> set[UUID]:
    """Those who play, or who have handed over a seat but still bear its result or fee."""
    seats = Seat.objects.filter(Q(player__in=guests) | Q(visit__in=guests) | Q(payer__in=guests))
    return {id for row in seats.filter(is_running=True).values_list("player", "visit", "payer") for id in row}


def _obstacle(
    guest: Visit, money: VisitBalance, bills: list[int], *, is_playing: bool
) -> tuple[Obstacle, int] | None:
    if is_playing:
        return Obstacle.PLAYING, 0
    # Tokens can be won at the table, so anyone who has played may hold some.
    if guest.holds_tokens and (guest.funds or money.games):
        return Obstacle.TOKENS, 0
    if bills or money.kept < 0:
        return Obstacle.OWES, sum(bills) + max(-money.kept, 0)
    return (Obstacle.IS_OWED, money.kept) if money.kept > 0 else None
