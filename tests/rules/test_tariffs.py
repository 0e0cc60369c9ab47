from dataclasses import replace
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from math import floor
from zoneinfo import ZoneInfo

import pytest
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from parlor.wording.rentals import LINES, describe_exact, describe_line
from rules.tariffs import DAYS, Band, Pack, Per, PriceClass, PriceLine, Stay, Terms, bill
from rules.tariffs.ceiling import Excess, excess_of, game_excess_of
from tests.rules.houses import vary

TOKYO = ZoneInfo("Asia/Tokyo")
WEDNESDAY = datetime(2026, 4, 1, 13, tzinfo=TOKYO)
PLAIN = Terms(Per.TABLE, 30, 1200)
WITH_PACK = replace(PLAIN, packs=(Pack(300, 4500),))
NIGHT = Band(22 * 60, 5 * 60, 1800)


def priced(terms, minutes, start=WEDNESDAY, classes=("",) * 4, zone=TOKYO):
    spans = ((start, start.astimezone(UTC) + timedelta(minutes=minutes)),)
    return bill(terms, spans, [Stay(spans, name) for name in classes], zone)


def total(*args, **kwargs):
    return priced(*args, **kwargs).total


@pytest.mark.parametrize(
    ("minutes", "price"), [(0, 0), (120, 2400), (120 + 1 / 60, 3000), (121, 3000), (240, 4500), (340, 5700)]
)
def test_the_cheapest_way_is_charged(minutes, price):
    assert total(WITH_PACK, minutes) == price


def test_units_after_a_pack_are_cut_from_its_end():
    terms = Terms(Per.TABLE, 60, 1200, bands=(Band(14 * 60 + 30, 15 * 60, 900),), packs=(Pack(90, 1000),))
    assert total(terms, 150) == 1000 + 900


def test_only_one_pack_is_used():
    assert total(replace(PLAIN, packs=(Pack(60, 500), Pack(120, 1500))), 180) == 1500 + 1200


@pytest.mark.parametrize(
    ("hour", "minute", "price"), [(21, 59, 600), (22, 0, 900), (0, 0, 900), (4, 59, 900), (5, 0, 600)]
)
def test_a_unit_takes_the_price_of_its_first_minute(hour, minute, price):
    start = WEDNESDAY.replace(hour=hour, minute=minute, second=59)
    assert total(replace(PLAIN, bands=(NIGHT,)), 30, start) == price


def test_the_first_band_wins():
    late = WEDNESDAY.replace(hour=23)
    assert total(replace(PLAIN, bands=(Band(0, 1440, 200), NIGHT)), 60, late) == 200


def test_after_midnight_the_day_is_the_next_one_in_the_houses_zone():
    friday_night = datetime(2026, 4, 3, 14, tzinfo=UTC)
    assert total(replace(PLAIN, bands=(replace(NIGHT, days=("fri",)),)), 120, friday_night) == 1800 + 1200


@pytest.mark.parametrize(("day", "price"), [(6, 2000), (7, 1200), (13, 900)])
def test_a_substitute_holiday_is_a_holiday(day, price):
    terms = replace(PLAIN, bands=(Band(0, 1440, 2000, ("holiday",)), Band(0, 0, 900, ("wed",))))
    assert total(terms, 60, datetime(2026, 5, day, 13, tzinfo=TOKYO)) == price


def test_a_holiday_is_still_its_weekday():
    terms = replace(PLAIN, bands=(Band(0, 1440, 900, ("wed",)),))
    assert total(terms, 60, datetime(2026, 5, 6, 13, tzinfo=TOKYO)) == 900


def test_a_change_of_the_clocks_adds_no_time():
    york = ZoneInfo("America/New_York")
    spans = ((datetime(2026, 3, 8, 1, tzinfo=york), datetime(2026, 3, 8, 4, tzinfo=york)),)
    assert bill(PLAIN, spans, [], york).total == 2400


def test_the_fraction_is_dropped_once_from_the_total():
    found = priced(Terms(Per.PERSON, 10, 250), 20)
    assert (found.total, found.dropped) == (333, Fraction(1, 3))
    assert [share.amount for share in found.shares] == [83, 83, 84, 83]


def test_the_cap_is_for_each_person():
    assert total(Terms(Per.PERSON, 60, 400, cap=1500), 600) == 6000


@pytest.mark.parametrize(("minutes", "price"), [(5, 0), (6, 1000), (65, 1200), (66, 1800)])
def test_grace_and_minimum(minutes, price):
    assert total(replace(PLAIN, grace_minutes=5, minimum=1000), minutes) == price


def test_a_table_has_a_class_only_if_everyone_is_in_it():
    terms = replace(PLAIN, classes=(PriceClass("学生", percent_off=25),))
    assert total(terms, 60, classes=["学生"] * 4) == 900
    assert total(terms, 60, classes=["学生"] * 3 + [""]) == 1200


def test_a_unit_after_a_pause_is_priced_when_it_really_began():
    at = [WEDNESDAY.replace(hour=hour) for hour in (20, 21, 22, 23)]
    assert bill(replace(PLAIN, bands=(NIGHT,)), ((at[0], at[1]), (at[2], at[3])), [], TOKYO).total == 3000


@translation.override("ja")
def test_every_kind_of_line_is_worded():
    terms = replace(WITH_PACK, grace_minutes=5, cap=5000, minimum=3000, classes=(PriceClass("学生", 0, 50),))
    [share] = priced(terms, 363, classes=["学生"]).shares
    # A rental adds this one, for someone who paid and left before the rest.
    lines = [*share.lines, PriceLine("charged", Fraction(900), {})]
    assert {line.code for line in lines} == set(LINES)
    assert [(describe_line(line), describe_exact(line.amount)) for line in lines] == [
        ("5時間パック", "4,500"),
        ("18:00から30分×2（1時間 1,200円）", "1,200"),
        ("猶予: 最後の5分は無料", "0"),
        ("上限料金 5,000円を適用", "−700"),
        ("学生: 50%引き", "−2,500"),
        ("最低料金 3,000円との差額", "500"),
        ("途中退店時に確定", "900"),
    ]


@pytest.mark.parametrize(
    ("terms", "excess"),
    [
        (Terms(Per.TABLE, 30, 2200), None),
        (Terms(Per.PERSON, 180, 400), Excess(1200, 660, on_any_table=True)),
        (Terms(Per.PERSON, 45, 400), Excess(600, 550, on_any_table=False)),
        (Terms(Per.PERSON, 180, 400, cap=500), None),
        (Terms(Per.TABLE, 30, 2640), Excess(2640, 2200, on_any_table=False)),
        (Terms(Per.PERSON, 30, 400, bands=(Band(0, 60, 661),)), Excess(661, 660, on_any_table=True)),
    ],
)
def test_the_legal_ceiling_is_before_tax(terms, excess):
    assert excess_of(terms, 10) == excess


prices, times = st.integers(0, 3000), st.integers(0, 1439)
bands = st.builds(Band, times, times, prices, st.lists(st.sampled_from(DAYS), max_size=3).map(tuple))
any_terms = st.builds(
    Terms,
    per=st.sampled_from(Per),
    unit_minutes=st.sampled_from((10, 25, 30, 60)),
    per_hour=prices,
    bands=st.lists(bands, max_size=3).map(tuple),
    packs=st.lists(st.builds(Pack, st.integers(1, 600), st.integers(0, 9000)), max_size=3).map(tuple),
    cap=st.none() | st.integers(1000, 20_000),
    minimum=st.integers(0, 1000),
    grace_minutes=st.integers(0, 9),
    classes=st.tuples(st.builds(PriceClass, st.just("学生"), st.integers(0, 500), st.integers(0, 100))),
)
starts = st.integers(0, 14 * 1440).map(lambda minutes: WEDNESDAY + timedelta(days=25, minutes=minutes))
groups = st.lists(st.sampled_from(("", "学生")), min_size=1, max_size=5)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(any_terms, starts, st.lists(st.integers(0, 1500), min_size=2, max_size=5), groups)
def test_staying_longer_never_costs_less_and_the_shares_add_up(terms, start, lengths, classes):
    bills = [priced(terms, minutes, start, classes) for minutes in sorted([*lengths, lengths[0] + 1])]
    assert [one.total for one in bills] == sorted(one.total for one in bills)
    for one in bills:
        assert one.total == floor(sum(line.amount for share in one.shares for line in share.lines))
        assert all(abs(share.amount - share.exact) < 1 for share in one.shares)


def test_coming_earlier_can_cost_less_when_it_moves_a_unit_into_a_cheaper_band():
    terms, ten = Terms(Per.TABLE, 60, 1200, bands=(NIGHT,)), WEDNESDAY.replace(hour=22)
    assert total(terms, 50, ten) == 1800
    assert total(terms, 55, ten - timedelta(minutes=5)) == 1200


@pytest.mark.parametrize(
    ("fees", "minutes", "excess"),
    [
        ({"game_fee": 300}, 40, None),
        ({"game_fee": 400}, 40, Excess(600, 550, on_any_table=False)),
        ({"game_fee": 400, "top_fee": 200}, 40, Excess(675, 660, on_any_table=True)),
        ({"game_fee": 300}, 20, Excess(900, 660, on_any_table=True)),
    ],
)
def test_game_fees_meet_the_ceiling_by_the_usual_length_of_a_game(fees, minutes, excess):
    profile = vary("league", rate=fees, play={"usual_minutes": minutes})
    assert game_excess_of(profile, profile.rate(), 10) == excess
