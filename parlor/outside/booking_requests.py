"""The public page on which a guest asks for a booking, and the private one that shows the answer.

Neither shows anything of other guests, nor whether a time is free.
"""

import secrets
from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language, gettext_lazy, pgettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from parlor.kiosk.tablets import switches_language
from parlor.web.fields import NumberField, TypedDateField
from parlor.web.throttling import Limit, seconds_to_wait
from parlor.wording.bookings import date_and_hours
from tables.bookings import requests
from tables.core import clock
from tables.core.errors import Conflict, Refusal
from tables.core.text import digest_of
from tables.models import Attendee, Booking, BookingRequest, House, OutsideAccess
from tables.rentals.billing import describe_length

# A form at its fullest, in four-byte letters that are each sent as twelve bytes, is half of this.
MOST_BYTES = 8 * 1024
MOST_SESSIONS = 40
# How long after its time a request's page still answers.
KEPT_FOR = timedelta(days=7)
_TABLE_FIELDS = ("date", "time", "minutes", "people")


class RequestForm(forms.Form):
    session = forms.ChoiceField(label=pgettext_lazy("request", "Session"))
    date = TypedDateField(label=pgettext_lazy("rental", "Date"))
    time = forms.TypedChoiceField(
        label=pgettext_lazy("rental", "Time"),
        coerce=time.fromisoformat,
        choices=[(f"{hour:02}:{minute}",) * 2 for hour in range(24) for minute in ("00", "30")],
        initial="18:00",
    )
    minutes = forms.TypedChoiceField(label=pgettext_lazy("booking", "Length"), coerce=int, initial=180)
    people = NumberField(label=pgettext_lazy("rental", "People"), initial=4)
    name = forms.CharField(
        label=pgettext_lazy("request", "Your name"),
        max_length=60,
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    phone = forms.CharField(
        label=pgettext_lazy("booking", "Phone"),
        max_length=30,
        widget=forms.TextInput({"type": "tel", "autocomplete": "tel"}),
    )
    note = forms.CharField(
        label=gettext_lazy("Anything we should know"),
        max_length=requests.NOTE_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    nonce = forms.CharField(
        widget=forms.HiddenInput, min_length=32, max_length=32, initial=lambda: secrets.token_hex(16)
    )

    def __init__(self, request: HttpRequest, house: House, *, for_session: bool) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request, self.house = request, house
        if for_session:
            offered = requests.sessions_on_offer(house, clock.now())[:MOST_SESSIONS]
            self.sessions = [(one.id, f"{date_and_hours(one)} {one.name}") for one in offered]
            self._set_choices("session", self.sessions)
        else:
            lengths = range(60, requests.LONGEST_MINUTES + 1, 60)
            # The form suggests 18:00, which must not be over.
            self.initial["date"] = timezone.localdate(clock.now() + timedelta(hours=6))
            self._set_choices("minutes", [(minutes, describe_length(minutes)) for minutes in lengths])
        for name in _TABLE_FIELDS if for_session else ("session",):
            del self.fields[name]

    def send(self) -> str | None:
        """The secret of the request's own page, or None with the reason added to the form."""
        if not self.is_valid():
            return None
        typed = dict(self.cleaned_data)
        # The same form sent twice has the same secret, and so is one request.
        secret = _keyed("request-link", sorted(typed.items()))[:32]
        del typed["nonce"]
        if "session" in typed:
            typed["session_id"] = typed.pop("session")
        else:
            typed["starts_at"] = datetime.combine(typed.pop("date"), typed.pop("time"), self.house.zone)
        if requests.requests_of(self.house).filter(digest=digest_of(secret)).exists():
            return secret
        sender = _keyed("request-sender", self.request.META.get("REMOTE_ADDR"))
        try:
            requests.request_booking(
                requests.guest_caller(self.house), digest=digest_of(secret), sender=sender, **typed
            )
        except Refusal as refusal:
            field = "date" if refusal.field == "starts_at" else refusal.field
            self.add_error(field if field in self.fields else None, refusal.message)
            return None
        return secret

    def _set_choices(self, name: str, choices: list[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices


# The CSRF check reads the body, so it is made only after the size and the rate have been checked.
@csrf_exempt
@never_cache
@switches_language
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, code: str, secret: str = "") -> HttpResponse:
    is_post, length = request.method == "POST", request.META.get("CONTENT_LENGTH") or ""
    limit = Limit.BOOKING_REQUEST if is_post else Limit.SEATS_PAGE
    if seconds := seconds_to_wait(limit, request.META.get("REMOTE_ADDR")):
        return _plain(_("Too many requests. Please try again in a minute."), 429, {"Retry-After": seconds})
    if is_post and not (str(length).isdecimal() and int(length) <= MOST_BYTES):
        return _plain(_("That is too much text. Please go back and shorten it."), 413)
    access = OutsideAccess.objects.filter(page_code=code).select_related("house").first()
    if access is None or not (secret or access.takes_requests):
        raise Http404
    with timezone.override(access.house.zone):
        return _answer(request, access, secret) if secret else _ask(request, access)


@csrf_protect
def _ask(request: HttpRequest, access: OutsideAccess) -> HttpResponse:
    features = access.house.features
    if not (features.bookings or features.sessions):
        raise Http404
    for_session = features.sessions and ("session" in request.GET or not features.bookings)
    form = RequestForm(request, access.house, for_session=for_session)
    if secret := form.send():
        return redirect("outside:request", access.page_code, secret)
    context = {"form": form, "for_session": for_session, "has_both": features.sessions and features.bookings}
    return _render(request, "booking_page/ask.html", access, context)


@csrf_protect
def _answer(request: HttpRequest, access: OutsideAccess, secret: str) -> HttpResponse:
    now = clock.now()
    own = requests.requests_of(access.house).filter(digest=digest_of(secret), ends_at__gt=now - KEPT_FOR)
    if (asked := own.select_related("booking", "attendee").first()) is None:
        raise Http404
    if request.method == "POST":
        # If staff answered meanwhile, the page shows their answer.
        with suppress(Conflict):
            requests.withdraw_request(requests.guest_caller(access.house), request_id=asked.id)
        return redirect("outside:request", access.page_code, secret)
    context = {
        "asked": asked,
        "slot": asked.booking or asked.session or asked,
        "people": (asked.booking or asked).people,
        "status": _status(asked, now),
    }
    return _render(request, "booking_page/answer.html", access, context)


def _status(asked: BookingRequest, now: datetime) -> str:
    """The request's state, or what has become of the booking that it led to."""
    if asked.state == BookingRequest.State.WAITING:
        return "waiting" if now < asked.ends_at else "declined"
    if asked.state != BookingRequest.State.ACCEPTED:
        return asked.state
    place = asked.attendee.state if asked.attendee else None
    if (
        place == Attendee.State.CANCELLED
        or (asked.session and asked.session.is_cancelled)
        or (asked.booking and asked.booking.state not in Booking.ON)
    ):
        return "cancelled"
    return "waiting_list" if place == Attendee.State.WAITING else "accepted"


def _render(
    request: HttpRequest, template: str, access: OutsideAccess, context: dict[str, Any]
) -> HttpResponse:
    shared = {
        "house": access.house,
        "access": access,
        "other_language": "en" if get_language() == "ja" else "ja",
    }
    return render(request, template, {**shared, **context})


def _plain(message: str, status: int, headers: dict[str, int] | None = None) -> HttpResponse:
    return HttpResponse(message, "text/plain; charset=utf-8", status=status, headers=headers)


def _keyed(purpose: str, value: object) -> str:
    return salted_hmac(purpose, repr(value), algorithm="sha256").hexdigest()
