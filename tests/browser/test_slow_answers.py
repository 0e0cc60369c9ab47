"""Nothing is recorded unseen, and nothing is lost, when keys come faster than answers."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from ledger.models import Entry
from tables.journal.reversals import reverse_entry
from tables.members.merging import merge_members
from tables.models import Game, Visit
from tables.visits.funds import lend
from tests.browser.desk import Desk
from tests.support.score_sheets import Keeper


def hold(page, pattern, previews):
    """Keep back either the previews or the saves, until the returned function is called."""
    held, released = [], []

    def decide(route):
        is_kept = route.request.method == "POST" and ("preview" in route.request.headers) == previews
        held.append(route) if is_kept and not released else route.continue_()

    def release():
        released.append(True)
        for route in held:
            route.continue_()

    page.route(pattern, decide)
    return release


def checkout(page, visit):
    desk = Desk(page)
    page.goto(reverse("desk:checkout", args=[visit]))
    expect(desk.dialog.locator("[name=tokens-card]")).to_be_focused()
    return desk


def has_left(visit):
    return Visit.objects.get(pk=visit).left_at is not None


def shown(desk):
    expect(desk.dialog.locator("form.outdated")).to_have_count(0)


def test_a_second_enter_does_not_confirm_a_warning_and_a_later_one_does(page, shop):
    visit = shop.arrive("会員A")
    page.clock.install()
    desk = checkout(page, visit)
    page.keyboard.type("900")
    shown(desk)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    page.keyboard.press("Enter")
    expect(desk.dialog.locator("[data-confirmation]")).to_be_visible()
    page.keyboard.press("Enter")
    expect(desk.dialog.locator("footer button")).to_be_enabled()
    assert not has_left(visit)
    page.clock.run_for(1000)
    page.keyboard.press("Enter")
    desk.says("270,000")


def test_a_tap_waits_for_the_figures_of_what_is_typed(page, shop):
    visit, _other = shop.arrive("会員A"), shop.arrive("会員B")
    desk = checkout(page, visit)
    page.keyboard.type("1")
    expect(desk.dialog.locator("[data-handover]")).to_contain_text("300")
    release = hold(page, "**/checkout/", previews=True)
    page.keyboard.type("0")
    expect(desk.dialog.locator("[data-preview]")).to_have_css("filter", "blur(4px)")
    desk.press("精算")
    expect(desk.dialog.locator("footer button")).to_have_attribute("aria-busy", "true")
    assert not has_left(visit)
    release()
    desk.says("3,000")


def test_a_waiting_tap_keeps_its_button(page, shop):
    shop.start(shop.party())
    desk = Desk(page)
    desk.open_result()
    release = hold(page, "**/result/", previews=True)
    desk.choose("会員C")
    desk.press("確定して次のゲーム")
    desk.dialog.locator("h2").focus()
    release()
    expect(desk.table()).to_contain_text("2回戦")
    assert Game.objects.count() == 2


@pytest.mark.parametrize("key", ["Escape", "0"])
def test_a_waiting_tap_that_is_given_up_says_so(page, shop, key):
    visit = shop.arrive("会員A")
    desk = checkout(page, visit)
    release = hold(page, "**/checkout/", previews=True)
    page.keyboard.type("1\n")
    page.keyboard.press(key)
    desk.says("記録していません")
    release()
    shown(desk)
    assert not has_left(visit)


def test_a_preview_of_a_loan_since_undone_is_not_acted_on(page, shop):
    visit = shop.arrive("会員A")
    desk = checkout(page, visit)
    loan = lend(shop.clerk, visit_id=visit, cash=2000)["entry"]
    page.keyboard.type("3")
    expect(desk.dialog.locator("[data-handover]")).to_contain_text("1,100")
    reverse_entry(shop.clerk, entry_id=loan, reason="取り違え")
    desk.press("精算")
    expect(desk.dialog.locator("[data-refreshed]")).to_be_visible()
    expect(desk.dialog.locator("[data-handover]")).to_contain_text("900")
    assert not has_left(visit)
    desk.finish("精算")
    desk.says("900")


def leave_while_saving(page, shop, cards):
    visit, _other = shop.arrive("会員A"), shop.arrive("会員B")
    desk = checkout(page, visit)
    page.keyboard.type(cards)
    shown(desk)
    release = hold(page, "**/checkout/", previews=False)
    desk.press("精算")
    page.keyboard.press("Escape")
    desk.open_person("会員B")
    release()
    return desk


def test_a_late_answer_says_what_to_pay_and_leaves_the_other_sheet(page, shop):
    desk = leave_while_saving(page, shop, "9")
    desk.says("2,700")
    expect(desk.dialog.locator("h2")).to_contain_text("会員B")


def test_a_late_question_waits_for_the_other_sheet(page, shop):
    desk = leave_while_saving(page, shop, "900")
    desk.says("まだ完了していません")
    expect(desk.dialog.locator("h2")).to_contain_text("会員B")
    desk.press("閉じる")
    expect(desk.dialog.locator("[data-confirmation]")).to_be_visible()
    desk.finish("精算")
    expect(page.locator(".banner li")).to_have_count(0)


def test_a_failed_save_stays_until_that_request_is_recorded(page, shop):
    desk = Desk(page)

    def pay_in(amount):
        page.goto("/desk/pay-in/")
        desk.fill(amount=amount, reason="両替")
        shown(desk)

    pay_in(700)
    page.route("**/pay-in/", lambda route: route.abort(), times=1)
    desk.press("700円を記録する")
    desk.says("入金")
    pay_in("")
    desk.press("記録する")
    expect(desk.dialog.locator("form[data-bound]")).to_be_visible()
    pay_in(500)
    desk.finish("500円を記録する")
    expect(page.locator(".banner li")).to_have_count(1)
    pay_in(700)
    desk.finish("700円を記録する")
    expect(page.locator(".banner li")).to_have_count(0)
    assert Entry.objects.filter(kind="paid_in").count() == 2


def test_a_form_whose_member_was_merged_says_so_and_keeps_the_typing(page, shop):
    kept, doubled = shop.member("会員A"), shop.member("会員B")
    desk = Desk(page)
    page.goto(reverse("desk:account", args=[doubled]))
    merge_members(shop.manager, member_id=kept, duplicate_id=doubled)
    desk.fill(amount=1200)
    expect(desk.dialog.get_by_role("alert")).to_contain_text("統合または削除")
    expect(desk.dialog.locator("[name=amount]")).to_have_value("1200")


def test_a_win_opened_by_its_address_lies_on_the_score_sheet(page, shop):
    keeper, desk = Keeper(shop).seat(), Desk(page)
    page.goto(reverse("scoresheet:win", args=[keeper.id, 0]))
    expect(desk.dialog.locator(".values").first).to_have_css("display", "grid")
    desk.finish("閉じる")
    expect(page.locator("#score-sheet")).to_be_visible()
    assert page.url.endswith(reverse("scoresheet:sheet", args=[keeper.id]))


@pytest.mark.parametrize(
    ("route", "box", "typed", "found"),
    [
        ("desk:board", "#find", "会員A", "#matches a[href$='/check-in/']"),
        ("scoresheet:rulings", "#offence", "とうはい", "h3"),
    ],
)
def test_a_search_typed_while_the_page_loads_is_made(page, shop, route, box, typed, found):
    shop.member("会員A")
    Desk(page)
    held = []
    page.route("**/forms.js", lambda request: held.append(request))
    page.goto(reverse(route), wait_until="commit")
    page.locator(box).fill(typed)
    held.pop().continue_()
    expect(page.locator(found)).to_have_count(1)
