"""Seating the whole room and checking everyone out, and undoing each."""

from itertools import combinations

import pytest

from tables.games.starting import start_game
from tables.journal.undo import last_undoable, undo_action
from tables.members.register import set_pairing
from tables.models import Game, Seat, Visit
from tables.sales.paying import settle_account
from tables.seating.moves import set_away, set_intent
from tables.seating.room import RoomTable, check_out_all, seat_room
from tables.visits.crew import clock_in
from tables.visits.departure import check_out
from tables.visits.funds import top_up
from tests.support.events import play_round, tournament
from tests.support.rentals import refused, rent
from tests.support.room import Salon, plan_for, seat_everyone
from tests.support.till import Till

pytestmark = pytest.mark.django_db


def floor_of():
    places = Visit.objects.order_by("id").values_list(
        "id", "left_at", "table", "chair", "queue_number", "is_away"
    )
    seats = Seat.objects.filter(is_running=True).order_by("id").values_list("game", "player", "position")
    return list(places), list(seats)


def partners():
    seated = Visit.objects.exclude(table=None).values_list("id", "table")
    return {
        frozenset((one, other)) for (one, here), (other, there) in combinations(seated, 2) if here == there
    }


def undo(shop):
    undo_action(shop.clerk, audit_line_id=last_undoable(shop.clerk.staff).id)


def states():
    return sorted(Game.objects.values_list("state", flat=True))


@pytest.mark.parametrize("start", [True, False])
def test_changing_seats_parts_all_partners_and_one_undo_puts_everything_back(start):
    salon = Salon(guests=17)
    seat_everyone(salon, start=start)
    before, first = floor_of(), partners()
    sat_out = Visit.objects.get(table=None)

    result = seat_everyone(salon, start=start)
    assert (len(first), len(partners()), first & partners()) == (24, 24, set())
    assert len(result["ended_games"]) == len(result["started_games"]) == 4 * start
    assert Visit.objects.get(table=None) != sat_out

    undo(salon)
    assert floor_of() == before
    assert states() == (["running"] * 4 + ["withdrawn"] * 4) * start
    assert salon.faults() == []


def test_starting_everyone_where_they_sit_can_be_undone_too():
    salon = Salon(guests=4)
    tables = [RoomTable(salon.tables[0].id, salon.rate, salon.guests)]
    seat_room(salon.clerk, tables=tables)
    seat_room(salon.clerk, tables=tables, start=True)
    undo(salon)
    assert states() == ["withdrawn"]


def test_a_change_of_seats_is_not_undone_once_someone_has_moved():
    salon = Salon(guests=8)
    seat_everyone(salon, start=False)
    check_out(salon.manager, visit_id=salon.guests[0])
    with refused("floor_moved_on"):
        undo(salon)


def test_the_plan_leaves_out_leavers_absent_guests_and_rented_tables_and_keeps_enemies_apart():
    salon = Salon(guests=10, tables=3)
    rent(salon, table=0)
    set_intent(salon.clerk, visit_id=salon.guests[0], intent="last")
    set_away(salon.clerk, visit_id=salon.guests[1], away=True)
    one, other = (Visit.objects.get(pk=id) for id in salon.guests[2:4])
    set_pairing(salon.clerk, member_id=one.member_id, other_id=other.member_id, wish="apart")
    for seed in range(5):
        parties = plan_for(salon, seed).parties
        assert [party.table for party in parties] == salon.tables[1:]
        assert {str(visit.id) for party in parties for visit in party.visits} == set(salon.guests[2:])
        assert not any({one, other} <= set(party.visits) for party in parties)


def test_entrants_between_rounds_are_not_seated_with_the_room():
    salon = Salon(guests=4)
    play_round(salon, tournament(salon, entrants=4), 1)
    plan = plan_for(salon)
    assert [{str(visit.id) for visit in party.visits} for party in plan.parties] == [set(salon.guests)]
    assert plan.sitting_out == []


def test_a_game_for_stakes_is_left_alone_and_cannot_be_broken_up(shop):
    playing, waiting = shop.party("ABCD"), shop.party("EFGH")
    shop.start(playing)
    plan = plan_for(shop)
    assert (plan.playing_on, plan.ending, [one.table for one in plan.parties]) == (
        shop.tables[:1],
        [],
        shop.tables[1:2],
    )
    with refused("is_playing"):
        seat_room(shop.clerk, tables=[RoomTable(shop.tables[1].id, "ten5", [playing[0], *waiting[1:]])])
    with refused("table_busy"):
        seat_room(shop.clerk, tables=[RoomTable(shop.tables[0].id, "ten5", waiting)])


def test_nobody_and_no_table_is_listed_twice(shop):
    party, (first, second, _third) = shop.party(), shop.tables
    with refused("two_seats"):
        seat_room(shop.clerk, tables=[RoomTable(table.id, "ten5", party) for table in (first, second)])
    with refused("table_twice"):
        seat_room(shop.clerk, tables=[RoomTable(first.id, "ten5", [one]) for one in party[:2]])


def test_everyone_leaves_in_mid_game_and_one_undo_brings_them_back_to_it():
    salon = Salon(guests=9)
    seat_everyone(salon)
    clock_in(salon.clerk, staff_id=salon.manager.staff.id)
    before = floor_of()
    result = check_out_all(salon.clerk)
    assert (result["checked_out"], result["staying"], states()) == (salon.guests, [], ["finished"] * 2)
    assert Visit.objects.get(left_at=None).is_crew

    undo(salon)
    assert (floor_of(), states()) == (before, ["running"] * 2)
    assert salon.faults() == []


def test_those_with_something_to_settle_stay_and_no_money_moves():
    salon = Salon(guests=4)
    free, billed, in_debt, in_credit = salon.guests
    till = Till(salon)
    till.sell(beer=1, visit_id=billed)
    till.sell(tea=1, visit_id=in_debt, at_checkout=True)
    top_up(salon.clerk, visit_id=in_credit, amount=2000)
    cash = salon.report()["cash"]
    result = check_out_all(salon.clerk)
    assert result["checked_out"] == [free]
    assert [tuple(one.values()) for one in result["staying"]] == [
        (billed, "owes", 600),
        (in_debt, "owes", 150),
        (in_credit, "is_owed", 2000),
    ]
    assert salon.report()["cash"] == cash

    settle_account(salon.clerk, person_id=Visit.objects.get(pk=in_debt).member_id, amount=150)
    assert check_out_all(salon.clerk)["checked_out"] == [in_debt]


def test_tokens_and_games_for_stakes_keep_guests_in(shop):
    shop.start(shop.party())
    shop.arrive("会員E")
    result = check_out_all(shop.clerk)
    assert [one["why"] for one in result["staying"]] == ["playing"] * 4 + ["tokens"]
    assert (result["checked_out"], states()) == ([], ["running"])


def test_a_game_goes_on_if_one_of_its_guests_is_not_leaving():
    salon = Salon(guests=8)
    for table, party in zip(salon.tables, (salon.guests[:4], salon.guests[4:]), strict=False):
        start_game(salon.clerk, table_id=table.id, rate=salon.rate, visit_ids=party)
    result = check_out_all(salon.clerk, visit_ids=salon.guests[:7])
    assert result["checked_out"] == salon.guests[:4]
    assert [(one["visit"], one["why"]) for one in result["staying"]] == [
        (id, "playing") for id in salon.guests[4:7]
    ]
