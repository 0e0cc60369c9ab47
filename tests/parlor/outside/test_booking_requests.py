"""Guests ask for a booking at the public address, and staff answer."""

import pytest
from django.urls import reverse

from tables.bookings import attendees, diary, requests, sessions
from tables.models import Attendee, Booking, BookingRequest, House
from tables.outside.access import access_of, set_outside_access
from tests.parlor.outside.test_office import in_the_shop
from tests.support.outside import HOST, outside_client
from tests.support.rentals import after, at, book, refused

ASKED = {
    "date": "2040/4/5",
    "time": "18:00",
    "minutes": 180,
    "people": "８",
    "name": "見本会",
    "nonce": "a" * 32,
}
ASKED["phone"] = "０９０ー１１１１ー２２２２"


@pytest.fixture(autouse=True)
def path(public_shop):
    with at(0):
        set_outside_access(public_shop.owner, takes_requests=True)
        yield f"/book/{access_of(public_shop.house_id).page_code}/"


def ask(path, sender="8.8.8.8", **changes):
    return outside_client().post(path, ASKED | changes, headers={"X-Forwarded-For": sender})


def page(response):
    return outside_client().get(response.url).text


def test_a_request_holds_nothing_until_it_is_accepted_and_the_guest_sees_each_step(shop, path):
    sent = ask(path)
    assert ("not a booking yet" in page(sent), Booking.objects.count()) == (True, 0)

    asked, desk = BookingRequest.objects.get(), in_the_shop(shop.clerk)
    url = reverse("rentals:request", args=[asked.id])
    assert url in desk.get(reverse("rentals:bookings")).text
    desk.post(url, {**ASKED, "time": "19:00"})

    booking = Booking.objects.get()
    assert (booking.phone, booking.holds.count()) == ("090-1111-2222", 2)
    assert "is confirmed" in page(sent)
    assert "19:00–22:00" in page(sent)
    diary.cancel_booking(shop.clerk, booking_id=booking.id)
    assert "has been cancelled" in page(sent)


@pytest.mark.parametrize(("minutes", "day"), [(5 * 60, 4), (7 * 60, 5)])
def test_the_form_suggests_an_evening_that_is_still_to_come(path, minutes, day):
    with at(minutes):
        assert outside_client().get(path).context["form"].initial["date"].day == day


def test_a_request_is_answered_or_withdrawn_once(shop, path):
    declined, withdrawn = ask(path), ask(path, people=4)
    requests.decline_request(shop.clerk, request_id=BookingRequest.objects.get(people=8).id)
    for sent in (declined, withdrawn):
        outside_client().post(sent.url)

    assert "could not take" in page(declined)
    assert "withdrawn" in page(withdrawn)
    for people, code in ((8, "request_answered"), (4, "request_withdrawn")):
        with refused(code):
            requests.accept_request(shop.clerk, request_id=BookingRequest.objects.get(people=people).id)


def test_sending_the_form_twice_makes_one_request(path):
    assert ask(path).url == ask(path).url
    assert BookingRequest.objects.count() == 1


def test_nothing_shows_of_other_guests_or_of_what_is_free(shop, path):
    for table in range(3):
        book(shop, 30 * 60, 300, table)
    ask(path, name="内緒会", sender="8.8.4.4")
    sent = ask(path)

    shown = page(sent) + outside_client().get(path).text
    assert not any(word in shown for word in ("見本商事", "内緒会", "1111", shop.tables[0].name))
    assert outside_client().get(sent.url[:-5] + "0000/").status_code == 404


def test_the_page_is_closed_until_the_owner_opens_it_but_an_answer_can_still_be_read(shop, path):
    sent = ask(path)
    set_outside_access(shop.owner)
    assert [outside_client().get(path).status_code, ask(path, people=4).status_code] == [404, 404]
    assert "not a booking yet" in page(sent)
    with at(10 * 24 * 60):
        assert outside_client().get(sent.url).status_code == 404


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"phone": "2222"}, "phone"),
        ({"date": "2040/4/3"}, "date"),
        ({"date": "2041/4/5"}, "date"),
        ({"people": 41}, "people"),
        ({"note": "あ" * 201}, "note"),
    ],
)
def test_bad_input_is_named_and_nothing_typed_is_lost(path, change, field):
    answer = ask(path, **change)
    assert (list(answer.context["form"].errors), "見本会" in answer.text) == ([field], True)
    assert not BookingRequest.objects.exists()


def test_size_and_rate_are_limited_for_each_sender_and_for_the_house(path):
    assert ask(path, note="a" * 9000, sender="8.8.4.4").status_code == 413
    assert [ask(path, people=count).status_code for count in range(1, 12)] == [302] * 5 + [200] * 5 + [429]

    assert [ask(path, f"9.9.9.{n}", name=f"組{n}").status_code for n in range(26)] == [302] * 25 + [200]
    assert BookingRequest.objects.count() == 30


def test_a_form_from_another_site_is_refused(path):
    guest = outside_client()
    guest.handler.enforce_csrf_checks = True
    token = guest.get(path).context["csrf_token"]
    sent = [
        guest.post(path, {**ASKED, "csrfmiddlewaretoken": token}, headers={"Origin": f"https://{host}"})
        for host in ("other.example", HOST)
    ]
    assert [one.status_code for one in sent] == [403, 302]


def test_a_salons_guest_asks_for_a_place_and_sees_it_move_up(shop, path):
    House.objects.update(kind="salon")
    session = sessions.add_session(shop.clerk, details=sessions.SessionDetails("教室", after(600), 180, 1))[
        "id"
    ]
    other = attendees.add_attendee(shop.clerk, session_id=session, name="内緒 花子")["id"]
    sent = ask(path, session=session)

    in_the_shop(shop.clerk).post(reverse("rentals:request", args=[BookingRequest.objects.get().id]))

    assert "on the waiting list" in page(sent)
    attendees.cancel_attendee(shop.clerk, attendee_id=other)
    assert ("is confirmed" in page(sent), "内緒" in page(sent)) == (True, False)
    assert Attendee.objects.get(state="booked").name == "見本会"
