"""The likely causes of one count's difference, looked for in the periods in which it arose."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from django.db.models import Prefetch

from ledger.accounts import Kind, face_values
from ledger.models import Entry, Leg
from rules.outcome import Outcome, Yakuman
from rules.settlement import settle
from tables.books.kinds import CashFlow
from tables.days.counts import DENOMINATIONS, Count
from tables.days.diagnosis.evidence import CASH, Change, Evidence, Movement, Suspicion, Tally
from tables.days.diagnosis.gaps import games_beside_gaps
from tables.days.diagnosis.ranking import likeliest_first, ranked
from tables.days.models import Day
from tables.games.models import Game, Seat
from tables.houses.models import House
from tables.houses.profiles import house_rates

MOST_CAUSES = 5


def likely_causes(day: Day, count: Count) -> list[Suspicion]:
    if not count.difference:
        return []
    movements = _movements(day, count)
    faces, gifts = face_values(day.house.book_id), _usual_gifts(day.house)

    def search(difference: Change, after: int, last: Count) -> list[Suspicion]:
        within = tuple(one for number, one in movements.items() if after < number < last.entry.number)
        tally = _tally(last)
        if tally and last is not count:
            tally = replace(tally, is_repeated=True)
        return ranked(Evidence(difference, within, faces, tally, gifts))

    periods = _periods_since_agreement(count)
    changed = [period for period in periods if period.arisen]
    found = [one for period in changed for one in search(period.arisen, period.after, period)]
    if len(changed) > 1:
        # A count in between may itself have been wrong, so the whole is tried as one slip too.
        found += search(count.difference, periods[-1].after, count)
    distinct = {(one.cause, one.entries): one for one in reversed(likeliest_first(found))}
    return likeliest_first(distinct.values())[:MOST_CAUSES]


def _periods_since_agreement(count: Count) -> list[Count]:
    periods = [count]
    while (previous := periods[-1].previous) and previous.difference:
        periods.append(previous)
    return periods


def _tally(count: Count) -> Tally | None:
    typed = count.entry.facts.get("denominations")
    if typed is None:
        return None
    notes = {value: typed.get(str(value), 0) for value in DENOMINATIONS}
    tokens = {kind: row["counted"] for kind, row in count.figures["tokens"].items()}
    return Tally(count.entry.id, notes, tokens, count.is_repeated)


def _movements(day: Day, count: Count) -> dict[int, Movement]:
    """By entry number."""
    legs: dict[UUID, list[Leg]] = defaultdict(list)
    read = Leg.objects.filter(
        period_id=day.period_id, account__kind__in=[Kind.DRAWER, Kind.STOCK, Kind.SALES, Kind.DISCOUNTS]
    )
    for leg in read.select_related("account"):
        legs[leg.entry_id].append(leg)
    games = Game.objects.filter(day=day, started_at__lte=count.entry.recorded_at)
    seats = Prefetch("seats", Seat.objects.select_related("player"))
    played = list(games.exclude(state=Game.State.WITHDRAWN).prefetch_related(seats))
    gaps = games_beside_gaps(played, count.entry.recorded_at)
    entries = Entry.objects.filter(period_id=day.period_id, number__lt=count.entry.number).order_by("number")
    movements = {entry.number: _movement(entry, legs[entry.id], entry.subject in gaps) for entry in entries}
    return {number: movement for number, movement in movements.items() if movement.change}


def _movement(entry: Entry, legs: Sequence[Leg], beside_gap: bool) -> Movement:
    moved: Counter[str] = Counter()
    fees: Counter[str] = Counter()
    for leg in legs:
        if leg.account.kind in (Kind.DRAWER, Kind.STOCK):
            moved[leg.account.unit] += leg.amount
        else:
            fees[leg.payer] -= leg.amount
    cash = moved.pop(CASH, 0)
    return Movement(
        entry=entry.id,
        kind=entry.kind,
        at=entry.recorded_at,
        change=Change.of(cash, moved),
        subject=entry.subject,
        deposit=entry.facts.get("funds", 0),
        gift=-sum(leg.amount for leg in legs if leg.tag == CashFlow.GIFTS),
        fees=tuple(fees.values()),
        beside_gap=beside_gap,
    )


def _usual_gifts(house: House) -> frozenset[int]:
    rates = [rate for rate in house_rates(house).values() if rate.profile.custody == "table"]
    return frozenset(
        settle(rate.profile, Outcome(rate=rate.id, top=0, yakuman=(Yakuman(0),))).gifts[0] for rate in rates
    )
