import pytest

from tests.tables.rentals.scenes import at


@pytest.fixture(autouse=True)
def _at_noon():
    with at(0):
        yield
