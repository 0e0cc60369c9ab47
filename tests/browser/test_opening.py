from playwright.sync_api import expect

from tables.days.floats import standing_float
from tests.browser.desk import Desk
from tests.support.shop import Shop


def test_a_float_corrected_on_another_terminal_is_shown_before_it_is_corrected_again(new_page):
    shop = Shop().open(float=5_000)
    tablet, phone = Desk(new_page(), "a-manager"), Desk(new_page(390, 844), "a-owner")
    for desk, amount in ((tablet, 60_000), (phone, 50_000)):
        desk.page.goto("/desk/journal/")
        desk.press("釣銭準備金を訂正", desk.page)
        expect(desk.dialog).to_contain_text("帳簿では5,000円です")
        desk.fill(float=amount)

    phone.finish("記録する")
    tablet.press("記録する")

    expect(tablet.dialog).to_contain_text("帳簿では50,000円です")
    expect(tablet.dialog.locator("[name=float]")).to_have_value("60000")
    assert standing_float(shop.day) == 50_000
