import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tables.seating.planner import PlannedTable, Waiting, plan_tables

SIZES = {"1": 4, "2": 4, "s": 3, "t": 3}


def queue(spec):
    """ "a:12 b:1" is guest a, who accepts rates 1 and 2, and then b."""
    guests = (word.split(":") for word in spec.split())
    return [Waiting(name, frozenset(rates), name.upper()) for name, rates in guests]


def pairs(*names):
    return {frozenset(pair.upper()) for pair in names}


def seating(spec, free_tables=9, **pairings):
    return [
        f"{table.rate}:{''.join(table.ids)}"
        for table in plan_tables(queue(spec), SIZES, free_tables, **pairings)
    ]


def test_four_guests_who_share_a_rate_make_a_table():
    assert plan_tables(queue("a:1 b:12 c:1 d:1 e:1"), SIZES, 1) == [PlannedTable("1", ("a", "b", "c", "d"))]


@pytest.mark.parametrize(
    ("spec", "free_tables"), [("", 3), ("a:1 b:1 c:1", 3), ("a:s b:s c:s", 0), ("a:x b:x c:x d:", 3)]
)
def test_there_may_be_nothing_to_suggest(spec, free_tables):
    assert seating(spec, free_tables) == []


def test_a_flexible_guest_goes_where_they_complete_a_second_table():
    assert seating("a:12 b:1 c:1 d:1 e:1 f:2 g:2 h:2") == ["2:afgh", "1:bcde"]


def test_seating_more_guests_comes_before_the_longest_wait():
    assert seating("a:s b:s c:s d:1 e:1 f:1 g:1", free_tables=1) == ["1:defg"]


def test_two_tables_of_three_beat_one_of_four():
    assert seating("a:1s b:1s c:1s d:1s e:1s f:1s") == ["s:abc", "s:def"]


def test_of_a_pair_kept_apart_the_longer_wait_sits():
    assert seating("a:1 b:1 c:1 d:1 e:1", apart=pairs("ab")) == ["1:acde"]


def test_friends_sit_together_only_if_nobody_loses_a_seat_by_it():
    assert seating("a:s b:s c:s d:s e:s f:s", together=pairs("af"))[0] in {f"s:a{third}f" for third in "bcde"}
    assert seating("a:s b:s c:s d:s", together=pairs("ad")) == ["s:abc"]


def every_plan(waiting, sizes, free_tables, apart):
    if not waiting or not free_tables:
        yield []
        return
    first, *rest = waiting
    yield from every_plan(rest, sizes, free_tables, apart)
    tables = {
        (first, *others)
        for rate in first.rates
        for others in combinations([guest for guest in rest if rate in guest.rates], sizes[rate] - 1)
    }
    for table in tables:
        if not pairs_at(table) & apart:
            unseated = [guest for guest in rest if guest not in table]
            yield from ([table, *plan] for plan in every_plan(unseated, sizes, free_tables - 1, apart))


def pairs_at(table):
    return {frozenset((one.person, other.person)) for one, other in combinations(table, 2)}


def merit(tables, waiting, together):
    seated = {guest.id for table in tables for guest in table}
    pairings = [
        {one, other} for one, other in combinations(waiting, 2) if {one.person, other.person} in together
    ]
    granted = [any(wish.issubset(table) for table in tables) for wish in pairings]
    return len(seated), [guest.id in seated for guest in waiting], granted


def checked_plan(waiting, sizes, free_tables, apart, together):
    plan = plan_tables(waiting, sizes, free_tables, apart, together)
    by_id = {guest.id: guest for guest in waiting}
    tables = [[by_id.pop(guest_id) for guest_id in table.ids] for table in plan]
    assert len(plan) <= free_tables
    for planned, table in zip(plan, tables, strict=True):
        assert len(table) == sizes[planned.rate]
        assert all(planned.rate in guest.rates for guest in table)
        assert not pairs_at(table) & apart
    positions = [[waiting.index(guest) for guest in table] for table in tables]
    assert positions == sorted(sorted(table) for table in positions)
    return tables


def random_floor(rng, guests, rates, apart, together):
    sizes = {f"rate{n}": rng.choice([3, 4]) for n in range(rates)}
    breadth = rng.randint(1, rates)
    waiting = [
        Waiting(f"visit{n}", frozenset(rng.sample(list(sizes), rng.randint(1, breadth))), f"person{n}")
        for n in range(guests)
    ]
    people = [guest.person for guest in waiting]
    return (
        waiting,
        sizes,
        *({frozenset(rng.sample(people, 2)) for _ in range(count)} for count in (apart, together)),
    )


@settings(max_examples=300)
@given(
    st.integers(),
    st.integers(5, 10),
    st.integers(1, 4),
    st.integers(1, 3),
    st.integers(0, 12),
    st.integers(0, 6),
)
def test_no_plan_is_better_than_the_planners(seed, guests, rates, free_tables, enmities, friendships):
    waiting, sizes, apart, together = random_floor(random.Random(seed), guests, rates, enmities, friendships)
    best = max(merit(plan, waiting, together) for plan in every_plan(waiting, sizes, free_tables, apart))
    assert merit(checked_plan(waiting, sizes, free_tables, apart, together), waiting, together) == best


@pytest.mark.parametrize("enmities", [0, 30, 3000])
def test_a_crowd_gets_a_valid_and_repeatable_plan(enmities):
    waiting, sizes, apart, together = random_floor(random.Random(enmities), 100, 6, enmities, 20)
    tables = checked_plan(waiting, sizes, 30, apart, together)
    assert sum(map(len, tables)) >= (90 if enmities <= 30 else 50)
    assert checked_plan(waiting, dict(reversed(sizes.items())), 30, apart, together) == tables


@pytest.mark.parametrize("seed", range(5))
def test_a_large_room_seats_the_longest_waiting_and_every_pair_of_friends_who_share_a_rate(seed):
    rng, sizes = random.Random(seed), dict.fromkeys("123", 4)
    waiting = [Waiting(str(n), frozenset(rng.sample("123", 1 + n % 2)), str(n)) for n in range(720)]
    couples = [
        frozenset(map(str, pair)) for pair in zip(*[iter(rng.sample(range(480), 120))] * 2, strict=True)
    ]
    apart, together = set(couples[:30]), set(couples[30:])
    tables = checked_plan(waiting, sizes, 120, apart, together)
    assert {guest for table in tables for guest in table} == set(waiting[:480])
    possible = {pair for pair in together if frozenset.intersection(*(waiting[int(n)].rates for n in pair))}
    assert possible <= {pair for table in tables for pair in pairs_at(table)}
