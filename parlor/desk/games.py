"""Games that have ended: one with its explanation, and the day's sheet of them all."""

from typing import Any

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import redirect, render

from ledger.models import Entry
from parlor.desk.days import day_context
from parlor.desk.dialogs import show_dialog
from parlor.desk.payouts import amendments_to, going_back_text, worded_payouts
from parlor.desk.phrases import game_title
from parlor.desk.undo_offers import undo_offer
from parlor.web.access import StaffRequest, staff_page
from parlor.wording.explanations import explain
from parlor.wording.people import short_names
from rules.settlement import has_stakes
from tables.board.reading import runs_low
from tables.core.records import Id
from tables.games.game_result import GameResult
from tables.games.lookup import find_game, games_of, rate_of_game, visits_in
from tables.games.payouts import paid_hand_by_hand, table_payouts
from tables.journal.rows import history_of
from tables.models import Game, Seat
from tables.visits.balances import visit_balances


@staff_page()
def game_dialog(request: StaffRequest, game: str) -> HttpResponse:
    return game_dialog_for(request, game)


def game_dialog_for(
    request: StaffRequest, game_id: Id, *, is_fresh: bool = False, from_paper: bool = False
) -> HttpResponse:
    game = find_game(request.house, game_id)
    if game.is_running:
        return redirect("desk:table", game.table_id)
    history = history_of(request.house, game.id)
    undone = [row.entry for row in history if row.is_reversed]
    result = next((row.entry for row in history if row.entry.id == game.result_id), None)
    context = {
        "game": game,
        "title": f"{game_title(game)} · {rate_of_game(game).name}"
        if request.house.features.stakes
        else game_title(game),
        "history": history,
        "going_back": [
            (one.recorded_at, text) for one in undone if (text := going_back_text(request.house, one))
        ],
        "from_paper": from_paper,
        "undo": undo_offer(request) if is_fresh else None,
        **(_figures(request, result) if result else {}),
    }
    return show_dialog(request, "desk/game.html", context)


@staff_page()
def day_games(request: StaffRequest) -> HttpResponse:
    context = day_context(request)
    seats = Seat.objects.select_related("visit__member", "visit__crew")
    games = games_of(request.house).filter(day=context["shown"]).prefetch_related(Prefetch("seats", seats))
    rows = [
        {"game": game, "rate": rate_of_game(game), "fees": sum(seat.fee for seat in game.seats.all())}
        for game in games.order_by("started_at", "table__position")
    ]
    finished = sum(game.state == Game.State.FINISHED for game in games)
    totals = {"finished": finished, "fees": sum(seat.fee for game in games for seat in game.seats.all())}
    return render(request, "desk/games.html", {**context, **totals, "rows": rows})


def _figures(request: StaffRequest, result: Entry) -> dict[str, Any]:
    house, game_result = request.house, GameResult.of(result)
    visits = visits_in(house, game_result)
    names = short_names(list(visits.values()))
    rate, with_chips = game_result.house_rate, "chips" in request.GET
    present = [visits[seat.visit] for seat in game_result.seats if not visits[seat.visit].left_at]
    now = visit_balances(house, present)
    payouts = []
    if rate.profile.custody == "table" and not result.amends_id:
        payouts = worded_payouts(house, table_payouts(game_result, with_chips=with_chips), names)
    has_bonuses = any(seat.bonuses or seat.gift for seat in game_result.seats)
    return {
        "game_result": game_result,
        "names": names,
        "moves_money": has_stakes(rate.profile, rate.rate) or has_bonuses,
        "has_chips": rate.profile.custody == "table" and any(paid_hand_by_hand(game_result)),
        "with_chips": with_chips,
        "payouts": payouts,
        "amendments": amendments_to(house, result),
        "running_low": [(names[v.id], now[v.id].balance) for v in present if runs_low(v, now[v.id], rate)],
        "explanation": explain(game_result, [names[seat.visit] for seat in game_result.seats]),
    }
