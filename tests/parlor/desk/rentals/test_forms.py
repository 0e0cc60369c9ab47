"""The forms of rentals and bookings act on what they showed, at any time of night."""

import re

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from rules.tariffs import Band, Per, Terms
from tables.bookings import diary
from tables.models import Booking, Rental, Tariff
from tables.rentals import people, running
from tables.rentals.tariffs import edit_tariff, terms_of
from tests.parlor.desk.conftest import Terminal
from tests.support.pages import values_of
from tests.support.rentals import BY_PERSON, after, at, book, details, rent, tariff
from tests.support.shown import Shown

MIDNIGHT = 12 * 60


@pytest.fixture(autouse=True)
def _at_noon():
    with at(0):
        yield


def ending(shop, rental):
    return Shown(shop.clerk, "rentals:end", rental)


def charged():
    return sum(item.amount for item in Rental.objects.get().tab.items.all())


def test_a_rental_ends_at_the_minute_that_was_shown_though_a_unit_has_begun_since(shop):
    rental = rent(shop)
    with at(120.9):
        form = ending(shop, rental)
    assert "2,400" in form.text
    with at(122):
        assert ["2,400" in form.sheet.submit().lines("#till-sum")[0] for _tap in range(2)] == [True] * 2
    assert (Rental.objects.get().ended_at, charged()) == (after(120), 2400)


@pytest.mark.parametrize(("minutes", "total"), [(115, 2400), (140, None)])
def test_a_sheet_left_open_comes_back_only_if_the_charge_has_grown(shop, minutes, total):
    rental = rent(shop)
    with at(100):
        form = ending(shop, rental)
    with at(minutes):
        form.send()
        if total is None:
            assert (charged(), "セット料金が3,000円になりました" in form.text) == (0, True)
            form.send()
    assert (Rental.objects.get().ended_at, charged()) == (after(minutes), total or 3000)


@pytest.mark.parametrize("page", ["end", "withdraw"])
def test_a_charge_that_another_terminal_changed_is_shown_first(shop, page):
    rental = rent(shop, terms=BY_PERSON)
    form = Shown(shop.clerk, f"rentals:{page}", rental)
    people.join_rental(shop.manager, rental_id=rental)

    form.send()
    assert (form.is_refreshed, Rental.objects.get().state) == (True, "running")
    form.send()
    assert Rental.objects.get().state != "running"


@pytest.mark.parametrize("opened", [-2, 10], ids=["opened before midnight", "opened after"])
@pytest.mark.parametrize(("typed", "minutes"), [("23:50", -10), ("24:05", 5), ("0:05", 5), ("２４０５", 5)])
def test_just_after_midnight_a_rental_is_ended_at_the_time_that_staff_mean(shop, opened, typed, minutes):
    rental = rent(shop)
    with at(MIDNIGHT + opened):
        form = ending(shop, rental)
    with at(MIDNIGHT + 10):
        form.send(time=typed)
    assert Rental.objects.get().ended_at == after(MIDNIGHT + minutes)


def test_an_end_that_has_not_come_is_not_taken_for_yesterday(shop):
    rental = rent(shop)
    with at(26 * 60):
        assert ending(shop, rental).send(time="14:30").lines("#id_time_error")


@pytest.mark.parametrize(("started", "typed", "meant"), [(5, "23:50", -10), (5, "24:01", 1), (-5, "0:03", 3)])
def test_a_start_is_corrected_across_midnight(shop, started, typed, meant):
    with at(MIDNIGHT + started):
        rental = rent(shop)
    with at(MIDNIGHT + 30):
        Shown(shop.clerk, "rentals:start-time", rental).send(time=typed)
    assert Rental.objects.get().started_at == after(MIDNIGHT + meant)


def test_a_start_that_lies_a_year_ahead_is_flagged_and_corrected_to_today(shop):
    with at(365 * 24 * 60):
        rental = rent(shop)
    assert "開始時刻を確認" in Terminal(shop.clerk).open("floor").text
    assert "現在時刻より後" in ending(shop, rental).text

    Shown(shop.clerk, "rentals:start-time", rental).send(time="11:00")
    ending(shop, rental).send()

    assert charged() == 1200


def test_a_booking_saved_late_keeps_another_terminals_time_and_its_own_typing(shop):
    booking = book(shop, 60)
    form = Shown(shop.clerk, "rentals:edit-booking", booking)
    diary.edit_booking(shop.manager, booking_id=booking, details=details(shop, 90))

    form.send(people="3")
    assert form.is_refreshed
    form.send()

    assert Booking.objects.values_list("starts_at", "people").get() == (after(90), 3)


def test_a_new_booking_does_not_come_back_because_midnight_has_passed(shop):
    form = Shown(shop.clerk, "rentals:add-booking")
    with at(MIDNIGHT + 1):
        form.send(name="見本", time="25:00")
    assert Booking.objects.get().starts_at == after(MIDNIGHT + 60)


def test_a_tariff_saved_late_keeps_the_bands_that_were_added_meanwhile(shop):
    tariff_id, bands = tariff(shop), tuple(Band(hour * 60, 29 * 60, 900, ("fri",)) for hour in range(18, 26))
    client, url = Terminal(shop.manager).client, reverse("office:edit-tariff", args=[tariff_id])

    def values(page):
        return values_of(BeautifulSoup(page.text, "html.parser").select_one(".tariff-editor"))

    typed = values(client.get(url)) | {"per_hour": "1300"}
    edit_tariff(shop.owner, tariff_id=tariff_id, name="セット", terms=Terms(Per.TABLE, 30, 1200, bands))

    again = client.post(url, typed)
    assert "data-refreshed" in again.text
    client.post(url, values(again))

    assert terms_of(Tariff.objects.get()) == Terms(Per.TABLE, 30, 1300, bands)


def test_bands_are_worded_as_they_bill(shop):
    tariff(shop, Terms(Per.TABLE, 30, 1200, (Band(1320, 1740, 1, ("fri",)), Band(1320, 300, 2, ("sat",)))))
    listed = Terminal(shop.manager).client.get(reverse("office:tariffs")).text
    assert re.findall(r"<li>([金土] [\d:–・]*\d)", listed) == ["金 22:00–29:00", "土 0:00–5:00・22:00–24:00"]


def test_ending_a_rental_that_a_colleague_has_ended_says_who(shop):
    rental = rent(shop)
    form = ending(shop, rental)
    running.end_rental(shop.manager, rental_id=rental)
    assert "店長がすでに終了" in form.send().text


def test_a_start_moved_to_the_day_before_asks_first(shop):
    form = Shown(shop.clerk, "rentals:start-time", rent(shop))
    assert "24時間早く" in form.send(date="2040-04-03").text
    assert Rental.objects.get().started_at == after(0)
    form.send()
    assert Rental.objects.get().started_at == after(-24 * 60)
