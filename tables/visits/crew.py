"""Crew shifts. Crew draw their float on their own account; what they do not return is their アウト."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.posting import Line, negated
from tables.books.counter import checked_tokens, face_values_of, require_some, stock_warnings
from tables.books.lines import Tokens, cash_in, opposite, tokens_handed_out, value_of
from tables.core import limits
from tables.core.errors import Conflict
from tables.core.kinds import CashFlow, EntryKind
from tables.core.records import Id, find
from tables.core.yen import yen
from tables.floor.visits import on_account, post_to_visit, present_crew, require_not_playing
from tables.houses.profiles import house_rates
from tables.models import Staff, Visit
from tables.visits.balances import out_of_shift, visit_balance
from tables.visits.departure import end_visit, excess_warnings, running_game_warnings
from tables.writing.path import Write, use_case
from tables.writing.results import Posted


class FloatMoved(Posted):
    amount: int


class ClockedOut(FloatMoved):
    out: int


@use_case("clock_in", pgettext_lazy("audit", "Clocked in"))
def clock_in(write: Write, *, staff_id: Id, tokens: Tokens | None = None, cash: int = 0) -> FloatMoved:
    staff = find(Staff.employees.filter(house=write.house, is_active=True), staff_id)
    day = write.require_open_day()
    if Visit.objects.filter(crew=staff, left_at=None).exists():
        raise Conflict("already_here", _("%(name)s has already clocked in.") % {"name": staff.name})
    with_tokens = any(rate.profile.custody == "table" for rate in house_rates(write.house).values())
    visit = Visit.objects.create(
        house=write.house,
        crew=staff,
        day=day,
        custody="table" if with_tokens else "account",
        arrived_at=write.now,
        waiting_since=write.now,
        queue_number=write.house.write_count,
    )
    return _draw(write, visit, EntryKind.CLOCK_IN, tokens, cash)


@use_case("draw_float", pgettext_lazy("audit", "Drew a crew float"))
def draw_float(write: Write, *, visit_id: Id, tokens: Tokens | None = None, cash: int = 0) -> FloatMoved:
    require_some(cash, *(tokens or {}).values())
    return _draw(write, present_crew(write, visit_id), EntryKind.CREW_DRAW, tokens, cash)


@use_case("return_float", pgettext_lazy("audit", "Returned a crew float"))
def return_float(write: Write, *, visit_id: Id, tokens: Tokens | None = None, cash: int = 0) -> FloatMoved:
    require_some(cash, *(tokens or {}).values())
    return _return(write, present_crew(write, visit_id), EntryKind.CREW_RETURN, tokens, cash)


@use_case("clock_out", pgettext_lazy("audit", "Clocked out"))
def clock_out(write: Write, *, visit_id: Id, tokens: Tokens | None = None, cash: int = 0) -> ClockedOut:
    visit = present_crew(write, visit_id)
    require_not_playing([visit])
    answer = _return(write, visit, EntryKind.CLOCK_OUT, tokens, cash)
    if visit.funds > 0 and not answer["amount"]:
        message = _("%(name)s returns nothing of a float of %(float)s. All of it is booked as their out.")
        write.warn(message % {"name": visit.name, "float": yen(visit.funds)})
    write.warn(*running_game_warnings(visit, visit_balance(write.house, visit)))
    end_visit(write, visit)
    return {**answer, "out": out_of_shift(visit)}


def _draw(write: Write, visit: Visit, kind: EntryKind, tokens: Tokens | None, cash: int) -> FloatMoved:
    tokens, amount, lines = _float_lines(write, visit, tokens, cash)
    write.warn(*stock_warnings(write, tokens))
    entry = post_to_visit(write, visit, kind, lines, funds=amount, tokens=tokens)
    return {"id": str(visit.id), "entry": str(entry.id), "amount": amount}


def _return(write: Write, visit: Visit, kind: EntryKind, tokens: Tokens | None, cash: int) -> FloatMoved:
    tokens, amount, lines = _float_lines(write, visit, tokens, cash)
    money = visit_balance(write.house, visit)
    write.warn(*stock_warnings(write, opposite(tokens)), *excess_warnings(write.house, visit, money, amount))
    entry = post_to_visit(write, visit, kind, negated(lines), funds=-amount, returned=tokens)
    return {"id": str(visit.id), "entry": str(entry.id), "amount": amount}


def _float_lines(
    write: Write, visit: Visit, tokens: Tokens | None, cash: int
) -> tuple[dict[str, int], int, list[Line]]:
    faces = face_values_of(write)
    tokens = checked_tokens(tokens, faces)
    amount = value_of(tokens, faces) + limits.checked_sum(cash, "cash", least=0)
    write.require_open_day()
    lines = [
        on_account(visit, -amount, "float"),
        *tokens_handed_out(tokens, faces),
        cash_in(-cash, CashFlow.CREW),
    ]
    return tokens, amount, lines
