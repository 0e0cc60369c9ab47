import pytest

from ledger.accounts import balances as ledger_balances
from rules.outcome import Yakuman
from tables.books.lines import Moves
from tables.days import drawer
from tables.days.closing import close_day
from tables.games.gifts import pay_gift
from tables.games.perks import give_perk
from tables.games.results import abandon_game
from tables.journal.reversals import reverse_entry
from tables.members import credit
from tables.models import Game, Visit
from tables.prices.offers import add_offer
from tables.sales.paying import settle_account
from tables.seating.moves import seat_table, set_table_service
from tables.visits import crew, funds
from tables.visits.arrival import change_rates, check_in
from tables.visits.departure import check_out
from tests.support.scenes import (
    SCORES,
    approved,
    crew_in,
    exact_count,
    last_entry,
    later,
    legs,
    member_of,
    next_day,
    refused,
    reverse,
    seated,
)

CARD = {"card": 2}
MISTAKES = {
    "check-in": lambda s: s.arrive("F"),
    "top-up": lambda s: funds.top_up(s.clerk, visit_id=s.guest, tokens=CARD),
    "sell-back": lambda s: funds.sell_back(s.clerk, visit_id=s.guest, tokens=CARD),
    "exchange": lambda s: funds.exchange_tokens(s.clerk, visit_id=s.guest, returned=CARD, tokens={}),
    "loan": lambda s: funds.lend(s.clerk, visit_id=s.guest, tokens=CARD, cash=100),
    "rates": lambda s: change_rates(s.clerk, visit_id=s.guest, rates=["pin"]),
    "checkout": lambda s: check_out(s.clerk, visit_id=s.guest, tokens=CARD),
    "clock-in": lambda s: crew_in(s, "owner", tokens=CARD),
    "draw": lambda s: crew.draw_float(s.clerk, visit_id=s.crew, cash=500),
    "return": lambda s: crew.return_float(s.clerk, visit_id=s.crew, tokens=CARD),
    "clock-out": lambda s: crew.clock_out(s.clerk, visit_id=s.crew, cash=500),
    "repayment": lambda s: settle_account(s.clerk, person_id=member_of(s.guest), amount=500),
    "write-off": lambda s: credit.write_off_debt(
        s.owner, person_id=member_of(s.guest), amount=5, reason="少額"
    ),
    "paid out": lambda s: drawer.move_cash(s.clerk, amount=-500, reason="氷"),
    "drop": lambda s: drawer.move_to_safe(s.clerk, amount=10_000),
    "stock": lambda s: drawer.receive_tokens(s.clerk, tokens=CARD),
    "gift": lambda s: pay_gift(s.clerk, game_id=s.game, yakuman=Yakuman(0)),
    "result": lambda s: s.finish(s.game, fee_tokens=CARD, scores=SCORES),
    "abandon": lambda s: abandon_game(s.clerk, game_id=s.game, charge_fees=True),
}


def state(shop):
    present = Visit.objects.filter(left_at=None)
    return (
        {ref: amount for ref, amount in ledger_balances(shop.house.book_id).items() if amount},
        {v.id: (v.rates, v.deposit, v.table_id, v.chair, shop.balance_of(v.id)) for v in present},
        [(game.state, game.result_id) for game in Game.objects.all()],
        shop.report()["visitors"],
    )


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_reversal_restores_the_books_and_the_floor(shop, mistake):
    shop.game, shop.guest, shop.crew = shop.start(shop.party()), shop.arrive("E"), crew_in(shop)
    funds.lend(shop.clerk, visit_id=shop.guest, cash=1000)
    before = state(shop)
    MISTAKES[mistake](shop)
    entry = last_entry(shop)
    assert state(shop) != before
    reverse(shop)
    assert (state(shop), last_entry(shop).reverses, shop.faults()) == (before, entry, [])


def test_beyond_their_own_last_minutes_staff_need_a_manager(shop):
    drawer.move_cash(shop.manager, amount=-100, reason="氷")
    with refused("needs_approval"):
        reverse_entry(shop.clerk, entry_id=last_entry(shop).id, reason="誤り")
    drawer.move_cash(shop.clerk, amount=-100, reason="氷")
    own = {"entry_id": last_entry(shop).id, "reason": "誤り"}
    with later(minutes=6):
        with refused("needs_approval"):
            reverse_entry(shop.clerk, **own)
        reverse_entry(approved(shop), **own)
    with refused("already_reversed", "受付"):
        reverse_entry(shop.manager, **own)


def test_a_close_and_a_reversal_are_final(shop):
    drawer.move_cash(shop.clerk, amount=-100, reason="氷")
    reverse(shop)
    next_day(shop)
    for kind in ("reversal", "close"):
        with refused("not_reversible"):
            reverse(shop, kind)


@pytest.mark.parametrize(
    ("moves", "account"), [(Moves.NOW, "drawer"), (Moves.ABSORBED, "over_short earlier")]
)
def test_yesterdays_expense_is_reversed_where_staff_say(shop, moves, account):
    drawer.move_cash(shop.clerk, amount=-700, reason="氷")
    next_day(shop)
    with refused("no_member"):
        reverse(shop, "paid_out", moves=Moves.MEMBER)
    reverse(shop, "paid_out", moves=moves)
    assert legs(shop) == {account: 700, "paid_out other": -700}


def test_a_pass_is_refunded_to_the_members_account(shop):
    offer = add_offer(shop.manager, kind="pass", name="パス", price=1000, minutes=60)["id"]
    give_perk(shop.clerk, visit_id=shop.arrive("A"), offer_id=offer)
    reverse(shop, "admission", moves=Moves.MEMBER)
    assert (shop.report()["sales"]["passes"], shop.report()["guest_balances"]) == (0, 1000)


def test_tokens_that_a_count_has_absorbed_are_not_taken_from_stock_twice(shop):
    drawer.receive_tokens(shop.clerk, tokens={"card": 10})
    close_day(shop.clerk, **{**exact_count(shop), "tokens": {"card": 200, "basket": 20}})
    reverse(shop, "token_receipt", moves=Moves.ABSORBED)
    report = shop.report()
    assert (report["tokens"]["card"]["expected"], report["tokens"]["card"]["out"]) == (200, 0)
    assert report["earlier_adjustments"] == 3000


def test_a_check_in_is_not_reversed_under_later_play(shop):
    party = shop.party()
    funds.top_up(shop.clerk, visit_id=party[3], tokens=CARD)
    with refused("visit_in_use"):
        reverse(shop, "check_in")
    reverse(shop, "top_up")
    shop.start(party)
    with refused("visit_in_use"):
        reverse(shop, "check_in")


def test_a_checkout_is_not_reversed_under_a_new_visit(shop):
    guest = shop.arrive("A")
    check_out(shop.clerk, visit_id=guest)
    check_in(shop.clerk, member_id=member_of(guest), rates=["ten5"])
    with refused("already_here"):
        reverse(shop, "checkout")


def test_whoever_checked_a_guest_out_is_named_after_later_reversals(shop):
    guest = shop.arrive("A")
    funds.top_up(shop.clerk, visit_id=guest, tokens=CARD)
    check_out(shop.clerk, visit_id=guest)
    reverse(shop, "top_up")
    with refused("has_left", "受付"):
        check_out(shop.owner, visit_id=guest)


def test_a_gift_is_part_of_the_result_once_the_game_ends(shop):
    game = shop.start(shop.party())
    pay_gift(shop.clerk, game_id=game, yakuman=Yakuman(0))
    shop.finish(game, top=0)
    with refused("in_result"):
        reverse(shop, "gift")


def test_a_game_carried_over_is_not_put_back_in_play_behind_a_later_one(shop):
    party = shop.party()
    for _game in range(3):
        shop.finish(shop.start(party), top=0)
    carried = shop.start(party)
    next_day(shop)
    shop.finish(carried, top=0)
    first = last_entry(shop)
    shop.finish(shop.start(party), top=0)
    with refused("correct_instead"):
        reverse_entry(shop.manager, entry_id=first.id, reason="誤り")


def test_a_game_goes_back_only_to_a_table_in_service_and_brings_its_rate(shop):
    party, table = shop.party(), shop.tables[0]
    shop.finish(shop.start(party), top=0)
    set_table_service(shop.clerk, table_id=table.id, in_service=False)
    with refused("out_of_service"):
        reverse(shop)
    set_table_service(shop.clerk, table_id=table.id, in_service=True)
    seat_table(shop.clerk, table_id=table.id, rate="pin", visit_ids=[])
    reverse(shop)
    table.refresh_from_db()
    assert (table.rate, seated(shop)) == ("ten5", party)
