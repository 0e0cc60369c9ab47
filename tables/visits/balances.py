"""Each visit's running balance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Q, QuerySet, Sum

from ledger.accounts import Kind
from ledger.models import Account, Entry
from tables.core.records import one_or_none
from tables.floor.visits import legs_since_arrival, visits_of
from tables.members.credit import kept_for
from tables.models import Game, House, Member, Seat, Visit
from tables.sales.guest_bill import Charged, charged_to


@dataclass
class VisitBalance:
    """`balance` is None once a game's amounts are unknown. `kept` is the person's account with the house."""

    balance: int | None
    kept: int
    games: int = 0
    fees: int = 0
    # The part of `balance` that results have put on their account, and so is not in tokens.
    booked: int = 0
    # The fees that they have paid for a game still in play.
    ahead: int = 0
    # Whether the result or the fee of a game still in play is theirs.
    is_in_play: bool = False

    @property
    def kept_apart(self) -> int:
        """For someone who holds tokens: their account, without what this visit's play has put on it."""
        return self.kept - self.booked - self.ahead

    @property
    def in_hand(self) -> int | None:
        return None if self.balance is None else self.balance - self.booked - self.ahead


def visit_balances(house: House, visits: Sequence[Visit]) -> dict[UUID, VisitBalance]:
    """The balance of each visit, by id, in two queries. Fees paid in advance take a third."""
    keys = [visit.account.key for visit in visits]
    accounts = Account.objects.filter(book_id=house.book_id, kind__in=[Kind.MEMBER, Kind.CREW], key__in=keys)
    owed = dict(accounts.values_list("key", "balance"))
    found = {visit.id: VisitBalance(visit.funds, -owed.get(visit.account.key, 0)) for visit in visits}
    paying: dict[UUID, UUID] = {}
    for visit_id, payer_id, winnings, booked, fee, state, ahead_id in _seats(list(found)):
        if bearer := found.get(visit_id):
            bearer.booked += booked
            bearer.is_in_play |= state == Game.State.RUNNING
            bearer.games += state == Game.State.FINISHED
            bearer.balance = None if winnings is None or bearer.balance is None else bearer.balance + winnings
        if payer := found.get(payer_id):
            payer.fees += fee
            payer.is_in_play |= state == Game.State.RUNNING
            payer.balance = None if payer.balance is None else payer.balance - fee
            if ahead_id and state == Game.State.RUNNING:
                paying[payer_id] = ahead_id
    entries = Entry.objects.in_bulk(set(paying.values()))
    for payer_id, ahead_id in paying.items():
        found[payer_id].ahead = entries[ahead_id].facts["paid"].get(str(payer_id), 0)
    for visit in visits:
        if not (visit.holds_tokens or visit.is_crew):
            found[visit.id].balance = found[visit.id].kept
    return found


def visit_balance(house: House, visit: Visit) -> VisitBalance:
    return visit_balances(house, [visit])[visit.id]


def balance_at_checkout(house: House, visit: Visit) -> VisitBalance:
    """A fee paid in advance stays on the account for its game, so a checkout leaves it out."""
    money = visit_balance(house, visit)
    balance = None if money.balance is None else money.balance - money.ahead
    return replace(money, balance=balance, kept=money.kept - money.ahead, ahead=0)


def kept_from_before(visit: Visit, money: VisitBalance, charged: Charged) -> int:
    """Their account without this visit's fees and purchases, which are simply due and are no debt."""
    if visit.holds_tokens:
        return money.kept_apart + charged.purchases
    return money.kept if money.kept >= 0 else min(0, max(money.kept, money.kept + charged.total))


def kept_between_visits(house: House, member: Member) -> int:
    """Their account, apart from what a checkout has yet to collect. It is negative for a debt."""
    if visit := one_or_none(visits_of(house).filter(member=member, left_at=None)):
        return kept_from_before(visit, balance_at_checkout(house, visit), charged_to(visit))
    return kept_for(house, member.account)


def out_of_shift(shift: Visit) -> int:
    """The アウト that this shift has put on their account. It is negative for a gain."""
    legs = legs_since_arrival(shift).filter(
        account__kind=shift.account.kind, account__key=shift.account.key, payer=str(shift.id)
    )
    return int(legs.exclude(tag="rebate").aggregate(sum=Sum("amount", default=0))["sum"])


def _seats(
    visit_ids: list[UUID],
) -> QuerySet[Seat, tuple[UUID, UUID, int | None, int, int, str, UUID | None]]:
    seats = Seat.objects.filter(Q(visit__in=visit_ids) | Q(payer__in=visit_ids)).order_by()
    return seats.values_list(
        "visit_id", "payer_id", "winnings", "booked", "fee", "game__state", "game__fees_ahead"
    )
