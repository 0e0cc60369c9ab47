import json
import uuid

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from tables.books.lines import DRAWER
from tables.days.blind import set_count_settings
from tables.days.closing import close_day, count_drawer
from tables.models import MenuItem, Receipt, Tab
from tables.rentals.running import end_rental
from tables.sales.paying import Payment
from tables.visits.arrival import check_in
from tables.visits.departure import check_out
from tests.parlor.desk.conftest import Terminal
from tests.support.rentals import BY_PERSON, at, rent
from tests.support.scenes import SCORES, exact_count, member_of, policies
from tests.support.shop import ON_ACCOUNT, Shop
from tests.support.till import Till


@pytest.fixture
def till(shop):
    return Till(shop)


def get(caller, name, /, *args, query=""):
    return Terminal(caller).client.get(reverse(name, args=args) + query)


def send(caller, name, /, *args, query="", **data):
    fields = {key.replace("_", "-", key[-1].isdigit()): value for key, value in data.items()}
    return Terminal(caller).client.post(reverse(name, args=args) + query, {"key": uuid.uuid4().hex, **fields})


def is_recorded(response):
    return "recorded" in json.loads(response.headers.get("HX-Trigger", "{}"))


def test_an_item_tapped_twice_with_one_key_is_sold_once(shop, till):
    for _ in range(2):
        assert is_recorded(send(shop.clerk, "sales:order", till.menu["beer"], key="same"))

    assert [item.amount for item in Tab.objects.get().items.all()] == [600]


def test_cash_is_read_as_people_type_it_and_a_shortfall_keeps_what_was_typed(shop, till):
    tab = till.sell(beer=4)

    short = send(shop.clerk, "sales:pay", tab, method="cash", tendered="２，０００")
    assert "400円不足" in short.text
    assert "２，０００" in short.text
    paid = send(shop.clerk, "sales:pay", tab, method="cash", tendered="１０，０００円")

    assert "7,600" in paid.text
    assert shop.held(DRAWER) == 52_400


def test_an_unknown_member_is_named_as_the_problem(shop, till):
    response = send(shop.clerk, "sales:pay", till.sell(beer=1), method="account", member="99")

    assert "その番号・カードの会員はいません" in response.text


def test_only_the_first_counted_print_is_unmarked_and_an_addressee_stays_text(shop, till):
    send(shop.clerk, "sales:tab-receipt", till.sold(beer=1), addressee="<b>見本</b>")
    receipt = Receipt.objects.get().id

    first, second = (send(shop.clerk, "sales:receipt", receipt).text for _ in range(2))

    assert "is-original" in first
    assert "is-original" not in second + get(shop.clerk, "sales:receipt", receipt).text
    assert "&lt;b&gt;見本&lt;/b&gt; 様" in first


def test_another_houses_bills_and_receipts_are_not_found(shop, till, account_shop):
    tab, guest = till.sold(beer=1), shop.arrive("会員A")
    till.receipt(tab_id=tab)
    receipt = Receipt.objects.get().id
    pages = [
        *((f"sales:{name}", tab) for name in ("bill", "pay", "refund", "discard", "tab-receipt")),
        *(("sales:receipt", receipt), ("sales:erase-addressee", receipt), ("sales:visit-receipt", guest)),
        *(("office:menu-item", till.menu["beer"]), ("office:cashless-method", till.card)),
    ]

    for page in pages:
        assert [get(one.manager, *page).status_code for one in (shop, account_shop)] == [200, 404], page
    assert not is_recorded(send(account_shop.clerk, "sales:order", till.menu["beer"]))
    assert get(account_shop.clerk, "sales:sell", query=f"?tab={tab}").status_code == 404


def test_only_managers_edit_the_menu(shop):
    item = {"name": "カレー", "price": "７００", "tax": "standard"}

    assert send(shop.clerk, "office:add-menu-item", **item).status_code == 403
    assert is_recorded(send(shop.manager, "office:add-menu-item", **item))
    assert MenuItem.objects.get().price == 700


def test_whoever_counts_blind_does_not_see_the_cashless_takings_at_the_close(shop, till):
    set_count_settings(shop.manager, blind="staff")
    till.sold(Payment(till.card), beer=7)
    count = count_drawer(shop.clerk, day_id=shop.day.id, denominations={}, tokens={"card": 0, "basket": 0})

    assert "4,200" in get(shop.manager, "desk:close", count["id"]).text
    assert "4,200" not in get(shop.clerk, "desk:close", count["id"]).text


def test_each_pays_for_their_own_time_and_their_receipt_lists_only_that(shop, till):
    with at(0):
        rental = rent(shop, terms=BY_PERSON, people=3, classes=["学生"])
    with at(60):
        tab = end_rental(shop.clerk, rental_id=rental)["tab"]
        till.sell(beer=1, tea=1, tab_id=tab)
        form = get(shop.clerk, "sales:pay", tab, query="?person").context["form"]
        assert [one.due for one in form.payers] == [550, 650, 650]
        for person in (1, 2, 3):
            assert is_recorded(send(shop.clerk, "sales:pay", tab, query="?person", person=person))

        for share, price in {2: 400, 1: 300, 3: 400}.items():
            lines = till.receipt(tab_id=tab, share=share).lines
            assert {(one.sold.person, one.amount) for one in lines} == {(share, price), (0, 200), (0, 50)}
    assert shop.faults() == []


@pytest.mark.parametrize(("typed", "printed"), [("見本 様", "見本 様"), ("見本商事 御中", "見本商事 御中")])
def test_an_addressee_has_one_title(shop, till, typed, printed):
    till.receipt(tab_id=till.sold(beer=1), addressee=typed)

    page = BeautifulSoup(get(shop.clerk, "sales:receipt", Receipt.objects.get().id).text, "html.parser")
    assert page.select_one(".receipt-addressee").text.strip() == printed


def test_checkout_warns_of_an_earlier_debt_and_not_of_this_visits_fees(db):
    shop = Shop(ON_ACCOUNT).open()
    policies(shop, credit_limit=10_000)
    guests = shop.party(deposit=0)
    shop.finish(shop.start(guests), scores=SCORES)
    loser = min(guests, key=shop.balance_of)
    debt = -shop.balance_of(loser)
    assert debt > 0
    assert "未収金" not in get(shop.clerk, "desk:checkout", loser).text

    check_out(shop.manager, visit_id=loser, keep=True)
    again = check_in(shop.manager.confirming(), member_id=member_of(loser), rates=["ten5"], deposit=0)["id"]
    Till(shop).sell(beer=1, visit_id=again, at_checkout=True)
    assert f"未収金が{debt:,}" in get(shop.clerk, "desk:checkout", again).text


def test_the_daily_report_links_only_managers_to_its_files(shop):
    files = [reverse("office:report-day", args=[shop.day.id, format]) for format in ("csv", "xlsx")]

    assert all(file in get(shop.manager, "desk:report", shop.day.id).text for file in files)
    assert not any(file in get(shop.clerk, "desk:report", shop.day.id).text for file in files)


def test_a_terminals_shortfall_heads_the_daily_report_though_the_drawer_is_right(shop, till):
    till.sold(Payment(till.card), beer=1)
    day = shop.day.id
    close_day(shop.manager, **exact_count(shop), cashless={str(till.card): 500}, note="端末を確認")

    headline = get(shop.manager, "desk:report", day).text.partition("</dl>")[0]
    assert "−100" in headline


@pytest.mark.parametrize("page", ["desk:board", "office:dashboard"])
def test_both_faces_carry_the_styles_of_the_payment_sheet_that_opens_over_them(shop, client, page):
    client.force_login(shop.owner.staff.user)

    assert "parlor/sales.css" in client.get(reverse(page)).text
