"""Adding, correcting and voiding a shift on the time sheet."""

from datetime import date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from parlor.desk.dialogs import done, form_dialog
from parlor.desk.staffing.periods import asked_month
from parlor.office.administration.actions import saving_dialog
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import ClockField, TypedDateField
from parlor.web.forms import ActionForm
from parlor.wording.staffing import shift_time
from rules.hours import MAX_BREAKS
from rules.tariffs import MINUTES_IN_DAY
from tables.core.records import find
from tables.days.dates import today_in
from tables.models import Role, Staff, TimeCard
from tables.staffing.corrections import add_time_card, mend_time_card, void_time_card
from tables.staffing.people import find_worker
from tables.writing.path import Caller
from tables.writing.results import Saved


def _reason_field() -> forms.CharField:
    return forms.CharField(
        label=_("Reason"), help_text=_("The person sees it, with your name and the earlier times.")
    )


class CardForm(ActionForm[Saved]):
    date = TypedDateField(label=pgettext_lazy("staffing", "Date"))
    started_at = ClockField(label=gettext_lazy("Clock in"))
    ended_at = ClockField(label=gettext_lazy("Clock out"), required=False)

    def __init__(self, request: StaffRequest, person: Staff, card: TimeCard | None = None) -> None:
        latest = min(today_in(request.house), asked_month(request).last)
        super().__init__(request, initial=_times_of(card) if card else {"date": latest})
        self.person, self.card = person, card
        self.fields["ended_at" if card else "started_at"].widget.attrs["autofocus"] = True
        self.group_titles |= dict.fromkeys(
            ("started_at", "ended_at"), _("After midnight, type 1:30 or 25:30")
        )
        self.break_rows = range(min(len(card.breaks) + 1 if card else 2, MAX_BREAKS))
        for row in self.break_rows:
            for edge, label in (
                ("start", pgettext("staffing", "Start")),
                ("end", pgettext("staffing", "End")),
            ):
                self.fields[f"break-{row}-{edge}"] = ClockField(label=label, required=False)
                self.group_titles[f"break-{row}-{edge}"] = _("Break %(number)s") % {"number": row + 1}
        self.fields["reason"] = _reason_field()

    def basis(self) -> object:
        return self.card and (_times_of(self.card), self.card.is_void)

    def clean(self) -> None:
        for row in self.break_rows:
            start, end = (self.cleaned_data.get(f"break-{row}-{edge}", 0) for edge in ("start", "end"))
            if start is None and end is not None:
                self.add_error(f"break-{row}-start", _("Enter when the break started."))

    def act(self, caller: Caller) -> Saved:
        typed = self.cleaned_data
        breaks = [
            (start, self._moment(f"break-{row}-end"))
            for row in self.break_rows
            if (start := self._moment(f"break-{row}-start"))
        ]
        times: dict[str, Any] = {name: self._moment(name) for name in ("started_at", "ended_at")}
        if self.card:
            return mend_time_card(
                caller, card_id=self.card.id, **times, breaks=breaks, reason=typed["reason"]
            )
        return add_time_card(caller, staff_id=self.person.id, **times, breaks=breaks, reason=typed["reason"])

    def _moment(self, name: str) -> datetime | None:
        """A time earlier than the shift's start is on the next morning."""
        if (minutes := self.cleaned_data[name]) is None:
            return None
        if minutes < self.cleaned_data["started_at"]:
            minutes += MINUTES_IN_DAY
        return datetime.combine(self.cleaned_data["date"], time(), self.house.zone) + timedelta(
            minutes=minutes
        )


class VoidForm(ActionForm[Saved]):
    def __init__(self, request: StaffRequest, card: TimeCard) -> None:
        super().__init__(request)
        self.card, self.fields["reason"] = card, _reason_field()

    def basis(self) -> object:
        return _times_of(self.card)

    def act(self, caller: Caller) -> Saved:
        return void_time_card(caller, card_id=self.card.id, reason=self.cleaned_data["reason"])


@staff_page(Role.MANAGER)
def add(request: StaffRequest, staff_id: UUID) -> HttpResponse:
    person = find_worker(request.house, staff_id)
    intro = _("If they are still at work, leave the clock-out empty.")
    return saving_dialog(CardForm(request, person), f"{person.name} · {_('Add a shift')}", intro=intro)


@staff_page(Role.MANAGER)
def mend(request: StaffRequest, time_card_id: UUID) -> HttpResponse:
    card = _card(request, time_card_id)
    return form_dialog(
        CardForm(request, card.staff, card),
        lambda result: done(request, _("The change is saved.")),
        "office/staffing/mend.html",
        title=f"{card.staff.name} · {_('Correct a shift')}",
    )


@staff_page(Role.MANAGER)
def void(request: StaffRequest, time_card_id: UUID) -> HttpResponse:
    card = _card(request, time_card_id)
    times = _times_of(card)
    return saving_dialog(
        VoidForm(request, card),
        f"{card.staff.name} · {times['date']:%Y/%m/%d} {times['started_at']}–{times['ended_at']}",
        intro=_("It stays on the time sheet, struck out, and counts for nothing."),
        submit=_("Void the shift"),
        is_dangerous=True,
    )


def _card(request: StaffRequest, card_id: UUID) -> TimeCard:
    return find(TimeCard.objects.filter(house=request.house).select_related("staff"), card_id)


def _times_of(card: TimeCard) -> dict[str, date | str]:
    times: dict[str, date | str] = {"date": timezone.localdate(card.started_at)}
    times |= {name: shift_time(getattr(card, name), card) for name in ("started_at", "ended_at")}
    for row, (start, end) in enumerate(card.breaks):
        times |= {f"break-{row}-start": shift_time(start, card), f"break-{row}-end": shift_time(end, card)}
    return times
