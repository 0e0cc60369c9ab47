from dataclasses import replace

from rules.outcome import Outcome, Yakuman
from tables.days.closing import close_day
from tables.games import corrections, gifts, results, substitutes
from tables.games.perks import give_perk
from tables.houses.api_tokens import issue_api_token
from tables.houses.pins import staff_by_pin
from tables.houses.staffing import set_staff_pin
from tables.imports.members import MemberRow, import_members
from tables.journal.reversals import reverse_entry
from tables.journal.undo import last_undoable, undo_action
from tables.members import merging, register
from tables.models import AuditLine, WriteKey
from tables.prices.offers import add_offer
from tables.sales.paying import settle_account
from tables.seating import moves
from tables.visits import arrival, crew, departure, funds
from tests.support.scenes import approved, last_entry, member_of, next_day, refused
from tests.support.shop import PINS

CARDS = {"card": 2}


def test_a_resend_gets_the_first_answer_even_after_the_close(shop):
    guest, caller = shop.arrive("A"), replace(shop.clerk, key="k", day_id=shop.day.id)
    first = funds.top_up(caller, visit_id=guest, tokens=CARDS)
    next_day(shop)
    version = shop.house.write_count
    assert funds.top_up(caller, visit_id=guest, tokens=CARDS) == first
    assert (shop.balance_of(guest), shop.house.write_count) == (3600, version)


def test_a_key_serves_one_request_of_one_caller(shop):
    guest = shop.arrive("A")
    funds.top_up(replace(shop.clerk, key="k"), visit_id=guest, tokens=CARDS)
    with refused("key_reused"):
        funds.top_up(replace(shop.clerk, key="k"), visit_id=guest, tokens={"card": 3})
    with refused("key_reused"):
        funds.sell_back(replace(shop.clerk, key="k"), visit_id=guest, tokens=CARDS)
    with refused("bad_key"):
        funds.top_up(replace(shop.clerk, key="k" * 201), visit_id=guest, tokens=CARDS)
    assert funds.top_up(replace(shop.manager, key="k"), visit_id=guest, tokens=CARDS)["balance"] == 4200


def test_a_refusal_does_not_use_up_its_key(shop):
    guest = shop.arrive("A")
    with refused("needs_approval"):
        funds.lend(replace(shop.clerk, key="k"), visit_id=guest, cash=20_000)
    funds.lend(replace(approved(shop), key="k"), visit_id=guest, cash=20_000)
    line = AuditLine.objects.latest("number")
    assert (line.action, line.actor, line.approver) == ("lend", shop.clerk.staff, shop.manager.staff)
    assert (line.entry, line.number) == (last_entry(shop), shop.house.write_count)


def test_a_replay_needs_the_permission_and_holds_no_secret(shop):
    caller = replace(shop.owner, key="k")
    secret = issue_api_token(caller, name="レジ")["token"]
    assert "token" not in issue_api_token(caller, name="レジ")
    assert secret not in str(list(WriteKey.objects.values()))
    caller.staff.is_active = False
    with refused("forbidden"):
        issue_api_token(caller, name="レジ")


def test_only_this_houses_manager_approves(shop, account_shop):
    for approver in (shop.clerk.staff, account_shop.manager.staff):
        with refused("needs_approval"):
            register.bar_member(
                replace(shop.clerk, approver=approver), member_id=shop.member("A"), reason="暴言"
            )


def test_another_houses_ids_are_not_found(shop, account_shop):
    party, mine = shop.party(), account_shop.party()
    game, member, table = shop.start(party), member_of(party[0]), shop.tables[1].id
    offer = add_offer(shop.manager, kind="coupon", name="割引券", discount=100)["id"]
    own_table, staff = account_shop.tables[0].id, shop.clerk.staff.id
    requests = [
        (arrival.check_in, {"member_id": member, "rates": ["ten5"]}),
        (funds.top_up, {"visit_id": party[0], "amount": 100}),
        (departure.check_out, {"visit_id": party[0]}),
        (departure.check_out, {"visit_id": "not an id"}),
        (crew.clock_in, {"staff_id": staff}),
        (set_staff_pin, {"staff_id": staff, "pin": "1234"}),
        (settle_account, {"person_id": member, "amount": 100}),
        (settle_account, {"person_id": staff, "amount": 100}),
        (merging.merge_members, {"member_id": member_of(mine[0]), "duplicate_id": member}),
        (register.set_pairing, {"member_id": member_of(mine[0]), "other_id": member, "wish": "apart"}),
        (give_perk, {"visit_id": mine[0], "offer_id": offer}),
        (moves.seat_visit, {"visit_id": mine[0], "table_id": table}),
        (moves.seat_table, {"table_id": own_table, "rate": "ten5", "visit_ids": party}),
        (moves.move_table, {"table_id": own_table, "to_table_id": table}),
        (substitutes.cover_seat, {"visit_id": party[0], "crew_visit_id": None}),
        (gifts.pay_gift, {"game_id": game, "yakuman": Yakuman(0)}),
        (results.record_result, {"game_id": game, "outcome": Outcome(top=0)}),
        (corrections.void_result, {"game_id": game, "reason": "誤り"}),
        (reverse_entry, {"entry_id": last_entry(shop).id, "reason": "誤り"}),
        (undo_action, {"audit_line_id": last_undoable(shop.clerk.staff).id}),
        (close_day, {"day_id": shop.day.id, "cash": 0}),
    ]
    for use_case, request in requests:
        with refused("not_found"):
            use_case(account_shop.owner, **request)
    with refused("not_found"):
        staff_by_pin(account_shop.house, staff, PINS["clerk"])


def test_an_import_can_carry_a_key(shop):
    caller, rows = replace(shop.manager, key="once"), [MemberRow(1, "見本", balance=500)]

    assert import_members(caller, rows=rows, digest="d") == import_members(caller, rows=rows, digest="d")
