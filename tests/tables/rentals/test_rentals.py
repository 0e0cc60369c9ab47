from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from tables.board.reading import read_floor
from tables.days.closing import close_day
from tables.floor.arrangement import retire_table
from tables.journal.undo import last_undoable, undo_action
from tables.models import Rental
from tables.models.sales import tab_totals
from tables.rentals import people, running
from tables.rentals.occupancy import occupancy_between
from tables.rentals.tariffs import edit_tariff
from tables.reports.table_use import floor_of
from tables.sales.paying import Payment, pay_tab
from tables.seating import moves
from tables.writing.path import Caller
from tests.support.rentals import BY_PERSON, BY_TABLE, after, at, book, refused, rent, tariff, view


def end(shop, rental, minutes, **more):
    with at(minutes):
        return running.end_rental(shop.clerk, rental_id=rental, **more)


def test_a_rental_is_paid_on_its_tab_and_frees_its_table(shop):
    ended = end(shop, rent(shop), 340)
    pay_tab(shop.clerk, tab_id=ended["tab"], payments=[Payment(tendered=10_000)])

    assert (ended["total"], shop.report()["cash"]["expected"]) == (5700, 55_700)
    assert view(shop).is_free
    assert shop.faults() == []


def test_a_running_rental_keeps_its_prices(shop):
    tariff_id = tariff(shop)
    rental = rent(shop, tariff_id=tariff_id)
    edit_tariff(shop.manager, tariff_id=tariff_id, name="値上げ", terms=replace(BY_TABLE, per_hour=2000))
    assert end(shop, rental, 60)["total"] == 1200


def test_each_person_pays_for_their_own_time_and_class_and_nobody_for_a_pause(shop):
    rental = rent(shop, terms=BY_PERSON, classes=["学生"])
    leaver = view(shop).meter.renters[1]
    with at(60):
        people.leave_rental(shop.clerk, rental_id=rental, renter_id=leaver.id)
        people.join_rental(shop.clerk, rental_id=rental, price_class="学生")
    for minutes, paused in ((90, True), (100, True), (150, False), (240, True)):
        with at(minutes):
            running.pause_rental(shop.clerk, rental_id=rental, paused=paused)
    with translation.override("ja"):
        end(shop, rental, 300)

    items = Rental.objects.get().tab.items.all()
    assert [item.price for item in items] == [900, 400, 1200, 1200, 600]
    assert (items[0].label, items[0].person, items[0].minutes) == ("セット 学生", 1, 180)


def test_a_person_who_left_by_mistake_is_put_back(shop):
    rental = rent(shop, terms=BY_PERSON, people=2)
    first, second = ({"rental_id": rental, "renter_id": one.id} for one in view(shop).meter.renters)
    people.leave_rental(shop.clerk, **first)
    with refused("last_person"):
        people.leave_rental(shop.clerk, **second)
    with at(60), refused("end_before_start"):
        people.correct_renter(shop.clerk, **first, joined_at=after(30), left_at=after(20))
    people.correct_renter(shop.clerk, **first)
    assert end(shop, rental, 60)["total"] == 800


def test_the_start_can_be_corrected_within_reason(shop):
    rental = rent(shop)
    for minutes, code in ((1, "bad_times"), (-72 * 60 - 1, "too_long")):
        with refused(code):
            running.correct_rental_start(shop.clerk, rental_id=rental, started_at=after(minutes))
    running.correct_rental_start(shop.clerk, rental_id=rental, started_at=after(-61))
    assert end(shop, rental, 60)["total"] == 3000


@pytest.mark.parametrize(("minutes", "left"), [(200, None), (284, None), (285, 15), (299.5, 1), (301, None)])
def test_the_board_warns_of_a_pack_about_to_run_out(shop, minutes, left):
    rent(shop)
    with at(minutes):
        assert view(shop).meter.pack_minutes_left == left


def test_a_forgotten_rental_is_ended_with_a_corrected_time(shop):
    rental, week = rent(shop), 7 * 24 * 60
    with at(week):
        assert view(shop).meter.is_forgotten
    for ended_at, code in (
        (None, "too_long"),
        (after(-1), "end_before_start"),
        (after(week + 1), "bad_times"),
    ):
        with refused(code):
            end(shop, rental, week, ended_at=ended_at)
    assert end(shop, rental, week, ended_at=after(121))["total"] == 3000


def test_a_rental_is_carried_over_a_close_and_sold_on_the_day_it_is_paid(shop):
    rental = rent(shop)
    counted = {"cash": 50_000, "tokens": {"card": 200, "basket": 20}}
    report = close_day(shop.manager, day_id=shop.day.id, carry_over=True, **counted)
    with refused("no_open_day"):
        end(shop, rental, 60)
    shop.open()
    pay_tab(shop.clerk, tab_id=end(shop, rental, 120)["tab"], payments=[Payment()])
    assert (report["sales"]["total"], shop.report()["sales"]["total"]) == (0, 2400)


def test_a_moved_rental_leaves_one_table_for_another(shop):
    rental = rent(shop)
    with at(30):
        running.move_rental(shop.clerk, rental_id=rental, table_id=shop.tables[1].id)
    assert (view(shop).is_free, view(shop, 1).is_free) == (True, False)
    assert [stay[:3] for stay in occupancy_between(shop.house, after(0), after(60))] == [
        (after(0), after(30), shop.tables[0].id),
        (after(30), None, shop.tables[1].id),
    ]


def test_a_mistaken_end_is_undone_until_it_is_paid(shop):
    rental = rent(shop)
    end(shop, rental, 30)
    with refused("rental_is_over"):
        end(shop, rental, 31)
    running.reopen_rental(shop.clerk, rental_id=rental)
    ended = end(shop, rental, 60)
    assert list(tab_totals([Rental.objects.get().tab]).values()) == [1200]
    pay_tab(shop.clerk, tab_id=ended["tab"], payments=[Payment()])
    with refused("already_paid"):
        running.reopen_rental(shop.clerk, rental_id=rental)


def test_undoing_an_old_start_needs_a_manager_even_after_its_time_is_corrected(shop):
    rental = rent(shop)
    with at(60):
        running.correct_rental_start(shop.manager, rental_id=rental, started_at=after(60))
        with refused("needs_approval"):
            running.withdraw_rental(shop.clerk, rental_id=rental)
        running.withdraw_rental(Caller(shop.clerk.staff, approver=shop.manager.staff), rental_id=rental)
    assert view(shop).is_free
    assert Rental.objects.get().tab.state == "cancelled"


def test_free_play_cannot_take_a_rented_table(shop):
    visits, rented, other = shop.party(), shop.tables[0].id, shop.tables[1].id
    rent(shop)
    for attempt in (
        lambda: shop.start(visits),
        lambda: rent(shop),
        lambda: moves.seat_visit(shop.clerk, visit_id=visits[0], table_id=rented),
        lambda: moves.seat_table(shop.clerk, table_id=rented, rate="ten5", visit_ids=visits),
        lambda: moves.move_table(shop.clerk, table_id=other, to_table_id=rented),
        lambda: moves.set_table_service(shop.clerk, table_id=rented, in_service=False),
        lambda: retire_table(shop.manager, table_id=rented),
    ):
        with refused("table_rented"):
            attempt()


def test_a_rental_cannot_take_a_table_in_free_play_or_out_of_service(shop):
    visits, ended = shop.party(), rent(shop)
    end(shop, ended, 0)
    rental = rent(shop, table=1)

    def check(code):
        for attempt in (
            lambda: rent(shop),
            lambda: running.move_rental(shop.clerk, rental_id=rental, table_id=shop.tables[0].id),
            lambda: running.reopen_rental(shop.clerk, rental_id=ended),
        ):
            with refused(code):
                attempt()

    game = shop.start(visits)
    check("table_busy")
    shop.finish(game, top=0)
    check("table_occupied")
    moves.set_table_service(shop.clerk, table_id=shop.tables[0].id, in_service=False)
    check("out_of_service")


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ("unseat", "floor_moved_on"),
        ("service", "floor_moved_on"),
        ("move", "table_rented"),
        ("result", "table_rented"),
    ],
)
def test_no_undo_reaches_a_table_that_has_been_rented_since(shop, action, code):
    visits, table, other = shop.party(), shop.tables[0].id, shop.tables[1].id
    if action == "service":
        for in_service in (False, True):
            moves.set_table_service(shop.owner, table_id=table, in_service=in_service)
    elif action == "result":
        shop.clerk, clerk = shop.owner, shop.clerk
        shop.finish(shop.start(visits), top=0)
        shop.clerk = clerk
        moves.move_table(shop.clerk, table_id=table, to_table_id=other)
    else:
        moves.seat_visit(shop.clerk, visit_id=visits[0], table_id=table)
        if action == "move":
            moves.move_table(shop.owner, table_id=table, to_table_id=other)
        else:
            moves.unseat_visit(shop.owner, visit_id=visits[0])
    rent(shop)
    with refused(code):
        undo_action(shop.owner, audit_line_id=last_undoable(shop.owner.staff).id)


def test_more_rentals_and_bookings_cost_the_board_no_more_queries(shop):
    def queries():
        house = shop.house
        with CaptureQueriesContext(connection) as captured:
            assert all(one.meter.charges() for one in read_floor(house).tables if one.meter)
        return len(captured)

    rent(shop)
    view(shop)  # Fills the cache of rule profiles.
    before = queries()
    for table in (1, 2):
        rent(shop, table, BY_PERSON)
        book(shop, 200, table=table)
    assert queries() == before


def test_a_moved_rental_counts_at_each_table_for_the_time_it_was_there(shop):
    rental = rent(shop)
    with at(30):
        running.move_rental(shop.clerk, rental_id=rental, table_id=shop.tables[1].id)
    end(shop, rental, 120)

    (floor,) = floor_of(shop.house, [shop.day], after(180)).values()
    assert floor.busy_by_table() == {shop.tables[0].id: 30 * 60, shop.tables[1].id: 90 * 60}
