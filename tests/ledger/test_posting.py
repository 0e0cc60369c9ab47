import hashlib
from collections import Counter
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from uuid import UUID, uuid4

import pytest
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import errors
from ledger.accounts import Kind, Ref, balance, balances
from ledger.chain import canonical_bytes
from ledger.lines import MAX_LINES
from ledger.models import MAX_AMOUNT, Account, Entry, Leg
from ledger.posting import Line, lines_of, negated
from tests.ledger.shop import (
    CARDS_IN_STOCK,
    CARDS_OUT,
    CLERK,
    DRAWER,
    NOON,
    SAFE,
    SALES,
    TOKENS_OUT,
    Shop,
    move,
    rolled_back,
    sell_cards,
)

pytestmark = pytest.mark.django_db


def test_an_entry_moves_money_and_tokens_together(shop):
    shop.post(sell_cards(9))
    assert balances(shop.id) == {DRAWER: 2700, TOKENS_OUT: -2700, CARDS_OUT: 9, CARDS_IN_STOCK: -9}


def test_each_book_numbers_its_own_entries(shop):
    other = Shop.opened()
    assert [book.post(move(100)).number for book in (shop, other, shop)] == [1, 1, 2]
    assert (balance(shop.id, DRAWER), balance(other.id, DRAWER)) == (200, 100)


def test_the_returned_entry_is_the_stored_one(shop):
    entry = shop.post(move(100), approver=uuid4(), subject=uuid4(), facts={"seats": (1, 2)}, note="メモ")
    stored = Entry.objects.get()
    for field in Entry._meta.concrete_fields:
        assert getattr(entry, field.attname) == getattr(stored, field.attname)
    assert entry.note.text == "メモ"


def test_equal_lines_merge_and_zeros_are_dropped(shop):
    fee = Line(SALES, -300, tag="fee", rate="1.0", payer="a", tax_rate=10)
    other_fee = Line(SALES, -300, tag="fee", rate="1.0", payer="b", tax_rate=10)
    entry = shop.post([fee, fee, other_fee, Line(DRAWER, 900), Line(SAFE, 5), Line(SAFE, -5)])
    assert lines_of(entry) == [Line(SALES, -600, "fee", "1.0", "a", 10), other_fee, Line(DRAWER, 900)]
    assert SAFE not in balances(shop.id)


def test_an_entry_may_carry_facts_and_no_legs(shop):
    entry = shop.post(facts={"winner": CLERK, "notes": {10000: 1, 500: 2}, "day": NOON.date()})
    assert entry.facts == {"winner": str(CLERK), "notes": {"10000": 1, "500": 2}, "day": "2026-04-01"}
    assert shop.faults() == []


@pytest.mark.parametrize(
    ("lines", "details", "error"),
    [
        ([Line(DRAWER, 100), Line(SALES, -99)], {}, errors.Unbalanced),
        (move(1, DRAWER, CARDS_IN_STOCK), {}, errors.Unbalanced),
        (move(300, DRAWER, TOKENS_OUT), {}, errors.TokensOutMismatch),
        (move(1, CARDS_OUT, CARDS_IN_STOCK), {}, errors.TokensOutMismatch),
        (move(1, Ref(Kind.STOCK, unit="chip"), Ref(Kind.SUPPLIER, unit="chip")), {}, errors.UnknownToken),
        (move(1, Ref(Kind.STOCK)), {}, errors.InvalidEntry),
        (move(1, Ref(Kind.SAFE, unit="card"), CARDS_IN_STOCK), {}, errors.InvalidEntry),
        (move(1, Ref("pocket")), {}, errors.InvalidEntry),
        (move(100.0), {}, errors.InvalidEntry),
        (move(MAX_AMOUNT + 1), {}, errors.InvalidEntry),
        (move(1), {"facts": {"share": [0.5]}}, errors.InvalidEntry),
        (move(1), {"facts": {"share": float("nan")}}, errors.InvalidEntry),
        (move(1), {"facts": {"share": Decimal(1)}}, errors.InvalidEntry),
        (move(1), {"occurred_at": NOON.replace(tzinfo=None)}, errors.InvalidEntry),
    ],
)
def test_a_refused_entry_writes_nothing_and_the_transaction_goes_on(shop, lines, details, error):
    with pytest.raises(error):
        shop.post(lines, **details)
    assert not Leg.objects.exists()
    assert not Account.objects.exists()
    assert shop.post(move(1)).number == 1


def test_the_largest_entry_is_stored_and_a_larger_one_refused(shop):
    def opening(count):
        members = [Line(Ref(Kind.MEMBER, str(n)), -1) for n in range(count - 1)]
        return [*members, Line(Ref(Kind.OPENING), len(members))]

    assert len(lines_of(shop.post(opening(MAX_LINES)))) == MAX_LINES
    with pytest.raises(errors.InvalidEntry, match="at most"):
        shop.post(opening(MAX_LINES + 1))


def test_a_pending_period_takes_stock_but_not_the_drawer():
    shop = Shop()
    shop.post(move(500, CARDS_IN_STOCK, Ref(Kind.SUPPLIER, unit="card")))
    with pytest.raises(errors.PeriodNotOpen):
        shop.post(move(100))


def test_a_closed_period_is_refused_even_through_a_stale_object(shop):
    closed = shop.close()
    with pytest.raises(errors.PeriodClosed):
        shop.post(period=closed)


def test_an_entry_is_reversed_once(shop):
    sale = shop.post(sell_cards(3))
    reversal = shop.post(negated(lines_of(sale)), reverses=sale, note="Wrong guest")
    assert Entry.objects.get(id=sale.id).reversal == reversal
    assert set(balances(shop.id).values()) == {0}
    with pytest.raises(errors.AlreadyReversed):
        shop.post(reverses=sale, note="Again")


def test_an_entry_may_be_amended_many_times_and_on_a_later_day(shop):
    sale = shop.post(move(500))
    shop.post(move(-100), amends=sale, note="Refund")
    shop.close()
    shop.post(move(-100, Ref(Kind.OVER_SHORT)), amends=sale, note="Refund")
    assert sale.amendments.count() == 2
    assert shop.faults() == []


@pytest.mark.parametrize("link", ["reverses", "amends"])
def test_a_correction_needs_a_reason_and_an_entry_of_the_same_book(shop, link):
    sale = shop.post(move(500))
    with pytest.raises(errors.ReasonRequired):
        shop.post(note="　", **{link: sale})
    with pytest.raises(errors.ForeignEntry):
        Shop.opened().post(note="Mistake", **{link: sale})


def test_posting_takes_the_same_few_statements_however_many_legs(shop, django_assert_num_queries):
    lines = [line for n in range(20) for line in move(100, Ref(Kind.MEMBER, str(n)))]
    shop.post(lines)
    with django_assert_num_queries(2 if connection.vendor == "postgresql" else 4):
        shop.post(lines)


def test_version_one_of_the_canonical_bytes_never_changes():
    tokyo = timezone(timedelta(hours=9))
    entry = Entry(
        id=UUID(int=3),
        book_id=UUID(int=2),
        period_id=UUID(int=4),
        number=7,
        kind="sale",
        author=CLERK,
        occurred_at=datetime(2026, 4, 1, 21, tzinfo=tokyo),
        recorded_at=NOON,
        facts={"b": [1, None], "a": "東"},
    )
    lines = [Line(SALES, -300, "fee", "1.0", "x", 10), Line(DRAWER, 300)]
    zeros = "00000000-0000-0000-0000-00000000000"
    assert canonical_bytes(entry, lines, "abc").decode() == (
        f'[1,"abc","{zeros}2",7,"{zeros}3","{zeros}4","sale","2026-04-01T12:00:00.000000+00:00",'
        f'"2026-04-01T12:00:00.000000+00:00","{zeros}1",null,null,null,null,{{"a":"東","b":[1,null]}}]\n'
        '["drawer","","",300,"","","",null]\n'
        '["sales","","",-300,"fee","1.0","x",10]'
    )


def test_each_hash_covers_the_one_before(shop):
    first, second = shop.post(move(1)), shop.post(move(2))
    assert second.hash == hashlib.sha256(canonical_bytes(second, move(2), first.hash)).hexdigest()


labels = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=4)
refs = st.builds(Ref, st.sampled_from([Kind.DRAWER, Kind.MEMBER, Kind.SALES]), labels)
movements = st.builds(move, st.integers(-(10**9), 10**9), refs, refs) | st.builds(
    sell_cards, st.integers(-9, 9)
)
facts = st.dictionaries(labels, st.integers() | labels | st.lists(st.integers(), max_size=2), max_size=3)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.lists(movements, max_size=3), facts), max_size=5))
def test_any_history_verifies_and_its_balances_are_its_sums(history):
    with rolled_back():
        shop = Shop.opened()
        expected = Counter()
        for parts, entry_facts in history:
            lines = [line for part in parts for line in part]
            shop.post(lines, facts=entry_facts)
            for line in lines:
                expected[line.ref] += line.amount
        assert Counter(balances(shop.id)) == expected
        assert shop.faults(page_size=2) == []
