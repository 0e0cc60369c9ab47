"""An event's A4 pages."""

import datetime
from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from parlor.desk.events.pages import event_view
from parlor.printing import certificates, seating
from parlor.printing.certificates import Certificate
from parlor.web.access import StaffRequest, staff_page
from parlor.web.fields import NumberField
from tables.core import limits
from tables.events.reading import EventView, public_names

Key = TypeVar("Key")
USUAL_PLACES = 3
# With more rounds or days than this, a table is printed across the page.
COLUMNS_UPRIGHT = 8


class CertificateOptions(forms.Form):
    places = NumberField(label=gettext_lazy("Down to place"), required=False, has_steps=True)
    signer = forms.CharField(label=gettext_lazy("Signed by"), required=False, max_length=limits.NAME_LENGTH)
    plain = forms.BooleanField(label=gettext_lazy("My paper has its own border"), required=False)


@staff_page()
def cards(request: StaffRequest, event_id: UUID) -> HttpResponse:
    view = event_view(request, event_id)
    return _of_event(request, view, "cards", _("Seat cards"), papers=seating.seat_cards(view))


@staff_page()
def sheets(request: StaffRequest, event_id: UUID) -> HttpResponse:
    view = event_view(request, event_id)
    number = next((one.number for one in view.rounds if str(one.number) == request.GET.get("round")), None)
    papers = seating.table_sheets(view, number)
    return _of_event(request, view, "sheets", _("Table sheets"), papers=papers, chosen=number)


@staff_page()
def results(request: StaffRequest, event_id: UUID) -> HttpResponse:
    view = event_view(request, event_id)
    standings = [row.standing for row in view.rows]
    naming = printed_names(
        request, {one.number: one.name for one in view.entrants.values()}, public_names(view)
    )
    return _of_event(
        request,
        view,
        "results",
        pgettext("printout", "Results"),
        papers=view.rows,
        is_landscape=len(view.rounds) > COLUMNS_UPRIGHT,
        has={
            part: any(getattr(one, part) for one in standings)
            for part in ("carried", "bye_points", "penalties", "dropped")
        },
        teams=[(team, [naming["names"][number] for number in team.players]) for team in view.teams],
        **naming,
    )


@staff_page()
def event_certificates(request: StaffRequest, event_id: UUID) -> HttpResponse:
    view = event_view(request, event_id)
    shown = certificates_shown(
        request,
        CertificateOptions,
        view.event.date,
        lambda options: certificates.event_certificates(view, options["places"]),
    )
    return _of_event(request, view, "certificates", _("Certificates"), is_early=view.event.is_open, **shown)


def printed_names(request: StaffRequest, real: dict[Key, str], public: dict[Key, str]) -> dict[str, Any]:
    """Nicknames, unless real names are asked for: a real name beside a total gives a nickname away."""
    uses_real_names = request.GET.get("names") == "real"
    return {
        "names": real if uses_real_names else real | public,
        "uses_real_names": uses_real_names,
        "has_nicknames": real | public != real,
    }


def certificates_shown(
    request: StaffRequest,
    form_class: type[CertificateOptions],
    date: datetime.date,
    earned: Callable[[dict[str, Any]], list[Certificate]],
) -> dict[str, Any]:
    form = form_class({"places": USUAL_PLACES, **request.GET.dict()})
    found = (
        earned({**form.cleaned_data, "places": form.cleaned_data["places"] or 0}) if form.is_valid() else []
    )
    signer = form.cleaned_data.get("signer", "")
    return {
        "form": form,
        "papers": [certificates.lettered(one, date, request.house.name, signer) for one in found],
    }


def _of_event(request: StaffRequest, view: EventView, name: str, title: str, **context: Any) -> HttpResponse:
    page = {
        "view": view,
        "event": view.event,
        "title": title,
        "back": reverse("events:event", args=[view.event.id]),
    }
    return render(request, f"printing/events/{name}.html", {**page, **context})
