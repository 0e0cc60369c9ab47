"""Times a what-if over a year's games: python benchmarks/what_if.py [GAMES]

The games are played through the real use cases, in a data folder that is thrown away. That takes some
minutes, and is not timed.
"""

import os
import random
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
from django.core.management import call_command

RUNS = 3
DAYS = 365
FIRST_NOON = datetime(2025, 1, 1, 3, tzinfo=UTC)
PRESET = "hanchan-three-rates"


def play_a_year(games: int) -> None:
    from ledger.locking import write_transaction
    from rules.outcome import Outcome
    from rules.presets import preset_text
    from tables import clock
    from tables.days.closing import close_day
    from tables.days.opening import open_day
    from tables.games.results import enter_past_game
    from tables.houses.founding import found_house
    from tables.houses.profiles import house_rates
    from tables.members.register import MemberDetails, add_member
    from tables.models import Table
    from tables.visits.arrival import check_in
    from tables.writing.path import Caller

    owner = found_house(
        name="Sample", profile_text=preset_text(PRESET), tables=1, owner=None, owner_name="Sample"
    )
    caller, table, rates = Caller(owner), Table.objects.get(), list(house_rates(owner.house))
    members = [add_member(caller, details=MemberDetails(f"Sample {seat}"))["id"] for seat in "ABCD"]
    dice, no_tokens = random.Random(1), {"card": 0, "basket": 0}
    visits: list[str] = []
    for number in range(DAYS):
        noon = FIRST_NOON + timedelta(number)
        with clock.set_to(noon), write_transaction():
            day = open_day(caller, float=0)
            visits = visits or [
                check_in(caller, member_id=id, rates=rates, confirm=True)["id"] for id in members
            ]
            for _game in range(number, games, DAYS):
                scores, chips = [dice.randrange(-50, 450) * 100 for _seat in range(3)], dice.randrange(3)
                enter_past_game(
                    caller,
                    table_id=table.id,
                    rate=dice.choice(rates),
                    visit_ids=visits,
                    started_at=noon - timedelta(minutes=40),
                    ended_at=noon,
                    outcome=Outcome(scores=(*scores, 100_000 - sum(scores)), chips=(chips, 0, 0, -chips)),
                    confirm=True,
                )
            close_day(caller, day_id=day["id"], cash=0, tokens=no_tokens, note="Sample", carry_over=True)


def measure() -> None:
    from rules.presets import preset_text
    from rules.profile import load_profile
    from tables.games.what_if import what_if
    from tables.models import RuleSet

    text = preset_text(PRESET).replace("game_fee = 300", "game_fee = 350").replace("half_up", "half_down")
    draft, first = load_profile(text), FIRST_NOON.date()
    for _run in range(RUNS):
        wall, cpu = time.perf_counter(), time.process_time()
        comparison = what_if(RuleSet.objects.get(), draft, first, first + timedelta(DAYS))
        typical = [(rate.recorded.typical, rate.drafted.typical) for rate in comparison.by_rate.values()]
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(
            f"{comparison.games:,} games at {len(typical)} rates: {wall:.2f} s, {cpu:.2f} s of CPU;"
            f" revenue {comparison.revenue_change:+,}"
        )


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(PARLOR_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="parlor.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        play_a_year(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000)
        measure()
