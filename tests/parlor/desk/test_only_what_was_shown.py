"""A tap does what its screen showed, and no more."""

from datetime import timedelta

import pytest
from django.urls import reverse

from tables.books.lines import DRAWER
from tables.core import clock
from tables.core.errors import NeedsConfirmation
from tables.houses.staffing import add_staff
from tables.models import Item, Seat, Visit
from tables.sales.guest_bill import left_for_checkout
from tables.seating import moves
from tables.setup.features import set_features
from tables.visits.crew import clock_in
from tables.visits.departure import check_out
from tables.writing.path import Caller
from tests.support.pages import Dialog
from tests.support.till import Till


def left(visit):
    return [(line.last.label, line.kept) for line in left_for_checkout(Visit.objects.get(pk=visit))]


def take_off_first_line(desk, visit, key):
    menu = Dialog(desk, desk.client.get(reverse("sales:sell"), {"visit": visit}))
    action = menu.page.select_one("form[id^=take-off]")["action"]
    for _resend in range(2):
        assert Dialog(desk, desk.client.post(action, {"key": key})).is_recorded


def test_minus_takes_one_item_off_a_sale_of_several(shop, desk):
    till, visit = Till(shop), shop.arrive("A")
    till.sell(beer=1, visit_id=visit, at_checkout=True)
    till.sell(beer=2, tea=1, visit_id=visit, at_checkout=True)
    drawer, (beer, tea) = shop.held(DRAWER), left(visit)
    for kept in (2, 1, 0):
        take_off_first_line(desk, visit, f"key-{kept}")
        assert left(visit) == ([(beer[0], kept), tea] if kept else [tea])
    assert shop.held(DRAWER) == drawer


def test_minus_takes_one_item_off_an_unpaid_line_of_several(shop, desk):
    till = Till(shop)
    tab = till.sell(beer=3)
    take_back = reverse("sales:take-back", args=[till.item(tab, "beer")])
    for key, total in [("a", "1,200円"), ("a", "1,200円"), ("b", "600円")]:
        assert Dialog(desk, desk.client.post(take_back, {"key": key})).lines("tfoot td")[0] == total
    assert [item.quantity for item in Item.objects.exclude(cancelled_at=None)] == [1, 1]
    assert till.pay(tab)["total"] == 600
    assert shop.faults() == []


def test_crew_of_one_name_are_told_apart_by_when_they_clocked_in(shop, desk):
    shifts = []
    for minute in (0, 25):
        hired = add_staff(shop.owner, name="佐藤", role="staff")["id"]
        with clock.set_to(clock.now() + timedelta(minutes=minute)):
            shifts.append(clock_in(shop.clerk, staff_id=hired)["id"])
    board = desk.dialog("floor").text
    assert ("佐藤 20:00〜" in board, "佐藤 20:25〜" in board) == (True, True)
    shop.start([*shifts, *shop.party("AB")])
    assert desk.dialog("floor").lines(".chair.crew .given") == ["20:00〜", "20:25〜"]


def test_a_huge_checkout_asks_even_if_the_running_balance_is_unknown(shop):
    party = shop.party()
    shop.finish(shop.start(party), top=0)
    assert shop.balance_of(party[0]) is None
    with pytest.raises(NeedsConfirmation, match="お渡ししたのは"):
        check_out(shop.clerk, visit_id=party[0], tokens={"card": 200})
    assert check_out(shop.clerk, visit_id=party[0], tokens={"card": 20})["paid"] == 6000


def test_minus_is_refused_once_the_guest_has_checked_out(shop, desk):
    till, visit = Till(shop), shop.arrive("A")
    tab = till.sell(tea=2, visit_id=visit, at_checkout=True)
    check_out(shop.clerk, visit_id=visit, tokens={"card": 9})
    answer = Dialog(desk, desk.client.post(reverse("sales:take-back", args=[till.item(tab, "tea")])))
    assert "精算済み" in answer.text
    assert [kept for _label, kept in left(visit)] == [2]


def test_the_next_game_does_not_start_with_a_player_who_was_not_shown(shop, desk):
    party = shop.party()
    game, newcomer = shop.start(party), shop.arrive("E")
    form = desk.dialog("result", game)
    moves.set_intent(shop.clerk, visit_id=party[0], intent=Visit.Intent.LAST)
    moves.seat_visit(shop.clerk, visit_id=newcomer, table_id=shop.tables[0].id)
    form = form.submit(top=1, next="1")
    assert not form.is_recorded
    assert "次のゲームからEさんが入ります" in form.text
    assert form.submit(next="1").is_recorded
    assert Seat.objects.filter(is_running=True, player=newcomer).exists()


@pytest.mark.parametrize(
    ("warning", "is_covered"),
    [("160,000 goes out.", True), ("Two\nlines", True), ("60,000 goes out.", False), ("Two\nline", False)],
)
def test_a_confirmation_covers_whole_lines(shop, warning, is_covered):
    caller = Caller(shop.clerk.staff, confirmed=True, warnings_seen="160,000 goes out.\nTwo\nlines")
    assert caller.has_confirmed(warning) == is_covered


def test_a_deposit_is_not_dropped_unseen_when_deposits_are_switched_off(account_shop, terminal):
    shop = account_shop
    form = terminal(shop.clerk).dialog("check-in", shop.member("A", age_checked=True))
    set_features(shop.owner, switches={"deposits": False})

    form = form.submit(rates=["ten5"], deposit=5000)
    assert (form.is_recorded, Visit.objects.count()) == (False, 0)
    assert "受け渡しはありません" in form.text
    assert form.submit().is_recorded
