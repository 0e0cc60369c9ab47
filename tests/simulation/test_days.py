"""Whole days of random requests. `SIMULATION_SEEDS=40` runs more of them."""

import os
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest

from tables import clock
from tables.days.report import report_of
from tables.models import Day
from tests.simulation import game_steps, steps
from tests.simulation.run import Refused, Run

DAYS, STEPS_A_DAY = 3, 70
BETWEEN_DAYS = (steps.drawer_and_stock, steps.reverse, steps.check_out, steps.arrange, game_steps.finish)


def take(run, act):
    with clock.set_to(run.now), suppress(Refused):
        act(run)
    run.check()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SIMULATION_SEEDS", "1"))))
@pytest.mark.parametrize("on_account", [False, True], ids=["cards", "account"])
def test_the_books_follow_the_model_through_random_days(db, on_account, seed):
    run = Run(f"{seed}{on_account}", on_account)
    clerk, manager = run.shop.clerk, run.shop.manager
    for _day in range(DAYS):
        take(run, steps.open_day)
        for act in [steps.check_in] * 8 + run.random.choices(
            *zip(*steps.STEPS.items(), strict=True), k=STEPS_A_DAY
        ):
            run.now += timedelta(seconds=run.pick([1, 20, 200]))
            run.caller = run.pick([clerk, replace(clerk, approver=manager.staff), manager, manager])
            take(run, act)
        take(run, steps.close_day)
        for act in BETWEEN_DAYS:
            take(run, act)
        assert run.shop.faults() == []

    assert {day.id: report_of(day) for day in Day.objects.exclude(close=None)} == run.closed_reports
    assert run.done["close_day"] == DAYS
    assert run.done["record_result"] > 0
    assert len(run.refused) > 5
