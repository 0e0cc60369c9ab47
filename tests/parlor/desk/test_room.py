"""The dialogs for the whole room."""

import pytest
from django.urls import reverse

from tables.days.closing import close_day
from tables.models import Game, House, Visit
from tables.visits.departure import check_out
from tests.support.room import Salon, seat_everyone
from tests.support.scenes import exact_count
from tests.support.till import Till

pytestmark = pytest.mark.django_db


def shown(dialog):
    return [
        [name.text for name in table.select("li strong")] for table in dialog.page.select(".room-plan .table")
    ]


def seated(salon):
    visits = Visit.objects.order_by("chair")
    return [names for table in salon.tables if (names := [one.name for one in visits.filter(table=table)])]


def test_the_room_is_seated_as_shown_and_a_second_tap_changes_nothing(terminal):
    salon = Salon(guests=9)
    desk = terminal(salon.clerk)
    dialog = desk.dialog("seat-room", seed=5)
    assert shown(dialog) != shown(desk.dialog("seat-room", seed=6))
    assert "抜け番 会員08" in dialog.text
    assert [dialog.submit().is_recorded for _tap in range(2)] == [True, True]
    assert (seated(salon), Game.objects.count()) == (shown(dialog), 2)
    assert desk.dialog("floor").lines(".undo span") == ["席替え・全員ご案内"]


def test_a_plan_comes_back_new_if_a_guest_has_left_meanwhile(terminal):
    salon = Salon(guests=9)
    dialog = terminal(salon.clerk).dialog("seat-room")
    check_out(salon.manager, visit_id=salon.guests[0])
    again = dialog.submit(seat_only=1)
    assert (again.is_recorded, seated(salon)) == (False, [])
    assert again.submit(seat_only=1).is_recorded
    assert (seated(salon), Game.objects.count()) == (shown(again), 0)


def test_too_few_guests_are_told_so(shop, desk):
    shop.party("AB")
    dialog = desk.dialog("seat-room", seed="x")
    assert "人数がそろっていません" in dialog.text
    assert not dialog.submit().is_recorded


def test_checking_all_out_says_who_cannot_leave_and_spares_those_ticked(terminal):
    salon = Salon(guests=6)
    seat_everyone(salon)
    Till(salon).sell(beer=1, visit_id=salon.guests[0])
    dialog = terminal(salon.clerk).dialog("check-out-all")
    assert dialog.lines("[data-blocked] li") == ["会員00 600円のお支払いがあります このあと精算"]
    assert dialog.lines("footer button") == ["5名を退店にする"]
    assert "成績なしで終了します：1番卓" in dialog.text
    assert dialog.preview(staying=salon.guests[5]).lines("#check-out-all-label") == ["4名を退店にする"]

    done = [dialog.submit(staying=salon.guests[5]) for _tap in range(2)]
    assert done[0].events["recorded"]["message"] == "4名が退店しました。 残り1名は個別に精算してください。"
    assert done[1].is_recorded
    assert sorted(one.name for one in Visit.objects.filter(left_at=None)) == ["会員00", "会員05"]
    assert terminal(salon.clerk).dialog("check-out-all").lines("[data-blocked] .button") == ["精算"]


def test_a_guest_who_came_in_meanwhile_is_not_sent_out_unseen(terminal):
    salon = Salon(guests=2)
    dialog = terminal(salon.clerk).dialog("check-out-all")
    salon.arrive("会員Z", [salon.rate])
    again = dialog.submit()
    assert (again.is_recorded, again.lines("footer button")) == (False, ["3名を退店にする"])


def test_a_salon_sees_nothing_of_stakes(terminal):
    salon = Salon(guests=5)
    seat_everyone(salon)
    desk = terminal(salon.clerk)
    dialogs = [
        desk.dialog("floor"),
        desk.dialog("check-in", salon.member("会員Y")),
        desk.dialog("member", salon.member("会員Z")),
        desk.dialog("table", salon.tables[3].id),
        *(desk.dialog(name, visit) for name in ("visit", "seating") for visit in salon.guests[3:]),
    ]
    text = " ".join(dialog.text for dialog in dialogs)
    assert [word for word in ("レート", "預かり", "貸付", "残高", "代走", "出勤") if word in text] == []
    assert dialogs[1].submit().is_recorded


def test_the_players_of_a_game_for_stakes_are_kept_back_in_one_row(shop, desk):
    shop.start(shop.party())
    dialog = desk.dialog("check-out-all")
    assert dialog.lines("[data-blocked] li") == ["会員A / 会員B / 会員C / 会員D 対局が終わっていません 1番卓"]
    assert dialog.lines("footer button[disabled]") == ["退店できる方がいません"]


def test_the_room_is_not_emptied_or_seated_after_a_close_in_between(terminal):
    salon = Salon(guests=4)
    desk = terminal(salon.clerk)
    dialogs = [desk.dialog("check-out-all"), desk.dialog("seat-room")]
    close_day(salon.manager, **exact_count(salon), carry_over=True)
    assert [dialog.submit().is_recorded for dialog in dialogs] == [False, False]
    assert (Visit.objects.filter(left_at=None).count(), Game.objects.count()) == (4, 0)


def test_a_salons_cash_book_leaves_out_games_that_moved_no_money(client):
    salon = Salon(guests=4)
    seat_everyone(salon)
    seat_everyone(salon)
    client.force_login(salon.clerk.staff.user)

    def kinds():
        return {row.entry.kind for row in client.get(reverse("desk:journal")).context["rows"]}

    assert "check_in" in kinds()
    assert "result" not in kinds()
    House.objects.update(switches={"game_fees": True})
    assert "result" in kinds()
