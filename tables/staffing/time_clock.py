"""Clocking in and out, and breaks. Each person does their own, with their PIN."""

from dataclasses import replace
from datetime import datetime, timedelta
from enum import StrEnum

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from rules.hours import MAX_BREAKS
from tables.core import clock
from tables.core.errors import Conflict, Forbidden
from tables.core.records import Id, one_or_none
from tables.houses.pins import staff_by_pin
from tables.models import House, Staff, TimeCard
from tables.models.staffing import LONG_SHIFT
from tables.staffing.cards import open_cards, require_no_overlap, time_text, utc_minute
from tables.staffing.people import find_worker
from tables.writing.path import Caller, Write, use_case
from tables.writing.results import Saved

# Clocking in again sooner than this is a slip. Later, the clock-out was forgotten.
NEXT_SHIFT_AFTER = timedelta(hours=8)
IN_USE_FOR = timedelta(weeks=5)


class Punch(StrEnum):
    IN = "in"
    BREAK = "break"
    BACK = "back"
    OUT = "out"


class Punched(Saved):
    """`id` is the person's, so that the audit trail names them."""

    card: str
    at: str


def is_in_use(house: House) -> bool:
    """Whether anyone has clocked in lately."""
    return TimeCard.objects.filter(house=house, started_at__gte=clock.now() - IN_USE_FOR).exists()


def running_card(staff: Staff) -> TimeCard | None:
    card = _latest_open(staff)
    return card if card and card.is_running else None


def punches_after(card: TimeCard | None) -> list[Punch]:
    """What someone with this running card may do, the likeliest first."""
    if card is None:
        return [Punch.IN]
    punches = [Punch.BACK, Punch.OUT] if card.on_break_since else [Punch.OUT, Punch.BREAK]
    if clock.is_within(NEXT_SHIFT_AFTER, card.started_at):
        return punches
    return [*punches, Punch.IN] if clock.is_within(LONG_SHIFT, card.started_at) else [Punch.IN, *punches]


def punch_with_pin(terminal: Caller, *, staff_id: Id, pin: str, punch: Punch) -> Punched:
    """Punch in the name of whoever gives their PIN. Call outside a transaction, so that a failure counts."""
    house = terminal.staff.house
    staff = staff_by_pin(house, find_worker(house, staff_id).id, pin)
    # The clock takes no notice of business days, so a close since the screen was drawn is no obstacle.
    return punch_clock(replace(terminal, staff=staff, day_id=None), staff_id=staff.id, punch=punch)


@use_case("punch_clock", pgettext_lazy("audit", "Used the time clock"))
def punch_clock(write: Write, *, staff_id: Id, punch: Punch) -> Punched:
    staff, now = find_worker(write.house, staff_id), utc_minute(write.now)
    if staff != write.staff:
        raise Forbidden("forbidden", _("Each person uses the time clock with their own PIN."))
    card = running_card(staff)
    if punch not in punches_after(card):
        raise Conflict("wrong_punch", _state_of(write, card))
    if card is None or punch == Punch.IN:
        open_cards(write.house).filter(staff=staff).update(is_left_open=True)
        card = TimeCard(house=write.house, staff=staff, started_at=now)
    else:
        now = _not_before_last_punch(write, card, now)
        card.breaks = [(start, end or now) for start, end in card.breaks]
        if punch == Punch.OUT:
            card.ended_at = now
        elif punch == Punch.BREAK:
            if len(card.breaks) >= MAX_BREAKS:
                raise Conflict("too_many", _("A shift has at most %(most)s breaks.") % {"most": MAX_BREAKS})
            card.breaks = [*card.breaks, (now, None)]
    require_no_overlap(write.house, card)
    card.save()
    write.details = {"punch": punch}
    return {"id": str(staff.id), "card": str(card.id), "at": now.astimezone(write.house.zone).isoformat()}


def _latest_open(staff: Staff) -> TimeCard | None:
    return one_or_none(TimeCard.objects.filter(staff=staff, ended_at=None, is_left_open=False, is_void=False))


def _state_of(write: Write, card: TimeCard | None) -> str:
    if card is None:
        return _("%(name)s is not clocked in.") % {"name": write.staff.name}
    message = (
        _("%(name)s has been on a break since %(time)s.")
        if card.on_break_since
        else _("%(name)s has been at work since %(time)s.")
    )
    since = card.on_break_since or card.started_at
    return message % {"name": write.staff.name, "time": time_text(write.house, since)}


def _not_before_last_punch(write: Write, card: TimeCard, now: datetime) -> datetime:
    last = max([card.started_at, *(end or start for start, end in card.breaks)])
    if last - now > clock.LEEWAY:
        message = _(
            "This computer's clock is behind an earlier record, of %(time)s. Check its date and time."
        )
        raise Conflict("clock_behind", message % {"time": time_text(write.house, last)})
    return max(now, last)
