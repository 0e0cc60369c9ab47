"""Importing members again, after the register or the file has changed."""

import pytest
from django.apps import apps
from django.db import connection

from ledger.models import Account, Entry, Leg
from tables.core.errors import Conflict
from tables.imports.matching import Answers
from tables.imports.member_rows import MemberRow
from tables.imports.members import import_members
from tables.imports.memory import digest
from tables.journal.reversals import reverse_entry
from tables.members.merging import merge_members
from tables.models import ImportedRow, Member
from tables.sales.paying import settle_account
from tests.support.import_files import anonymise, as_by_0_1_0, balances, edit, member, places, take

FILE = "氏名,残高\n佐藤一郎,5000\n鈴木花子,8000\n"
NUMBERED = "会員番号,氏名,残高\n1,佐藤一郎,5000\n2,鈴木花子,8000\n"
LONGER = FILE + "田中次郎,300\n"


def asked(report):
    assert report.problems == []
    return {each.row.line: [member.number for member in each.candidates] for each in report.unanswered}


def reverse_openings(shop):
    for entry in Entry.objects.filter(kind="opening", reversal=None):
        reverse_entry(shop.manager, entry_id=entry.id, reason="誤り")


@pytest.mark.parametrize(("file", "more"), [(FILE, "田中次郎,300\n"), (NUMBERED, "3,田中次郎,300\n")])
def test_members_who_were_edited_or_anonymised_do_not_come_back(shop, file, more):
    take(shop, "members", file)
    edit(shop, 1, "佐藤一郎", phone="090-1111-2222")
    anonymise(shop, 2)

    report = take(shop, "members", file + more)

    assert (report.is_stored, report.added, report.known, report.kept) == (True, 1, 2, 300)
    assert balances(shop) == {1: 5000, 2: 8000, 3: 300}
    assert report.notices[0].endswith(": 3")
    stored = str([list(model._default_manager.values_list()) for model in apps.get_models()])
    assert "鈴木" not in stored
    assert digest(shop.house.id, "鈴木花子") not in stored
    assert digest(shop.house.id, "鈴木花子", "", None) not in stored


@pytest.mark.parametrize("file", [FILE, NUMBERED])
def test_a_renamed_or_merged_member_is_still_the_rows(shop, file):
    take(shop, "members", file)
    edit(shop, 2, "高橋花子")
    merge_members(shop.manager, member_id=shop.member("さとう"), duplicate_id=member(1).id)

    report = take(shop, "members", file + "\n")

    assert (asked(report), report.known, report.changes_anything) == ({}, 2, False)


def test_under_another_secret_key_only_an_anonymised_members_row_is_asked_about(shop, settings):
    take(shop, "members", FILE)
    edit(shop, 1, "佐藤 壱郎")
    anonymise(shop, 2)
    settings.SECRET_KEY = "a new PC"

    assert not take(shop, "members", FILE).added
    assert not take(shop, "members", NUMBERED).changes_anything
    assert asked(take(shop, "members", LONGER))[3] == [2]
    take(shop, "members", LONGER, answers=Answers({3: "same", 4: "new"}))
    assert balances(shop) == {1: 5000, 2: 8000, 3: 300}
    assert asked(take(shop, "members", LONGER + "\n")) == {}


@pytest.mark.parametrize("file", [FILE, "氏名\n佐藤一郎\n鈴木花子\n", NUMBERED])
def test_the_very_file_that_version_0_1_0_imported_adds_nothing(shop, file):
    take(shop, "members", file)
    edit(shop, 1, "佐藤一郎", phone="090-1111-2222")
    anonymise(shop, 2)
    as_by_0_1_0()

    report = take(shop, "members", file)

    assert (asked(report), report.known, report.changes_anything) == ({}, 2, False)


def test_members_imported_by_version_0_1_0_are_asked_about_once(shop):
    take(shop, "members", FILE)
    edit(shop, 1, "佐藤一郎", phone="090-1111-2222")
    anonymise(shop, 2)
    as_by_0_1_0()

    assert asked(take(shop, "members", LONGER)) == {2: [1], 3: [2]}
    assert balances(shop) == {1: 5000, 2: 8000}
    take(shop, "members", LONGER, answers=Answers(rest="same"))
    assert take(shop, "members", LONGER + "山田,1\n").added == 1
    assert balances(shop) == {1: 5000, 2: 8000, 3: 300, 4: 1}


def test_a_row_with_no_balance_is_traced_by_its_neighbours(shop):
    take(shop, "members", "氏名\n青木\n馬場\n千葉\n土井\n")
    anonymise(shop, 2)
    edit(shop, 3, "遠藤")
    as_by_0_1_0()

    assert asked(take(shop, "members", "氏名\n青木\n馬場\n千葉\n土井\n新人\n")) == {3: [2], 4: [3]}


@pytest.mark.parametrize("row", ["氏名,残高\n佐藤 一郎,5000", "会員番号,氏名,残高\n2,佐藤 一郎,5000"])
@pytest.mark.parametrize(("answer", "expected"), [("same", {1: 5000}), ("new", {1: 0, 2: 5000})])
def test_a_namesake_is_asked_about_and_the_answer_is_remembered(shop, row, answer, expected):
    shop.member("佐藤一郎")
    report = take(shop, "members", row)
    assert (asked(report), report.is_stored, balances(shop)) == ({2: [1]}, False, {1: 0})

    assert take(shop, "members", row, answers=Answers({2: answer})).is_stored
    again = take(shop, "members", row + "\n")

    assert (asked(again), again.changes_anything, balances(shop)) == ({}, False, expected)


def test_among_several_namesakes_the_answer_must_name_one(shop):
    shop.member("佐藤一郎"), shop.member("佐藤一郎"), shop.member("別人")
    for answer in ("same", "3"):
        assert asked(take(shop, "members", FILE, answers=Answers({2: answer}))) == {2: [1, 2]}
    with pytest.raises(Conflict):
        import_members(shop.manager, rows=[MemberRow(2, "佐藤一郎")], digest="")
    take(shop, "members", FILE, answers=Answers({2: "2"}))
    assert balances(shop) == {1: 0, 2: 5000, 3: 0, 4: 8000}


def test_namesakes_whom_one_file_lists_by_number_are_two_people(shop):
    take(shop, "members", NUMBERED)
    assert take(shop, "members", NUMBERED + "3,佐藤一郎,5000\n").is_stored


@pytest.mark.parametrize(
    "mended",
    [
        "氏名,残高\n佐藤一朗,5000\n鈴木花子,8000\n",
        "氏名,電話,残高\n佐藤一郎,090-1111-2222,5000\n鈴木花子,,8000\n",
        "会員番号,氏名,残高\n101,佐藤一郎,5000\n",
    ],
    ids=["spelling", "phone", "number"],
)
def test_a_row_that_was_mended_in_the_file_is_asked_about(shop, mended):
    take(shop, "members", FILE)
    assert asked(take(shop, "members", mended)) == {2: [1]}


def test_someone_elses_row_is_not_passed_over_for_an_anonymised_members_number(shop):
    shop.member("鈴木花子")
    anonymise(shop, 1)

    assert places(take(shop, "members", NUMBERED)) == [(2, "会員番号")]
    assert take(shop, "members", "会員番号,氏名,残高\n1,鈴木花子,8000\n2,佐藤一郎,5000").added == 1
    assert balances(shop) == {1: 0, 2: 5000}


@pytest.mark.parametrize("file", [FILE, NUMBERED])
def test_the_same_file_posts_reversed_balances_again_and_only_once(shop, file):
    take(shop, "members", file)
    anonymise(shop, 2)
    for _round in range(2):
        reverse_openings(shop)
        assert balances(shop) == {1: 0, 2: 0}
        assert take(shop, "members", file).kept == 13000
        assert not take(shop, "members", file).is_stored
        assert (balances(shop), shop.faults()) == ({1: 5000, 2: 8000}, [])


def test_reversed_balances_return_to_the_member_who_was_kept_in_a_merge(shop):
    take(shop, "members", FILE)
    merge_members(shop.manager, member_id=member(1).id, duplicate_id=member(2).id)
    assert not take(shop, "members", FILE).changes_anything
    reverse_openings(shop)

    assert take(shop, "members", FILE).is_stored
    again = take(shop, "members", FILE)
    assert (again.problems, again.is_stored, balances(shop)) == ([], False, {1: 13000, 2: 0})


def test_a_reversed_balance_is_posted_although_the_account_now_holds_as_much(shop):
    take(shop, "members", FILE)
    reverse_openings(shop)
    settle_account(shop.clerk.confirming(), person_id=member(1).id, amount=5000)
    paid_in = balances(shop)[1]

    take(shop, "members", FILE)

    assert (abs(paid_in), balances(shop)[1]) == (5000, paid_in + 5000)


def test_the_wrong_file_cannot_be_posted_on_top_of_the_mended_one(shop):
    take(shop, "members", FILE)
    reverse_openings(shop)
    take(shop, "members", FILE.replace("5000", "500"))

    assert places(take(shop, "members", FILE)) == [(2, "残高")]
    assert balances(shop) == {1: 500, 2: 8000}


def test_nothing_is_stored_but_what_the_preview_showed(shop):
    take(shop, "members", FILE)
    preview = take(shop, "members", LONGER, dry_run=True)
    reverse_openings(shop)

    changed = take(shop, "members", LONGER, shown=preview.mark)

    assert (preview.kept, changed.kept, changed.is_stored) == (300, 13300, False)
    assert take(shop, "members", LONGER, shown=changed.mark).is_stored


@pytest.mark.parametrize("before", [ImportedRow, Member, Account, Leg])
def test_an_import_that_lands_between_the_reads_of_another_is_not_doubled(shop, before):
    landed = []

    def land_the_other(execute, sql, params, many, context):
        if not landed and f'FROM "{before._meta.db_table}"' in sql:
            landed.append(True)
            take(shop, "members", NUMBERED)
        return execute(sql, params, many, context)

    with connection.execute_wrapper(land_the_other):
        report = take(shop, "members", NUMBERED)

    assert (landed, report.problems, balances(shop)) == ([True], [], {1: 5000, 2: 8000})
