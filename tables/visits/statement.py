"""A visit as a list of what moved its balance, in order."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Max, Min, OuterRef, Q, QuerySet, Subquery, Sum

from ledger.accounts import Kind
from ledger.models import Account, Entry, Leg
from tables.core.kinds import ARRIVALS, DEPARTURES, EntryKind
from tables.floor.visits import legs_since_arrival
from tables.models import Game, Member, Seat, Visit
from tables.visits.balances import VisitBalance

_PLAYED = (
    Seat.objects.exclude(game__state=Game.State.WITHDRAWN)
    .select_related("game__table", "game__result")
    .order_by()
)


@dataclass(frozen=True)
class StatementLine:
    """An entry at the counter, or a seat in a game. `amount` is None where the game's amounts are unknown."""

    at: datetime
    amount: int | None
    entry: Entry | None = None
    seat: Seat | None = None


@dataclass(frozen=True)
class AccountHistory:
    """A guest's account with the house: what it held at check-in, and each entry that has moved it since."""

    brought: int
    lines: list[StatementLine]


def statement_of(visit: Visit, account: AccountHistory | None = None) -> list[StatementLine]:
    """A visit's statement. It adds up to the running balance, less what was `brought` if on account."""
    entries = Entry.objects.filter(subject=visit.id).select_related("reverses")
    games = _game_lines(visit)
    if visit.holds_tokens or visit.is_crew:
        lines = [StatementLine(one.occurred_at, one.facts.get("funds", 0), entry=one) for one in entries]
    else:
        moved = (account or account_history(visit)).lines
        with_legs = {line.entry for line in moved}
        lines = [StatementLine(one.occurred_at, 0, entry=one) for one in entries if one not in with_legs]
        lines += [line for line in moved if _is_fees_ahead(line)]
        lines += _beyond_games([line for line in moved if not _is_fees_ahead(line)], games)
    return sorted([*lines, *games], key=_order)


def account_history(visit: Visit) -> AccountHistory:
    """The account's history during a visit, read from its legs so that nothing is missed."""
    accounts = _accounts_of(visit)
    if not accounts:
        return AccountHistory(0, [])
    ending = Q(kind__in=DEPARTURES) | Q(reverses__kind__in=ARRIVALS)
    span = Entry.objects.filter(subject=visit.id).aggregate(
        first=Min("number"), last=Max("number", filter=ending)
    )
    legs = legs_since_arrival(visit).filter(entry__number__gte=span["first"])
    brought = -_balance_before(legs, accounts)
    legs = legs.filter(account__in=accounts)
    if visit.left_at:
        legs = legs.filter(Q(entry__number__lte=span["last"]) | Q(payer=str(visit.id)))
    moved: Counter[Entry] = Counter()
    for leg in legs.select_related("entry__reverses").order_by("entry__number"):
        moved[leg.entry] -= leg.amount
    return AccountHistory(
        brought, [StatementLine(entry.occurred_at, amount, entry=entry) for entry, amount in moved.items()]
    )


def apart_from_play(visit: Visit, account: AccountHistory, money: VisitBalance) -> list[StatementLine]:
    """A token holder's account lines, without results on account and fees paid in advance."""
    if not (money.booked or any(map(_is_fees_ahead, account.lines))):
        return account.lines
    played = []
    for seat in _seats(visit):
        if seat.booked or seat.game.fees_ahead_id:
            booked = seat.booked if seat.visit_id == visit.id else 0
            paid = money.ahead if seat.is_running and seat.payer_id == visit.id else 0
            played.append(StatementLine(seat.game.started_at, booked + paid, seat=seat))
    return sorted(_beyond_games(account.lines, played), key=_order)


def _accounts_of(visit: Visit) -> list[int]:
    """The member's account ids, with those of merged duplicates so that the merge entry cancels out."""
    if not visit.member_id:
        return []
    duplicates = Member.objects.filter(merged_into=visit.member_id).values_list("id", flat=True)
    keys = [str(id) for id in (visit.member_id, *duplicates)]
    accounts = Account.objects.filter(book=visit.house.book_id, kind=Kind.MEMBER, key__in=keys)
    return list(accounts.values_list("id", flat=True))


def _balance_before(legs: QuerySet[Leg], accounts: list[int]) -> int:
    """The balance before `legs`, read in one query so that a concurrent entry cannot skew it."""
    own = legs.filter(account=OuterRef("pk")).values("account").annotate(sum=Sum("amount"))
    rows = Account.objects.filter(pk__in=accounts).values_list("balance", Subquery(own.values("sum")))
    return sum(balance - int(moved or 0) for balance, moved in rows)


def _game_lines(visit: Visit) -> list[StatementLine]:
    lines = []
    for seat in _seats(visit):
        won = seat.winnings if seat.visit_id == visit.id else 0
        fee = seat.fee if seat.payer_id == visit.id else 0
        if seat.game.ended_at or won:
            at = seat.game.ended_at or seat.game.started_at
            lines.append(StatementLine(at, None if won is None else won - fee, seat=seat))
    return lines


def _beyond_games(moved: list[StatementLine], games: list[StatementLine]) -> list[StatementLine]:
    """The account's lines that the games' lines do not cover, including any remainder of a game's entries."""
    left: Counter[UUID | None] = Counter()
    for game in games:
        if game.seat:
            left[game.seat.game_id] -= game.amount or 0
    lines, latest = [], {}
    for line in moved:
        if line.entry and line.entry.subject in left:
            left[line.entry.subject] += line.amount or 0
            latest[line.entry.subject] = line
        else:
            lines.append(line)
    return lines + [StatementLine(one.at, left[id], one.entry) for id, one in latest.items() if left[id]]


def _is_fees_ahead(line: StatementLine) -> bool:
    return line.entry is not None and (line.entry.reverses or line.entry).kind == EntryKind.FEES_AHEAD


def _order(line: StatementLine) -> tuple[datetime, int]:
    entry = line.seat.game.result if line.seat else line.entry
    return line.at, entry.number if entry else 0


def _seats(visit: Visit) -> list[Seat]:
    seats = _PLAYED.filter(Q(visit=visit.id) | Q(payer=visit.id))
    return sorted(seats, key=lambda seat: seat.game.started_at)
