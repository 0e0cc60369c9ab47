"""A small book to post to, and ways of writing to it behind the ledger's back."""

from contextlib import contextmanager
from datetime import UTC, datetime
from uuid import UUID

import pytest
from django.db import IntegrityError, connection, transaction

from ledger import triggers
from ledger.accounts import Kind, Ref, register_token
from ledger.books import close_period, current_period, open_book, open_period
from ledger.models import Account, Book, Entry, Leg
from ledger.posting import Line, post
from ledger.verify import verify_book

NOON = datetime(2026, 4, 1, 12, tzinfo=UTC)
CLERK = UUID(int=1)
DRAWER, SAFE, SALES = Ref(Kind.DRAWER), Ref(Kind.SAFE), Ref(Kind.SALES)
TOKENS_OUT = Ref(Kind.TOKENS_OUT)
CARDS_IN_STOCK, CARDS_OUT = Ref(Kind.STOCK, unit="card"), Ref(Kind.OUT, unit="card")

only_on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="concerns SQLite alone")
only_on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="concerns PostgreSQL alone")


def move(amount, debit=DRAWER, credit=SALES):
    return [Line(debit, amount), Line(credit, -amount)]


def sell_cards(count):
    return move(300 * count, DRAWER, TOKENS_OUT) + move(count, CARDS_OUT, CARDS_IN_STOCK)


class Shop:
    def __init__(self):
        self.book = open_book()
        self.id = self.book.id
        self.period = current_period(self.id)
        register_token(self.id, "card", 300)

    @classmethod
    def opened(cls):
        shop = cls()
        open_period(shop.period.id)
        return shop

    def close(self):
        closed, self.period = self.period, close_period(self.period.id)
        return closed

    def post(self, lines=(), **details):
        usual = {
            "period": self.period,
            "kind": "sale",
            "author": CLERK,
            "occurred_at": NOON,
            "recorded_at": NOON,
        }
        return post(lines=lines, **usual | details)

    def account(self, ref):
        return Account.objects.get_or_create(book=self.book, kind=ref.kind, key=ref.key, unit=ref.unit)[0]

    def forge(self, lines=(), leg_fields=(), **fields):
        """Insert an entry with none of posting's checks."""
        usual = {
            "book": self.book,
            "period": self.period,
            "number": Book.objects.get(id=self.id).last_number + 1,
            "author": CLERK,
            "occurred_at": NOON,
            "recorded_at": NOON,
            "hash_version": 1,
            "hash": "forged",
        }
        entry = Entry(**usual | fields)
        for line in lines:
            leg = {"period": entry.period, "account": self.account(line.ref), "amount": line.amount}
            Leg.objects.create(entry_id=entry.id, **leg | dict(leg_fields))
        entry.save(force_insert=True)
        return entry

    def faults(self, **options):
        return [(fault.code, fault.entry_number) for fault in verify_book(self.book, **options)]


def sql(statement, *params):
    with connection.cursor() as cursor:
        cursor.execute(statement, [p.hex if isinstance(p, UUID) else p for p in params])


@contextmanager
def refused(message):
    with pytest.raises(IntegrityError, match=message), transaction.atomic():
        yield


@contextmanager
def unguarded():
    triggers.remove(connection)
    yield
    triggers.install(connection)


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
