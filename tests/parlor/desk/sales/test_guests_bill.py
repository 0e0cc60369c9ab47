"""What the desk shows and takes of what a guest owes."""

import pytest

from tables.books.lines import DRAWER
from tables.books.payments import Payment
from tables.rentals.running import start_rental
from tables.rentals.tariffs import tariffs_of
from tables.visits.arrival import check_in
from tables.visits.departure import check_out
from tests.support.salon import Salon
from tests.support.scenes import later, legs, member_of
from tests.support.shown import Shown
from tests.support.till import Till


@pytest.fixture
def salon(db):
    return Salon(fee=0, kind="salon").open()


def test_a_salon_calls_a_plan_left_for_checkout_unpaid(salon):
    shown = Shown(salon.clerk, "desk:visit", salon.come(salon.member("A"), plan_id=salon.half))

    assert shown.sheet.lines(".visit-figures")[0].replace(" ", "").endswith("未会計1,000円")
    assert shown.sheet.lines(".statement tr")[-1].endswith("販売 半日 1,000円")
    assert "残高" not in shown.text


def test_the_statement_of_a_guest_with_cards_says_which_sales_are_paid(shop):
    till, guest = Till(shop), shop.arrive("会員A")
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    till.sold(tea=1, visit_id=guest)
    rows = Shown(shop.clerk, "desk:visit", guest).sheet.lines(".statement tr")[1:]
    assert [row.split()[-2:] for row in rows] == [["精算時に支払い", "600円"], ["会計済み", "150円"]]


def test_a_checkout_discounts_one_line_which_may_be_the_time_so_far(salon):
    till, guest = Till(salon), salon.come(salon.member("A"), plan_id=salon.hourly())
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    with later(minutes=45):
        form = Shown(salon.clerk, "desk:checkout", guest)
        lines = {one.text: one["value"] for one in form.sheet.page.select("[name=line] option")}

        form.send(line=lines["時間制 200円"], discount="50", discount_unit="percent", reason="初回")

    assert legs(salon) == {"drawer": 700, "discounts": 100, "A": -800}


def test_a_check_in_takes_a_debt_by_card(salon):
    till, member = Till(salon), salon.member("A", age_checked=True)
    check_out(salon.clerk, visit_id=salon.come(member, plan_id=salon.half), keep=True)

    Shown(salon.clerk, "desk:check-in", member).send(repay="1000", repay_method=till.card, plan="none")

    assert legs(salon, "account_payment") == {f"cashless {till.card}": 1000, "A": -1000}


def test_the_board_counts_a_group_among_the_guests(salon):
    salon.come(salon.member("A"), plan_id=salon.hourly())
    start_rental(salon.clerk, table_id=salon.tables[0].id, tariff_id=tariffs_of(salon.house)[0].id, people=4)

    assert Shown(salon.clerk, "desk:board").sheet.lines(".tally strong")[1:3] == ["5", "5"]


def test_a_plan_that_is_paid_at_another_time_never_looks_free(salon):
    member = salon.member("A")
    for way, words in (("till", "次の画面で会計"), ("later", "退店時に会計")):
        shown = Shown(salon.clerk, "desk:check-in", member, query=f"?fill-pay={way}")
        assert f"{words}1,000円" in "".join(shown.sheet.lines("[data-handover] li")).replace(" ", "")

    guest = salon.come(member, plan_id=salon.half, payments=[Payment()])

    lines = Shown(salon.clerk, "desk:visit", guest).sheet.lines(".statement tr")
    assert lines[-1].endswith("販売 半日 会計済み 1,000円")


def test_todays_drink_is_unpaid_and_only_an_earlier_one_is_a_debt(shop):
    till, guest = Till(shop), shop.arrive("会員A")
    till.sell(beer=1, visit_id=guest, at_checkout=True)
    shown = Shown(shop.clerk, "desk:visit", guest)
    assert shown.sheet.lines(".visit-figures")[0].replace(" ", "").endswith("未会計600円")
    assert shown.sheet.lines(".notice.warning") == []
    assert "未収" not in Shown(shop.clerk, "desk:member", member_of(guest)).text

    check_out(shop.clerk, visit_id=guest, keep=True)
    again = check_in(shop.clerk, member_id=member_of(guest), rates=["ten5"])["id"]
    till.sell(tea=1, visit_id=again, at_checkout=True)
    shown = Shown(shop.clerk, "desk:visit", again)
    assert shown.sheet.lines(".visit-figures")[0].replace(" ", "").endswith("未会計150円")
    assert shown.sheet.lines(".notice.warning") == ["未収金が600円あります。"]


def ticks(shown, name):
    return {box.parent.text.strip(): box["value"] for box in shown.sheet.page.select(f"[name={name}]")}


def test_a_bill_offers_the_payers_debt_and_a_second_tap_pays_nothing_more(salon):
    till, member = Till(salon), salon.member("A", age_checked=True)
    check_out(salon.clerk, visit_id=salon.come(member, plan_id=salon.half), keep=True)
    guest, held = salon.come(member, plan_id=salon.half), salon.held(DRAWER)
    tea, beer = till.sell(tea=1, visit_id=guest), till.sell(beer=1, visit_id=guest)
    form = Shown(salon.clerk, "sales:pay", tea)
    own = ticks(form, "own")
    assert list(own) == ["これまでの未収分 · 1,000円", "ビール · 600円"]

    for _tap in range(2):
        assert form.sheet.submit(own=list(own.values())).is_recorded

    assert (salon.held(DRAWER) - held, till.state(beer)) == (1750, "paid")
    assert check_out(salon.clerk, visit_id=guest)["paid"] == -1000


def test_a_ticked_bill_that_has_changed_comes_back_at_its_new_sum(shop):
    till = Till(shop)
    tea, beer = till.sell(tea=1), till.sell(beer=1)
    form = Shown(shop.clerk, "sales:pay", tea)
    ticked = list(ticks(form, "others").values())
    till.sell(beer=1, tab_id=beer)

    assert not form.send(others=ticked).is_recorded
    assert "1,350" in form.sheet.lines("#till-sum")[0]
    assert form.send().is_recorded
    assert (till.state(tea), till.state(beer)) == ("paid", "paid")


def test_a_repayment_takes_a_tab_with_it(salon):
    till, member = Till(salon), salon.member("A", age_checked=True)
    check_out(salon.clerk, visit_id=salon.come(member, plan_id=salon.half), keep=True)
    beer, held = till.sell(beer=1), salon.held(DRAWER)
    form = Shown(salon.clerk, "desk:account", member)

    sent = form.send(others=list(ticks(form, "others").values()))

    assert "1,600" in sent.events["recorded"]["message"]
    assert (salon.held(DRAWER) - held, till.state(beer)) == (1600, "paid")
