from hypothesis import given

from rules.handovers import Handover, fewest_handovers, split_into_tokens
from tests.rules.houses import A, refusal
from tests.rules.strategies import adding_to_zero


def test_losers_pay_the_winner_who_pays_second_place():
    assert fewest_handovers([450, 2600, -1100, -1950]) == [
        Handover(2, 1, 1100),
        Handover(3, 1, 1950),
        Handover(1, 0, 450),
    ]


def test_amounts_that_cancel_are_paid_directly():
    assert fewest_handovers([900, 300, -300, -900]) == [Handover(3, 0, 900), Handover(2, 1, 300)]


def fewest_by_search(amounts):
    owing = [amount for amount in amounts if amount]
    if not owing:
        return 0
    first, *rest = owing
    return 1 + min(
        fewest_by_search([*rest[:at], rest[at] + first, *rest[at + 1 :]]) for at in range(len(rest))
    )


@given(adding_to_zero(6, 5))
def test_handovers_settle_everyone_in_the_fewest_steps(amounts):
    handovers, received = fewest_handovers(amounts), [0] * len(amounts)
    for handover in handovers:
        assert handover.amount > 0
        received[handover.payer] -= handover.amount
        received[handover.payee] += handover.amount
    assert (tuple(received), len(handovers)) == (amounts, fewest_by_search(amounts))


def test_amounts_that_do_not_cancel_are_refused():
    assert refusal(fewest_handovers, [1, 0]).code == "amounts_total"


def test_an_amount_is_counted_out_largest_token_first():
    assert split_into_tokens(4150, A.tokens) == ({"basket": 1, "card": 3}, 250)
    assert split_into_tokens(250, A.tokens) == ({}, 250)
