"""Counting the drawer and closing the day."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.accounts import Kind, Ref
from ledger.books import close_period
from ledger.models import Leg
from ledger.posting import Line
from tables.books.counter import checked_tokens, face_values_of
from tables.books.lines import DRAWER, OVER_SHORT, SAFE, Tokens, tokens_taken_back
from tables.books.people import author_name
from tables.core import limits
from tables.core.errors import BadInput, Conflict, NotFound
from tables.core.kinds import EntryKind
from tables.core.records import Id, find
from tables.core.yen import yen
from tables.days.approvals import exceeds_tolerance, note_required
from tables.days.counts import DENOMINATIONS as DENOMINATIONS
from tables.days.counts import Purpose, drawer_figures
from tables.days.floats import standing_float
from tables.days.report import (
    CountFigures,
    Report,
    report_of,
    whole_variance,
    with_count,
    with_terminal_totals,
)
from tables.houses.profiles import token_names
from tables.models import Comparison, Day, Holding, House, Role, Visit
from tables.sales.menu import method_names
from tables.sales.tabs import OpenTab, open_tabs
from tables.writing.blind_counts import counts_blind
from tables.writing.path import Write, use_case
from tables.writing.results import Saved


def still_present(house: House) -> QuerySet[Visit]:
    """The visits that block a close, unless a manager carries them over."""
    visits = Visit.objects.filter(house=house, left_at=None)
    return visits.select_related("member", "crew", "table").order_by("arrived_at")


def dues_bills(house: House) -> set[UUID | None]:
    """The ids of the open bills for dues, which a member has until later to pay."""
    unpaid = Holding.objects.filter(house=house, state=Holding.State.UNPAID, uses=0)
    return set(unpaid.values_list("tab", flat=True))


def still_unpaid(house: House) -> list[OpenTab]:
    """The bills that block a close, unless a manager carries them over."""
    unpaid = open_tabs(house, held_too=True)
    dues = dues_bills(house) if unpaid else set()
    return [one for one in unpaid if one.tab.id not in dues]


class DrawerCount(Saved, CountFigures):
    last_entry: int
    purpose: str


class ClosedDay(Saved, Report):
    date: str


@use_case("count_drawer", pgettext_lazy("audit", "Counted the drawer"))
def count_drawer(
    write: Write,
    *,
    day_id: Id,
    denominations: Mapping[int, int],
    tokens: Tokens | None = None,
    last_entry: int | None = None,
    purpose: str = Purpose.CHECK,
    note: str = "",
    cashless: Mapping[str, int] | None = None,
) -> DrawerCount:
    """Record a count. It moves no money, and a recount does not replace it."""
    if purpose not in Purpose.values:
        raise BadInput("unknown_choice", _("There is no such kind of count."), "purpose")
    note = limits.checked_text(note, "note")
    for denomination, count in denominations.items():
        if denomination not in DENOMINATIONS:
            raise BadInput("unknown_denomination", _("There is no such note or coin."), "denominations")
        limits.checked_number(count, "denominations", least=0, most=limits.TOKEN_COUNT)
    cash = sum(denomination * count for denomination, count in denominations.items())
    _day_to_close(write, day_id)
    report = counted_report(write, cash, tokens, last_entry)
    report = with_terminal_totals(report, _checked_totals(write, cashless or {}))
    facts = {
        "purpose": str(purpose),
        "denominations": {str(value): count for value, count in denominations.items() if count},
        "counted": dict(tokens or {}),
    }
    entry = write.post(EntryKind.COUNT, [], subject=write.day.id, facts=facts, note=note)
    figures: CountFigures = {**drawer_figures(report), "cashless": report["cashless"]}
    Comparison.objects.create(entry=entry, figures=figures)
    return {"id": str(entry.id), "last_entry": entry.number, "purpose": str(purpose), **figures}


@use_case("close_day", pgettext_lazy("audit", "Closed the day"))
def close_day(
    write: Write,
    *,
    day_id: Id,
    cash: int,
    tokens: Tokens | None = None,
    note: str = "",
    last_entry: int | None = None,
    carry_over: bool = False,
    next_float: int | None = None,
    cashless: Mapping[str, int] | None = None,
) -> ClosedDay:
    """`cashless` is each method's total by its own terminal. A method left out is not compared."""
    day = _day_to_close(write, day_id)
    note = limits.checked_text(note, "note")
    present, unpaid = list(still_present(write.house)), still_unpaid(write.house)
    if not carry_over:
        _require_all_settled(present, unpaid)
    report = counted_report(write, cash, tokens, last_entry)
    report = with_terminal_totals(report, _checked_totals(write, cashless or {}))
    report["next_float"] = _checked_float(day, cash, next_float)
    report["bank_deposit"] = cash - report["next_float"]
    report["needs_approval"] = exceeds_tolerance(write.house, whole_variance(report))
    # Do not ask staff who count blind for a note: they would learn that they are off, and could retry until
    # they are not. Their close goes through, and the approver writes the note.
    must_explain = report["needs_approval"] and not counts_blind(write.staff)
    if must_explain and not note:
        raise note_required()
    if present:
        write.require(Role.MANAGER, _("Carrying guests into the next day needs a manager's approval."))
    if unpaid:
        write.require(Role.MANAGER, _("Carrying unpaid bills into the next day needs a manager's approval."))
    report["carried_over"], report["carried_tabs"] = len(present), len(unpaid)

    _post_variance(write, report)
    if must_explain and write.staff.is_manager:
        write.post(EntryKind.APPROVAL, [], subject=day.id)
    lines = [Line(SAFE, cash), Line(DRAWER, -cash, tag="close")]
    day.close = write.post(EntryKind.CLOSE, lines, subject=day.id, facts={"report": report}, note=note)
    day.closed_at = write.now
    day.save(update_fields=["close", "closed_at"])
    write.day = Day.objects.create(
        house=write.house, period=close_period(day.period_id), number=day.number + 1
    )
    return {"id": str(day.id), "date": str(day.date), **report}


def _require_all_settled(present: Sequence[Visit], unpaid: Sequence[OpenTab]) -> None:
    if present:
        message = _("Still here: %(names)s. Check them out, or have a manager carry them into the next day.")
        raise Conflict("still_present", message % {"names": ", ".join(visit.name for visit in present)})
    if unpaid:
        message = _("Still unpaid: %(names)s. Take payment, or have a manager carry them into the next day.")
        raise Conflict("still_unpaid", message % {"names": ", ".join(one.tab.name for one in unpaid)})


def _checked_totals(write: Write, cashless: Mapping[str, int]) -> Mapping[str, int]:
    known = method_names(write.house) if cashless else {}
    for method, total in cashless.items():
        if method not in known:
            raise NotFound("not_found", _("The house does not take that way of paying."), "cashless")
        limits.checked_change(total, "cashless", least=0, most=limits.COUNTED_CASH)
    return cashless


def _day_to_close(write: Write, day_id: Id) -> Day:
    day = find(Day.objects.filter(house=write.house).select_related("close"), day_id)
    if day.close:
        message = _("%(name)s has already closed this day.") % {"name": author_name(day.close)}
        raise Conflict("day_is_closed", message)
    return write.require_open_day()


def usual_float(day: Day, cash: int) -> int:
    """The day's opening float, capped at the counted cash."""
    return min(standing_float(day), cash)


def _checked_float(day: Day, cash: int, next_float: int | None) -> int:
    if next_float is None:
        return usual_float(day, cash)
    if limits.checked_sum(next_float, "next_float", least=0, most=limits.HOUSE_SUM) > cash:
        message = _("The float cannot be more than the %(cash)s that was counted.") % {"cash": yen(cash)}
        raise BadInput("float_above_cash", message, "next_float")
    return next_float


def counted_report(write: Write, cash: int, tokens: Tokens | None, last_entry: int | None = None) -> Report:
    day = write.day
    limits.checked_sum(cash, "cash", least=0, most=limits.COUNTED_CASH)
    counts = checked_tokens(tokens, face_values_of(write), most=limits.COUNTED_CASH * 10)
    report = report_of(day)
    for kind, row in report["tokens"].items():
        if kind not in (tokens or {}) and (row["expected"] or counts_blind(write.staff)):
            name = token_names(write.house).get(kind, kind)
            raise BadInput("not_counted", _("%(token)s: enter the count.") % {"token": name}, "tokens")
    if last_entry is not None and _moved_since(day, last_entry, report["last_entry"]):
        raise Conflict(
            "moved_since_count",
            _(
                "Something was recorded while the drawer was being counted. "
                "Check the count and confirm it again."
            ),
        )
    return with_count(report, cash, counts)


def _moved_since(day: Day, seen: int, latest: int) -> bool:
    return (
        seen > latest or Leg.objects.filter(period_id=day.period_id, entry__number__gt=max(seen, 0)).exists()
    )


def _post_variance(write: Write, report: Report) -> None:
    found = {kind: row["variance"] for kind, row in report["tokens"].items() if row["variance"]}
    terminals = [
        Line(Ref(Kind.CASHLESS, method), row["variance"], tag="variance")
        for method, row in report["cashless"].items()
        if row["variance"]
    ]
    if found or terminals or report["cash"]["variance"]:
        lines = [
            Line(DRAWER, report["cash"]["variance"] or 0, tag="variance"),
            *tokens_taken_back(found, face_values_of(write)),
            *terminals,
            Line(OVER_SHORT, -whole_variance(report)),
        ]
        write.post(EntryKind.VARIANCE, lines, subject=write.day.id)
