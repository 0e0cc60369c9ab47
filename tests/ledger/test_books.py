import pytest

from ledger.books import close_period, current_period, open_book, open_period
from ledger.errors import PeriodAlreadyOpen, PeriodClosed, PeriodNotOpen

pytestmark = pytest.mark.django_db


def test_a_new_book_has_a_pending_period_that_cannot_close_yet():
    period = current_period(open_book().id)
    assert period.state == "pending"
    with pytest.raises(PeriodNotOpen):
        close_period(period.id)


def test_closing_a_period_starts_the_next(shop):
    following = close_period(shop.period.id)
    assert list(shop.book.periods.order_by("number").values_list("state", flat=True)) == ["closed", "pending"]
    assert current_period(shop.id) == following


def test_a_period_opens_once(shop):
    with pytest.raises(PeriodAlreadyOpen):
        open_period(shop.period.id)


@pytest.mark.parametrize("action", [open_period, close_period])
def test_a_close_is_final(shop, action):
    closed = shop.close()
    with pytest.raises(PeriodClosed):
        action(closed.id)
