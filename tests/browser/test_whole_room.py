"""The whole room's dialogs, while another terminal changes the room."""

import pytest
from playwright.sync_api import expect

from tables.models import Game, Visit
from tests.browser.desk import Desk
from tests.support.room import Salon, seat_everyone


@pytest.mark.parametrize("opener", ["席替え", "全員退店"])
def test_a_changed_room_is_shown_first_then_a_double_tap_acts_once_and_is_undone(new_page, opener):
    salon = Salon(guests=24, tables=6)
    seat_everyone(salon)
    desk = Desk(new_page(390, 844))
    button = desk.dialog.locator("footer .primary")
    desk.press(opener, desk.page)
    expect(button).to_be_visible()

    running = set(seat_everyone(salon, seed=1)["started_games"])
    seats = set(Visit.objects.values_list("id", "table", "chair", "left_at"))
    button.click()
    expect(desk.dialog.locator("[data-refreshed]")).to_be_in_viewport()
    assert Game.objects.filter(state=Game.State.FINISHED).count() == 6

    earlier_undo = desk.page.locator("form.undo").get_attribute("action")
    button.dblclick()
    expect(desk.dialog).to_be_hidden()
    assert Game.objects.filter(state=Game.State.FINISHED).count() == 12

    expect(desk.page.locator("form.undo")).not_to_have_attribute("action", earlier_undo)
    desk.press("元に戻す", desk.page)
    desk.says("元に戻しました")
    assert {str(game.id) for game in Game.objects.filter(state=Game.State.RUNNING)} == running
    assert set(Visit.objects.values_list("id", "table", "chair", "left_at")) == seats
    assert salon.faults() == []
