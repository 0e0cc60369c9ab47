"""A difference never reads as agreement, and the count, close and approval act on what they showed."""

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils.translation import gettext

from tables.days.approvals import approve_difference
from tables.days.blind import set_count_settings
from tables.days.closing import close_day
from tables.days.counts import counts_of
from tables.days.drawer import move_cash
from tables.days.floats import correct_float
from tables.sales.menu import save_cashless_method
from tests.support.pages import values_of
from tests.support.scenes import exact_count, last_entry
from tests.support.till import Till
from tests.tables.days.drawers import count

AGREES = "帳簿と一致しています"
CLOSED = "This screen belongs to a business day that has been closed. Reload it and start again."
TYPED = {"cash-10000": "5", "tokens-card": "200", "tokens-basket": "20"}


class Page:
    def __init__(self, desk, response):
        self.desk, self.text, self.address = desk, response.text, response.request["PATH_INFO"]
        self.form = BeautifulSoup(self.text, "html.parser").select_one("main form[data-draft]")

    def submit(self, **typed):
        return Page(self.desk, self.desk.client.post(self.address, values_of(self.form) | typed, follow=True))


def close_page(desk, shop, **off):
    return Page(desk, desk.open("close", count(shop, purpose="close", **off).entry.id))


@pytest.mark.parametrize("off", [{"cards": 10, "baskets": -1}, {"cash": 300, "cards": -1}])
def test_differences_in_the_drawer_that_cancel_out_are_no_agreement(shop, desk, off):
    assert AGREES in close_page(desk, shop).text
    page = close_page(desk, shop, **off)
    assert "内訳に差あり" in desk.open("count").text
    for text in (page.text, page.submit().text):
        assert AGREES not in text
        assert "は0ですが" in text


@pytest.mark.parametrize(
    ("cash", "card", "qr", "said"),
    [
        (0, 500, -500, "支払方法ごとに差があります"),
        (-500, 500, 0, "レジとキャッシュレスの両方に差があります"),
        (0, -500, 0, "キャッシュレスと合わせて500円不足"),
    ],
)
def test_a_terminal_that_is_off_is_no_agreement(shop, desk, cash, card, qr, said):
    methods = [save_cashless_method(shop.manager, name=name)["id"] for name in ("クレジット", "QR")]
    totals = {f"cashless-{method}": total for method, total in zip(methods, (card, qr), strict=True)}
    report = close_page(desk, shop, cash=cash).submit(**totals).text
    for text in (report, desk.open("counted", last_entry(shop).id).text):
        assert AGREES not in text
        assert said in text


def test_a_count_comes_back_if_money_moved_while_it_was_typed(shop, desk):
    page = Page(desk, desk.open("count"))
    move_cash(shop.manager, amount=-730, reason="氷")
    page = page.submit(**TYPED)
    assert ("data-refreshed" in page.text, counts_of(shop.day)) == (True, [])
    assert TYPED.items() <= values_of(page.form).items()
    page.submit()
    assert counts_of(shop.day)[-1].difference.cash == 730


def test_another_terminals_count_does_not_send_a_count_back(shop, desk):
    page = Page(desk, desk.open("count"))
    count(shop)
    page.submit(**TYPED)
    assert len(counts_of(shop.day)) == 2


def test_a_close_carries_over_only_the_bills_that_it_showed(shop, terminal):
    till, day = Till(shop), shop.day
    till.sell(beer=1)
    page = close_page(terminal(shop.manager), shop)
    till.rental(5600)
    page = page.submit(carry_over="on", note="明日")
    assert ("data-refreshed" in page.text, "5,600" in page.text, shop.day) == (True, True, day)
    assert values_of(page.form)["note"] == "明日"
    page.submit()
    assert last_entry(shop).facts["report"]["carried_tabs"] == 2


def test_a_close_comes_back_if_the_drawer_was_counted_again_and_is_refused_if_money_moved(shop, desk):
    page, day = close_page(desk, shop, cash=-1000), shop.day
    count(shop)
    page = page.submit()
    assert ("data-refreshed" in page.text, "その前の点検です" in page.text, shop.day) == (True, True, day)
    move_cash(shop.manager, amount=-730, reason="氷")
    assert ("記録が増えています" in page.submit().text, shop.day) == (True, day)


def test_the_second_terminal_to_close_is_told_that_the_day_is_closed(shop, desk):
    page = close_page(desk, shop)
    close_day(shop.manager, **exact_count(shop))
    text = page.submit().text
    assert (gettext(CLOSED) in text, "data-refreshed" in text) == (True, False)


def test_the_close_offers_the_float_as_it_was_corrected(shop, desk):
    correct_float(shop.manager, day_id=shop.day.id, float=30_000)
    assert values_of(close_page(desk, shop).form)["next_float"] == "30000"


def test_the_approval_shows_what_it_approves_but_not_to_a_role_that_counts_blind(shop, terminal, desk):
    set_count_settings(shop.manager, blind="staff", tolerance=0)
    day = close_day(shop.clerk, **{**exact_count(shop), "cash": 49_270}, note="原因不明")["id"]
    sheet = terminal(shop.manager).dialog("approve", day)
    assert all(text in sheet.text for text in ("730", "原因不明"))
    assert not any(
        text in desk.client.get(reverse("desk:approve", args=[day])).text for text in ("730", "50,000")
    )
    approve_difference(shop.owner, day_id=day)
    assert "オーナーさんがすでに承認しています" in sheet.submit().text
