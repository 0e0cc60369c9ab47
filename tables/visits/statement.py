"""A visit as a list of what moved its balance, in order."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q

from ledger.models import Entry
from tables.games.models import Game, Seat
from tables.visits.models import Visit


@dataclass(frozen=True)
class StatementLine:
    """An entry at the counter, or a seat in a game. `amount` is None where the game's amounts are unknown."""

    at: datetime
    amount: int | None
    entry: Entry | None = None
    seat: Seat | None = None


def statement_of(visit: Visit) -> list[StatementLine]:
    entries = Entry.objects.filter(subject=visit.id).select_related("reverses").order_by("number")
    lines = [StatementLine(entry.occurred_at, entry.facts.get("funds", 0), entry=entry) for entry in entries]
    seats = Seat.objects.filter(Q(visit=visit) | Q(payer=visit)).exclude(game__state=Game.State.WITHDRAWN)
    for seat in seats.select_related("game__table", "game__result").order_by("game__started_at"):
        if seat.game.ended_at or seat.winnings:
            won = seat.winnings if seat.visit_id == visit.id else 0
            fee = seat.fee if seat.payer_id == visit.id else 0
            at = seat.game.ended_at or seat.game.started_at
            lines.append(StatementLine(at, None if won is None else won - fee, seat=seat))
    return sorted(lines, key=lambda line: line.at)
