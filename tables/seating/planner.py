"""Which new tables the waiting guests can fill.

Once the number of tables at each rate is fixed, seating is a bipartite matching, and taking guests in
order of wait gives the best one. So the planner searches over those numbers, by branch and bound, and
branches again wherever a matching breaks a wish to sit apart or together.

The problem is NP-hard, so the search has an allowance of steps (not of time, which would make its answer
vary). If that runs out, the best plan found so far stands: valid, but perhaps not the best.

In a large room the same search is first run on a few of the tables, which is nearly always enough.

Guests are numbered by wait, and sets of guests, rates or tables are bit masks.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

_SEATING_STEPS = 150_000
_PAIRING_STEPS = 60_000
_STEPS_FOR_ONE_PAIR = 15_000
_LARGE_ROOM = 16
_FEW_TABLES = 6


@dataclass(frozen=True)
class Waiting:
    id: str
    rates: frozenset[str]
    person: str


@dataclass(frozen=True)
class PlannedTable:
    rate: str
    ids: tuple[str, ...]


def plan_tables(
    waiting: Sequence[Waiting],
    players_by_rate: Mapping[str, int],
    free_tables: int,
    apart: Set[frozenset[str]] = frozenset(),
    together: Set[frozenset[str]] = frozenset(),
) -> list[PlannedTable]:
    """Seat the most guests, and of those the longest waiting; `waiting` has the longest wait first.

    An `apart` pair never shares a table. A `together` pair does if the same guests are still seated, the
    pair that has waited longer coming first. Tables, and the guests at each, are in order of wait.
    """
    # The search is fastest with large tables first, and then the least wanted rates.
    demand = Counter(rate for guest in waiting for rate in guest.rates)
    rates = sorted(players_by_rate, key=lambda rate: (-players_by_rate[rate], demand[rate], rate))
    enemies = [0] * len(waiting)
    for first, second in _numbered(apart, waiting):
        enemies[first] |= 1 << second
        enemies[second] |= 1 << first
    search = _Search(
        accepts=[sum(1 << n for n, rate in enumerate(rates) if rate in guest.rates) for guest in waiting],
        sizes=[players_by_rate[rate] for rate in rates],
        free_tables=max(free_tables, 0),
        enemies=enemies,
    )
    plan = search.seat_most()
    plan = search.join_pairs(plan, _numbered(together, waiting))
    return [
        PlannedTable(rates[rate], tuple(waiting[guest].id for guest in _bits(guests)))
        for rate, guests in sorted(plan, key=lambda table: _lowest(table.guests))
    ]


class _Table(NamedTuple):
    rate: int
    guests: int


class _Search:
    def __init__(self, accepts: list[int], sizes: list[int], free_tables: int, enemies: list[int]) -> None:
        self.accepts = accepts
        self.sizes = sizes
        self.free_tables = free_tables
        self.enemies = enemies
        self.parties: list[int] = []
        self.steps_left = 0
        self.score_to_beat = 0

    def seat_most(self) -> list[_Table]:
        best = self._first_come_first_served()
        if len(best) > _LARGE_ROOM:
            best = self._with_last_tables_replanned(best)
        self.score_to_beat = self._score(_seated(best))
        if self._best_case([]) <= self.score_to_beat:
            return best
        self.steps_left = _SEATING_STEPS
        for layout in self._layouts([]):
            best = self._fill(layout, {}) or best
        return best

    def join_pairs(self, plan: list[_Table], pairs: list[tuple[int, int]]) -> list[_Table]:
        """Seat each pair together in turn, if the same guests stay seated and earlier pairs stay together."""
        seated = _seated(plan)
        self.accepts = [rates if seated >> guest & 1 else 0 for guest, rates in enumerate(self.accepts)]
        allowance = _PAIRING_STEPS
        for first, second in pairs:
            before = self.parties, self.accepts
            party = self._form_party(1 << first | 1 << second)
            if not party or any(table.guests & party == party for table in plan):
                continue
            self.steps_left = granted = min(allowance, _STEPS_FOR_ONE_PAIR)
            if rearranged := self._rearrange_few(plan, party) or self._rearrange(plan):
                plan = rearranged
            else:
                self.parties, self.accepts = before
            allowance -= granted - self.steps_left
        return plan

    def _form_party(self, pair: int) -> int:
        """Join a pair and their existing parties into one party. Return 0 if no table could take them."""
        party = pair | sum(other for other in self.parties if other & pair)
        shared = sum(1 << rate for rate, size in enumerate(self.sizes) if size >= party.bit_count())
        for guest in _bits(party):
            shared &= 0 if self.enemies[guest] & party else self.accepts[guest]
        if not shared:
            return 0
        self.parties = [*(other for other in self.parties if not other & pair), party]
        self.accepts = self.accepts.copy()
        for guest in _bits(party):
            self.accepts[guest] = shared
        return party

    def _with_last_tables_replanned(self, plan: list[_Table]) -> list[_Table]:
        """First come, first served goes wrong at the end, where few guests are left to choose from."""
        kept, last = plan[:-_FEW_TABLES], plan[-_FEW_TABLES:]
        others = ((1 << len(self.accepts)) - 1) & ~_seated(kept)
        part = _Part(self, others, self.free_tables - len(kept))
        replanned = part.in_whole(part.seat_most())
        return kept + max(last, replanned, key=lambda tables: self._score(_seated(tables)))

    def _rearrange_few(self, plan: list[_Table], party: int) -> list[_Table] | None:
        """In a large room, rearrange only the party's tables and the last few at each of their rates."""
        if len(plan) <= _LARGE_ROOM:
            return None
        few = [table for table in plan if table.guests & party]
        for rate in sorted({table.rate for table in few}):
            few += [table for table in plan if table.rate == rate and not table.guests & party][-2:]
        part = _Part(self, _seated(few), len(few))
        # Most of the allowance is kept for the whole room, in case this fails.
        part.steps_left = granted = self.steps_left // 8
        found = part._rearrange([_Table(rate, part.of(guests)) for rate, guests in few])
        self.steps_left -= granted - part.steps_left
        return [table for table in plan if table not in few] + part.in_whole(found) if found else None

    def _rearrange(self, plan: list[_Table]) -> list[_Table] | None:
        self.score_to_beat = self._score(_seated(plan)) - 1
        if found := self._fill([table.rate for table in plan], _places([table.guests for table in plan])):
            return found
        return next(filter(None, (self._fill(layout, {}) for layout in self._layouts([]))), None)

    def _first_come_first_served(self) -> list[_Table]:
        """A quick plan for the search to beat."""
        plan: list[_Table] = []
        unseated = (1 << len(self.accepts)) - 1
        takers = [self._guests_accepting(rate) for rate in range(len(self.sizes))]
        for first, rates in enumerate(self.accepts):
            for rate in _bits(rates):
                if len(plan) == self.free_tables or not unseated >> first & 1:
                    break
                guests, guest, candidates = 0, first, takers[rate] & unseated
                while candidates and guests.bit_count() < self.sizes[rate]:
                    guests |= 1 << guest
                    candidates &= ~(guests | self.enemies[guest])
                    guest = _lowest(candidates)
                if guests.bit_count() == self.sizes[rate]:
                    plan.append(_Table(rate, guests))
                    unseated &= ~guests
        return plan

    def _layouts(self, counts: list[int]) -> Iterator[list[int]]:
        """Each promising layout (a rate for each table), given the table counts of the first few rates."""
        rate = len(counts)
        if rate == len(self.sizes):
            yield [each for each, count in enumerate(counts) for _ in range(count)]
            return
        most = min(
            self.free_tables - sum(counts), self._guests_accepting(rate).bit_count() // self.sizes[rate]
        )
        choices = takewhile(self._can_fill, ([*counts, count] for count in range(most + 1)))
        for bound, choice in sorted(((self._best_case(each), each) for each in choices), reverse=True):
            if bound <= self.score_to_beat or self.steps_left <= 0:
                return
            yield from self._layouts(choice)

    def _can_fill(self, counts: list[int]) -> bool:
        seats = [count * size for count, size in zip(counts, self.sizes, strict=False)]
        return sum(self._match(self.accepts, seats, {})).bit_count() == sum(seats)

    def _best_case(self, counts: list[int]) -> int:
        """An upper bound on the score, found by letting the undecided rates have part-filled tables."""
        tables_left = self.free_tables - sum(counts)
        seats = [count * size for count, size in zip(counts, self.sizes, strict=False)]
        largest = max(self.sizes[len(counts) :], default=0)
        spare_seats = sum(seats) + tables_left * largest - (self.score_to_beat >> len(self.accepts))
        fewest_tables = {sum(seats): 0}
        for rate in range(len(counts), len(self.sizes)):
            size = self.sizes[rate]
            most = min(tables_left, self._guests_accepting(rate).bit_count() // size)
            if size < largest:
                # More small tables than this would seat fewer guests than the plan to beat.
                most = min(most, max(spare_seats, 0) // (largest - size))
            seats.append(most * size)
            self.steps_left -= len(fewest_tables) * most // 4
            for total, tables in list(fewest_tables.items()):
                for more in range(1, min(most, tables_left - tables) + 1):
                    if fewest_tables.get(total + more * size, tables_left + 1) > tables + more:
                        fewest_tables[total + more * size] = tables + more
        matched = list(_bits(sum(self._match(self.accepts, seats, {}))))
        total = max((total for total in fewest_tables if total <= len(matched)), default=0)
        return self._score(sum(1 << guest for guest in matched[:total]))

    def _fill(self, layout: list[int], places: Mapping[int, int]) -> list[_Table] | None:
        """The best way to fill every one of these tables, if it beats the score so far."""
        seats = [self.sizes[rate] for rate in layout]
        tables_for = {
            rates: sum(1 << table for table, rate in enumerate(layout) if rates >> rate & 1)
            for rates in set(self.accepts)
        }
        self.steps_left -= len(tables_for) * len(layout) // 4
        best = None
        stack = [([tables_for[rates] for rates in self.accepts], places)]
        while stack and self.steps_left > 0:
            allowed, places = stack.pop()
            tables = self._match(allowed, seats, places)
            seated = sum(tables)
            if seated.bit_count() < sum(seats) or self._score(seated) <= self.score_to_beat:
                continue
            if conflict := self._first_conflict(tables):
                places = _places(tables)
                stack += [(branch, places) for branch in self._branches(allowed, seats, *conflict)]
            else:
                self.score_to_beat = self._score(seated)
                best = [_Table(rate, guests) for rate, guests in zip(layout, tables, strict=True)]
        return best

    def _first_conflict(self, tables: list[int]) -> tuple[int, int] | None:
        """The first split party or guest seated with an enemy, with the table concerned."""
        self.steps_left -= len(self.accepts) + len(tables) * len(self.parties) // 4
        for table, guests in enumerate(tables):
            for party in self.parties:
                if party & guests and party & ~guests:
                    return party, table
            for guest in _bits(guests):
                if self.enemies[guest] & guests:
                    return 1 << guest, table
        return None

    def _branches(self, allowed: list[int], seats: list[int], party: int, table: int) -> list[list[int]]:
        """Either the party avoids this table and any just like it, or it sits here without its enemies."""
        self.steps_left -= len(allowed)
        alike = sum(1 << other for other, size in enumerate(seats) if size == seats[table])
        for tables in allowed:
            alike &= tables if tables >> table & 1 else ~tables
        avoids, sits = allowed.copy(), allowed.copy()
        for guest in _bits(party):
            avoids[guest] &= ~alike
            sits[guest] &= 1 << table
            for enemy in _bits(self.enemies[guest]):
                sits[enemy] &= ~(1 << table)
        return [avoids, sits]

    def _match(self, allowed: list[int], seats: list[int], preferred: Mapping[int, int]) -> list[int]:
        """Match guests to places (rates or tables) in order of wait, moving earlier ones to make room."""
        self.steps_left -= len(allowed)
        places = [0] * len(seats)
        usable = with_room = sum(1 << place for place, count in enumerate(seats) if count)
        for guest, options in enumerate(allowed):
            if not with_room:
                break
            if direct := options & with_room:
                place = _lowest(direct & preferred.get(guest, 0) or direct)
                places[place] |= 1 << guest
            elif options & usable:
                place, reached = self._make_room(guest, allowed, places, usable, with_room)
                if place < 0:
                    # Everyone in these places is stuck there, so no later guest can get in either.
                    usable &= ~reached
                    continue
            else:
                continue
            if places[place].bit_count() == seats[place]:
                with_room &= ~(1 << place)
        return places

    def _make_room(
        self, newcomer: int, allowed: list[int], places: list[int], usable: int, with_room: int
    ) -> tuple[int, int]:
        """Seat a guest by a chain of moves. Returns the place that grew (or -1) and the places reached."""
        reached = allowed[newcomer] & usable
        arrivals = dict.fromkeys(_bits(reached), (newcomer, -1))
        queue = list(arrivals)
        for origin in queue:
            self.steps_left -= 1 + places[origin].bit_count()
            for guest in _bits(places[origin]):
                onward = allowed[guest] & usable & ~reached
                if onward & with_room:
                    grown = place = _lowest(onward & with_room)
                    while origin >= 0:
                        places[origin] &= ~(1 << guest)
                        places[place] |= 1 << guest
                        place, (guest, origin) = origin, arrivals[origin]
                    places[place] |= 1 << newcomer
                    return grown, reached
                reached |= onward
                for place in _bits(onward):
                    arrivals[place] = guest, origin
                    queue.append(place)
        return -1, reached

    def _guests_accepting(self, rate: int) -> int:
        self.steps_left -= len(self.accepts) // 4
        return sum(1 << guest for guest, rates in enumerate(self.accepts) if rates >> rate & 1)

    def _score(self, guests: int) -> int:
        """Score a set of guests. More guests score higher, and ties go to the longest wait."""
        width = len(self.accepts)
        return guests.bit_count() << width | int(f"{guests:0{width}b}"[::-1], 2)


class _Part(_Search):
    """A search among some of another's guests, who are numbered afresh."""

    def __init__(self, whole: _Search, guests: int, free_tables: int) -> None:
        self.guests, self.numbers = guests, list(_bits(guests))
        accepts = [whole.accepts[guest] for guest in self.numbers]
        enemies = [self.of(whole.enemies[guest]) for guest in self.numbers]
        super().__init__(accepts, whole.sizes, free_tables, enemies)
        self.parties = [self.of(party) for party in whole.parties if party & guests]

    def of(self, guests: int) -> int:
        return sum(1 << bisect_left(self.numbers, guest) for guest in _bits(guests & self.guests))

    def in_whole(self, plan: list[_Table]) -> list[_Table]:
        return [_Table(rate, sum(1 << self.numbers[one] for one in _bits(guests))) for rate, guests in plan]


def _numbered(pairs: Set[frozenset[str]], waiting: Sequence[Waiting]) -> list[tuple[int, int]]:
    number_of = {guest.person: number for number, guest in enumerate(waiting)}
    found = ([number_of[person] for person in pair if person in number_of] for pair in pairs)
    return sorted((min(numbers), max(numbers)) for numbers in found if len(numbers) == 2)


def _seated(plan: list[_Table]) -> int:
    return sum(table.guests for table in plan)


def _places(tables: list[int]) -> dict[int, int]:
    return {guest: 1 << table for table, guests in enumerate(tables) for guest in _bits(guests)}


def _lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def _bits(mask: int) -> Iterator[int]:
    while mask:
        bit = mask & -mask
        yield bit.bit_length() - 1
        mask ^= bit
