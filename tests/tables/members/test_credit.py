"""Repaying debts, also those that were written off, and crew's accounts."""

import pytest

from tables.members.credit import credit_of, crew_credits, write_off_debt
from tables.members.merging import merge_members
from tables.models import Member
from tables.sales.paying import settle_account
from tables.visits.arrival import check_in
from tables.visits.crew import clock_out
from tables.visits.departure import check_out
from tables.visits.funds import lend
from tests.support.scenes import cards_out, crew_in, legs, member_of, refused, reverse, undo


@pytest.fixture
def debtor(shop):
    guest = shop.arrive("A")
    lend(shop.manager, visit_id=guest, cash=10_900)
    check_out(shop.manager, visit_id=guest, keep=True)
    return member_of(guest)


def money(shop, member):
    credit = credit_of(shop.house, Member.objects.get(pk=member))
    return credit.kept, credit.written_off


def test_more_than_the_debt_becomes_a_deposit_only_once_confirmed(shop, debtor):
    with refused("needs_confirmation", "98,100"):
        settle_account(shop.clerk, person_id=debtor, amount=109_000)
    assert settle_account(shop.clerk, person_id=debtor, amount=10_900)["balance"] == 0
    with refused("needs_confirmation", "500"):
        settle_account(shop.clerk, person_id=debtor, amount=500)
    assert settle_account(shop.clerk.confirming(), person_id=debtor, amount=500)["balance"] == 500


def test_a_written_off_debt_that_is_repaid_is_recovered_once(shop, debtor):
    write_off_debt(shop.manager, person_id=debtor, amount=10_900, reason="音信不通")
    with refused("needs_confirmation", "10,900"):
        settle_account(shop.clerk, person_id=debtor, amount=10_900)
    settle_account(shop.clerk.confirming(), person_id=debtor, amount=10_900)
    assert legs(shop) == {"drawer": 10_900, "other_income recovered": -10_900}
    assert money(shop, debtor) == (0, 0)
    undo(shop)
    assert (money(shop, debtor), shop.faults()) == ((0, 10_900), [])


def test_cash_pays_the_debt_then_what_was_written_off_and_the_rest_is_kept(shop, debtor):
    write_off_debt(shop.manager, person_id=debtor, amount=10_000, reason="一部免除")
    settle_account(shop.clerk.confirming(), person_id=debtor, amount=11_000)
    assert legs(shop) == {"drawer": 11_000, "A": -1000, "other_income recovered": -10_000}
    assert money(shop, debtor) == (100, 0)


def test_a_write_off_follows_a_merge_and_ends_with_its_reversal(shop, debtor):
    write_off_debt(shop.manager, person_id=debtor, amount=10_900, reason="音信不通")
    kept = shop.member("B")
    merge_members(shop.manager, member_id=kept, duplicate_id=debtor)
    assert money(shop, kept) == (0, 10_900)
    reverse(shop, "write_off")
    assert money(shop, kept) == (-10_900, 0)


def test_a_debt_is_repaid_with_the_check_in_and_undone_with_it(shop, debtor):
    with refused("needs_confirmation", "98,100"):
        check_in(shop.clerk, member_id=debtor, rates=["ten5"], repay=109_000)
    answer = check_in(shop.clerk, member_id=debtor, rates=["ten5"], repay=10_900)
    assert (answer["balance"], answer["kept"]) == (3000, 0)
    assert legs(shop, "account_payment") == {"drawer": 10_900, "A": -10_900}
    assert legs(shop) == {"drawer": 2700, **cards_out(9)}
    undo(shop)
    assert (money(shop, debtor), shop.faults()) == ((-10_900, 0), [])


def test_the_float_in_crews_hands_is_not_a_debt_to_repay_or_write_off(shop):
    staff = shop.manager.staff
    clock_out(shop.clerk, visit_id=crew_in(shop, tokens={"card": 10}), tokens={"card": 6})
    crew_in(shop, tokens={"card": 20})
    crew_in(shop, "clerk", cash=3000)
    assert [(one, credit.kept, credit.float_held) for one, credit in crew_credits(shop.house)] == [
        (staff, -1200, 6000)
    ]
    with refused("needs_confirmation", "6,000"):
        settle_account(shop.clerk, person_id=staff.id, amount=7200)
    with refused("more_than_owed", "1,200"):
        write_off_debt(shop.manager, person_id=staff.id, amount=1201, reason="免除")
    settle_account(shop.clerk, person_id=staff.id, amount=1200)
    assert crew_credits(shop.house) == []


def test_crew_on_shift_can_be_paid_an_earlier_gain(shop):
    clock_out(shop.clerk, visit_id=crew_in(shop, cash=1000), cash=1500)
    crew_in(shop, cash=3000)
    with refused("more_than_kept", "500"):
        settle_account(shop.clerk, person_id=shop.manager.staff.id, amount=-501)
    settle_account(shop.clerk, person_id=shop.manager.staff.id, amount=-500)
    assert legs(shop) == {"drawer": -500, "店長": 500}
