"""Who sits in which chair. A table's chairs are numbered in the order of the next deal."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from tables.errors import BadInput, Conflict
from tables.floor.models import Table
from tables.games.models import Game, Seat
from tables.houses.profiles import HouseRate
from tables.visits.lookup import visits_of
from tables.visits.models import Visit
from tables.writing.path import Write, plain

_PLACE = ("table_id", "chair", "next_table_id", "waiting_since", "queue_number", "is_away", "intent")


def seated_at(table: Table) -> list[Visit]:
    return list(Visit.objects.filter(table=table).select_related("member", "crew").order_by("chair"))


def require_accepts(visit: Visit, rate: HouseRate) -> None:
    if not visit.accepts(rate.id):
        message = _("%(name)s has not accepted %(rate)s.") % {"name": visit.name, "rate": rate.name}
        raise BadInput("rate_not_accepted", message, "visits")
    if not visit.is_crew and visit.custody != rate.profile.custody:
        message = _("%(name)s checked in under other rules for holding money. Check them out and in again.")
        raise Conflict("mixed_custody", message % {"name": visit.name}, "visits")


def sit(visit: Visit, table: Table, chair: int) -> None:
    visit.is_away = visit.is_away and visit.table_id is not None
    visit.table, visit.chair, visit.next_table = table, chair, None
    visit.save(update_fields=["table", "chair", "next_table", "is_away"])


def send_to_queue(write: Write, visits: Sequence[Visit]) -> None:
    for visit in visits:
        visit.table = visit.chair = visit.next_table = None
        visit.waiting_since, visit.queue_number = write.now, write.house.floor_version
        visit.save(update_fields=["table", "chair", "next_table", "waiting_since", "queue_number"])


def place(write: Write, table: Table, by_chair: Mapping[int, Visit]) -> None:
    """Seat exactly these visits at the table."""
    now_seated = list(Visit.objects.filter(table=table))
    if {visit.chair: visit for visit in now_seated} == by_chair:
        return
    send_to_queue(write, [visit for visit in now_seated if visit not in by_chair.values()])
    # Chairs are unique, so everyone stands before anyone sits.
    Visit.objects.filter(table=table).update(chair=None)
    for chair, visit in by_chair.items():
        sit(visit, table, chair)


def next_chairs(players: Sequence[Visit], joining: Sequence[Visit]) -> dict[int, Visit]:
    """Who stays after a game, by position. Those joining take freed chairs first, then crew's."""
    chairs = {position: visit for position, visit in enumerate(players) if visit.intent != Visit.Intent.LAST}
    for visit in sorted(joining, key=lambda visit: visit.is_crew):
        free = [position for position in range(len(players)) if position not in chairs]
        relieved = [position for position, sitter in chairs.items() if sitter.is_crew and not visit.is_crew]
        if open_chairs := free or relieved:
            chairs[open_chairs[0]] = visit
    return chairs


def reseat_after_game(write: Write, game: Game, *, rotate: bool) -> list[UUID]:
    """Let leavers up and newcomers in, pass the deal on, and return who now sits there."""
    here = visits_of(write.house).filter(Q(table=game.table) | Q(next_table=game.table), left_at=None)
    visits = {visit.id: visit for visit in here.order_by("queue_number")}
    players = [visits[player_id] for player_id in game.seats.values_list("player_id", flat=True)]
    joining = [visit for visit in visits.values() if visit not in players]
    chairs = next_chairs(players, joining)
    if rotate:
        chairs = {(position - 1) % len(players): visit for position, visit in chairs.items()}
    if joining:
        Visit.objects.filter(next_table=game.table).update(next_table=None)
    if leaving_crew := [visit for visit in players if visit.is_crew and visit.intent != Visit.Intent.STAYING]:
        resting = [visit.id for visit in leaving_crew if visit not in chairs.values()]
        Visit.objects.filter(pk__in=resting).update(intent=Visit.Intent.STAYING)
    place(write, game.table, chairs)
    return [chairs[chair].id for chair in sorted(chairs)]


@contextmanager
def undoable_floor(write: Write) -> Iterator[None]:
    """Note in the audit line whose places the block changes, so that it can be undone."""
    before = _places(write)
    yield
    after = _places(write)
    moved = {id: [was, after[id]] for id, was in before.items() if id in after and was != after[id]}
    if moved:
        write.details["floor"] = moved


def restore_floor(write: Write, moved: Mapping[str, list[dict[str, Any]]]) -> None:
    """Put the visits back as `undoable_floor` found them, unless the floor has moved on."""
    places = _places(write)
    wanted = {id: was for id, (was, _after) in moved.items()}
    final = {**places, **wanted}
    chairs = [(place["table_id"], place["chair"]) for place in final.values() if place["table_id"]]
    playing = Seat.objects.filter(game__house=write.house, is_running=True)
    expected = {
        str(player): (str(table), position)
        for player, table, position in playing.values_list("player_id", "game__table_id", "position")
    }
    if (
        any(id not in places for id in wanted)
        or len(set(chairs)) < len(chairs)
        or any((final[id]["table_id"], final[id]["chair"]) != chair for id, chair in expected.items())
    ):
        raise Conflict("floor_moved_on", _("The floor has changed since, so this cannot be undone at once."))
    Visit.objects.filter(pk__in=wanted).update(chair=None)
    for id, was in wanted.items():
        Visit.objects.filter(pk=id).update(**was)


def _places(write: Write) -> dict[str, dict[str, Any]]:
    rows = Visit.objects.filter(house=write.house, left_at=None).values_list("id", *_PLACE)
    return {str(id): plain(dict(zip(_PLACE, place, strict=True))) for id, *place in rows}
