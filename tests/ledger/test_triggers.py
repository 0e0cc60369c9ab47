"""The database's own refusals, met with the ledger's Python checks out of the way."""

from uuid import uuid4

import pytest
from django.core.management import call_command
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import triggers
from ledger.accounts import balance, register_token
from ledger.models import Account, Book, Entry, Leg, Note, Period, TokenKind
from ledger.posting import Line
from tests.ledger.shop import (
    CARDS_IN_STOCK,
    CARDS_OUT,
    DRAWER,
    NOON,
    SAFE,
    SALES,
    TOKENS_OUT,
    Shop,
    move,
    only_on_postgresql,
    only_on_sqlite,
    refused,
    rolled_back,
    sell_cards,
    sql,
)

pytestmark = pytest.mark.django_db

amounts = st.integers(-(10**9), 10**9).filter(bool)
balanced = st.lists(
    st.builds(move, amounts) | st.builds(sell_cards, st.integers(1, 99)), min_size=1, max_size=3
)
entries = balanced.map(lambda parts: [line for part in parts for line in part])
few = settings(max_examples=25)


@few
@given(entries, st.sampled_from([DRAWER, SAFE, CARDS_IN_STOCK]), amounts)
def test_an_entry_is_accepted_only_if_it_balances(lines, ref, excess):
    with rolled_back():
        shop = Shop.opened()
        with refused("does not balance"):
            shop.forge([*lines, Line(ref, excess)])
        shop.forge(lines)
        assert balance(shop.id, DRAWER) == sum(line.amount for line in lines if line.ref == DRAWER)


entry_edits = st.one_of(
    st.fixed_dictionaries({name: values})
    for name, values in {
        "number": amounts,
        "kind": st.just("gift"),
        "author": st.uuids(),
        "occurred_at": st.just(NOON.replace(year=2020)),
        "facts": st.fixed_dictionaries({"net": amounts}),
        "hash": st.just(""),
    }.items()
)


@few
@given(entries, entry_edits, amounts)
def test_no_entry_can_be_edited_deleted_or_extended(lines, edit, amount):
    with rolled_back():
        shop = Shop.opened()
        entry = shop.post(lines + move(1, SAFE))
        with refused("never updated"):
            Entry.objects.update(**edit)
        with refused("never updated"):
            Leg.objects.update(amount=amount)
        for table in ("ledger_entry", "ledger_leg"):
            with refused("never deleted"):
                sql(f"DELETE FROM {table}")
        with refused("another leg"):
            Leg.objects.bulk_create(
                Leg(entry=entry, period=shop.period, account=shop.account(line.ref), amount=line.amount)
                for line in move(amount)
            )
        assert shop.faults() == []


def test_money_does_not_balance_tokens(shop):
    with refused("does not balance"):
        shop.forge(move(5, DRAWER, CARDS_IN_STOCK))


@pytest.mark.parametrize("number", [0, 3])
def test_numbers_have_no_gaps(shop, number):
    shop.post()
    with refused("without gaps"):
        shop.forge(number=number)


@pytest.mark.parametrize("table", sorted(triggers.TABLES))
def test_no_row_is_ever_deleted(shop, table):
    shop.post(sell_cards(1), note="Kept")
    with refused("never deleted"):
        sql(f"DELETE FROM {table}")


@only_on_postgresql
@pytest.mark.parametrize("table", sorted(triggers.TABLES))
def test_no_table_is_ever_truncated(table):
    with refused("never deleted"):
        sql(f"TRUNCATE {table} CASCADE")


@pytest.fixture
def as_an_outside_tool_connects():
    sql("PRAGMA recursive_triggers = OFF")
    yield
    sql("PRAGMA recursive_triggers = ON")


@only_on_sqlite
@pytest.mark.usefixtures("as_an_outside_tool_connects")
@pytest.mark.parametrize(
    "statement",
    [
        *(f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}" for table in sorted(triggers.TABLES)),
        "REPLACE INTO ledger_tokenkind (book_id, code, face_value)"
        " SELECT book_id, code, 1 FROM ledger_tokenkind",
        "REPLACE INTO ledger_account (book_id, kind, key, unit, balance)"
        " SELECT book_id, kind, key, unit, 0 FROM ledger_account",
        "REPLACE INTO ledger_period (id, book_id, number, state)"
        " SELECT 'a', book_id, 2, 'pending' FROM ledger_period",
        "REPLACE INTO ledger_book (rowid, id, last_number, last_hash)"
        " SELECT rowid, 'a', 0, '' FROM ledger_book",
        "UPDATE OR REPLACE ledger_period SET rowid = rowid + 1",
    ],
)
def test_no_row_is_ever_replaced(shop, statement):
    shop.post(sell_cards(1), note="Kept")
    with refused("never replaced"):
        sql(statement)


@only_on_sqlite
def test_amounts_are_integers(shop):
    with refused("integers"):
        sql(
            "INSERT INTO ledger_leg (entry_id, period_id, account_id, amount, tag, rate, payer)"
            " VALUES (%s, %s, %s, 0.5, '', '', '')",
            uuid4(),
            shop.period.id,
            shop.account(DRAWER).id,
        )


def test_legs_cannot_be_left_without_an_entry(shop):
    with refused("(?i)foreign key"):
        Leg.objects.create(entry_id=uuid4(), period=shop.period, account=shop.account(DRAWER), amount=1)
        connection.check_constraints()


def test_everything_in_an_entry_belongs_to_its_book(shop):
    other = Shop.opened()
    with refused("period is closed or in another book"):
        shop.forge(period=other.period)
    for leg_fields in ({"account": other.account(SALES)}, {"period": other.period}):
        with refused("leg is in another book or period"):
            shop.forge(move(1), leg_fields)
    for link in ("reverses", "amends"):
        with refused("earlier entry of the same book"):
            shop.forge(**{link: other.post()})


@pytest.mark.parametrize("link", ["reverses", "amends"])
def test_a_correction_needs_a_reason(shop, link):
    with refused("needs a reason"):
        shop.forge(**{link: shop.post()})


def test_an_entry_is_reversed_once(shop):
    sale = shop.post()
    shop.post(reverses=sale, note="First")
    with refused("never replaced|reverses_id"):
        shop.forge(reverses=sale)


def test_a_closed_period_takes_no_entry_and_a_pending_one_no_drawer(shop):
    closed = shop.close()
    with refused("period is closed"):
        shop.forge(period=closed)
    with refused("drawer is shut"):
        shop.forge(move(1))


@pytest.mark.parametrize("state", ["open", "pending"])
def test_a_closed_period_never_reopens(shop, state):
    Period.objects.update(state="closed")
    with refused("pending to open to closed"):
        Period.objects.update(state=state)


def test_a_book_has_one_current_period(shop):
    with refused("never replaced|ledger_one_current_period"):
        Period.objects.create(book=shop.book, number=2)


@pytest.mark.parametrize("money", [0, 299, 600])
def test_tokens_out_equal_count_times_face_value(shop, money):
    lines = move(1, CARDS_OUT, CARDS_IN_STOCK) + (move(money, DRAWER, TOKENS_OUT) if money else [])
    with refused("count times face value"):
        shop.forge(lines)


def test_a_used_face_value_is_fixed(shop):
    register_token(shop.id, "chip", 100)
    shop.post(sell_cards(1))
    assert TokenKind.objects.filter(code="chip").update(face_value=500) == 1
    with refused("fixed once used"):
        TokenKind.objects.filter(code="card").update(face_value=500)
    with refused("keeps its code"):
        TokenKind.objects.filter(code="card").update(code="old")


def test_only_an_entry_moves_a_balance_or_the_head(shop):
    shop.post(move(100))
    for edit in ({"balance": 5}, {"key": "elsewhere"}):
        with refused("only an entry changes an account"):
            Account.objects.update(**edit)
    for edit in ({"last_number": 0}, {"last_number": 2}, {"last_hash": "forged"}):
        with refused("only an entry moves the head"):
            Book.objects.update(**edit)


def test_new_rows_start_from_nothing(shop):
    with refused("starts at zero"):
        Account.objects.create(book=shop.book, kind="safe", balance=1)
    with refused("not a token kind"):
        Account.objects.create(book=shop.book, kind="stock", unit="chip")
    with refused("starts empty"):
        Book.objects.create(last_number=5)
    with refused("starts pending"):
        Period.objects.create(book=Book.objects.create(), number=1, state="open")
    with refused("without gaps"):
        Period.objects.create(book=Book.objects.create(), number=2)


def test_a_note_may_be_rewritten_but_not_moved(shop):
    shop.post(move(1), note="For Sample Taro")
    Note.objects.update(text="For a former member")
    assert shop.faults() == []
    with refused("stays with its entry"):
        Note.objects.update(entry=shop.post())


def test_removing_and_installing_can_each_be_repeated():
    for _ in range(2):
        triggers.remove(connection)
        assert "ledger_guard_entry_after_insert" in triggers.missing(connection)
    for _ in range(2):
        triggers.install(connection)
        assert triggers.missing(connection) == []


def test_a_trigger_that_no_longer_guards_counts_as_missing_and_is_put_back():
    name = "ledger_guard_leg_before_delete"
    if connection.vendor == "sqlite":
        sql(f"DROP TRIGGER {name}")
        sql(f"CREATE TRIGGER {name} BEFORE DELETE ON ledger_leg BEGIN SELECT 1; END")
    else:
        sql(f"ALTER TABLE ledger_leg DISABLE TRIGGER {name}")
    assert triggers.missing(connection) == [name]
    triggers.install(connection)
    assert triggers.missing(connection) == []


@pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL stores entries by a function")
def test_a_rewritten_storing_function_counts_as_missing_and_is_put_back():
    name = "ledger_guard_store_entry"
    sql(
        f"CREATE OR REPLACE FUNCTION {name}(header jsonb, legs jsonb, note text) RETURNS void"
        " LANGUAGE plpgsql AS $$BEGIN END$$"
    )
    assert triggers.missing(connection) == [name]
    triggers.install(connection)
    assert triggers.missing(connection) == []


def test_migrating_puts_the_triggers_back():
    triggers.remove(connection)
    call_command("migrate", "ledger", verbosity=0)
    assert triggers.missing(connection) == []
