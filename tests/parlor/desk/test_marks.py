"""A form acts on what it showed."""

import pytest
from django.db import connection
from django.urls import reverse

from rules.outcome import Outcome, Yakuman
from tables.days.blind import set_count_settings
from tables.games.gifts import pay_gift
from tables.games.results import record_result
from tables.games.substitutes import hand_over_seat
from tables.journal.reversals import reverse_entry
from tables.models import Game
from tables.writing.blind_counts import settings_of
from tests.rules.entries import draw
from tests.support.pages import Dialog
from tests.support.score_sheets import Keeper


@pytest.fixture
def settings_form(shop, terminal):
    office = terminal(shop.manager)
    return Dialog(office, office.client.get(reverse("office:count-settings")))


def test_a_late_save_keeps_the_typing_and_the_other_terminals_change(shop, settings_form):
    set_count_settings(shop.owner, blind="staff", tolerance=700)
    again = settings_form.submit(tolerance="１,０００")
    assert not again.is_recorded
    assert (again.values()["blind"], again.values()["tolerance"]) == ("staff", "１,０００")
    assert again.submit().is_recorded
    assert (settings_of(shop.house).blind, settings_of(shop.house).tolerance) == ("staff", 1000)


def test_a_change_elsewhere_in_the_house_does_not_bring_a_form_back(shop, settings_form):
    shop.party()
    assert settings_form.submit(tolerance=500).is_recorded


def test_a_form_sent_twice_is_not_taken_for_a_stale_one(settings_form):
    assert [settings_form.submit(tolerance=500).is_recorded for _tap in range(2)] == [True, True]


def test_a_mistake_in_between_does_not_pass_for_having_seen_the_change(shop, settings_form):
    mistaken = settings_form.submit(tolerance="千")
    set_count_settings(shop.owner, blind="staff")
    assert "ほかの画面で" in mistaken.submit(tolerance=1000).text


def test_a_write_between_reading_the_form_and_taking_the_lock_is_noticed(shop, settings_form):
    others = [lambda: set_count_settings(shop.owner, blind="staff")]

    def overtake(execute, sql, *more):
        if sql.startswith("SAVEPOINT") and others:
            others.pop()()
        return execute(sql, *more)

    with connection.execute_wrapper(overtake):
        again = settings_form.submit(tolerance=500)
    assert (others, again.is_recorded, again.values()["blind"]) == ([], False, "staff")


def test_a_result_comes_back_when_a_seat_was_handed_over(shop, desk):
    party = shop.party("ABCDE")
    form = desk.dialog("result", shop.start(party[:4]))
    hand_over_seat(shop.clerk, visit_id=party[0], to_visit_id=party[4], takes_result=True, takes_fee=True)
    again = form.submit(top=0)
    assert (again.is_recorded, "会員E" in again.text) == (False, True)


def test_a_result_comes_back_only_if_its_last_preview_showed_other_figures(shop, desk):
    game = shop.start(shop.party())
    form = desk.dialog("result", game)

    def previewed():
        return form.preview(top=0).page.select_one("[name=previewed]")["value"]

    gift = pay_gift(shop.clerk, game_id=game, yakuman=Yakuman(0))
    with_gift = previewed()
    reverse_entry(shop.manager, entry_id=gift["entry"], reason="誤り")
    assert form.submit(top=0, previewed=with_gift).lines("[data-refreshed]")
    assert form.submit(top=0, previewed=previewed()).is_recorded


def test_a_result_that_another_terminal_recorded_says_who_did(shop, desk):
    game = shop.start(shop.party())
    form = desk.dialog("result", game)
    record_result(shop.manager, game_id=game, outcome=Outcome(top=1))
    assert "店長" in form.submit(top=0).text


def test_the_scores_of_a_sheet_that_was_left_off_are_booked_only_when_asked_for(shop, desk):
    keeper = Keeper(shop).seat()
    keeper.note(draw(1))
    assert desk.dialog("result", keeper.id, sheet=1).values()["value-1"] == "280"

    assert desk.dialog("result", keeper.id).submit(top=3).is_recorded
    seats = Game.objects.get().seats.all()
    assert [(seat.score, seat.fee) for seat in seats] == [(None, 300)] * 3 + [(None, 400)]
