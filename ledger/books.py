"""A book, its lock, and its periods: pending, then open, then closed for good."""

from uuid import UUID

from django.db import connection
from django.db.transaction import TransactionManagementError

from ledger.errors import PeriodAlreadyOpen, PeriodClosed, PeriodNotOpen
from ledger.locking import write_transaction
from ledger.models import Book, Period


def open_book() -> Book:
    with write_transaction():
        book = Book.objects.create()
        Period.objects.create(book=book, number=1)
    return book


def lock_book(book_id: UUID) -> None:
    """Keep other writers out of the book until the transaction ends."""
    if not connection.in_atomic_block:
        raise TransactionManagementError("A book can only be locked inside a transaction.")
    # On SQLite, an IMMEDIATE transaction already holds the whole database.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM ledger_book WHERE id = %s FOR NO KEY UPDATE", [book_id])


def current_period(book_id: UUID) -> Period:
    return Period.objects.exclude(state=Period.State.CLOSED).get(book_id=book_id)


def open_period(period_id: UUID) -> None:
    with write_transaction():
        if _locked_period(period_id).state == Period.State.OPEN:
            raise PeriodAlreadyOpen("The period is already open.")
        Period.objects.filter(id=period_id).update(state=Period.State.OPEN)


def close_period(period_id: UUID) -> Period:
    """Close an open period, and return the pending one that follows it."""
    with write_transaction():
        period = _locked_period(period_id)
        if period.state == Period.State.PENDING:
            raise PeriodNotOpen("A period cannot close before it has opened.")
        Period.objects.filter(id=period_id).update(state=Period.State.CLOSED)
        return Period.objects.create(book_id=period.book_id, number=period.number + 1)


def _locked_period(period_id: UUID) -> Period:
    period = Period.objects.get(id=period_id)
    lock_book(period.book_id)
    period.refresh_from_db(fields=["state"])
    if period.state == Period.State.CLOSED:
        raise PeriodClosed("The period is closed.")
    return period
