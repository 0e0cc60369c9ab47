import pytest

from tests.ledger.shop import Shop


@pytest.fixture
def shop(db):
    return Shop.opened()
