"""The day's entries, and reversing one."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ledger.accounts import face_values
from parlor.access import StaffRequest, staff_page
from parlor.desk.corrections import add_moves_field, chosen_moves
from parlor.desk.days import day_context
from parlor.forms import ActionForm
from parlor.sheets import done, form_sheet
from tables.books.journal import JournalRow, journal_rows
from tables.books.reversals import reverse_entry
from tables.days.controls import entries_seen_by
from tables.days.opening import current_day
from tables.houses.profiles import token_names
from tables.records import find
from tables.writing.path import Answer, Caller

PAGE_SIZE = 100


class ReversalForm(ActionForm):
    reason = forms.CharField(label=gettext_lazy("Reason for reversing it"))

    def __init__(self, request: StaffRequest, row: JournalRow) -> None:
        super().__init__(request)
        self.row = row
        if row.cash or row.tokens:
            is_closed = row.entry.period_id != current_day(self.house).period_id
            add_moves_field(self, day_is_closed=is_closed, has_member=is_closed and row.visit is not None)

    def act(self, caller: Caller) -> Answer:
        reason = self.cleaned_data["reason"]
        return reverse_entry(caller, entry_id=self.row.entry.id, reason=reason, moves=chosen_moves(self))


@staff_page()
def journal(request: StaffRequest) -> HttpResponse:
    context = day_context(request)
    entries = entries_seen_by(request.staff).filter(period_id=context["shown"].period_id).order_by("-number")
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    context.update(
        page=page,
        rows=journal_rows(request.house, page),
        token_names=token_names(request.house),
        has_tokens=bool(face_values(request.house.book_id)),
    )
    return render(request, "desk/journal.html", context)


@staff_page()
def entry_sheet(request: StaffRequest, entry: str) -> HttpResponse:
    row = journal_rows(request.house, [find(entries_seen_by(request.staff), entry)])[0]
    return form_sheet(
        ReversalForm(request, row),
        lambda answer: done(request, _("Reversed.")),
        "desk/entry.html",
        row=row,
        token_names=token_names(request.house),
    )
