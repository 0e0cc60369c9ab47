"""The ledger lines for a game's result."""

from collections.abc import Iterable, Mapping
from uuid import UUID

from django.utils.translation import gettext as _

from ledger.accounts import Kind, Ref
from ledger.models import Entry
from ledger.posting import Line, lines_of, negated
from tables.books.counter import checked_tokens
from tables.books.income import CREW_SALES
from tables.books.lines import Tokens, cash_in, tokens_taken_back, value_of
from tables.core.errors import BadInput
from tables.core.kinds import CashFlow
from tables.core.records import by_id
from tables.core.yen import yen
from tables.floor.visits import on_account
from tables.games.game_result import GameResult, SeatFigures
from tables.games.prepayment import paid_ahead_lines
from tables.members.merging import to_kept_members
from tables.models import House, Visit
from tables.visits.arrival import refuse_tokens_on_account

MOST_CHANGE = 20_000


def with_fee_tokens(game_result: GameResult, fee_tokens: Tokens | None, faces: Tokens) -> GameResult:
    if game_result.house_rate.profile.custody == "account":
        refuse_tokens_on_account(fee_tokens, "fee_tokens")
    tokens = checked_tokens(fee_tokens, faces, "fee_tokens")
    if value_of(tokens, faces) > game_result.fees + max([MOST_CHANGE, *faces.values()]):
        message = _("Those tokens are worth far more than the fees of %(fees)s.")
        raise BadInput("too_large", message % {"fees": yen(game_result.fees)}, "fee_tokens")
    return game_result.model_copy(update={"fee_tokens": tokens})


def ending_lines(
    house: House, game_result: GameResult, gifts: Iterable[Entry], faces: Tokens, known: Iterable[Visit]
) -> list[Line]:
    """The lines that ending a game posts, less the fees and `gifts` that have been paid already.

    `known` are the visits that the caller has read, so that only the others are fetched.
    """
    visits = {visit.id: visit for visit in known}
    visits |= by_id(Visit.objects.all(), house, set(game_result.visit_ids) - visits.keys())
    lines = [*game_lines(game_result, visits, faces), *paid_ahead_lines(game_result, visits)]
    for gift in gifts:
        lines += to_kept_members(house, negated(lines_of(gift)))
    return lines


def game_lines(
    game_result: GameResult, visits: Mapping[UUID, Visit], faces: Tokens, *, to_members: bool = False
) -> list[Line]:
    """With `to_members`, fees and gifts go on each person's account even under table custody."""
    lines = [
        line for seat in game_result.seats for line in _house_lines(game_result, seat, visits[seat.payer])
    ]
    lines += [
        on_account(visits[seat.visit], seat.booked, "game") for seat in game_result.seats if seat.booked
    ]
    on_books = game_result.house_rate.profile.custody == "account"
    if on_books or to_members:
        for seat in game_result.seats:
            won = (seat.winnings or 0) if on_books else seat.gift
            lines += [
                on_account(visits[seat.visit], won, "game"),
                on_account(visits[seat.payer], -seat.fee, "game"),
            ]
    else:
        lines += [
            *tokens_taken_back(game_result.fee_tokens, faces),
            cash_in(game_result.fees - value_of(game_result.fee_tokens, faces), CashFlow.FEES),
            cash_in(-game_result.gifts, CashFlow.GIFTS),
        ]
    return lines


def _house_lines(game_result: GameResult, seat: SeatFigures, payer: Visit) -> list[Line]:
    def taxed(ref: Ref, amount: int, tag: str) -> Line:
        return Line(ref, amount, tag, game_result.rate, str(payer.id), game_result.tax_rate)

    sales = CREW_SALES if payer.is_crew else Ref(Kind.SALES)
    return [
        taxed(sales, -seat.game_fee, "game_fee"),
        taxed(sales, -seat.top_fee, "top_fee"),
        *(
            taxed(Ref(Kind.DISCOUNTS, str(cut.offer or "")), cut.amount, cut.kind.value)
            for cut in seat.reductions
        ),
        Line(Ref(Kind.GIFTS), seat.gift, rate=game_result.rate, payer=str(seat.visit)),
        Line(Ref(Kind.REBATES), seat.rebate, payer=str(payer.id)),
        on_account(payer, seat.rebate, "rebate"),
    ]
