"""Where a refund, correction or undo meets a write-off, a guest who has left, or money paid at the table."""

import json
from datetime import timedelta

import pytest

from tables.core import clock
from tables.core.errors import NeedsConfirmation
from tables.days.blind import set_count_settings
from tables.games.corrections import void_result
from tables.games.debts import note_table_debt
from tables.journal.reversals import reverse_entry
from tables.journal.undo import last_undoable
from tables.members.credit import credit_of, write_off_debt
from tables.members.merging import merge_members
from tables.models import Game, TableDebt, Visit
from tables.privacy.anonymising import anonymise_member
from tables.sales.refunds import refund_sale
from tables.visits import crew
from tables.visits.departure import check_out
from tables.visits.funds import lend, top_up
from tests.parlor.desk.test_corrections import SCORES, SWAPPED, correct, typed
from tests.support.api_client import Api
from tests.support.till import Till


def member(visit):
    return Visit.objects.get(pk=visit).member


def write_off(shop, visit, amount):
    write_off_debt(shop.manager, person_id=member(visit).id, amount=amount, reason="回収不能")


def credit(shop, visit):
    found = credit_of(shop.house, member(visit))
    return found.kept, found.written_off


def undo(shop, desk):
    response = desk.send("undo", last_undoable(shop.clerk.staff).id)
    return json.loads(response.headers["HX-Trigger"])["recorded"]["message"]


def play(shop, **arrival):
    party = shop.party(**arrival)
    game = shop.start(party)
    shop.finish(game, scores=[score * 100 for score in SCORES])
    return party, game


@pytest.fixture
def winner_left(shop):
    party, game = play(shop)
    check_out(shop.clerk, visit_id=party[3], tokens={"card": 9})
    return party, game


def test_refunding_a_written_off_beer_cancels_the_write_off_until_the_refund_is_reversed(shop):
    visit = shop.arrive("A")
    tab = Till(shop).sell(beer=1, visit_id=visit, at_checkout=True)
    check_out(shop.clerk, visit_id=visit, keep=True)
    write_off(shop, visit, 600)
    refund = refund_sale(shop.manager, tab_id=tab, reason="返品")["entry"]
    assert (credit(shop, visit), shop.report()["bad_debts"]) == ((0, 0), 0)
    reverse_entry(shop.manager, entry_id=refund, reason="誤り")
    assert credit(shop, visit) == (0, 600)


def test_voiding_a_written_off_loss_leaves_nothing_to_pay_out(account_shop):
    party, game = play(account_shop, deposit=0)
    check_out(account_shop.clerk, visit_id=party[0], keep=True)
    write_off(account_shop, party[0], 2250)
    void_result(account_shop.manager, game_id=game, reason="誤り")
    assert credit(account_shop, party[0]) == (0, 0)


def test_reversing_a_loan_cancels_only_what_was_written_off_after_it(shop):
    visit = shop.arrive("A")
    first = lend(shop.clerk, visit_id=visit, cash=2000)["entry"]
    write_off(shop, visit, 2000)
    second = lend(shop.clerk, visit_id=visit, cash=500)["entry"]
    reverse_entry(shop.manager, entry_id=second, reason="誤り")
    assert credit(shop, visit) == (0, 2000)
    reverse_entry(shop.manager, entry_id=first, reason="誤り")
    assert credit(shop, visit) == (0, 0)


def test_undoing_a_correction_says_what_goes_back(shop, desk):
    _party, game = play(shop)
    correct(desk, game, SWAPPED, "now")
    back = "返してください: 会員A → 会員D 4,450"
    assert back in desk.dialog("entry", Game.objects.get().result_id).text
    assert back in undo(shop, desk)
    assert back in desk.dialog("game", game).text


def test_nothing_goes_back_of_a_payment_that_was_noted_as_unsettled(shop, desk, winner_left):
    correct(desk, winner_left[1], SWAPPED, "now")
    assert "→" not in undo(shop, desk)


def test_a_result_entered_again_says_what_goes_back_of_the_first(shop, desk):
    _party, game = play(shop)
    assert "会員D → 会員A" in undo(shop, desk)
    assert (
        "会員D → 会員A" in desk.dialog("result", game).submit(**typed(SWAPPED)).lines("[data-going-back]")[0]
    )


def test_previews_show_the_payouts_and_who_has_left(desk, winner_left):
    shown = desk.dialog("correct", winner_left[1]).preview(**typed(SWAPPED))
    assert shown.lines("[data-payouts-ahead] li") == [
        "会員D → 会員A 4,450円 会員Dは退店済み 未精算として残ります。"
    ]
    void = desk.dialog("void", winner_left[1])
    assert "会員Dは退店済み" in " ".join(void.lines("[data-payouts-ahead] li"))
    assert "別の支払いではありません" in void.submit(reason="誤り").text


def test_the_top_up_of_a_guest_who_has_left_can_be_reversed_onto_their_account(shop, desk):
    visit = shop.arrive("A")
    entry = top_up(shop.clerk, visit_id=visit, tokens={"card": 10})["entry"]
    check_out(shop.clerk, visit_id=visit, tokens={"card": 19})
    form = desk.dialog("entry", entry)
    assert "Aは退店済みです" in form.text
    assert "退店済み" not in form.preview(moves="member").text
    assert form.submit(moves="member", reason="誤り").is_recorded


def test_ten_times_the_balance_asks_at_the_desk_but_not_at_the_apis_checkout(shop, desk):
    for names in ("ABCD", "EFGH", "IJKL"):
        shop.party(names)
    visit = shop.arrive("Z")
    sheet = desk.dialog("checkout", visit).submit(**{"tokens-card": 90})
    assert not sheet.is_recorded
    assert "27,000円分を受け取りますが、記録上の手持ちは約3,000円" in sheet.text
    assert (
        Api(shop.clerk).post(f"visits/{visit}/checkout/", {"tokens": {"card": 90}}).json()["paid"] == 27_000
    )


@pytest.mark.parametrize("hand_in", [crew.return_float, crew.clock_out])
def test_crew_returning_ten_times_their_float_are_asked(shop, hand_in):
    shift = crew.clock_in(shop.clerk, staff_id=shop.clerk.staff.id, cash=3000)["id"]
    with pytest.raises(NeedsConfirmation, match="30,000"):
        hand_in(shop.clerk, visit_id=shift, cash=30_000)
    assert hand_in(shop.clerk, visit_id=shift, cash=3500)["amount"] == 3500


@pytest.mark.parametrize("seat", [0, 3])
def test_anonymising_warns_of_a_debt_between_players(shop, desk, winner_left, seat):
    party, game = winner_left
    correct(desk, game, SWAPPED, "now")
    check_out(shop.clerk, visit_id=party[0])
    with pytest.raises(NeedsConfirmation, match="未精算"):
        anonymise_member(shop.manager, member_id=member(party[seat]).id)


def test_merging_payer_and_payee_ends_their_debt(shop, desk, winner_left):
    party, game = winner_left
    correct(desk, game, SWAPPED, "now")
    merge_members(shop.manager, member_id=member(party[0]).id, duplicate_id=member(party[3]).id)
    assert TableDebt.objects.get().state == "merged"


def test_only_the_button_beside_a_settled_debt_opens_it_again_unasked(shop, desk, winner_left):
    correct(desk, winner_left[1], SWAPPED, "now")
    debt = TableDebt.objects.get()
    desk.dialog("table-debt", debt.id).submit(how="between")
    assert "未精算に戻ります" in desk.refused("note-table-debt", debt.correction_id, 0)
    with pytest.raises(NeedsConfirmation):
        note_table_debt(shop.clerk, entry_id=debt.correction_id, position=0)
    assert TableDebt.objects.get().state == "settled"
    button = desk.dialog("game", winner_left[1]).page.select_one(".payouts form")
    desk.client.post(button["action"], {"key": "again"})
    assert TableDebt.objects.get().state == "open"


def test_a_blind_clerk_is_asked_the_same_on_either_side_of_the_stock(shop, desk):
    set_count_settings(shop.owner, blind="staff")
    visit = shop.arrive("A")
    for count in (191, 192):
        alert = " ".join(desk.dialog("lend", visit).submit(**{"tokens-card": count}).lines("[role=alert]"))
        assert f"{count * 300:,}円分になります" in alert
        assert "在庫" not in alert


def test_a_blind_clerk_corrects_the_float_with_no_word_of_cash_leaving(shop, desk):
    set_count_settings(shop.owner, blind="staff")
    mistyped = desk.dialog("correct-float").submit(float=500_000)
    assert mistyped.is_recorded, mistyped.text
    assert desk.dialog("correct-float").submit(float=50_000).is_recorded


def test_a_visit_never_ends_before_it_began(shop):
    with clock.set_to(clock.now() + timedelta(days=365)):
        visit = shop.arrive("A")
    check_out(shop.clerk, visit_id=visit, tokens={"card": 9})
    ended = Visit.objects.get(pk=visit)
    assert ended.left_at == ended.arrived_at
