"""A league through the desk's screens, from its first form to the season after it."""

import csv
import io

import pytest
from django.urls import reverse

from tables.events.planning import finish_event
from tables.kiosks.public_names import record_consent
from tables.members.register import MemberDetails, add_member
from tables.models import Season
from tests.parlor.desk.conftest import Terminal
from tests.support.events import play_round, tournament, view_of
from tests.support.leagues import League
from tests.support.pages import Dialog, values_of, words


@pytest.fixture
def at(shop):
    terminal = Terminal(shop.manager)
    return lambda name, *args, **query: Dialog(
        terminal, terminal.client.get(reverse(f"leagues:{name}", args=args), query)
    )


def send(form, **typed):
    """For a form that leads to another page."""
    action = form.page.select_one("form[method=post]:has(footer)")["action"]
    response = form.terminal.client.post(action, form.values() | typed)
    assert "HX-Redirect" in response.headers, response.text


def table(page):
    return [
        [words(cell) for cell in row.select("th, td")] for row in page.page.select(".season-table tbody tr")
    ]


def test_printed_totals_stand_beside_nicknames_unless_real_names_are_asked_for(shop):
    league, client = League(shop, days=1), Terminal(shop.clerk).client
    record_consent(shop.clerk, member_id=league.members[1], nickname="東風")
    league.play(0)

    for url in (
        reverse("leagues:print-season", args=[league.id]),
        reverse("events:print-results", args=league.events),
    ):
        usual, real = client.get(url).text, client.get(url, {"names": "real"}).text
        assert [name in usual for name in ("東風", "選手1", "選手2")] == [True, False, True]
        assert [name in real for name in ("東風", "選手1", "選手2")] == [False, True, True]


def test_a_season_runs_from_its_form_to_promotion(shop, at):
    terms = {"divisions": "上、下", "moves": "１", "best_days": "1", "attendance_points": "５"}
    send(at("add-season"), name="春", first_date=f"{shop.day.date:%Y/%m/%d}", count="2", rounds="1", **terms)
    season = Season.objects.get()
    for number in range(1, 9):
        add_member(shop.clerk, details=MemberDetails(f"選手{number}"))
        found = at("matches", season.id, q=f"選手{number}", division=int(number > 4))
        found.terminal.client.post(found.page.form["action"], values_of(found.page.form))
    for event in season.events.order_by("date"):
        send(at("attendance", event.id))
        play_round(shop, event.id, 1)
        finish_event(shop.clerk, event_id=event.id)

    # Each day gives +50, +10, -20 and -40. One day counts, and each attended adds 5.
    shown = at("season", season.id)
    assert [row[1:3] for row in table(shown)][2:6] == [
        ["選手3", "−10.0"],
        ["選手4 降級", "−30.0"],
        ["選手5 昇級", "+60.0"],
        ["選手6", "+20.0"],
    ]
    assert len(shown.page.select(".season-table s")) == 8
    assert table(at("print-season", season.id)) == table(shown)
    assert len(at("print-season-certificates", season.id).page.select(".certificate")) == 6
    download = shown.terminal.client.get(reverse("leagues:download", args=[season.id, "csv"]))
    rows = list(csv.reader(io.StringIO(download.getvalue().decode("utf-8-sig"))))
    assert rows[5] == ["下", "1", "選手5", "60.0", "2", "10.0", "昇級", "50.0", "50.0"]

    send(at("next-season", season.id), name="夏", first_date="2030/7/2")
    upper = Season.objects.get(previous=season).players.filter(division=0)
    assert [one.member.name for one in upper] == ["選手1", "選手2", "選手3", "選手5"]


def test_a_bad_date_is_named_and_the_typing_is_kept(shop, at):
    answer = at("add-season").submit(name="春", dates="2030/4/2\n4月ごろ")

    assert "「4月ごろ」" in answer.text
    assert answer.values()["name"] == "春"
    assert not Season.objects.exists()


def test_attendance_taken_elsewhere_is_not_overwritten_unseen(shop, at):
    league = League(shop, sizes=(5,))
    form = at("attendance", league.events[0])
    league.attend(0, absent=[5])

    assert not form.submit().is_recorded
    assert len(view_of(league.events[0]).entered) == 4


def test_the_list_of_events_has_only_a_leagues_next_day(shop, desk):
    league = League(shop)
    single = tournament(shop, entrants=4)

    links = Dialog(desk, desk.client.get(reverse("events:list"))).page.select("main .list a")

    assert {link["href"].split("/")[3] for link in links} == {league.events[0], single}
