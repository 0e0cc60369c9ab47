"""Explaining one guest's result in a game. Other players appear only as seats, without their figures."""

from django.utils.translation import gettext as _

from parlor.wording import describe_line
from parlor.wording.explanations import house_terms
from parlor.wording.figures import describe_seat
from parlor.wording.money import signed_money
from tables.kiosks.reading import OwnGame

# Codes of the explanation lines that mention only places and points. Any other line counts as money.
_WITHOUT_MONEY = {
    *("afloat", "rank_only", "sticks_lost", "score", "place", "top", "player", "tie_split", "tie_by_seat"),
    *("sticks", "floor", "rounded", "less_return", "left_over", "oka", "sink_paid", "sink_received"),
    *("points", "points_with_uma"),
}
_WITH_THE_FEE = {"game_fee", "top_fee", "net"}


def arithmetic(game: OwnGame, *, shows_money: bool, has_stakes: bool) -> list[str]:
    seat, game_result = game.seat, game.game_result
    handed_over = [_("The seat changed hands, so you bear only part of this game.")]
    is_whole = seat.visit_id == seat.payer_id
    settlement = game_result and game_result.settlement()
    if not (game_result and settlement):
        return [] if is_whole else handed_over
    names = [_("the %(wind)s seat") % {"wind": describe_seat(position)} for position in range(4)]
    names[seat.position] = _("You")
    remarks = [line for line in settlement.lines if line.seat is None]
    own = [line for line in settlement.lines if line.seat == seat.position]

    shown = []
    for line in remarks + own:
        if line.code not in _WITHOUT_MONEY and not shows_money:
            continue
        if (line.code in _WITH_THE_FEE and not is_whole) or (line.code == "result" and not has_stakes):
            continue
        if line.code == "top_takes_rest":
            total = {"amount": signed_money(line.params["amount"])}
            shown.append(_("Result, the balance of the other players' results: %(amount)s") % total)
        else:
            shown.append(describe_line(line, names))
    terms = house_terms(game_result, settlement, seat.position) if shows_money else []
    return shown + (terms if is_whole else handed_over)
