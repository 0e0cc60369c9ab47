"""Whole days of random requests, against a simple model. `PROOF_DAYS=1000` plays that many more."""

import importlib
import os
import pkgutil
from collections import Counter

import pytest

import tables
from tables.days.opening import open_day
from tests.simulation.days import check_history, play_day, random_steps
from tests.simulation.run import Run
from tests.simulation.steps import STEPS

DAYS, STEPS_A_DAY = int(os.environ.get("PROOF_DAYS", "0")), int(os.environ.get("PROOF_STEPS", "30"))
DAYS_IN_A_HOUSE, MOST_DAYS = 25, 30
EXEMPT = {"share_login": "It needs an owner of two houses, and moves no money."}

pytestmark = pytest.mark.django_db


def use_cases():
    """Whatever `use_case` has wrapped: all such functions share their code."""
    names = [module.name for module in pkgutil.walk_packages(tables.__path__, "tables.")]
    found = [one for name in names for one in vars(importlib.import_module(name)).values()]
    return {one.__name__ for one in found if getattr(one, "__code__", None) is open_day.__code__}


def test_every_use_case_succeeds_in_days_whose_books_follow_the_model():
    cards, account = Run("cards", on_account=False), Run("account", on_account=True)
    play_day(account, random_steps(account, 80))
    play_day(cards, [*random_steps(cards, 20), *STEPS])
    for _day in range(MOST_DAYS):
        missing = use_cases() - EXEMPT.keys() - cards.done.keys() - account.done.keys()
        if not missing:
            break
        owed = [act for act in STEPS if missing & set(act.__code__.co_names)]
        acts = [*owed * 4, *random_steps(cards, 15)]
        play_day(cards, cards.random.sample(acts, len(acts)))

    check_history(cards)
    check_history(account)
    assert missing == set(), "Give each of these a step, or a reason in EXEMPT."
    assert EXEMPT.keys() <= use_cases() - cards.done.keys()
    assert len(cards.refused) > 5
    assert cards.resent


@pytest.fixture(scope="module")
def played():
    totals = {"done": Counter(), "refused": Counter(), "resent": 0, "entries": 0}
    yield totals
    done, refused = totals["done"], totals["refused"]
    print(
        f"\n{done['close_day']} days, {done.total()} requests done, "
        f"by {len(done)} of {len(use_cases())} use cases, "
        f"{refused.total()} refused for {len(refused)} causes, {totals['resent']} resent, "
        f"{totals['entries']} entries\n{done.most_common()}"
    )


@pytest.mark.parametrize("first_day", range(0, DAYS, DAYS_IN_A_HOUSE))
def test_the_books_follow_the_model_through_a_long_run(first_day, played):
    run = Run(first_day, on_account=first_day // DAYS_IN_A_HOUSE % 2 == 1, floor_checks=0.1)
    for _day in range(min(DAYS_IN_A_HOUSE, DAYS - first_day)):
        play_day(run, random_steps(run, STEPS_A_DAY))
    check_history(run)

    played["done"] += run.done
    played["refused"] += run.refused
    played["resent"] += run.resent
    played["entries"] += run.house.book.last_number
