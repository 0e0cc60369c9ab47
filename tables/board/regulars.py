"""Which members are likely to walk in now, and what the desk should know of a member at a glance."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Count, Q

from ledger.accounts import Kind
from ledger.models import Account
from tables.core import clock
from tables.days.dates import today_in
from tables.members.search import members_of, search_members
from tables.models import Day, House, Member, Visit

HISTORY = timedelta(weeks=8)
HALF_LIFE = timedelta(weeks=3)
# A visit that began this far from the present time of day counts half.
NEAR_HOURS = 1.5
SAME_WEEKDAY = 4
# Someone who has only just been here seldom comes straight back.
JUST_BEEN = timedelta(hours=12)


@dataclass(frozen=True)
class MemberSummary:
    member: Member
    visits: int
    owed: int
    is_here: bool
    # None if they have never come.
    days_since_visit: int | None


def likely_arrivals(house: House, most: int) -> list[Member]:
    """Absent members, likeliest first. If too few have come lately, the others follow."""
    now = clock.now()
    days = Day.objects.filter(house=house, opened_at__gte=now - HISTORY).values_list("id", flat=True)
    visits = Visit.objects.filter(day__in=list(days), crew=None, is_cancelled=False)
    arrivals: dict[UUID, list[datetime]] = defaultdict(list)
    for member_id, arrived_at in visits.values_list("member_id", "arrived_at"):
        arrivals[member_id].append(arrived_at.astimezone(house.zone))
    here = set(Visit.objects.filter(house=house, left_at=None, crew=None).values_list("member_id", flat=True))
    local_now = now.astimezone(house.zone)
    scores = {id: likelihood(times, local_now) for id, times in arrivals.items() if id not in here}
    # Take spares, since some of them may be barred.
    ranked = sorted(scores, key=lambda id: (now - max(arrivals[id]) < JUST_BEEN, -scores[id], id))[: 4 * most]
    welcome = Q(bar_reason="", is_anonymised=False)
    found = members_of(house).filter(welcome).in_bulk(ranked)
    likely = [found[id] for id in ranked if id in found][:most]
    if len(likely) < most:
        others = search_members(house, "").filter(welcome).exclude(pk__in=[*here, *found])
        likely += others[: most - len(likely)]
    return likely


def likelihood(arrivals: Sequence[datetime], now: datetime) -> float:
    """Visits count for more if they are recent, on this day of the week, and near this time of day."""
    score = 0.0
    for arrival in arrivals:
        age = max(now - arrival, timedelta())
        days = round(age / timedelta(days=1))
        hours_off = abs(age - timedelta(days=days)) / timedelta(hours=1)
        weekday = SAME_WEEKDAY if days % 7 == 0 else 1
        score += weekday * 0.5 ** (age / HALF_LIFE) / (1 + (hours_off / NEAR_HOURS) ** 2)
    return score


def summaries(house: House, members: Sequence[Member]) -> list[MemberSummary]:
    """In two queries."""
    visits = Visit.objects.filter(member__in=members, is_cancelled=False).values_list("member")
    counts = {
        member: (count, ended < count)
        for member, count, ended in visits.annotate(count=Count("*"), ended=Count("left_at"))
    }
    keys = [member.account.key for member in members]
    accounts = Account.objects.filter(book_id=house.book_id, kind=Kind.MEMBER, key__in=keys)
    debts = dict(accounts.values_list("key", "balance"))
    today = today_in(house)
    found = []
    for member in members:
        count, is_here = counts.get(member.id, (0, False))
        last = member.last_visit_at
        days = max((today - last.astimezone(house.zone).date()).days, 0) if last else None
        found.append(MemberSummary(member, count, max(debts.get(member.account.key, 0), 0), is_here, days))
    return found
