from django.urls import include, path

from parlor.desk import (
    arrivals,
    board,
    checkout,
    closing,
    corrections,
    credit,
    drawer,
    funds,
    games,
    journal,
    members,
    report,
    results,
    tables,
    taps,
    visits,
)

member_patterns = [
    path("", members.member_sheet, name="member"),
    path("check-in/", arrivals.arrive, name="check-in"),
    path("edit/", members.edit, name="edit-member"),
    path("pair/", members.pair, name="pair"),
    path("unpair/<uuid:other>/", taps.unpair, name="unpair"),
    path("merge/", members.merge, name="merge"),
    path("bar/", members.bar, name="bar"),
    path("unbar/", taps.unbar, name="unbar"),
]

visit_patterns = [
    path("", visits.visit_sheet, name="visit"),
    path("rates/", arrivals.rates, name="rates"),
    *(path(f"{name}/", funds.move, {"name": name}, name=name) for name in funds.MOVES),
    path("exchange/", funds.exchange, name="exchange"),
    path("checkout/", checkout.checkout, name="checkout"),
    path("perks/", visits.perks, name="perks"),
    path("perks/<uuid:offer>/", taps.perk, name="perk"),
    path("seating/", visits.seating, name="seating"),
    path("seat/<uuid:table>/", taps.seat, name="seat"),
    path("unseat/", taps.unseat, name="unseat"),
    path("swap/<uuid:other>/", taps.swap, name="swap"),
    path("intent/<slug:intent>/", taps.intent, name="intent"),
    path("away/", taps.away, {"away": True}, name="away"),
    path("back/", taps.away, {"away": False}, name="back"),
    path("cover/<uuid:crew>/", taps.cover, name="cover"),
    path("end-cover/", taps.cover, name="end-cover"),
    path("hand-over/", visits.hand_over, name="hand-over"),
]

table_patterns = [
    path("", tables.table_sheet, name="table"),
    path("start/", taps.start, name="start"),
    path("move/<uuid:target>/", taps.move_table, name="move-table"),
    path("stop-using/", taps.service, {"in_service": False}, name="stop-using"),
    path("use-again/", taps.service, {"in_service": True}, name="use-again"),
]

game_patterns = [
    path("", games.game_sheet, name="game"),
    path("result/", results.result, name="result"),
    path("gift/", results.gift, name="gift"),
    path("abandon/", results.abandon, name="abandon"),
    path("correct/", corrections.correct, name="correct"),
    path("void/", corrections.void, name="void"),
]

urlpatterns = [
    path("", board.board, name="board"),
    path("floor/", board.floor, name="floor"),
    path("search/", board.search, name="search"),
    path("scan/", board.scan, name="scan"),
    path("undo/<uuid:line>/", taps.undo, name="undo"),
    path("members/new/", members.new, name="new-member"),
    path("members/<uuid:member>/", include(member_patterns)),
    path("accounts/<uuid:person>/", credit.account, name="account"),
    path("clock-in/", funds.clock_in, name="clock-in"),
    path("visits/<uuid:visit>/", include(visit_patterns)),
    path("tables/<uuid:table>/", include(table_patterns)),
    path("games/", games.day_sheet, name="games"),
    path("games/from-paper/", corrections.past_game, name="past-game"),
    path("games/<uuid:game>/", include(game_patterns)),
    path("journal/", journal.journal, name="journal"),
    path("journal/<uuid:entry>/", journal.entry_sheet, name="entry"),
    path("open/", drawer.open_sheet, name="open"),
    path("pay-in/", drawer.cash, {"sign": 1}, name="pay-in"),
    path("pay-out/", drawer.cash, {"sign": -1}, name="pay-out"),
    path("drop/", drawer.safe, {"sign": 1}, name="drop"),
    path("fetch/", drawer.safe, {"sign": -1}, name="fetch"),
    path("stock/", drawer.stock, name="stock"),
    path("close/", closing.count, name="count"),
    path("close/<uuid:count>/", closing.close, name="close"),
    path("days/<uuid:day>/", report.report, name="report"),
    path("", include("parlor.desk.closing_urls")),
]
