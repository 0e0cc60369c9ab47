import pytest

from tables.books.lines import DRAWER
from tables.core.errors import Conflict
from tables.journal.reversals import reverse_entry
from tables.members.merging import merge_members
from tables.models import Item, Tab
from tables.sales.paying import ACCOUNT, Payment, settle_account
from tables.sales.refunds import refund_sale
from tables.sales.unpaid import cancel_item
from tests.support.scenes import last_entry, legs, next_day, refused, reverse
from tests.support.shop import Shop
from tests.support.threads import race
from tests.support.till import Till


def refund(shop, tab, items=None, **more):
    return refund_sale(shop.manager, tab_id=tab, items=items, reason="返品", **more)


def test_refunds_are_linked_to_the_sale_and_never_exceed_it(shop, till):
    tab = till.sold(beer=3, tea=1)
    sale, beer = last_entry(shop), till.item(tab, "beer")

    assert refund(shop, tab, {beer: 2})["amount"] == 1200
    assert (last_entry(shop).amends, legs(shop)) == (sale, {"drawer": -1200, "sales": 1200})
    with refused("more_than_sold"):
        refund(shop, tab, {beer: 2})
    assert refund(shop, tab)["amount"] == 750
    with refused("already_refunded", "店長"):
        refund(shop, tab)
    assert shop.held(DRAWER) == 50_000


def test_no_method_gives_back_more_than_it_paid(shop, till):
    tab = till.sold(Payment(amount=1000), Payment(till.card), beer=3)
    beer, card = till.item(tab, "beer"), f"cashless {till.card}"

    refund(shop, tab, {beer: 1}, first=till.card)
    assert legs(shop) == {card: -600, "sales": 600}
    refund(shop, tab, {beer: 1}, first=till.card)
    assert legs(shop) == {card: -200, "drawer": -400, "sales": 600}


def test_yesterdays_sale_is_refunded_today_by_a_manager_and_its_report_stands(shop, till):
    tab = till.sold(beer=1)
    yesterday = next_day(shop)

    with refused("needs_approval"):
        refund_sale(shop.clerk, tab_id=tab, reason="返品")
    refund(shop, tab)

    assert (yesterday["sales"]["goods"], shop.report()["sales"]["goods"]) == (600, -600)


def test_a_refunded_sale_is_reversed_only_after_its_refund(shop, till):
    tab = till.sold(beer=2)
    refund(shop, tab, {till.item(tab, "beer"): 1})

    with refused("has_refunds"):
        reverse(shop, "sale")
    reverse(shop, "refund")
    reverse(shop, "sale")

    assert (till.state(tab), shop.held(DRAWER)) == ("open", 50_000)
    with refused("not_paid"):
        refund(shop, tab)


def test_a_refund_reaches_the_member_who_was_kept_in_a_merge(shop, till):
    kept, duplicate = shop.member("会員A"), shop.member("会員B")
    settle_account(shop.clerk.confirming(), person_id=duplicate, amount=600)
    tab = till.sold(Payment(ACCOUNT, member_id=duplicate), beer=1)
    merge_members(shop.manager, member_id=kept, duplicate_id=duplicate)

    refund(shop, tab)

    assert legs(shop) == {"会員A": -600, "sales": 600}


@pytest.mark.django_db(transaction=True)
def test_of_two_terminals_cancelling_one_charge_one_succeeds_and_the_other_is_told_who():
    shop = Shop().open()
    till = Till(shop)
    refunded, unpaid, _reversed = till.sold(beer=1), till.sell(beer=1), till.sold(beer=1)
    sale, item = last_entry(shop).id, till.item(unpaid, "beer")

    def attempt(caller, cancel):
        try:
            cancel(caller)
        except Conflict as refusal:
            return refusal.message

    for cancel in (
        lambda caller: refund_sale(caller, tab_id=refunded, reason="返品"),
        lambda caller: reverse_entry(caller, entry_id=sale, reason="誤り"),
        lambda caller: cancel_item(caller, item_id=item),
    ):
        callers = (shop.manager, shop.owner)
        told = race(*(lambda caller=caller, cancel=cancel: attempt(caller, cancel) for caller in callers))
        winner = told.index(None)
        assert callers[winner].staff.name in told[1 - winner]
    assert (shop.held(DRAWER), shop.faults()) == (50_000, [])


@pytest.mark.parametrize(
    ("model", "edit"),
    [
        (Item, {"price": 1}),
        (Item, {"tax_rate": 8}),
        (Item, {"refunded": 1}),
        (Tab, {"state": "open"}),
        (Tab, {"state": "cancelled", "sale": None}),
    ],
)
def test_verify_finds_a_bill_that_differs_from_the_books(shop, model, edit):
    tab = Till(shop).sold(beer=1)

    model.objects.update(**edit)

    assert shop.faults() == [f"Bill {tab} does not match its sale and refunds in the books."]
