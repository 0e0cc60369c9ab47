"""Receipts are numbered without gaps, except for those that a sealed entry says were skipped."""

from uuid import UUID

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Entry
from tables.core import limits
from tables.core.errors import Conflict
from tables.core.kinds import EntryKind
from tables.models import Receipt, Role
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved

HIGHEST_NUMBER = 99_999_999
USUAL_GAP = 1000


def skipped_numbers(house_id: UUID) -> list[range]:
    skips = Entry.objects.filter(subject=house_id, kind=EntryKind.RECEIPTS_SKIPPED)
    return [range(facts["first"], facts["last"] + 1) for facts in skips.values_list("facts", flat=True)]


def last_receipt_number(house_id: UUID) -> int:
    """The highest receipt number issued or skipped, or 0."""
    receipts = Receipt.objects.filter(house=house_id)
    issued: int = receipts.aggregate(last=Max("number", default=0))["last"]
    return max([issued, *(numbers[-1] for numbers in skipped_numbers(house_id))])


class SkippedReceipts(Saved):
    first: int
    last: int


@use_case(
    "skip_receipt_numbers",
    pgettext_lazy("audit", "Skipped receipt numbers"),
    topic=Topic.CORRECTIONS,
    role=Role.MANAGER,
)
def skip_receipt_numbers(write: Write, *, last: int) -> SkippedReceipts:
    """Skip numbers up to `last`. After a restore, guests may hold receipts that the books have lost."""
    limits.checked_number(last, "last", least=1, most=HIGHEST_NUMBER)
    first = last_receipt_number(write.house.id) + 1
    if last < first:
        message = _("The next receipt is already No. %(number)s.") % {"number": first}
        raise Conflict("number_used", message, "last")
    if (count := last - first + 1) > USUAL_GAP:
        write.warn(_("This skips %(count)s numbers, for good. Check the number.") % {"count": f"{count:,}"})
    write.details = {"first": first, "last": last}
    note = _("No. %(first)s to %(last)s") % write.details
    entry = write.post(EntryKind.RECEIPTS_SKIPPED, [], subject=write.house.id, facts=write.details, note=note)
    return {"id": str(entry.id), "first": first, "last": last}
