"""Explaining a game's result: the rules' own lines, then the house's discounts and crew terms."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from parlor.wording import describe_line
from parlor.wording.money import signed_money
from rules.settlement import Settlement
from tables.games.game_result import GameResult


@dataclass(frozen=True)
class Explanation:
    """`remarks` are on the whole game. Each seat's first line names the player."""

    remarks: list[str]
    seats: list[list[str]]


def explain(game_result: GameResult, names: Sequence[str]) -> Explanation | None:
    settlement = game_result.settlement()
    if settlement is None:
        return None

    def worded(seat: int | None) -> list[str]:
        return [describe_line(line, names) for line in settlement.lines if line.seat == seat]

    seats = [worded(at) + house_terms(game_result, settlement, at) for at in range(len(game_result.seats))]
    return Explanation(worded(None), seats)


def house_terms(game_result: GameResult, settlement: Settlement, position: int) -> list[str]:
    """How the house's discounts and crew terms changed what the rules gave one seat."""
    seat = game_result.seats[position]
    lines = [f"{cut.kind.label}: {signed_money(cut.amount)}" for cut in seat.reductions]
    if waived := settlement.fees[position] - seat.game_fee - seat.top_fee:
        lines.append(_("Crew pay no fees: %(amount)s") % {"amount": signed_money(waived)})
    if withheld := settlement.gifts[position] - seat.gift:
        lines.append(_("Crew get no gifts: %(amount)s") % {"amount": signed_money(-withheld)})
    if lines and seat.net is not None:
        lines.append(_("Net on the house's terms: %(amount)s") % {"amount": signed_money(seat.net)})
    if seat.payer != seat.visit:
        lines.append(_("The seat changed hands, and the other player bears the fee."))
    return lines
