"""The causes that the till's payments and the plans bring with them. A regression check only."""

import pytest

from tables.books.payments import Payment
from tables.days.diagnosis.kinds import Cause
from tables.models import TillSettings
from tables.sales.paying import settle_account
from tables.sales.refunds import refund_sale
from tables.visits.departure import check_out
from tables.visits.funds import lend, top_up
from tests.support.salon import Salon
from tests.support.scenes import last_entry, member_of
from tests.support.till import Till
from tests.tables.days.drawers import causes, count


@pytest.fixture
def till(account_shop):
    till = Till(account_shop)
    till.sold(tea=1)
    till.sold(Payment(till.card), beer=1)
    return till


def first_cause(till, cash=0, card=0):
    return causes(till.shop, count(till.shop, cash, terminals={till.card: card}))[0]


def test_a_checkout_noted_as_card_but_paid_in_cash(till):
    visit = till.shop.arrive("会員A")
    till.sell(beer=3, tea=1, visit_id=visit)
    check_out(till.shop.clerk, visit_id=visit, payments=[Payment(till.card)])
    entry = last_entry(till.shop).id
    assert first_cause(till, 1950, -1950) == (Cause.METHOD, {entry})
    assert first_cause(till, 0, -360) == (Cause.TERMINAL, {entry})


def test_a_repayment_noted_as_cash_but_paid_by_card(till):
    visit = till.shop.arrive("会員A")
    lend(till.shop.manager, visit_id=visit, cash=2300)
    settle_account(till.shop.clerk, person_id=member_of(visit), amount=2300)
    entry = last_entry(till.shop).id
    assert first_cause(till, -2300, 2300) == (Cause.METHOD, {entry})


def test_a_debt_repaid_by_card_without_a_record(till):
    lend(till.shop.manager, visit_id=till.shop.arrive("会員A"), cash=2370)
    assert first_cause(till, 0, 2370)[0] == Cause.UNRECORDED_REPAYMENT


def test_a_deposit_noted_as_card_but_paid_in_cash(till):
    TillSettings.objects.create(house=till.shop.house, cashless_deposits=True)
    top_up(till.shop.clerk, visit_id=till.shop.arrive("会員A"), amount=7000, method=till.card)
    entry = last_entry(till.shop).id
    assert first_cause(till, 7000, -7000) == (Cause.METHOD, {entry})


def test_a_share_that_was_never_collected_is_no_duplicate(till):
    tab = till.rental(5720)
    shares = {till.pay(tab, amount=1430)["entry"] for _person in range(4)}
    found = causes(till.shop, count(till.shop, -1430, terminals={till.card: 0}))
    assert (found[0][0], set(map(str, found[0][1]))) == (Cause.SHARE, shares)
    assert Cause.TWICE not in [cause for cause, _entries in found]


def test_a_bill_paid_in_one_may_lack_one_persons_share(till):
    till.pay(till.rental(5720))
    assert first_cause(till, -1430)[0] == Cause.SHARE


def test_an_early_leaver_paid_without_a_record(till):
    till.rental(870, 1640, 1640, held=True)
    assert first_cause(till, 870)[0] == Cause.UNRECORDED_SHARE


def test_the_rest_of_a_part_paid_bill_was_paid_without_a_record(till):
    till.pay(till.rental(5720), amount=1430)
    assert first_cause(till, 0, 4290)[0] == Cause.UNRECORDED_PAYMENT


def test_a_refund_of_any_sum_that_was_noted_as_card_but_given_in_cash(till):
    tab = till.rental(1600)
    till.pay(tab, Payment(till.card))
    refund_sale(till.shop.manager, tab_id=tab, amount=470, reason="空調の故障")
    entry = last_entry(till.shop).id
    assert first_cause(till, -470, 470) == (Cause.METHOD, {entry})


def test_a_salon_is_never_told_of_deposits_or_loans(db):
    salon = Salon(kind="salon").open()
    salon.come(salon.member("会員A"))
    for cash in (3000, -3000):
        found = {cause for cause, _entries in causes(salon, count(salon, cash))}
        assert found
        assert not found & {Cause.UNRECORDED_TOP_UP, Cause.UNRECORDED_LOAN}
