"""A manager's changes to time cards. Each has a reason, and keeps the times that it replaced."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.hours import MAX_BREAKS
from tables.core import limits
from tables.core.clock import clock_text
from tables.core.errors import BadInput, Conflict
from tables.core.limits import checked_date
from tables.core.records import Id, find
from tables.models import Role, TimeCard, TimeCardChange
from tables.models.staffing import LONG_SHIFT, LONGEST_SHIFT, Break
from tables.staffing.cards import open_cards, require_no_overlap, utc_minute
from tables.staffing.people import find_worker
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved, saved


@use_case(
    "add_time_card", pgettext_lazy("audit", "Added a shift"), topic=Topic.CORRECTIONS, role=Role.MANAGER
)
def add_time_card(
    write: Write,
    *,
    staff_id: Id,
    started_at: datetime,
    ended_at: datetime | None = None,
    breaks: Sequence[Break] = (),
    reason: str,
) -> Saved:
    """Without `ended_at`, the person is still at work and clocks out as usual."""
    card = TimeCard(house=write.house, staff=find_worker(write.house, staff_id))
    _set_times(write, card, started_at, ended_at, breaks)
    return _save(write, card, None, reason)


@use_case(
    "mend_time_card", pgettext_lazy("audit", "Corrected a shift"), topic=Topic.CORRECTIONS, role=Role.MANAGER
)
def mend_time_card(
    write: Write,
    *,
    card_id: Id,
    started_at: datetime,
    ended_at: datetime | None = None,
    breaks: Sequence[Break] = (),
    reason: str,
) -> Saved:
    card, before = _card(write, card_id), _card(write, card_id)
    _set_times(write, card, started_at, ended_at, breaks)
    if (card.started_at, card.ended_at, card.breaks) == (before.started_at, before.ended_at, before.breaks):
        raise BadInput("unchanged", _("These are the times that it has already."))
    return _save(write, card, before, reason)


@use_case("void_time_card", pgettext_lazy("audit", "Voided a shift"), topic=Topic.VOIDS, role=Role.MANAGER)
def void_time_card(write: Write, *, card_id: Id, reason: str) -> Saved:
    card = _card(write, card_id)
    card.is_void = True
    return _save(write, card, card, reason)


def _card(write: Write, card_id: Id) -> TimeCard:
    card = find(TimeCard.objects.filter(house=write.house), card_id)
    if card.is_void:
        raise Conflict("card_void", _("This shift has been voided."))
    return card


def _set_times(
    write: Write, card: TimeCard, started_at: datetime, ended_at: datetime | None, breaks: Sequence[Break]
) -> None:
    checked_date(started_at.date(), "started_at")
    card.started_at = start = utc_minute(started_at)
    card.ended_at = end = utc_minute(ended_at) if ended_at else None
    card.is_left_open = False
    for field, moment in (("started_at", start), ("ended_at", end)):
        if moment and moment > write.now:
            raise BadInput("in_future", _("That time has not come yet."), field)
    if end is None:
        _require_still_at_work(write, card)
    elif end <= start:
        raise BadInput("backwards", _("The shift must end after it starts."), "ended_at")
    elif end - start > LONGEST_SHIFT:
        raise BadInput("too_long", _("A shift lasts at most 24 hours."), "ended_at")
    elif end - start > LONG_SHIFT:
        write.warn(
            _("That is a shift of %(length)s. Check the times.")
            % {"length": clock_text((end - start) // timedelta(minutes=1))}
        )
    card.breaks = _checked_breaks(card, breaks, write.now)
    require_no_overlap(write.house, card)
    if end is None:
        open_cards(write.house).filter(staff=card.staff_id).exclude(pk=card.pk).update(is_left_open=True)


def _require_still_at_work(write: Write, card: TimeCard) -> None:
    others = TimeCard.objects.filter(staff=card.staff_id, is_void=False).exclude(pk=card.pk)
    if not card.is_running or others.filter(started_at__range=(card.started_at, write.now)).exists():
        raise BadInput("required", _("Enter when the shift ended."), "ended_at")


def _checked_breaks(card: TimeCard, given: Sequence[Break], now: datetime) -> list[Break]:
    if len(given) > MAX_BREAKS:
        raise BadInput("too_many", _("A shift has at most %(most)s breaks.") % {"most": MAX_BREAKS}, "breaks")
    breaks = [(utc_minute(start), utc_minute(end) if end else None) for start, end in given]
    breaks.sort(key=lambda pause: (pause[0], pause[1] or now))
    if any(end is None for _start, end in (breaks if card.ended_at else breaks[:-1])):
        raise BadInput("required", _("Enter when the break ended."), "breaks")
    edges = [card.started_at, *(edge for pause in breaks for edge in pause if edge), card.ended_at or now]
    if edges != sorted(edges):
        raise BadInput(
            "break_outside_shift", _("Breaks must lie within the shift, and not overlap."), "breaks"
        )
    return breaks


def _save(write: Write, card: TimeCard, before: TimeCard | None, reason: str) -> Saved:
    reason = limits.checked_reason(reason)
    card.save()
    TimeCardChange.objects.create(
        house=write.house,
        card=card,
        number=card.changes.count() + 1,
        started_at=before.started_at if before else None,
        ended_at=before.ended_at if before else None,
        break_times=before.break_times if before else [],
        reason=reason,
        author=write.approved_by or write.staff,
        made_at=write.now,
    )
    times = {name: getattr(card, name) for name in ("started_at", "ended_at")}
    if before and not card.is_void:
        times = {name: [getattr(before, name), new] for name, new in times.items()}
    write.details = {"staff": card.staff_id, **times}
    return saved(card)
