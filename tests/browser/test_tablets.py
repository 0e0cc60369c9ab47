"""What an iPad does differently, staged in Chromium, and installing to the home screen."""

import struct

import pytest
from playwright.sync_api import expect

from parlor.kiosk.tablets import COOKIE
from tests.browser.desk import Desk
from tests.support.kiosks import tablet_token
from tests.support.shop import Shop
from tests.support.till import Till

LIKE_SAFARI_15 = """
delete Document.prototype.adoptedStyleSheets;
for (const name of ["showPopover", "hidePopover", "togglePopover"]) delete HTMLElement.prototype[name];
delete HTMLFormElement.prototype.requestSubmit;
window.print = () => {
  for (const name of ["beforeprint", "afterprint"]) dispatchEvent(new Event(name));
  document.body.dataset.sheetIsOpen = "yes";
};
"""


@pytest.fixture
def shop(transactional_db):
    return Shop(stock={"card": 200, "basket": 20}).open()


def test_a_first_receipt_is_no_reprint_until_the_clerk_is_back_on_the_page(shop, page):
    page.add_init_script(LIKE_SAFARI_15)
    tab, desk = Till(shop).rental(4000), Desk(page)
    desk.tap(page.locator(f"#pay-{tab}"))
    for button in ("会計", "領収書"):
        desk.press(button)
    desk.dialog.get_by_role("button", name="発行して印刷").tap()
    expect(page.locator("body")).to_have_attribute("data-sheet-is-open", "yes")
    page.emulate_media(media="print")

    expect(page.locator(".receipt-reprint")).to_be_hidden()
    page.locator(".receipt h1").tap()
    expect(page.locator(".receipt-reprint")).to_be_visible()


def test_without_popovers_a_toast_shows_above_a_dialog_and_outlives_it(shop, page):
    page.add_init_script(LIKE_SAFARI_15)
    desk = Desk(page)
    desk.press("来店受付", page)
    expect(desk.dialog.locator("h2")).to_be_visible()

    page.evaluate("say('記録しました', true)")

    expect(desk.dialog.locator("#toast")).to_have_text("記録しました")
    page.keyboard.press("Escape")
    expect(page.locator("body > #toast")).to_have_text("記録しました")


@pytest.mark.parametrize("path", ["/sign-in/", "/kiosk/pair/"])
def test_only_a_browser_that_is_too_old_is_told_so(shop, page, path):
    page.goto(path)
    expect(page.locator(".old-browser")).to_have_count(0)

    page.add_init_script("delete window.HTMLDialogElement")
    page.reload()

    expect(page.locator(".old-browser")).to_contain_text("15.4以降")
    expect(page.locator(".old-browser")).to_be_in_viewport()


@pytest.mark.parametrize("face", ["desk", "kiosk"])
def test_the_desk_and_kiosk_install_to_the_home_screen(shop, page, live_server, face):
    if face == "desk":
        Desk(page)
    else:
        page.context.add_cookies([{"name": COOKIE, "value": tablet_token(shop), "url": live_server.url}])
        page.goto("/kiosk/")

    read = page.context.new_cdp_session(page).send("Page.getAppManifest")

    assert read["errors"] == []
    assert (read["manifest"]["startUrl"], read["manifest"]["display"]) == (page.url, "kStandalone")
    manifest = page.request.get(read["url"])
    icons = [read["url"].rpartition("/")[0] + "/" + icon["src"] for icon in manifest.json()["icons"]]
    icons.append(page.locator("[rel=apple-touch-icon]").get_attribute("href"))
    sizes = [struct.unpack(">II", page.request.get(icon).body()[16:24]) for icon in icons]
    assert sizes == [(192, 192), (512, 512), (180, 180)]
