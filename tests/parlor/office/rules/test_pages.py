import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from rules.presets import preset_text
from tables.houses.profiles import house_rates
from tables.models import RuleSet, RuleVersion
from tests.support.shop import CARDS

HOUSE_A = preset_text(CARDS)


@pytest.fixture
def manager(client, shop):
    client.force_login(shop.manager.staff.user)
    return client


@pytest.fixture
def rule_set(shop):
    return RuleSet.objects.select_related("current").get(house=shop.house)


def address(name, *args):
    return reverse(f"office:{name}", args=args)


def send(client, opened, typed, do="save", headers=None, **more):
    """Post the editor as it was `opened`."""
    page = opened.context
    data = {
        "base": page["rules"].base_text,
        "based_on": page["based_on"].id if page["based_on"] else "",
        "do": do,
    }
    return client.post(
        page["address"], {**data, **{f"r-{k}": v for k, v in typed.items()}, **more}, headers=headers
    )


def upload(client, content, *args):
    return client.post(address("rules-import", *args), {"file": SimpleUploadedFile("rules.toml", content)})


def test_saving_makes_one_version_and_the_history_says_who_changed_what(manager, shop, rule_set):
    opened = manager.get(address("rules-edit", rule_set.id))
    for _twice in range(2):
        assert send(manager, opened, {"rates.1.game_fee": "４５０"}, key="k").status_code == 302
    assert rule_set.versions.count() == 2
    assert house_rates(shop.house)["ten5"].rate.game_fee == 450
    history = manager.get(address("rules-history", rule_set.id)).text
    assert all(words in history for words in ("第2版", "店長", "点5 · ゲーム代", "450"))


def test_a_faulty_draft_opens_at_its_fault_and_keeps_what_was_typed_elsewhere(manager, rule_set):
    opened = manager.get(address("rules-edit", rule_set.id))
    refused = send(manager, opened, {"name": "改定案", "rates.2.uma:4p1": "1,600"})
    assert refused.context["section"].title == "点ピン"
    assert all(words in refused.text for words in ("合計+100", 'value="1,600"', 'value="改定案"'))
    assert rule_set.versions.count() == 1


def test_the_second_of_two_editors_sees_the_first_s_changes_and_keeps_both(manager, shop, rule_set):
    opened = manager.get(address("rules-edit", rule_set.id))
    send(manager, opened, {"rates.0.chip": "60", "rates.1.game_fee": "350"})
    overtaken = send(manager, opened, {"rates.1.game_fee": "400"})
    assert rule_set.versions.count() == 2
    assert [(change.before, change.after) for change in overtaken.context["changes"]] == [("350", "400")]
    assert "点3 · ご祝儀1枚の金額" in overtaken.text
    send(manager, overtaken, {})
    rates = house_rates(shop.house)
    assert (rates["ten3"].rate.chip, rates["ten5"].rate.game_fee) == (60, 400)


def test_two_edits_that_cannot_both_hold_leave_the_draft_and_say_so(manager, rule_set):
    opened = manager.get(address("rules-edit", rule_set.id))
    send(manager, opened, {"return_score": "25000"})
    overtaken = send(manager, opened, {"start_score": "28000"})
    assert "両立しない" in overtaken.text
    assert overtaken.context["rules"].profile.start_score == 28000


def test_the_example_follows_the_draft_and_a_stake_brings_the_legal_notice(manager):
    opened = manager.get(address("rules-new"), {"preset": "no-rate"})
    no_rate, gift, staked = (
        send(manager, opened, typed, "", {"Preview": "1"}, section="rates.0").text
        for typed in ({}, {"rates.0.yakuman.house": "500"}, {"rates.0.per_1000": "50"})
    )
    assert ["data-legal-notice" in page for page in (no_rate, gift, staked)] == [False, True, True]
    # Second place on 28,500: (−1.5 + 10) × 50, less the fee of 400.
    assert "<strong>+25円</strong>" in staked


def test_a_copy_gets_rate_ids_of_its_own(manager, shop, rule_set):
    send(manager, manager.get(address("rules-new"), {"copy": rule_set.id}), {"name": "平日用"})
    assert list(house_rates(shop.house)) == ["ten3", "ten5", "pin", "ten3-2", "ten5-2", "pin-2"]


def test_retiring_a_rate_that_guests_have_accepted_asks_first(manager, shop, rule_set):
    shop.arrive("会員A", ["ten3"])
    opened = manager.get(address("rules-edit", rule_set.id))
    assert "会員A" in send(manager, opened, {"rates:rows": "1,2"}).text
    assert "ten3" in house_rates(shop.house)
    send(manager, opened, {"rates:rows": "1,2"}, confirm="1")
    assert "ten3" not in house_rates(shop.house)
    assert manager.get(reverse("desk:board")).status_code == 200


def test_what_if_shows_the_change_and_saves_nothing(manager, shop, rule_set):
    shop.finish(shop.start(shop.party()), scores=[42300, 28500, 18400, 10800])
    opened = manager.get(address("rules-edit", rule_set.id))
    page = send(manager, opened, {"rates.1.game_fee": "420"}, "what-if")
    assert "+480" in page.text
    assert rule_set.versions.count() == 1
    backwards = send(
        manager, opened, {}, "what-if", **{"period-first": "2030/1/2", "period-last": "2030/1/1"}
    )
    assert "終了日が開始日より前" in backwards.text


def test_a_file_saved_on_windows_is_imported_and_exported_with_its_comments(manager, rule_set):
    text = HOUSE_A.replace("top_fee = 300", "top_fee = 200 # from April")
    send(manager, upload(manager, text.replace("\n", "\r\n").encode("utf-8-sig"), rule_set.id), {})
    rule_set.refresh_from_db()
    assert manager.get(address("rules-export", rule_set.current_id)).text == text


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("players = 4", "players = = 4", "5行目"),
        ("top_fee = 300", "top_fe = 300", "「top_fee」の誤り"),
        ("[600, 300,", "[700, 300,", "rates.ten3.uma"),
        ("{ down_to = -10000, last_pays = 1500 }", "{ last_pays = 1500 }", "rates.ten3.below_zero[1]"),
        ("basket = 1 }", "bowl = 1 }", "rates.pin.deposit.tokens.bowl"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place_and_kept_for_mending(manager, old, new, words):
    refused = upload(manager, HOUSE_A.replace(old, new).encode())
    assert words in refused.text
    assert new in refused.context["form"]["text"].value()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"#" * (256 * 1024 + 1), "256 KBまでです"),
        ('name = "東風"'.encode("cp932"), "UTF-8"),
        (b"", "ファイルを選ぶか"),
    ],
    ids=["too large", "Shift-JIS", "empty"],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(manager, content, words):
    assert words in upload(manager, content).context["form"].errors["file"][0]


def test_staff_may_print_but_not_edit_and_another_house_may_do_neither(client, shop, account_shop, rule_set):
    editing = [address(f"rules-{page}", rule_set.id) for page in ("edit", "history", "import", "retire")]
    editing.append(address("rules-export", rule_set.current_id))
    sheet = address("print-rules", rule_set.id)
    client.force_login(shop.clerk.staff.user)
    assert {client.post(url).status_code for url in [*editing, address("rules-new")]} == {403}
    printing = [address("rules"), sheet, address("print-prices"), address("print-payouts", "pin")]
    assert {client.get(url).status_code for url in printing} == {200}
    client.force_login(account_shop.owner.staff.user)
    copy = f"{address('rules-new')}?copy={rule_set.id}"
    assert {client.get(url).status_code for url in [*editing, sheet, copy]} == {404}
    assert RuleVersion.objects.filter(house=shop.house).count() == 1


def test_a_retired_profile_keeps_its_history_and_comes_back_as_a_copy(manager, shop, rule_set):
    send(manager, manager.get(address("rules-new"), {"preset": "no-rate"}), {})
    manager.post(address("rules-retire", rule_set.id), headers={"HX-Request": "true"})
    assert list(house_rates(shop.house)) == ["no-rate"]
    assert address("rules-history", rule_set.id) in manager.get(address("rules")).text
    send(manager, manager.get(address("rules-new"), {"copy": rule_set.id}), {})
    assert list(house_rates(shop.house)) == ["no-rate", "ten3", "ten5", "pin"]


def test_an_earlier_version_can_be_made_current_again(manager, shop, rule_set):
    edit = address("rules-edit", rule_set.id)
    send(manager, manager.get(edit), {"rates.1.game_fee": "450"})
    send(manager, manager.get(edit, {"from": rule_set.current_id}), {})
    assert (rule_set.versions.count(), house_rates(shop.house)["ten5"].rate.game_fee) == (3, 300)
