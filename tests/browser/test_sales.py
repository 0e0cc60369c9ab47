import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from tables.days.opening import last_closed_day
from tables.days.report import report_of
from tables.models import Receipt, Rental
from tables.sales.issuer import set_receipt_settings
from tables.sales.menu import save_menu_item
from tables.sales.selling import Order, sell
from tests.browser.desk import Desk
from tests.support.rentals import BY_PERSON, tariff
from tests.support.shop import Shop
from tests.support.till import Till

POINTS_IN_A_MILLIMETRE = 72 / 25.4


@pytest.fixture
def till(transactional_db, page):
    # A headless browser has no print dialog to answer.
    page.add_init_script("window.print = () => (document.body.dataset.printed = 'yes')")
    return Till(Shop(stock={"card": 200, "basket": 20}).open())


def test_a_student_groups_evening_runs_from_opening_to_a_close_with_no_variance(
    transactional_db, page, assert_accessible, monkeypatch
):
    page.add_init_script("window.print = () => {}")
    shop = Shop(kind="rental")
    till, desk = Till(shop), Desk(page)
    tariff(shop, BY_PERSON)
    sheet, due = desk.dialog, desk.dialog.locator(".amount-due")
    real_now = timezone.now

    def hours_in(hours):
        """Just under that many hours. The server's threads do not see `clock.set_to`."""
        monkeypatch.setattr(timezone, "now", lambda: real_now() + timedelta(hours=hours, minutes=-10))

    desk.press("営業を開始", page)
    desk.fill(float="30000")
    desk.finish("営業を開始")
    page.goto(reverse("rentals:start", args=[shop.tables[0].id]))
    sheet.get_by_label("学生").fill("4")
    desk.finish("セット開始")
    rental = Rental.objects.get()
    desk.tap(page.locator(f"#sell-{rental.id}"))
    desk.press("ビール 600円")
    expect(sheet.locator("tfoot")).to_contain_text("600")
    desk.press("2人目")
    expect(sheet.locator(".segmented [aria-current]")).to_have_text("2人目")
    desk.press("お茶 150円")
    expect(sheet.locator("tfoot")).to_contain_text("750")
    assert_accessible(page)

    hours_in(1)
    page.goto(reverse("rentals:rental", args=[rental.id]))
    desk.press("会計して退店", sheet.locator("li.renter").nth(1))
    # An hour at the student price, their tea, and a quarter of the beer.
    expect(due).to_have_text("600円")
    for key in ("1", "0", "00"):
        desk.tap(sheet.locator(f"[data-press='{key}']"))
    expect(sheet.locator(".till-change dd")).to_have_text("400円")
    assert_accessible(page)
    desk.press("会計")
    expect(sheet.locator(".lead dd")).to_have_text("400円")

    hours_in(3)
    page.goto("/desk/")
    desk.press("終了", desk.table())
    desk.press("終了して会計へ")
    expect(due).to_have_text("3,150円")
    desk.press("値引き")
    desk.tap(sheet.get_by_label("％で引く"))
    desk.fill(discount="10", reason="学割デー")
    expect(sheet.locator(".pairs .total dd")).to_have_text("2,835円")
    assert_accessible(page)
    desk.press("値引きする")
    desk.press("割り勘")
    for method in ("現金", "クレジット", "現金"):
        expect(due).to_have_text("945円")
        desk.choose(method)
        desk.press("会計")
        expect(sheet.locator(".stats")).to_be_visible()
        if till.state(rental.tab_id) == "open":
            desk.press("次の方の会計")
    desk.press("領収書")
    desk.press("発行して印刷")
    expect(page.locator(".receipt-sum")).to_contain_text("¥945")

    page.goto(reverse("desk:count"))
    for name, count in {"10000": 3, "1000": 2, "100": 4, "10": 9}.items():
        page.locator(f"[name=cash-{name}]").fill(str(count))
    desk.press("帳簿と照合する", page)
    page.get_by_label("クレジット").fill("945")
    desk.press("この内容で締める", page)
    expect(page.locator("h1")).to_contain_text("日報")

    report = report_of(last_closed_day(shop.day))
    assert (report["sales"]["total"], report["sales"]["discounts"]) == (3435, 315)
    assert (report["net_variance"], report["cashless_variance"], shop.faults()) == (0, 0, [])


def test_the_register_sells_and_a_receipt_is_an_original_on_the_paper_chosen(page, till, assert_accessible):
    boss = till.shop.manager
    set_receipt_settings(
        boss, registration="T7123456789012", contact="見本町1-2-3\n00-0000-0000", footer="またどうぞ"
    )
    menu = [save_menu_item(boss, name=f"見本品{number}", price=100)["id"] for number in range(14)]
    till.sell(tab_id=sell(till.shop.clerk, orders=list(map(Order, menu)))["id"], beer=1)
    desk, register = Desk(page), page.locator("#register")
    desk.go("レジ")
    for _ in range(2):
        desk.press("お茶 150円", register)
    expect(register.locator("tfoot")).to_contain_text("2,300")
    assert_accessible(page)

    desk.press("会計", register)
    desk.press("5,000円")
    desk.press("会計")
    desk.press("領収書")
    desk.fill(addressee="見本商事")
    desk.choose("A4")
    desk.press("発行して印刷")

    expect(page.locator("body")).to_have_attribute("data-printed", "yes")
    expect(page.locator(".paper-a4")).to_contain_text(re.compile("見本商事 様.*¥2,300.*T7123456789012", re.S))
    expect(page.locator(".receipt-reprint")).to_be_hidden()
    assert_accessible(page)
    for paper, millimetres in (("58", 58), ("80", 80), ("a4", 210)):
        page.goto(f"/desk/receipts/{Receipt.objects.get().id}/?paper={paper}")
        expect(page.locator(".receipt-reprint")).to_be_visible()
        # One page, with 16 lines.
        (width,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+)", page.pdf(prefer_css_page_size=True))
        assert round(float(width) / POINTS_IN_A_MILLIMETRE) == millimetres


def test_a_guests_drink_is_named_at_checkout_and_on_their_receipt(page, till):
    guest = till.shop.arrive("会員A")
    desk = Desk(page)
    desk.open_person("会員A")
    desk.press("飲食・物販")
    for word, total in (("ビール 600円", "600円"), ("お茶 150円", "750円"), ("お茶を取り消す", "600円")):
        desk.press(word)
        expect(desk.dialog.locator("tfoot td").first).to_have_text(total)

    page.goto(f"/desk/visits/{guest}/checkout/")
    expect(desk.dialog.get_by_role("row", name="ビール × 1 600")).to_be_visible()
    desk.fill(tokens_card=5)
    desk.choose("領収書を発行する")
    desk.tap(desk.dialog.locator("footer button.primary"))
    desk.press("発行して印刷")

    expect(page.locator(".receipt-sum")).to_contain_text("¥600")
    assert till.shop.faults() == []
