from datetime import date

from django.urls import reverse

from tables.days.closing import close_day
from tables.days.floats import standing_float
from tables.days.opening import open_day
from tests.support.scenes import exact_count, later


def test_a_second_day_on_one_date_asks_at_the_desk(shop, desk):
    close_day(shop.clerk, **exact_count(shop))
    typed = {"float": "50000", "date": "2026-04-01"}

    assert "2026-04-01の営業はすでに締めています" in desk.refused("open", data=typed)
    desk.record("open", data=typed, confirm="1")

    assert (shop.day.date, shop.day.number) == (date(2026, 4, 1), 2)


def test_the_next_date_asks_nothing(shop, desk):
    close_day(shop.clerk, **exact_count(shop))
    with later(days=1):
        desk.record("open", float="50000", date="2026-04-02")
    assert shop.day.is_open


def test_the_float_is_corrected_from_the_register(shop, desk):
    assert reverse("desk:correct-float") in desk.open("journal").text
    assert "帳簿では50,000円です" in desk.open("correct-float").text

    desk.record("correct-float", float="６０，０００")

    assert standing_float(shop.day) == 60_000


def test_between_days_there_is_nothing_to_correct(shop, desk):
    close_day(shop.clerk, **exact_count(shop))

    assert "<form" not in desk.open("correct-float").text
    assert "すべて順番どおり" in desk.open("correct-date").text


def test_the_board_and_the_dashboard_point_out_a_day_dated_ahead_until_it_is_corrected(shop, terminal):
    def notices():
        pages = (manager.open("board"), manager.client.get("/office/", follow=True))
        return [reverse("desk:correct-date") in page.text for page in pages]

    manager = terminal(shop.manager)
    assert notices() == [False, False]
    close_day(shop.clerk, **exact_count(shop))
    with later(days=365):
        open_day(shop.clerk.confirming(), float=0)
    assert notices() == [True, True]

    manager.record("correct-date", day_id=str(shop.day.id), date="2026/4/1")

    assert notices() == [False, False]
    assert "営業日の日付訂正" in manager.open("journal").text


def test_the_board_says_when_the_clock_jumps_during_the_day(shop, desk):
    for jump in ({"days": 365}, {"days": -365}, {"hours": -9}):
        with later(**jump):
            assert "時計が大きくずれました" in desk.open("board").text
    with later(hours=30):
        assert "時計" not in desk.open("board").text
