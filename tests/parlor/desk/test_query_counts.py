"""Building queries is most of a desk request's cost, so a rise in one of these numbers needs a reason."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from parlor.kiosk.tablets import COOKIE, GUEST_HEADER
from tables.houses.profiles import house_rates
from tables.kiosks.devices import find_kiosk
from tables.kiosks.sessions import sign_in
from tests.support.kiosks import member_of, tablet_token

SCORES = {f"value-{seat}": score for seat, score in enumerate([423, 285, 184, 108])}


@pytest.fixture
def counted(shop):
    """Counts each named request's reads of columns. Writes and plain SQL differ between the databases."""
    # A process reads each version of the rules once, which an earlier test may or may not have done.
    house_rates(shop.house)

    class Counts(dict):
        def run(self, name, request, *args, **kwargs):
            with CaptureQueriesContext(connection) as queries:
                response = request(*args, **kwargs)
            reads = [query["sql"] for query in queries if query["sql"].startswith('SELECT "')]
            self[name] = len(reads)
            return response

    return Counts()


def test_the_reads_of_a_search(shop, desk, counted):
    shop.member("会員A")
    assert "会員A" in counted.run("search", desk.open, "search", q="1").text
    assert counted == {"search": 7}


def test_the_reads_of_a_guests_statement(shop, client, counted):
    party, token = shop.party(), tablet_token(shop)
    shop.finish(shop.start(party), top=0)
    client.cookies.load({COOKIE: token})
    key = sign_in(find_kiosk(token, "tablet"), member_of(party[0]))
    assert "会員A" in counted.run("statement", client.get, "/kiosk/me/", headers={GUEST_HEADER: key}).text
    assert counted == {"statement": 13}


def test_the_reads_of_a_check_in(shop, desk, counted):
    dialog = counted.run("dialog", desk.dialog, "check-in", shop.member("会員A"), rate="ten5")
    assert dialog.handover
    assert counted.run("recording", dialog.submit).is_recorded
    assert counted == {"dialog": 12, "recording": 13}


def test_the_reads_of_a_result_that_starts_the_next_game(shop, desk, counted):
    dialog = counted.run("dialog", desk.dialog, "result", shop.start(shop.party()))
    assert counted.run("preview", dialog.preview, **SCORES).handover
    assert counted.run("recording", dialog.submit, next=1, **SCORES).is_recorded
    assert "result-" in counted.run("board", desk.open, "floor").text
    # Every other terminal reads only who is asking.
    assert "result-" in counted.run("next board", desk.open, "floor").text
    assert counted == {"dialog": 10, "preview": 7, "recording": 34, "board": 20, "next board": 3}


def test_the_reads_of_a_checkout_large_enough_to_be_checked_against_the_balance(shop, desk, counted):
    visit = shop.arrive("会員A", rates=["pin"])
    shop.party("BCD", rates=["pin"])
    dialog = counted.run("dialog", desk.dialog, "checkout", visit)
    assert counted.run("recording", dialog.submit, **{"tokens-card": 20}).is_recorded
    assert counted == {"dialog": 10, "recording": 19}
