"""The counter with two terminals, and the sheets that lead on to another."""

from playwright.sync_api import expect

from rules.presets import preset_text
from tables.kiosks import calls, devices
from tables.models import Visit
from tables.setup.rule_sets import add_rule_set
from tables.visits.departure import check_out
from tables.visits.funds import lend
from tests.browser.desk import Desk
from tests.support.kiosks import paired
from tests.support.scenes import legs, member_of


def test_a_checkout_does_not_book_what_it_did_not_show(new_page, account_shop):
    shop = account_shop
    guest = shop.arrive("会員A", deposit=1000)
    first, second = Desk(new_page(), "b-clerk"), Desk(new_page(), "b-manager")
    first.open_person("会員A")
    first.press("精算")
    expect(first.dialog.locator("[data-way=out]")).to_contain_text("現金 1,000")
    first.choose("領収書")

    second.open_person("会員A")
    second.press("貸付")
    second.fill(cash=2000)
    second.finish("貸付")

    first.press("精算")
    expect(first.dialog.locator("[data-refreshed]")).to_be_visible()
    expect(first.dialog.locator("[data-way=in]")).to_contain_text("現金 1,000")
    expect(first.dialog.locator("[name=receipt]")).to_be_checked()
    assert Visit.objects.get(pk=guest).left_at is None
    first.press("精算")
    first.says("1,000円をいただいて")
    assert legs(shop, "checkout")["drawer"] == 1000


def test_withdrawing_a_last_game_clears_the_promise_and_the_call_on_every_terminal(new_page, shop):
    party = shop.party("ABCDE")
    shop.start(party[:4])
    calls.call_last_game(devices.caller_for(paired(shop)), visit_id=party[0])
    first, second = Desk(new_page()), Desk(new_page(), "a-manager")
    first.tap(first.page.locator(f"#idea-{party[4]}"))
    promised, call = first.page.locator(".person", has_text="→ 1番卓"), first.page.locator(".call")
    expect(promised).to_be_visible()
    expect(call).to_be_visible()

    second.open_person("会員A")
    second.finish("続行")
    second.says("会員Eさんのご案内予定を取り消し")

    expect(promised).to_have_count(0)
    expect(call).to_have_count(0)


def test_one_tap_adds_the_whole_debt_to_a_check_in(page, shop):
    guest = shop.arrive("会員A")
    lend(shop.clerk, visit_id=guest, cash=2000)
    check_out(shop.clerk, visit_id=guest, keep=True)
    desk = Desk(page)
    page.goto(f"/desk/members/{member_of(guest)}/check-in/")
    desk.press("全額（2,000円）")
    expect(desk.dialog.locator("[data-way=in]")).to_contain_text("現金 5,000")
    desk.finish("来店受付")
    assert shop.report()["guest_balances"] == 0


def test_a_card_guest_changes_to_the_three_player_rate(page, shop):
    add_rule_set(shop.manager, text=preset_text("three-player-flowers"))
    shop.arrive("会員A")
    desk = Desk(page)
    desk.open_person("会員A")
    desk.press("レート変更")
    desk.choose("三人麻雀")
    desk.press("精算して、このレートで受付し直す")
    expect(desk.dialog.locator("[data-checkout]")).to_be_visible()
    desk.fill(tokens_card=9)
    desk.press("精算")
    expect(desk.dialog.locator("[name=rates][value=three]")).to_be_checked()
    desk.says("2,700")
    desk.finish("来店受付")
    assert Visit.objects.get(left_at=None).rates == ["three"]
