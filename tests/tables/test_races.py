"""Two terminals at once, on real threads and connections."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Barrier

import pytest
from django.db import connection

from ledger.models import Entry
from rules.outcome import Outcome
from tables.books.reversals import reverse_entry
from tables.days.closing import close_day
from tables.days.drawer import move_cash
from tables.errors import Refusal
from tables.games.results import record_result
from tables.games.starting import start_game
from tables.houses.pins import TRIES, staff_by_pin
from tables.visits.departure import check_out
from tables.visits.funds import top_up
from tests.tables.scenes import exact_count, last_entry

pytestmark = pytest.mark.django_db(transaction=True)


def race(*jobs):
    """Each job's answer, or its refusal."""
    start = Barrier(len(jobs))

    def run(job):
        try:
            start.wait()
            return job()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def one_wins(shop, code, use_case, **request):
    callers = [shop.manager, shop.owner]
    answers = race(*(partial(use_case, caller, **request) for caller in callers))
    [winner] = [caller for caller, answer in zip(callers, answers, strict=True) if isinstance(answer, dict)]
    [refusal] = [answer for answer in answers if isinstance(answer, Refusal)]
    assert (refusal.code, shop.faults()) == (code, [])
    assert winner.staff.name in refusal.message


def test_of_two_results_for_one_game_the_second_is_told_who_was_first(shop):
    one_wins(shop, "game_ended", record_result, game_id=shop.start(shop.party()), outcome=Outcome(top=0))
    assert shop.report()["sales"]["total"] == 1300


def test_a_guest_is_checked_out_once(shop):
    one_wins(shop, "has_left", check_out, visit_id=shop.arrive("A"), tokens={"card": 9})
    assert shop.report()["cash"]["expected"] == 50_000


def test_a_charge_is_reversed_once(shop):
    move_cash(shop.clerk, amount=500, reason="雑収入")
    one_wins(shop, "already_reversed", reverse_entry, entry_id=last_entry(shop).id, reason="誤り")
    assert shop.report()["cash"]["expected"] == 50_000


def test_a_day_is_closed_once(shop):
    one_wins(shop, "day_is_closed", close_day, **exact_count(shop))


def test_one_party_gets_the_table(shop):
    start = partial(start_game, shop.clerk, table_id=shop.tables[0].id, rate="ten5")
    answers = race(*(partial(start, visit_ids=shop.party(names)) for names in ("ABCD", "EFGH")))
    assert [answer.code for answer in answers if isinstance(answer, Refusal)] == ["table_busy"]


def test_a_double_tap_posts_once_and_answers_alike(shop):
    tap = partial(top_up, replace(shop.clerk, key="k"), visit_id=shop.arrive("A"), tokens={"card": 2})
    assert [answer["balance"] for answer in race(tap, tap, tap)] == [3600] * 3
    assert Entry.objects.filter(kind="top_up").count() == 1


def test_either_the_close_or_the_fee_gives_way(shop):
    game = shop.start(shop.party())
    count = {**exact_count(shop), "last_entry": shop.report()["last_entry"], "carry_over": True}
    answers = race(partial(close_day, shop.manager, **count), partial(shop.finish, game, top=0))
    codes = [getattr(answer, "code", None) for answer in answers]
    assert codes in (["moved_since_count", None], [None, "no_open_day"])


def test_parallel_guesses_do_not_outrun_the_pin_limit(shop):
    guess = partial(staff_by_pin, shop.house, shop.manager.staff.id, "0000")
    assert (
        sorted(answer.code for answer in race(*[guess] * (TRIES + 3)))
        == ["locked"] * 3 + ["wrong_pin"] * TRIES
    )
