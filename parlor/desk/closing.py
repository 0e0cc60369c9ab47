"""Counting the drawer and closing the day."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy

from ledger.accounts import face_values
from ledger.models import Entry
from parlor.access import StaffRequest, staff_page
from parlor.desk.days import day_context
from parlor.fields import NumberField
from parlor.forms import ActionForm
from tables.books.journal import journal_rows
from tables.books.kinds import EntryKind
from tables.days.closing import DENOMINATIONS, close_day, count_drawer, still_present
from tables.days.opening import current_day
from tables.games.lookup import games_of
from tables.houses.profiles import token_names
from tables.models import Day, Game
from tables.records import find
from tables.writing.path import Answer, Caller


class CountForm(ActionForm):
    last_entry = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**62)

    def __init__(self, request: StaffRequest, day: Day, earlier: Entry | None) -> None:
        super().__init__(request, initial={"last_entry": request.house.book.last_number})
        self.day = day
        notes = earlier.facts["denominations"] if earlier else {}
        for value in DENOMINATIONS:
            self.fields[f"cash-{value}"] = NumberField(
                label=f"{value:,}", required=False, initial=notes.get(str(value))
            )
            self.fields[f"cash-{value}"].widget.attrs["data-worth"] = value
        counted = {kind: row["counted"] for kind, row in earlier.facts["tokens"].items()} if earlier else {}
        self.add_token_fields("tokens", face_values(self.house.book_id), "", counted)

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
        )

    def refuse(self, field: str | None, message: str) -> None:
        super().refuse(field, message)
        # They have now been told of anything that moved, so the next submission confirms the count.
        self.data = self.request.POST.copy()
        self.data["last_entry"] = str(self.house.book.last_number)


class CloseForm(ActionForm):
    note = forms.CharField(label=gettext_lazy("Note"), required=False, widget=forms.Textarea({"rows": 2}))
    carry_over = forms.BooleanField(label=gettext_lazy("Carry them into the next day"), required=False)

    def __init__(self, request: StaffRequest, count: Entry) -> None:
        super().__init__(request)
        self.count = count

    def act(self, caller: Caller) -> Answer:
        facts = self.count.facts
        return close_day(
            caller,
            day_id=str(self.count.subject),
            cash=facts["cash"]["counted"],
            tokens={kind: row["counted"] for kind, row in facts["tokens"].items()},
            last_entry=self.count.number,
            **self.cleaned_data,
        )


def _counts(request: StaffRequest) -> QuerySet[Entry]:
    return Entry.objects.filter(book_id=request.house.book_id, kind=EntryKind.COUNT).order_by("number")


def _blockers(request: StaffRequest) -> dict[str, Any]:
    running = games_of(request.house).filter(state=Game.State.RUNNING).order_by("table__position")
    return {"present": still_present(request.house), "running": running}


@staff_page()
def count(request: StaffRequest) -> HttpResponse:
    day = current_day(request.house)
    earlier = find(_counts(request), request.GET["from"]) if "from" in request.GET else None
    form = CountForm(request, day, earlier)
    if answer := form.submit():
        return redirect("desk:close", answer["id"])
    counts = journal_rows(request.house, _counts(request).filter(period_id=day.period_id))
    context = {**day_context(request), **_blockers(request), "form": form, "counts": counts}
    return render(request, "desk/count.html", context)


@staff_page()
def close(request: StaffRequest, count: str) -> HttpResponse:
    counted = find(_counts(request), count)
    day = Day.objects.get(period_id=counted.period_id)
    form = CloseForm(request, counted)
    if form.submit() or (day.closed_at and not form.is_bound):
        return redirect("desk:report", day.id)
    context = {"day": day, "form": form, "count": counted, "token_names": token_names(request.house)}
    return render(request, "desk/close.html", {**context, **_blockers(request)})
