import json
from dataclasses import replace

from hypothesis import given, settings

from rules.examples import worked_examples
from rules.outcome import parse_outcome
from rules.settlement import settle
from tests.rules.strategies import games, profiles

POINT_STEPS = {"less_return", "left_over", "oka", "sink_paid", "sink_received"}
AFTER_RESULT = {"chips", "gift", "game_fee", "top_fee"} | {
    f"{kind}_{way}" for kind in ("yakuman", "bust", "yakitori") for way in ("paid", "received")
}


def total(lines, codes, param):
    return sum(line.params[param] for line in lines if line.code in codes)


@settings(max_examples=200)
@given(games())
def test_a_settlement_conserves_money(game):
    settlement = settle(*game)
    assert sum(settlement.result) == sum(settlement.bonuses) == sum(settlement.chip_money) == 0
    assert sum(settlement.net) == sum(settlement.gifts) - sum(settlement.fees)
    assert {type(figure) for figure in settlement.net + settlement.tenths} == {int}


@given(games())
def test_points_add_up_to_the_uma_less_lost_sticks(game):
    profile, outcome = game
    settlement, uma = settle(*game), profile.result.uma
    if isinstance(uma, dict):
        uma = uma[str(total(settlement.lines, {"afloat"}, "count"))]
    loses = profile.result.leftover_sticks == "lost" and not profile.result.rank_only
    assert sum(settlement.tenths) == 10 * (sum(uma) - loses * outcome.sticks)


@given(games())
def test_each_seats_lines_add_up_to_its_figures(game):
    settlement = settle(*game)
    for seat, net in enumerate(settlement.net):
        lines = [line for line in settlement.lines if line.seat == seat]
        uma = total(lines, {"points_with_uma"}, "uma_tenths")
        assert total(lines, POINT_STEPS, "tenths") + uma == settlement.tenths[seat]
        assert total(lines, {"result", "top_takes_rest", *AFTER_RESULT}, "amount") == net
        if seat != settlement.top:
            uncut = total(lines, {"at_rate", "money_uma", "band_uma"}, "money_tenths")
            uncut += 10 * total(lines, {"band"}, "amount")
            dropped = total(lines, {"cut"}, "money_tenths") - 10 * total(lines, {"cut"}, "amount")
            assert uncut - dropped == 10 * settlement.result[seat]


@given(games())
def test_a_shallower_result_never_gives_a_different_figure(game):
    profile, outcome = game
    full = settle(*game)
    busted = tuple(seat for seat, score in enumerate(outcome.scores) if profile.is_bust(score))
    bare = replace(outcome, scores=None, busted=busted, busted_by=outcome.busted_by if busted else None)
    for depth in ({"top": full.top}, {"ranks": full.ranks}, {"amounts": full.result, "top": full.top}):
        known = settle(profile, replace(bare, **depth)).to_json()
        if "amounts" in depth:
            # Ranks are read from the amounts, which holds only where a better place is paid better.
            known = {key: known[key] for key in known.keys() - {"ranks", "points"}}
        assert known.items() <= full.to_json().items()


@settings(max_examples=30)
@given(games())
def test_an_outcome_survives_json(game):
    _, outcome = game
    assert parse_outcome(json.loads(json.dumps(outcome.to_json()))) == outcome


@settings(max_examples=30)
@given(profiles())
def test_worked_examples_settle_under_any_profile(profile):
    assert all(sum(settle(profile, game).result) == 0 for game in worked_examples(profile, profile.rate()))
