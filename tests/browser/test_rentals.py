from datetime import timedelta

from django.urls import reverse
from playwright.sync_api import expect

from tables.core import clock
from tables.days.opening import last_closed_day
from tables.days.report import report_of
from tables.models import House
from tests.browser.desk import Desk
from tests.proof.booking_rows import fill_bookings


def date_and_time(shop, minutes):
    local = (clock.now() + timedelta(minutes=minutes)).astimezone(shop.house.zone)
    return {"date": f"{local:%Y-%m-%d}", "time": f"{local:%H:%M}"}


def pay(desk, total):
    expect(desk.dialog.locator("#till-sum")).to_contain_text(total)
    desk.tap(desk.dialog.locator(".till-button"))
    expect(desk.dialog.locator(".till-button")).to_have_count(0)


def test_students_book_and_take_a_second_table_on_the_same_bill(page, shop, assert_accessible):
    desk = Desk(page, "a-manager")
    sheet = desk.dialog

    page.goto("/office/prices/tariffs/new/")
    page.locator("label.choice", has_text="1人あたり").click()
    prices = {"name": "セット", "per_hour": 400, "packs.0.minutes": 300, "packs.0.price": 1500}
    for name, value in {**prices, "classes.0.name": "学生", "classes.0.off_per_hour": 100}.items():
        page.locator(f"[name='{name}']").fill(str(value))
    expect(page.locator("[data-preview] tfoot")).to_contain_text("6,000")
    expect(page.locator("[name='packs.1.minutes']")).to_be_visible()
    expect(page.locator("[name='packs.2.minutes']")).to_be_hidden()
    assert_accessible(page)
    desk.press("保存", page)
    expect(page.locator("main")).to_contain_text("5時間パック 1,500")

    page.goto("/desk/bookings/")
    desk.press("予約を入れる", page.locator(".page-head"))
    desk.fill(name="見本大学", phone="090-0000-0000", people=5, **date_and_time(shop, 20))
    expect(sheet.locator("[data-preview]")).to_contain_text("予約できます")
    assert_accessible(page)
    desk.press("予約する")
    expect(page.locator(".timeline")).to_contain_text("見本大学")
    assert_accessible(page)

    page.goto("/desk/")
    desk.tap(desk.table().get_by_role("link", name="まもなく予約"))
    desk.press("来店")
    desk.fill(class_0=5)
    desk.finish("セット開始")
    desk.tap(desk.table().get_by_role("link", name="5名"))
    expect(sheet.locator(".renter")).to_have_count(5)
    desk.press("開始時刻を訂正")
    desk.fill(**date_and_time(shop, -121))
    desk.press("保存")
    expect(sheet.locator(".stat.lead")).to_contain_text("3,750")
    assert_accessible(page)

    desk.press("会計して退店", sheet.locator(".renter").last)
    pay(desk, "750")
    page.goto(reverse("rentals:start", args=[shop.tables[1].id]))
    desk.fill(people=1, class_0=1)
    sheet.get_by_label("会計をまとめる卓").select_option(label="1番卓 見本大学")
    desk.finish("セット開始")
    desk.tap(desk.table(2).get_by_role("link", name="1名"))
    expect(sheet.locator(".renter")).to_have_count(1)
    desk.press("開始時刻を訂正")
    desk.fill(**date_and_time(shop, -121))
    desk.press("保存")
    expect(sheet.locator(".stat.lead")).to_contain_text("750")
    page.goto("/desk/")
    desk.press("終了", desk.table())
    expect(sheet).to_contain_text("30分×5（1時間 300")
    assert_accessible(page)
    desk.press("この卓を終了")
    desk.press("2番卓も終了")
    desk.press("終了して会計へ")
    expect(sheet.locator("#till-sum")).to_contain_text("3,750")
    desk.press("値引き")
    desk.fill(discount=750, reason="学園祭")
    desk.press("値引きする")
    desk.press("個別会計")
    for left in (4, 3, 2, 1, 0):
        pay(desk, "600")
        if left:
            desk.tap(sheet.locator("footer .primary"))

    page.goto("/desk/")
    expect(desk.table()).to_contain_text("空き卓")
    desk.go("レジ締め")
    cash = {"cash-10000": 5, "cash-1000": 3, "cash-50": 15}
    for name, count in {**cash, "tokens-card": 200, "tokens-basket": 20}.items():
        page.locator(f"[name={name}]").fill(str(count))
    desk.press("帳簿と照合する", page)
    desk.press("この内容で締める", page)
    expect(page.locator("h1")).to_contain_text("日報")
    report = report_of(last_closed_day(shop.day))
    assert (report["sales"]["total"], report["net_variance"], shop.faults()) == (3750, 0, [])


def test_a_request_is_declined_and_a_caller_recalled_and_a_session_filled(page, shop, assert_accessible):
    House.objects.update(switches={"sessions": True})
    fill_bookings(shop)
    shop.member("見本 花子", phone="03-0000-1234")
    desk = Desk(page)

    desk.tap(page.locator("a[id^=request-]"))
    assert_accessible(page)
    desk.finish("お断りする")
    expect(page.locator("a[id^=request-]")).to_have_count(0)

    page.goto("/desk/bookings/?view=week")
    assert_accessible(page)
    desk.press("予約を入れる", page.locator(".page-head"))
    desk.fill(phone="１２３４")
    desk.tap(desk.dialog.locator(".caller"))
    expect(desk.dialog.locator("[name=name]")).to_have_value("見本 花子")
    page.keyboard.press("Escape")

    desk.tap(page.locator(".week-item"))
    desk.fill(q="花子")
    desk.press("予約")
    expect(desk.dialog).to_contain_text("2名、あと2名で1卓")
    assert_accessible(page)
