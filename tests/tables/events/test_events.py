from collections import Counter
from dataclasses import replace
from datetime import timedelta

import pytest

from rules.outcome import Outcome
from rules.presets import preset_text
from tables.board.reading import read_floor
from tables.board.suggestions import suggestions
from tables.core import clock
from tables.core.errors import Refusal
from tables.days.closing import close_day
from tables.events import entrants, planning, rounds, seating
from tables.events.entrants import EntrantDetails
from tables.events.fees import fees_of, take_entry_fee
from tables.events.penalties import give_penalty, lift_penalty
from tables.events.planning import RoundPlan
from tables.events.reading import public_names
from tables.games.corrections import correct_result, void_result
from tables.games.results import end_game, record_result
from tables.journal.undo import last_undoable, undo_action
from tables.members.merging import merge_members
from tables.members.register import set_pairing
from tables.models import Game, Item, RoundTable, Season, Tab, Visit
from tables.privacy.anonymising import anonymise_member
from tables.sales.paying import Payment
from tables.sales.refunds import refund_sale
from tables.visits.departure import check_out
from tests.support.events import begin_round, details_for, play_round, tournament, view_of
from tests.support.shop import Shop

SCORES = Outcome(scores=(40_000, 30_000, 20_000, 10_000))


def refused(use_case, caller, **arguments):
    with pytest.raises(Refusal) as caught:
        use_case(caller, **arguments)
    return caught.value.code


def entrant(event, number):
    return view_of(event).entrants[number].id


def tables(event, number):
    return [table.players for table in view_of(event).rounds[number - 1].tables]


def totals(event):
    return {row.entrant.number: row.standing.total for row in view_of(event).rows}


def undo(shop):
    undo_action(shop.clerk, audit_line_id=last_undoable(shop.clerk.staff).id)


def test_a_house_with_stakes_and_cards_plays_its_event_for_points_alone(shop):
    regular = shop.arrive("常連")
    event = tournament(shop, entrants=3)
    entrants.enter_event(shop.clerk, event_id=event, member_id=Visit.objects.get(pk=regular).member_id)
    before = shop.report()["sales"]
    play_round(shop, event, 1)
    assert totals(event) == {1: 500, 2: 100, 3: -200, 4: -400}
    assert {(seat.winnings, seat.fee) for seat in Game.objects.get().seats.all()} == {(0, 0)}
    assert shop.report()["sales"] == before
    assert sorted(Visit.objects.values_list("deposit", flat=True))[:3] == [0, 0, 0]
    assert shop.faults() == []


def test_the_board_neither_starts_a_next_game_nor_offers_entrants_a_seat(shop):
    event = tournament(shop, entrants=0)
    for visit in Visit.objects.filter(pk__in=shop.party()):
        entrants.enter_event(shop.clerk, event_id=event, member_id=visit.member_id)
    [game] = begin_round(shop, event, 1)
    assert "next_game" not in record_result(shop.clerk, game_id=game, outcome=SCORES, start_next=True)
    floor = read_floor(shop.house)
    assert (suggestions(floor), floor.waiting, len(floor.between_rounds)) == ([], [], 4)
    planning.finish_event(shop.clerk.confirming(), event_id=event)
    assert len(suggestions(read_floor(shop.house))) == 1


def test_an_events_game_needs_its_scores(shop):
    [game] = begin_round(shop, tournament(shop, entrants=4), 1)
    assert refused(end_game, shop.clerk, game_id=game) == "result_needed"
    assert refused(record_result, shop.clerk, game_id=game, outcome=Outcome(top=0)) == "scores_needed"


def test_an_events_game_fee_goes_on_each_guests_account(shop):
    play_round(shop, tournament(shop, entrants=4, game_fee=250), 1)
    assert [shop.balance_of(visit.id) for visit in Visit.objects.all()] == [-250] * 4
    assert shop.faults() == []


def test_three_player_tables(db):
    shop = Shop(preset_text("three-player-flowers")).open()
    event = tournament(shop, entrants=9, rounds=4)
    play_round(shop, event, 1)
    assert [len(table) for table in tables(event, 4)] == [3, 3, 3]
    assert view_of(event).repeats == 0


def test_the_waiting_list_moves_up_when_someone_cancels(shop):
    event = tournament(shop, entrants=6, capacity=4)
    answer = entrants.withdraw_entrant(shop.clerk, entrant_id=entrant(event, 2))
    view = view_of(event)
    assert (answer["state"], answer["moved_up"]) == ("cancelled", [str(view.entrants[5].id)])
    assert [one.number for one in view.entered] == [1, 3, 4, 5]
    assert refused(entrants.admit_entrant, shop.clerk, entrant_id=view.entrants[6].id) == "needs_confirmation"
    entrants.admit_entrant(shop.clerk.confirming(), entrant_id=view.entrants[6].id)
    assert view_of(event).event.capacity == 5


def test_someone_who_cancels_and_comes_back_waits_behind_the_others(shop):
    event = tournament(shop, entrants=6, capacity=4)
    first = view_of(event).entrants[1]
    entrants.withdraw_entrant(shop.clerk, entrant_id=first.id)
    entrants.enter_event(shop.clerk, event_id=event, member_id=first.member_id)
    assert [one.number for one in view_of(event).waiting] == [6, 1]


def test_an_entry_fee_is_a_sale_that_is_paid_once_and_can_be_refunded(shop):
    event = tournament(shop, entrants=2, entry_fee=3000)
    first, second = entrant(event, 1), entrant(event, 2)
    bill = take_entry_fee(shop.clerk, entrant_id=first)["id"]
    assert take_entry_fee(shop.clerk, entrant_id=first, payments=[Payment()])["id"] == bill
    assert refused(take_entry_fee, shop.clerk, entrant_id=first) == "fee_paid"
    assert shop.report()["sales"]["entry_fees"] == 3000
    refund_sale(shop.manager, tab_id=bill, reason="欠場")
    assert (fees_of(view_of(event))[1].state, shop.report()["sales"]["entry_fees"]) == ("refunded", 0)
    unpaid = take_entry_fee(shop.clerk, entrant_id=second)["id"]
    entrants.withdraw_entrant(shop.clerk, entrant_id=second)
    assert Tab.objects.get(pk=unpaid).state == "cancelled"
    assert shop.faults() == []


def test_verify_finds_a_game_or_a_fee_that_has_lost_its_event(shop):
    event = tournament(shop, entrants=4, entry_fee=3000)
    take_entry_fee(shop.clerk, entrant_id=entrant(event, 1), payments=[Payment()])
    begin_round(shop, event, 1)
    RoundTable.objects.update(game=None)
    Item.objects.update(source=event)
    assert len(shop.faults()) == 2


def test_byes_are_shared_and_staff_play_only_to_complete_a_table(shop):
    event = tournament(shop, entrants=10, rounds=5)
    entrants.enter_event(shop.clerk, event_id=event, staff_id=shop.clerk.staff.id)
    seating.draw_seating(shop.clerk, event_id=event)
    assert Counter(one.number for round in view_of(event).rounds for one in round.byes) == Counter(
        range(1, 11)
    )
    entrants.enter_event(shop.clerk, event_id=event, staff_id=shop.manager.staff.id)
    play_round(shop, event, 1)
    assert (len(tables(event, 5)), sorted(totals(event))) == (3, list(range(1, 11)))
    assert shop.faults() == []


def test_a_withdrawal_and_a_late_arrival_redraw_only_the_rounds_to_come(shop):
    event = tournament(shop, entrants=8, rounds=3)
    play_round(shop, event, 1)
    first = tables(event, 1)
    entrants.withdraw_entrant(shop.clerk, entrant_id=entrant(event, 1))
    entrants.enter_event(shop.clerk, event_id=event, name="遅刻")
    view = view_of(event)
    assert tables(event, 1) == first
    assert [sorted(round.players) for round in view.to_come] == [list(range(2, 10))] * 2
    assert (view.rows[-1].entrant.number, view.rows[-1].standing.place) == (1, None)
    assert Visit.objects.get(member=view.entrants[1].member).event is None


def test_the_draw_keeps_teams_and_pairs_apart_and_someone_at_one_table(shop):
    event = tournament(shop, entrants=16, rounds=3)
    wishes = {1: {"team": "Ａ組"}, 2: {"team": "A組"}, 3: {"apart_from": [4]}, 7: {"stays_at": 2}}
    for number, wish in wishes.items():
        entrants.edit_entrant(shop.clerk, entrant_id=entrant(event, number), details=EntrantDetails(**wish))
    people = view_of(event).entrants
    set_pairing(shop.clerk, member_id=people[5].member_id, other_id=people[6].member_id, wish="apart")
    seating.draw_seating(shop.clerk, event_id=event)
    for number in (1, 2, 3):
        assert not any({a, a + 1} <= set(table) for a in (1, 3, 5) for table in tables(event, number))
        assert 7 in tables(event, number)[1]
    assert [team.players for team in view_of(event).teams] == [(1, 2)]


def test_a_seasons_draw_avoids_those_who_met_on_another_day(shop):
    season = Season.objects.create(house=shop.house, name="春")
    first = tournament(shop, entrants=16, rounds=1, season_id=season.id)
    play_round(shop, first, 1)
    second = tournament(shop, entrants=0, rounds=1, season_id=season.id)
    for one in view_of(first).entered:
        entrants.enter_event(shop.clerk, event_id=second, member_id=one.member_id)
    seating.draw_seating(shop.clerk, event_id=second)
    assert {len(set(old) & set(new)) for old in tables(first, 1) for new in tables(second, 1)} == {1}


def test_swiss_then_a_final_of_the_best_four_on_half_their_points(shop):
    event = tournament(shop, rounds=[RoundPlan(), RoundPlan("swiss"), RoundPlan("ranked", 4, 50)])
    games = begin_round(shop, event, 1)
    assert refused(seating.draw_seating, shop.clerk, event_id=event) == "round_unfinished"
    for game in games:
        record_result(shop.clerk, game_id=game, outcome=SCORES)
    play_round(shop, event, 2)
    before = totals(event)
    seating.draw_seating(shop.clerk.confirming(), event_id=event)
    assert [set(table) for table in tables(event, 3)] == [set(list(before)[:4])]
    play_round(shop, event, 3)
    for row in view_of(event).rows[:4]:
        assert row.standing.total == int(before[row.entrant.number] / 2) + row.standing.results[2].tenths
    assert Visit.objects.filter(event=event).count() == 4


def test_starting_a_round_seated_from_old_standings_asks_first(shop):
    event = tournament(shop, rounds=[RoundPlan(), RoundPlan("ranked", 4)])
    play_round(shop, event, 1)
    seating.draw_seating(shop.clerk, event_id=event)
    penalty = give_penalty(shop.clerk, entrant_id=entrant(event, 1), tenths=2000, reason="チョンボ")["id"]
    assert totals(event)[1] == -1500
    assert refused(rounds.start_round, shop.clerk, event_id=event, round=2) == "needs_confirmation"
    lift_penalty(shop.clerk, penalty_id=penalty)
    assert len(rounds.start_round(shop.clerk, event_id=event, round=2)["games"]) == 1


def test_seating_by_hand_survives_a_withdrawal(shop):
    event = tournament(shop, entrants=9, rounds=[RoundPlan("hand")])
    seating.seat_round(shop.clerk, event_id=event, round=1, tables=[[8, 7, 6, 5], [4, 3, 2, 1]])
    seating.swap_entrants(shop.clerk, event_id=event, round=1, first=8, second=1)
    entrants.withdraw_entrant(shop.clerk, entrant_id=entrant(event, 3))
    assert tables(event, 1) == [(1, 7, 6, 5), (4, 9, 2, 8)]
    for wrong in ([[1, 1, 2, 4]], [[1, 2, 3, 4]], [[1, 2, 4, 99]]):
        assert refused(seating.seat_round, shop.clerk, event_id=event, round=1, tables=wrong) == "bad_seating"


def test_undo_corrections_and_voids_reach_the_standings(shop):
    event = tournament(shop, entrants=4)
    begin_round(shop, event, 1)
    undo(shop)
    assert view_of(event).current.progress == "seated"
    [game], [players] = begin_round(shop, event, 1), tables(event, 1)
    record_result(shop.clerk, game_id=game, outcome=SCORES)
    undo(shop)
    assert (view_of(event).current.progress, set(totals(event).values())) == ("playing", {0})
    record_result(shop.clerk, game_id=game, outcome=SCORES)
    correct_result(shop.manager, game_id=game, outcome=Outcome(scores=SCORES.scores[::-1]), reason="逆")
    assert list(totals(event)) == list(players[::-1])
    void_result(shop.manager, game_id=game, reason="牌が足りない")
    assert set(totals(event).values()) == {0}
    [again] = rounds.restart_table(shop.clerk, event_id=event, round=1, table=1)["games"]
    record_result(shop.clerk, game_id=again, outcome=SCORES)
    assert (list(totals(event)), shop.faults()) == (list(players), [])


def test_an_event_goes_on_after_a_close(shop):
    event = tournament(shop, entrants=4)
    play_round(shop, event, 1)
    for visit in Visit.objects.all():
        check_out(shop.clerk, visit_id=visit.id)
    close_day(shop.manager, day_id=shop.day.id, cash=50_000, tokens={"card": 200, "basket": 20})
    shop.open()
    play_round(shop, event, 2)
    assert (totals(event)[1], shop.faults()) == (1000, [])


def test_a_round_moves_off_a_table_in_use_and_refuses_when_too_few_are_free(shop):
    event = tournament(shop)
    seating.draw_seating(shop.clerk, event_id=event)
    shop.start(shop.party())
    assert refused(rounds.start_round, shop.clerk, event_id=event, round=1) == "needs_confirmation"
    begin_round(shop, event, 1)
    assert [table.table for table in view_of(event).current.tables] == [shop.tables[2], shop.tables[1]]
    rounds.withdraw_round(shop.clerk, event_id=event, round=1)
    shop.start(shop.party("EFGH"), table=1)
    assert refused(rounds.start_round, shop.clerk, event_id=event, round=1) == "no_tables"


def test_later_rounds_follow_a_move_until_other_tables_are_chosen(shop):
    event = tournament(shop, entrants=8)
    first, second, third = shop.tables
    seating.draw_seating(shop.clerk, event_id=event)
    shop.start(shop.party())
    play_round(shop, event, 1)

    def next_tables(**changes):
        details = replace(planning.details_of(view_of(event)), **changes)
        planning.edit_event(shop.clerk, event_id=event, details=details)
        return [one.table for one in view_of(event).current.tables]

    assert next_tables(name="改名") == [third, second]
    assert next_tables(table_ids=[first.id, second.id]) == [first, second]


def test_a_draw_on_the_day_takes_tables_that_are_free(shop):
    shop.start(shop.party())
    event = tournament(shop, entrants=8)

    seating.draw_seating(shop.clerk, event_id=event)

    assert [[one.table for one in round.tables] for round in view_of(event).rounds] == [shop.tables[1:]] * 2


def test_the_clock_stands_while_paused_and_can_be_extended(shop):
    event = tournament(shop, entrants=4, minutes=50)
    begin_round(shop, event, 1)
    rounds.set_round_clock(shop.clerk, event_id=event, round=1, paused=True, add_minutes=5)
    left = view_of(event).current.record.time_left(clock.now() + timedelta(hours=1))
    assert round(left.total_seconds() / 60) == 55


def test_started_rounds_and_the_rules_are_fixed_but_rounds_can_be_added(shop):
    event = tournament(shop, entrants=4, rounds=1)
    play_round(shop, event, 1)
    details = details_for(shop, rounds=3)
    for change, code in [
        ({"rate": "pin"}, "event_started"),
        ({"rounds": [RoundPlan("swiss")]}, "round_started"),
        ({"rounds": [RoundPlan(), RoundPlan(cut_to=5)]}, "bad_cut"),
        ({"capacity": 3}, "over_capacity"),
    ]:
        assert (
            refused(planning.edit_event, shop.clerk, event_id=event, details=replace(details, **change))
            == code
        )
    planning.edit_event(shop.clerk, event_id=event, details=details)
    assert len(view_of(event).to_come) == 2


def test_merging_keeps_results_and_anonymising_withdraws_and_unnames(shop):
    event = tournament(shop, entrants=5)
    entrants.edit_entrant(shop.clerk, entrant_id=entrant(event, 1), details=EntrantDetails(is_named=True))
    seating.seat_round(shop.clerk, event_id=event, round=1, tables=[[1, 2, 3, 4]])
    play_round(shop, event, 1)
    first, second = (view_of(event).entrants[number].member_id for number in (1, 5))
    assert refused(merge_members, shop.manager, member_id=first, duplicate_id=second) == "both_entered"
    kept = shop.member("本名")
    merge_members(shop.manager, member_id=kept, duplicate_id=first)
    assert (totals(event)[1], public_names(view_of(event))) == (500, {1: "本名"})
    check_out(shop.clerk, visit_id=Visit.objects.get(member=kept).id)
    anonymise_member(shop.manager, member_id=kept)
    view = view_of(event)
    assert (view.entrants[1].state, public_names(view), totals(event)[1]) == ("withdrawn", {}, 500)


def test_reading_an_event_takes_the_same_queries_at_any_size(shop, django_assert_num_queries):
    event = tournament(shop, entrants=12, rounds=3)
    play_round(shop, event, 1)
    with django_assert_num_queries(8):
        view = view_of(event)
        assert [row.entrant.name for row in view.rows]
        assert [table.name for round in view.rounds for table in round.tables]
