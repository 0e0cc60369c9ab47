"""An event as it stands: its entrants, seating, clock and standings, read in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet

from rules import tournaments
from rules.draws.drawing import repeats
from rules.tournaments import Result, RoundResults, Scoring, Standing, TeamStanding, TieBreak
from tables.core.records import Id, find
from tables.floor.tables import tables_of
from tables.houses.profiles import HouseRate, profile_of
from tables.models import (
    Entrant,
    Event,
    Game,
    House,
    Listing,
    Member,
    Penalty,
    Round,
    RoundTable,
    Seat,
    Table,
)


class Progress(StrEnum):
    UNSEATED = "unseated"
    SEATED = "seated"
    PLAYING = "playing"
    DONE = "done"


@dataclass(frozen=True)
class SeatView:
    # None if a correction gave the seat to someone who is not in the event.
    entrant: Entrant | None
    result: Result | None = None


@dataclass(frozen=True)
class TableView:
    record: RoundTable
    # Where it is played. None if the house has too few tables.
    table: Table | None
    # First dealer first.
    seats: list[SeatView]
    # None until it starts, and again if its start is undone.
    game: Game | None

    @property
    def number(self) -> int:
        return self.record.number

    @property
    def name(self) -> str:
        return self.table.name if self.table else str(self.number)

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(seat.entrant.number for seat in self.seats if seat.entrant)

    @property
    def has_ended(self) -> bool:
        return self.game is not None and not self.game.is_running

    @property
    def is_lost(self) -> bool:
        """Its game was abandoned or voided, so it counts for no one unless it is played again."""
        return self.has_ended and not any(seat.result for seat in self.seats)


@dataclass(frozen=True)
class RoundView:
    record: Round
    tables: list[TableView]
    byes: list[Entrant]

    @property
    def number(self) -> int:
        return self.record.number

    @property
    def has_started(self) -> bool:
        return any(table.game for table in self.tables)

    @property
    def progress(self) -> Progress:
        if not self.has_started:
            return Progress.SEATED if self.tables else Progress.UNSEATED
        return Progress.DONE if all(table.has_ended for table in self.tables) else Progress.PLAYING

    @property
    def players(self) -> list[int]:
        """Everyone in it, also those who sit out."""
        seated = [player for table in self.tables for player in table.record.players]
        return [*seated, *(entrant.number for entrant in self.byes)]


@dataclass(frozen=True)
class Row:
    entrant: Entrant
    standing: Standing


@dataclass(frozen=True)
class EventView:
    event: Event
    # By number, whatever their state.
    entrants: dict[int, Entrant]
    rounds: list[RoundView]
    # Lifted ones too.
    penalties: list[Penalty]
    # The tables that it uses, in order, and then the house's others.
    tables: list[Table] = field(repr=False)

    @property
    def rate(self) -> HouseRate:
        return rate_of_event(self.event)

    @property
    def seats(self) -> int:
        return self.rate.profile.players

    @property
    def entered(self) -> list[Entrant]:
        """Those who hold one of the places."""
        return [one for one in self.entrants.values() if one.is_entered and one.is_ranked]

    @property
    def waiting(self) -> list[Entrant]:
        waiting = [one for one in self.entrants.values() if one.state == Entrant.State.WAITING]
        return sorted(waiting, key=lambda one: one.turn)

    @property
    def fillers(self) -> list[Entrant]:
        return [one for one in self.entrants.values() if one.is_entered and not one.is_ranked]

    @property
    def team_names(self) -> list[str]:
        return sorted({one.team for one in self.entrants.values() if one.team})

    @property
    def started(self) -> list[RoundView]:
        """The rounds up to the last that has started."""
        return self.rounds[: max((one.number for one in self.rounds if one.has_started), default=0)]

    @property
    def to_come(self) -> list[RoundView]:
        return self.rounds[len(self.started) :]

    @property
    def current(self) -> RoundView | None:
        """The round in play, or else the next. None once all are done."""
        return next((one for one in self.rounds if one.progress != Progress.DONE), None)

    @property
    def still_in(self) -> list[Entrant]:
        """The ranked entrants who have neither withdrawn nor missed a cut, best first."""
        return [row.entrant for row in self.rows if row.entrant.is_entered and row.standing.cut_after is None]

    @cached_property
    def rows(self) -> list[Row]:
        """The standings, best first. A round counts from its start, table by table."""
        listed = (Entrant.State.ENTERED, Entrant.State.WITHDRAWN)
        ranked = [one for one in self.entrants.values() if one.is_ranked and one.state in listed]
        scoring = Scoring(self.seats, self.event.bye_tenths, [TieBreak(one) for one in self.event.tie_breaks])
        standings = tournaments.standings(
            {one.number: one.carried_tenths for one in ranked},
            [self._results_of(round) for round in self.rounds],
            scoring,
            {one.number for one in ranked if not one.is_entered},
        )
        return [Row(self.entrants[standing.player], standing) for standing in standings]

    @cached_property
    def teams(self) -> list[TeamStanding]:
        teams = {number: entrant.team for number, entrant in self.entrants.items()}
        return tournaments.team_standings((row.standing for row in self.rows), teams)

    @cached_property
    def repeats(self) -> int:
        """Each meeting of a pair after their first, over all the rounds that are seated."""
        return repeats(table.players for round in self.rounds for table in round.tables).total()

    def _results_of(self, round: RoundView) -> RoundResults:
        numbers = {entrant.id: number for number, entrant in self.entrants.items()}
        penalties: Counter[int] = Counter()
        for penalty in self.penalties:
            if min(penalty.round_number, len(self.rounds)) == round.number and not penalty.lifted_at:
                penalties[numbers[penalty.entrant_id]] += penalty.tenths
        if not round.has_started:
            return RoundResults(penalties=penalties)
        seats = [seat for table in round.tables for seat in table.seats]
        return RoundResults(
            results={seat.entrant.number: seat.result for seat in seats if seat.entrant and seat.result},
            byes=[entrant.number for entrant in round.byes],
            penalties=penalties,
            qualified=round.players if round.record.cut_to else None,
            carry_percent=round.record.carry_percent,
        )


def events_of(house: House) -> QuerySet[Event]:
    return Event.objects.filter(house=house).select_related("house")


def find_event(house: House, event_id: Id) -> Event:
    return find(events_of(house), event_id)


def rate_of_event(event: Event) -> HouseRate:
    profile = profile_of(event.version_id)
    return HouseRate(event.version_id, profile, profile.rate())


def read_event(event: Event) -> EventView:
    return read_events([event])[0]


def read_events(events: Sequence[Event]) -> list[EventView]:
    """Several events of one house, in as many queries as one."""
    if not events:
        return []
    entrants: dict[UUID, dict[int, Entrant]] = defaultdict(dict)
    for entrant in Entrant.objects.filter(event__in=events).select_related("member", "crew"):
        entrants[entrant.event_id][entrant.number] = entrant
    seats: dict[UUID, list[Seat]] = defaultdict(list)
    for seat in Seat.objects.filter(game__round_table__round__event__in=events).select_related("visit"):
        seats[seat.game_id].append(seat)
    records: dict[UUID, list[RoundTable]] = defaultdict(list)
    for record in RoundTable.objects.filter(round__event__in=events).select_related("game__table"):
        records[record.round_id].append(record)
    given = Penalty.objects.filter(entrant__event__in=events).select_related("entrant", "given_by")
    penalties = list(given.order_by("given_at"))
    rounds = list(Round.objects.filter(event__in=events))
    in_service = [table for table in tables_of(events[0].house) if table.in_service]

    views = []
    for event in events:
        own, chosen = entrants[event.id], event.table_ids
        tables = sorted(in_service, key=lambda table: str(table.id) not in chosen)
        seated = []
        for round in (one for one in rounds if one.event_id == event.id):
            seating = [_table_view(record, own, seats, tables) for record in records[round.id]]
            seated.append(RoundView(round, seating, [own[number] for number in round.byes]))
            if round.number > event.tables_chosen_after:
                _follow_moves(tables, seating)
        own_penalties = [penalty for penalty in penalties if penalty.entrant.event_id == event.id]
        views.append(EventView(event, own, seated, own_penalties, tables))
    return views


def placings_of(member: Member, most: int) -> list[tuple[EventView, Row]]:
    """How they did in their latest finished tournaments. A league's days are left to its own table."""
    played = events_of(member.house).filter(state=Event.State.FINISHED, season=None, entrants__member=member)
    views = read_events(list(played.distinct().order_by("-date", "-created_at")[:most]))
    return [(view, row) for view in views for row in view.rows if row.entrant.member_id == member.id]


def public_names(view: EventView) -> dict[int, str]:
    """By entrant's number, the names that were agreed to: their own, or else the one in the rankings."""
    members = [entrant.member_id for entrant in view.entrants.values() if entrant.member_id]
    listed: dict[UUID | None, str] = dict(
        Listing.objects.filter(member__in=members).values_list("member", "name")
    )
    names = {
        number: entrant.name if entrant.is_named else listed.get(entrant.member_id, "")
        for number, entrant in view.entrants.items()
    }
    return {number: name for number, name in names.items() if name}


def _follow_moves(tables: list[Table], seating: list[TableView]) -> None:
    """Reorder `tables`, so that later rounds are seated where this one was played."""
    for one in seating:
        if one.game and one.game.table in tables and one.number <= len(tables):
            planned, played = one.number - 1, tables.index(one.game.table)
            tables[planned], tables[played] = tables[played], tables[planned]


def _table_view(
    record: RoundTable, entrants: dict[int, Entrant], seats: dict[UUID, list[Seat]], tables: list[Table]
) -> TableView:
    drawn = [entrants[number] for number in record.players]
    game = record.game
    if game is None or game.state == Game.State.WITHDRAWN:
        table = tables[record.number - 1] if record.number <= len(tables) else None
        return TableView(record, table, [SeatView(entrant) for entrant in drawn], None)
    # A correction or a hand-over may have changed who bears a seat's result.
    people = {(one.member_id, one.crew_id): one for one in [*entrants.values(), *drawn]}
    views = [
        SeatView(people.get((seat.visit.member_id, seat.visit.crew_id)), _result_of(game, seat))
        for seat in seats[game.id]
    ]
    return TableView(record, game.table, views, game)


def _result_of(game: Game, seat: Seat) -> Result | None:
    if game.state != Game.State.FINISHED or seat.tenths is None or seat.rank is None:
        return None
    return Result(seat.tenths, seat.rank, seat.score)
