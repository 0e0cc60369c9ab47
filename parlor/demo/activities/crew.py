"""Crew on shift: they draw a float, stand by to fill seats, and now and then repay their アウト."""

from collections import Counter
from collections.abc import Iterator

from parlor.demo.day import Player, SampleDay, Script
from tables.members.credit import kept_for
from tables.models import Staff
from tables.sales.paying import settle_account
from tables.visits.crew import clock_in, clock_out

ON_SHIFT = 2
FLOAT = {"card": 20}
REPAYMENT = 5000


def scripts(day: SampleDay) -> Iterator[Script]:
    for staff in day.random.sample(day.house.crew, min(ON_SHIFT, len(day.house.crew))):
        yield _shift(day, staff)


def _shift(day: SampleDay, staff: Staff) -> Script:
    yield day.hours.opens_at + day.minutes(1, 5)
    tokens = FLOAT if day.house.shop.stock else {}
    player = Player(clock_in(day.clerk, staff_id=staff.id, tokens=tokens)["id"], tokens=Counter(tokens))
    day.free_crew.append(player)
    yield day.hours.ends_at + day.minutes(5, 10)
    clock_out(day.clerk.confirming(), visit_id=player.visit_id, tokens=+player.tokens)
    if kept_for(day.house.record, staff.account) < -2 * REPAYMENT:
        settle_account(day.clerk, person_id=staff.id, amount=REPAYMENT)
