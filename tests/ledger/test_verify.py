from uuid import uuid4

import pytest
from django.db import connection
from django.utils import translation

from ledger import triggers
from ledger.books import open_period
from ledger.chain import entry_hash
from ledger.faults import WORDING
from ledger.models import Account, Book, Entry, Leg, Note, Period, TokenKind
from ledger.posting import lines_of
from ledger.verify import Fault, verify_book
from tests.ledger.shop import (
    DRAWER,
    NOON,
    Shop,
    move,
    only_on_sqlite,
    rolled_back,
    sell_cards,
    sql,
    unguarded,
)


@pytest.fixture
def shop(db):
    """Entries 1 to 3 on a closed day, then 4, which reverses 2, and 5."""
    with rolled_back():
        shop = Shop.opened()
        shop.post(sell_cards(9))
        sale = shop.post(move(500))
        shop.post(facts={"sales": 500}, kind="close")
        shop.close()
        open_period(shop.period.id)
        shop.post(move(-500), reverses=sale, note="Mistake")
        shop.post(move(200))
        yield shop


def entry(number):
    return Entry.objects.filter(number=number)


def legs(number):
    return Leg.objects.filter(entry__number=number)


def erase(number):
    for table, column in (("ledger_leg", "entry_id"), ("ledger_entry", "id")):
        sql(f"DELETE FROM {table} WHERE {column} IN (SELECT id FROM ledger_entry WHERE number = %s)", number)


@pytest.mark.parametrize("page_size", [1, 2, 500])
def test_sound_books_have_no_fault(shop, page_size):
    assert shop.faults(page_size=page_size) == []


def test_an_empty_book_has_no_fault(db):
    assert Shop().faults() == []


def test_a_missing_trigger_is_a_fault(shop):
    triggers.remove(connection)
    assert set(shop.faults()) == {("trigger_missing", None)}


@pytest.mark.parametrize(
    "edit",
    [
        {"facts": {"sales": 400}},
        {"kind": "gift"},
        {"occurred_at": NOON.replace(microsecond=1)},
        {"recorded_at": NOON.replace(day=2)},
        {"author": uuid4()},
        {"approver": uuid4()},
        {"subject": uuid4()},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_an_edited_entry_is_named(shop, edit):
    with unguarded():
        entry(3).update(**edit)
    assert shop.faults(page_size=2) == [("hash_mismatch", 3)]


@pytest.mark.parametrize("edit", [{"tag": "x"}, {"rate": "x"}, {"payer": "x"}, {"tax_rate": 8}])
def test_a_relabelled_leg_is_named(shop, edit):
    with unguarded():
        legs(2).update(**edit)
    assert shop.faults() == [("hash_mismatch", 2)]


def test_an_edit_with_a_fresh_hash_breaks_the_next_link(shop):
    with unguarded():
        entry(2).update(kind="gift")
        edited = entry(2).get()
        entry(2).update(hash=entry_hash(edited, lines_of(edited), entry(1).get().hash))
    assert shop.faults(page_size=2) == [("hash_mismatch", 3)]


def test_an_edited_amount_names_the_entry_the_difference_and_the_account(shop):
    with unguarded():
        legs(5).filter(amount=200).update(amount=150)
    assert list(verify_book(shop.book)) == [
        Fault("hash_mismatch", 5),
        Fault("unbalanced", 5, {"unit": "", "difference": -50}),
        Fault("balance_mismatch", None, {"account": "drawer", "cached": 2900, "actual": 2850}),
    ]


def test_a_deleted_entry_is_one_gap(shop):
    with unguarded():
        erase(3)
    assert list(verify_book(shop.book)) == [Fault("entries_missing", 3, {"first": 3, "last": 3})]


def test_a_deleted_last_entry_is_noticed(shop):
    with unguarded():
        erase(5)
    assert shop.faults() == [("entries_missing", 5), ("balance_mismatch", None), ("balance_mismatch", None)]


def reopen_the_first_day(shop):
    Period.objects.update(state="closed")
    Period.objects.filter(number=1).update(state="open")


def add_a_leg_of_no_entry(shop):
    Leg.objects.create(entry_id=uuid4(), period=shop.period, account=shop.account(DRAWER), amount=1)


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (lambda shop: Book.objects.update(last_number=4), ("head_mismatch", None)),
        (lambda shop: Book.objects.update(last_hash="x"), ("head_mismatch", None)),
        (lambda shop: Account.objects.filter(kind="drawer").update(balance=0), ("balance_mismatch", None)),
        (lambda shop: TokenKind.objects.update(face_value=500), ("tokens_out_mismatch", 1)),
        (lambda shop: TokenKind.objects.all().delete(), ("unknown_token", 1)),
        (lambda shop: entry(2).update(hash_version=9), ("unknown_hash_version", 2)),
        (lambda shop: Account.objects.filter(kind="stock").update(kind="pocket"), ("unreadable", 1)),
        (lambda shop: legs(2).update(period=shop.period), ("foreign_leg", 2)),
        (lambda shop: legs(2).update(account=Shop().account(DRAWER)), ("foreign_leg", 2)),
        (lambda shop: entry(3).update(period=Shop().period), ("foreign_period", 3)),
        (lambda shop: entry(5).update(period=entry(1).get().period), ("posted_after_close", 5)),
        (lambda shop: Period.objects.filter(number=2).update(state="pending"), ("drawer_while_pending", 4)),
        (lambda shop: entry(4).update(reverses=entry(5).get()), ("bad_link", 4)),
        (lambda shop: Note.objects.all().delete(), ("reason_missing", 4)),
        (lambda shop: Period.objects.update(state="closed"), ("no_current_period", None)),
        (reopen_the_first_day, ("period_reopened", None)),
        (add_a_leg_of_no_entry, ("stray_legs", None)),
    ],
    ids=lambda value: value[0] if isinstance(value, tuple) else "",
)
def test_each_broken_invariant_is_found_and_worded(shop, tamper, fault):
    with unguarded():
        tamper(shop)
    found = {(each.code, each.entry_number): each for each in verify_book(shop.book)}
    assert "%" not in found[fault].message


@only_on_sqlite
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE ledger_entry SET author = 'nobody' WHERE number = 2",
        "UPDATE ledger_entry SET occurred_at = 'noon' WHERE number = 2",
        "UPDATE ledger_entry SET kind = x'00' WHERE number = 2",
        "UPDATE ledger_leg SET tag = x'00' WHERE entry_id = (SELECT id FROM ledger_entry WHERE number = 2)",
    ],
)
def test_an_unreadable_value_does_not_hide_later_faults(shop, statement):
    with unguarded():
        sql(statement)
        entry(5).update(kind="gift")
    assert shop.faults() == [("unreadable", 2), ("hash_mismatch", 5)]


def test_another_books_faults_are_not_this_ones(shop):
    other = Shop.opened()
    other.post(move(1))
    with unguarded():
        Leg.objects.filter(period=other.period).update(amount=7)
    assert shop.faults() == []
    assert ("unbalanced", 1) in other.faults()


def test_a_fault_reads_in_either_language():
    fault = Fault("unbalanced", 5, {"unit": "", "difference": -50})
    with translation.override("en"):
        assert fault.message == "Entry 5: Debits and credits differ by -50 (money)."
        english = {str(text) for text in WORDING.values()}
    with translation.override("ja"):
        assert fault.message == "仕訳 5番: 借方と貸方に-50の差があります（金額）。"
        assert english.isdisjoint(str(text) for text in WORDING.values())
