"""Tickets that have passed their last day become income, which is not taxed."""

from django.utils.translation import gettext as _

from ledger.models import Entry
from ledger.posting import Line, lines_of, negated
from tables.books.income import LAPSED_TICKETS, PREPAID
from tables.core.kinds import EntryKind
from tables.models import Holding
from tables.models.sales import ItemKind
from tables.plans.holdings import open_day_date, unused_books
from tables.writing.path import Write


def prepaid_leg(holding: Holding, amount: int) -> Line:
    return Line(PREPAID, amount, tag=ItemKind.TICKETS.value, payer=str(holding.id))


def review_expiry(write: Write) -> None:
    """Lapse the books that ended before the open day, and restore any that a wrong date made lapse."""
    today = open_day_date(write)
    for book in unused_books(write.house).filter(ends_on__lt=today):
        lines = [prepaid_leg(book, book.owed), Line(LAPSED_TICKETS, -book.owed)]
        write.post(EntryKind.LAPSE, lines, subject=book.id, facts={"amount": book.owed, "left": book.left})
        book.state, book.owed = Holding.State.LAPSED, 0
        book.save(update_fields=["state", "owed"])
    for book in Holding.objects.filter(house=write.house, state=Holding.State.LAPSED, ends_on__gte=today):
        lapse = Entry.objects.get(subject=book.id, kind=EntryKind.LAPSE, reversal=None)
        undo_lapse(write, lapse)
        note = _("The business date was wrong.")
        write.post(EntryKind.REVERSAL, negated(lines_of(lapse)), subject=book.id, note=note, reverses=lapse)


def undo_lapse(write: Write, entry: Entry) -> None:
    """Owe the money again, so that it can be refunded. The tickets' last day stays as it was printed."""
    assert entry.subject
    book = Holding.objects.filter(pk=entry.subject)
    book.update(state=Holding.State.ACTIVE, owed=entry.facts["amount"])
