"""Any valid profile, and any valid game under it."""

from decimal import Decimal

from hypothesis import strategies as st

from rules.outcome import Outcome, Yakuman
from rules.profile import Profile
from rules.profile.checks import find_problems

money = st.sampled_from([0, 1, 50, 333, 1000])
points = st.integers(-300, 300).map(lambda tenths: Decimal(tenths) / 10)


def one_of(*values):
    return st.sampled_from(values)


def adding_to_zero(players, limit):
    values = st.lists(st.integers(-limit, limit), min_size=players - 1, max_size=players - 1)
    return values.map(lambda rest: (-sum(rest), *rest))


def fixed_or_floating(row, players):
    return row | st.fixed_dictionaries({str(afloat): row for afloat in range(players + 1)})


def _rates(players):
    bands = [{"down_to": -10000, "last_pays": 2500}, {"last_pays": 3001}]
    yakuman = {"house": money, "tsumo_each": money, "ron": money, "liable_tsumo": one_of("all", "ron")}
    bust = {"amount": money, "chips": one_of(0, 2), "to": one_of("buster", "top")}
    return st.fixed_dictionaries(
        {
            "id": st.just("any"),
            "name": st.just("any"),
            "per_1000": one_of(0, 7, 25, 100),
            "uma": st.none() | fixed_or_floating(adding_to_zero(players, 2000), players),
            "cut_to": one_of(1, 10, 50),
            "below_zero": one_of([], bands[:1], bands),
            "yakuman": st.fixed_dictionaries(yakuman),
            "bust_bonus": st.none() | st.fixed_dictionaries(bust),
        }
        | dict.fromkeys(("chip", "yakitori", "game_fee", "top_fee"), money)
    )


def _results(players):
    return st.fixed_dictionaries(
        {
            "rounding": one_of("none", "half_up", "half_down", "toward_return", "down", "up"),
            "ties": one_of("seat", "split"),
            "leftover_sticks": one_of("top", "lost"),
            "uma": fixed_or_floating(st.tuples(*[points] * players), players),
            "afloat_at": one_of(None, 20000),
            "sink_penalty": one_of(0, 10, Decimal("2.5")),
            "floor": one_of(None, 0, -10500),
            "rank_only": one_of(False, False, False, True),
        }
    )


_plays = st.fixed_dictionaries(
    {
        "length": one_of("east", "east_south"),
        "bust_at": one_of(None, 0, -100),
        "cold_at": one_of(None, 60000),
        "extension": one_of(None, *({"target": 40000, "sudden_death": flag} for flag in (True, False))),
        "dealer_repeats": one_of("win", "tenpai", "never"),
        "dealer_stops": one_of("never", "top", "unless_last"),
        "multiple_ron": one_of("nearest", "all"),
        "abortive_draws": st.just(True),
        "noten": st.just(3000),
        "nagashi": one_of({"han": 5, "is_win": False}, {"han": 8, "is_win": True}),
        "chombo": one_of({"pays": "mangan", "dealer": "pass"}, {"pays": 3000, "dealer": "redo"}),
        "false_call": one_of(0, 1000),
    }
)


@st.composite
def profiles(draw):
    players, start = draw(one_of(3, 4)), draw(one_of(25000, 30000))
    profile = Profile.model_validate(
        {
            "format": 1,
            "name": "any",
            "players": players,
            "start_score": start,
            "return_score": start + draw(one_of(0, 2500, 5000)),
            "custody": "account",
            "result": draw(_results(players)),
            "rates": [draw(_rates(players))],
            "payments": {"honba": 600},
            "play": draw(_plays),
        }
    )
    assert not list(find_problems(profile))
    return profile


@st.composite
def parties(draw, players):
    """A winner, and perhaps a discarder and a liable player."""
    winner = draw(st.integers(0, players - 1))
    other = one_of(None, *(seat for seat in range(players) if seat != winner))
    return winner, draw(other), draw(other)


@st.composite
def games(draw):
    profile = draw(profiles())
    seats, sticks = range(profile.players), draw(st.integers(0, 3))
    # Drawing from two favourites as well makes ties common.
    score = one_of(33000, -1500) | st.integers(-300, 600).map(lambda hundreds: hundreds * 100)
    scores = [draw(score) for _ in seats[1:]]
    scores = draw(st.permutations([*scores, profile.total_score - sum(scores) - sticks * 1000]))
    return profile, Outcome(
        scores=tuple(scores),
        sticks=sticks,
        chips=draw(adding_to_zero(profile.players, 9)),
        yakuman=tuple(Yakuman(*won) for won in draw(st.lists(parties(profile.players), max_size=2))),
        busted_by=draw(one_of(None, *(seat for seat in seats if not profile.is_bust(scores[seat])))),
        yakitori=tuple(draw(st.lists(one_of(*seats), unique=True))),
    )
