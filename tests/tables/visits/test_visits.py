from datetime import UTC, date, datetime

import pytest

from tables.core import clock
from tables.members.credit import write_off_debt
from tables.members.register import bar_member, lift_bar
from tables.sales.paying import settle_account
from tables.seating.moves import seat_visit
from tables.visits.arrival import change_rates, check_in
from tables.visits.departure import check_out
from tables.visits.funds import exchange_tokens, lend, sell_back, top_up
from tests.support.scenes import SCORES, approved, cards_out, last_entry, legs, member_of, refused, seated
from tests.support.shop import Shop


def test_a_deposit_buys_the_kit_and_its_coins_are_only_change(shop):
    answer = check_in(shop.clerk, member_id=shop.member("A"), rates=["ten5"])
    assert (answer["deposit"], answer["tokens"], answer["coins"]) == (3000, {"card": 9}, 300)
    assert legs(shop) == {"drawer": 2700, **cards_out(9)}
    assert shop.balance_of(answer["id"]) == 3000


def test_the_highest_accepted_rate_sets_the_deposit(shop):
    answer = check_in(shop.clerk, member_id=shop.member("A"), rates=["pin", "ten3"])
    assert (answer["deposit"], answer["tokens"]) == (6000, {"card": 8, "basket": 1})


def test_cash_stands_in_for_cards_that_have_run_short(shop):
    guest = shop.arrive("A", tokens={"card": 4})
    assert legs(shop) == {"drawer": 1200, **cards_out(4)}
    assert shop.balance_of(guest) == 3000


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        ({"rates": []}, "no_rates"),
        ({"rates": ["ten9"]}, "unknown_rate"),
        ({"deposit": 2000}, "fixed_deposit"),
        ({"tokens": {"card": 11}}, "kit_too_large"),
        ({"tokens": {"card": -1}}, "negative"),
        ({"tokens": {"card": 1.5}}, "not_whole"),
        ({"tokens": {"coin": 1}}, "unknown_token"),
    ],
)
def test_a_bad_check_in_is_refused(shop, asked, code):
    with refused(code):
        shop.arrive("A", **asked)
    assert shop.report()["visitors"] == 0


def test_nobody_checks_in_before_the_day_opens_or_twice(db):
    shop = Shop(stock={"card": 50})
    with refused("no_open_day"):
        shop.arrive("A")
    guest = shop.open().arrive("B")
    with refused("already_here", "B"):
        check_in(shop.clerk, member_id=member_of(guest), rates=["ten5"])


def test_a_bar_keeps_a_member_out_until_it_is_lifted(shop):
    member = shop.member("A")
    bar_member(shop.manager, member_id=member, reason="暴言")
    with refused("barred", "暴言"):
        check_in(shop.clerk, member_id=member, rates=["ten5"])
    lift_bar(shop.manager, member_id=member)
    assert check_in(shop.clerk, member_id=member, rates=["ten5"])["balance"] == 3000


def test_a_guest_comes_of_age_at_the_houses_midnight(shop):
    member = shop.member("A", born_on=date(2002, 4, 2))
    with clock.set_to(datetime(2020, 4, 1, 14, 59, tzinfo=UTC)), refused("under_age"):
        check_in(shop.clerk, member_id=member, rates=["ten5"])
    with clock.set_to(datetime(2020, 4, 1, 15, tzinfo=UTC)):
        assert check_in(shop.clerk, member_id=member, rates=["ten5"])["balance"] == 3000


def test_top_ups_and_sell_backs_move_the_running_balance(shop):
    guest = shop.arrive("A")
    assert top_up(shop.clerk, visit_id=guest, tokens={"card": 10})["balance"] == 6000
    assert legs(shop) == {"drawer": 3000, **cards_out(10)}
    assert sell_back(shop.clerk, visit_id=guest, tokens={"card": 4})["balance"] == 4800
    assert legs(shop) == {"drawer": -1200, **cards_out(-4)}


def test_more_tokens_than_the_books_hold_go_out_once_confirmed(shop):
    guest = shop.arrive("A")
    with refused("needs_confirmation", "192"):
        top_up(shop.clerk, visit_id=guest, tokens={"card": 192})
    top_up(shop.clerk.confirming(), visit_id=guest, tokens={"card": 192})
    assert shop.report()["tokens"]["card"]["expected"] == -1


def test_changing_rates_takes_and_refunds_the_difference(shop):
    guest = shop.arrive("A")
    assert change_rates(shop.clerk, visit_id=guest, rates=["pin"])["deposit"] == 3000
    assert legs(shop) == {"drawer": 3000, "tokens_out": -3000, "stock basket": -1, "out basket": 1}
    change_rates(shop.clerk, visit_id=guest, rates=["ten3"], tokens={"card": 5})
    assert legs(shop) == {"drawer": -1500, **cards_out(-5)}
    assert shop.balance_of(guest) == 3000


def test_dropping_a_rate_waits_for_the_game_and_gives_up_the_chair(shop):
    party = shop.party()
    shop.start(party)
    with refused("is_playing"):
        change_rates(shop.clerk, visit_id=party[0], rates=["ten3"])
    guest = shop.arrive("E")
    seat_visit(shop.clerk, visit_id=guest, table_id=shop.tables[1].id)
    change_rates(shop.clerk, visit_id=guest, rates=["ten3"])
    assert seated(shop, 1) == []


def test_a_basket_changes_into_cards_and_coins(shop):
    guest = shop.arrive("A", ["pin"])
    with refused("uneven_exchange"):
        exchange_tokens(shop.clerk, visit_id=guest, returned={"basket": 1}, tokens={"card": 11})
    answer = exchange_tokens(shop.clerk, visit_id=guest, returned={"basket": 1}, tokens={"card": 8})
    assert (answer["amount"], answer["balance"]) == (600, 6000)
    assert legs(shop) == {
        **cards_out(8),
        "tokens_out": 600,
        "drawer": -600,
        "stock basket": 1,
        "out basket": -1,
    }


def test_checkout_pays_for_the_tokens_and_only_shows_the_gap(shop):
    party = shop.party()
    game = shop.start(party)
    with refused("is_playing"):
        check_out(shop.clerk, visit_id=party[0], tokens={"card": 15})
    shop.finish(game, scores=SCORES)
    bill = check_out(shop.clerk, visit_id=party[0], tokens={"card": 15})
    assert (bill["paid"], bill["table_cash"]) == (4500, 700)
    assert legs(shop) == {"drawer": -4500, **cards_out(-15)}


def test_a_valued_basket_from_a_guest_who_holds_none_is_questioned(shop):
    shop.arrive("A", ["pin"])
    cheap, bought, refunded = shop.arrive("B"), shop.arrive("C"), shop.arrive("D", ["pin"])
    top_up(shop.clerk, visit_id=bought, tokens={"basket": 1})
    change_rates(shop.clerk, visit_id=refunded, rates=["ten5"])
    for guest in (cheap, refunded):
        with refused("needs_confirmation", "container"):
            check_out(shop.clerk, visit_id=guest, tokens={"basket": 1})
    assert check_out(shop.clerk, visit_id=bought, tokens={"basket": 1})["paid"] == 3000


def test_a_loan_is_taken_from_the_checkout(shop):
    guest = shop.arrive("A")
    assert lend(shop.clerk, visit_id=guest, tokens={"card": 5}, cash=500)["balance"] == 5000
    assert legs(shop) == {"A": 2000, "drawer": -500, **cards_out(5)}
    assert check_out(shop.clerk, visit_id=guest, tokens={"card": 2})["paid"] == -1400
    assert legs(shop) == {"A": -2000, "drawer": 1400, **cards_out(-2)}


def test_a_debt_over_the_limit_needs_a_manager_who_is_recorded(shop):
    guest = shop.arrive("A")
    lend(shop.clerk, visit_id=guest, cash=10_000)
    with refused("needs_approval", "10,001"):
        lend(shop.clerk, visit_id=guest, cash=1)
    lend(approved(shop), visit_id=guest, cash=1)
    assert last_entry(shop).approver == shop.manager.staff.id
    with refused("needs_approval"):
        check_out(shop.clerk, visit_id=guest, keep=True)
    assert check_out(shop.clerk, visit_id=guest, paid=-1)["left"] == -10_000


def test_a_debt_shows_at_the_next_check_in_and_is_repaid_or_written_off(shop):
    guest = shop.arrive("A")
    member = member_of(guest)
    lend(shop.clerk, visit_id=guest, cash=2000)
    check_out(shop.clerk, visit_id=guest, keep=True)
    assert check_in(shop.clerk, member_id=member, rates=["ten5"])["kept"] == -2000
    settle_account(shop.clerk, person_id=member, amount=1500)
    assert legs(shop) == {"drawer": 1500, "A": -1500}
    with refused("more_than_owed", "500"):
        write_off_debt(shop.manager, person_id=member, amount=501, reason="回収不能")
    write_off_debt(shop.manager, person_id=member, amount=500, reason="回収不能")
    assert legs(shop) == {"bad_debts": 500, "A": -500}


def test_on_account_the_balance_is_paid_out_kept_or_collected(account_shop):
    shop = account_shop
    party = shop.party(deposit=2000)
    assert legs(shop) == {"drawer": 2000, "会員D": -2000}
    shop.finish(shop.start(party), scores=SCORES)
    assert check_out(shop.clerk, visit_id=party[0])["paid"] == 4200
    assert legs(shop) == {"drawer": -4200, "会員A": 4200}
    assert check_out(shop.clerk, visit_id=party[1], keep=True)["left"] == 2100
    with refused("out_of_range"):
        check_out(shop.clerk, visit_id=party[2], paid=701)
    assert check_out(shop.clerk, visit_id=party[3])["paid"] == -300
    assert shop.report()["guest_balances"] == 2100 + 700


def test_on_account_no_tokens_move_and_no_more_is_paid_out_than_is_held(account_shop):
    guest = account_shop.arrive("A", deposit=1000)
    with refused("no_tokens_on_account"):
        top_up(account_shop.clerk, visit_id=guest, tokens={"card": 1})
    assert top_up(account_shop.clerk, visit_id=guest, amount=500)["balance"] == 1500
    with refused("more_than_kept"):
        sell_back(account_shop.clerk, visit_id=guest, amount=1501)
