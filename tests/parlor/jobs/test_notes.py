"""The note after a close: what it says, and that each destination gets it once."""

from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse

from parlor.jobs import notes
from parlor.jobs.planning import new_job
from tables.core import clock
from tables.days.closing import close_day
from tables.games.corrections import void_result
from tables.games.perks import give_perk
from tables.houses.administration import edit_staff, set_house_settings
from tables.houses.chats import remove_chat, save_chat
from tables.houses.mail import set_report_recipients
from tables.houses.mail_server import set_mail_server
from tables.models import Day, Job
from tables.prices.offers import add_offer
from tables.sales.menu import save_menu_item
from tables.sales.paying import Payment
from tables.sales.selling import Order, sell
from tests.parlor.backups.cast import close
from tests.support.note_servers import LINE, NTFY, SLACK, chat_services, send_notes, smtp
from tests.support.shop import Shop

__all__ = ["chat_services", "smtp"]
FRIDAY = datetime(2026, 4, 24, 3, tzinfo=UTC)


def sell_for(shop, amount):
    item = save_menu_item(shop.manager, name=f"見本{amount}", price=amount, tax="standard")["id"]
    sell(shop.clerk, orders=[Order(item, 1)], payments=[Payment()])


def lines_on(day):
    return notes.note_of(Day.objects.get(pk=day.pk)).body.splitlines()


def test_sales_are_set_against_the_same_weekday_and_a_second_day_counts_the_whole_date(db):
    with clock.set_to(FRIDAY - timedelta(weeks=2)):
        shop = Shop()
    for days_ago, sales in ((14, 9000), (7, 11_000), (1, 50_000), (0, 8000)):
        with clock.set_to(FRIDAY - timedelta(days=days_ago)):
            sell_for(shop.open(), sales)
            day = close(shop)
    with clock.set_to(FRIDAY + timedelta(hours=1)):
        sell_for(shop.open(date=FRIDAY.date()), 4000)
        second = close(shop)

    assert notes.note_of(Day.objects.get(pk=day.pk)).title == "雀荘A 4/24 (金)"
    assert lines_on(day)[0] == "売上 8,000円 (いつもの10,000円より−20%) 来客 0人"
    remarks = "同じ日付の合計 12,000円, いつもの10,000円より+20%"
    assert lines_on(second)[0] == f"売上 4,000円 ({remarks}) 来客 0人"


def test_a_quiet_first_day_takes_four_lines(shop):
    assert lines_on(close(shop)) == [
        "売上 0円 来客 0人",
        "過不足なし",
        "取消・割引なし",
        "バックアップはまだありません",
    ]


def test_a_difference_comes_with_its_likely_cause(shop):
    shop.party()
    report, day = shop.report(), shop.day
    tokens = {kind: row["expected"] for kind, row in report["tokens"].items()}
    cash = report["cash"]["expected"] - 10_000
    close_day(shop.owner.confirming(), day_id=day.id, cash=cash, tokens=tokens, carry_over=True, note="不足")

    _sales, difference, cause, *_rest = lines_on(day)

    assert difference == "⚠ 過不足: 現金 −10,000円"
    assert cause.startswith("考えられる原因: ")


def test_voids_discounts_and_coupons_are_listed_by_person(shop):
    party = shop.party()
    voided = shop.start(party)
    shop.finish(voided, scores=[42000, 28000, 21000, 9000])
    fees = shop.report()["sales"]["total"]
    void_result(shop.manager.confirming(), game_id=voided, reason="誤入力")
    coupon = add_offer(shop.manager, kind="coupon", name="見本", discount=300)["id"]
    give_perk(shop.owner, visit_id=party[0], offer_id=coupon)
    shop.finish(shop.start(party), scores=[42000, 28000, 21000, 9000])

    assert fees > 0
    assert lines_on(close(shop))[2:5] == [
        f"取消: 店長 1件 ({fees:,}円)",
        "割引: 受付 300円",
        "クーポン発行: オーナー ×1",
    ]


def test_a_failed_backup_is_on_the_second_line(shop):
    day = close(shop)
    new_job(Job.Kind.BACKUP, "first", state=Job.State.DONE, finished_at=clock.now()).save()
    assert lines_on(day)[-1].startswith("バックアップ済み")
    new_job(Job.Kind.BACKUP, "second", error="disk full").save()
    assert lines_on(day)[1] == "⚠ 直近のバックアップに失敗しました。"


def test_a_retry_goes_only_to_those_without_the_note(shop, chat_services, smtp, client):
    close(shop)
    for service, typed in (("line", LINE), ("slack", SLACK), ("ntfy", NTFY)):
        save_chat(shop.owner, service=service, name=f"自宅の{service}", **typed)
    set_mail_server(shop.owner, **smtp.login)
    set_report_recipients(shop.owner, addresses="a@example.com gone@例え.example b@example.com")
    chat_services.statuses["ntfy"] = 503
    close(shop.open())
    send_notes()
    send_notes(timedelta(minutes=5))

    client.force_login(shop.owner.staff.user)
    page = client.get(reverse("office:notes")).text
    assert "gone@例え.example (550 no such user)" in page
    assert "自宅のntfy: ntfy 側で障害" in page
    assert "最後の送信" not in page

    chat_services.statuses.clear()
    client.post(reverse("office:note-recipients"), {"addresses": "a@example.com b@example.com c@example.com"})
    send_notes()
    assert len(smtp.received) == 3
    send_notes(timedelta(hours=3))

    assert [service for service, *_rest in chat_services.received] == ["line", "slack", "ntfy"]
    assert [address for address, *_rest in smtp.received] == [f"{one}@example.com" for one in "abc"]
    mail = smtp.received[0][1].get_content()
    assert mail.startswith("売上 0円 来客 0人")
    assert "売上: 0" in mail
    assert "最後の送信" in client.get(reverse("office:notes")).text


def test_a_mail_server_that_is_set_late_sends_no_old_days(shop, mailoutbox):
    set_report_recipients(shop.owner, addresses="a@example.com")
    close(shop)
    send_notes()
    set_mail_server(shop.owner, host="localhost", port=25, security="none", sender="shop@example.com")
    close(shop.open())
    send_notes()
    assert len(mailoutbox) == 1


@pytest.mark.parametrize("how", ["removed", "given up"])
def test_a_chat_that_never_answers_does_not_hold_the_job_for_ever(shop, chat_services, how):
    chat = save_chat(shop.owner, service="ntfy", name="自宅", **NTFY)["id"]
    chat_services.statuses["ntfy"] = 403
    close(shop)
    send_notes()
    job = Job.objects.filter(kind=Job.Kind.MAIL)
    assert job.get().state == Job.State.DUE

    if how == "removed":
        remove_chat(shop.owner, chat_id=chat)
    else:
        job.update(attempts=notes.MOST_TRIES_AT_A_CHAT)
    send_notes(timedelta(minutes=5))

    assert (job.get().state, job.get().result["sent"]) == (Job.State.DONE, 0)


def test_names_stay_text_in_slack_and_ntfy(shop, chat_services):
    name = "<!channel> <@U1> <https://a.example|b> *c*"
    set_house_settings(shop.owner, name=name, time_zone="Asia/Tokyo")
    edit_staff(shop.owner, staff_id=shop.manager.staff.id, name=name, role="manager")
    save_chat(shop.owner, service="ntfy", name="1", **NTFY)
    save_chat(shop.owner, service="slack", name="2", **SLACK)
    shop.finish(game := shop.start(shop.party()), scores=[42000, 28000, 21000, 9000])
    void_result(shop.manager.confirming(), game_id=game, reason="誤入力")
    close(shop)
    send_notes()

    ntfy, slack = (body for *_rest, body in chat_services.received)
    [attachment] = slack["attachments"]
    escaped = name.replace("<", "&lt;").replace(">", "&gt;")
    assert (slack["mrkdwn"], escaped in attachment["title"], escaped in attachment["text"]) == (
        False,
        True,
        True,
    )
    assert "<" not in str(slack)
    assert name in ntfy["message"]
