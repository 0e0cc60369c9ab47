"""Local search for the seating with the fewest repeated meetings.

Players are numbered from 0, and a round is one list of them: each run of `seats` players is a table.
The search stops after a set amount of work, not of time, so that a seed gives the same draw on any computer.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import itemgetter
from random import Random
from sys import maxsize

Matrix = list[list[int]]
# A pair that is to be kept apart starts as if it had met this often.
APART = 100_000
# The same for a pair from different divisions of a league, which gives way to that.
DIVIDED = 1000


def tables_of(round: Sequence[int], seats: int) -> Iterator[Sequence[int]]:
    return (round[first : first + seats] for first in range(0, len(round), seats))


class Search:
    """A pair's second meeting costs 1, its third 2 more, and so on, which spreads repeats over the pairs.

    A meeting in these rounds counts as `weight` of those in `met_before`.
    """

    def __init__(
        self, rounds: Sequence[Sequence[int]], seats: int, met_before: Matrix, weight: int = 1
    ) -> None:
        self.rounds, self.seats, self.weight = [list(round) for round in rounds], seats, weight
        self.met = [row[:] for row in met_before]
        self.cost = 0
        for round in self.rounds:
            for table in tables_of(round, seats):
                for a, b in combinations(table, 2):
                    self.cost += self.met[a][b]
                    self._meet(a, b, 1)

    def improve(self, work: int, random: Random, gaps: Matrix | None = None) -> None:
        """Tabu search for about `work` trial swaps. `gaps` is a lesser cost for pairs in the first round."""
        gap = self._gap(gaps)
        best, best_rounds = (self.cost, gap), [round[:] for round in self.rounds]
        resting: dict[tuple[int, int], int] = {}
        step = 0
        while work > 0 and (self.cost or gaps) and len(self.rounds[0]) > self.seats:
            step += 1
            places = self._repeating() or [(0, place) for place in range(len(self.rounds[0]))]
            work -= sum(map(len, self.rounds)) // 2
            moves: list[tuple[int, int, int]] = []
            least = (maxsize, maxsize)
            for number, place in random.sample(places, min(len(places), 6)):
                round = self.rounds[number]
                work -= len(round)
                widening = self._changes(round, place, gaps, 0) if gaps and number == 0 else {}
                for other, change in self._changes(round, place, self.met, self.weight).items():
                    if change > least[0] or (changes := (change, widening.get(other, 0))) > least:
                        continue
                    is_free = (
                        resting.get((number, round[place]), 0) < step > resting.get((number, round[other]), 0)
                    )
                    if is_free or (self.cost + change, gap + changes[1]) < best:
                        if changes < least:
                            least, moves = changes, []
                        moves.append((number, place, other))
            if not moves:
                continue
            number, place, other = random.choice(moves)
            for moved in (place, other):
                resting[number, self.rounds[number][moved]] = step + random.randint(1, 4)
            self._swap(self.rounds[number], place, other, least[0])
            gap += least[1]
            if (self.cost, gap) < best:
                best, best_rounds = (self.cost, gap), [round[:] for round in self.rounds]
        self._become(best_rounds, best[0])

    def share_out(self, work: int, random: Random) -> None:
        """Make swaps that cost nothing, where they leave the repeats more even among the players."""
        while work > 0 and (places := self._repeating()) and len(self.rounds[0]) > self.seats:
            number, place = random.choice(places)
            round = self.rounds[number]
            work -= sum(map(len, self.rounds)) // 2 + len(round)
            for other, change in self._changes(round, place, self.met, self.weight).items():
                if change <= 0:
                    players = [*self._table(round, place), *self._table(round, other)]
                    work -= 4 * len(self.met)
                    before = self._unevenness(players)
                    self._swap(round, place, other, change)
                    if change < 0 or self._unevenness(players) <= before:
                        break
                    self._swap(round, place, other, 0)

    def _changes(self, round: list[int], place: int, weights: Matrix, counted: int) -> dict[int, int]:
        """The cost of a swap with each place elsewhere. `counted` is what this round adds to `weights`."""
        seats, player = self.seats, round[place]
        own = weights[player]
        mates = [mate for mate in self._table(round, place) if mate != player]
        with_mates = list(map(sum, zip(*(weights[mate] for mate in mates), strict=True)))
        saved = with_mates[player] - 2 * counted * len(mates)
        changes = {}
        for first in range(0, len(round), seats):
            table = round[first : first + seats]
            if player not in table:
                at_table = itemgetter(*table)
                joining = sum(at_table(own)) - saved
                for at, other in enumerate(table, first):
                    changes[at] = joining - own[other] + with_mates[other] - sum(at_table(weights[other]))
        return changes

    def _repeating(self) -> list[tuple[int, int]]:
        """The round and place of everyone who sits with someone that they also meet at another time."""
        met, seats, this_time = self.met, self.seats, (self.seats - 1) * self.weight
        return [
            (number, place)
            for number, round in enumerate(self.rounds if self.cost else ())
            for first in range(0, len(round), seats)
            for at_table in [itemgetter(*round[first : first + seats])]
            for place in range(first, first + seats)
            if sum(at_table(met[round[place]])) > this_time
        ]

    def _table(self, round: list[int], place: int) -> list[int]:
        first = place - place % self.seats
        return round[first : first + self.seats]

    def _swap(self, round: list[int], place: int, other: int, change: int) -> None:
        for at, leaving, joining in (
            (place, round[place], round[other]),
            (other, round[other], round[place]),
        ):
            for mate in self._table(round, at):
                if mate != leaving:
                    self._meet(leaving, mate, -1)
                    self._meet(joining, mate, 1)
        round[place], round[other] = round[other], round[place]
        self.cost += change

    def _become(self, rounds: list[list[int]], cost: int) -> None:
        for sign, seating in ((-1, self.rounds), (1, rounds)):
            for round in seating:
                for table in tables_of(round, self.seats):
                    for a, b in combinations(table, 2):
                        self._meet(a, b, sign)
        self.rounds, self.cost = rounds, cost

    def _meet(self, a: int, b: int, times: int) -> None:
        self.met[a][b] += times * self.weight
        self.met[b][a] += times * self.weight

    def _gap(self, gaps: Matrix | None) -> int:
        tables = tables_of(self.rounds[0], self.seats)
        return sum(gaps[a][b] for table in tables for a, b in combinations(table, 2)) if gaps else 0

    def _unevenness(self, players: Sequence[int]) -> int:
        return sum(
            sum(times - self.weight for times in self.met[player] if self.weight < times < DIVIDED) ** 2
            for player in players
        )


def relabelled(
    rounds: Sequence[Sequence[int]], seats: int, met_before: Matrix, work: int, random: Random
) -> list[list[int]]:
    """The same schedule with its players exchanged, so that it pairs few of those who have met before."""
    size = len(met_before)
    partners: list[list[int]] = [[] for _ in range(size)]
    for round in rounds:
        for table in tables_of(round, seats):
            for place in table:
                partners[place] += [other for other in table if other != place]
    players = random.sample(range(size), size)

    def cost_at(place: int) -> int:
        return sum(map(met_before[players[place]].__getitem__, map(players.__getitem__, partners[place])))

    total = sum(map(cost_at, range(size))) // 2
    while work > 0 and total:
        work -= 2 + len(rounds)
        a, b = random.sample(range(size), 2)
        before = cost_at(a) + cost_at(b)
        players[a], players[b] = players[b], players[a]
        if (change := cost_at(a) + cost_at(b) - before) <= 0:
            total += change
        else:
            players[a], players[b] = players[b], players[a]
    return [[players[place] for place in round] for round in rounds]
