"""A result, with the score sheet open on another device, and its correction."""

from playwright.sync_api import expect

from tables.models import Game
from tables.visits.departure import check_out
from tests.browser.desk import Desk
from tests.browser.test_score_sheet import PHONE, Device
from tests.rules.entries import win
from tests.support.score_sheets import Keeper


def test_a_result_form_follows_a_hand_that_a_phone_corrects(new_page, shop, client):
    keeper = Keeper(shop).seat()
    keeper.note(win(0, 1, han=11))
    desk, phone = Desk(new_page()), Device(new_page(**PHONE), keeper, client)
    desk.open_result()
    expect(desk.dialog.locator("[name=value-1]")).to_have_value("-110")
    desk.tap(desk.dialog.get_by_text("ゲーム代の受け取り方を変える"))
    desk.choose("すべて現金")

    phone.tap("直す")
    phone.note("東1局", "取り消す")
    phone.win("A", "会員C", "三倍満")
    phone.tap("記録", phone.form)
    expect(phone.form).to_be_hidden()

    desk.press("確定")
    expect(desk.dialog.locator("[data-refreshed]")).to_be_visible()
    expect(desk.dialog.locator("[name=value-1]")).to_have_value("250")
    assert Game.objects.get().is_running
    desk.press("確定")
    expect(desk.dialog.locator(".payouts")).to_be_visible()
    assert [seat.score for seat in Game.objects.get().seats.all()] == [61_000, 25_000, -11_000, 25_000]
    assert shop.report()["cash_flows"]["fees"] == 1300


def test_the_house_pays_what_a_guest_who_left_owes_after_a_correction(page, shop, assert_accessible):
    party = shop.party()
    game = shop.start(party)
    shop.finish(game, scores=[10800, 28500, 18400, 42300])
    check_out(shop.clerk, visit_id=party[3], tokens={"card": 9})
    desk = Desk(page, "a-manager")
    page.goto(f"/desk/games/{game}/correct/")
    desk.fill(reason="取り違え", value_0=423, value_3=108)
    desk.press("訂正する")
    expect(desk.dialog.locator(".payouts")).to_contain_text("会員Dは退店済み")
    assert_accessible(page)
    desk.press("精算する")
    desk.choose("店が立て替えて")
    expect(desk.dialog.locator("[data-way=out]")).to_contain_text("現金 4,450")
    desk.finish("記録する")
    assert shop.report()["cash_flows"]["credit"] == -4450


def test_the_keypad_moves_on_only_when_a_figure_can_have_no_more_digits(page, shop, assert_accessible):
    game = shop.start(shop.party())
    desk = Desk(page)
    cases = {
        "423285184108": ["423", "285", "184", "108"],
        "423>285>184>108": ["423", "285", "184", "108"],
        # 10,200 could become 102,000 in the first seat, and 8,500 could become 85,000. Later they cannot.
        "1023-5>0>-18": ["1023", "-5", "0", "-18"],
        "85>62385207": ["85", "623", "85", "207"],
        "42300285001840010800": ["42300", "28500", "18400", "10800"],
        "424<3285": ["423", "285", "", ""],
    }
    for keys, typed in cases.items():
        page.evaluate("sessionStorage.clear()")
        page.goto(f"/desk/games/{game}/result/")
        desk.press_keys(keys)
        assert [seat.input_value() for seat in page.locator(".typed input").all()] == typed, keys
    desk.press_keys("184108")
    expect(page.locator(".is-top")).to_have_count(1)
    expect(page.locator("form.outdated")).to_have_count(0)
    assert_accessible(page)


def test_a_phone_shows_each_players_net_without_scrolling_sideways(new_page, shop):
    game = shop.start(shop.party())
    shop.finish(game, scores=[42_300, 28_500, 18_400, 10_800])
    desk = Desk(new_page(390, 844))
    desk.page.goto(f"/desk/games/{game}/")
    expect(desk.dialog.locator(".results tbody td:last-child").first).to_be_in_viewport(ratio=1)
