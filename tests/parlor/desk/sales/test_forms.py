"""Paying, refunding and cancelling a bill show what they will do, and do what they showed."""

import pytest

from tables.books.lines import DRAWER
from tables.models import MenuItem
from tables.rentals.running import end_rental
from tables.sales.menu import save_menu_item
from tables.sales.paying import Payment
from tables.sales.refunds import refund_sale
from tables.visits.departure import check_out
from tests.support.rentals import rent
from tests.support.shown import Shown
from tests.support.till import Till


@pytest.fixture
def till(shop):
    return Till(shop)


def test_a_beer_paid_at_checkout_is_shown_and_refunded_as_cash(shop, till):
    save_menu_item(shop.manager, item_id=till.menu["beer"], name="ビール", price=550, tax="standard")
    guest = shop.arrive("会員A")
    held, tab = shop.held(DRAWER), till.sell(beer=1, visit_id=guest, at_checkout=True)
    form, beer = Shown(shop.manager, "sales:refund", tab), {f"item-{till.item(tab, 'beer')}": "1"}
    assert form.sheet.preview(**beer).lines("[data-way=account] strong") == ["550円"]

    check_out(shop.clerk.confirming(), visit_id=guest, tokens={})
    form.send(**beer, reason="返品")
    assert (form.is_refreshed, form.sheet.handover) == (True, ["お渡しする 現金 550円"])
    toast = form.send().events["recorded"]["message"]

    assert (toast.endswith("現金 550円"), shop.held(DRAWER)) == (True, held)


def test_a_refund_shows_its_split_before_it_is_recorded(shop, till):
    tab = till.sold(Payment(amount=1000), Payment(till.card), beer=3)
    form, held = Shown(shop.clerk, "sales:refund", tab), shop.held(DRAWER)

    shown = form.sheet.preview(**{f"item-{till.item(tab, 'beer')}": "2", "first": till.card})

    assert shown.lines("[data-way=out] strong") == ["現金 400円", "800円"]
    assert (shown.handover[1].startswith("クレジット"), shop.held(DRAWER)) == (True, held)


def test_a_refund_comes_back_if_a_colleague_has_refunded_some(shop, till):
    tab = till.sold(beer=2)
    form, beer = Shown(shop.clerk, "sales:refund", tab), till.item(tab, "beer")
    refund_sale(shop.manager, tab_id=tab, items={beer: 1}, reason="返品")

    form.send(**{f"item-{beer}": "1"}, reason="こぼした")

    assert (form.is_refreshed, form.sheet.values()["reason"], shop.held(DRAWER)) == (True, "こぼした", 50_600)


@pytest.mark.parametrize(("page", "typed"), [("pay", "tendered"), ("discard", "reason")])
def test_a_bill_that_grew_meanwhile_is_shown_again_at_its_new_total(shop, till, page, typed):
    tab = till.sell(beer=1)
    form = Shown(shop.clerk, f"sales:{page}", tab)
    till.sell(tea=1, tab_id=tab)

    form.send(**{typed: "1000"})
    assert (till.state(tab), "750" in form.text, form.sheet.values()[typed]) == ("open", True, "1000")
    form.send()
    assert till.state(tab) != "open"


def test_a_mix_shows_what_each_method_takes_and_the_change(shop, till):
    form = Shown(shop.clerk, "sales:pay", till.sell(beer=3))

    shown = form.sheet.preview(**{f"by-{till.card}": "900", "tendered": "1000"})

    assert shown.lines("[data-way=in] strong") == ["現金 900円", "900円"]
    assert (shown.lines(".till-change dd"), shown.lines("#till-sum")) == (["100 円"], ["（1,800円）"])
    assert form.sheet.preview(tendered="1000").lines(".is-short dd") == ["800 円"]


def test_two_terminals_cannot_pay_one_share_twice_and_a_resend_pays_it_once(shop, till):
    tab = till.rental(4001)
    first, second = (Shown(who, "sales:pay", tab, query="?ways=4") for who in (shop.clerk, shop.manager))

    assert [first.sheet.submit().is_recorded for _resend in range(2)] == [True, True]
    second.send()

    assert (second.is_refreshed, shop.held(DRAWER)) == (True, 51_001)


def test_items_are_picked_and_paid_by_card(shop, till):
    tab = till.sell(beer=2, tea=1)
    form = Shown(shop.clerk, "sales:pay", tab, query="?items")
    assert "品目を選んで" in form.send().text

    paid = form.send(**{f"item-{till.item(tab, 'beer')}": "1", "method": till.card, "tendered": "x"})

    assert paid.lines(".stat dd") == ["0 円", "600 円", "750 円"]


def test_a_large_discount_asks_for_a_manager_and_keeps_what_was_typed(shop, till):
    tab = till.rental(4000)
    form = Shown(shop.clerk, "sales:discount", tab)
    assert form.sheet.preview(discount="５０", discount_unit="percent").lines(".total dd") == ["2,000円"]

    assert "承認" in form.send(discount="５０", discount_unit="percent", reason="開店記念").text
    form.send(approver_pin="2222", approver=shop.manager.staff.id)

    assert form.sheet.lines("#till-sum") == ["（2,000円）"]


def test_a_sum_is_refunded_from_the_payment_that_is_chosen(shop, till):
    tab = till.rental(1600)
    till.pay(tab, amount=800)
    by_card = till.pay(tab, Payment(till.card))["entry"]

    done = Shown(shop.clerk, "sales:refund", tab).send(amount="500", sale=by_card, reason="卓の故障")

    assert (done.is_recorded, shop.report()["cashless"][till.card]["expected"]) == (True, 300)


def test_a_checkout_takes_a_discount_cash_and_a_card_and_tells_the_change(account_shop):
    shop, till = account_shop, Till(account_shop)
    guest = shop.arrive("会員A")
    till.sell(beer=2, visit_id=guest, at_checkout=True)
    till.sell(tea=2, visit_id=guest)
    form = Shown(shop.clerk, "desk:checkout", guest)
    assert form.sheet.lines(".bill-lines tr") == ["ビール × 2 1,200円", "お茶 × 2 300円"]

    typed = {"discount": "100", f"by-{till.card}": "1000", "tendered": "1000"}
    assert "理由" in form.send(**typed).lines(".problem")[0]
    sheet = form.sheet
    told = [sheet.submit(reason="初回").events["recorded"]["message"] for _resend in range(2)]

    assert told[0] == told[1]
    assert ("現金 400" in told[0], "お釣りは600円" in told[0], shop.held(DRAWER)) == (True, True, 50_400)


def test_the_register_opens_on_the_sale_under_way_and_takes_an_open_price(shop, till):
    other = save_menu_item(shop.manager, name="その他", price=0)["id"]
    MenuItem.objects.filter(pk=other).update(is_open_price=True)
    tab = till.sell(beer=1)

    price = Shown(shop.clerk, "sales:order-at-price", other, query=f"?tab={tab}&register=1")
    assert price.send(price="１，２３４").lines("#register tfoot td")[0] == "1,834円"

    assert Shown(shop.clerk, "sales:register").sheet.lines("#register tfoot td")[0] == "1,834円"
    assert Shown(shop.manager, "sales:register").sheet.lines("#register tfoot td") == []


def test_a_paid_rentals_bill_offers_a_manager_to_erase_its_names(shop, till):
    rental = rent(shop, name="見本商事")
    tab = till.pay(end_rental(shop.clerk, rental_id=rental)["tab"])["id"]

    link = f"a[href*='{rental}/erase']"
    offers = [len(Shown(who, "sales:bill", tab).sheet.lines(link)) for who in (shop.manager, shop.clerk)]

    assert offers == [1, 0]
