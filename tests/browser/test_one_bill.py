"""One payment for all that a guest owes, while another terminal is at work."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tables.books.lines import DRAWER
from tables.models import Holding, Receipt
from tables.plans.holdings import sell_plan
from tables.visits.departure import check_out
from tests.browser.desk import Desk
from tests.support.salon import Salon
from tests.support.scenes import next_day
from tests.support.till import Till


def expect_sum(desk, text):
    expect(desk.dialog.locator("#till-sum")).to_contain_text(text)


def pay(desk):
    desk.tap(desk.dialog.locator("footer .primary"))


@pytest.mark.parametrize("size", [(1180, 820), (390, 844)])
def test_a_debt_dues_a_plan_and_goods_take_one_payment_and_one_receipt(new_page, size, assert_accessible):
    salon = Salon(fee=0, kind="salon").open()
    till, member = Till(salon), salon.member("会員A", age_checked=True)
    check_out(salon.clerk, visit_id=salon.come(member, plan_id=salon.half), keep=True)
    sell_plan(salon.clerk, member_id=member, plan_id=salon.month)
    guest, held = salon.come(member, plan_id=salon.whole), salon.held(DRAWER)
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    rental, desk = till.rental(2000), Desk(new_page(*size))

    desk.page.goto(reverse("desk:checkout", args=[guest]))
    expect_sum(desk, "11,100")
    desk.tap(desk.dialog.get_by_text("ほかの伝票も合算する"))
    desk.choose("1番卓")
    expect_sum(desk, "13,100")
    desk.fill(tendered=15_000)
    desk.dialog.get_by_label("領収書").check()
    assert_accessible(desk.page)

    till.sell(tea=1, tab_id=rental)
    pay(desk)
    expect(desk.dialog).to_contain_text("2,150円")
    expect_sum(desk, "13,250")
    assert salon.held(DRAWER) == held
    desk.dialog.locator("footer .primary").dblclick()
    desk.says("1,750")
    assert (salon.held(DRAWER) - held, Holding.objects.get().state) == (13_250, "active")

    pay(desk)
    expect(desk.page.locator(".receipt")).to_contain_text("月会員")
    # The debt was a sale of the earlier visit, and belongs on that visit's receipt.
    assert ([one.contents["total"] for one in Receipt.objects.all()], salon.faults()) == ([12_250], [])


def test_a_friends_bill_is_paid_undone_and_refunded_across_a_close(new_page, shop):
    till, guest, friend = Till(shop), shop.arrive("会員A"), shop.arrive("会員B")
    own, theirs = till.sell(tea=1, visit_id=guest), till.sell(beer=1, visit_id=friend)
    desk = Desk(new_page(), "a-manager")

    def tick_the_friends():
        desk.page.goto(reverse("sales:pay", args=[own]))
        desk.tap(desk.dialog.get_by_text("ほかの伝票も合算する"))
        desk.choose("会員B")
        expect_sum(desk, "750")

    tick_the_friends()
    pay(desk)
    expect(desk.dialog).to_contain_text("合算した伝票")
    desk.page.keyboard.press("Escape")
    desk.tap(desk.page.locator("form[action*='/undo/'] button").first)
    desk.says("750")
    assert (till.state(own), till.state(theirs)) == ("open", "open")

    tick_the_friends()
    next_day(shop)
    pay(desk)
    expect(desk.dialog.locator(".notice.error, [data-refreshed]").first).to_be_visible()
    assert till.state(theirs) == "open"

    tick_the_friends()
    pay(desk)
    desk.press("会員B")
    expect(desk.dialog.locator("h2")).to_contain_text("会員B")
    desk.press("返金")
    desk.press("すべて返金")
    desk.fill(reason="こぼした")
    desk.press("返金を確定")
    desk.says("現金 600")
    assert (shop.held(DRAWER), shop.faults()) == (50_150, [])
