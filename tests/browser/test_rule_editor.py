"""A manager describes new rules in the editor, and the desk settles a game under them."""

from playwright.sync_api import expect

from tables.houses.profiles import house_rates
from tests.browser.desk import Desk
from tests.support.shop import Shop

# Second place: 33,600 rounds to 34,000; (34 − 35) × 20, plus uma of 200, less the fee of 350.
NETS = ["+1,040", "−170", "−790", "−1,530"]


class Editor:
    def __init__(self, page):
        self.page, self.form = page, page.locator("#rule-editor")

    def redrawn_by(self, act):
        before = self.form.element_handle()
        act()
        before.wait_for_element_state("hidden")
        expect(self.form).not_to_contain_class("htmx-added")

    def press(self, name):
        self.redrawn_by(self.form.get_by_role("button", name=name).first.click)

    def group(self, name):
        return self.form.get_by_role("group", name=name, exact=True)

    def type(self, label, text):
        self.form.get_by_label(label, exact=True).fill(text)

    def type_uma(self, group, *entries):
        for rank, entry in enumerate(entries, 1):
            self.group(group).get_by_label(f"{rank}着").fill(entry)


def test_rules_built_in_the_editor_settle_a_game_at_the_desk(page, assert_accessible):
    shop = Shop().open()
    desk, editor = Desk(page, "a-manager"), Editor(page)
    page.goto("/office/rules/")
    assert_accessible(page)
    desk.press("ルールを追加", page)
    desk.tap(page.get_by_role("link", name="ノーレート（東南戦）"))
    editor.type("ルール名", "夜の東風戦")
    editor.type("持ち点", "３０，０００")
    editor.type("返し点", "35000点")
    expect(page.locator("#rule-example")).to_contain_text("30000点持ち35000点返し")

    editor.press("精算")
    page.get_by_label("点数の端数処理").select_option(label="五捨六入")
    page.get_by_label("起家に近い方が上位").check()
    editor.type_uma("ウマ（順位点）", "15", "5", "▲5", "▲15")

    editor.press("ゲームの進行")
    page.get_by_label("東風戦", exact=True).check()
    editor.group("コールドになる点数").get_by_label("点数", exact=True).fill("60000")
    editor.group("コールドになる点数").get_by_label("条件").select_option(label="点超")
    editor.redrawn_by(editor.group("延長戦（南入・西入）").get_by_label("あり").click)
    editor.type("誤発声の罰符", "2000")
    assert_accessible(page)

    editor.press("ルール表の文面")
    editor.press("行を追加")
    added = page.locator("details[open]")
    added.get_by_label("ルール表の見出し").select_option(label="マナー")
    added.get_by_label("日本語").fill("店内は禁煙です。")

    editor.press("レートを追加")
    editor.type("レート名", "点2")
    editor.type("1,000点あたりの金額", "20")
    editor.type("ゲーム代", "350")
    editor.type("トップ賞", "50")
    expect(page.locator("[data-legal-notice]")).to_be_visible()
    editor.redrawn_by(page.get_by_label("着順ごと").click)
    editor.type_uma("ウマ（金額）", "700", "200", "-200", "-600")
    editor.press("確認して保存")
    expect(editor.group("ウマ（金額）")).to_contain_text("合計+100")
    assert_accessible(page)
    editor.type_uma("ウマ（金額）", "600")
    editor.redrawn_by(lambda: page.get_by_label("精算の例").last.select_option(label="点数を入力する"))
    for seat, score in (("南家", "33600"), ("西家", "23500"), ("北家", "6400")):
        editor.type(seat, score)
    expect(page.locator("[data-net]")).to_have_text([f"{net}円" for net in NETS])

    editor.press("確認して保存")
    editor.press("「ルール表の文面」を開く")
    banning = page.locator(".rule-row", has=page.locator(".problem"))
    expect(banning).to_contain_text("「点2」ではお金が動きます")
    editor.redrawn_by(banning.get_by_role("button", name="削除").click)

    editor.press("ノーレート")
    editor.press("このレートを廃止")
    editor.press("確認して保存")
    assert_accessible(page)
    desk.press("ルールを保存", page)
    expect(page.get_by_text("第1版として保存しました")).to_be_visible()

    [rate] = [rate for rate in house_rates(shop.house).values() if rate.profile.name == "夜の東風戦"]
    play = rate.profile.play
    assert (play.length, play.cold_at, play.extension.target, play.false_call) == ("east", 60100, 30000, 2000)
    page.get_by_role("link", name="ルール表を印刷").last.click()
    expect(page.locator(".printout")).to_contain_text("店内は禁煙です。")
    assert_accessible(page)

    party = shop.party(rates=[rate.id])
    page.goto("/desk/")
    desk.seat(["会員A", "会員B", "会員C", "会員D"], "点2")
    desk.open_result()
    desk.type_scores(565, 336, 235, 64)
    expect(desk.dialog.locator(".seat-figures strong")).to_contain_text(NETS)
    desk.press("確定")
    desk.finish("OK")
    assert [shop.balance_of(visit) for visit in party] == [1040, -170, -790, -1530]


def test_a_draft_outlives_a_reload_until_it_is_discarded_or_saved(page):
    shop = Shop()
    desk, editor = Desk(page, "a-manager"), Editor(page)
    page.on("dialog", lambda warning: warning.accept())
    restored, fee = page.get_by_text("変更案を復元しました"), page.get_by_label("ゲーム代", exact=True)
    page.goto("/office/rules/")
    desk.press("ルールを編集", page)
    editor.type("持ち点", "にまん")
    page.reload()
    expect(restored).to_be_visible()
    expect(page.get_by_label("持ち点")).to_have_value("にまん")
    desk.press("変更案を破棄", page)
    expect(page.get_by_label("持ち点")).to_have_value("25000")

    editor.type("ルール名", "新ルール")
    editor.press("点5")
    fee.fill("３５０")
    page.reload()
    expect(fee).to_have_value("３５０")
    editor.press("確認して保存")
    desk.press("ルールを保存", page)
    expect(page.get_by_text("第2版として保存しました")).to_be_visible()
    saved = house_rates(shop.house)["ten5"]
    assert (saved.profile.name, saved.rate.game_fee) == ("新ルール", 350)

    desk.press("ルールを編集", page)
    expect(page.get_by_label("ルール名")).to_have_value("新ルール")
    assert not [key for key in page.evaluate("Object.keys(sessionStorage)") if key.startswith("rules:")]
