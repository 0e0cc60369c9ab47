"""What people see past a limit on requests."""

from playwright.sync_api import expect

from tables.models import Member
from tests.browser.desk import Desk
from tests.shop import Shop


def test_a_refused_sheet_says_why_and_keeps_what_was_typed(page, settings):
    Shop(stock={"card": 200, "basket": 20}).open()
    desk, usual = Desk(page), settings.REQUESTS_A_MINUTE
    page.goto("/desk/members/new/")
    desk.fill(name="見本")
    send = desk.sheet.locator("footer button.primary")

    settings.REQUESTS_A_MINUTE = {**usual, "terminal-write": 0}
    send.click()

    expect(page.locator("#toast")).to_contain_text("アクセスが多すぎます")
    expect(desk.sheet.locator("[name=name]")).to_have_value("見本")
    assert not Member.objects.exists()

    settings.REQUESTS_A_MINUTE = usual
    with page.expect_response(lambda response: response.request.method == "POST"):
        send.click()

    assert Member.objects.get().name == "見本"
