"""The counter's sheets say what their entry moves, and act on what they showed."""

import pytest
from django.urls import reverse

from ledger.models import Entry
from rules.presets import preset_text
from tables.days.blind import set_count_settings
from tables.games.substitutes import hand_over_seat
from tables.members.credit import write_off_debt
from tables.models import RuleSet, Seat, Visit
from tables.prices.offers import add_offer
from tables.sales.paying import settle_account
from tables.seating.moves import seat_visit
from tables.setup.rule_sets import add_rule_set, revise_rule_set
from tables.visits.arrival import change_rates
from tables.visits.crew import clock_out, draw_float
from tables.visits.departure import check_out
from tables.visits.funds import lend
from tests.support.pages import Dialog
from tests.support.scenes import crew_in, legs, member_of
from tests.support.shop import CARDS, ON_ACCOUNT, Shop
from tests.support.till import Till

WITH_DEPOSITS = ON_ACCOUNT.replace(
    "# deposit = { tokens = { card = 9 }, cash = 300 }", "deposit = { cash = 3000 }"
)


def cards(count):
    return {"tokens-card": count}


def toast(sheet):
    assert sheet.is_recorded, sheet.text
    return sheet.events["recorded"]["message"]


def is_refreshed(sheet):
    return not sheet.is_recorded and bool(sheet.lines("[data-refreshed]"))


def left_owing(shop, debt):
    guest = shop.arrive("会員A")
    lend(shop.manager, visit_id=guest, cash=debt)
    check_out(shop.manager, visit_id=guest, keep=True)
    return member_of(guest)


@pytest.mark.parametrize(
    ("name", "typed", "take", "give", "drawer"),
    [
        ("top-up", cards(10), "現金 3,000円", "カード10枚", 3000),
        ("sell-back", cards(4), "カード4枚", "現金 1,200円", -1200),
        ("lend", {**cards(5), "cash": 500}, None, "カード5枚 + 現金 500円", -500),
        ("exchange", cards(8), "カゴ1枚", "カード8枚 + 現金 600円", -600),
        ("rates", {"rates": "ten3"}, "カゴ1枚", "現金 3,000円", -3000),
        ("rates", {"rates": "ten3", **cards(5)}, "カード5枚 + 現金 1,500円", "現金 3,000円", -1500),
    ],
)
def test_the_preview_and_the_toast_say_what_the_entry_moves(shop, desk, name, typed, take, give, drawer):
    sheet = desk.dialog(name, shop.arrive("会員A", ["pin"]))
    before = Entry.objects.count()
    assert sheet.preview(**typed).handover == [f"受け取る {take}"] * bool(take) + [f"お渡しする {give}"]
    assert Entry.objects.count() == before
    said = toast(sheet.submit(**typed))
    assert f"{give}をお渡し" in said
    assert f"{take}を受け取り" in said if take else "受け取" not in said
    assert legs(shop)["drawer"] == drawer


def test_a_preview_shows_no_sum_for_what_would_be_refused(account_shop, terminal):
    sheet = terminal(account_shop.clerk).dialog("sell-back", account_shop.arrive("会員A", deposit=1000))
    for typed, words in (("1001", "1,000"), ("1.5", "整数"), ("", "入力")):
        preview = sheet.preview(amount=typed)
        assert (preview.handover, words in preview.text) == ([], True)


def test_a_pass_shows_its_price_without_being_sold_and_a_second_one_is_questioned(shop, desk):
    offer = add_offer(shop.manager, kind="pass", name="パス", price=1000, minutes=60)["id"]
    guest = shop.arrive("会員A")
    dialog = Dialog(desk, desk.client.get(reverse("plans:visit", args=[guest])))
    assert dialog.lines(".plan-button") == ["パス 1,000円"]
    assert shop.report()["sales"]["total"] == 0
    assert "現金 1,000円" in toast(dialog.submit(pay="cash"))
    assert "すでにパスです" in desk.refused("perk", guest, offer)


def test_check_in_offers_a_deposit_that_is_set_under_account_custody(db, terminal):
    shop = Shop(WITH_DEPOSITS).open()
    desk, member = terminal(shop.clerk), shop.member("会員A")
    sheet = desk.dialog("check-in", member)
    assert "点5 3,000" in sheet.text
    assert sheet.preview(rates="ten5", deposit="0").handover == []
    assert sheet.preview(rates="ten5").handover == ["受け取る 現金 3,000円"]
    for _tap in range(2):
        assert "現金 3,000円" in toast(sheet.submit(rates="ten5"))
    check_out(shop.clerk, visit_id=Visit.objects.get().id, paid=1000)
    assert desk.dialog("check-in", member).handover == ["受け取る 現金 1,000円"]


def test_check_in_takes_a_repayment_with_the_deposit(shop, desk):
    sheet = desk.dialog("check-in", left_owing(shop, 10_900))
    assert sheet.page.select_one("[data-fill]")["data-fill"] == "repay=10900"
    assert sheet.preview(repay="10,900").handover == [
        "受け取る 現金 13,900円",
        "お渡しする カード9枚 + 現金 300円",
    ]
    assert "98,100" in sheet.submit(repay="109000").text
    for _tap in range(2):
        assert "現金 13,900円" in toast(sheet.submit(repay="10,900"))
    assert shop.report()["guest_balances"] == 0


def test_check_in_comes_back_if_the_debt_or_the_kit_has_changed(shop, desk):
    member = left_owing(shop, 2000)
    sheet = desk.dialog("check-in", member)
    settle_account(shop.manager, person_id=member, amount=2000)
    sheet = sheet.submit(repay=2000)
    assert (is_refreshed(sheet), sheet.values()["repay"]) == (True, "2000")
    dearer = preset_text(CARDS).replace("card = 9 }", "card = 19 }")
    revise_rule_set(shop.manager, rule_set_id=RuleSet.objects.get().id, text=dearer)
    sheet = sheet.submit(repay="")
    assert (is_refreshed(sheet), sheet.handover[0]) == (True, "受け取る 現金 6,000円")
    assert sheet.submit().is_recorded


def test_a_change_of_rates_comes_back_if_another_terminal_took_the_difference(shop, desk):
    guest = shop.arrive("会員A")
    sheet = desk.dialog("rates", guest)
    change_rates(shop.manager, visit_id=guest, rates=["pin"])
    sheet = sheet.submit(rates=["ten5", "pin"])
    assert (is_refreshed(sheet), sheet.handover) == (True, [])


def test_a_loan_comes_back_if_the_debt_has_grown_but_a_top_up_has_nothing_to_recheck(shop, desk):
    guest = shop.arrive("会員A")
    loan, purchase = desk.dialog("lend", guest), desk.dialog("top-up", guest)
    assert ("枚数または金額を入力" in loan.text, "枚数を入力" in purchase.text) == (True, True)
    lend(shop.manager, visit_id=guest, cash=2000)
    loan = loan.submit(cash=1000)
    assert (is_refreshed(loan), loan.lines(".figures div")) == (True, ["残る未収金 3,000円"])
    assert purchase.submit(**cards(1)).is_recorded


def test_checkout_comes_back_with_the_new_sum_and_a_late_one_is_told_who_was_first(shop, desk):
    guest = shop.arrive("会員A")
    sheet, late = desk.dialog("checkout", guest), desk.dialog("checkout", guest)
    lend(shop.manager, visit_id=guest, cash=2000)
    sheet = sheet.submit(**cards(3))
    assert (is_refreshed(sheet), sheet.handover) == (True, ["受け取る カード3枚 + 現金 1,100円"])
    assert "1,100円をいただいて" in toast(sheet.submit())
    late = late.submit(**cards(3))
    assert (is_refreshed(late), late.text.count("受付"), late.handover) == (False, 1, [])


def test_a_late_checkout_does_not_call_a_settled_purchase_money_kept(shop, desk):
    guest = shop.arrive("会員A")
    Till(shop).sell(beer=1, visit_id=guest, at_checkout=True)
    sheet, late = desk.dialog("checkout", guest), desk.dialog("checkout", guest)
    assert "ビール" in late.text
    assert sheet.submit(**cards(9)).is_recorded

    late = late.submit(**cards(9))

    assert ("すでに退店" in late.text, "600" in late.text) == (True, False)


@pytest.mark.parametrize(("way", "drawer", "left"), [("receive", 500, -1900), ("pay", -500, -2900)])
def test_a_part_payment_is_received_or_paid_without_a_minus_sign(shop, desk, way, drawer, left):
    guest = shop.arrive("会員A")
    lend(shop.clerk, visit_id=guest, cash=3000)
    sheet, part = desk.dialog("checkout", guest), {"account": "part", "way": way, **cards(2)}
    assert f"{2400 if way == 'receive' else 600:,}円まで" in sheet.submit(paid=9000, **part).text
    assert "マイナス" in sheet.submit(paid="▲500", **part).text
    assert sheet.submit(paid="５００", **part).is_recorded
    assert (legs(shop)["drawer"], shop.report()["guest_balances"]) == (drawer, left)


@pytest.mark.parametrize("blind", ["nobody", "staff"])
def test_900_cards_with_9_out_and_a_drop_of_300000_from_50000_ask_first(shop, desk, blind):
    set_count_settings(shop.owner, blind=blind)
    checkout = desk.dialog("checkout", shop.arrive("会員A")).submit(**cards(900))
    drop = desk.dialog("drop").submit(amount="300,000")
    for sheet, figure in ((checkout, "270,000"), (drop, "300,000")):
        assert figure in sheet.lines("[data-confirmation]")[0]
        assert "52,700" not in sheet.text
    assert shop.report()["cash"]["expected"] == 52_700
    assert checkout.submit().is_recorded


def test_checkout_says_beforehand_that_the_guest_still_bears_a_game(shop, desk):
    party = shop.party()
    shop.start(party)
    hand_over_seat(
        shop.clerk, visit_id=party[0], to_visit_id=crew_in(shop), takes_result=False, takes_fee=True
    )
    sheet = desk.dialog("checkout", party[0])
    assert "進行中のゲーム" in sheet.text
    sheet = sheet.submit(**cards(9))
    assert (sheet.text.count("進行中のゲーム"), sheet.is_recorded) == (1, False)
    assert sheet.submit().is_recorded


def test_a_repayment_is_offered_once_and_a_written_off_debt_is_shown_as_recovered(shop, desk):
    member = left_owing(shop, 10_900)
    sheet = desk.dialog("account", member)
    assert sheet.handover == ["受け取る 現金 10,900円"]
    assert "98,100" in sheet.submit(amount="109,000").lines("[data-confirmation]")[0]
    write_off_debt(shop.manager, person_id=member, amount=10_900, reason="音信不通")
    sheet = sheet.submit()
    assert (is_refreshed(sheet), sheet.lines(".pairs div")) == (True, ["貸倒れの回収 10,900円"])
    assert "貸倒れ" in desk.dialog("check-in", member).text
    assert "現金 10,900円" in toast(sheet.submit().submit())
    assert shop.report()["guest_balances"] == 0


def test_clocking_out_needs_the_counts_and_shows_the_out(shop, desk):
    clocking_in = desk.dialog("clock-in").submit(staff=shop.manager.staff.id)
    assert toast(clocking_in) == "店長さん：カード9枚 + 現金 300円をお渡しください。"
    shift = Visit.objects.get().id
    sheet = desk.dialog("clock-out", shift)
    for typed in ({}, {"cash": 300}):
        assert "返却する分を入力" in sheet.submit(**typed).lines(".problem")[0]
    assert "全額がアウト" in sheet.submit(**cards(0)).text
    assert "この勤務のアウト 900円" in sheet.preview(**cards(7)).lines(".figures div")
    draw_float(shop.manager, visit_id=shift, cash=1000)
    sheet = sheet.submit(**cards(7))
    assert (is_refreshed(sheet), "この勤務のアウト 1,900円" in sheet.text) == (True, True)
    assert "カード7枚を受け取って" in toast(sheet.submit())


def test_crew_are_offered_their_debt_without_the_float_in_their_hands(shop, desk):
    clock_out(shop.clerk, visit_id=crew_in(shop, tokens={"card": 10}), tokens={"card": 6})
    assert desk.dialog("account", shop.manager.staff.id).handover == ["受け取る 現金 1,200円"]
    crew_in(shop, tokens={"card": 20})
    sheet = desk.dialog("account", shop.manager.staff.id)
    assert (sheet.handover, sheet.lines(".pairs div")) == (["受け取る 現金 1,200円"], [])
    assert "持ち出し6,000" in sheet.text
    assert sheet.submit().is_recorded


def test_rates_are_named_with_their_profile_where_there_are_several(shop, desk):
    member = shop.member("会員A")
    assert desk.dialog("check-in", member).lines("label:has([name=rates])") == ["点3", "点5", "点ピン"]
    for preset in ("east-speed", "three-player-flowers"):
        add_rule_set(shop.manager, text=preset_text(preset))
    namesakes = ["ノーレート · 東風戦（スピード）", "ノーレート · 三人麻雀（花牌）"]
    labels = desk.dialog("check-in", member).lines("label:has([name=rates])")
    assert labels[2:] == ["点ピン · 東南戦（3レート）", *namesakes]
    shop.start(shop.party("BCD", ["three"]), "three")
    shop.arrive("会員E", ["east"])
    board = desk.dialog("floor")
    assert board.lines(".person .tag, .table-kind") == [f"★ {namesakes[1]}", f"◆ {namesakes[0]}"]


@pytest.mark.parametrize("ticked", [["three"], ["ten5", "three"]])
def test_a_card_guest_is_led_through_checkout_to_the_three_player_rate(shop, desk, ticked):
    add_rule_set(shop.manager, text=preset_text("three-player-flowers"))
    guest = shop.arrive("会員A")
    refused = desk.dialog("rates", guest).submit(rates=ticked)
    assert refused.text.count("カードをいったん精算") == 1

    def follow(sheet):
        return Dialog(desk, desk.client.get(sheet.page.select_one("[hx-get]")["hx-get"]))

    paid = follow(refused).submit(**cards(9))
    assert "2,700" in toast(paid)
    assert follow(paid).submit().is_recorded
    assert Visit.objects.values_list("custody", "rates").get(left_at=None) == ("account", ["three"])


def test_seating_comes_back_if_someone_was_seated_there_but_not_if_someone_arrives(shop, desk):
    party, table = shop.party(), shop.tables[0].id

    def start(sheet):
        data = {one["name"]: one["value"] for one in sheet.page.select("#seating [type=hidden]")}
        return Dialog(desk, desk.send("table", table, data=data, rate="ten5", visits=party))

    sheet = desk.dialog("table", table)
    seat_visit(shop.manager, visit_id=shop.arrive("会員E"), table_id=table)
    sheet = start(sheet)
    assert is_refreshed(sheet)
    shop.party("FGHIJ", ["ten3"])
    assert start(sheet).is_recorded


def test_a_seat_is_not_handed_over_in_a_later_game_than_the_one_shown(shop, desk):
    party, crew = shop.party(), crew_in(shop)
    game = shop.start(party)
    sheet = desk.dialog("hand-over", party[0])
    shop.finish(game, top=0)
    shop.start(party)
    assert is_refreshed(sheet.submit(to=crew, result="moves", fee="moves"))
    assert not Seat.objects.filter(player=crew).exists()


def test_a_second_hand_over_names_who_bears_the_result_now(shop, desk):
    party, crew = shop.party(), crew_in(shop)
    shop.start(party)
    hand_over_seat(shop.clerk, visit_id=party[0], to_visit_id=crew, takes_result=False, takes_fee=True)
    sheet = desk.dialog("hand-over", crew)
    assert sheet.lines("label:has([value=stays])") == ["会員A", "店長"]


def test_the_button_says_the_cash_that_changes_hands(shop, desk):
    visit = shop.arrive("会員A", ["pin"])
    assert desk.dialog("top-up", visit).preview(**cards(10)).lines("#counter-sum") == ["（3,000円受け取り）"]
    assert desk.dialog("sell-back", visit).preview(**cards(4)).lines("#counter-sum") == ["（1,200円お渡し）"]
