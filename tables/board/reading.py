"""The whole floor at one moment, read in a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from operator import attrgetter
from uuid import UUID

from tables.core import clock
from tables.floor.chairs import next_chairs
from tables.floor.holds import BOARD_HORIZON, awaited, running_rentals
from tables.floor.tables import tables_of
from tables.games.lookup import rate_of_game
from tables.games.payouts import cost_of_last_place
from tables.houses.profiles import HouseRate, house_rates
from tables.models import Booking, Day, Game, House, Seat, Table, Visit
from tables.rentals.billing import Meter
from tables.visits.balances import VisitBalance, visit_balances

BOOKING_DUE = timedelta(minutes=45)
# Of a member's thirty columns, the floor shows two.
_PRESENT = (
    Visit.objects.filter(left_at=None)
    .select_related("member", "crew")
    .only(*(column.name for column in Visit._meta.fields), "member__name", "member__number", "crew__name")
)


@dataclass
class Chair:
    position: int
    visit: Visit | None = None
    cover: Visit | None = None
    runs_low: bool = False


@dataclass
class TableView:
    table: Table
    rate: HouseRate | None
    game: Game | None = None
    minutes: int = 0
    chairs: list[Chair] = field(default_factory=list)
    joining: list[Visit] = field(default_factory=list)
    meter: Meter | None = None
    booking: Booking | None = None
    # Negative once the group is late.
    until_booking: timedelta | None = None

    @property
    def sitters(self) -> list[Visit]:
        return [chair.visit for chair in self.chairs if chair.visit]

    @property
    def is_free(self) -> bool:
        return self.table.in_service and not self.sitters and self.meter is None

    def has_time_for(self, minutes: int) -> bool:
        """Whether a game this long, begun after the one in play, would end before the next booking."""
        in_play = max(0, self.usual_minutes - self.minutes) if self.game else 0
        return self.until_booking is None or timedelta(minutes=in_play + minutes) <= self.until_booking

    @property
    def must_clear(self) -> bool:
        """The next game would run into a booking."""
        return not self.has_time_for(self.usual_minutes)

    @property
    def booking_is_due(self) -> bool:
        return self.until_booking is not None and self.until_booking <= BOOKING_DUE

    @property
    def booking_is_late(self) -> bool:
        return self.until_booking is not None and self.until_booking < timedelta()

    @property
    def next_players(self) -> list[Visit]:
        return list(next_chairs(self.sitters, self.joining).values()) if self.game else self.sitters

    @property
    def seats_to_fill(self) -> int:
        """How many more players the next game needs."""
        return len(self.chairs) - len(self.next_players) if self.sitters else 0

    @property
    def may_break_up(self) -> bool:
        return any(visit.intent == Visit.Intent.MAYBE_LAST for visit in self.next_players)

    @property
    def usual_minutes(self) -> int:
        return self.rate.profile.usual_minutes if self.rate else 0

    @property
    def is_overdue(self) -> bool:
        return self.game is not None and self.minutes > self.usual_minutes


@dataclass
class Floor:
    now: datetime
    rates: dict[str, HouseRate]
    tables: list[TableView]
    visits: list[Visit]
    visit_balances: dict[UUID, VisitBalance]
    covering: set[UUID]

    @property
    def unseated(self) -> list[Visit]:
        return [visit for visit in self.visits if visit.table_id is None and visit.id not in self.covering]

    @property
    def waiting(self) -> list[Visit]:
        """Longest wait first, including those who are away or promised a seat."""
        guests = [visit for visit in self.unseated if not visit.is_crew and not visit.event_id]
        return [visit for visit in guests if visit.intent != Visit.Intent.LAST]

    @property
    def between_rounds(self) -> list[Visit]:
        guests = [visit for visit in self.unseated if not visit.is_crew and visit.event_id]
        return [visit for visit in guests if visit.intent != Visit.Intent.LAST]

    @property
    def leaving(self) -> list[Visit]:
        return [visit for visit in self.unseated if not visit.is_crew and visit.intent == Visit.Intent.LAST]

    @property
    def free_crew(self) -> list[Visit]:
        return [visit for visit in self.unseated if visit.is_crew]

    @property
    def guests(self) -> list[Visit]:
        return [visit for visit in self.visits if not visit.is_crew]

    def view_of(self, table_id: UUID | None) -> TableView | None:
        return next((view for view in self.tables if view.table.id == table_id), None)


def read_floor(house: House) -> Floor:
    now, rates = clock.now(), house_rates(house)
    tables = {table.id: table for table in tables_of(house)}
    visits = _present(house, tables)
    games = {game.table_id: game for game in Game.objects.filter(house=house, state=Game.State.RUNNING)}
    covers = _covers({visit.id: visit for visit in visits if visit.is_crew})
    known = visit_balances(house, visits)
    seated: dict[UUID | None, dict[int | None, Visit]] = defaultdict(dict)
    joining: dict[UUID | None, list[Visit]] = defaultdict(list)
    for visit in visits:
        seated[visit.table_id][visit.chair] = visit
        joining[visit.next_table_id].append(visit)

    rentals = {one.table_id: one for one in running_rentals(house.id).prefetch_related("renters", "pauses")}
    bookings = {booking.table_id: booking for booking in awaited(house, now, now + BOARD_HORIZON).reverse()}

    views = []
    for table in tables.values():
        game, sitters = games.get(table.id), seated[table.id]
        view = TableView(table, _rate_in_play(game, rates) if game else rates.get(table.rate), game)
        view.minutes = minutes_between(game.started_at, now) if game else 0
        view.joining = joining[table.id]
        view.meter = Meter(rentals[table.id], now, house.zone) if table.id in rentals else None
        view.booking = bookings.get(table.id)
        view.until_booking = view.booking.starts_at - now if view.booking else None
        size = max(view.rate.profile.players if view.rate else 0, *(1 + (chair or 0) for chair in sitters), 0)
        for position in range(size if sitters else 0):
            chair = Chair(position, sitters.get(position))
            if chair.visit:
                chair.cover, money = covers.get(chair.visit.id), known[chair.visit.id]
                chair.runs_low = view.rate is not None and runs_low(chair.visit, money, view.rate)
            view.chairs.append(chair)
        views.append(view)
    return Floor(now, rates, views, visits, known, {cover.id for cover in covers.values()})


def _covers(crew: dict[UUID, Visit]) -> dict[UUID, Visit]:
    """Who is playing for whom, by the player's id."""
    if not crew:
        return {}
    covered = Seat.objects.filter(is_running=True, cover__in=crew).order_by()
    return {player: crew[cover] for player, cover in covered.values_list("player", "cover")}


def _rate_in_play(game: Game, rates: dict[str, HouseRate]) -> HouseRate:
    """On the terms that the game began with, but told apart from its namesakes as it is now."""
    rate, current = rate_of_game(game), rates.get(game.rate)
    return replace(rate, qualifiers=current.qualifiers) if current and current.qualifiers else rate


def _present(house: House, tables: dict[UUID, Table]) -> list[Visit]:
    """Longest wait first. They share the tables already read, where a join would build one for each."""
    present = _PRESENT.filter(house=house)
    visits = sorted(present, key=attrgetter("queue_number", "waiting_since", "arrived_at"))
    for visit in visits:
        if visit.table_id in tables:
            visit.table = tables[visit.table_id]
        if visit.next_table_id in tables:
            visit.next_table = tables[visit.next_table_id]
    return visits


def runs_low(visit: Visit, money: VisitBalance, rate: HouseRate) -> bool:
    """Whether a known balance would not cover another last place. No-rate guests just pay as they leave."""
    if money.balance is None or not rate.rate.per_1000 or (visit.is_crew and not visit.holds_tokens):
        return False
    return money.balance < cost_of_last_place(rate.version_id, rate.id)


def tally(day: Day) -> tuple[int, int]:
    """The day's finished games and its check-ins."""
    games = Game.objects.filter(day=day, state=Game.State.FINISHED)
    return games.count(), Visit.objects.filter(day=day, crew=None, is_cancelled=False).count()


def minutes_between(start: datetime, end: datetime) -> int:
    return max(0, int((end - start).total_seconds()) // 60)
