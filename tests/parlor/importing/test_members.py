import datetime

import pytest

from ledger.accounts import Kind, Ref
from ledger.models import Entry
from parlor.spreadsheets import limits
from tables.core.errors import BadInput, NeedsApproval
from tables.imports import members as importing
from tables.imports import openings
from tables.journal.reversals import reverse_entry
from tables.journal.undo import last_undoable
from tables.members.credit import kept_for
from tables.members.search import search_members
from tables.models import Member
from tables.prices.policies import Policies, set_policies
from tables.reports.figures import guest_visits
from tables.sales.paying import settle_account
from tables.visits.arrival import check_in
from tests.support.import_files import places, take, workbook
from tests.support.shop import Shop

CLEAN = "会員番号,氏名,生年月日,残高\n7,髙橋 花子,1990/4/1,12000\n120,ﾔﾏﾀﾞ,,-1500\n"
EXPECTED = [(7, "髙橋 花子", datetime.date(1990, 4, 1), 12000), (120, "ﾔﾏﾀﾞ", None, -1500)]
HEADER = ["会員番号", "氏名", "生年月日", "残高"]
ROWS = [[7, "髙橋 花子", datetime.date(1990, 4, 1), 11999.9999999999], [120.0, "ﾔﾏﾀﾞ", None, -1500]]
SAME_FILE = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Shift-JIS": CLEAN.replace("\n", "\r\n").encode("cp932"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles and totals": "会員名簿\n氏名,店長\n,,,\n"
    + CLEAN.replace("\n120", "\n\n120")
    + "合計,,,10500\n※ 4月末\n",
    "repeated header": CLEAN.replace("\n120", "\n会員番号,氏名,生年月日,残高\n120"),
    "English, reordered": "Opening Balance,Name,date_of_birth,Number\n"
    "1.2E+04,髙橋 花子,1-Apr-1990,7\n(1500),ﾔﾏﾀﾞ,-,120",
    "as typed": "No,会員Ｎｏ．,名前,誕生日,預り金（円）\n"
    '1,００７,髙橋　花子,平成2年4月1日,"¥12,000"\n2,120,ﾔﾏﾀﾞ,,▲１５００円',
    "name in two, debt apart": "番号,姓,名,生年月日,残高,未収金\n"
    "7,髙橋,花子,19900401,12000,\n120,ﾔﾏﾀﾞ,,,,1500",
    "workbook": workbook([["表紙"]], [["会員名簿"], [], HEADER, *ROWS]),
}


def register(shop):
    members = Member.objects.filter(house=shop.house).order_by("number")
    return [(m.number, m.name, m.born_on, kept_for(shop.house, m.account)) for m in members]


def refusal_of(shop, file):
    with pytest.raises(BadInput) as refusal:
        take(shop, "members", file)
    return refusal.value.code


@pytest.mark.parametrize("form", SAME_FILE)
def test_a_file_gives_the_same_members_however_it_was_saved(shop, form):
    assert take(shop, "members", SAME_FILE[form]).problems == []
    assert register(shop) == EXPECTED


def test_utf_8_that_would_also_pass_for_shift_jis_is_read_as_utf_8(shop):
    take(shop, "members", "name,balance\nA,▲15")
    assert register(shop) == [(1, "A", None, -15)]


def test_opening_balances_post_between_days_and_leave_the_drawer_alone(db, monkeypatch):
    monkeypatch.setattr(openings, "BALANCES_TO_AN_ENTRY", 1)
    shop = Shop()
    report = take(shop, "members", CLEAN)
    assert (report.added, report.kept, report.owed) == (2, 12000, 1500)
    assert (shop.held(Ref(Kind.OPENING)), shop.held(Ref(Kind.DRAWER))) == (10500, 0)
    assert shop.faults() == []


def test_numbers_are_kept_and_later_ones_follow_them(shop):
    take(shop, "members", "number,name,reading\n,A,\n50,B,ビー\n")
    shop.member("C")
    assert [row[:2] for row in register(shop)] == [(50, "B"), (51, "A"), (52, "C")]
    assert search_members(shop.house, "びー").get().name == "B"


@pytest.mark.parametrize("file", [CLEAN, "氏名,残高\n髙橋,500\n山田,0\n"])
def test_a_file_adds_nothing_again_even_if_saved_anew_after_money_has_moved(shop, file):
    take(shop, "members", file)
    settle_account(shop.clerk, person_id=Member.objects.order_by("number")[0].id, amount=-100)
    before = register(shop), Entry.objects.count()
    for again in (file, file.encode("cp932")):
        report = take(shop, "members", again)
        assert (report.problems, report.is_stored) == ([], False)
    assert (register(shop), Entry.objects.count()) == before


def test_a_longer_file_adds_only_its_new_rows(shop):
    take(shop, "members", CLEAN)
    report = take(shop, "members", CLEAN + "121,新規,,300\n")
    assert (report.added, report.known, report.kept) == (1, 2, 300)


def test_a_member_added_by_hand_gets_an_opening_balance_once(shop):
    shop.member("山田")
    take(shop, "members", "number,name,balance\n1,山田,800")
    assert places(take(shop, "members", "number,name,balance\n1,山田,900")) == [(2, "balance")]
    assert register(shop) == [(1, "山田", None, 800)]


def test_each_bad_row_is_named_and_nothing_is_stored(shop):
    shop.member("先客", card_code="C1")
    rows = [
        *("2,良い,,,", "3,,,,", "x,A,,,", "4,B,04/01/1990,,", "5,C,,1.5,", "2,D,,,", "1,別人,,,"),
        *("6,E,2999/1/1,,", "7,F,,,C1", "8,G,,1,000,x", "9,H,,#REF!,", "10,I,,,4.90123E+12"),
    ]
    report = take(shop, "members", "\n".join(["number,name,born,balance,card", *rows]))
    titles = ["name", "number", "born", "balance", "number", "number", "born", "card", "", "balance", "card"]
    assert places(report) == list(enumerate(titles, 3))
    assert len(register(shop)) == 1


def test_two_rows_alike_without_numbers_are_not_guessed_at(shop):
    assert places(take(shop, "members", "name,phone\n山田,1\n山田,2\n山田,1")) == [(4, "name")]


def test_a_dry_run_stores_nothing_and_names_the_columns_that_it_does_not_read(shop):
    steps = []
    report = take(
        shop, "members", "氏名,職業\nA,会社員", dry_run=True, progress=lambda *step: steps.append(step)
    )
    assert (report.added, register(shop), steps) == (1, [], [(1, 1)])
    assert "職業" in report.notices[0]


def test_a_phone_number_gets_back_the_zero_that_excel_dropped(shop):
    take(shop, "members", workbook([["name", "tel"], ["A", 9012345678]]))
    assert Member.objects.get().phone == "09012345678"


def test_staff_cannot_import(shop):
    with pytest.raises(NeedsApproval):
        importing.import_members(shop.clerk, rows=[importing.MemberRow(2, "A")], digest="")


UNREADABLE = {
    "no_header": ["\n", "a,b\n1,2"],
    "empty_file": [""],
    "no_rows": ["氏名\n\n"],
    "doubled_title": ["氏名,残高,残高\nA,1,2"],
    "bad_csv": ['氏名,メモ\nA,"open\nB,\n'],
    "unreadable": [bytes(range(256)), CLEAN.encode("utf-16")[:-1], workbook([HEADER])[:900]],
    "unsaved_formula": [workbook([["氏名", "残高"], ["A", "=1+1"]])],
}


@pytest.mark.parametrize("code", UNREADABLE)
def test_a_file_that_cannot_be_read_says_why(shop, code):
    assert {refusal_of(shop, file) for file in UNREADABLE[code]} == {code}


def test_the_row_limit_is_exact_in_both_kinds_of_file(shop, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    for fits, over in (
        (CLEAN, CLEAN + "9,A"),
        (workbook([HEADER, *ROWS]), workbook([HEADER, *ROWS, [9, "A"]])),
    ):
        assert take(shop, "members", fits, dry_run=True).added == 2
        assert refusal_of(shop, over) == "too_many_rows"


def test_a_file_with_too_many_balances_is_refused_at_the_row_where_it_must_be_split(shop):
    rows = "".join(f"客{at},{(-1) ** at}\n" for at in range(openings.MOST_BALANCES + 2))
    with pytest.raises(BadInput, match=r"10,000.*10004") as refusal:
        take(shop, "members", f"氏名,残高\n甲,0\n乙,\n{rows}")
    assert (refusal.value.code, register(shop)) == ("too_many_balances", [])


def test_a_file_over_the_size_limit_is_refused(shop):
    assert refusal_of(shop, b"name\n" + b"a" * limits.MAX_BYTES) == "file_too_large"


def test_wrong_opening_balances_are_reversed_between_days_and_imported_again(db):
    shop = Shop()
    take(shop, "members", CLEAN.replace("12000", "120000"))
    assert last_undoable(shop.manager.staff) is last_undoable(shop.owner.staff) is None

    reverse_entry(shop.manager, entry_id=Entry.objects.get(kind="opening").id, reason="桁の誤り")
    assert [row[3] for row in register(shop)] == [0, 0]

    assert take(shop, "members", CLEAN).problems == []
    assert (register(shop), shop.faults()) == (EXPECTED, [])


def test_an_imported_member_is_no_new_guest_and_gets_no_newcomers_free_game(shop):
    take(shop, "members", "name\n常連")
    set_policies(shop.manager, policies=Policies(first_game="new_member"))
    regular = check_in(shop.clerk, member_id=Member.objects.get().id, rates=["ten5"])["id"]
    result = shop.finish(shop.start([regular, *shop.party("BCD")]), top=0)
    assert result["discounts"] == [0, 300, 300, 300]
    assert shop.report()["new_visitors"] == guest_visits([shop.day.id]).filter(is_new=True).count() == 3


@pytest.mark.parametrize(
    "titles",
    ["住所,緊急連絡先,緊急連絡先の電話番号", "Address,Emergency contact,Emergency contact's phone"],
)
def test_an_address_and_an_emergency_contact_are_read_under_the_exports_titles(shop, titles):
    take(shop, "members", f"氏名,連絡先,{titles}\n田中,000-1111,見本町1-2,長女,000-2222")

    stored = Member.objects.values_list("phone", "address", "emergency_name", "emergency_phone").get()
    assert stored == ("000-1111", "見本町1-2", "長女", "000-2222")
