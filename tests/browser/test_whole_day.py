"""House A's day, from the opening float to the report, by the screens alone."""

from playwright.sync_api import expect

from tables.days.opening import last_closed_day
from tables.days.report import report_of
from tests.browser.desk import Desk
from tests.support.shop import Shop


def test_a_day_runs_from_the_opening_float_to_a_reconciled_report(page):
    shop = Shop(tables=2)
    desk = Desk(page)
    sheet = desk.dialog
    desk.press("営業を開始", page)
    desk.fill(float="５０，０００")
    desk.finish("営業を開始")
    desk.go("入出金")
    desk.tap(page.locator(".more summary"))
    desk.press("カード類の入庫", page)
    desk.fill(tokens_card=200, tokens_basket=20)
    desk.finish("記録する")
    expect(page.locator("[data-entries]")).to_contain_text("+200")

    desk.go("卓状況")
    small, large = ("3,000", "カード9枚 + 現金 300"), ("6,000", "カード8枚 + カゴ1枚 + 現金 600")
    for name, rates, (take, give) in [
        ("会員A", ["点5"], small),
        ("会員B", ["点3", "点5"], small),
        ("会員C", ["点5", "点ピン"], large),
        ("会員D", ["点5"], small),
    ]:
        desk.add_and_check_in(name, rates)
        expect(sheet.locator("[data-handover] strong")).to_have_text([f"現金 {take}円", f"{give}円"])
        desk.finish("来店受付")

    desk.seat(["会員A", "会員B", "会員C", "会員D"], "点5")
    desk.open_result()
    desk.type_scores(423, 285, 184, 107)
    desk.press("確定")
    expect(sheet.get_by_role("alert")).to_contain_text("100")
    desk.fill(value_3=108)
    sheet.get_by_text("供託・ご祝儀・役満など").click()
    desk.fill(chips_0=2, chips_2="▲1", chips_3=-1)
    expect(sheet.locator(".seat-figures strong")).to_have_text(["+2,400円", "+150円", "−1,500円", "−2,350円"])
    expect(sheet.locator(".working")).to_contain_text("カード4枚 + 現金 100")
    desk.press("確定")
    sheet.get_by_text("計算の内訳").click()
    expect(sheet.locator("details .card").nth(1)).to_contain_text("29,000")
    desk.finish("OK")

    desk.open_person("会員D")
    desk.press("追加購入")
    desk.fill(tokens_card=10)
    desk.finish("追加購入")

    desk.press("開始", desk.table())
    expect(desk.table().locator(".name")).to_have_text(["会員B", "会員C", "会員D", "会員A"])
    desk.open_result()
    desk.type_scores(200, 600, 120, 80)
    sheet.get_by_text("供託・ご祝儀・役満など").click()
    sheet.get_by_label("役満の和了者").first.select_option(label="会員C")
    desk.press("確定")
    desk.press("訂正")
    desk.fill(reason="点数の入れ違い", value_2=80, value_3=120)
    desk.press("訂正する")
    expect(sheet.locator(".payouts li")).to_contain_text(["会員D → 会員A 700"])
    desk.finish("OK")

    desk.go("入出金")
    desk.press("出金", page)
    desk.fill(amount="1,200", reason="氷")
    desk.finish("1,200円を記録する")
    expect(page.locator("[data-entries]")).to_contain_text("氷")
    desk.go("レジ締め")
    expect(page.locator(".blocker .list a")).to_have_text([f"会員{x} 1番卓" for x in "ABCD"])

    desk.go("卓状況")
    for name, balance, tokens, paid in [
        ("会員A", "3,700", {"tokens_card": 12}, "3,600"),
        ("会員B", "2,850", {"tokens_card": 9}, "2,700"),
        ("会員C", "8,600", {"tokens_card": 13, "tokens_basket": 1}, "6,900"),
        ("会員D", "1,250", {"tokens_card": 4}, "1,200"),
    ]:
        desk.open_person(name)
        expect(sheet.locator(".visit-figures dd").first).to_have_text(f"{balance}円")
        desk.press("精算")
        desk.fill(**tokens)
        expect(sheet.locator("[data-way=out] strong")).to_have_text(f"現金 {paid}円")
        if name == "会員D":
            # One card more comes back than the books have out, since a fee really came as cash.
            desk.press("精算")
            expect(sheet.locator("[data-confirmation]")).to_be_visible()
        desk.finish("精算")

    desk.go("レジ締め")
    for name, count in {"cash-10000": 5, "cash-100": 4, "tokens-card": 200, "tokens-basket": 20}.items():
        page.locator(f"[name={name}]").fill(str(count))
    expect(page.locator("[data-total]")).to_have_text("50,400円")
    desk.press("帳簿と照合する", page)
    page.get_by_label("メモ").fill("ゲーム代を現金で受け取った")
    desk.press("この内容で締める", page)

    expect(page.locator("h1")).to_contain_text("日報")
    expect(page.locator("main > .stats dd")).to_have_text(
        ["2,600円", "4", "（新規 4）", "2", "0円", "内訳に差あり"]
    )
    expect(page.get_by_role("row", name="現金 50,100円 50,400円 +300円")).to_be_visible()
    expect(page.get_by_role("row", name="201枚 200枚 −1枚")).to_be_visible()
    report = report_of(last_closed_day(shop.day))
    assert (report["sales"]["game_fees"], report["sales"]["top_fees"], report["gifts"]) == (2400, 200, 1000)
    assert shop.faults() == []
