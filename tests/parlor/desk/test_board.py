"""What the board flags, and its one-tap actions."""

import json
from datetime import timedelta

from bs4 import BeautifulSoup
from django.conf import settings
from django.urls import reverse

from tables.core import clock
from tables.days.drawer import move_to_safe
from tables.kiosks.calls import call_staff
from tables.kiosks.devices import caller_for
from tables.members.register import MemberDetails, edit_member
from tables.models import Visit
from tables.seating.moves import seat_table, set_away, set_intent
from tables.setup.founding import rules_without_money
from tables.visits.funds import top_up
from tests.support.kiosks import paired
from tests.support.rentals import rent
from tests.support.shop import Shop
from tests.support.till import Till


def events(desk, address, key):
    return list(json.loads(desk.client.post(address, {"key": key}).headers["HX-Trigger"]))


def test_a_drawer_below_zero_is_flagged_to_a_manager_alone(shop, terminal, desk):
    manager = terminal(shop.manager)
    assert "マイナス" not in manager.open("floor").text
    move_to_safe(shop.manager.confirming(), amount=300_000)
    assert "250,000円のマイナス" in manager.open("floor").text
    assert "マイナス" not in desk.open("floor").text
    move_to_safe(shop.manager, amount=-250_000)
    assert "マイナス" not in manager.open("floor").text


def test_calls_are_sent_again_only_after_a_change_and_only_in_their_house(shop, account_shop, terminal, desk):
    kiosk = caller_for(paired(shop))
    seen = desk.open("calls").context["version"]
    assert desk.open("calls", seen=seen).status_code == 204
    call_staff(kiosk)
    assert "スタッフ呼び出し" in desk.open("calls", seen=seen).text
    assert "スタッフ呼び出し" not in terminal(account_shop.clerk).open("calls").text


def test_a_suggested_seat_is_not_taken_at_another_rate(shop, desk):
    *sitters, last = shop.party(rates=["ten5", "pin"])
    seating = {"table_id": shop.tables[0].id, "visit_ids": sitters}
    seat_table(shop.clerk, **seating, rate="ten5")
    suggested = BeautifulSoup(desk.open("floor").text, "html.parser").select_one("form.idea")["action"]
    seat_table(shop.clerk, **seating, rate="pin")
    assert events(desk, suggested, "first") == ["refused"]
    assert Visit.objects.get(pk=last).table is None
    seat_table(shop.clerk, **seating, rate="ten5")
    assert events(desk, suggested, "second") == ["recorded"]


def test_a_table_is_moved_only_with_the_people_that_it_showed(shop, desk):
    first, second = shop.party("AB")
    seat_table(shop.clerk, table_id=shop.tables[0].id, visit_ids=[second], rate="ten5")
    address = reverse("desk:move-table", args=[table.id for table in shop.tables[:2]])
    assert events(desk, f"{address}?sitters={first},", "first") == ["refused"]
    assert [events(desk, f"{address}?sitters={second},", "second") for _ in range(2)] == [["recorded"]] * 2


def test_an_undo_says_what_goes_back(shop, desk):
    top_up(shop.clerk, visit_id=shop.arrive("会員A"), tokens={"card": 10})
    address = BeautifulSoup(desk.open("floor").text, "html.parser").select_one("form.undo")["action"]
    said = json.loads(desk.client.post(address).headers["HX-Trigger"])["recorded"]["message"]
    assert ("3,000" in said, "カード10枚" in said) == (True, True)


def test_the_strip_lists_what_needs_attention_most_pressing_first(shop, desk):
    assert desk.dialog("floor").lines(".attention-items > *") == ["対応が必要なものはありません"]
    party, till = shop.party(), Till(shop)
    shop.start(party)
    till.sell(tea=1, visit_id=party[0])
    till.rental(4000)
    set_intent(shop.clerk, visit_id=party[1], intent="last")
    call_staff(caller_for(paired(shop)))
    strip = desk.dialog("floor").lines(".attention :is(.call, .need) strong")
    assert strip == ["スタッフ呼び出し", "未会計 4,000円", "卓割れ注意", "未会計 150円"]

    for visit in party[1:]:
        till.sell(beer=1, visit_id=visit)
    assert desk.dialog("floor").lines(".need.info") == ["未会計 1,950円 伝票4件"]


def test_each_rate_has_a_colour_and_a_mark_and_free_tables_are_set_apart(shop, desk):
    shop.start(shop.party(["山田 太郎", "B", "C", "D"], ["ten3"]), "ten3", table=1)
    shop.start(shop.party("EFGH", ["pin"]), "pin", table=2)
    board = desk.dialog("floor")
    assert [table["class"][1] for table in board.page.select(".table")] == ["green", "rose"]
    assert board.lines(".table-kind") == ["● 点3", "▲ 点ピン"]
    assert (board.lines(".chair .name")[0], board.lines(".chair .given")[0]) == ("会員山田", "太郎")
    assert board.lines(".free-table") == ["1番卓 空き卓"]


def test_a_table_that_has_been_drawn_follows_its_people_the_clock_and_the_language(shop, desk):
    first, second, third, _ = party = shop.party()
    shop.start(party)
    assert desk.dialog("floor").lines(".chair") == ["会員A 東", "会員B 南", "会員C 西", "会員D 北"]
    edit_member(shop.clerk, member_id=Visit.objects.get(pk=first).member_id, details=MemberDetails("山田"))
    set_away(shop.clerk, visit_id=second, away=True)
    set_intent(shop.clerk, visit_id=third, intent="last")
    board = desk.dialog("floor")
    assert board.lines(".chair") == ["山田 東", "会員B 離席 南", "会員C ラス半 西", "会員D 北"]
    assert board.page.select_one(".table progress")["value"] == "0"
    with clock.set_to(clock.now() + timedelta(minutes=7)):
        assert desk.dialog("floor").page.select_one(".table progress")["value"] == "7"
    desk.client.cookies[settings.LANGUAGE_COOKIE_NAME] = "en"
    assert desk.dialog("floor").lines(".chair")[1:3] == ["会員B Away S", "会員C Last game W"]


def test_a_guest_in_a_game_has_four_actions_and_is_told_why_they_cannot_check_out(shop, desk):
    party = shop.party()
    game = shop.start(party)
    dialog = desk.dialog("visit", party[0])
    assert len(dialog.lines(".action")) == 4
    assert dialog.lines(".action[disabled]") == ["精算 対局中です。終了後にできます"]
    shop.finish(game, top=0)
    assert desk.dialog("visit", party[0]).lines("a.action.primary") == ["精算"]


def test_a_rental_shop_starts_from_its_free_tables(db, terminal):
    shop = Shop(rules_without_money(), kind="rental").open()
    rent(shop)
    desk = terminal(shop.clerk)
    board = desk.dialog("floor")
    assert board.lines(".main-action") == ["セットで貸す"]
    assert [word for word in ("来店受付", "席替え", "出勤") if word in board.text] == []
    assert board.page.select_one(".free-table a")["href"] == reverse(
        "rentals:start", args=[shop.tables[1].id]
    )
    assert desk.dialog("choose-table").lines(".action") == ["2番卓", "3番卓"]
