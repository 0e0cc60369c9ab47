"""A checkout, a debt and a top-up at the till."""

import pytest

from rules.outcome import Outcome
from tables.games.corrections import correct_result, void_result
from tables.models import Receipt
from tables.sales.checkout_discounts import FEES
from tables.sales.discounts import Reduction
from tables.sales.paying import ACCOUNT, Payment, settle_account
from tables.sales.receipts import is_superseded
from tables.sales.refunds import refund_sale
from tables.sales.settings import set_till_settings
from tables.visits.arrival import check_in
from tables.visits.departure import check_out
from tables.visits.funds import top_up
from tests.support.scenes import SCORES, legs, member_of, refused, reverse, undo


@pytest.fixture
def shop(account_shop):
    return account_shop


@pytest.fixture
def guest(shop):
    return shop.arrive("会員A")


def test_a_checkout_takes_a_mix_and_says_the_cash_alone(shop, till, guest):
    till.sell(beer=2, visit_id=guest, at_checkout=True)

    left = check_out(shop.clerk, visit_id=guest, payments=[Payment(till.card, 1000), Payment(tendered=500)])

    assert (left["paid"], left["change"], left["left"]) == (-200, 300, 0)
    assert legs(shop) == {"drawer": 200, f"cashless {till.card}": 1000, "会員A": -1200}
    assert shop.report()["sales"]["total"] == 1200


def test_a_checkout_refuses_payments_that_do_not_fit(shop, till, guest):
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    for code, payment in {
        "payment_short": Payment(till.card, 500),
        "overpaid": Payment(till.card, 700),
        "not_on_account": Payment(ACCOUNT, member_id=member_of(guest)),
    }.items():
        with refused(code):
            check_out(shop.clerk, visit_id=guest, payments=[payment])


def test_open_bills_are_settled_with_it_and_reopen_if_it_is_undone(shop, till, guest):
    tab = till.sell(beer=1, visit_id=guest)

    assert (check_out(shop.clerk, visit_id=guest)["paid"], till.state(tab)) == (-600, "paid")
    undo(shop)

    assert (till.state(tab), shop.report()["sales"]["total"], shop.balance_of(guest)) == ("open", 0, 0)


def test_a_discount_comes_off_fees_and_goods_and_never_off_what_was_lost(shop, till):
    party = shop.party()
    shop.finish(shop.start(party), scores=SCORES)
    loser = party[3]
    till.sell(tea=2, visit_id=loser, at_checkout=True)
    owed, before = -shop.balance_of(loser), shop.report()["sales"]["total"]

    left = check_out(shop.clerk, visit_id=loser, discount=Reduction(percent=50, reason="初回"))

    assert (left["discount"], left["paid"], shop.report()["sales"]["total"]) == (
        300,
        300 - owed,
        before - 300,
    )
    assert [(tax.rate, tax.total) for tax in till.receipt(visit_id=loser).taxes] == [(10, 150), (8, 150)]
    reverse(shop, "checkout")
    assert shop.balance_of(loser) == -owed


def test_a_refund_returns_what_the_checkout_took_the_way_it_took_it(shop, till, guest):
    tab = till.sell(beer=1, visit_id=guest, at_checkout=True)
    discount = Reduction(amount=100, reason="初回")
    check_out(shop.clerk, visit_id=guest, payments=[Payment(till.card)], discount=discount)

    refund_sale(shop.clerk, tab_id=tab, reason="返品")

    assert legs(shop) == {f"cashless {till.card}": -500, "sales": 600, "discounts": -100}
    with refused("has_refunds"):
        reverse(shop, "checkout")


def test_a_checkout_made_again_in_cash_gets_a_receipt_that_says_so(shop, till, guest):
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    check_out(shop.clerk, visit_id=guest, payments=[Payment(till.card)])
    assert till.receipt(visit_id=guest).payments[0].name == "クレジット"
    reverse(shop, "checkout")
    check_out(shop.clerk, visit_id=guest)

    again = till.receipt(visit_id=guest)

    assert (again.total, again.payments[0].method, again.replaces) == (600, "cash", [1])
    assert [is_superseded(one) for one in Receipt.objects.order_by("number")] == [True, False]
    with refused("already_receipted"):
        till.receipt(visit_id=guest)


def test_a_debt_is_repaid_by_any_method_but_a_deposit_only_if_the_house_allows(shop, till, guest):
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    by_card = {"person_id": member_of(guest), "payments": [Payment(till.card)]}
    with refused("cash_only"):
        settle_account(shop.clerk.confirming(), amount=601, **by_card)
    settle_account(shop.clerk, amount=600, **by_card)
    with refused("cash_only"):
        top_up(shop.clerk, visit_id=guest, amount=1000, method=till.card)

    set_till_settings(shop.manager, discount_limit=0, cashless_deposits=True)
    top_up(shop.clerk, visit_id=guest, amount=1000, method=till.card)

    assert legs(shop) == {f"cashless {till.card}": 1000, "会員A": -1000}
    assert shop.report()["sales"]["total"] == 600


@pytest.fixture
def game(shop):
    """The first of its players won 2,600 and paid 400 in fees, and the last lost 2,000 and paid 300."""
    party = shop.party()
    game = shop.start(party)
    shop.finish(game, scores=SCORES)
    return game, party


HALF = Reduction(percent=50, reason="初回")


def test_a_void_gives_back_only_what_a_discounted_fee_cost(shop, till, game):
    game, (*_others, loser) = game
    assert check_out(shop.clerk, visit_id=loser, discount=HALF)["paid"] == -2150
    till.receipt(visit_id=loser)

    void_result(shop.manager, game_id=game, reason="誤り")

    assert (shop.balance_of(loser), shop.report()["sales"]["total"]) == (2150, 0)
    assert till.receipt(visit_id=loser).total == -150
    reverse(shop, "void")
    assert (shop.balance_of(loser), shop.report()["sales"]["total"]) == (0, 1150)


@pytest.mark.parametrize("kinds", [("checkout", "void"), ("void", "checkout")])
def test_a_void_and_a_discounted_checkout_can_be_reversed_in_either_order(shop, till, game, kinds):
    game, (*_others, loser) = game
    check_out(shop.clerk, visit_id=loser, discount=HALF)
    void_result(shop.manager, game_id=game, reason="誤り")

    for kind in kinds:
        reverse(shop, kind)

    assert (shop.balance_of(loser), shop.report()["sales"]["total"]) == (-2300, 1300)


def test_a_discount_shrinks_with_a_corrected_fee_and_never_grows(shop, till, game):
    game, (winner, *_others, loser) = game
    for guest in (winner, loser):
        check_out(shop.clerk, visit_id=guest, discount=HALF)

    correct_result(shop.manager, game_id=game, outcome=Outcome(scores=SCORES[::-1]), reason="逆")

    assert shop.report()["sales"]["total"] == 1300 - 150 - 150


def test_a_discount_can_be_on_one_line(shop, till, game):
    _game, (*_others, loser) = game
    tab = till.sell(beer=1, tea=2, visit_id=loser, at_checkout=True)

    for line, off in ((FEES, 150), (till.item(tab, "beer"), 300)):
        assert check_out(shop.clerk, visit_id=loser, discount=HALF, discount_on=[line])["discount"] == off
        undo(shop)
    with refused("not_on_bill"):
        check_out(shop.clerk, visit_id=loser, discount=HALF, discount_on=[tab])


def test_a_checkout_that_is_made_again_still_discounts_and_lists_an_open_bill(shop, till, guest):
    till.sell(beer=1, visit_id=guest)
    check_out(shop.clerk, visit_id=guest)
    undo(shop)

    assert check_out(shop.clerk, visit_id=guest, discount=HALF)["paid"] == -300
    assert till.receipt(visit_id=guest).total == 300


def test_a_check_in_takes_a_debt_by_any_method_and_a_deposit_as_the_house_allows(shop, till, guest):
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    check_out(shop.clerk, visit_id=guest, keep=True)
    again = {"member_id": member_of(guest), "rates": ["ten5"], "deposit": 1000, "repay_method": till.card}
    for more in ({"repay": 601}, {"deposit_method": till.card}):
        with refused("cash_only"):
            check_in(shop.clerk.confirming(), **again, **more)

    check_in(shop.clerk, **again, repay=600)
    assert legs(shop, "account_payment") == {f"cashless {till.card}": 600, "会員A": -600}
    assert legs(shop) == {"drawer": 1000, "会員A": -1000}
    undo(shop)
    set_till_settings(shop.manager, discount_limit=0, cashless_deposits=True)
    check_in(shop.clerk, **again, deposit_method=till.card)
    assert legs(shop) == {f"cashless {till.card}": 1000, "会員A": -1000}
