import pytest

from rules.outcome import Yakuman
from tables.games.gifts import pay_gift
from tables.members.credit import kept_for
from tables.members.merging import merge_members
from tables.members.register import MemberDetails, bar_member, edit_member, set_pairing
from tables.members.search import namesakes, scanned_member, search_members
from tables.models import Member, Pairing
from tables.sales.paying import settle_account
from tests.support.scenes import SCORES, legs, member_of, refused, reverse


def found(shop, query):
    return [member.name for member in search_members(shop.house, query)]


@pytest.mark.parametrize(
    "query",
    ["高橋", "髙橋太郎", "たかはし", "ﾀｶﾊｼ ﾀﾛｳ", "タカハシ　タ", "TAKA", "ｔａｋａ", "２", "002", "c-77"],
)
def test_search_ignores_kana_type_width_and_spaces(shop, query):
    shop.member("見本 花子", reading="みほん はなこ")
    shop.member("髙橋 太郎", reading="タカハシ タロウ", nickname="Taka", card_code="Ｃ－７７")
    assert found(shop, query) == ["髙橋 太郎"]


def test_search_takes_text_literally_and_stays_in_its_house(shop, account_shop):
    shop.member("見本")
    assert found(shop, "%") == found(shop, "_") == found(shop, "9" * 30) == found(account_shop, "見本") == []


def test_a_number_comes_first_and_then_the_latest_visitor(shop):
    shop.member("見本")
    shop.member("見本1号")
    shop.arrive("見本11号")
    assert found(shop, "1") == ["見本", "見本11号", "見本1号"]


def test_namesakes_are_found_and_a_card_has_one_holder(shop):
    shop.member("見本 太郎", card_code="77")
    shop.member("見本太郎")
    shop.member("見本 太郎丸")
    assert [member.number for member in namesakes(shop.house, "見本　太郎")] == [1, 2]
    with refused("card_taken", "見本 太郎"):
        shop.member("別人", card_code="７７")
    with refused("required"):
        shop.member("　")


def test_a_merge_brings_over_the_balance_the_bar_the_number_and_the_card(shop):
    kept, duplicate = shop.member("A"), shop.member("B", reading="びー", card_code="c9")
    settle_account(shop.clerk.confirming(), person_id=duplicate, amount=700)
    bar_member(shop.manager, member_id=duplicate, reason="暴言")
    with refused("needs_approval"):
        merge_members(shop.clerk, member_id=kept, duplicate_id=duplicate)
    merge_members(shop.manager, member_id=kept, duplicate_id=duplicate)
    assert legs(shop) == {"A": -700, "B": 700}
    assert found(shop, "") == found(shop, "2") == found(shop, "ビー") == ["A"]
    assert scanned_member(shop.house, "C9").bar_reason == "暴言"
    edit_member(shop.clerk, member_id=kept, details=MemberDetails("A", card_code="c9"))
    reverse(shop, "account_payment")
    assert legs(shop) == {"A": 700, "drawer": -700}


def test_two_who_are_both_here_are_not_merged(shop):
    one, other = map(member_of, shop.party("AB"))
    with refused("both_present"):
        merge_members(shop.manager, member_id=one, duplicate_id=other)


def test_a_merge_in_mid_game_leaves_nothing_on_the_duplicate(account_shop):
    shop, party = account_shop, account_shop.party()
    game, duplicate = shop.start(party), Member.objects.get(name="会員A")
    pay_gift(shop.clerk, game_id=game, yakuman=Yakuman(0))
    merge_members(shop.manager, member_id=shop.member("本人"), duplicate_id=duplicate.id)
    shop.finish(game, scores=SCORES)
    assert (shop.balance_of(party[0]), kept_for(shop.house, duplicate.account)) == (3200, 0)


def test_a_merge_keeps_people_apart_if_either_record_did(shop):
    kept, duplicate, other = (shop.member(name) for name in "ABC")
    set_pairing(shop.clerk, member_id=kept, other_id=other, wish="together")
    set_pairing(shop.clerk, member_id=duplicate, other_id=other, wish="apart")
    set_pairing(shop.clerk, member_id=duplicate, other_id=kept, wish="apart")
    merge_members(shop.manager, member_id=kept, duplicate_id=duplicate)
    pairing = Pairing.objects.get()
    assert ({pairing.first.name, pairing.second.name}, pairing.wish) == ({"A", "C"}, "apart")
