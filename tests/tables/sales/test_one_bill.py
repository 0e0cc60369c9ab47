"""One payment for several tabs and a debt."""

import pytest

from tables.books.lines import DRAWER
from tables.core.errors import Conflict
from tables.journal.reversals import reverse_entry
from tables.members.credit import kept_for
from tables.models import Member, Tab
from tables.plans.holdings import sell_plan
from tables.sales.paying import ACCOUNT, Payment, Repayment, TabShare, pay_bill
from tables.sales.refunds import refund_sale
from tables.visits.arrival import check_in
from tables.visits.departure import check_out
from tests.support.salon import Salon
from tests.support.scenes import legs, member_of, refused, undo
from tests.support.till import Till


@pytest.fixture
def debtor(shop, till):
    """Owes 600."""
    guest = shop.arrive("会員A")
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    check_out(shop.clerk, visit_id=guest, keep=True)
    return Member.objects.get(pk=member_of(guest))


@pytest.fixture
def till(shop):
    return Till(shop)


def test_a_mix_pays_two_tabs_and_a_debt_and_is_undone_as_one(shop, till, debtor):
    rental, tea, held = till.rental(2000), till.sell(tea=2), shop.held(DRAWER)

    paid = pay_bill(
        shop.clerk,
        tabs=[TabShare(rental), TabShare(tea)],
        account=Repayment(debtor.id, 600),
        payments=[Payment(till.card, 2100), Payment(tendered=1000)],
    )

    assert (paid["total"], paid["change"], paid["due"]) == (2900, 200, 0)
    ways = [(one["method"], one["amount"], one["change"]) for one in paid["payments"]]
    assert ways == [(till.card, 2000, 0), (till.card, 100, 0), ("cash", 200, 0), ("cash", 600, 200)]
    assert (shop.held(DRAWER) - held, kept_for(shop.house, debtor.account), shop.faults()) == (800, 0, [])
    undo(shop)
    assert (till.state(rental), till.state(tea), kept_for(shop.house, debtor.account)) == (
        "open",
        "open",
        -600,
    )
    assert (shop.held(DRAWER), shop.faults()) == (held, [])


def test_each_tab_is_refunded_by_the_methods_that_paid_it(shop, till):
    beer, tea = till.sell(beer=1), till.sell(tea=2)
    pay_bill(shop.clerk, tabs=[TabShare(beer), TabShare(tea)], payments=[Payment(till.card, 700), Payment()])

    back = refund_sale(shop.clerk, tab_id=tea, reason="返品")["payments"]

    assert {one["method"]: one["amount"] for one in back} == {"cash": 200, till.card: 100}
    assert (till.receipt(tab_id=beer).total, shop.faults()) == (600, [])


def test_nothing_is_paid_if_any_of_the_bill_is_refused(shop, till, debtor):
    beer, tea, cash = till.sell(beer=1), till.sell(tea=1), [Payment()]
    with refused("total_changed"):
        pay_bill(shop.clerk, tabs=[TabShare(beer), TabShare(tea, due=300)], payments=cash)
    for tabs in ([], [TabShare(beer), TabShare(beer)]):
        with refused("nothing"):
            pay_bill(shop.clerk, tabs=tabs, payments=cash)
    with refused("not_on_account"):
        own = [Payment(ACCOUNT, member_id=debtor.id)]
        pay_bill(shop.clerk, tabs=[TabShare(beer)], account=Repayment(debtor.id, 600), payments=own)
    assert till.state(beer) == "open"


def test_a_checkout_takes_a_rental_onto_its_receipt_and_an_undo_gives_it_back(shop, till):
    guest, rental = shop.arrive("会員A"), till.rental(2000)
    till.sell(tea=1, visit_id=guest, at_checkout=True)
    leaving = {"visit_id": guest, "tokens": {"card": 5}, "tabs": [TabShare(rental)]}

    assert check_out(shop.clerk, **leaving)["paid"] == 1500 - 2150
    undo(shop)
    assert (till.state(rental), Tab.objects.get(pk=rental).visit, shop.faults()) == ("open", None, [])
    check_out(shop.clerk, **leaving)

    assert till.receipt(visit_id=guest).total == 2150
    refund_sale(shop.manager, tab_id=rental, amount=500, reason="お詫び")
    assert (legs(shop), shop.faults()) == ({"drawer": -500, "sales": 500}, [])


def test_a_checkout_takes_no_bill_that_would_stay_someone_elses(db):
    salon = Salon(fee=0, kind="salon").open()
    till, friend = Till(salon), salon.member("会員B", age_checked=True)
    guest, rental = salon.come(salon.member("会員A", age_checked=True)), till.rental(2000)
    pay_bill(salon.clerk, tabs=[TabShare(rental, amount=500)], payments=[Payment()])
    dues = sell_plan(salon.clerk, member_id=friend, plan_id=salon.month)["tab"]

    for tab in (till.sell(beer=1, visit_id=salon.come(friend)), dues, rental):
        with refused("other_payer"):
            check_out(salon.clerk, visit_id=guest, tabs=[TabShare(tab)])


def test_a_refusal_names_the_one_bill_that_has_changed(shop, till):
    own, theirs = till.sell(tea=1), till.sell(beer=1, visit_id=shop.arrive("会員B"))
    with pytest.raises(Conflict, match=r"^会員B: "):
        pay_bill(shop.clerk, tabs=[TabShare(own), TabShare(theirs, due=1)], payments=[Payment()])


def test_reversing_a_check_in_reverses_its_repayment(shop, debtor):
    arrived = check_in(shop.clerk, member_id=debtor.id, rates=["ten5"], repay=600)
    reverse_entry(shop.clerk, entry_id=arrived["entry"], reason="誤り")
    assert (kept_for(shop.house, debtor.account), shop.faults()) == (-600, [])
