"""What the forms for bookings, sessions and the queue share."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext, pgettext_lazy

from parlor.desk.dialogs import confirming_dialog, done
from parlor.desk.quick_actions import QuickActionForm
from parlor.desk.rentals.moments import local_time, moment_in
from parlor.web.access import StaffRequest
from parlor.web.fields import TypedDateField, TypedTimeField
from parlor.web.forms import ActionForm, Returned
from tables.rentals.billing import describe_length, whole_minutes
from tables.writing.path import Caller

LENGTHS = (*range(30, 8 * 60, 30), *range(8 * 60, 24 * 60 + 1, 60))
WEEKS = (2, 3, 4, 8, 12, 26, 52)


def name_field(*, required: bool = True, autofocus: bool = False) -> forms.CharField:
    widget = forms.TextInput({"autofocus": autofocus})
    return forms.CharField(label=pgettext_lazy("booking", "Name"), required=required, widget=widget)


def phone_field() -> forms.CharField:
    widget = forms.TextInput({"type": "tel"})
    return forms.CharField(label=pgettext_lazy("booking", "Phone"), required=False, widget=widget)


def note_field() -> forms.CharField:
    widget = forms.Textarea({"rows": 2})
    return forms.CharField(label=pgettext_lazy("booking", "Note"), required=False, widget=widget)


def slot_values(starts_at: datetime, ends_at: datetime) -> dict[str, Any]:
    """The initial values of a `SlotForm`."""
    minutes = whole_minutes(ends_at - starts_at)
    return {"date": timezone.localdate(starts_at), "time": local_time(starts_at), "minutes": minutes}


class SlotForm(ActionForm[Returned]):
    """A form with a date, a time and a length."""

    date = TypedDateField(label=pgettext_lazy("rental", "Date"))
    time = TypedTimeField(label=pgettext_lazy("rental", "Time"))
    minutes = forms.TypedChoiceField(label=pgettext_lazy("booking", "Length"), coerce=int, initial=180)

    def __init__(self, request: StaffRequest, initial: dict[str, Any], *, repeats: bool) -> None:
        super().__init__(request, initial=initial)
        lengths = sorted({*LENGTHS, initial.get("minutes", LENGTHS[0])})
        self.set_choices("minutes", [(minutes, describe_length(minutes)) for minutes in lengths])
        if repeats:
            weekly = [(weeks, _("Weekly, %(count)s times") % {"count": weeks}) for weeks in WEEKS]
            self.fields["weeks"] = forms.TypedChoiceField(
                label=pgettext("booking", "Repeat"),
                coerce=int,
                choices=[(1, _("Only once")), *weekly],
                initial=1,
            )

    @property
    def starts_at(self) -> datetime | None:
        return moment_in(self, "date", "time")

    def refuse(self, field: str | None, message: str) -> None:
        super().refuse("time" if field == "starts_at" else field, message)


def tap(
    request: StaffRequest,
    action: Callable[[Caller], Returned],
    reopen: Callable[[], HttpResponse],
    message: str | Callable[[Returned], str] = "",
) -> HttpResponse:
    """A one-tap action in a dialog, which `reopen` then draws again."""

    def then(result: Returned) -> HttpResponse:
        return done(request, message(result) if callable(message) else message, reopen())

    return confirming_dialog(QuickActionForm(request, action), then)
