import pytest

from rules.examples import worked_examples
from rules.outcome import parse_outcome
from rules.settlement import settle
from rules.settlement.points import round_score
from tests.rules.houses import LEAGUE, A, B, C, refusal, vary

ORDINARY = [42300, 28500, 18400, 10800]
FLOATING = {"0": [0] * 4, "1": [12, -1, -3, -8], "2": [8, 4, -4, -8], "3": [8, 3, 1, -12], "4": [0] * 4}


def settled(profile, **noted):
    return settle(profile, parse_outcome(noted))


def test_an_ordinary_game_at_house_a():
    assert settled(A, rate="ten5", scores=ORDINARY).to_json() == {
        "top": 0,
        "ranks": [1, 2, 3, 4],
        "points": [52, 9, -22, -39],
        "result": [2600, 450, -1100, -1950],
        "bonuses": [0, 0, 0, 0],
        "gifts": [0, 0, 0, 0],
        "fees": [400, 300, 300, 300],
        "net": [2200, 150, -1400, -2250],
    }


def test_the_explanation_walks_a_seat_from_score_to_net():
    lines = settled(A, rate="ten3", scores=ORDINARY, chips=[-2, 2, 0, 0]).lines
    assert [(line.code, line.params) for line in lines if line.seat == 1] == [
        ("score", {"score": 28500, "rank": 2}),
        ("rounded", {"score": 28500, "rounded": 29000, "rounding": "half_up"}),
        ("less_return", {"score": 29000, "return_score": 30000, "tenths": -10}),
        ("points_with_uma", {"before_tenths": -10, "uma_tenths": 100, "tenths": 90}),
        ("at_rate", {"tenths": -10, "per_1000": 30, "money_tenths": -300}),
        ("money_uma", {"money_tenths": 3000}),
        ("cut", {"money_tenths": 2700, "cut_to": 50, "amount": 250}),
        ("result", {"amount": 250}),
        ("chips", {"count": 2, "chip": 50, "amount": 100}),
        ("game_fee", {"amount": -300}),
        ("net", {"amount": 50}),
    ]


@pytest.mark.parametrize(
    ("rounding", "expected"),
    [
        ("none", [-1600, -1500, 1500, 1600, 30900]),
        ("half_up", [-2000, -2000, 2000, 2000, 31000]),
        ("half_down", [-2000, -1000, 1000, 2000, 31000]),
        ("toward_return", [-1000, -1000, 2000, 2000, 30000]),
        ("down", [-2000, -2000, 1000, 1000, 30000]),
        ("up", [-1000, -1000, 2000, 2000, 31000]),
    ],
)
def test_each_rounding_on_both_sides_of_zero(rounding, expected):
    profile = vary("A", result={"rounding": rounding})
    assert [round_score(profile, score) for score in (-1600, -1500, 1500, 1600, 30900)] == expected


@pytest.mark.parametrize(("score", "pays"), [(100, 4500), (-100, 4500), (-10000, 4500), (-10100, 5000)])
def test_bands_include_their_lower_limit(score, pays):
    assert settled(A, rate="pin", scores=[50000 - score, 30000, 20000, score]).result[3] == -pays


def test_third_place_below_zero_pays_the_band_with_its_own_uma():
    assert settled(A, rate="ten5", scores=[85000, 30000, -3000, -12000]).result == (4500, 500, -2000, -3000)


def test_players_tied_below_zero_pay_the_band_with_their_shared_uma():
    profile = vary("A", result={"ties": "split"})
    assert settled(profile, scores=[80000, 30000, -5000, -5000]).result == (2400, 300, -1350, -1350)


def test_a_score_under_every_band_settles_by_the_rate():
    profile = vary("A", rate={"below_zero": [{"down_to": -1000, "last_pays": 1}]})
    assert settled(profile, scores=[60000, 30000, 20000, -10000]).result[3] == -1800


def test_below_zero_is_judged_before_the_floor():
    settlement = settled(vary("A", result={"floor": 0}), scores=[62000, 30000, 20000, -12000])
    assert (settlement.tenths, settlement.result[3]) == ((600, 100, -200, -500), -1800)


def test_uma_oka_and_sticks_are_each_shared_with_the_odd_part_to_the_earliest():
    profile = vary("league", result={"uma": [20, 10, -10, -20]})
    settlement = settled(profile, scores=[9000, 30000, 30000, 30000], sticks=1)
    assert (settlement.top, settlement.ranks) == (1, (4, 1, 1, 1))
    assert settlement.tenths == (-410, 4 + 68 + 68, 3 + 66 + 66, 3 + 66 + 66)


def test_money_uma_is_shared_in_whole_units_rounding_down():
    profile = vary("league", rate={"per_1000": 10}, result={"uma": [10, 0, 0, -10]})
    assert settled(profile, scores=[40000, 20000, 20000, 20000]).result == (400, -132, -134, -134)


def test_only_the_earliest_of_tied_leaders_pays_the_top_fee():
    profile = vary("A", result={"ties": "split"})
    assert settled(profile, scores=[10000, 35000, 35000, 20000]).fees == (300, 400, 300, 300)


def test_a_fraction_of_money_is_cut_once_after_uma():
    profile = vary("league", rate={"per_1000": 25}, result={"uma": [7.5, 2.5, -2.5, -7.5]})
    # Second place: -0.1 × 25 + 62.5 is exactly 60.
    assert settled(profile, scores=[40100, 29900, 20000, 10000]).result == (939, 60, -312, -687)


def test_lost_sticks_leave_the_points_short_but_not_the_money():
    settlement = settled(
        vary("A", result={"leftover_sticks": "lost"}), scores=[40300, *ORDINARY[1:]], sticks=2
    )
    assert (sum(settlement.tenths), sum(settlement.result)) == (-20, 0)


def test_leftover_sticks_can_lift_the_top_afloat():
    profile = vary("league", result={"uma": FLOATING})
    assert settled(profile, scores=[29500, 25000, 24000, 20500], sticks=1).tenths == (325, -60, -90, -175)


def test_the_sinking_penalty_is_judged_before_rounding():
    profile = vary("A", result={"sink_penalty": 5, "uma": [0, 0, 0, 0]})
    assert settled(profile, scores=[40000, 30000, 29900, 100]).tenths == (400, 0, -50, -350)


@pytest.mark.parametrize(
    ("yakuman", "bonuses"),
    [
        ({"winner": 0}, (900, -300, -300, -300)),
        ({"winner": 0, "from": 1}, (501, -501, 0, 0)),
        ({"winner": 0, "liable": 2}, (900, 0, -900, 0)),
        ({"winner": 0, "from": 1, "liable": 2}, (501, -251, -250, 0)),
        ({"winner": 0, "from": 1, "liable": 1}, (501, -501, 0, 0)),
    ],
)
def test_who_pays_for_a_yakuman(yakuman, bonuses):
    profile = vary("A", rate={"yakuman": {"house": 1000, "tsumo_each": 300, "ron": 501}})
    settlement = settled(profile, scores=ORDINARY, yakuman=[yakuman])
    assert (settlement.bonuses, settlement.gifts) == (bonuses, (1000, 0, 0, 0))


def test_a_liable_tsumo_may_cost_the_ron_amount():
    profile = vary("A", rate={"yakuman": {"tsumo_each": 300, "ron": 500, "liable_tsumo": "ron"}})
    assert settled(profile, top=0, yakuman=[{"winner": 0, "liable": 2}]).bonuses == (500, 0, -500, 0)


@pytest.mark.parametrize(
    ("to", "busted_by", "bonuses"),
    [
        ("buster", 1, (0, 400, -200, -200)),
        ("buster", None, (400, 0, -200, -200)),
        ("buster", 2, (0, 0, 200, -200)),
        ("top", 1, (400, 0, -200, -200)),
    ],
)
def test_each_bust_player_pays_the_bonus(to, busted_by, bonuses):
    profile = vary("A", rate={"bust_bonus": {"amount": 100, "chips": 2, "to": to}})
    settlement = settled(profile, scores=[70000, 32000, -100, -1900], busted_by=busted_by)
    assert (settlement.bonuses, settlement.chip_money) == (bonuses, (0, 0, 0, 0))


def test_a_bust_needs_no_scores():
    profile = vary("A", rate={"bust_bonus": {"amount": 100}})
    assert settled(profile, top=0, busted=[2], busted_by=1).bonuses == (0, 100, -100, 0)
    assert settled(profile, ranks=[1, 2, 3, 4], busted_by=1).bonuses == (0, 100, 0, -100)
    assert refusal(settled, profile, top=0, busted_by=1).code == "busted_missing"
    assert refusal(settled, profile, top=0, busted=[1], busted_by=1).code == "busted_by_self"


def test_yakitori_pays_each_player_who_won_a_hand():
    assert settled(vary("A", rate={"yakitori": 100}), top=0, yakitori=[3]).bonuses == (100, 100, 100, -300)


def test_the_top_alone_fixes_the_fees_and_no_amounts():
    known = settled(A, rate="pin", top=2).to_json()
    assert known == {"top": 2, "bonuses": [0] * 4, "gifts": [0] * 4, "fees": [300, 300, 600, 300]}


def test_the_top_alone_fixes_everything_at_no_rate():
    assert settled(LEAGUE, top=1).net == (-400,) * 4


def test_ranks_fix_the_money_where_only_places_count():
    profile = vary("A", rate={"below_zero": None}, result={"rank_only": True})
    settlement = settled(profile, ranks=[2, 1, 4, 3])
    assert (settlement.tenths, settlement.result) == ((100, 200, -200, -100), (300, 600, -600, -300))
    assert settled(profile, top=1).result is None
    assert settled(A, ranks=[2, 1, 4, 3]).result is None


def test_amounts_are_taken_as_entered():
    settlement = settled(A, amounts=[-500, 1500, 0, -1000], chips=[1, 0, 0, -1])
    assert (settlement.top, settlement.ranks, settlement.tenths) == (1, (3, 1, 2, 4), None)
    assert settlement.net == (-750, 1100, -300, -1350)


def test_a_named_top_decides_between_equal_amounts():
    settlement = settled(A, amounts=[500, 500, 0, -1000], top=1)
    assert (settlement.top, settlement.ranks) == (1, None)


@pytest.mark.parametrize(
    ("first", "sticks", "off", "fitting"),
    [
        (42200, 0, -100, None),
        (40300, 0, -2000, 2),
        (40300, 1, -1000, 2),
        (42300, 1, 1000, 0),
        (43300, 0, 1000, None),
    ],
)
def test_scores_that_do_not_add_up_say_by_how_much(first, sticks, off, fitting):
    error = refusal(settled, A, scores=[first, *ORDINARY[1:]], sticks=sticks)
    assert (error.code, error.params["off"], error.params["sticks"]) == ("scores_total", off, fitting)


@pytest.mark.parametrize(
    ("noted", "code", "field"),
    [
        ({}, "result_missing", None),
        ({"score": ORDINARY}, "unknown_key", None),
        ({"scores": "25000"}, "list_expected", "scores"),
        ({"scores": ORDINARY[:3]}, "seat_count", "scores"),
        ({"scores": [42350, 28450, 18400, 10800]}, "score_not_hundreds", "scores"),
        ({"scores": [10**9, 100000 - 10**9, 0, 0]}, "out_of_range", "scores"),
        ({"scores": [42300.5, 0, 0, 0]}, "fraction", "scores"),
        ({"scores": [43300, *ORDINARY[1:]], "sticks": -1}, "out_of_range", "sticks"),
        ({"scores": ORDINARY, "top": 1}, "contradiction", "top"),
        ({"scores": ORDINARY, "ranks": [2, 1, 3, 4]}, "contradiction", "ranks"),
        ({"scores": ORDINARY, "amounts": [1, -1, 0, 0]}, "contradiction", "amounts"),
        ({"scores": ORDINARY, "busted": [3]}, "not_bust", "busted"),
        ({"amounts": [100, 0, 0, 0]}, "amounts_total", "amounts"),
        ({"ranks": [1, 2, 2, 4]}, "ranks_repeated", "ranks"),
        ({"top": True}, "integer_expected", "top"),
        ({"top": 4}, "no_such_seat", "top"),
        ({"top": 0, "rate": "ten9"}, "unknown_rate", "rate"),
        ({"top": 0, "chips": [1, 0, 0, 0]}, "chips_total", "chips"),
        ({"top": 0, "yakitori": [1, 1]}, "seat_repeated", "yakitori"),
        ({"top": 0, "yakuman": [{"from": 1}]}, "winner_missing", "yakuman"),
        ({"top": 0, "yakuman": [{"winner": 1, "from": 1}]}, "ron_from_self", "yakuman"),
        ({"top": 0, "yakuman": [{"winner": 1, "liable": 1}]}, "liable_to_self", "yakuman"),
    ],
)
def test_an_impossible_result_is_refused_with_its_cause(noted, code, field):
    error = refusal(settled, A, **noted)
    assert (error.code, error.params.get("field")) == (code, field)


def test_no_rate_play_refuses_amounts_and_split_ranks_must_skip():
    assert refusal(settled, LEAGUE, amounts=[100, -100, 0, 0]).code == "amounts_without_stakes"
    assert refusal(settled, LEAGUE, ranks=[1, 2, 2, 3]).code == "ranks_skip"
    assert settled(LEAGUE, ranks=[2, 1, 2, 4]).top == 1


@pytest.mark.parametrize("profile", [A, B, C, LEAGUE])
def test_worked_examples_cover_a_tie_below_zero_and_sticks(profile):
    ordinary, tie, below_zero, sticks = examples = worked_examples(profile, profile.rates[-1])
    assert all(settle(profile, example).net for example in examples)
    assert len(set(tie.scores)) < len(set(ordinary.scores)) == profile.players
    assert min(below_zero.scores) < 0 < sticks.sticks
