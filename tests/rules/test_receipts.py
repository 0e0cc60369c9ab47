from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.receipts import TaxLine, apportion, even_shares, tax_lines

seeded = settings(derandomize=True, deadline=None, max_examples=100)
yen = st.integers(0, 10_000_000)
people = st.integers(1, 100)


@seeded
@given(yen, people)
def test_even_shares_add_up_and_differ_by_at_most_a_yen(total, count):
    shares = even_shares(total, count)

    assert (len(shares), sum(shares)) == (count, total)
    assert max(shares) - min(shares) <= 1


@seeded
@given(st.lists(st.integers(1, 100_000), min_size=1, max_size=8), st.integers(1, 12))
def test_sharing_out_a_bill_person_by_person_uses_up_every_line_exactly(amounts, count):
    left = amounts
    for share in filter(None, even_shares(sum(amounts), count)):
        parts = apportion(share, left)
        assert sum(parts) == share
        for part, amount in zip(parts, left, strict=True):
            assert 0 <= part <= amount
            assert abs(part - Fraction(share * amount, sum(left))) < 1
        left = [amount - part for amount, part in zip(left, parts, strict=True)]

    assert not any(left)


@seeded
@given(st.lists(st.tuples(st.sampled_from([0, 5, 8, 10]), yen), max_size=20))
def test_tax_lines_add_up_to_the_total_and_drop_less_than_a_yen_for_each_rate(items):
    lines = tax_lines(items)

    assert sum(line.total for line in lines) == sum(amount for _rate, amount in items)
    for line in lines:
        assert line.total == sum(amount for rate, amount in items if rate == line.rate)
        assert 0 <= Fraction(line.total * line.rate, 100 + line.rate) - line.tax < 1
    refund = tax_lines((rate, -amount) for rate, amount in items)
    assert refund == [TaxLine(line.rate, -line.total, -line.tax) for line in lines]


def test_fifty_thousand_stays_fifty_thousand():
    assert tax_lines([(10, 50_000)]) == [TaxLine(10, 50_000, 4_545)]


def test_tax_is_rounded_for_the_rate_and_not_for_each_item():
    assert tax_lines([(10, 105)] * 3 + [(8, 150)]) == [TaxLine(10, 315, 28), TaxLine(8, 150, 11)]
