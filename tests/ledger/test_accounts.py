import pytest

from ledger.accounts import Kind, Ref, Total, balance, balances, face_values, period_totals, register_token
from ledger.errors import FaceValueConflict, InvalidEntry
from ledger.posting import Line
from tests.ledger.shop import DRAWER, SAFE, SALES, Shop, move, sell_cards


def test_an_unused_account_stands_at_zero(shop):
    assert balance(shop.id, DRAWER) == 0


def test_balances_are_chosen_by_kind(shop):
    member = Ref(Kind.MEMBER, "7")
    shop.post(move(3000, DRAWER, member) + move(500))
    assert balances(shop.id, Kind.MEMBER, Kind.SALES) == {member: -3000, SALES: -500}


def test_a_periods_totals_come_from_one_query_and_leave_out_other_periods(shop, django_assert_num_queries):
    for payer in "ab":
        shop.post([Line(DRAWER, 300), Line(SALES, -300, "fee", "1.0", payer, 10)], kind="game")
    shop.post(move(100, SAFE, DRAWER), kind="drop")
    closed = shop.close()
    shop.post(move(5, SAFE))
    with django_assert_num_queries(1):
        totals = period_totals(closed.id)
    assert totals == [
        Total(DRAWER, "", "", None, "drop", -100),
        Total(DRAWER, "", "", None, "game", 600),
        Total(SAFE, "", "", None, "drop", 100),
        Total(SALES, "fee", "1.0", 10, "game", -600),
    ]


def test_a_token_kind_may_be_repriced_until_its_own_book_uses_it(shop):
    Shop.opened().post(sell_cards(1))
    register_token(shop.id, "card", 500)
    assert face_values(shop.id) == {"card": 500}


def test_a_used_token_kind_keeps_its_face_value(shop):
    shop.post(sell_cards(1))
    register_token(shop.id, "card", 300)
    with pytest.raises(FaceValueConflict) as conflict:
        register_token(shop.id, "card", 500)
    assert (conflict.value.code, conflict.value.face_value) == ("card", 300)


@pytest.mark.parametrize(("code", "face_value"), [("", 100), ("chip", -1), ("chip", 0.5)])
def test_a_token_kind_needs_a_code_and_a_whole_value(shop, code, face_value):
    with pytest.raises(InvalidEntry):
        register_token(shop.id, code, face_value)
