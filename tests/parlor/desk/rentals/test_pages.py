import pytest
from django.test import Client
from django.urls import reverse

from parlor.desk.bookings.timeline import timeline_of
from rules.tariffs import Band, Pack
from tables.models import Booking, Game, Rental, Tariff
from tables.rentals.tariffs import terms_of
from tests.support.rentals import BY_PERSON, NOON, after, at, book, rent, tariff, view

TARIFF = {"name": "セット", "per": "table", "unit_minutes": "３０", "per_hour": "１，２００円"}


@pytest.fixture(autouse=True)
def _at_noon():
    with at(0):
        yield


@pytest.fixture
def desk(shop):
    client = Client(headers={"HX-Request": "true", "Accept-Language": "ja"})
    client.force_login(shop.manager.staff.user, "django.contrib.auth.backends.ModelBackend")
    return client


def row(kind, index, **columns):
    return {f"{kind}.{index}.{name.rstrip('_')}": value for name, value in columns.items()}


def test_the_editor_skips_empty_rows_and_saves_again_what_it_shows(desk):
    rows = row("bands", 0, from_="") | row(
        "bands", 1, from_="22時", to="29:00", per_hour="1600", days=["fri"]
    )
    desk.post(reverse("office:add-tariff"), TARIFF | rows | row("packs", 0, minutes="300", price="4,500"))
    terms = terms_of(Tariff.objects.get())
    assert (terms.bands, terms.packs) == ((Band(1320, 1740, 1600, ("fri",)),), (Pack(300, 4500),))

    url = reverse("office:edit-tariff", args=[Tariff.objects.get().id])
    assert desk.get(url).context["form"].preview()["bill"]["total"] == 4500
    shown = {
        field.name: field.value() for field in desk.get(url).context["form"] if field.value() is not None
    }
    assert desk.post(url, shown).status_code == 302
    assert terms_of(Tariff.objects.get()) == terms


@pytest.mark.parametrize("until", ["22:00", ""])
def test_a_fault_in_a_row_is_shown_at_that_row(desk, until):
    rows = row("bands", 0, from_="") | row("bands", 1, from_="22:00", to=until, per_hour="1600")
    assert list(desk.post(reverse("office:add-tariff"), TARIFF | rows).context["form"].errors) == [
        "bands.1.to"
    ]
    assert not Tariff.objects.exists()


def test_the_example_follows_the_prices_and_names_the_legal_ceiling(desk):
    stay = {
        "example_date": "2026-04-01",
        "example_time": "23:00",
        "example_until": "1:01",
        "per_hour": "3000",
    }
    shown = desk.post(reverse("office:add-tariff"), TARIFF | stay, headers={"Preview": "1"}).text
    assert "7,500" in shown
    assert "全自動卓で税込2,640円" in shown
    assert not Tariff.objects.exists()


def test_tariffs_are_on_the_printed_price_list(desk, shop):
    tariff(shop)
    assert "5時間パック 4,500" in desk.get(reverse("office:print-prices")).text


def test_a_booking_at_25_30_is_in_the_following_night(desk, shop):
    typed = {"name": "見本", "people": 4, "minutes": 60, "weeks": 1}
    desk.post(reverse("rentals:add-booking"), {**typed, "date": "2040/4/4", "time": "２５：３０"})
    assert Booking.objects.get().starts_at == after(13 * 60 + 30)


def test_each_row_of_the_timeline_fills_its_hours_and_shows_every_booking(shop):
    rent(shop)
    booked = [book(shop, start, minutes, confirm=True) for start, minutes in ((67, 15), (82, 98), (700, 600))]
    with at(75):
        timeline = timeline_of(shop.house, NOON.date())
    blocks = timeline.rows[0][1]
    assert {sum(block.span for block in blocks) for _table, blocks in timeline.rows} == {
        4 * len(timeline.hours)
    }
    assert [str(block.booking.id) for block in blocks if block.booking] == booked
    assert blocks[0].rental


@pytest.mark.parametrize("minutes", [61, 66, 74])
def test_a_table_in_use_fills_the_present_quarter_of_the_timeline(shop, minutes):
    rent(shop)
    with at(minutes):
        [block] = [one for one in timeline_of(shop.house, NOON.date()).rows[0][1] if one.rental]
    assert block.span == 5


def test_a_game_that_would_run_into_a_booking_is_confirmed_first(desk, shop):
    book(shop, 20)
    url, seating = reverse("desk:table", args=[shop.tables[0].id]), {"rate": "ten5", "visits": shop.party()}
    assert "12:20から見本商事様の予約があります" in desk.post(url, seating).text
    assert not Game.objects.exists()
    desk.post(url, {**seating, "confirm": "1"})
    assert Game.objects.exists()


def test_a_forgotten_rental_asks_when_they_left(desk, shop):
    url = reverse("rentals:end", args=[rent(shop)])
    with at(100 * 60):
        assert "72時間超過" in desk.get(reverse("desk:floor")).text
        assert "time" in desk.post(url, {"date": "2040-04-04"}).context["form"].errors
        desk.post(url, {"date": "2040-04-04", "time": "1430"})
    assert Rental.objects.get().ended_at == after(150)


def test_a_persons_times_are_the_latest_that_the_clock_showed(desk, shop):
    url = reverse("rentals:renter", args=[rent(shop, terms=BY_PERSON), view(shop).meter.renters[0].id])
    with at(13 * 60):
        desk.post(url, {"price_class": "学生", "joined_at": "23:30", "left_at": "0:30"})
        assert view(shop).meter.bill.shares[0].amount == 300


def test_another_houses_rental_and_booking_are_not_found(desk, account_shop):
    for name, id in (("rental", rent(account_shop)), ("booking", book(account_shop, 600))):
        assert desk.get(reverse(f"rentals:{name}", args=[id])).status_code == 404


def test_an_arriving_group_is_offered_only_free_tables(shop, desk):
    booking, _tariff = book(shop, 240), tariff(shop)
    shop.start(shop.party(), table=1)

    page = desk.get(reverse("rentals:arrive", args=[booking]))

    assert [id for id, _name in page.context["form"].fields["tables"].choices] == [
        shop.tables[0].id,
        shop.tables[2].id,
    ]
    assert "枚数" not in page.text


def test_a_booking_is_found_by_name_and_erased_from_its_sheet(shop, desk):
    booking = book(shop, 240)
    erase = reverse("rentals:erase-contact", args=[booking])
    sheet = reverse("rentals:booking", args=[booking])
    assert sheet in desk.get(reverse("rentals:bookings"), {"q": "見本", "date": "2041-01-01"}).text
    assert erase not in desk.get(sheet).text

    with at(600):
        assert erase in desk.get(sheet).text
        desk.post(erase)

    assert Booking.objects.get().name == "（消去済み）"
