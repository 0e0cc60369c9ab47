"""From a file's rows to checked games."""

import datetime
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from parlor.office.imports.game_columns import PLACES, WINDS, marks_in
from parlor.spreadsheets.cells import Record, read_integer
from parlor.wording import word_error
from rules.errors import RuleError
from tables.errors import BadInput
from tables.houses.models import House
from tables.imports.findings import Findings
from tables.imports.games import CheckedGame, GameChecker, GameRow, SeatRow
from tables.imports.players import Players
from tables.members.search import folded

_POSITIONS = {word: at for at, words in enumerate(WINDS) for word in (*words.split(), str(at + 1))}


class _Occasion(NamedTuple):
    """What the rows of one game have in common."""

    date: datetime.date
    time: datetime.timedelta | None
    table: str
    game: str


@dataclass(slots=True)
class _Gathered:
    line: int
    row: GameRow
    positions: list[int | None] = field(default_factory=list)
    is_spoilt: bool = False


class GameReader:
    def __init__(self, house: House, findings: Findings, *, allow_strangers: bool) -> None:
        self.zone, self.findings = house.zone, findings
        self.players = Players(house, allow_strangers=allow_strangers)
        self.checker = GameChecker(house)

    def read(self, columns: dict[str, int], records: Iterable[Record]) -> list[CheckedGame]:
        marks = marks_in(columns)
        games = []
        for line, row in self._whole_games(records, marks) if marks else self._gathered_games(records):
            with self._noting_refusals(line):
                games.append(self.checker.check(row))
        return games

    def _whole_games(self, records: Iterable[Record], marks: list[str]) -> Iterator[tuple[int, GameRow]]:
        for record in records:
            row = None
            with self._noting_refusals(record.line):
                record.check_width()
                occasion = self._occasion(record)
                seats = [seat for mark in marks if (seat := self._seat(record, mark))]
                row = GameRow(
                    occasion.date, occasion.time, record.text("rate"), seats, record.integer("sticks") or 0
                )
            if row:
                yield record.line, row

    def _gathered_games(self, records: Iterable[Record]) -> Iterator[tuple[int, GameRow]]:
        games: dict[_Occasion, _Gathered] = {}
        occasion = None
        for record in records:
            with self._noting_refusals(record.line):
                occasion = self._occasion(record, above=occasion)
                if occasion.time is None and not occasion.game:
                    message = _("Give a game number or a time, so that the rows of one game can be told.")
                    raise BadInput("no_game", message, "game")
                if (game := games.get(occasion)) is None:
                    game = games[occasion] = _Gathered(
                        record.line, GameRow(occasion.date, occasion.time, "", [])
                    )
                was_spoilt, game.is_spoilt = game.is_spoilt, True
                self._add_seat(game, record)
                game.is_spoilt = was_spoilt
        # One bad row is reported once, and not again as a game that lacks a player.
        bad_lines = {problem.line for problem in self.findings.problems}
        for game in games.values():
            is_short = len(game.row.seats) < len(PLACES)
            if not game.is_spoilt and not (
                is_short and bad_lines.intersection(range(game.line - 3, game.line + 4))
            ):
                yield game.line, _in_seat_order(game)

    def _add_seat(self, game: _Gathered, record: Record) -> None:
        record.check_width()
        if (seat := self._seat(record)) is None:
            raise BadInput("required", _("This cannot be left empty."), "name")
        rate, position = record.text("rate"), _position(record)
        if rate and game.row.rate and folded(rate) != folded(game.row.rate):
            message = _("Row %(line)s gives this game another rate.") % {"line": game.line}
            raise BadInput("rates_differ", message, "rate")
        if position is not None and position in game.positions:
            raise BadInput("seat_taken", _("Two players of this game have the same seat."), "seat")
        game.row.rate = game.row.rate or rate
        game.row.sticks = game.row.sticks or record.integer("sticks") or 0
        game.row.seats.append(seat)
        game.positions.append(position)

    def _occasion(self, record: Record, above: _Occasion | None = None) -> _Occasion:
        when, time = record.when("date"), record.time("time")
        table, game = _label(record, "table"), _label(record, "game")
        if when is None:
            # Merged cells: only the first of a game's rows holds what they share.
            if (
                above
                and time in (None, above.time)
                and table in ("", above.table)
                and game in ("", above.game)
            ):
                return above
            raise BadInput("required", _("This cannot be left empty."), "date")
        date, time = when.date, when.time if time is None else time
        if when.zone and time is not None:
            local = (datetime.datetime.combine(date, datetime.time(), when.zone) + time).astimezone(self.zone)
            date, time = local.date(), datetime.timedelta(hours=local.hour, minutes=local.minute)
        return _Occasion(date, time, table, game)

    def _seat(self, record: Record, mark: str = "") -> SeatRow | None:
        suffix = f":{mark}" if mark else ""
        number, name = record.integer(f"number{suffix}"), record.text(f"name{suffix}")
        rank = _rank(record, f"rank{suffix}")
        score, tenths = record.integer(f"score{suffix}"), record.tenths(f"points{suffix}")
        if number is None and not name and (rank, score, tenths) == (None, None, None):
            return None
        try:
            player = self.players.find(number, name)
        except BadInput as refusal:
            raise BadInput(refusal.code, refusal.message, f"{refusal.field}{suffix}") from None
        return SeatRow(
            player, PLACES.index(mark) + 1 if rank is None and mark in PLACES else rank, score, tenths
        )

    @contextmanager
    def _noting_refusals(self, line: int) -> Iterator[None]:
        try:
            yield
        except BadInput as refusal:
            self.findings.refuse(line, refusal)
        except RuleError as error:
            self.findings.refuse(line, BadInput(error.code, word_error(error)))


def _in_seat_order(game: _Gathered) -> GameRow:
    if None not in game.positions:
        seats = sorted(zip(game.positions, game.row.seats, strict=True), key=lambda pair: pair[0] or 0)
        game.row.seats = [seat for _position, seat in seats]
    return game.row


def _label(record: Record, field: str) -> str:
    text = record.text(field)
    return text and folded(text)


def _position(record: Record) -> int | None:
    if (seat := _label(record, "seat")) and seat not in _POSITIONS:
        raise BadInput("unknown_seat", _("Write a seat as 東, 南, 西 or 北, or as 1 to 4."), "seat")
    return _POSITIONS.get(seat)


def _rank(record: Record, field: str) -> int | None:
    if not (text := _label(record, field)):
        return None
    for ending in ("位", "着", "st", "nd", "rd", "th"):
        text = text.removesuffix(ending)
    return 1 if text in ("とっぷ", "top") else read_integer(text, field)
