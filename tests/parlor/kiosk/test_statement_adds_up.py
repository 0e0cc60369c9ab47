"""Whatever happens in a visit, the lines that a guest reads add up to what the desk shows."""

import contextlib

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from ledger.models import Entry
from parlor.kiosk.statement import statement
from rules.outcome import Yakuman, parse_outcome
from tables.books.lines import Moves
from tables.core.errors import Refusal
from tables.games.corrections import correct_result, void_result
from tables.games.gifts import pay_gift
from tables.games.substitutes import hand_over_seat
from tables.journal.reversals import reverse_entry
from tables.members.credit import write_off_debt
from tables.members.merging import merge_members
from tables.models import Game, Visit
from tables.sales.menu import save_menu_item
from tables.sales.paying import Payment, settle_account
from tables.sales.refunds import refund_sale
from tables.sales.selling import Order, sell
from tables.visits.arrival import check_in
from tables.visits.balances import visit_balances
from tables.visits.departure import check_out
from tables.visits.funds import lend, sell_back, top_up
from tests.parlor.api.evening import rolled_back
from tests.support.kiosks import SCORES, member_of


class Evening:
    """Five guests. Each step is given a number, which picks the guest and varies the figures."""

    def __init__(self, shop, visits):
        self.shop, self.visits, self.boss = shop, list(visits), shop.manager.confirming()
        self.on_account = not Visit.objects.get(pk=visits[0]).holds_tokens
        self.ended = self.tab = None
        self.tea = save_menu_item(self.boss, name="緑茶", price=150)["id"]

    def guest(self, n):
        return self.visits[n % 5]

    def four(self, n):
        return [self.guest(n + seat) for seat in range(4)]

    def sum(self, n):
        return {"amount": 100 * n + 100} if self.on_account else {"tokens": {"card": n + 1}}

    def running(self, n):
        game = Game.objects.filter(house=self.shop.house_id, state="running").first()
        return game.id if game else self.shop.start(self.four(n))

    def outcome(self, n):
        if n == 9 and not self.on_account:
            return {"top": 0}
        return {"scores": SCORES[n % 4 :] + SCORES[: n % 4], "chips": [n, -n, 0, 0]}

    def play(self, n):
        self.ended = self.shop.finish(self.running(n), **self.outcome(n))["id"]

    def gift(self, n):
        pay_gift(self.boss, game_id=self.running(n), yakuman=Yakuman(n % 4, None, None))

    def hand_over(self, n):
        game = Game.objects.get(pk=self.running(n))
        players = [str(seat.player_id) for seat in game.seats.all()]
        [free] = set(self.visits) - set(players)
        terms = {"takes_result": n % 2 == 0, "takes_fee": n % 3 == 0}
        hand_over_seat(self.boss, visit_id=players[n % 4], to_visit_id=free, **terms)

    def correct(self, n):
        outcome, moves = parse_outcome(self.outcome(n)), Moves.MEMBER if n % 2 else Moves.NOW
        seats = self.four(n) if n > 4 else None
        correct_result(
            self.boss, game_id=self.ended, outcome=outcome, reason="誤記", visit_ids=seats, moves=moves
        )

    def void(self, n):
        void_result(self.boss, game_id=self.ended, reason="誤記")

    def top_up(self, n):
        top_up(self.boss, visit_id=self.guest(n), **self.sum(n))

    def sell_back(self, n):
        sell_back(self.boss, visit_id=self.guest(n), **self.sum(n))

    def lend(self, n):
        lend(self.boss, visit_id=self.guest(n), cash=1000 * n + 500)

    def repay(self, n):
        settle_account(self.boss, person_id=member_of(self.guest(n)).id, amount=300 + n)

    def write_off(self, n):
        write_off_debt(self.boss, person_id=member_of(self.guest(n)).id, amount=10, reason="端数")

    def buy(self, n):
        terms = {"at_checkout": True} if n % 2 else {"payments": [Payment()]}
        self.tab = sell(self.boss, orders=[Order(self.tea, n + 1)], visit_id=self.guest(n), **terms)["id"]

    def refund(self, n):
        refund_sale(self.boss, tab_id=self.tab, reason="誤記")

    def reverse(self, n):
        entries = (
            Entry.objects.filter(book=self.shop.house.book_id).exclude(kind="check_in").order_by("-number")
        )
        *_, entry = entries[: 1 + n % 2]
        reverse_entry(self.boss, entry_id=entry.id, reason="誤記")

    def come_again(self, n):
        check_out(self.boss, visit_id=self.guest(n), keep=True)
        self.visits[n % 5] = check_in(
            self.boss.confirming(), member_id=member_of(self.guest(n)).id, rates=["ten5"]
        )["id"]

    def merge(self, n):
        pair = [member_of(self.guest(n)).id, self.shop.member("重複")]
        settle_account(self.boss, person_id=pair[1], amount=700)
        merge_members(self.boss, member_id=pair[n % 2], duplicate_id=pair[1 - n % 2])


STEPS = (
    *("top_up", "sell_back", "lend", "write_off", "play", "correct", "come_again", "void"),
    *("buy", "merge", "refund", "repay", "reverse", "hand_over", "gift"),
)


def assert_adds_up(house):
    visits = list(Visit.objects.filter(house=house, left_at=None).select_related("house"))
    at_the_desk = visit_balances(house, visits)
    for visit in visits:
        shown, desk = statement(house, visit), at_the_desk[visit.id]
        amounts = [row.amount for row in shown["rows"]]
        if visit.holds_tokens:
            assert (None if None in amounts else sum(amounts)) == desk.balance
            assert shown["brought"] + sum(row.amount for row in shown["account_rows"]) == desk.kept
        else:
            assert shown["brought"] + sum(amounts) == desk.balance
        for game in (row.game for row in shown["rows"] if row.game and row.amount is not None):
            assert game.result + game.chips + game.extras - game.fee == game.net


@pytest.mark.parametrize("custody", ["shop", "account_shop"])
def test_the_statement_adds_up_to_the_desks_balance(custody, request, db):
    shop = request.getfixturevalue(custody)
    visits, succeeded = shop.party("ABCDE"), set()

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.tuples(st.sampled_from([*STEPS, "play"]), st.integers(0, 9)), min_size=6, max_size=12))
    @example([(step, 1) for step in STEPS])
    @example([("play", 0), ("come_again", 0), ("correct", 6), ("merge", 0), ("hand_over", 2), ("play", 9)])
    def check(steps):
        with rolled_back():
            evening = Evening(shop, visits)
            for step, n in steps:
                with contextlib.suppress(Refusal):
                    getattr(evening, step)(n)
                    succeeded.add(step)
            assert_adds_up(shop.house)

    check()
    assert succeeded == set(STEPS)
