"""Counting the drawer and closing the day."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ledger.accounts import face_values
from parlor.access import StaffRequest, staff_page
from parlor.desk.days import day_context
from parlor.desk.findings import count_lines, findings
from parlor.fields import NumberField
from parlor.forms import ActionForm
from parlor.sales.reconciling import cashless_context
from parlor.sheets import done, form_sheet
from tables.books.journal import JournalRow, journal_rows
from tables.days.closing import close_day, count_drawer, still_present, usual_float, whole_variance
from tables.days.controls import (
    approval_of,
    approve_difference,
    awaiting_approval,
    blinded,
    counts_blind,
    exceeds_tolerance,
)
from tables.days.counts import DENOMINATIONS, Count, Purpose, find_count
from tables.days.opening import current_day
from tables.days.report import Report, report_of, with_terminal_totals
from tables.games.lookup import games_of
from tables.houses.profiles import token_names
from tables.models import Day, Game
from tables.records import find
from tables.sales.menu import method_names, methods_of
from tables.sales.tabs import open_tabs
from tables.writing.path import Answer, Caller

COUNT_PAGES = {
    Purpose.CLOSE: "desk:count",
    Purpose.CHECK: "desk:spot-count",
    Purpose.SHIFT: "desk:shift-count",
}


class CountForm(ActionForm):
    last_entry = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**62)
    note = forms.CharField(label=gettext_lazy("Note"), required=False)

    def __init__(self, request: StaffRequest, day: Day, purpose: Purpose, earlier: Count | None) -> None:
        super().__init__(request, initial={"last_entry": request.house.book.last_number})
        self.day, self.purpose = day, purpose
        typed = earlier.entry.facts if earlier else {}
        for value in DENOMINATIONS:
            self.fields[f"cash-{value}"] = NumberField(
                label=f"{value:,}", required=False, initial=typed.get("denominations", {}).get(str(value))
            )
            self.fields[f"cash-{value}"].widget.attrs["data-worth"] = value
        self.add_token_fields("tokens", face_values(self.house.book_id), "", typed.get("counted"))

    def cash_fields(self) -> list[forms.BoundField]:
        return self.token_fields("cash")

    def stock_fields(self) -> list[forms.BoundField]:
        return self.token_fields("tokens")

    def act(self, caller: Caller) -> Answer:
        return count_drawer(
            caller,
            day_id=self.day.id,
            denominations={int(value): count for value, count in self.tokens("cash").items()},
            tokens=self.tokens("tokens"),
            last_entry=self.cleaned_data["last_entry"],
            purpose=self.purpose,
            note=self.cleaned_data["note"],
        )

    def refuse(self, field: str | None, message: str) -> None:
        super().refuse(field, message)
        # They have now been told of anything that moved, so the next submission confirms the count.
        self.data = self.request.POST.copy()
        self.data["last_entry"] = str(self.house.book.last_number)


class CloseForm(ActionForm):
    preview_template = "desk/split.html"
    next_float = NumberField(label=gettext_lazy("Float for the next day"), required=False)
    note = forms.CharField(label=gettext_lazy("Note"), required=False, widget=forms.Textarea({"rows": 2}))
    carry_over = forms.BooleanField(label=gettext_lazy("Carry them into the next day"), required=False)

    def __init__(self, request: StaffRequest, day: Day, count: Count) -> None:
        self.day, self.count = day, count
        self.report = {"cashless": {}, **report_of(day), **count.figures}
        self.usual_float = usual_float(self.report)
        super().__init__(request, initial={"next_float": self.usual_float})
        if not still_present(self.house).exists():
            self.fields["carry_over"].label = _("Carry the unpaid bills into the next day")
        offered = [str(method.id) for method in methods_of(self.house)]
        for method, name in method_names(self.house).items():
            if method in offered or method in self.report["cashless"]:
                self.fields[f"cashless-{method}"] = NumberField(label=name, required=False, signed=True)

    def terminal_fields(self) -> list[forms.BoundField]:
        return self.token_fields("cashless")

    def compared(self) -> Report:
        return with_terminal_totals(self.report, self.tokens("cashless"))

    def preview(self) -> dict[str, Any]:
        kept = self.so_far("next_float") if self["next_float"].value() else self.usual_float
        cash = self.count.figures["cash"]["counted"]
        return {
            "bank_deposit": cash - kept if kept is not None and kept <= cash else None,
            **({} if counts_blind(self.request.staff) else cashless_context(self.house, self.compared())),
        }

    def act(self, caller: Caller) -> Answer:
        figures = self.count.figures
        return close_day(
            caller,
            day_id=self.day.id,
            cash=figures["cash"]["counted"],
            tokens={kind: row["counted"] for kind, row in figures["tokens"].items()},
            last_entry=self.count.entry.number,
            cashless=self.tokens("cashless"),
            **{name: self.cleaned_data[name] for name in ("next_float", "note", "carry_over")},
        )


class ApprovalForm(ActionForm):
    note = forms.CharField(label=gettext_lazy("Note"), required=False, widget=forms.Textarea({"rows": 2}))

    def __init__(self, request: StaffRequest, day: Day) -> None:
        super().__init__(request)
        self.day = day

    def act(self, caller: Caller) -> Answer:
        return approve_difference(caller, day_id=self.day.id, **self.cleaned_data)


def sign_off(day: Day, report: Report) -> JournalRow | None:
    """The approval of a close's difference, once it has one."""
    approval = approval_of(day) if report.get("needs_approval") else None
    return journal_rows(day.house, [approval])[0] if approval else None


def _blockers(request: StaffRequest) -> dict[str, Any]:
    running = games_of(request.house).filter(state=Game.State.RUNNING).order_by("table__position")
    unpaid = open_tabs(request.house, held_too=True)
    return {"present": still_present(request.house), "running": running, "unpaid": unpaid}


@staff_page()
def count(request: StaffRequest, purpose: Purpose = Purpose.CLOSE) -> HttpResponse:
    day, is_blind = current_day(request.house), counts_blind(request.staff)
    earlier = find_count(request.staff, request.GET["from"])[1] if "from" in request.GET else None
    form = CountForm(request, day, purpose, earlier)
    if answer := form.submit():
        return redirect("desk:close" if purpose == Purpose.CLOSE else "desk:counted", answer["id"])
    context = {
        **day_context(request),
        **(_blockers(request) if purpose == Purpose.CLOSE else {}),
        "form": form,
        "is_blind": is_blind,
        "counts": count_lines(request.staff, day, is_blind=is_blind),
        "awaited": [] if is_blind else awaiting_approval(request.house),
    }
    return render(request, "desk/count.html", context)


@staff_page()
def close(request: StaffRequest, count: str) -> HttpResponse:
    day, accepted = find_count(request.staff, count)
    form = CloseForm(request, day, accepted)
    if "Preview" in request.headers:
        return render(request, form.preview_template, {"preview": form.preview()})
    if form.submit() or (day.closed_at and not form.is_bound):
        return redirect("desk:report", day.id)
    context = _count_context(request, day, accepted)
    variance = 0 if context["is_blind"] else whole_variance(form.compared())
    context.update(form=form, is_above_limit=variance and exceeds_tolerance(request.house, variance))
    return render(request, "desk/close.html", {**context, **_blockers(request)})


@staff_page()
def counted(request: StaffRequest, count: str) -> HttpResponse:
    day, shown = find_count(request.staff, count)
    context = _count_context(request, day, shown)
    context["counts"] = count_lines(request.staff, day, is_blind=context["is_blind"])
    return render(request, "desk/counted.html", context)


@staff_page()
def approve(request: StaffRequest, day: str) -> HttpResponse:
    closed = find(Day.objects.filter(house=request.house, close__isnull=False), day)
    return form_sheet(
        ApprovalForm(request, closed),
        lambda answer: done(request, _("Recorded.")),
        title=_("Approve the difference"),
        submit=_("Approve the difference"),
        intro=_("Add what you found out. A note is needed if the close has none."),
    )


def _count_context(request: StaffRequest, day: Day, count: Count) -> dict[str, Any]:
    is_blind = counts_blind(request.staff)
    return {
        "day": day,
        "count": {"id": count.entry.id, "purpose": count.purpose, "page": COUNT_PAGES[count.purpose]},
        "counter": journal_rows(request.house, [count.entry])[0],
        "is_blind": is_blind,
        "figures": blinded(count.figures) if is_blind else count.figures,
        "token_names": token_names(request.house),
        **({} if is_blind else findings(day, count)),
    }
