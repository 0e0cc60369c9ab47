"""Undoing one's own last action."""

from typing import NotRequired, TypedDict

from django.db.models import OuterRef, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.bookings.diary import cancel_booking, restore_booking
from tables.books.undo_window import UNDO_WINDOW
from tables.core import clock
from tables.core.errors import Conflict
from tables.core.kinds import EntryKind
from tables.core.records import Id, find
from tables.floor.snapshots import restoring_floor
from tables.games.seat_snapshots import restore_seats
from tables.games.starting import start_game, withdraw_start
from tables.journal.reversals import REVERSIBLE, reverse_entry
from tables.models import AuditLine, House, Staff
from tables.seating.moves import move_table
from tables.writing.path import Topic, Write, use_case

_LATEST = AuditLine.objects.filter(actor=OuterRef("pk")).order_by("-number").values("pk")[:1]
_LATEST_LINES = Staff.objects.values(line=Subquery(_LATEST))
_OFFERED = AuditLine.objects.select_related("entry", "day").only(
    "action", "actor", "subject", "details", "at", "entry__kind", "entry__subject", "day__closed_at"
)


def last_undoable(staff: Staff) -> AuditLine | None:
    line = AuditLine.objects.filter(actor=staff).select_related("entry", "day").order_by("-number").first()
    return line if line and _can_undo(line) else None


def undoable_in(house: House) -> list[AuditLine]:
    """`last_undoable` for all the house's staff, in one query."""
    lines = _OFFERED.filter(pk__in=_LATEST_LINES.filter(house=house), at__gte=clock.now() - UNDO_WINDOW)
    return [line for line in lines if _can_undo(line)]


class Undone(TypedDict):
    id: str | None
    entry: NotRequired[str]
    entries: NotRequired[list[str]]


@use_case("undo_action", pgettext_lazy("audit", "Undid their last action"), topic=Topic.VOIDS)
def undo_action(write: Write, *, audit_line_id: Id) -> Undone:
    line = find(AuditLine.objects.filter(house=write.house), audit_line_id)
    if line != last_undoable(write.staff):
        raise Conflict("too_late", _("That can no longer be undone at once. Reverse it in the cash book."))
    with restoring_floor(write, line.details.get("floor", {})):
        for game_id in line.details.get("started", []):
            withdraw_start(write, game_id=game_id)
        if line.entry:
            # A use case that posts several entries lists them all.
            for entry_id in reversed(line.details.get("entries") or [line.entry.id]):
                reverse_entry(write, entry_id=entry_id, reason=_("Undone at once"))
        elif line.action == start_game.action and line.subject:
            withdraw_start(write, game_id=line.subject)
        elif line.action == move_table.action and line.subject:
            move_table(write, table_id=line.subject, to_table_id=line.details["from"])
        elif line.action == cancel_booking.action and line.subject:
            restore_booking(write, booking_id=line.subject, whole_cancellation=True)
        elif "seats" in line.details:
            restore_seats(write, line.details["seats"])
    write.details = {"undid": line.id}
    subject = str(line.subject) if line.subject else None
    return (
        {"id": subject, "entry": str(write.entry.id), "entries": write.entry_ids}
        if write.entry
        else {"id": subject}
    )


def _can_undo(line: AuditLine) -> bool:
    if line.day.closed_at or not clock.is_within(UNDO_WINDOW, line.at):
        return False
    if line.entry:
        # An import may post several entries, of which its line names only the last.
        return line.entry.kind in REVERSIBLE - {EntryKind.FLOAT, EntryKind.OPENING}
    has_own_undo = line.action in (start_game.action, move_table.action, cancel_booking.action)
    return (
        has_own_undo
        or bool(line.details.get("started"))
        or "floor" in line.details
        or "seats" in line.details
    )
