"""Finding who has come in."""

from datetime import timedelta

from tables.board.regulars import likely_arrivals
from tables.bookings.attendees import add_attendee
from tables.bookings.sessions import SessionDetails, add_session
from tables.core import clock
from tables.members.register import bar_member
from tables.visits.arrival import check_in
from tables.visits.departure import check_out
from tables.visits.funds import lend
from tests.support.room import Salon


def visit(shop, member, ago, owing=0):
    with clock.set_to(clock.now() - ago):
        came = check_in(shop.clerk, member_id=member, rates=["ten5"], deposit=0)["id"]
        if owing:
            lend(shop.clerk, visit_id=came, cash=owing)
        check_out(shop.clerk, visit_id=came, keep=True)


def test_those_who_come_on_this_weekday_at_this_hour_lead(account_shop):
    shop = account_shop
    habits = {
        "never": [],
        "mornings": [timedelta(days=days, hours=9) for days in (14, 7)],
        "other evenings": [timedelta(days=days) for days in (9, 2)],
        "this evening": [timedelta(days=days, minutes=20) for days in (14, 7)],
        "has just been": [timedelta(days=7), timedelta(hours=2)],
        "barred": [timedelta(days=7)],
        "here": [timedelta(days=7)],
    }
    ids = {name: shop.member(name) for name in habits}
    for name, times in habits.items():
        for ago in times:
            visit(shop, ids[name], ago)
    bar_member(shop.manager, member_id=ids["barred"], reason="迷惑行為")
    check_in(shop.clerk, member_id=ids["here"], rates=["ten5"])
    likely = [member.name for member in likely_arrivals(shop.house, 12)]
    assert likely == ["this evening", "other evenings", "mornings", "has just been", "never"]


def test_a_regular_is_shown_with_their_history_and_debt_and_only_in_their_house(account_shop, terminal, desk):
    member = account_shop.member("山田 太郎")
    visit(account_shop, member, timedelta(days=10))
    visit(account_shop, member, timedelta(days=3), owing=1500)
    dialog = terminal(account_shop.clerk).dialog("arrivals")
    assert dialog.lines(".member-tile") == ["山田 太郎 未収 1,500円 No.1 前回 3日前 · 来店2回"]
    assert not dialog.page.select("a[href*='members/new']")
    assert desk.dialog("arrivals").lines(".member-tile") == []


def test_a_full_name_that_matches_nobody_offers_those_known_by_part_of_it(shop, desk):
    for name in ("山田", "山田 花子", "山本"):
        shop.member(name)
    assert desk.dialog("search", q="山田太郎").lines(".member-tile strong") == ["山田"]
    assert desk.dialog("search", q="山田　太郎").lines(".member-tile strong") == ["山田", "山田 花子"]


def test_a_known_phone_number_asks_whether_it_is_the_same_person(shop, desk):
    known = shop.member("山田", phone="090-0000-1234")
    asked = desk.dialog("new-member").submit(name="ヤマダ タロウ", phone="０９０００００１２３４")
    assert "同じ電話番号の会員がいます" in asked.text
    assert asked.page.select_one(f"a[href*='{known}/check-in']")
    assert "No.2" in asked.submit().text


def test_the_check_in_button_says_what_to_take(shop, desk):
    dialog = desk.dialog("check-in", shop.member("会員A"), rate="ten5")
    assert dialog.lines("footer button") == ["来店受付 （3,000円受け取り）"]
    assert dialog.preview(rates="pin").lines("#counter-sum") == ["（6,000円受け取り）"]


def test_a_salon_sees_who_is_booked_and_has_not_come(db, terminal):
    salon = Salon()
    lesson = SessionDetails("初心者教室", clock.now() + timedelta(minutes=30), 180, 8)
    (session,) = add_session(salon.clerk, details=lesson)["sessions"]
    come, awaited, _unbooked = (salon.member(name) for name in ("青木", "井上", "上田"))
    for member in (come, awaited):
        add_attendee(salon.clerk, session_id=session, member_id=member)
    check_in(salon.clerk, member_id=come, rates=[salon.rate])
    dialog = terminal(salon.clerk).dialog("arrivals")
    assert dialog.lines("[data-expected] strong") == ["井上"]
    assert dialog.lines(".member-tile strong") == ["井上", "上田"]
