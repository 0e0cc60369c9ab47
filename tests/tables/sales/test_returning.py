"""A refund of goods that went on a guest's account follows what became of that account."""

import pytest

from tables.books.lines import DRAWER
from tables.members.credit import write_off_debt
from tables.sales.paying import ACCOUNT, Payment, settle_account
from tables.sales.refunds import refund_sale
from tables.visits.departure import check_out
from tests.support.scenes import legs, member_of, refused, reverse


@pytest.fixture
def guest(shop):
    return shop.arrive("会員A")


def leave(shop, guest, **how):
    check_out(shop.manager.confirming(), visit_id=guest, tokens={}, **how)


def refunded(shop, tab, items=None, **more):
    refund_sale(shop.manager, tab_id=tab, items=items, reason="返品", **more)
    return {key: -amount for key, amount in legs(shop).items() if not key.startswith("sales")}


def test_goods_paid_in_cash_at_checkout_are_refunded_in_cash(shop, till, guest):
    held, tab = shop.held(DRAWER), till.sell(beer=2, visit_id=guest, at_checkout=True)
    leave(shop, guest)

    assert refunded(shop, tab, {till.item(tab, "beer"): 1}) == {"drawer": 600}
    assert refunded(shop, tab) == {"drawer": 600}
    assert shop.held(DRAWER) == held


def test_before_checkout_or_after_it_is_undone_they_come_off_the_account(shop, till, guest):
    tab = till.sell(beer=2, visit_id=guest, at_checkout=True)
    assert refunded(shop, tab, {till.item(tab, "beer"): 1}) == {"会員A": 600}
    leave(shop, guest)
    reverse(shop, "checkout")
    assert refunded(shop, tab) == {"会員A": 600}


@pytest.mark.parametrize(
    ("since", "back"),
    [
        (None, {"会員A": 400, "drawer": 200}),
        (settle_account, {"drawer": 600}),
        (write_off_debt, {"bad_debts": 400, "drawer": 200}),
    ],
)
def test_no_cash_goes_back_for_what_they_never_paid(shop, till, guest, since, back):
    tab = till.sell(beer=1, visit_id=guest, at_checkout=True)
    leave(shop, guest, paid=-200)
    if since:
        reason = {"reason": "回収不能"} if since is write_off_debt else {}
        since(shop.manager, person_id=member_of(guest), amount=400, **reason)

    assert refunded(shop, tab) == back


def test_a_debt_that_was_written_off_and_then_repaid_is_refunded_in_cash(shop, till, guest):
    tab = till.sell(beer=1, visit_id=guest, at_checkout=True)
    leave(shop, guest, keep=True)
    write_off_debt(shop.manager, person_id=member_of(guest), amount=600, reason="回収不能")
    settle_account(shop.manager.confirming(), person_id=member_of(guest), amount=600)

    assert refunded(shop, tab) == {"drawer": 600}


def test_goods_paid_out_of_money_that_they_keep_go_back_to_it(shop, till, guest):
    settle_account(shop.manager.confirming(), person_id=member_of(guest), amount=5000)
    tab = till.sell(beer=1, visit_id=guest, at_checkout=True)
    leave(shop, guest, keep=True)

    assert refunded(shop, tab) == {"会員A": 600}


def test_a_share_put_on_account_and_settled_goes_back_in_cash_and_no_more_than_it_paid(shop, till, guest):
    tab = till.sold(Payment(till.card, 900), Payment(ACCOUNT, member_id=member_of(guest)), beer=2)
    leave(shop, guest)

    card = f"cashless {till.card}"
    assert refunded(shop, tab, {till.item(tab, "beer"): 1}, first=ACCOUNT) == {"drawer": 300, card: 300}
    assert refunded(shop, tab) == {card: 600}


def test_a_sale_paid_at_checkout_is_refunded_and_not_reversed_onto_the_account(shop, till, guest):
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    leave(shop, guest)

    with refused("paid_at_checkout"):
        reverse(shop, "sale")
