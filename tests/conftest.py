import gc
from uuid import uuid4

import pytest

from tests.support.copies import copied
from tests.support.shop import ON_ACCOUNT, Shop

pytest_plugins = ["tests.ledger.flush_plugin"]

# These start processes or a browser, play whole days or events, or walk through many pages.
# `python manage.py test --slow` adds them.
SLOW = (
    *("tests/browser/", "tests/proof/", "tests/released/", "tests/simulation/"),
    *("tests/parlor/backups/", "tests/parlor/demo/", "tests/parlor/server/"),
    *("tests/parlor/api/test_every_route.py", "tests/parlor/test_chain.py"),
    "tests/tables/days/test_causes.py::test_slips_are_named",
    "tests/tables/days/test_counts.py::test_simulated_slips",
    "tests/ledger/test_posting.py::test_any_history_verifies",
    *(f"tests/parlor/jobs/test_{name}.py" for name in ("upgrading", "upkeep", "wrong_clock")),
    *("tests/parlor/desk/test_mends.py", "tests/rules/test_settlement_properties.py"),
    "tests/parlor/kiosk/test_statement_adds_up.py::test_the_statement_adds_up",
    *("tests/parlor/management/test_migrate.py", "tests/tables/bookings/test_upgrading.py"),
    "tests/rules/hands/test_against_library.py",
    "tests/parlor/management/test_verify_command.py::test_having_nothing_to_check",
    "tests/parlor/printing/test_printouts.py::test_confirming_a_value_takes_its_mark_off",
    "tests/parlor/jobs/test_transfers.py::test_a_process_that_serves_no_page",
    "tests/tables/seating/test_planner.py::test_no_plan_is_better",
    *("tests/tables/events/test_events.py", "tests/tables/leagues/test_seasons.py"),
    *(f"tests/parlor/kiosk/test_{name}.py" for name in ("wall", "rankings")),
    *(f"tests/parlor/desk/test_{name}.py" for name in ("tournaments", "leagues", "close_forms")),
    *(f"tests/parlor/office/rules/test_{name}.py" for name in ("hiding", "pages", "contradictions")),
    *(f"tests/parlor/office/reports/test_{name}.py" for name in ("agreement", "dashboard", "pages")),
    *("tests/parlor/office/reports/test_month_end.py", "tests/parlor/office/staffing/test_pages.py"),
    *("tests/parlor/office/setup/test_setup.py", "tests/parlor/office/administration/test_access.py"),
    *("tests/parlor/help/", "tests/parlor/api/test_days.py", "tests/tables/journal/test_verification.py"),
)


@pytest.fixture(autouse=True)
def fresh_caches(settings):
    """Or requests would be counted across tests. A new prefix, since parallel workers share one Redis."""
    settings.CACHES = {name: {**cache, "KEY_PREFIX": uuid4().hex} for name, cache in settings.CACHES.items()}


@pytest.fixture
def shop(db):
    """House A, open, with stock: guests hold cards."""
    return copied(lambda: Shop(stock={"card": 200, "basket": 20}).open())


@pytest.fixture
def account_shop(db):
    """The same rates, but the house keeps the balances. Also serves as the other house."""
    return copied(lambda: Shop(ON_ACCOUNT, login="b").open())


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of `python manage.py test` without --slow")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    """Keep the garbage collector from rescanning the imported modules all through the run."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
