import pytest

from tests.trading import Trader


@pytest.fixture
def trader(db):
    return Trader()
