"""A house under random use, checked against the model after every request."""

import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from django.db import connection

from ledger.accounts import Kind, balances
from ledger.models import Entry
from rules.errors import RuleError
from rules.presets import preset_text
from tables.board.reading import read_floor
from tables.core.errors import Refusal
from tables.models import Game, House, Member, Seat, Tab, Visit
from tables.prices.deposits import set_class_deposit
from tables.prices.offers import add_offer
from tables.prices.policies import Policies, set_policies
from tables.sales.menu import save_cashless_method
from tests.simulation.fees_ahead import expect_fees_ahead
from tests.simulation.model import FREE_HOURS, STUDENT_DEPOSIT, Model, total
from tests.simulation.rare_keys import with_rare_keys
from tests.support.friendly import with_friendly_rate
from tests.support.shop import CARDS, ON_ACCOUNT, Shop

_WATCHED = (
    "SELECT write_count, last_number FROM tables_house JOIN ledger_book b ON b.id = book_id ORDER BY b.id",
    "SELECT * FROM tables_visit WHERE left_at IS NULL ORDER BY id",
    "SELECT * FROM tables_seat WHERE is_running ORDER BY id",
    "SELECT * FROM tables_table ORDER BY id",
)


class Refused(Exception):
    """Ends a step whose request was turned down."""


def _key_of(ref):
    return f"lost {ref.unit}" if ref.kind == Kind.LOST else ref.unit or ref.key or "cash"


class Run:
    def __init__(self, seed, on_account, floor_checks=1, login=None, rare_terms=False):
        """The books are checked after every step, and the seating after this share of them.

        With `rare_terms`, fees are taken at the start, students leave a smaller deposit, free games keep to
        `FREE_HOURS`, any house with cards puts results on account, and the profile has its rarer keys.
        """
        self.floor_checks = floor_checks
        self.random, self.on_account = random.Random(seed), on_account
        self.now = datetime(2026, 4, 1, 3, tzinfo=UTC)
        stock = None if on_account else {"card": 120, "basket": 6}
        self.login = login or ("account" if on_account else "cards")
        self.profile = with_friendly_rate(ON_ACCOUNT if on_account else preset_text(CARDS))
        self.books_results, self.noted = rare_terms and not on_account, set()
        self.rare_terms = rare_terms
        if rare_terms:
            self.profile = with_rare_keys(self.profile, "top_takes_rest" if on_account else "shortage_stands")
        if self.books_results:
            self.profile = self.profile.replace(
                'custody = "table"', 'custody = "table"\nresults_on_account = true'
            )
        self.shop, self.model = Shop(self.profile, login=self.login, tables=5, stock=stock), Model(stock)
        self.house = self.shop.house
        # The third table is used both for free play and for rentals.
        self.free_tables, self.rented_tables = self.shop.tables[:3], self.shop.tables[2:]
        self.policies = Policies(
            dealer_rotates=self.chance(0.7),
            crew_pay_fees=self.chance(0.7),
            crew_get_gifts=self.chance(0.5),
            crew_rebate=self.pick([0, 100, 500]),
            first_game=self.pick(House.FirstGame.values),
            free_after_games=self.pick([None, 2]),
        )
        if rare_terms:
            hours = {"free_from": FREE_HOURS.start * 60, "free_until": FREE_HOURS.stop * 60}
            self.policies = replace(self.policies, fee_timing="ahead_in_tokens", free_after_games=1, **hours)
        boss = self.shop.manager
        set_policies(boss, policies=self.policies)
        student = add_offer(boss, kind="class", name="学生", discount=100)["id"]
        if rare_terms:
            set_class_deposit(boss, offer_id=student, deposit=STUDENT_DEPOSIT)
        self.coupon = add_offer(boss, kind="coupon", name="割引券", discount=250)["id"]
        self.time_pass = add_offer(boss, kind="pass", name="パス", price=1000, minutes=60)["id"]
        for number in range(14):
            self.shop.member(f"見本{number}", fee_class_id=student if number % 4 == 0 else None)
        self.cashless = save_cashless_method(boss, name="見本ペイ")["id"]
        self.menu, self.tariffs = {}, {}
        self.approved_clerk = replace(self.shop.clerk, approver=boss.staff)
        self.caller, self.serial, self.resent = boss, count(1), 0
        self.done, self.refused, self.closed_reports = Counter(), Counter(), {}

    def chance(self, share):
        return self.random.random() < share

    def pick(self, options):
        if options := list(options):
            return self.random.choice(options)
        raise Refused

    def visits(self, **filters):
        visits = Visit.objects.filter(house=self.house, **filters)
        return visits.order_by("arrived_at", "queue_number")

    def visit(self, **filters):
        """Usually someone who is here."""
        return self.pick(self.visits(**filters, **({"left_at": None} if self.chance(0.95) else {})))

    def member(self):
        return self.pick(Member.objects.filter(house=self.house).order_by("number"))

    def table(self):
        return self.pick(self.free_tables)

    def vacant(self, tables, count):
        """The ids of that many of these tables, where nobody sits."""
        free = {view.table.id for view in read_floor(self.house).tables if view.is_free}
        if len(found := [table.id for table in tables if table.id in free]) < count:
            raise Refused
        return found[-count:]

    def game(self, *states):
        games = Game.objects.filter(house=self.house, **({"state__in": states} if self.chance(0.95) else {}))
        return self.pick(games.order_by("-started_at", "table__position", "state")[:8])

    def tokens(self, most=6):
        if self.on_account:
            return {}
        return {"card": self.random.randint(0, most), "basket": int(self.chance(0.1))}

    def rates(self):
        return ["ten5"] * self.chance(0.85) + self.random.sample(["ten3", "pin"], self.random.randint(0, 2))

    def ask(self, use_case, confirm=True, **request):
        """Send one request, sometimes twice. A refusal or a resend must change nothing."""
        caller = replace(self.caller, key=str(self.random.getrandbits(64)), confirmed=bool(confirm))
        before = self.rows()
        try:
            answer = use_case(caller, **request)
        except (Refusal, RuleError) as refusal:
            self.refused[refusal.code] += 1
            assert self.rows() == before
            raise Refused from refusal
        self.done[use_case.action] += 1
        self._expect_bills_put_on_account()
        expect_fees_ahead(self)
        if self.chance(0.15):
            after = self.rows()
            assert use_case(caller, **request) == {key: answer[key] for key in answer.keys() - {"token"}}
            self.resent += 1
            assert self.rows() == after
        return answer

    def expect(self, *effects, entry_id=None):
        """Tell the model what that entry, or the one just posted, should have done."""
        entries = Entry.objects.filter(book_id=self.house.book_id).exclude(pk__in=self.noted)
        entry = entries.get(pk=entry_id) if entry_id else entries.latest("number")
        effect = Counter()
        for part in effects:
            effect.update(part)
        self.model.apply(entry.id, effect)
        return entry

    def unpaid(self, visit):
        """The open bills that their checkout would take in."""
        tabs = Tab.objects.filter(visit=visit, state=Tab.State.OPEN).values_list("id", flat=True)
        return sum(self.model.bills[str(tab)].due for tab in tabs if str(tab) in self.model.bills)

    def _expect_bills_put_on_account(self):
        """A checkout does this first, in entries of their own."""
        sales = Entry.objects.filter(book_id=self.house.book_id, kind="sale", facts__was_open=True)
        for sale in sales:
            if sale.id not in self.model.effects and (bill := self.model.bills.get(sale.facts["tab"])):
                visit = Visit.objects.get(pk=sale.subject)
                bill.paid, bill.visit = {str(visit.member_id): bill.due}, visit.id
                self.model.apply(sale.id, total(bill.paid, bill.sold))

    def rows(self):
        """Plain SQL, since it is read around every request."""
        with connection.cursor() as cursor:
            return [cursor.execute(query).fetchall() for query in _WATCHED]

    def check(self):
        kinds = (Kind.DRAWER, Kind.STOCK, Kind.LOST, Kind.MEMBER, Kind.CREW, Kind.CASHLESS)
        held = balances(self.house.book_id, *kinds)
        books = total(*({_key_of(ref): amount} for ref, amount in held.items()))
        booked, modelled = {key: amount for key, amount in books.items() if amount}, self.model.balances()
        assert booked == modelled, f"In the books or the model alone: {booked.items() ^ modelled.items()}"
        if self.chance(self.floor_checks):
            self.check_floor()

    def check_floor(self):
        floor = read_floor(self.house)
        taken = Seat.objects.filter(is_running=True, game__house=self.house)
        seats = taken.values_list("game__table_id", "position", "player_id")
        running = [view for view in floor.tables if view.game]
        assert set(seats) == {(v.table_id, v.chair, v.id) for view in running for v in view.sitters}
        for view in floor.tables:
            assert view.table.in_service or not view.sitters
            assert view.game or not view.joining
            assert all(one in view.next_players and one.id not in floor.covering for one in view.joining)
            assert not view.game or view.game.rate == view.table.rate
            assert all(visit.accepts(view.table.rate) for visit in view.sitters + view.joining)
        for visit in floor.visits:
            assert (visit.table_id is None) == (visit.chair is None)
            assert visit.table_id is None or visit.next_table_id is None
