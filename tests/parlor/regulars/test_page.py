"""A member's page, its dialogs, and what becomes of its fields."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tables.core import clock
from tables.days.closing import close_day
from tables.games.corrections import void_result
from tables.members.contacts import set_contact_consent, set_member_contacts
from tables.members.habits import habits_of, spending_of
from tables.members.merging import merge_members
from tables.members.tags import house_tags, set_member_tags
from tables.models import AuditLine, CountSettings, Holding, Item, Member, Visit, WriteKey
from tables.privacy.anonymising import anonymise_member
from tables.privacy.mentions import erase_mention, waiting_mentions
from tables.sales.refunds import refund_sale
from tables.visits.departure import check_out
from tests.parlor.desk.conftest import Terminal
from tests.parlor.office.administration.test_members import everything_stored
from tests.support.api_client import Api, refusal
from tests.support.regulars import show
from tests.support.rentals import refused
from tests.support.salon import Salon, at
from tests.support.till import Till

SCORES = [42300, 28500, 18400, 10800]


def member_of(visit):
    return Visit.objects.get(pk=visit).member


def test_the_page_shows_each_role_its_part_in_a_fixed_number_of_queries(shop, desk):
    party, manager = shop.party(), Terminal(shop.manager)
    member = member_of(party[0]).id
    set_member_contacts(shop.clerk, member_id=member, address="見本町1-2", emergency_phone="000-1111")

    def queries():
        show(manager, "member", member)
        with CaptureQueriesContext(connection) as captured:
            show(manager, "member", member)
        return len(captured)

    shop.finish(shop.start(party), scores=SCORES)
    after_one = queries()
    for _game in range(3):
        shop.finish(shop.start(party), scores=SCORES)
    assert queries() == after_one == 40

    for_staff, for_manager = show(desk, "member", member), show(manager, "member", member)
    assert for_staff.page.select(".points-chart polyline")
    assert all(words in for_staff.text for words in ("000-1111", "よく打つレート", "4ゲーム"))
    for words in ("見本町", "利用額"):
        assert (words in for_staff.text, words in for_manager.text) == (False, True)
    assert "見本町" not in str(show(desk, "contacts", member).page)
    assert Api(shop.clerk).read(f"members/{member}/contacts/")["address"] is None
    assert Api(shop.manager).read(f"members/{member}/contacts/")["address"] == "見本町1-2"
    CountSettings.objects.update_or_create(house=shop.house, defaults={"blind": CountSettings.Blind.MANAGERS})
    assert "利用額" not in show(manager, "member", member).text


def test_everyones_spend_adds_up_to_the_sales_after_voids_refunds_and_a_merge(shop):
    party, till = shop.party(), Till(shop)
    first = shop.start(party)
    shop.finish(first, scores=SCORES)
    shop.finish(shop.start(party), scores=SCORES)
    void_result(shop.manager.confirming(), game_id=first, reason="誤り")
    bills = [till.sell(beer=1, visit_id=party[1]) for _bill in range(2)]
    for bill in bills:
        till.pay(bill)
    refund_sale(shop.manager.confirming(), tab_id=bills[0], reason="誤り")
    kept = shop.member("正式名")
    merge_members(shop.manager, member_id=kept, duplicate_id=member_of(party[1]).id)

    spent = [spending_of(member_of(visit)).all_time for visit in party]

    report = shop.report()["sales"]
    assert [one["game_fee"] for one in spent] == [report["game_fees"] // 4] * 4
    assert [one["goods"] for one in spent] == [0, Item.objects.get(tab=bills[1]).price, 0, 0]
    assert sum(one.total() for one in spent) == report["total"] > 0
    for days, expected in ((364, spent[0].total()), (366, 0)):
        with clock.set_to(clock.now() + timedelta(days)):
            assert spending_of(member_of(party[0])).past_year.total() == expected


def test_a_salons_member_has_usual_days_and_no_rates(db):
    salon = Salon(fee=0, kind="salon")
    member = salon.member("常連")
    for day, hour in ((2, 10), (9, 11), (10, 15), (16, 10)):
        with at(4, day, hour):
            salon.open()
            book = Holding.objects.first() or salon.sell(member, salon.book)
            visit = salon.come(member, holding_id=book.id)
        with at(4, day, hour + 3):
            check_out(salon.clerk.confirming(), visit_id=visit)
            close_day(salon.manager.confirming(), day_id=salon.day.id, cash=50_000 + 15_000 * (day == 2))

    with at(5, 2):
        habits = habits_of(salon.house, Member.objects.get())
        text = show(Terminal(salon.manager), "member", member).text

    assert (habits.weekdays, habits.usual_weekdays) == ([0, 0, 0, 3, 1, 0, 0], [3])
    assert (habits.arrives.hour, habits.stays_minutes, list(habits.months.values())[-2:]) == (10, 180, [4, 0])
    assert spending_of(Member.objects.get()).all_time.total() == 15_000 - Holding.objects.get().owed > 0
    assert "回数券" in text
    assert [word for word in ("レート", "預かり", "残高", "ゲーム代", "成績表") if word in text] == []


def test_staff_take_an_address_down_but_need_a_manager_to_change_it(shop, desk):
    member = shop.member("田中")
    assert show(desk, "contacts", member).submit(address="見本町 1", emergency_name="長女").is_recorded
    assert show(desk, "contacts", member).submit(emergency_phone="000-1111").is_recorded

    asked = show(desk, "contacts", member).submit(address="別の町")

    assert ("住所の変更には" in asked.text, asked.values()["address"]) == (True, "別の町")
    assert refusal(Api(shop.clerk).send("put", f"members/{member}/contacts/", {"address": ""}))[0] == 403
    assert Api(shop.clerk).send("put", f"members/{member}/", {"name": "田中 一"}).status_code == 200
    stored = Member.objects.values_list("address", "emergency_name", "emergency_phone").get()
    assert stored == ("見本町 1", "長女", "000-1111")


def test_a_tag_has_one_spelling_and_a_late_form_keeps_a_colleagues_tag(shop, desk):
    one, other = shop.member("田中"), shop.member("佐藤")
    assert show(desk, "tags", one).submit(tags="ＶＩＰ、 サンマ,サンマ，").is_recorded
    form = show(desk, "tags", other)
    set_member_tags(shop.manager, member_id=other, tags=["vip"])

    assert form.submit(tags="ｻﾝﾏ").submit().is_recorded

    assert house_tags(shop.house) == {"VIP": 2, "サンマ": 2}
    assert "20文字" in show(desk, "tags", one).submit(tags="長" * 21).text
    with refused("too_many_tags"):
        set_member_tags(shop.clerk, member_id=one, tags=list(map(str, range(21))))


def test_consent_needs_an_answer_and_a_way_to_reach_them(shop, desk):
    form = show(desk, "consent", shop.member("田中"))

    assert "ご本人に確認" in form.submit().text
    assert "電話番号が登録されていません" in form.submit(answer="yes").text
    assert form.submit(answer="yes", contact_by="LINE").is_recorded
    assert Member.objects.values_list("may_contact", "contact_by").get() == (True, "LINE")


@pytest.mark.parametrize("refuser", [0, 1])
def test_a_merge_carries_the_fields_and_the_later_answer(shop, desk, refuser):
    both = kept, duplicate = shop.member("田中"), shop.member("たなか")
    set_member_contacts(shop.clerk, member_id=kept, emergency_name="長女")
    set_member_contacts(shop.clerk, member_id=duplicate, address="見本町", emergency_phone="000-1111")
    for member, tags in zip(both, (["常連"], ["常連", "禁煙"]), strict=True):
        set_member_tags(shop.clerk, member_id=member, tags=tags)
        set_contact_consent(shop.clerk, member_id=member, may_contact=True, contact_by="LINE")
    with at(4, 1, 20):
        set_contact_consent(shop.clerk, member_id=both[refuser], may_contact=False)
    late = show(desk, "contacts", duplicate)

    merge_members(shop.manager, member_id=kept, duplicate_id=duplicate)

    member = Member.objects.get(pk=kept)
    assert (member.address, member.emergency_name, member.emergency_phone) == ("見本町", "長女", "")
    assert (member.may_contact, member.contact_by) == (False, "")
    assert house_tags(shop.house) == {"常連": 1, "禁煙": 1}
    assert "統合されています" in late.submit(emergency_name="次女").text
    assert show(desk, "member", duplicate).lines("h1") == ["田中"]


def test_the_fields_stay_out_of_the_trail_and_anonymising_erases_them(shop, desk):
    member, duplicate, wife = (
        shop.member("秘密 太郎", phone="090-7777-8888"),
        *map(shop.member, ("重複", "妻")),
    )
    for one in (member, duplicate):
        contacts = {"address": "内緒町", "emergency_name": "内緒の人", "emergency_phone": "000-4321"}
        assert show(desk, "contacts", one).submit(**contacts).is_recorded
        assert show(desk, "tags", one).submit(tags="内緒のタグ").is_recorded
        assert show(desk, "consent", one).submit(answer="yes", contact_by="内緒のID").is_recorded
    set_member_contacts(shop.clerk, member_id=wife, emergency_name="秘密太郎", emergency_phone="09077778888")
    set_member_tags(shop.clerk, member_id=wife, tags=["秘密太郎の紹介"])
    merge_members(shop.manager, member_id=member, duplicate_id=duplicate)
    trail, traces = str([*AuditLine.objects.values(), *WriteKey.objects.values()]), ("内緒", "000-4321")
    assert not any(trace in trail for trace in traces)
    late = show(desk, "tags", member)

    anonymise_member(shop.manager, member_id=member)
    while waiting := waiting_mentions(shop.house):
        erase_mention(shop.manager, mention_id=waiting[0].mention.id)

    assert "匿名化されています" in late.submit(tags="内緒").text
    assert [trace for trace in (*traces, "秘密", "09077778888") if trace in everything_stored()] == []
    assert not Member.objects.filter(may_contact=True).exists()
    assert "匿名化済み" in show(desk, "member", member).text
