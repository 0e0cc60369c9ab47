from itertools import product

import pytest
from mahjong.constants import EAST, SOUTH
from mahjong.hand_calculating.hand_config import HandConfig, OptionalRules
from mahjong.hand_calculating.scores import ScoresCalculator

from rules.payments import Win, pay_chombo, pay_draw, pay_win
from tests.rules.houses import LEAGUE, A, B, C, refusal, vary


def hands_that_exist(tsumo):
    impossible = {(1, 20), (1, 25), (2, 25)} if tsumo else {(1, 25), *((han, 20) for han in range(1, 5))}
    return sorted(set(product(range(1, 28), (25, *range(20, 120, 10)))) - impossible)


@pytest.mark.parametrize("counted", ["yakuman", "sanbaiman"])
@pytest.mark.parametrize("round_up", [False, True])
def test_payments_agree_with_the_mahjong_package(round_up, counted):
    profile = vary("league", payments={"round_up_mangan": round_up, "counted_yakuman": counted})
    limit = HandConfig.KAZOE_LIMITED if counted == "yakuman" else HandConfig.KAZOE_SANBAIMAN
    for winner, tsumo in product((0, 1), (False, True)):
        config = HandConfig(
            is_tsumo=tsumo,
            player_wind=SOUTH if winner else EAST,
            tsumi_number=2,
            kyoutaku_number=1,
            options=OptionalRules(kiriage=round_up, kazoe_limit=limit),
        )
        hands = [({"han": han, "fu": fu}, han, fu) for han, fu in hands_that_exist(tsumo)]
        for value, han, fu in [*hands, *(({"yakuman": count}, 13 * count, 30) for count in (1, 2, 3))]:
            cost = ScoresCalculator().calculate_scores(han, fu, config, is_yakuman="yakuman" in value)
            win = Win(winner, None if tsumo else 2, **value)
            deltas = pay_win(profile, win, dealer=0, honba=2, sticks=1)
            payer = "additional" if tsumo else "main"
            assert deltas[winner] == cost["total"], win
            assert deltas[2] == -cost[payer] - cost[f"{payer}_bonus"], win


def test_yakuman_stack_only_where_the_house_says():
    assert [pay_win(house, Win(1, 2, yakuman=2), dealer=0)[1] for house in (A, LEAGUE)] == [32000, 64000]


def test_a_liable_player_pays_a_tsumo_as_a_ron_with_all_the_honba():
    assert pay_win(B, Win(1, han=2, fu=40, liable=2), dealer=0, honba=1) == (0, 2900, -2900, 0)


@pytest.mark.parametrize(("payer", "deltas"), [("liable", (-16000, -16300)), ("discarder", (-16300, -16000))])
def test_liability_halves_a_ron(payer, deltas):
    profile = vary("A", payments={"liability_honba": payer})
    assert pay_win(profile, Win(1, 2, yakuman=1, liable=3), dealer=0, honba=1) == (0, 32300, *deltas)


def test_the_discarder_pays_the_odd_hundred_of_a_halved_ron():
    assert pay_win(A, Win(1, 2, han=3, fu=30, liable=3), dealer=0) == (0, 3900, -2000, -1900)


def test_a_table_row_holds_from_its_han_upward_and_ignores_fu():
    assert pay_win(C, Win(1, han=5, fu=33), dealer=0, honba=1) == (-5500, 9000, -3500)
    assert pay_win(C, Win(0, han=14), dealer=0) == (48000, -24000, -24000)


def test_without_a_table_three_players_pay_their_four_player_shares():
    profile = vary("C", assumed=[], payments={"table": None})
    assert pay_win(profile, Win(1, han=5), dealer=0) == (-4000, 6000, -2000)


def test_the_not_ready_share_the_pot():
    assert [pay_draw(A, range(ready)) for ready in range(5)] == [
        (0, 0, 0, 0),
        (3000, -1000, -1000, -1000),
        (1500, 1500, -1500, -1500),
        (1000, 1000, 1000, -3000),
        (0, 0, 0, 0),
    ]


def test_a_chombo_is_a_reversed_mangan_or_a_sum_to_each():
    assert pay_chombo(A, 1, dealer=0) == (4000, -8000, 2000, 2000)
    assert pay_chombo(C, 1, dealer=0) == (4000, -8000, 4000)


@pytest.mark.parametrize(
    ("win", "code"),
    [
        (Win(1, 2, han=0, fu=30), "out_of_range"),
        (Win(1, 2, yakuman=-1), "out_of_range"),
        (Win(1, 2, han=5, fu=33), "fu_impossible"),
        (Win(1, 2, han=4), "fu_missing"),
        (Win(1, 2), "value_missing"),
        (Win(1, 2, han=13, yakuman=1), "han_and_yakuman"),
        (Win(1, 2, han=2, fu=20), "ron_impossible"),
        (Win(1, han=2, fu=25), "tsumo_impossible"),
        (Win(1, 1, han=5), "ron_from_self"),
        (Win(1, han=5, liable=1), "liable_to_self"),
        (Win(4, han=5), "no_such_seat"),
    ],
)
def test_an_impossible_win_is_refused_with_its_cause(win, code):
    assert refusal(pay_win, A, win, dealer=0).code == code
