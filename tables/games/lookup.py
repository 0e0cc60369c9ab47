"""Finding games inside a write, and keeping their seats in step with the books."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ledger.models import Entry
from tables.books.people import author_name
from tables.core.errors import Conflict
from tables.core.records import Id, find
from tables.floor.visits import visits_by_id
from tables.games.game_result import GameResult, SeatFigures
from tables.houses.profiles import HouseRate, rate_of
from tables.models import Day, Game, House, Seat, Visit
from tables.prices.terms import Held, Terms, held_by, perks_are_free, terms_for
from tables.writing.path import Write

_WITH_PLAYERS = Seat.objects.select_related("player__member", "player__crew").order_by()


def games_of(house: House) -> QuerySet[Game]:
    return Game.objects.filter(house=house).select_related("table", "result")


def find_game(house: House, game_id: Id) -> Game:
    return find(Game.objects.filter(house=house).select_related("table"), game_id)


def seats_of(game: Game) -> list[Seat]:
    return sorted(Seat.objects.filter(game=game).order_by(), key=lambda seat: seat.position)


def entry_ids_of(game: Game) -> list[UUID]:
    """The entries about a game. Most games in play have none."""
    return list(Entry.objects.filter(subject=game.id).values_list("id", flat=True))


def seats_with_players(game: Game) -> list[Seat]:
    return sorted(_WITH_PLAYERS.filter(game=game.id), key=lambda seat: seat.position)


def rate_of_game(game: Game) -> HouseRate:
    return rate_of(game.version_id, game.rate)


def running_game(write: Write, game_id: Id) -> Game:
    game = find_game(write.house, game_id)
    if game.result:
        message = _("This game has already ended. %(name)s recorded it.") % {"name": author_name(game.result)}
        raise Conflict("game_ended", message)
    if not game.is_running:
        raise Conflict("game_ended", _("This game's start was undone."))
    return game


def visits_in(house: House, *game_results: GameResult) -> dict[UUID, Visit]:
    return visits_by_id(house, {id for game_result in game_results for id in game_result.visit_ids})


def new_seats(day: Day, game: Game, visits: Sequence[Visit]) -> list[Seat]:
    """Unsaved seats, priced as of the game's start."""
    held = held_by(visits)
    return [
        Seat(
            game=game,
            position=position,
            slot=position,
            visit=visit,
            payer=visit,
            player=visit,
            is_running=game.is_running,
            terms=_terms(day, game, visit, visit, held).stored(),
        )
        for position, visit in enumerate(visits)
    ]


def reprice(write: Write, seat: Seat) -> None:
    """Work out the fee again for the seat's payer. Whether its result earns gifts stays as it was."""
    terms = _terms(write.day, seat.game, seat.visit, seat.payer, held_by([seat.payer]))
    seat.terms = terms.with_gifts(Terms.model_validate(seat.terms).gets_gifts).stored()
    seat.save()


def require_restorable(game: Game, game_result: GameResult) -> None:
    """Refuse to restore a result if a visit was cancelled, or its coupon or pass has been used again."""
    visits = visits_in(game.house, game_result)
    stands = not any(visit.is_cancelled for visit in visits.values())
    if not (stands and all(perks_are_free(visits[s.payer], s.terms, game.id) for s in game_result.seats)):
        message = _("A check-in, coupon or pass that this game relied on has been reversed or used since.")
        raise Conflict("changed_since", message)


def seat_columns(position: int, figures: SeatFigures) -> dict[str, object]:
    """The columns of a seat that repeat the books."""
    return {
        "position": position,
        "visit_id": figures.visit,
        "payer_id": figures.payer,
        "terms": figures.terms.stored(),
        "rank": figures.rank,
        "score": figures.score,
        "tenths": figures.tenths,
        "winnings": figures.winnings,
        "fee": figures.fee,
        "booked": figures.booked,
    }


def copy_to_seats(game: Game, game_result: GameResult) -> None:
    for position, figures in enumerate(game_result.seats):
        seat = Seat.objects.filter(game=game, slot=figures.slot)
        seat.update(is_running=game.is_running, **seat_columns(position, figures))


def _terms(day: Day, game: Game, bearer: Visit, payer: Visit, held: Held) -> Terms:
    rate = rate_of_game(game)
    # An event's game fee is the same for every entrant, and uses up no plan or coupon.
    if rate.is_event:
        return Terms(pays_fees=not payer.is_crew)
    return terms_for(day, bearer, payer, rate.rate.game_fee, game.started_at, game.id, held)
