"""The screen on the wall: what it shows, and that it can do nothing else."""

import datetime
import re
from uuid import uuid4

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from parlor.kiosk.tablets import COOKIE
from parlor.wording.numbers import points
from tables.core import clock
from tables.events.entrants import EntrantDetails, edit_entrant
from tables.events.planning import finish_event
from tables.kiosks import devices
from tables.kiosks.public_names import leave_standings, record_consent
from tables.members.rankings import ranking_of
from tables.members.record import ALL_TIME, rule_sets_of, rule_sets_played
from tables.models import Event, Kiosk, PastGame, PastSeat, RuleSet
from tests.proof.routes import PARAMETER, all_routes
from tests.support.events import begin_round, play_round, tournament, view_of
from tests.support.kiosks import SCORES, configure, member_of, screen_token, tablet_token
from tests.support.leagues import League

WALL = "/kiosk/wall/"


@pytest.fixture
def tv(shop, settings):
    settings.LANGUAGE_CODE = "en"
    client = Client()
    client.cookies[COOKIE] = screen_token(shop)
    return client


def items(tv, pane):
    page = BeautifulSoup(tv.get(WALL).text, "html.parser")
    return [one.get_text(" ", strip=True) for one in page.select(f"#{pane} li")]


def play(shop, names="ABCD", table=0):
    visits = shop.party(names)
    shop.finish(shop.start(visits, table=table), scores=SCORES)
    record_consent(shop.clerk, member_id=member_of(visits[1]).id, nickname=f"風{table}")
    configure(shop)
    return visits


def test_a_screen_is_paired_at_the_same_address_as_a_tablet(shop, client):
    screen = Kiosk.objects.get(pk=devices.add_screen(shop.manager, name="壁")["id"])

    paired = client.post("/kiosk/pair/", {"code": devices.pairing_code_of(screen)}, follow=True)

    assert (paired.status_code, paired.redirect_chain[-1][0]) == (200, WALL)


def test_it_shows_the_tables_and_the_months_ranking_without_money_or_real_names(shop, tv):
    visits = play(shop)
    shop.start(visits)

    assert ["In play" in one for one in items(tv, "tables")] == [True, False, False]
    assert items(tv, "lists") == ["1 風0 1 +9.0"]
    assert not re.search("会員|円|¥|点5", tv.get(WALL).text)
    leave_standings(shop.clerk, member_id=member_of(visits[1]).id)
    assert items(tv, "lists") == []


def test_last_months_ranking_stays_until_this_month_has_one(shop, tv):
    visits = play(shop)
    last_month = shop.day.date.replace(day=1) - datetime.timedelta(days=1)
    for tenths in (150, 200):
        game = PastGame.objects.create(
            house=shop.house, played_at=clock.now(), date=last_month, rule_set=RuleSet.objects.get()
        )
        PastSeat.objects.create(game=game, member=member_of(visits[1]), position=0, rank=1, tenths=tenths)
    configure(shop, least_games=2)
    assert items(tv, "lists") == ["1 風0 2 +35.0"]
    assert f"Ranking for {last_month:%B}" in tv.get(WALL).text

    shop.finish(shop.start(visits), scores=SCORES)
    assert items(tv, "lists") == ["1 風0 2 +18.0"]


def test_it_follows_an_event_from_seating_to_final_standings(shop, tv):
    event = tournament(shop, entrants=5, rounds=2, minutes=50)
    first = view_of(event).entrants[1]
    record_consent(shop.clerk, member_id=first.member_id, nickname="東風")
    assert items(tv, "seating") == []

    play_round(shop, event, 1)
    with clock.set_to(now := clock.now()):
        begin_round(shop, event, 2)
    with clock.set_to(now + datetime.timedelta(minutes=20)):
        page, [table, byes] = tv.get(WALL).text, items(tv, "seating")

    assert 'data-left="1800000"' in page
    assert "Round 2 of 2" in page
    assert "選手" not in page
    assert sorted(re.findall(r"東風|No\.\d", table + byes)) == ["No.2", "No.3", "No.4", "No.5", "東風"]
    assert byes.startswith("Sitting out")

    shop.finish(view_of(event).rounds[1].tables[0].game.id, scores=SCORES)
    finish_event(shop.manager.confirming(), event_id=event)
    assert "Final standings" in tv.get(WALL).text
    assert [one.split()[-1] for one in items(tv, "lists")] == [
        points(row.standing.total) for row in view_of(event).rows
    ]
    assert items(tv, "seating") == []


def test_a_league_stays_for_a_week_after_its_last_day_under_the_names_agreed_to(shop, tv):
    league = League(shop, sizes=(4, 4), days=1, moves=1)
    league.attend(0)
    entrants = {str(one.member_id): one for one in view_of(league.events[0]).entered}
    edit_entrant(shop.clerk, entrant_id=entrants[league.members[4]].id, details=EntrantDetails(is_named=True))
    record_consent(shop.clerk, member_id=league.members[4], nickname="北風")
    record_consent(shop.clerk, member_id=league.members[1], nickname="東風")
    league.play(0)

    def names(days_later):
        Event.objects.update(date=shop.day.date - datetime.timedelta(days=days_later))
        return [one.rsplit(" ", 2)[0] for one in items(tv, "lists")]

    assert names(1) == ["1 東風", "2 (no name)", "3 (no name)", "4 ↓ 選手4"]
    leave_standings(shop.clerk, member_id=league.members[4])
    assert names(7)[-1] == "4 ↓ (no name)"
    assert names(8) == []


def test_a_season_is_read_again_only_after_a_write_that_may_change_it(shop, tv):
    league = League(shop, days=2, rounds=2)
    record_consent(shop.clerk, member_id=league.members[1], nickname="東風")
    league.play(0)
    league.attend(1)
    play_round(shop, league.events[1], 1)
    [game], others = begin_round(shop, league.events[1], 2), shop.party()

    def reads_the_season():
        with CaptureQueriesContext(connection) as queries:
            tv.get(WALL)
        return any('FROM "tables_seasonplayer"' in query["sql"] for query in queries)

    assert reads_the_season()
    shop.finish(shop.start(others, table=2), scores=SCORES)
    assert not reads_the_season()
    shop.finish(game, scores=SCORES)
    assert reads_the_season()
    assert not reads_the_season()
    leave_standings(shop.clerk, member_id=league.members[1])
    assert "東風" not in tv.get(WALL).text


def test_an_events_games_count_under_the_rules_that_it_follows(shop):
    event = tournament(shop, entrants=4, rounds=1)
    play_round(shop, event, 1)
    [rules] = rule_sets_of(shop.house).values()

    assert [one.name for one in ranking_of(rules.rule_set, ALL_TIME).ranked] == [
        "選手1",
        "選手2",
        "選手3",
        "選手4",
    ]
    assert rule_sets_played(view_of(event).entrants[1].member) == {rules.rule_set.id}


def test_it_is_redrawn_only_after_a_write_or_a_minute(shop, tv):
    with clock.set_to(now := clock.now()):
        seen = BeautifulSoup(tv.get(WALL).text, "html.parser").select_one("#seen")["value"]
        assert tv.get(WALL, {"seen": seen}).status_code == 204
    with clock.set_to(now + datetime.timedelta(minutes=1)):
        assert tv.get(WALL, {"seen": seen}).status_code == 200
    with clock.set_to(now):
        shop.arrive("会員A")
        assert "Guests waiting: 1" in tv.get(WALL, {"seen": seen}).text


def test_its_token_is_good_for_nothing_else(shop, tv):
    samples = {"uuid": str(uuid4()), "int": "1"}
    # A new device reads the certificate's page before anything else.
    others = [one for one in all_routes() if not one.pattern.startswith((WALL, "/connect/"))]
    for route in others:
        address = PARAMETER.sub(lambda found: samples.get(found[1], "x"), route.pattern)
        assert tv.get(address).get("Location") == WALL, address
        assert tv.post(address).status_code == 403, address

    program = Client(headers={"Authorization": f"Token {tv.cookies[COOKIE].value}"})
    house = f"/api/v1/houses/{shop.house_id}"
    assert program.get(f"{house}/rankings/").status_code == 401
    assert program.post(f"{house}/kiosk/balance/", {}, "application/json").status_code == 401
    assert tv.post(WALL).status_code == 405


def test_only_a_screen_that_is_still_paired_sees_the_wall(shop, tv, client):
    devices.revoke_kiosk(shop.manager, kiosk_id=Kiosk.objects.get().id)
    client.cookies[COOKIE] = tablet_token(shop)

    for address in (WALL, f"{WALL}changes/"):
        assert tv.get(address)["Location"] == "/kiosk/pair/"
        assert client.get(address)["Location"] == "/kiosk/"


def test_more_games_take_no_more_queries(shop, tv):
    def queries():
        tv.get(WALL)
        with CaptureQueriesContext(connection) as made:
            tv.get(WALL)
        return len(made)

    play(shop)
    before = queries()
    play(shop, "EFGH", table=1)

    assert queries() == before
