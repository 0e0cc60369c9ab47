from datetime import timedelta

import pytest

from ledger.accounts import Kind, Ref
from ledger.posting import lines_of
from tables.books.lines import DRAWER
from tables.games.perks import give_perk
from tables.models import Game, Tab
from tables.prices.offers import add_offer
from tables.prices.tax import set_tax_rates, withdraw_tax_rates
from tables.sales.guest_bill import left_for_checkout
from tables.sales.menu import retire_cashless_method, retire_menu_item, save_menu_item
from tables.sales.paying import ACCOUNT, Payment, settle_account
from tables.sales.tabs import open_tabs
from tables.sales.unpaid import cancel_item, discard_tab
from tables.visits.departure import check_out
from tests.support.scenes import approved, crew_in, last_entry, later, legs, next_day, refused, undo, visit
from tests.support.till import Till


def sales_legs(shop):
    lines = lines_of(last_entry(shop))
    return {(line.tag, line.tax_rate): -line.amount for line in lines if line.ref.kind == Kind.SALES}


def test_ten_thousand_tendered_for_2400_raises_the_expected_cash_by_2400(shop, till):
    paid = till.pay(till.sell(beer=4), Payment(tendered=10_000))

    assert paid["change"] == 7_600
    assert shop.report()["cash"]["expected"] == 52_400


def test_a_rentals_goods_are_paid_with_it_by_a_mix_of_methods(shop, till):
    tab, member = till.rental(3000), shop.member("会員A")
    till.sell(beer=1, tea=2, tab_id=tab)
    settle_account(shop.clerk.confirming(), person_id=member, amount=500)

    till.pay(tab, Payment(till.card, 2000), Payment(ACCOUNT, 500, member_id=member), Payment())

    assert legs(shop) == {
        f"cashless {till.card}": 2000,
        "会員A": 500,
        "drawer": 1400,
        "sales": -3600,
        "sales reduced": -300,
    }
    assert sales_legs(shop) == {("rental", 10): 3000, ("goods", 10): 600, ("goods", 8): 300}
    report = shop.report()
    assert [report["sales"][name] for name in ("rentals", "goods", "total")] == [3000, 900, 3900]
    assert report["cashless"][till.card]["expected"] == 2000


@pytest.mark.parametrize(
    ("payments", "code", "saying"),
    [
        ([Payment(tendered=500)], "payment_short", "100 short"),
        ([Payment(amount=300), Payment(amount=299)], "payment_short", "1 short"),
        ([Payment(amount=601)], "overpaid", "1 more"),
        ([Payment(amount=-1), Payment()], "negative", ""),
        ([Payment(), Payment()], "two_rests", ""),
        ([Payment("cheque")], "not_found", "does not take"),
        ([Payment(ACCOUNT)], "member_mismatch", ""),
    ],
)
def test_a_payment_that_does_not_fit_changes_nothing(shop, till, payments, code, saying):
    with refused(code, saying):
        till.sold(*payments, beer=1)

    assert not Tab.objects.exists()
    assert shop.held(DRAWER) == 50_000


def test_a_bill_that_has_grown_since_it_was_shown_is_not_paid(till):
    tab = till.sell(beer=1)
    till.sell(tea=1, tab_id=tab)

    with refused("total_changed", "750"):
        till.pay(tab, total=600)


def test_the_second_terminal_to_take_payment_is_told_who_did(till):
    tab = till.sold(beer=1)

    with refused("already_paid", "受付"):
        till.pay(tab)
    with refused("already_paid"):
        till.sell(tea=1, tab_id=tab)


def test_a_running_rental_takes_goods_but_no_payment(shop, till):
    tab = till.rental(1200, held=True)
    till.sell(beer=1, tab_id=tab)

    with refused("tab_is_held"):
        till.pay(tab)
    with refused("tab_is_held"):
        discard_tab(shop.manager, tab_id=tab, reason="誤り")
    assert open_tabs(shop.house) == []


def test_the_boards_unpaid_tabs_take_two_queries(shop, till, django_assert_num_queries):
    house = shop.house
    for guest in shop.party("AB"):
        till.sell(beer=1, visit_id=guest)

    with django_assert_num_queries(2):
        assert [(one.tab.name, one.total) for one in open_tabs(house)] == [("会員A", 600), ("会員B", 600)]


def test_an_absent_member_spends_only_what_is_kept_for_them(shop, till):
    member = shop.member("会員A")
    settle_account(shop.clerk.confirming(), person_id=member, amount=500)

    with refused("more_than_kept", "500"):
        till.sold(Payment(ACCOUNT, 300, member_id=member), Payment(ACCOUNT, member_id=member), beer=1)


def test_goods_left_for_checkout_are_sold_now_and_settled_then(shop, till):
    guest = shop.arrive("会員A")
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    assert legs(shop) == {"会員A": 600, "sales": -600}
    assert {line.payer for line in lines_of(last_entry(shop))} == {guest}
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    assert [(line.last.label, line.kept) for line in left_for_checkout(visit(guest))] == [("ビール", 2)]

    assert check_out(shop.clerk, visit_id=guest, tokens={"card": 5})["paid"] == 1500 - 1200
    assert shop.held(visit(guest).account) == 0


def test_on_account_goods_come_out_of_the_balance(account_shop):
    guest = account_shop.arrive("会員A")
    before = account_shop.balance_of(guest)

    Till(account_shop).sell(tea=1, visit_id=guest, at_checkout=True)

    assert check_out(account_shop.clerk, visit_id=guest)["paid"] == before - 150


def test_goods_far_beyond_a_guests_deposit_need_a_manager_and_crew_pay_now(shop, till):
    with refused("needs_approval"):
        till.sell(beer=50, visit_id=shop.arrive("会員A"), at_checkout=True)
    with refused("is_crew"):
        till.sell(beer=1, visit_id=crew_in(shop), at_checkout=True)


def test_undoing_a_payment_reopens_the_bill_but_cancels_goods_left_for_checkout(shop, till):
    tab = till.sold(Payment(till.card), beer=1)
    undo(shop)
    assert (till.state(tab), shop.held(Ref(Kind.CASHLESS, till.card))) == ("open", 0)
    till.pay(tab)

    left = till.sell(tea=1, visit_id=shop.arrive("会員A"), at_checkout=True)
    undo(shop)

    assert till.state(left) == "cancelled"
    assert shop.report()["sales"]["goods"] == 600


def test_taking_off_an_old_order_needs_a_manager_and_happens_once(shop, till):
    tab = till.sell(beer=1)
    with later(minutes=6):
        with refused("needs_approval"):
            cancel_item(shop.clerk, item_id=till.item(tab, "beer"))
        with refused("needs_approval"):
            discard_tab(shop.clerk, tab_id=tab, reason="誤り")
        cancel_item(approved(shop), item_id=till.item(tab, "beer"))

    with refused("already_cancelled", "受付"):
        cancel_item(shop.manager, item_id=till.item(tab, "beer"))
    assert till.state(tab) == "cancelled"


def test_an_order_keeps_its_price_and_retired_things_are_refused(shop, till):
    tab = till.sell(beer=1)
    save_menu_item(shop.manager, item_id=till.menu["beer"], name="ビール", price=700)
    retire_menu_item(shop.manager, item_id=till.menu["tea"])
    retire_cashless_method(shop.manager, method_id=till.card)

    with refused("not_found", "menu"):
        till.sell(tea=1)
    with refused("not_found"):
        till.pay(tab, Payment(till.card))
    with refused("name_taken"):
        save_menu_item(shop.manager, name="ﾋﾞｰﾙ", price=1)
    assert till.pay(tab)["total"] == 600


def test_new_tax_rates_begin_with_their_business_day_for_goods_games_and_passes(shop, till):
    set_tax_rates(shop.manager, starts_on=shop.day.date + timedelta(1), standard=12, reduced=5)
    offer = add_offer(shop.manager, kind="pass", name="パック", price=1000, minutes=60)["id"]
    party = shop.party()
    with later(days=1):
        till.sold(beer=1, tea=1)
        assert sales_legs(shop) == {("goods", 10): 600, ("goods", 8): 150}

        next_day(shop)
        till.sold(beer=1, tea=1)
        assert sales_legs(shop) == {("goods", 12): 600, ("goods", 5): 150}
        give_perk(shop.clerk, visit_id=party[0], offer_id=offer)
        assert sales_legs(shop) == {("pass", 12): 1000}
        assert Game.objects.get(pk=shop.start(party)).tax_rate == 12


def test_tax_rates_cannot_change_the_past(shop):
    today = shop.day.date
    with refused("date_out_of_range"):
        set_tax_rates(shop.manager, starts_on=today - timedelta(1), standard=12, reduced=8)
    with refused("above_standard"):
        set_tax_rates(shop.manager, starts_on=today, standard=8, reduced=10)
    rates = set_tax_rates(shop.manager, starts_on=today, standard=12, reduced=8)["id"]
    with refused("in_force"):
        withdraw_tax_rates(shop.manager, rates_id=rates)
