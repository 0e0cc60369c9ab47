"""Where the floor's work meets the result's sheet and the journal."""

from rules.presets import preset_text
from tables.games.substitutes import cover_seat
from tables.members.credit import write_off_debt
from tables.models import RuleSet
from tables.sales.paying import settle_account
from tables.setup.rule_sets import add_rule_set, retire_rule_set
from tables.visits.crew import clock_out
from tests.support.scenes import crew_in, refused, reverse

GO_ON = "確定して次のゲーム"


def test_the_result_says_that_a_cover_goes_on_and_offers_no_game_at_a_retired_rate(shop, desk):
    party, cards = shop.party(), RuleSet.objects.get().id
    game = shop.start(party)
    cover_seat(shop.clerk, visit_id=party[0], crew_visit_id=crew_in(shop))
    sheet = desk.dialog("result", game)
    assert (GO_ON in sheet.text, "代走（店長）も続きます" in sheet.text) == (True, True)
    add_rule_set(shop.manager, text=preset_text("no-rate"))
    retire_rule_set(shop.manager.confirming(), rule_set_id=cards)
    sheet = sheet.submit(top=0, next=1)
    assert (sheet.is_recorded, GO_ON in sheet.text, "このレートは終了" in sheet.text) == (False, False, True)


def test_crew_off_shift_are_settled_from_the_register(shop, desk):
    clock_out(shop.clerk, visit_id=crew_in(shop, cash=3000), cash=1000)
    assert "accounts/crew/" in desk.open("journal").text
    listed = desk.open("crew-accounts").text
    assert (f"accounts/{shop.manager.staff.id}/" in listed, "2,000" in listed) == (True, True)


def test_a_write_off_that_has_been_repaid_is_reversed_only_after_the_payment(shop):
    clock_out(shop.clerk, visit_id=crew_in(shop, cash=3000), cash=1000)
    write_off_debt(shop.manager, person_id=shop.manager.staff.id, amount=2000, reason="退職")
    settle_account(shop.clerk.confirming(), person_id=shop.manager.staff.id, amount=500)
    with refused("debt_recovered"):
        reverse(shop, "write_off")
    reverse(shop, "account_payment")
    reverse(shop, "write_off")
    assert shop.held(shop.manager.staff.account) == 2000
