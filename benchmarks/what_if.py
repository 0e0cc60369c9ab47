"""Times a what-if over a year's games: python benchmarks/what_if.py [GAMES]

The games are played through the real use cases, in a data folder that is thrown away.
"""

import os
import random
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import django

RUNS = 3


def measure(games: int) -> None:
    from django.core.management import call_command

    from ledger.locking import write_transaction
    from rules.outcome import Outcome
    from rules.presets import preset_text
    from rules.profile import load_profile
    from tables import clock
    from tables.days.opening import current_day, open_day
    from tables.games.results import enter_past_game
    from tables.games.what_if import what_if
    from tables.houses.founding import found_house
    from tables.members.register import MemberDetails, add_member
    from tables.models import RuleSet, Table
    from tables.visits.arrival import check_in
    from tables.writing.path import Caller

    call_command("migrate", verbosity=0)
    text, dice = preset_text("hanchan-three-rates"), random.Random(1)
    rates = [rate.id for rate in load_profile(text).rates]
    owner = found_house(name="Sample", profile_text=text, tables=1, owner=None, owner_name="Sample")
    caller, table = Caller(owner), Table.objects.get()
    open_day(caller, float=0)
    members = [add_member(caller, details=MemberDetails(f"Sample {letter}"))["id"] for letter in "ABCD"]
    visits = [check_in(caller, member_id=member, rates=rates, confirm=True)["id"] for member in members]
    with write_transaction():
        for _game in range(games):
            scores, chips = [dice.randrange(-50, 450) * 100 for _seat in range(3)], dice.randrange(3)
            enter_past_game(
                caller,
                table_id=table.id,
                rate=dice.choice(rates),
                visit_ids=visits,
                started_at=clock.now() - timedelta(seconds=1),
                ended_at=clock.now(),
                outcome=Outcome(scores=(*scores, 100_000 - sum(scores)), chips=(chips, 0, 0, -chips)),
                confirm=True,
            )

    draft = load_profile(text.replace("game_fee = 300", "game_fee = 350").replace("half_up", "half_down"))
    date = current_day(owner.house).date or clock.now().date()
    for _run in range(RUNS):
        wall, cpu = time.perf_counter(), time.process_time()
        comparison = what_if(RuleSet.objects.get(), draft, date, date)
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
        measure(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000)
