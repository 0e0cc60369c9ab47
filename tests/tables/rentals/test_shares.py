"""Early leavers who pay at once, people entered by mistake, and a change of tariff."""

from dataclasses import replace

import pytest
from django.utils import translation

from parlor.wording.sales import line_name
from rules.tariffs import Pack, Per, Terms
from tables.journal.reversals import reverse_entry
from tables.models import Item, Rental, Renter
from tables.rentals import people, running
from tables.rentals.shares import charge_share
from tables.sales.tabs import items_of, people_of
from tests.support.rentals import BY_PERSON, BY_TABLE, after, at, refused, rent, tariff, view
from tests.support.till import Till

CAPPED = replace(BY_TABLE, packs=(), cap=2000)
PERSON_PACK = replace(BY_PERSON, packs=(Pack(300, 1500),))


@pytest.fixture
def till(shop):
    return Till(shop)


def person(number):
    return Renter.objects.get(number=number).id


def pays_early(till, number):
    charged = charge_share(till.shop.clerk, rental_id=Rental.objects.get().id, renter_id=person(number))
    return till.pay(charged["tab"], person=number)


def the_rest_pay(till):
    return till.pay(running.end_rental(till.shop.clerk, rental_id=Rental.objects.get().id)["tab"])["total"]


@pytest.mark.parametrize(
    ("terms", "paid"),
    [
        (BY_PERSON, [400, 800, 4000]),
        (PERSON_PACK, [400, 800, 3000]),
        (BY_TABLE, [300, 700, 3500]),
        (CAPPED, [300, 566, 1134]),
    ],
)
def test_those_who_leave_pay_their_share_and_the_rest_pay_only_the_rest(shop, till, terms, paid):
    rent(shop, terms=terms)
    with at(60):
        first = pays_early(till, 1)["total"]
    with at(120):
        second = pays_early(till, 2)["total"]
    with at(300):
        total = view(shop).meter.bill.total
        assert [first, second, the_rest_pay(till)] == paid
    assert (total, shop.report()["sales"]["total"], shop.faults()) == (sum(paid), sum(paid), [])


def test_a_late_joiner_shares_only_the_time_they_were_there(shop, till):
    rental = rent(shop, people=3)
    with at(60):
        people.join_rental(shop.clerk, rental_id=rental)
    with at(120):
        assert [pays_early(till, number)["total"] for number in (4, 1)] == [300, 700]


def test_someone_who_left_and_pays_later_pays_for_the_time_until_they_left(shop, till):
    rental = rent(shop)
    with at(60):
        people.leave_rental(shop.clerk, rental_id=rental, renter_id=person(1))
    with at(120):
        assert [pays_early(till, number)["total"] for number in (2, 1)] == [700, 300]


def test_a_split_by_person_at_the_end_leaves_the_early_leaver_out(shop, till):
    rental = rent(shop)
    with at(60):
        pays_early(till, 1)
    with at(120):
        tab = running.end_rental(shop.clerk, rental_id=rental)["tab"]
        with refused("already_paid"):
            till.pay(tab, person=1)
        assert [till.pay(tab, person=number)["total"] for number in (2, 3, 4)] == [700] * 3
    assert till.state(tab) == "paid"


def test_a_share_is_charged_once_and_survives_an_end_that_is_undone(shop, till):
    rental = rent(shop, terms=BY_PERSON)
    with at(60):
        pays_early(till, 1)
        with refused("already_charged"):
            pays_early(till, 1)
        running.end_rental(shop.clerk, rental_id=rental)
        running.reopen_rental(shop.clerk, rental_id=rental)
    with at(120):
        assert the_rest_pay(till) == 2400


def test_an_end_is_not_undone_once_part_of_its_charge_is_paid(shop, till):
    rental = rent(shop)
    with at(60):
        till.pay(running.end_rental(shop.clerk, rental_id=rental)["tab"], amount=300)
        with refused("partly_paid"):
            running.reopen_rental(shop.clerk, rental_id=rental)


def test_someone_who_paid_can_stay_on_only_after_the_payment_is_undone(shop, till):
    theirs = {"rental_id": rent(shop, terms=BY_PERSON), "renter_id": person(1)}
    with at(60):
        sale = pays_early(till, 1)
        people.correct_renter(shop.clerk, **theirs, name="見本", left_at=after(60))
        for attempt in (people.correct_renter, people.remove_renter):
            with refused("partly_paid"):
                attempt(shop.manager, **theirs)
        reverse_entry(shop.manager, entry_id=sale["entry"], reason="誤り")
        people.correct_renter(shop.clerk, **theirs)
        assert list(items_of(Rental.objects.get().tab)) == []
    with at(120):
        assert the_rest_pay(till) == 3200
    assert (shop.report()["sales"]["total"], shop.faults()) == (3200, [])


@pytest.mark.parametrize(
    ("before", "later", "paid"),
    [
        (BY_PERSON, BY_TABLE, [400, 2000]),
        (BY_TABLE, BY_PERSON, [300, 2400]),
        (BY_PERSON, Terms(Per.TABLE, 30, 100), [400, 0]),
    ],
)
def test_a_new_tariff_keeps_the_food_and_what_was_paid(shop, till, before, later, paid):
    rental = rent(shop, terms=before)
    with at(60):
        first = pays_early(till, 1)["total"]
        till.sell(beer=1, tab_id=Rental.objects.get().tab_id)
        running.change_rental_tariff(shop.manager, rental_id=rental, tariff_id=tariff(shop, later))
    with at(120):
        assert [first, the_rest_pay(till) - 600] == paid
    assert shop.faults() == []


def test_staff_alone_may_lower_the_charge_by_an_hours_worth_in_all(shop):
    rental = rent(shop, terms=Terms(Per.TABLE, 30, 1200))

    def change(per_hour):
        cheaper = tariff(shop, Terms(Per.TABLE, 30, per_hour))
        return running.change_rental_tariff(shop.clerk, rental_id=rental, tariff_id=cheaper)["total"]

    with at(240):
        for too_cheap in (0, 600):
            with refused("needs_approval"):
                change(too_cheap)
        assert [change(1000), change(2000)] == [4000, 8000]
        with refused("needs_approval"):
            change(1700)


def test_a_class_that_the_new_tariff_lacks_is_dropped_after_asking(shop):
    asked = {"rental_id": rent(shop, terms=BY_PERSON, classes=["学生"]), "tariff_id": tariff(shop)}
    with refused("needs_confirmation"):
        running.change_rental_tariff(shop.clerk, **asked)
    running.change_rental_tariff(shop.clerk.confirming(), **asked)
    assert {one.price_class for one in Renter.objects.all()} == {""}


@pytest.mark.parametrize(
    ("terms", "minutes", "needs_manager"),
    [(BY_PERSON, 30, False), (BY_PERSON, 90, True), (BY_TABLE, 90, False)],
)
def test_removing_a_person_needs_a_manager_if_it_takes_off_over_an_hour(shop, terms, minutes, needs_manager):
    theirs = {"rental_id": rent(shop, terms=terms), "renter_id": person(2)}
    with at(minutes):
        if needs_manager:
            with refused("needs_approval"):
                people.remove_renter(shop.clerk, **theirs)
        people.remove_renter(shop.manager if needs_manager else shop.clerk, **theirs)
    assert [one.number for one in view(shop).meter.renters] == [1, 3, 4]


def test_a_removed_person_is_not_charged_and_their_food_stays(shop, till):
    rental, tab = rent(shop, terms=BY_PERSON, people=2), Rental.objects.get().tab
    till.sell(beer=1, tab_id=tab.id)
    Item.objects.update(person=2)
    people.remove_renter(shop.clerk, rental_id=rental, renter_id=person(2))
    with refused("last_person"):
        people.remove_renter(shop.clerk, rental_id=rental, renter_id=person(1))
    people.join_rental(shop.clerk, rental_id=rental)
    with at(60):
        assert (list(people_of(tab)), the_rest_pay(till)) == ([1, 3], 1400)


def test_a_line_is_worded_for_its_reader_and_not_for_whoever_ended_the_rental(shop):
    rental = rent(shop, terms=BY_PERSON, people=1)
    with at(90), translation.override("ja"):
        running.end_rental(shop.clerk, rental_id=rental)
        japanese = line_name(Item.objects.get())
    assert (japanese, line_name(Item.objects.get())) == (
        "セット 1人目 1時間30分",
        "セット Person 1, 1 h 30 min",
    )
