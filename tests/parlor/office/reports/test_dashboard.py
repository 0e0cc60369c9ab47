from datetime import date

import pytest
from bs4 import BeautifulSoup
from pyrage.x25519 import Identity

from parlor.backups import recovery_key, second_folder
from parlor.backups.recoveries import note_recovery
from tables.days.approvals import approve_difference
from tables.days.blind import set_count_settings
from tables.days.closing import close_day
from tables.days.drawer import move_to_safe
from tables.goods.stock import keep_goods_stock, receive_goods
from tables.models import Day
from tables.reports.targets import Targets, set_sales_targets, targets_of
from tables.writing.blind_counts import Blind
from tests.parlor.office.reports.conftest import no_stakes_shop
from tests.support.pages import words
from tests.support.till import Till
from tests.support.trading import APRIL, at

AWAITED = "承認待ち"
NO_BACKUP = "バックアップが2日以上できていません。"


def test_a_close_is_listed_until_its_difference_is_approved(trader, sign_in):
    with at(1, 12):
        set_count_settings(trader.owner, blind=Blind.NOBODY, tolerance=500)
        trader.open()
        close_day(trader.clerk, day_id=trader.day.id, cash=47_000, note="原因不明")
    office, day = sign_in(trader.owner), Day.objects.get(house=trader.house, number=2)
    assert AWAITED in office.get("/office/").text

    approve_difference(trader.owner, day_id=day.id)
    assert AWAITED not in office.get("/office/").text


def test_missed_backups_are_shown_even_to_a_manager_who_counts_blind(trader, office):
    with at(1, 12):
        assert NO_BACKUP in office.get("/office/").text
        set_count_settings(trader.owner, blind=Blind.MANAGERS)
        assert NO_BACKUP in office.get("/office/").text


def test_part_of_a_day_gets_no_percentage_against_a_whole_one(trader, office):
    with at(7, 9):
        trader.open()
    with at(7, 10):
        assert "−100%" not in office.get("/office/").text
    with at(7, 21):
        assert "−100%" in office.get("/office/").text


def test_a_period_before_the_house_opened_is_not_shown_as_zeros(trader, office):
    def compared(date):
        return {
            one.is_compared
            for one in office.get("/office/", {"first": date}, follow=True).context["breakdowns"]
        }

    assert (compared("2026-04-01"), compared("2026-04-02")) == ({False}, {True})


def test_a_drawer_below_zero_is_flagged(shop, sign_in):
    move_to_safe(shop.manager.confirming(), amount=300_000)

    assert "250,000円のマイナス" in sign_in(shop.manager).get("/office/").text


def test_a_day_dated_a_year_ahead_does_not_hide_this_month(trader, office):
    with trader.trading(365):
        pass
    with at(2, 12):
        assert office.get("/office/").context["month"] == APRIL


def shown(client, selector, page="/office/"):
    return [words(one) for one in BeautifulSoup(client.get(page).text, "html.parser").select(selector)]


def test_sales_are_measured_against_the_targets_that_a_manager_types(trader, office):
    office.post("/office/reports/targets/", {"weekday": "２，０００", "month": "1,300"})

    assert targets_of(trader.house) == Targets(2000, None, 1300)
    assert shown(office, ".progress") == ["目標 2,000円 65% あと 700円", "目標 1,300円 100% 目標達成"]
    bars = office.get("/office/").context["bars"]
    assert [(bar.sales, bar.height, bar.target_height) for bar in bars[-2:]] == [
        (None, 0, 100),
        (1300, 65, 100),
    ]

    set_sales_targets(trader.manager, weekday=0)
    assert shown(office, ".progress") == []


@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        (Targets(100, 300), (100, 300, 300, 21 * 100 + 9 * 300)),
        (Targets(100), (100, 100, 100, 3000)),
        (Targets(month=9000), (300, 300, 300, 9000)),
        (Targets(weekend=300), (None, 300, 300, 2700)),
        (Targets(), (None, None, None, None)),
    ],
)
def test_a_target_left_out_follows_from_the_others(targets, expected):
    wednesday, saturday, holiday = (date(2026, 4, day) for day in (1, 4, 29))

    assert (*map(targets.for_date, (wednesday, saturday, holiday)), targets.for_month(wednesday)) == expected


def test_nothing_is_compared_with_a_usual_of_zero(trader, office):
    """A week ago the house was open at half past six, but its only game ended at eight."""
    trader.begin(7)
    with at(7, 18.5):
        assert shown(office, "#usual") == ["いつもの1日 1,300円"]
    with at(7, 21):
        assert shown(office, "#usual") == ["−100% いつもの同時刻 1,300円"]


def test_a_weekday_that_never_had_sales_is_not_compared(trader, office):
    with trader.trading(1):
        pass
    trader.begin(8)
    with at(8, 21):
        assert [tile for tile in shown(office, ".tiles a, #usual") if "いつも" in tile] == [
            "来客数 4 いつもの1日 4"
        ]


def test_low_goods_are_named_also_to_a_manager_who_counts_blind(shop, sign_in):
    till, office = Till(shop), sign_in(shop.manager)
    keep_goods_stock(shop.manager, item_id=till.menu["beer"], low_at=2, counted=3)
    assert shown(office, ".alerts li") == []

    till.sold(beer=1)
    move_to_safe(shop.manager.confirming(), amount=300_000)
    assert len(shown(office, ".alerts li")) == 2
    set_count_settings(shop.owner, blind=Blind.MANAGERS)
    assert shown(office, ".alerts li") == ["商品の在庫が少なくなっています ビール 残り2"]
    assert "250,000" not in "".join(shown(office, "main"))

    receive_goods(shop.clerk, item_id=till.menu["beer"], quantity=1)
    assert shown(office, ".alerts li") == []


@pytest.mark.parametrize(
    "restore", [note_recovery, lambda: recovery_key.confirm(Identity.generate().to_public())]
)
def test_a_restore_that_brought_no_second_folder_is_flagged_until_one_is_chosen(shop, sign_in, restore):
    office, missing = sign_in(shop.owner), "バックアップのコピーの保存先が未設定"
    assert missing not in office.get("/office/").text
    restore()
    assert missing in office.get("/office/").text
    second_folder.choose_folder("")
    assert missing not in office.get("/office/").text


@pytest.mark.parametrize(("kind", "tiles"), [("free-play", 4), ("salon", 4), ("rental", 3)])
def test_the_office_fits_the_kind_of_shop(db, sign_in, kind, tiles):
    office = sign_in(no_stakes_shop(kind).open().owner)
    names = (
        "",
        "reports/",
        "reports/analysis/",
        "reports/month/",
        "prices/",
        "prices/discounts/",
        "settings/",
        "settings/imports/",
        "reports/balances/",
        "reports/accounting/names/",
    )
    text = " ".join(shown(office, "body", f"/office/{name}")[0] for name in names)

    assert len(shown(office, ".tiles a")) == tiles
    assert [word in text for word in ("役満賞", "アウト", "貸付", "トップ賞", "お預かり")] == [
        kind == "free-play"
    ] * 5
