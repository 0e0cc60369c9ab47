"""Names on rentals, bills and sealed receipts."""

import pytest
from django.utils import translation

from ledger.models import Entry
from tables.models import Item, Receipt, Rental, Renter, Tab
from tables.privacy.contacts import erase_rental_names
from tables.privacy.mentions import erase_mention, look_for_mentions, waiting_mentions
from tables.rentals.billing import describe_length, renter_name
from tables.rentals.people import correct_renter
from tables.rentals.running import end_rental, reopen_rental
from tables.sales.receipts import contents_of, draft_for, is_superseded, issue_receipt
from tables.sales.refunds import refund_sale
from tests.support.rentals import BY_PERSON, at, refused, rent
from tests.support.scenes import next_day
from tests.support.till import Till


def name(shop, rental, number, name, price_class=""):
    renter = Renter.objects.get(rental=rental, number=number).id
    correct_renter(shop.clerk, rental_id=rental, renter_id=renter, name=name, price_class=price_class)


def stored():
    return str([list(model.objects.values()) for model in (Rental, Renter, Tab, Item, Receipt, Entry)])


def labels(number=1):
    return [line.sold.label for line in contents_of(Receipt.objects.get(number=number)).lines]


def end_as_first_released(shop, rental):
    """Version 0.1.0 wrote each person's name and time into their line."""
    tab = end_rental(shop.clerk, rental_id=rental)["tab"]
    for item in Item.objects.filter(tab=tab, cancelled_at=None):
        renter = Renter.objects.get(rental=rental, number=item.person)
        words = ["セット", renter_name(renter), renter.price_class, describe_length(item.minutes)]
        Item.objects.filter(pk=item.pk).update(label=" ".join(filter(None, words)), person=0, minutes=None)
    return tab


@pytest.fixture
def rental(shop):
    """Walk-ins who were charged each for their own time, paid and took a receipt."""
    till, rental = Till(shop), rent(shop, terms=BY_PERSON, people=3, name="秘密会")
    name(shop, rental, 1, "秘密 旧名")
    name(shop, rental, 2, "内緒 花子", "学生")
    with at(60), translation.override("ja"):
        end_as_first_released(shop, rental)
        reopen_rental(shop.clerk, rental_id=rental)
        name(shop, rental, 1, "秘密 太郎")
    with at(90):
        tab = end_as_first_released(shop, rental)
        till.pay(tab)
        till.receipt(tab_id=tab, addressee="秘密")
    return rental


def test_every_name_goes_after_the_close_and_every_figure_stays(shop, rental):
    before = contents_of(Receipt.objects.get())
    next_day(shop)

    erase_rental_names(shop.manager, rental_id=rental)

    after = contents_of(Receipt.objects.get())
    assert "秘密" not in stored()
    assert "内緒" not in stored()
    assert labels() == [f"セット Person {who} 1 h 30 min" for who in ("1", "2 学生", "3")]
    assert [line.amount for line in after.lines] == [600, 450, 600]
    assert after.model_dump(exclude={"lines", "salt"}) == before.model_dump(exclude={"lines", "salt"})
    assert after.salt != before.salt
    assert (draft_for(Tab.objects.get()).lines, is_superseded(Receipt.objects.get())) == ([], False)
    assert shop.faults() == []


def test_one_person_is_erased_and_a_later_refund_still_matches_the_receipt(shop, rental):
    look_for_mentions(shop.manager, name="内緒 花子")
    for _mention in waiting_mentions(shop.house):
        if found := waiting_mentions(shop.house):
            erase_mention(shop.manager, mention_id=found[0].mention.id)
    assert waiting_mentions(shop.house) == []
    tab = Tab.objects.get().id
    refund_sale(shop.manager, tab_id=tab, reason="誤り")
    issue_receipt(shop.clerk, tab_id=tab)

    assert "内緒" not in stored()
    assert labels(1)[0] == "セット 秘密 太郎 1 h 30 min"
    assert sorted(labels(2)) == sorted(labels(1))
    erase_rental_names(shop.manager, rental_id=rental)
    assert "秘密" not in stored()
    assert shop.faults() == []


def test_a_name_left_only_on_a_bill_is_found(shop, rental):
    Renter.objects.update(name="")

    look_for_mentions(shop.manager, name="内緒 花子")
    erase_mention(shop.manager, mention_id=waiting_mentions(shop.house)[0].mention.id)

    assert "内緒" not in stored()
    assert (waiting_mentions(shop.house), shop.faults()) == ([], [])


def test_erasing_neither_covers_up_nor_allows_an_altered_receipt(shop, rental):
    honest = Receipt.objects.get().contents
    Receipt.objects.update(contents={**honest, "total": 1})
    with refused("receipt_altered"):
        erase_rental_names(shop.manager, rental_id=rental)

    Receipt.objects.update(contents=honest)
    erase_rental_names(shop.manager, rental_id=rental)
    Receipt.objects.update(contents={**Receipt.objects.get().contents, "total": 1})

    assert shop.faults() == ["Receipt No. 1 is missing, or not as it was issued."]


def test_an_unpaid_rental_keeps_its_names(shop):
    with refused("still_expected"):
        erase_rental_names(shop.manager, rental_id=rent(shop, name="見本会"))
