"""The queue of walk-in groups who wait for a table."""

from datetime import datetime, timedelta

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.bookings.diary import MOST_AT_A_TABLE
from tables.bookings.phones import checked_phone
from tables.core import limits
from tables.core.errors import Conflict
from tables.core.records import Id, find
from tables.models import House, WaitingGroup
from tables.writing.path import Write, use_case
from tables.writing.results import Saved, saved

# A group that nobody took off the queue has gone home by then.
LONGEST_WAIT = timedelta(hours=8)
MOST_WAITING = 50


class Queued(Saved):
    number: int


def groups_of(house: House) -> QuerySet[WaitingGroup]:
    return WaitingGroup.objects.filter(house=house)


def recent_groups(house: House, now: datetime) -> QuerySet[WaitingGroup]:
    return groups_of(house).filter(joined_at__gt=now - LONGEST_WAIT)


def queue_of(house: House, now: datetime) -> QuerySet[WaitingGroup]:
    """The groups that wait, first come first."""
    return recent_groups(house, now).filter(state=WaitingGroup.State.WAITING)


def waiting_group(write: Write, group_id: Id) -> WaitingGroup:
    group = find(groups_of(write.house), group_id)
    if group.state != WaitingGroup.State.WAITING:
        raise Conflict("not_waiting", _("This group is no longer in the queue."))
    return group


@use_case("join_queue", pgettext_lazy("audit", "Put a group in the queue"))
def join_queue(write: Write, *, people: int, name: str = "", phone: str = "", note: str = "") -> Queued:
    if queue_of(write.house, write.now).count() >= MOST_WAITING:
        raise Conflict("queue_full", _("At most %(most)s groups can wait.") % {"most": MOST_WAITING})
    last = recent_groups(write.house, write.now).aggregate(last=Max("number", default=0))["last"]
    group = WaitingGroup(house=write.house, number=last + 1, joined_at=write.now)
    _fill(group, people, name, phone, note)
    return {"id": str(group.id), "number": group.number}


@use_case("edit_waiting_group", pgettext_lazy("audit", "Changed a group in the queue"))
def edit_waiting_group(
    write: Write, *, group_id: Id, people: int, name: str = "", phone: str = "", note: str = ""
) -> Saved:
    group = waiting_group(write, group_id)
    _fill(group, people, name, phone, note)
    return saved(group)


@use_case("call_waiting_group", pgettext_lazy("audit", "Called a group in the queue"))
def call_waiting_group(write: Write, *, group_id: Id) -> Saved:
    """Note that they were told of a table, so that nobody calls them twice."""
    group = waiting_group(write, group_id)
    group.called_at = write.now
    group.save(update_fields=["called_at"])
    return saved(group)


@use_case("leave_queue", pgettext_lazy("audit", "Took a group off the queue"))
def leave_queue(write: Write, *, group_id: Id) -> Saved:
    group = waiting_group(write, group_id)
    group.state = WaitingGroup.State.LEFT
    group.save(update_fields=["state"])
    return saved(group)


@use_case("rejoin_queue", pgettext_lazy("audit", "Put a group back in the queue"))
def rejoin_queue(write: Write, *, group_id: Id) -> Saved:
    """Undo `leave_queue`. The group gets its old place."""
    group = find(groups_of(write.house), group_id)
    if group.state != WaitingGroup.State.LEFT or group.joined_at <= write.now - LONGEST_WAIT:
        raise Conflict("not_left", _("Only a group that has just left the queue can be put back."))
    group.state = WaitingGroup.State.WAITING
    group.save(update_fields=["state"])
    return saved(group)


def _fill(group: WaitingGroup, people: int, name: str, phone: str, note: str) -> None:
    group.people = limits.checked_number(people, "people", most=MOST_AT_A_TABLE)
    group.name, group.phone = limits.checked_name(name, required=False), checked_phone(phone)
    group.note = limits.checked_text(note, "note")
    group.save()
