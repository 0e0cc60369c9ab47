"""The desk must beat a paper sheet: these hold the number of taps from the board."""

from playwright.sync_api import expect

from rules.presets import preset_text
from tables.members.search import card_digest_of
from tables.models import Game, Member, Visit
from tables.visits.departure import check_out
from tests.browser.desk import Desk
from tests.support.room import Salon
from tests.support.shop import Shop
from tests.support.till import Till


def test_the_winner_alone_with_fees_and_the_next_game_takes_three_taps(page, shop):
    shop.start(shop.party())
    desk = Desk(page)
    desk.open_result()
    desk.choose("会員C")
    expect(desk.dialog.locator("footer .primary")).to_have_accessible_name("確定して次のゲーム （1,300円）")
    desk.finish("確定して次のゲーム")
    assert desk.taps == 3
    expect(desk.table()).to_contain_text("2回戦")
    assert shop.report()["sales"]["total"] == 1300
    assert shop.report()["tokens"]["card"]["out"] == 36 - 4
    assert Game.objects.get(state="finished").seats.get(rank=1).visit.name == "会員C"


def test_full_scores_on_the_keypad_and_the_next_game_take_three_taps(new_page, shop):
    shop.start(shop.party())
    desk = Desk(new_page(390, 844))
    desk.open_result()
    desk.press_keys("623285104-12")
    desk.press("確定して次のゲーム")
    expect(desk.dialog.locator(".payouts li")).to_have_text(
        [
            "会員C → 会員A 1,500円カード5枚",
            "会員D → 会員A 2,500円カード8枚 + 現金 100円",
            "会員A → 会員B 450円カード1枚 + 現金 150円",
        ]
    )
    expect(desk.dialog).to_contain_text("会員Dさんの残高は200円です")
    desk.finish("OK")
    assert desk.taps == 3
    expect(desk.table()).to_contain_text("2回戦")


def test_a_regular_checks_in_with_a_search_or_a_scan_and_two_taps(page, shop):
    for name in ("山田 太郎", "佐藤 花子"):
        check_out(shop.clerk, visit_id=shop.arrive(name, ["ten3", "ten5"]), tokens={"card": 9})
    Member.objects.filter(name="佐藤 花子").update(card_digest=card_digest_of("card-77"))
    desk = Desk(page)

    page.get_by_role("searchbox").fill("山田太")
    desk.tap(page.locator("#matches").get_by_role("link", name="山田 太郎"))
    desk.finish("来店受付")
    assert desk.taps == 2
    desk.says("カード9枚 + 現金 300")

    page.locator("h1").evaluate("() => document.activeElement.blur()")
    page.keyboard.type("CARD-77\n")
    desk.finish("来店受付")
    assert desk.taps == 3
    assert [visit.rates for visit in Visit.objects.filter(left_at=None)] == [["ten3", "ten5"]] * 2


def test_checking_out_takes_the_counts_and_three_taps(page, shop):
    shop.arrive("会員A", ["pin"])
    desk = Desk(page)
    desk.open_person("会員A")
    desk.press("精算")
    expect(desk.dialog.locator("[name=tokens-card]")).to_be_focused()
    for key in ("7", "Tab", "1"):
        page.keyboard.press(key)
    desk.finish("精算")
    assert desk.taps == 3
    desk.says("5,100")


def test_one_tap_accepts_a_suggested_table_and_one_undoes_it(page, shop):
    shop.party()
    desk = Desk(page)
    desk.press("開始", page.locator(".side"))
    expect(desk.table()).to_contain_text("1回戦")
    desk.press("元に戻す", page)
    expect(desk.table()).to_contain_text("空き卓")
    expect(page.locator(".side .person")).to_have_count(4)


def test_at_no_rate_the_last_score_is_offered(page):
    shop = Shop(preset_text("three-player-flowers")).open()
    shop.start(shop.party("ABC", ["three"]), "three")
    desk = Desk(page)
    desk.open_result()
    desk.type_scores(520, 300)
    expect(desk.dialog).to_contain_text("残りの1人は8,000点")
    desk.press("確定")
    expect(desk.dialog.locator(".results")).to_contain_text("−22.0")


def test_a_likely_regular_checks_in_with_three_taps_and_no_typing(page, shop):
    check_out(shop.clerk, visit_id=shop.arrive("山田 太郎"), tokens={"card": 9})
    desk = Desk(page)
    desk.press("来店受付", page)
    desk.tap(desk.dialog.get_by_role("link", name="山田 太郎"))
    desk.finish("来店受付")
    assert desk.taps == 3
    expect(page.locator(".side .person")).to_contain_text("山田 太郎")


def test_a_salon_sits_down_changes_seats_and_leaves_at_two_taps_each(page):
    Salon(guests=24, tables=6)
    desk = Desk(page)
    for opener, button, game in (
        ("全員ご案内", "この席で全卓開始", "1回戦"),
        ("席替え", "この席で全卓開始", "2回戦"),
    ):
        desk.press(opener, page)
        desk.finish(button)
        expect(desk.table(6)).to_contain_text(game)
    desk.press("全員退店", page)
    desk.finish("24名を退店にする")
    expect(page.locator(".free-table")).to_have_count(6)
    assert desk.taps == 6
    desk.press("元に戻す", page)
    expect(page.locator(".chair")).to_have_count(24)


def test_a_first_visit_goes_from_the_door_to_checkout_by_the_main_buttons(page, shop):
    Till(shop)
    shop.party("ABC")
    desk = Desk(page)
    desk.press("来店受付", page)
    desk.dialog.get_by_role("searchbox").fill("山田 太郎")
    desk.tap(desk.dialog.get_by_role("link", name="新規会員として登録"))
    desk.press("登録して受付へ")
    desk.choose("点5")
    desk.finish("来店受付")
    desk.press("開始", page.locator(".side"))
    desk.open_result()
    desk.choose("山田 太郎")
    desk.press("確定")
    expect(desk.table()).to_contain_text("開始待ち")
    page.keyboard.press("Escape")

    desk.open_person("山田 太郎")
    desk.press("飲食・物販")
    desk.tap(desk.dialog.get_by_role("button", name="お茶"))
    expect(desk.dialog.locator("footer .primary")).to_contain_text("150")
    desk.tap(desk.dialog.locator("footer .primary"))
    desk.open_person("山田 太郎")
    desk.press("精算")
    desk.fill(tokens_card=9)
    desk.finish("精算")
    desk.says("2,550")
    assert shop.report()["sales"]["total"] == 1300 + 150
