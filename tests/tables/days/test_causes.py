"""Each way of getting it wrong is named, on an evening with much else going on. A regression check only."""

from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from tables.core import clock
from tables.core.kinds import EntryKind
from tables.days.closing import close_day
from tables.days.counts import find_count
from tables.days.diagnosis import entry_slips, game_slips
from tables.days.diagnosis.causes import likely_causes
from tables.days.diagnosis.kinds import Cause
from tables.days.diagnosis.phrases import WORDS, WORDS_BY_WAY
from tables.days.diagnosis.wording import describe_cause, unit_names
from tables.days.drawer import move_cash, receive_tokens
from tables.sales.paying import Payment, settle_account
from tables.sales.refunds import refund_sale
from tables.visits.crew import draw_float
from tables.visits.departure import check_out
from tables.visits.funds import lend, top_up
from tests.support.scenes import exact_count, last_entry, later, member_of, next_day, reverse
from tests.support.till import Till
from tests.tables.days.drawers import causes, count
from tests.tables.days.evening import Evening

FACES = {"card": 300, "basket": 3000}


@pytest.fixture(autouse=True)
def _six_in_the_evening():
    with clock.set_to(datetime(2026, 4, 1, 9, tzinfo=UTC)):
        yield


@dataclass
class Case:
    """`slips` are causes, each with the name of its entry after an @. `then` records more, under "new"."""

    slips: str
    off: dict
    then: object = None
    repeats: int = 1


def case(slips, then=None, repeats=1, **off):
    return Case(slips, off, then, repeats)


@contextmanager
def undone_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def missed(evening, cases):
    """The cases whose slips are not among the first three causes, with what is there."""
    misses, names = {}, unit_names(evening.shop.house)
    for one in cases:
        minutes = evening.minutes
        with undone_afterwards():
            for _time in range(one.repeats if one.then else 0):
                evening.do("new", one.then, evening, after=1)
            found = evening.causes(**one.off)
            assert all(all(describe_cause(suspicion, FACES, names)) for suspicion in found)
        evening.minutes = minutes
        parts = [part for suspicion in found[:3] for part in suspicion.findings]
        for cause, _at, entry in (slip.partition("@") for slip in one.slips.split()):
            if not any(p.cause == cause and (not entry or evening.at[entry] in p.entries) for p in parts):
                misses[f"{one.slips} {one.off}"] = [part.cause.value for part in parts]
    return misses


def pay_out(amount):
    return lambda at: move_cash(at.clerk, amount=-amount, reason="雑費")


def leaves_with(**tokens):
    return lambda at: check_out(at.clerk, visit_id=at.party[1], tokens=tokens)


def refund(at):
    refund_sale(at.shop.manager, tab_id=at.entry("card_sale").facts["tab"], reason="誤り")


UNDER_EITHER_CUSTODY = [
    case("change@beer", cash=-1000),
    case("change@beer", cash=3800),
    case("change@beer", cash=-9000),
    case("change", cash=-90),
    case("change@purchase", cash=-740),
    case("method@beer", cash=-1200, card=1200),
    case("method@card_sale", cash=750, card=-750),
    case("method@rental", card=5600, qr=-5600),
    case("method@pass", cash=-1800, qr=1800),
    case("method@new", refund, cash=-750, card=750),
    case("terminal@rental", qr=900),
    case("terminal_total", qr=-5040),
    case("not_done@card_sale", card=-750),
    case("done_twice@rental", qr=5600),
    case("not_done@pass", cash=-1800),
    case("not_done@drop", cash=20_000),
    case("not_done@new", refund, card=750),
    case("wrong_item@beer", cash=-600),
    case("twice@new", pay_out(730), repeats=2, cash=730),
    case("twice@new", lambda at: at.till.sold(tea=3), repeats=2, cash=-450),
    case("direction@purchase", cash=2520),
    case("direction@drop", cash=40_000),
    case("mistyped@purchase", cash=-360),
    case("mistyped@purchase", cash=-11_340),
    case("mistyped@drop", cash=18_000),
    case("mistyped@loan", cash=3600),
    case("mistyped@new", lambda at: draw_float(at.clerk, visit_id=at.crew, cash=30_000), cash=27_000),
    case("float@float", cash=450_000),
    case("correction@new", lambda at: reverse(at.shop, "paid_out"), cash=-1260),
    case("miscount", cash=10_000),
    case("miscount", cash=-10),
    case("miscount", cash=-4000),
    case("change@new", lambda at: at.till.sold(Payment(tendered=10_000), beer=3), cash=-5000),
    case("float@float", cash=-10_000),
    case("unrecorded_discount@rental", qr=-560),
    case("unrecorded_purchase", cash=-847),
    case("unrecorded_purchase", cash=-3280),
    case("unrecorded_paid_in", cash=2370),
    case("unrecorded_drop", cash=-30_000),
    case("unrecorded_fetch", cash=10_000),
    case("unrecorded_loan", cash=-5000),
    case("unrecorded_sale", cash=600),
    case("unrecorded_sale", card=150),
    case("unrecorded_rental", cash=4200),
    case("unrecorded_pass", cash=1800),
    case("unrecorded_refund@beer", cash=-1200),
    case("unrecorded_payment", lambda at: at.till.rental(7350), cash=7350),
    case("method@card_sale unrecorded_purchase", cash=750 - 1480, card=-750),
    case("twice@new unrecorded_purchase", pay_out(730), repeats=2, cash=730 - 2184),
    case("terminal@rental change", qr=900, cash=-90),
]
WITH_CARDS = [
    case("mistyped@checkout", cards=-10),
    case("mistyped@checkout", cards=18, cash=-5400),
    case("mistyped@new", leaves_with(card=4, basket=1), baskets=-1),
    case("mistyped@new", leaves_with(card=1, basket=6), cards=5, baskets=-5),
    case("mistyped@top_up", cards=9, cash=-2700),
    case("mistyped@new", lambda at: receive_tokens(at.clerk, tokens={"card": 500}), cards=-450),
    case("tokens_handed@top_up", cards=-1),
    case("tokens_handed@checkout", cards=-1),
    case("tokens_handed@checkout", cards=2),
    case("not_done@top_up", cash=-3000),
    case("not_done@check_in", cards=9),
    case("not_done@checkout", cash=3900),
    case("done_twice@checkout", cash=-3900),
    case("direction@sell_back", cash=4200, cards=-14),
    case("method@top_up", cash=-3000, card=3000),
    case("wrong_kit@check_in", cash=2700, cards=1, baskets=-1),
    case(
        "account_missed@new",
        lambda at: check_out(at.clerk, visit_id=at.party[2], tokens={"card": 20}),
        cash=-4000,
    ),
    case("cancel_out@result", cash=1200, cards=-4),
    case("fee@result", cards=-1),
    case("fee@result_2", cash=-400, cards=-3),
    case("gift@gift", cash=1000),
    case("gap", cash=100, cards=4),
    case("unrecorded_top_up", cash=1500, cards=-5),
    case("unrecorded_sell_back", cash=-1800, cards=6),
    case("unrecorded_exchange", cards=10, baskets=-1),
    case("unrecorded_exchange", cards=-10, baskets=1),
    case("unrecorded_loan", cards=-10),
    case("unrecorded_repayment", cash=4000),
    case("unrecorded_checkout", cash=-6300, cards=11, baskets=1),
    case("unrecorded_draw", cash=-2000),
    case("unrecorded_return", cash=2000),
    case("unrecorded_stock", cards=100),
    case("unrecorded_top_up unrecorded_purchase", cash=3000 - 847, cards=-10),
    case("mistyped@purchase miscount", cash=-360, cards=1),
    case("mistyped@checkout method@beer", cash=-1200, card=1200, cards=-10),
]
ON_ACCOUNT = [
    case("mistyped@top_up", cash=27_000),
    case("mistyped@top_up", cash=7000),
    case("mistyped@check_in", cash=-4500),
    case("not_done@top_up", cash=-3000),
    case("direction@sell_back", cash=4200),
    case("unrecorded_top_up", cash=5000),
    case("unrecorded_loan", cash=-7000),
    case("twice@new", lambda at: top_up(at.clerk, visit_id=at.party[1], amount=2000), repeats=2, cash=-2000),
    case("method@new", lambda at: at.till.sell(beer=3, visit_id=at.party[1], at_checkout=True), cash=1800),
    case(
        "direction@new",
        lambda at: settle_account(at.clerk, person_id=member_of(at.party[1]), amount=1300),
        cash=-2600,
    ),
]


def test_slips_are_named_where_guests_hold_cards(shop):
    assert missed(Evening(shop, with_cards=True), UNDER_EITHER_CUSTODY + WITH_CARDS) == {}


def test_slips_are_named_where_the_house_keeps_the_balances(account_shop):
    assert missed(Evening(account_shop, with_cards=False), UNDER_EITHER_CUSTODY + ON_ACCOUNT) == {}


def test_every_kind_of_entry_that_crosses_the_counter_is_searched_and_every_cause_has_words():
    searched = {
        *(*entry_slips.WITH_PEOPLE, *entry_slips.HOUSE_CASH, *entry_slips.STOCK, *entry_slips.AMENDMENTS),
        *(*game_slips.GAMES, EntryKind.GIFT, EntryKind.FLOAT),
    }
    counting = {"count", "stock_take", "variance", "close", "approval"}
    books_only = {
        "opening",
        "token_write_off",
        "write_off",
        "merge",
        "receipt",
        "receipts_skipped",
        "receipt_resealed",
        "date_correction",
        "admission",
        "lapse",
    }
    assert set(EntryKind.values) - searched == counting | books_only
    assert {*WORDS, *(cause for cause, _way in WORDS_BY_WAY)} == set(Cause) - {Cause.TWO_SLIPS}


def test_a_period_with_no_game_blames_no_game(shop):
    party = shop.party()
    shop.finish(shop.start(party), top=0)
    count(shop)
    check_out(shop.clerk, visit_id=party[0], tokens={"card": 13})
    checkout = last_entry(shop).id
    for cash, cards in ((1200, -4), (0, -1), (-300, 0), (1300, 0), (-1000, 0)):
        found = likely_causes(shop.day, count(shop, cash, cards))
        blamed = {part.cause for one in found for part in one.findings}
        assert not blamed & {"fee", "cancel_out", "gap", "gift", "unrecorded_gift"}
    assert ("mistyped", {checkout}) in causes(shop, count(shop, 1200, -4))[:3]


def test_with_nobody_in_the_house_no_guest_is_blamed(shop):
    blamed = {cause for cause, _entries in causes(shop, count(shop, -5000))}
    assert blamed <= {"miscount", "float", "unrecorded_drop", "unrecorded_purchase", "two_slips"}
    assert "unrecorded_drop" in blamed


def test_a_slip_in_each_of_two_periods_is_named_in_its_own(shop):
    move_cash(shop.clerk, amount=-730, reason="氷")
    first = last_entry(shop).id
    count(shop, 730)
    move_cash(shop.clerk, amount=-1260, reason="茶")
    second = last_entry(shop).id
    found = causes(shop, count(shop, 730 + 2520))[:2]
    assert ("not_done", {first}) in found
    assert ("direction", {second}) in found


@pytest.mark.parametrize("sold_meanwhile", [False, True])
def test_a_mend_between_two_counts_is_not_blamed(shop, sold_meanwhile):
    count(shop, -847)
    move_cash(shop.clerk, amount=-847, reason="氷")
    mend = last_entry(shop).id
    if sold_meanwhile:
        Till(shop).sold(beer=1)
    found = causes(shop, count(shop, -30_000))
    assert found[0][0] == "unrecorded_drop"
    assert not any(mend in entries for _cause, entries in found[:3])


def test_a_terminal_points_to_a_sale_from_before_a_count_that_agreed(shop):
    till = Till(shop)
    till.sold(Payment(till.card), beer=1, tea=1)
    sale = last_entry(shop).id
    count(shop)
    till.sold(beer=1)
    close_day(shop.clerk, **exact_count(shop), cashless={till.card: 0})
    first = likely_causes(*find_count(shop.clerk.staff, last_entry(shop).id))[0]
    assert (first.cause, first.entries) == ("not_done", (sale,))


def test_a_wrong_method_is_offered_without_the_terminals_total(shop):
    till = Till(shop)
    till.sold(Payment(till.card), beer=3, tea=1)
    sale = last_entry(shop).id
    assert causes(shop, count(shop, 1950))[0] == ("method", {sale})


def test_a_float_other_than_the_one_that_was_kept_is_suspected(shop):
    close_day(shop.clerk, **exact_count(shop), next_float=37_000)
    with later(days=1):
        shop.open()
        assert causes(shop, count(shop, -13_000))[0][0] == "float"


def test_a_debt_from_an_earlier_day_may_have_been_repaid(shop):
    guest = shop.arrive("佐藤")
    lend(shop.clerk, visit_id=guest, cash=3700)
    check_out(shop.clerk.confirming(), visit_id=guest, keep=True)
    with later(days=1):
        next_day(shop)
    with clock.set_to(clock.now() + timedelta(days=1, hours=1)):
        first = likely_causes(shop.day, count(shop, 3700))[0]
    assert (first.cause, [one.name for one in first.findings[0].about]) == ("unrecorded_repayment", ["佐藤"])


def test_a_deposit_unlike_the_others_is_the_first_suspect(account_shop):
    shop = account_shop
    for name, deposit in zip("ABCDEFG", (10_000, 5000, 3000, 10_000, 5000, 3000, 1000), strict=True):
        shop.arrive(name, deposit=deposit)
    odd = last_entry(shop).id
    first = likely_causes(shop.day, count(shop, 9000))[0]
    assert (first.cause, first.entries[0]) == ("mistyped", odd)
    assert len(first.entries) <= 5


def test_a_note_in_the_wrong_pile_names_both_piles(shop):
    with translation.override("en"):
        _title, text = describe_cause(likely_causes(shop.day, count(shop, -4000))[0], FACES, {})
    assert "Recorded as ¥1,000, perhaps really ¥5,000." in text
    assert "Count these again: ¥1,000 / ¥5,000" in text


def test_it_says_may_unless_only_one_cause_fits(shop):
    def said(counted):
        with translation.override("en"):
            return [describe_cause(one, FACES, {})[1] for one in likely_causes(shop.day, counted)]

    top_up(shop.clerk, visit_id=shop.arrive("佐藤"), tokens={"card": 10})
    assert [text for text in said(count(shop, -3000)) if "It may be" not in text] == []
    # That nothing else fits is no proof of a purchase, which could have been for any sum.
    assert "It may be" in said(count(shop, -8473))[0]
    till = Till(shop)
    till.sold(Payment(till.card), beer=7, tea=1)
    (only,) = said(count(shop, 4350, terminals={till.card: -4350}))
    assert "Only one cause fits" in only


def test_a_difference_that_no_usual_slip_leaves_gets_no_cause(shop):
    assert causes(shop, count(shop, 987_653)) == []


def test_a_busier_day_takes_no_more_queries(shop):
    def queries():
        counted, day = count(shop, -1000, -1), shop.day
        with CaptureQueriesContext(connection) as captured:
            assert likely_causes(day, counted)
        return len(captured)

    evening = Evening(shop, with_cards=True)
    with later(hours=2):
        few = queries()
        for names in ("EFGH", "IJKL"):
            shop.finish(shop.start(shop.party(names), table=1), top=0)
            evening.till.sold(beer=1)
        assert queries() == few


def test_with_three_slips_the_drawer_and_the_terminal_each_get_a_cause(shop):
    till = Till(shop)
    till.sold(Payment(till.card), beer=1, tea=1)
    found = likely_causes(shop.day, count(shop, -847, -1, terminals={till.card: -750}))
    blamed = {part.cause for one in found[:3] for part in one.findings}
    assert {"not_done", "unrecorded_purchase", "miscount"} <= blamed
