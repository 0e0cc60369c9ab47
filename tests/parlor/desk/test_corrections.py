"""What the sheets say to hand over after a result is corrected, voided or undone."""

from datetime import timedelta

import pytest

from ledger.models import Entry
from rules.presets import preset_text
from tables.books.lines import DRAWER
from tables.core import clock
from tables.core.errors import Conflict
from tables.days.closing import close_day
from tables.houses.profiles import house_rates
from tables.journal.reversals import reverse_entry
from tables.journal.undo import last_undoable
from tables.members.credit import kept_for, write_off_debt
from tables.models import Game, TableDebt, Visit
from tables.sales.menu import save_cashless_method, save_menu_item
from tables.sales.paying import Payment
from tables.sales.selling import Order, sell
from tables.visits.departure import check_out
from tables.visits.funds import lend
from tests.support.shop import Shop

SCORES, SWAPPED = (108, 285, 184, 423), (423, 285, 184, 108)
PAYOUTS = "[data-amendment]:not(.earlier) .payouts li > span"
# The preset's printed lines forbid stakes.
CHIPS_ONLY = (
    preset_text("no-rate")
    .split("[[lines]]")[0]
    .replace('"lines",', "")
    .replace("game_fee =", "chip = 100\ngame_fee =")
)


def typed(scores):
    return {f"value-{seat}": score for seat, score in enumerate(scores)}


def kept(shop, visits):
    return [kept_for(shop.house, Visit.objects.get(pk=visit).account) for visit in visits]


@pytest.fixture
def party(shop):
    return shop.party()


@pytest.fixture
def game(shop, party):
    """D has won, and left."""
    game = shop.start(party)
    shop.finish(game, {"card": 4}, scores=[score * 100 for score in SCORES])
    check_out(shop.clerk, visit_id=party[3], tokens={"card": 9})
    return game


def correct(desk, game, scores, moves):
    sheet = desk.dialog("correct", game).submit(**typed(scores), moves=moves, reason="取り違え")
    assert sheet.is_recorded, sheet.text
    return sheet


def test_a_top_fee_put_on_account_is_not_also_netted_between_the_players(shop, desk, party, game):
    sheet = correct(desk, game, SWAPPED, "member")
    assert sheet.lines(PAYOUTS) == ["会員D → 会員A", "4,550 円"]
    assert sheet.handover == ["会員A (No.1)の残高から引く 100円", "会員D (No.4)の残高に足す 100円"]
    assert kept(shop, party) == [-100, 0, 0, 100]


def test_settled_now_the_top_fee_is_netted_and_the_register_does_nothing(desk, game):
    sheet = correct(desk, game, SWAPPED, "now")
    assert (sheet.lines(PAYOUTS), sheet.handover) == (["会員D → 会員A", "4,450 円"], [])
    assert "会員Dは退店済み" in sheet.text


@pytest.mark.parametrize("moves", ["member", "absorbed"])
def test_a_void_in_which_nothing_moves_has_the_house_pay_nobody(shop, terminal, game, moves):
    close_day(shop.owner, day_id=shop.day.id, cash=0, tokens={"card": 0, "basket": 0}, carry_over=True)
    shop.open()
    sheet = terminal(shop.manager).dialog("void", game).submit(reason="二重入力", moves=moves)
    assert sheet.is_recorded
    assert not [line for line in sheet.lines(PAYOUTS) if "店" in line]
    assert not sheet.lines("[data-way=in], [data-way=out]")


def test_a_void_hands_back_the_cards_and_cash_that_were_taken(desk, game):
    form = desk.dialog("void", game)
    assert form.handover == ["お渡しする カード4枚 + 現金 100円"]
    sheet = form.submit(reason="二重入力")
    assert sheet.handover == form.handover
    assert sheet.lines(PAYOUTS)[:2] == ["店 → 会員A", "1,300 円"]


def test_the_house_is_not_told_to_pay_someone_who_has_left_without_a_word(shop, desk, party):
    game = shop.start(party)
    shop.finish(game, top=0)
    check_out(shop.clerk, visit_id=party[1], tokens={"card": 9})
    assert "会員Bは退店済みです" in desk.dialog("void", game).text


def test_what_a_guest_who_left_owes_shows_at_their_next_check_in(desk, party, game):
    correct(desk, game, SWAPPED, "now")
    owed, member = "会員Dから会員Aへ4,450円が未精算です", Visit.objects.get(pk=party[3]).member_id
    assert owed in desk.dialog("check-in", member).text
    assert owed in desk.dialog("checkout", party[0]).text

    assert desk.dialog("table-debt", TableDebt.objects.get().id).submit(how="between").is_recorded
    assert owed not in desk.dialog("check-in", member).text


def test_a_manager_has_the_house_pay_now_and_collect_later(shop, desk, party, game):
    correct(desk, game, SWAPPED, "now")
    before, form = shop.held(DRAWER), desk.dialog("table-debt", TableDebt.objects.get().id)
    assert form.preview(how="house").handover == [
        "お渡しする 現金 4,450円",
        "会員D (No.4)の残高から引く 4,450円",
    ]
    asked = form.submit(how="house")
    assert not asked.is_recorded
    assert asked.submit(approver=shop.manager.staff.id, approver_pin="2222").is_recorded
    assert (shop.held(DRAWER) - before, kept(shop, party)) == (-4450, [0, 0, 0, -4450])
    assert "店が立替済み" in form.submit(how="between", key="another").text

    with pytest.raises(Conflict, match="もう一度訂正"):
        reverse_entry(shop.manager, entry_id=Game.objects.get().result_id, reason="誤り")
    reverse_entry(shop.manager, entry_id=Entry.objects.get(kind="advance").id, reason="誤り")
    assert (shop.held(DRAWER), TableDebt.objects.get().state, shop.faults()) == (before, "open", [])


def test_the_house_keeps_an_advance_for_a_payee_who_has_left_too(shop, terminal, desk, party, game):
    correct(desk, game, SWAPPED, "now")
    form = terminal(shop.manager).dialog("table-debt", TableDebt.objects.get().id)
    check_out(shop.clerk, visit_id=party[0], tokens={"card": 9})
    before, again = shop.held(DRAWER), form.submit(how="house")
    assert "会員A (No.1)の残高に足す 4,450円" in again.handover
    assert again.submit().is_recorded
    assert (shop.held(DRAWER), kept(shop, party)) == (before, [4450, 0, 0, -4450])


def test_a_second_correction_includes_what_the_first_left_unsettled(shop, desk, game):
    correct(desk, game, SWAPPED, "now")
    sheet = correct(desk, game, (443, 285, 184, 88), "now")
    assert sheet.lines(PAYOUTS) == ["会員D → 会員A", "4,550 円"]
    debts = TableDebt.objects.order_by("amount").values_list("amount", "state")
    assert list(debts) == [(4450, "carried"), (4550, "open")]

    desk.record("undo", last_undoable(shop.clerk.staff).id)
    assert list(debts.all()) == [(4450, "open"), (4550, "withdrawn")]


def test_correcting_back_cancels_the_debt(desk, game):
    correct(desk, game, SWAPPED, "now")
    assert correct(desk, game, SCORES, "now").lines(PAYOUTS) == []
    assert not TableDebt.objects.filter(state="open").exists()


def test_an_earlier_corrections_payouts_stay_in_view_and_can_be_noted(shop, desk, party):
    game = shop.start(party)
    shop.finish(game, scores=[score * 100 for score in SCORES])
    correct(desk, game, SWAPPED, "now")
    first = Game.objects.get().result_id
    sheet = correct(desk, game, (443, 285, 184, 88), "now")
    assert [line.split()[0] for line in sheet.lines(".payouts .sum")] == ["100", "4,450"]
    assert not TableDebt.objects.exists()

    desk.record("note-table-debt", first, 0)
    assert TableDebt.objects.get(state="open").amount == 4450


def test_a_correction_made_meanwhile_brings_the_form_back(desk, game):
    form = desk.dialog("void", game)
    correct(desk, game, SWAPPED, "now")
    again = form.submit(reason="二重入力")
    assert (again.is_recorded, again.values()["reason"]) == (False, "二重入力")


def test_yakuman_money_is_left_out_with_the_chips(shop, desk):
    game = shop.start(shop.party(rates=["pin"]), "pin")
    shop.finish(game, amounts=[3000, -3000, 0, 0], yakuman=[{"winner": 0, "from": 1}])
    assert desk.dialog("game", game).lines(".payouts strong") == ["3,000 円"]
    assert desk.dialog("game", game, chips=1).lines(".payouts strong") == ["3,500 円"]


def test_at_a_rate_with_only_chips_the_result_shows_their_money(db, terminal):
    shop = Shop(CHIPS_ONLY).open()
    rate = next(iter(house_rates(shop.house)))
    form = terminal(shop.clerk).dialog("result", shop.start(shop.party(rates=[rate]), rate))
    sheet = form.submit(top=0, **{"chips-0": 7, "chips-1": -7})
    assert "+700" in sheet.lines("table.results tbody tr")[0]


def test_a_gift_paid_in_mid_game_is_not_to_be_handed_over_again(shop, desk, party):
    game = shop.start(party)
    gift = desk.dialog("gift", game)
    assert gift.preview(winner=1).handover == ["お渡しする 現金 1,000円"]
    assert "お渡しする: 現金 1,000円" in gift.submit(winner=1).events["recorded"]["message"]
    assert desk.dialog("result", game).preview(top=1).handover == ["受け取る カード4枚 + 現金 100円"]


def test_fees_on_account_are_not_to_be_taken_in_cash_as_well(account_shop, terminal):
    game = account_shop.start(account_shop.party())
    told = terminal(account_shop.clerk).dialog("abandon", game).submit(fees="charge").events["recorded"]
    assert (told["message"].count("の残高から引く: 300"), "受け取る" in told["message"]) == (4, False)


def test_a_winner_who_was_tapped_must_agree_with_the_scores(shop, desk, party):
    form = desk.dialog("result", shop.start(party))
    assert "会員Dがトップです" in form.submit(**typed(SCORES), top=0).text
    assert form.submit(**typed(SCORES), top=3).is_recorded


def test_an_undone_result_comes_back_in_the_form(shop, desk, party):
    game = shop.start(party)
    sent = {**typed((250, 300, 200, 250)), "chips-1": 2, "chips-2": -2, "first_dealer": 3, "fees_as": "cash"}
    assert desk.dialog("result", game).submit(**sent).is_recorded
    first = Game.objects.get().result.facts
    desk.record("undo", last_undoable(shop.clerk.staff).id)

    form = desk.dialog("result", game)
    assert {name: form.values()[name] for name in sent} == {name: str(value) for name, value in sent.items()}
    assert form.submit().is_recorded
    assert Game.objects.get().result.facts == first


def test_a_closed_days_cashless_sale_is_reversed_as_absorbed(shop, terminal):
    method = save_cashless_method(shop.manager, name="見本ペイ")["id"]
    order = Order(save_menu_item(shop.manager, name="ビール", price=550)["id"], 1)
    sell(shop.clerk, orders=[order], payments=[Payment(method)])
    close_day(shop.owner, day_id=shop.day.id, cash=50_000, tokens={"card": 200, "basket": 20})
    shop.open()
    form = terminal(shop.manager).dialog("entry", Entry.objects.get(kind="sale").id)
    assert form.preview(moves="now").handover == ["見本ペイで返金する 550円"]
    assert form.submit(reason="二重入力", moves="absorbed").is_recorded
    assert not any(row["expected"] for row in shop.report()["cashless"].values())
    assert (shop.report()["sales"]["total"], shop.faults()) == (-550, [])


def test_an_entry_without_cash_shows_what_it_moved(shop, terminal, party):
    lend(shop.clerk, visit_id=party[0], cash=2000)
    member = Visit.objects.get(pk=party[0]).member_id
    write_off_debt(shop.manager, person_id=member, amount=2000, reason="音信不通")
    desk = terminal(shop.manager)
    rows = desk.dialog("entry", Entry.objects.get(kind="write_off").id).lines("table tr")
    assert "残高の内訳 会員A (No.1) +2,000円" in rows
    assert not [row for row in rows if row.startswith("現金")]
    assert "2,000円（現金以外）" in desk.open("journal").text


def test_no_game_ends_before_it_began(shop, party):
    with clock.set_to(clock.now() + timedelta(hours=2)):
        game = shop.start(party)
    shop.finish(game, top=0)
    assert Game.objects.get().ended_at == Game.objects.get().started_at
