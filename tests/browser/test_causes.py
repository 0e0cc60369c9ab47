"""Counting with a second terminal at work, and mending the slips that the close names."""

from playwright.sync_api import expect

from tables.days.opening import last_closed_day
from tables.days.report import report_of
from tests.browser.desk import Desk
from tests.support.salon import Salon
from tests.support.shop import Shop
from tests.support.till import Till


def type_count(page, notes):
    counts = {f"cash-{value}": count for value, count in notes.items()}
    for name, count in {**counts, "tokens-card": 200, "tokens-basket": 20}.items():
        page.locator(f"[name={name}]").fill(str(count))


def test_a_count_comes_back_when_another_terminal_moves_money(new_page):
    Shop(stock={"card": 200, "basket": 20}).open()
    page, other = new_page(), Desk(new_page(), "a-manager")
    desk = Desk(page)
    desk.go("レジ締め")
    type_count(page, {10_000: 4})
    other.page.goto("/desk/drop/")
    other.fill(amount=10_000)
    other.finish("10,000円を記録する")

    desk.press("帳簿と照合する", page)
    expect(page.locator("[data-refreshed]")).to_be_visible()
    expect(page.locator("[name=cash-10000]")).to_have_value("4")
    desk.press("帳簿と照合する", page)
    expect(page.locator("[data-verdict]")).to_have_text("帳簿と一致しています。")


def test_a_total_typed_while_the_page_loads_is_compared(page):
    Till(Shop(stock={"card": 200, "basket": 20}).open()).sold(beer=2)
    desk, held = Desk(page, "a-manager"), []
    desk.go("レジ締め")
    type_count(page, {10_000: 5})
    page.route("**/forms.js", lambda route: held.append(route))
    desk.press("帳簿と照合する", page)
    page.get_by_label("クレジット").fill("1200")
    held.pop().continue_()
    expect(page.locator(".variance tr", has_text="クレジット")).to_contain_text("+1,200円")
    expect(page.locator(".outdated")).to_have_count(0)


def test_a_close_tapped_while_the_page_loads_goes_through(page):
    Shop(stock={"card": 200, "basket": 20}).open()
    desk, held = Desk(page, "a-manager"), []
    desk.go("レジ締め")
    type_count(page, {10_000: 5})
    page.route("**/call-sound.js", lambda route: held.append(route))
    desk.press("帳簿と照合する", page)
    page.wait_for_function("() => window.previewCame")
    page.locator("[name=next_float]").fill("30000")
    desk.press("この内容で締める", page)
    held.pop().continue_()
    page.unroute("**/call-sound.js")
    expect(page.locator("h1")).to_contain_text("日報")


def test_a_terminals_total_shows_two_slips_and_one_is_mended_from_its_cause(page, assert_accessible):
    shop = Shop(stock={"card": 200, "basket": 20}).open()
    till = Till(shop)
    till.sold(beer=2)
    desk = Desk(page, "a-manager")
    desk.go("レジ締め")
    # The beer was paid by card, and 840 went on ice.
    type_count(page, {10_000: 4, 1000: 9, 100: 1, 10: 6})
    desk.press("帳簿と照合する", page)
    page.get_by_label("クレジット").fill("1200")
    first = page.locator(".causes > li").first
    expect(first).to_contain_text("支払方法の取り違え")
    assert_accessible(page)

    desk.press("この内容で記録する", first)
    expect(desk.dialog.locator("[name=amount]")).to_have_value("840")
    desk.fill(reason="氷")
    desk.finish("840円を記録する")
    expect(page.get_by_text("この点検のあとに記録が増えています")).to_be_visible()
    page.get_by_role("link", name="数え直す", exact=True).first.click()
    desk.press("帳簿と照合する", page)
    page.get_by_label("クレジット").fill("1200")
    expect(first).to_contain_text("当てはまる原因は1つだけです")
    desk.press("この内容で締める", page)
    expect(page.locator("h1")).to_contain_text("日報")
    report = report_of(last_closed_day(shop.day))
    assert (report["net_variance"], report["cashless_variance"]) == (-1200, 1200)


def test_the_close_groups_its_blockers_and_a_count_on_the_keypad_outlives_a_reload(
    new_page, assert_accessible
):
    salon = Salon(fee=0, kind="salon").open()
    salon.start(salon.table_with(salon.come(salon.member("会員A"))), rate="standard")
    page = new_page(390, 844)
    desk = Desk(page)
    page.goto("/desk/close/")
    expect(page.locator(".blocker h3")).to_have_text(["対局中 1卓", "在店のお客様 4名"])
    assert_accessible(page)
    desk.press("全員退店", page)
    desk.dialog.locator("footer .primary").click()

    expect(page.locator("[name=cash-10000]")).to_be_focused()
    desk.press_keys("4>>>9>2")
    page.reload()
    expect(page.locator("[data-subtotal]")).to_have_text(["49,000円", "1,000円"])
    expect(page.locator("[data-total]")).to_have_text("50,000円")
    assert_accessible(page)
    desk.press("帳簿と照合する", page)
    expect(page.locator("[data-verdict]")).to_have_text("帳簿と一致しています。")
