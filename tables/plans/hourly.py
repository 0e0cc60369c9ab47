"""What an hourly plan has come to. It is priced as one person's share of a rental."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from pydantic import TypeAdapter

from rules.tariffs import Span, Stay, Terms, bill
from tables.core.clock import to_minute
from tables.models import Admission, Item, Tab, Visit
from tables.models.sales import ItemKind
from tables.plans.admitting import admissions_in
from tables.sales.selling import charge
from tables.sales.tabs import Charge
from tables.writing.path import Write

# A guest who was never checked out is charged for no longer than this.
LONGEST = datetime.timedelta(hours=24)

_TERMS = TypeAdapter(Terms)
_HOURLY = Admission.objects.filter(is_cancelled=False, tariff_terms__isnull=False)


@dataclass(frozen=True)
class TimeUsed:
    """`due` is the part of `total` that is on no bill yet."""

    admission: Admission
    minutes: int
    total: int
    due: int


def time_used(visit: Visit, now: datetime.datetime) -> TimeUsed | None:
    """The time so far, leaving out the hours of any other plan. None without an hourly plan."""
    # Few guests have one, and `exists()` leaves out the joins that reading their plans needs.
    admissions = admissions_in(visit) if _HOURLY.filter(visit=visit).exists() else []
    hourly = next((one for one in admissions if one.is_hourly), None)
    if hourly is None:
        return None
    start = to_minute(hourly.starts_at)
    spans: Sequence[Span] = [(start, max(start, min(to_minute(visit.left_at or now), start + LONGEST)))]
    for other in admissions:
        if other is not hourly:
            spans = _without(spans, other)
    terms = _TERMS.validate_python(hourly.tariff_terms)
    fee_class = visit.member.fee_class if visit.member else None
    stay = Stay(tuple(spans), fee_class.name if fee_class and not fee_class.is_retired else "")
    total = bill(terms, stay.spans, [stay], visit.house.zone).total if spans else 0
    billed = sum(item.amount for item in billed_time(hourly))
    return TimeUsed(hourly, stay.length // datetime.timedelta(minutes=1), total, max(total - billed, 0))


def time_due(visits: Sequence[Visit], now: datetime.datetime) -> dict[UUID, int]:
    """What a checkout now would add to the bills of those who are on an hourly plan, by visit."""
    ids = set(_HOURLY.filter(visit__in=visits).values_list("visit", flat=True))
    return {
        one.id: used.due for one in visits if one.id in ids and (used := time_used(one, now)) and used.due
    }


def billed_time(admission: Admission) -> list[Item]:
    items = Item.objects.filter(tab__visit=admission.visit_id, source=admission.id, cancelled_at=None)
    return list(items.exclude(tab__state=Tab.State.CANCELLED).select_related("tab"))


def charge_time(write: Write, visit: Visit) -> None:
    """Put the time that is on no bill yet on an open one, for the checkout to collect."""
    if (used := time_used(visit, write.now)) and used.due:
        minutes = used.minutes if used.due == used.total else None
        line = Charge(used.admission.name, used.due, ItemKind.ADMISSION, used.admission.id, minutes=minutes)
        charge(write, charges=[line], visit=visit)


def _without(spans: Sequence[Span], other: Admission) -> list[Span]:
    begins, ends = to_minute(other.starts_at), other.ends_at and to_minute(other.ends_at)
    if ends and ends <= begins:
        return list(spans)
    before = [(start, min(end, begins)) for start, end in spans]
    after = [(max(start, ends), end) for start, end in spans] if ends else []
    return sorted(span for span in (*before, *after) if span[0] < span[1])
