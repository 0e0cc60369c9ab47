"""Opens a house's day and signs its terminals in."""

from collections.abc import Callable

from django.test import Client

from benchmarks.history import CUSTODIES
from benchmarks.terminal import Guest, Request, Response, Terminal
from tables.days.closing import close_day
from tables.days.opening import current_day, open_day
from tables.days.report import report_of
from tables.models import Member, Role, Staff, Table, User
from tables.writing.path import Caller


def open_with_terminals(
    owner: Staff, count: int, send: Callable[[Request], Response], custody: str = "table"
) -> list[Terminal]:
    """Each has a clerk, a table and four members of its own. The first has regulars of the history."""
    house = owner.house
    open_day(Caller(owner), float=50_000)
    members = list(Member.objects.filter(house=house).order_by("-last_visit_at", "number"))
    members.sort(key=lambda member: member.last_visit_at is None)
    terminals = []
    for index, table in enumerate(Table.objects.filter(house=house).order_by("position")[:count]):
        user = User.objects.create(username=f"clerk-{table.id}")
        Staff.objects.create(house=house, user=user, name=f"見本スタッフ {index}", role=Role.STAFF)
        browser = Client()
        browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
        party = [Guest(str(one.id), one.number, one.name) for one in members[4 * index : 4 * index + 4]]
        session, rate = browser.cookies["sessionid"].value, CUSTODIES[custody].rate
        terminals.append(Terminal(send, session, str(table.id), rate, custody == "table", party))
    return terminals


def close(owner: Staff) -> None:
    day = current_day(owner.house)
    report = report_of(day)
    tokens = {kind: row["expected"] for kind, row in report["tokens"].items()}
    close_day(Caller(owner), day_id=day.id, cash=report["cash"]["expected"], tokens=tokens)
