"""Putting a game back in play when its ending is reversed."""

from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from ledger.models import Entry
from tables.core.errors import Conflict
from tables.core.kinds import EntryKind
from tables.floor.chairs import place, require_accepts, set_rate
from tables.floor.tables import require_in_service
from tables.floor.visits import require_not_playing
from tables.games.game_result import GameResult, unfinished_result
from tables.games.gifts import gifts_by_slot, gifts_paid
from tables.games.lookup import copy_to_seats, rate_of_game, require_restorable, seats_with_players
from tables.games.starting import withdraw_start
from tables.games.substitutes import end_lapsed_covers
from tables.models import AuditLine, Game
from tables.writing.path import Write


def undo_ending(write: Write, entry: Entry, game: Game) -> None:
    """Put the game back in play, or withdraw it if it was entered from paper."""
    if game.result_id != entry.id or entry.period_id != write.day.period_id:
        raise Conflict(
            "correct_instead", _("This game cannot be put back in play. Correct or void its result.")
        )
    ending = GameResult.of(entry)
    if ending.from_paper:
        game.state, game.result = Game.State.WITHDRAWN, None
        game.save(update_fields=["state", "result"])
        copy_to_seats(game, ending.voided())
        return
    _withdraw_next_game(write, entry, game)
    seats = seats_with_players(game)
    seats = seats[-ending.first_dealer :] + seats[: -ending.first_dealer]
    players, rate = [seat.player for seat in seats], rate_of_game(game)
    if any(player.left_at for player in players):
        raise Conflict("correct_instead", _("A player has left since. Correct or void the result."))
    require_not_playing(players)
    require_in_service(game.table)
    require_restorable(game, ending)
    for player in players:
        require_accepts(player, rate)

    game.state, game.ended_at, game.result = Game.State.RUNNING, None, None
    game.is_unscored = False
    game.save(update_fields=["state", "ended_at", "result", "is_unscored"])
    end_lapsed_covers(game)
    gifts = gifts_by_slot(gifts_paid(game))
    copy_to_seats(game, unfinished_result(rate, game.tax_rate, seats, gifts, charge_fees=False))
    place(write, game.table, dict(enumerate(players)))
    set_rate(game.table, game.rate)


def _withdraw_next_game(write: Write, ending: Entry, game: Game) -> None:
    """Withdraw a next game that started together with this ending. Refuse if there is any other."""
    played_since = Q(day=write.day, result__number__gt=ending.number, started_at__gte=ending.recorded_at)
    games = Game.objects.filter(house=write.house, table=game.table)
    for later in games.filter(played_since | Q(state=Game.State.RUNNING)):
        if not later.is_running or later.started_at != ending.recorded_at:
            raise Conflict(
                "correct_instead", _("Play has gone on at this table. Correct or void the result.")
            )
        withdraw_start(write, game_id=later.id)


def undone_result(game: Game, entry_ids: list[UUID]) -> GameResult | None:
    """The result that was last taken back, unless the game has been worked on since."""
    if not entry_ids:
        return None
    lines = AuditLine.objects.filter(Q(subject=game.id) | Q(entry__in=entry_ids))
    line = lines.select_related("entry__reverses").order_by("-number").first()
    undone = line.entry.reverses if line and line.entry else None
    return GameResult.of(undone) if undone and undone.kind == EntryKind.RESULT else None
