"""Tournaments through the desk's screens, following only the buttons that each page shows."""

import csv
import io
from collections import Counter

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from parlor.desk.events.fields import PointsField
from rules.scoresheet import GameCalled, parse_entry
from tables.days.opening import last_closed_day
from tables.days.report import report_of
from tables.events.entrants import withdraw_entrant
from tables.events.seating import draw_seating
from tables.floor.tables import add_tables
from tables.models import Event, Game, Visit
from tables.scoresheets.keeping import note_on_sheet, seat_sheet
from tables.visits.departure import check_out
from tests.support.events import begin_round, play_round, tournament, view_of
from tests.support.pages import Dialog, values_of, words

# Under the sample rules these are worth +50, +10, -20 and -40.
SCORES, POINTS = (40_000, 30_000, 20_000, 10_000), (500, 100, -200, -400)


class Screens:
    def __init__(self, terminal):
        self.terminal, self.client = terminal, terminal.client

    def open(self, address, **query):
        return Dialog(self.terminal, self.client.get(address, query, follow=True))

    def at(self, name, *args, **query):
        return self.open(reverse(name, args=args), **query)

    def tap(self, shown, label, within="", **more):
        """Follow the first link, or send the first one-tap form, that bears this label."""
        controls = shown.page.select(f"{within} a, {within} form button")
        control = next((one for one in controls if label in words(one)), None)
        assert control, f"No {label} in {shown.text}"
        if control.name == "a":
            return self.open(control["href"])
        form = control.find_parent("form")
        return Dialog(self.terminal, self.client.post(form["action"], values_of(form) | more, follow=True))

    def create(self, **typed):
        form = self.tap(self.at("events:list"), "大会を追加")
        response = self.client.post(reverse("events:new"), form.values() | typed)
        assert "HX-Redirect" in response.headers, response.text
        return Event.objects.get().id

    def enter(self, event, name, label="ビジターで追加", **more):
        return self.tap(self.at("events:matches", event, q=name), label, **more)

    def entrant(self, event, name):
        return self.tap(self.at("events:entrants", event), name)


@pytest.fixture
def screens(desk):
    return Screens(desk)


def recorded(dialog):
    assert dialog.is_recorded, dialog.events or dialog.text
    return dialog


def scores_by_name(names):
    """The name that sorts first wins."""
    return {f"value-{seat}": SCORES[sorted(names).index(name)] for seat, name in enumerate(names)}


def seated(page):
    return [[words(name) for name in table.select("li strong")] for table in page.page.select(".round-table")]


@pytest.mark.slow
def test_22_entrants_play_five_rounds_from_their_fees_to_certificates_and_a_clean_close(shop, screens):
    add_tables(shop.manager, count=2)
    names = [f"選手{number:02}" for number in range(1, 23)]
    event = screens.create(name="第1回 見本杯", rounds="５", capacity=22, entry_fee="3,000")
    shop.member(names[0])
    for name in names:
        recorded(screens.enter(event, name, "追加"))
        recorded(screens.tap(screens.at("events:entrants", event), "3,000円を受け取る").submit())
    assert "66,000" in screens.at("events:entrants", event).text
    drawn = recorded(screens.tap(screens.at("events:event", event), "卓組を作る"))
    assert "再戦は0回" in drawn.events["recorded"]["message"]
    assert len(screens.tap(screens.at("events:event", event), "対局カード").lines(".slip")) == 22
    assert len(screens.tap(screens.at("events:event", event), "卓別記録用紙").lines(".slip")) == 5

    totals, games, rounds = Counter(), Counter(), []
    for number in range(1, 6):
        recorded(screens.tap(screens.at("events:event", event), f"{number}回戦を開始"))
        page = screens.at("events:event", event)
        rounds.append(seated(page))
        for index, table in enumerate(rounds[-1], 1):
            result = screens.tap(page, "結果入力", f".round-table:nth-child({index})")
            recorded(result.submit(**scores_by_name(table)))
            totals.update(dict(zip(sorted(table), POINTS, strict=True)))
            games.update(table)
        if number == 2:
            recorded(screens.tap(screens.entrant(event, names[6]), "棄権").submit())
    assert [seated(screens.at("events:event", event, round=number)) for number in (1, 2)] == rounds[:2]
    assert not any(names[6] in table for round in rounds[2:] for table in round)
    assert {games[name] for name in names if name != names[6]} == {4, 5}

    # The first and last scores of a table in round 3 were typed the wrong way round.
    table = rounds[2][0]
    top, *_middle, last = sorted(table)
    game = screens.tap(screens.at("events:event", event, round=3), "確認・訂正")
    swapped = scores_by_name([{top: last, last: top}.get(name, name) for name in table])
    recorded(screens.tap(game, "訂正").submit(**swapped, reason="入力違い"))
    totals.update({top: -900, last: 900})
    recorded(
        screens.tap(screens.entrant(event, names[1]), "ペナルティ").submit(tenths="▲２０", reason="チョンボ")
    )
    totals[names[1]] -= 200
    recorded(screens.tap(screens.entrant(event, names[21]), "表彰").submit(honour="敢闘賞"))

    screens.tap(screens.at("events:event", event), "大会を終了する")
    standings = screens.at("events:standings", event)
    sheet = b"".join(screens.client.get(reverse("events:download", args=[event, "csv"]))).decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(sheet)))[1:]
    assert {row[2]: round(10 * float(row[4])) for row in rows} == dict(totals)
    order = standings.lines(".standings th strong")
    assert order == [row[2] for row in rows]
    assert [totals[name] for name in order[:-1]] == sorted(
        (totals[name] for name in order[:-1]), reverse=True
    )
    assert (order[-1], rows[-1][0]) == (names[6], "")
    assert len(screens.tap(standings, "成績表を印刷").lines("tbody tr")) == 22
    certificates = screens.tap(standings, "賞状")
    assert certificates.lines(".certificate-honour") == ["優勝", "準優勝", "第三位", "敢闘賞"]
    winner = view_of(event).rows[0].entrant
    assert int(certificates.lines(".certificate-recipient")[0][2:4]) == winner.number

    recorded(screens.tap(standings, "全員退店").submit())
    assert not Visit.objects.filter(left_at=None).exists()
    stock = {f"tokens-{kind}": row["expected"] for kind, row in shop.report()["tokens"].items()}
    counted = {"cash-10000": 11, "cash-1000": 6, **stock}
    close = screens.client.post(reverse("desk:count"), counted, follow=True, headers={"HX-Request": ""})
    screens.client.post(close.request["PATH_INFO"], {"next_float": "50,000"})
    assert not shop.day.is_open
    report = report_of(last_closed_day(shop.day))
    assert (report["net_variance"], report["cash"]["expected"]) == (0, 116_000)
    assert {kind: sum for kind, sum in report["sales"].items() if sum}.keys() <= {"entry_fees", "total"}
    assert report["sales"]["entry_fees"] == 66_000
    assert shop.faults() == []


def test_a_team_and_consent_are_taken_at_the_door_and_the_waiting_list_moves_up(shop, screens):
    event = screens.create(name="見本杯", capacity=3)
    finder = recorded(screens.enter(event, "甲", team="赤組", is_named="on"))
    assert finder.page.select_one("[name=team]")["value"] == "赤組"
    for name in "乙丙丁":
        last = recorded(screens.enter(event, name))
    assert "キャンセル待ち" in last.events["recorded"]["message"]
    left = recorded(screens.tap(screens.entrant(event, "甲"), "棄権").submit())
    assert "丁さんがキャンセル待ちから繰り上がりました" in left.events["recorded"]["message"]
    recorded(screens.tap(screens.entrant(event, "甲"), "参加者に戻す"))
    [back] = view_of(event).waiting
    assert (back.name, back.team, back.is_named) == ("甲", "赤組", True)


def test_a_round_is_seated_by_typing_numbers_and_each_slip_is_named(shop, screens):
    event = tournament(shop, entrants=9)
    draw_seating(shop.clerk, event_id=event)
    form = screens.tap(screens.at("events:event", event), "卓組を手入力")
    wrong = form.submit(**{"table-1": "1 2 3 40", "table-2": "1 5 6"})
    assert all(part in wrong.text for part in ("No.40の", "No.1が2回", "1卓は4人"))
    assert wrong.values()["table-2"] == "1 5 6"
    recorded(wrong.submit(**{"table-1": "９、８、７、６", "table-2": "1.2.3.4"}))
    first = view_of(event).rounds[0]
    assert [table.players for table in first.tables] == [(9, 8, 7, 6), (1, 2, 3, 4)]
    assert [one.number for one in first.byes] == [5]


def test_a_round_does_not_start_with_a_seating_that_the_screen_did_not_show(shop, screens):
    event = tournament(shop, entrants=5)
    draw_seating(shop.clerk, event_id=event)
    page, view = screens.at("events:event", event), view_of(event)
    withdraw_entrant(shop.manager, entrant_id=view.entrants[view.rounds[0].players[0]].id)
    assert "卓組が変わった" in screens.tap(page, "1回戦を開始").events["refused"]["message"]
    fresh = screens.at("events:event", event)
    for _tap in range(2):
        recorded(screens.tap(fresh, "1回戦を開始"))
    assert Game.objects.count() == 1


def test_a_table_keeps_its_round_on_a_score_sheet_in_any_seats(shop, screens):
    """The table has already had an ordinary game, which the round's number does not count."""
    party = shop.party()
    shop.finish(shop.start(party), top=0)
    for visit in party:
        check_out(shop.clerk, visit_id=visit, tokens={"card": 9})
    event = tournament(shop, entrants=4)
    [game] = begin_round(shop, event, 1)
    assert Game.objects.filter(table=Game.objects.get(pk=game).table).count() == 2
    assert screens.at("desk:board").lines(".table-head small")[0] == "1回戦"

    drawn = view_of(event).rounds[0].tables[0].players
    seat_sheet(shop.clerk, game_id=game, order=[2, 0, 3, 1])
    for entry in (parse_entry({"type": "draw", "tenpai": [0]}), GameCalled()):
        note_on_sheet(shop.clerk, game_id=game, entry=entry)
    recorded(screens.at("desk:result", game).submit())

    assert [row.entrant.number for row in view_of(event).rows] == [drawn[slot] for slot in (2, 0, 3, 1)]
    assert shop.faults() == []


def test_a_final_is_planned_on_screen_and_its_winner_is_on_their_record(shop, screens):
    event = tournament(shop, entrants=8)
    play_round(shop, event, 1)
    plan = screens.tap(screens.at("events:event", event), "決め方・勝ち残り")
    assert "4の倍数" in plan.submit(method="ranked", cut_to=5).text
    recorded(plan.submit(method="ranked", cut_to=4, carry_percent=50))
    play_round(shop, event, 2)
    screens.tap(screens.at("events:event", event), "大会を終了する")
    assert screens.at("events:standings", event).text.count("敗退") == 4
    record = screens.at("regulars:member", view_of(event).rows[0].entrant.member_id)
    assert "見本杯" in record.text
    assert "優勝" in record.text


@pytest.mark.parametrize(
    ("typed", "tenths"), [("12.5", 125), ("▲０．５", -5), ("-1,000", -10_000), (".5", 5), ("+20pt", 200)]
)
def test_points_are_read_as_staff_write_them(typed, tenths):
    assert PointsField(signed=True).clean(typed) == tenths
    with pytest.raises(ValidationError):
        PointsField(signed=True).clean(f"{typed}.25")


def test_a_tie_goes_to_the_seat_that_the_draw_put_first(shop, screens):
    event = tournament(shop, entrants=4, rounds=1)
    begin_round(shop, event, 1)
    result = screens.tap(screens.at("events:event", event), "結果入力")
    assert "持ち点を入力" in result.text

    tied = {f"value-{seat}": score for seat, score in enumerate((30_000, 30_000, 25_000, 15_000))}
    recorded(result.submit(**tied))

    assert [seat.result.rank for seat in view_of(event).rounds[0].tables[0].seats] == [1, 2, 3, 4]
