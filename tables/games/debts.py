"""Debts between players that a correction leaves when one of them is absent."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Entry
from tables.books.lines import cash_in
from tables.core.errors import Conflict
from tables.core.kinds import CashFlow, EntryKind
from tables.core.records import Id, find, no_such_record
from tables.floor.visits import on_account
from tables.games.game_result import GameResult
from tables.games.payouts import Payout, payouts_of, table_payouts
from tables.models import Game, House, Member, Role, Staff, TableDebt, Visit
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved

State = TableDebt.State
AMENDMENTS = (EntryKind.CORRECTION, EntryKind.VOID)
_PEOPLE = ("payer__member", "payer__crew", "payee__member", "payee__crew")
_DEBTS = TableDebt.objects.select_related("game__table", "game__day", *_PEOPLE).order_by(
    "correction__number", "position"
)


def debts_of(house: House) -> QuerySet[TableDebt]:
    return _DEBTS.filter(house=house)


def open_debts_of(person: Member | Staff) -> QuerySet[TableDebt]:
    """What this member or member of staff owes other players, or is owed by them."""
    # There are seldom any in the whole house, and asking that needs none of the joins.
    if not TableDebt.objects.filter(house=person.house_id, state=State.OPEN).exists():
        return TableDebt.objects.none()
    payer = Q(payer__member=person.id) | Q(payer__crew=person.id)
    payee = Q(payee__member=person.id) | Q(payee__crew=person.id)
    return _DEBTS.filter(payer | payee, house=person.house_id, state=State.OPEN)


def unpaid_in(game: Game) -> list[TableDebt]:
    return list(debts_of(game.house).filter(game=game, state=State.OPEN))


def absent_among(visits: Iterable[Visit]) -> set[UUID]:
    """The visits whose person has left and has not come in again."""
    ended = [visit for visit in visits if visit.left_at]
    members, crew = {visit.member_id for visit in ended}, {visit.crew_id for visit in ended}
    again = Visit.objects.filter(Q(member__in=members) | Q(crew__in=crew), left_at=None)
    here = set(again.values_list("member_id", "crew_id"))
    return {visit.id for visit in ended if (visit.member_id, visit.crew_id) not in here}


def keep_debts(game: Game, correction: Entry, absent: set[UUID], carried: Sequence[TableDebt]) -> None:
    """Record each payout that cannot be made now as a debt, replacing the `carried` debts."""
    TableDebt.objects.filter(pk__in=[debt.pk for debt in carried]).update(
        state=State.CARRIED, ended_by=correction
    )
    # Someone who could not pay before is not assumed to pay now.
    waiting = absent | {debt.payer_id for debt in carried}
    for position, payout in enumerate(payouts_of(correction)):
        if payout.payer and payout.payee and (payout.payer in waiting or payout.payee in absent):
            _get_or_create_debt(correction, position, game.house)
    _end_debts_to_self(game.id)


def going_back(undone: Entry) -> list[Payout]:
    """What players return to each other when a result or correction is reversed, if they had paid it."""
    paid: list[Payout] = []
    if undone.kind in AMENDMENTS:
        unpaid = set(TableDebt.objects.filter(correction=undone).values_list("position", flat=True))
        paid = [payout for position, payout in enumerate(payouts_of(undone)) if position not in unpaid]
    elif undone.kind == EntryKind.RESULT:
        game_result = GameResult.of(undone)
        if game_result.house_rate.profile.custody == "table":
            paid = table_payouts(game_result, with_chips=False)
    return [replace(one, payer=one.payee, payee=one.payer) for one in paid if one.payer and one.payee]


def withdraw_debts(correction: Entry) -> None:
    """Withdraw a reversed correction's debts and reopen those that it had replaced."""
    own = TableDebt.objects.filter(correction=correction)
    if own.filter(state__in=[State.SETTLED, State.ADVANCED]).exists():
        message = _("Money has changed hands because of this correction. Correct the result again instead.")
        raise Conflict("debt_settled", message)
    own.update(state=State.WITHDRAWN)
    TableDebt.objects.filter(ended_by=correction).update(state=State.OPEN, ended_by=None)
    _end_debts_to_self(correction.subject)


class ChangedDebt(Saved):
    debt: str
    state: str


@use_case("note_table_debt", pgettext_lazy("audit", "Noted a debt between players"), topic=Topic.CORRECTIONS)
def note_table_debt(write: Write, *, entry_id: Id, position: int, reopen: bool = False) -> ChangedDebt:
    """Record that a correction's payout was not made. A settled debt asks first, unless `reopen`."""
    amendments = Entry.objects.filter(book_id=write.house.book_id, kind__in=AMENDMENTS, reversal=None)
    debt = _get_or_create_debt(find(amendments, entry_id), position, write.house)
    if debt.payer.account == debt.payee.account:
        raise Conflict("same_member", _("The payer and the payee are now the same member."))
    if not (debt.is_open or debt.state == State.SETTLED):
        raise _debt_ended_error(debt)
    if debt.state == State.SETTLED and not reopen:
        write.warn(_("This has been marked as settled. Noting it again makes it owed again."))
    return _set_state(write, debt, State.OPEN)


@use_case(
    "settle_table_debt",
    pgettext_lazy("audit", "Marked a debt between players as settled"),
    topic=Topic.CORRECTIONS,
)
def settle_table_debt(write: Write, *, table_debt_id: Id) -> ChangedDebt:
    """Mark a debt as settled between the two players. Nothing crosses the counter."""
    return _set_state(write, _open_debt(write, table_debt_id), State.SETTLED)


@use_case(
    "advance_table_debt",
    pgettext_lazy("audit", "Had the house pay a debt between players"),
    topic=Topic.CORRECTIONS,
    role=Role.MANAGER,
)
def advance_table_debt(write: Write, *, table_debt_id: Id) -> ChangedDebt:
    """Have the house pay the payee, in cash or on account if they have left.

    The payer then owes the house.
    """
    debt = _open_debt(write, table_debt_id)
    write.require_open_day()
    if absent_among([debt.payee]):
        paid = on_account(debt.payee, debt.amount, "advance")
    else:
        paid = cash_in(-debt.amount, CashFlow.CREDIT)
    lines = [on_account(debt.payer, -debt.amount, "advance"), paid]
    facts = {"amount": debt.amount, "payer": debt.payer_id, "payee": debt.payee_id}
    debt.ended_by = write.post(EntryKind.ADVANCE, lines, subject=debt.game_id, facts=facts)
    return _set_state(write, debt, State.ADVANCED)


def undo_advance(write: Write, entry: Entry, game: Game) -> None:
    TableDebt.objects.filter(ended_by=entry).update(state=State.OPEN, ended_by=None)
    _end_debts_to_self(game.id)


def _end_debts_to_self(game_id: UUID | None) -> None:
    """End the debts between two players who have since been merged into one member."""
    own = TableDebt.objects.filter(game=game_id, state=State.OPEN, payer__member=F("payee__member"))
    own.update(state=State.MERGED)


def _get_or_create_debt(correction: Entry, position: int, house: House) -> TableDebt:
    payout = dict(enumerate(payouts_of(correction))).get(position)
    if not (payout and payout.payer and payout.payee):
        raise no_such_record("position")
    between = {"payer_id": payout.payer, "payee_id": payout.payee, "amount": payout.amount}
    defaults = {"house": house, "game_id": correction.subject, **between}
    return TableDebt.objects.get_or_create(correction=correction, position=position, defaults=defaults)[0]


def _open_debt(write: Write, debt_id: Id) -> TableDebt:
    debt = find(debts_of(write.house), debt_id)
    if not debt.is_open:
        raise _debt_ended_error(debt)
    return debt


def _debt_ended_error(debt: TableDebt) -> Conflict:
    return Conflict(
        "debt_ended", _("This is no longer unsettled: %(state)s.") % {"state": debt.get_state_display()}
    )


def _set_state(write: Write, debt: TableDebt, state: TableDebt.State) -> ChangedDebt:
    debt.state = state
    debt.save(update_fields=["state", "ended_by"])
    write.details = {"amount": debt.amount}
    return {"id": str(debt.game_id), "debt": str(debt.id), "state": state.value}
