from tables.sales.paying import settle_account
from tables.visits.crew import clock_out, draw_float, return_float
from tables.visits.departure import check_out
from tests.support.scenes import SCORES, cards_out, crew_in, legs, policies, refused


def figures(shop):
    return shop.report()["crew"][str(shop.manager.staff.id)]


def test_what_crew_do_not_return_is_their_out(shop):
    crew = crew_in(shop, tokens={"card": 9}, cash=300)
    assert legs(shop) == {"店長": 3000, "drawer": -300, **cards_out(9)}
    draw_float(shop.clerk, visit_id=crew, tokens={"card": 10})
    return_float(shop.clerk, visit_id=crew, cash=200)
    clock_out(shop.clerk, visit_id=crew, tokens={"card": 6})
    assert legs(shop) == {"店長": -1800, **cards_out(-6)}
    settle_account(shop.clerk, person_id=shop.manager.staff.id, amount=1000)
    assert figures(shop) == {"out": 4000, "games": 0, "rebate": 0, "repaid": 1000}
    assert (shop.report()["visitors"], shop.report()["guest_balances"]) == (0, 0)


def test_a_rebate_is_kept_beside_the_out_and_not_deducted(account_shop):
    shop = account_shop
    policies(shop, crew_rebate=100)
    shop.finish(shop.start([*shop.party("ABC"), crew_in(shop)]), scores=SCORES)
    assert figures(shop) == {"out": 2300, "games": 1, "rebate": 100, "repaid": 0}
    report = shop.report()
    assert (report["rebates"], report["sales"]["from_crew"], report["guest_balances"]) == (100, 300, 1000)


def test_the_house_may_spare_crew_their_fees_and_withhold_their_gifts(shop):
    policies(shop, crew_pay_fees=False, crew_get_gifts=False, crew_rebate=100)
    game = shop.start([crew_in(shop), *shop.party("BCD")])
    policies(shop)
    answer = shop.finish(game, scores=SCORES, yakuman=[{"winner": 0}])
    assert (answer["fees"], answer["gifts"]) == ([0, 300, 300, 300], [0, 0, 0, 0])
    assert legs(shop) == {"drawer": 900, "sales": -900}


def test_crew_and_guests_do_not_use_each_others_actions(shop):
    crew, guest = crew_in(shop), shop.arrive("A")
    with refused("already_here"):
        crew_in(shop)
    with refused("is_crew"):
        check_out(shop.clerk, visit_id=crew)
    with refused("is_guest"):
        draw_float(shop.clerk, visit_id=guest, cash=1000)
