"""Taking in past games. They feed statistics, and post nothing."""

import datetime
import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.utils.translation import gettext as _

from tables import clock
from tables.errors import BadInput, Conflict
from tables.houses.models import House, Role, RuleSet
from tables.houses.profiles import HouseRate, profile_of
from tables.imports.models import Import, PastGame, PastSeat
from tables.imports.players import NOBODY, Player
from tables.imports.results import Figures, all_or_none, work_out
from tables.imports.storing import insert_rows, record_import, was_imported
from tables.members.search import folded
from tables.records import Id, find
from tables.writing.path import Answer, Write, use_case

NOON = datetime.timedelta(hours=12)


class SeatRow(NamedTuple):
    player: Player
    rank: int | None = None
    score: int | None = None
    tenths: int | None = None


@dataclass(slots=True)
class GameRow:
    """`time` runs from the date's midnight, and may pass the next."""

    date: datetime.date
    time: datetime.timedelta | None
    rate: str
    seats: list[SeatRow]
    sticks: int = 0


class CheckedGame(NamedTuple):
    id: str
    date: datetime.date
    played_at: datetime.datetime
    has_time: bool
    rule_set_id: str
    rate: str
    players: tuple[Player, ...]
    ranks: Figures
    scores: Figures | None
    tenths: Figures | None


class GameChecker:
    """Checks one file's games in turn. A game's id comes from its contents, so no file can add it twice."""

    def __init__(self, house: House) -> None:
        self.house, self.zone = house, house.zone
        self.today = clock.now().astimezone(self.zone).date()
        self.times_seen: Counter[bytes] = Counter()
        self.picked: dict[tuple[str, int], tuple[RuleSet, HouseRate]] = {}
        self.rates = [
            (rule_set, HouseRate(rule_set.current_id, profile_of(rule_set.current_id), rate))
            for rule_set in RuleSet.objects.filter(house=house).order_by("is_retired", "position")
            if rule_set.current_id
            for rate in profile_of(rule_set.current_id).rates
        ]

    def check(self, row: GameRow) -> CheckedGame:
        if row.date > self.today:
            raise BadInput("date_ahead", _("A past game cannot lie in the future."), "date")
        if (choice := (row.rate, len(row.seats))) not in self.picked:
            self.picked[choice] = self._pick_rate(*choice)
        rule_set, rate = self.picked[choice]
        players, given_ranks, given_scores, given_tenths = zip(*row.seats, strict=True)
        people = [player.member_id or player.mark for player in players if player.mark not in NOBODY]
        if len(set(people)) < len(people):
            raise BadInput("same_player", _("One person has two seats in this game."))
        scores = all_or_none(given_scores, "score")
        ranks, tenths = work_out(
            rate, all_or_none(given_ranks, "rank"), scores, all_or_none(given_tenths, "points"), row.sticks
        )
        midnight = datetime.datetime.combine(row.date, datetime.time(), self.zone)
        played_at = midnight + (NOON if row.time is None else row.time)
        return CheckedGame(
            *(self._id(row, ranks), row.date, played_at, row.time is not None, rule_set.id.hex),
            *(rate.id if row.rate else "", players, ranks, scores, tenths),
        )

    def _id(self, row: GameRow, ranks: Figures) -> str:
        seats = sorted(
            f"{seat.player.mark} {rank} {seat.score}" for seat, rank in zip(row.seats, ranks, strict=True)
        )
        contents = hashlib.sha256(f"{self.house.id} {row.date} {row.time} {seats}".encode()).digest()
        # The same four may well finish in the same order twice in a day.
        self.times_seen[contents] += 1
        digest = hashlib.sha256(contents + str(self.times_seen[contents]).encode()).hexdigest()
        # The date comes first, so that the rows of one period lie together in the indexes.
        return f"{row.date.toordinal():06x}{digest[:26]}"

    def _pick_rate(self, written: str, players: int) -> tuple[RuleSet, HouseRate]:
        key = folded(written)
        named = [
            (rule_set, rate)
            for rule_set, rate in self.rates
            if key in ("", folded(rate.id), folded(rate.name))
        ]
        if not named:
            known = ", ".join(rate.name for _set, rate in self.rates)
            message = _("This house has no rate “%(rate)s”. It has: %(rates)s.")
            raise BadInput("unknown_rate", message % {"rate": written[:40], "rates": known}, "rate")
        fitting = [(rule_set, rate) for rule_set, rate in named if rate.profile.players == players]
        if not fitting:
            message = _("This game has %(count)s players, but the rules are for %(players)s.")
            raise BadInput("seat_count", message % {"count": players, "players": named[0][1].profile.players})
        if len({rule_set.id for rule_set, _rate in fitting if not rule_set.is_retired}) > 1:
            message = _("Several of this house's rules fit this game. Give one of these rates: %(rates)s.")
            rates = ", ".join(rate.id for _set, rate in fitting)
            raise BadInput("rate_needed", message % {"rates": rates}, "rate")
        return fitting[0]


def new_games(house: House, games: Sequence[CheckedGame]) -> list[CheckedGame]:
    if not games:
        return []
    dates = [game.date for game in games]
    stored = PastGame.objects.filter(house=house, date__range=(min(dates), max(dates)))
    known = {id.hex for id in stored.values_list("id", flat=True).iterator()}
    return [game for game in games if game.id not in known]


@use_case(Role.MANAGER)
def import_games(write: Write, *, games: Sequence[CheckedGame], digest: str) -> Answer:
    if was_imported(write.house, Import.Kind.GAMES, digest) or not (new := new_games(write.house, games)):
        return {"added": 0, "known": len(games)}
    new.sort(key=lambda game: game.id)
    source = record_import(write, Import.Kind.GAMES, digest, len(new))
    date, moment = connection.ops.adapt_datefield_value, connection.ops.adapt_datetimefield_value
    insert_rows(
        PastGame(house=write.house, source=source),
        ("id", "date", "played_at", "has_time", "rule_set", "rate"),
        (
            (game.id, date(game.date), moment(game.played_at), game.has_time, game.rule_set_id, game.rate)
            for game in new
        ),
    )
    insert_rows(PastSeat(), ("game", "position", "member", "name", "rank", "score", "tenths"), _seats(new))
    return {"id": source.id, "added": len(new), "known": len(games) - len(new)}


@use_case(Role.MANAGER)
def withdraw_games(write: Write, *, import_id: Id) -> Answer:
    """Take back a file of games, to import a mended one. They are in no book, so no record is lost."""
    source = find(Import.objects.filter(house=write.house), import_id)
    if source.kind != Import.Kind.GAMES:
        raise Conflict("not_games", _("Only an import of past games can be taken back."))
    id: UUID = source.id
    PastSeat.objects.filter(game__source=source).delete()
    # The ORM would load every game to look for its seats.
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {PastGame._meta.db_table} WHERE source_id = %s", [id.hex])
    write.details = {"removed": source.added}
    source.delete()
    return {"id": id}


def _seats(games: Sequence[CheckedGame]) -> Iterator[tuple[object, ...]]:
    for game in games:
        for at, player in enumerate(game.players):
            figures = (game.ranks[at], game.scores and game.scores[at], game.tenths and game.tenths[at])
            yield game.id, at, player.member_id, player.name, *figures
