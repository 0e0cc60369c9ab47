"""A cause's mend opens the right form, filled in, and the drawer then agrees."""

from urllib.parse import parse_qs, urlsplit

import pytest
from bs4 import BeautifulSoup
from django.urls import resolve, reverse

from ledger.models import Entry
from parlor.desk.mends import Mends
from tables.days.blind import set_count_settings
from tables.days.closing import close_day
from tables.days.diagnosis.ranking import SEARCHES
from tables.days.diagnosis.records import DayRecords
from tables.days.diagnosis.slips import Finding
from tables.days.diagnosis.wording import describe_finding
from tables.days.drawer import move_cash, move_to_safe
from tables.journal.rows import journal_rows
from tables.sales.paying import Payment
from tables.visits.departure import check_out
from tables.visits.funds import lend, top_up
from tests.support.pages import Dialog, words
from tests.support.scenes import SCORES, crew_in, exact_count, last_entry, later
from tests.support.till import Till
from tests.tables.days.drawers import count
from tests.tables.days.evening import Evening


def cause_titled(desk, counted, title):
    page = BeautifulSoup(desk.open("counted", counted.entry.id).text, "html.parser")
    return next(heading.parent for heading in page.select("#causes h3") if title in heading.text)


def mend(desk, cause, label, **typed):
    address = next(link["href"] for link in cause.select("[data-mends] a") if label in link.text)
    sheet = Dialog(desk, desk.client.get(address))
    filled = {
        name.removeprefix("fill-"): value for name, (value,) in parse_qs(urlsplit(address).query).items()
    }
    assert filled.items() <= sheet.values().items()
    sheet = sheet.submit(**typed)
    if "confirm" in (sheet.values() if not sheet.is_recorded else {}):
        sheet = sheet.submit()
    assert sheet.is_recorded, sheet.text


def agrees(shop, counted):
    books = exact_count(shop)
    return (books["cash"], books["tokens"]) == (counted.counted.cash, counted.counted.tokens)


@pytest.fixture
def manager(shop, terminal):
    return terminal(shop.manager)


@pytest.mark.parametrize(
    ("off", "title", "label", "typed"),
    [
        ({"cash": -847}, "買い物", "この内容で記録する", {"reason": "氷"}),
        ({"cash": -30_000}, "金庫への回収", "この内容で記録する", {}),
        ({"cash": -45_000}, "釣銭準備金の間違い", "釣銭準備金", {}),
        ({"cash": 1500, "cards": -5}, "追加購入", "佐藤", {}),
        ({"cards": -20}, "貸し", "佐藤", {}),
        ({"cards": -10, "baskets": 1}, "両替", "佐藤", {}),
        ({"cash": 1700}, "返済", "佐藤", {}),
        ({"cash": -2000}, "持ち出し", "店長", {}),
        ({"cash": -3300 + 1700, "cards": 11}, "精算の記録もれ", "佐藤", {}),
        ({"cards": 100}, "入庫", "この内容で記録する", {}),
        ({"cards": -4}, "破損", "この内容で記録する", {}),
    ],
)
def test_what_was_not_recorded_is_recorded_from_its_cause(shop, manager, off, title, label, typed):
    lend(shop.clerk, visit_id=shop.arrive("佐藤"), cash=1700)
    crew_in(shop, cash=2000)
    counted = count(shop, **off)
    with later(minutes=1):
        mend(manager, cause_titled(manager, counted, title), label, **typed)
    assert agrees(shop, counted)
    assert "記録する" not in " ".join(link.text for link in cause_titled(manager, counted, title).select("a"))


@pytest.mark.parametrize(
    ("record", "off", "title"),
    [
        (lambda shop, guest: move_cash(shop.clerk, amount=-1260, reason="氷"), {"cash": -360}, "打ち間違い"),
        (lambda shop, guest: move_to_safe(shop.clerk, amount=7000), {"cash": 14_000}, "取り違え"),
        (
            lambda shop, guest: top_up(shop.clerk, visit_id=guest, tokens={"card": 7}),
            {"cash": -4200, "cards": 14},
            "取り違え",
        ),
        (
            lambda shop, guest: check_out(shop.clerk.confirming(), visit_id=guest, tokens={"card": 21}),
            {"cash": 2700, "cards": -9},
            "打ち間違い",
        ),
    ],
)
def test_a_wrong_entry_is_reversed_and_entered_again(shop, manager, record, off, title):
    record(shop, shop.arrive("佐藤"))
    counted = count(shop, **off)
    mend(manager, cause_titled(manager, counted, title), "取り消す")
    cause = cause_titled(manager, counted, title)
    assert "を取り消す" not in words(cause.select_one("[data-mends]"))
    mend(manager, cause, "入れ直す")
    assert agrees(shop, counted)


def test_fees_in_another_form_open_the_correction_with_the_right_tokens(shop, manager):
    shop.finish(shop.start(shop.party()), {"card": 4}, scores=SCORES)
    counted = count(shop, 300, -1)
    mend(manager, cause_titled(manager, counted, "現金・カード違い"), "訂正")
    assert agrees(shop, counted)


def test_of_two_entries_that_are_alike_only_the_later_is_offered_for_reversal(shop, manager):
    for _twice in range(2):
        move_cash(shop.clerk, amount=-730, reason="氷")
    second, counted = last_entry(shop), count(shop, 730)
    cause = cause_titled(manager, counted, "二重入力")
    assert [link.text for link in cause.select("[data-mends] a")] == [f"#{second.number}を取り消す"]


def test_no_tokens_are_discarded_by_staff_and_a_closed_day_has_no_mends(shop, desk):
    counted = count(shop, cards=-4)
    assert not cause_titled(desk, counted, "破損").select("[data-mends]")
    close_day(shop.clerk, **{**exact_count(shop), "cash": 49_153})
    page = desk.open("counted", last_entry(shop).id).text
    assert "買い物" in page
    assert "data-mends" not in page


def test_the_terminals_totals_bring_their_causes_but_not_to_a_role_that_counts_blind(shop, desk):
    till = Till(shop)
    till.sold(Payment(), beer=2)
    close = reverse("desk:close", args=[count(shop, -1200, purpose="close").entry.id])

    def typed_total():
        return desk.client.post(
            close, {f"cashless-{till.card}": "1,200"}, headers={"Preview": "terminals"}
        ).text

    assert "記録は「現金」、実際は「クレジット」" in typed_total()
    assert "当てはまる原因は1つだけです" in typed_total()
    set_count_settings(shop.manager, blind="staff", tolerance=0)
    blind = typed_total()
    assert not any(part in blind for part in ("data-verdict", "causes", "variance", "1,200"))


@pytest.mark.parametrize("with_cards", [True, False])
@pytest.mark.slow
def test_every_slip_of_an_evening_has_words_and_its_mends_open(request, terminal, with_cards):
    shop = request.getfixturevalue("shop" if with_cards else "account_shop")
    evening, desk = Evening(shop, with_cards=with_cards), terminal(shop.manager)
    with later(hours=2):
        evening.till.rental(900)
        evening.till.rental(0, held=True)
        shop.start(shop.party("EFGH"), table=1)
        counted = count(shop, terminals={evening.card: 0, evening.qr: 0}, purpose="close")
        evidence = DayRecords(shop.day, counted).evidence(None, counted)
        samples = {
            (slip.cause, slip.effect.cash > 0, *(movement.kind for movement in slip.movements[:1])): slip
            for search in SEARCHES
            for slip in search(evidence)
            if slip.effect and slip.effect.only(evidence.units) == slip.effect
        }
        mender, mends = Mends(shop.manager.staff, counted, reverse("desk:count")), []
        for slip in samples.values():
            finding = Finding(slip.cause, slip.effect, (slip,))
            assert "%(" not in describe_finding(finding, evidence.prices.faces, {}).text
            mends += mender.for_finding(finding)
            for movement in slip.movements[:1]:
                row = journal_rows(shop.house, Entry.objects.filter(pk=movement.entry))[0]
                mends += mender.at_entry(slip, movement, row, "誤り")
        forms = {resolve(urlsplit(mend.address).path).view_name: mend.address for mend in mends}
        assert len(forms) > 15
        for address in forms.values():
            page = desk.client.get(address, follow=True)
            assert page.status_code == 200, address
            for name in parse_qs(urlsplit(address).query):
                assert not name.startswith("fill-") or f'name="{name[5:]}"' in page.text, address
