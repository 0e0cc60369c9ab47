"""The sheets for money and tokens at the counter."""

import pytest

from tables.models import Member, Visit
from tables.prices.offers import add_offer


def test_short_cards_are_made_up_in_cash(shop, desk):
    desk.record("check-in", shop.member("会員A"), rates="ten5", data={"tokens-card": "５"})
    assert (shop.report()["tokens"]["card"]["out"], shop.report()["cash"]["expected"]) == (5, 51_500)
    assert Visit.objects.get().funds == 3000


def test_a_change_of_rates_says_what_to_take_and_refunds_on_the_way_back(shop, desk):
    visit = shop.arrive("会員A")
    preview = desk.client.post(
        f"/desk/visits/{visit}/rates/", {"rates": "pin"}, headers={"Preview": "1"}
    ).text
    assert "現金 3,000円" in preview
    assert "カゴ1枚" in preview
    desk.record("rates", visit, rates=["ten5", "pin"])
    assert shop.balance_of(visit) == 6000
    desk.record("rates", visit, rates="ten3")
    assert shop.balance_of(visit) == 3000


@pytest.mark.parametrize(
    ("typed", "message"),
    [("▲3", "マイナス"), ("1.5", "整数"), ("三", "数"), ("999999", "上限")],
)
def test_a_bad_count_is_named_and_kept_and_changes_nothing(shop, desk, typed, message):
    visit = shop.arrive("会員A")
    page = desk.refused("top-up", visit, data={"tokens-card": typed})
    assert message in page
    assert f'value="{typed}"' in page
    assert shop.balance_of(visit) == 3000


def test_a_double_tap_tops_up_once_and_other_contents_need_a_second_look(shop, desk):
    visit = shop.arrive("会員A")
    for _tap in range(2):
        desk.record("top-up", visit, key="same", data={"tokens-card": 10})
    page = desk.refused("top-up", visit, key="same", data={"tokens-card": 5})
    assert 'value="same"' not in page
    assert shop.balance_of(visit) == 6000


def test_a_loan_can_be_left_owing_and_shows_at_the_next_check_in(shop, desk):
    visit = shop.arrive("会員A")
    desk.record("lend", visit, data={"tokens-card": 10})
    desk.record("checkout", visit, account="part", way="pay", paid="100", data={"tokens-card": 2})
    member = Member.objects.get()
    assert "未収金が2,500" in desk.open("check-in", member.id).text
    desk.record("account", member.id, action="take", amount="2,500")
    assert shop.report()["guest_balances"] == 0


def test_a_loan_past_the_limit_asks_for_a_managers_pin(shop, desk):
    visit = shop.arrive("会員A")
    assert "approver_pin" in desk.refused("lend", visit, cash=20_000)
    desk.record("lend", visit, cash=20_000, approver=shop.manager.staff.id, approver_pin="2222")
    assert shop.report()["guest_balances"] == -20_000


def test_a_valued_basket_from_a_small_deposit_is_questioned(shop, desk):
    shop.arrive("会員B", ["pin"])
    visit, counts = shop.arrive("会員A"), {"tokens-basket": 1}
    assert "data-confirmation" in desk.refused("checkout", visit, data=counts)
    desk.record("checkout", visit, confirm=1, data=counts)


def test_checking_out_needs_a_count_even_if_it_is_zero(shop, desk):
    visit = shop.arrive("会員A")
    assert "枚数を入力" in desk.refused("checkout", visit)
    desk.record("checkout", visit, data={"tokens-card": 0})


def test_a_basket_is_changed_into_cards_and_cards_are_sold_back(shop, desk):
    visit = shop.arrive("会員A", ["pin"])
    assert 'value="10"' in desk.open("exchange", visit).text
    desk.record("exchange", visit, data={"returned-basket": 1, "tokens-card": 10})
    desk.record("sell-back", visit, data={"tokens-card": 3})
    assert [row["out"] for row in shop.report()["tokens"].values()] == [15, 0]
    assert shop.balance_of(visit) == 5100


def test_on_account_sums_are_typed_and_a_debt_can_be_paid_in_part(account_shop, terminal):
    shop, desk = account_shop, terminal(account_shop.clerk)
    desk.record("check-in", shop.member("会員A"), rates="ten5", deposit="1,000")
    visit = Visit.objects.get().id
    desk.record("top-up", visit, amount="５００")
    desk.record("lend", visit, cash=4000)
    desk.record("checkout", visit, account="part", way="receive", paid=2000)
    assert shop.report()["guest_balances"] == -500


def test_crew_draw_and_return_and_their_out_is_on_the_report(shop, desk):
    desk.record("clock-in", staff=shop.clerk.staff.id, cash=300, data={"tokens-card": 9})
    shift = Visit.objects.get().id
    desk.record("draw", shift, data={"tokens-card": 10})
    desk.record("return", shift, cash=100)
    desk.record("clock-out", shift, data={"tokens-card": 15})
    assert shop.report()["crew"][str(shop.clerk.staff.id)]["out"] == 1400
    assert "1,400" in desk.open("report", shop.day.id).text


def test_a_coupon_is_taken_in_mid_game_and_explained_in_the_result(shop, desk):
    coupon = add_offer(shop.manager, kind="coupon", name="割引券", discount=100)["id"]
    visits = shop.party()
    game = shop.start(visits)
    assert "割引券" in desk.open("perks", visits[0]).text
    desk.record("perk", visits[0], coupon)
    shop.finish(game, scores=[42300, 28500, 18400, 10800])
    assert "割引などを含めた収支：+2,300円" in desk.open("game", game).text


def test_cash_goes_in_and_out_and_to_the_safe(shop, desk):
    desk.record("pay-in", amount=500, reason="自販機")
    desk.record("drop", amount="30,000")
    desk.record("fetch", amount=2000)
    assert shop.report()["cash"]["expected"] == 22_500


def test_a_screen_from_another_day_is_refused(shop, account_shop, desk):
    assert "読み込" in desk.refused(
        "pay-out", amount=500, category="other", reason="氷", day=account_shop.day.id
    )
    assert shop.report()["cash"]["expected"] == 50_000
