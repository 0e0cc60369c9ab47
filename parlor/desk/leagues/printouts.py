"""A season's A4 pages."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from parlor.desk.events.printouts import (
    COLUMNS_UPRIGHT,
    CertificateOptions,
    certificates_shown,
    printed_names,
)
from parlor.desk.leagues.wording import season_context
from parlor.printing import certificates
from parlor.printing.certificates import Certificate
from parlor.web.access import StaffRequest, staff_page
from tables.leagues.reading import find_season, public_names, read_season


class SeasonCertificateOptions(CertificateOptions):
    attendance = forms.BooleanField(label=gettext_lazy("Also for perfect attendance"), required=False)


@staff_page()
def season_table(request: StaffRequest, season_id: UUID) -> HttpResponse:
    view = read_season(find_season(request.house, season_id))
    context = {
        **season_context(view),
        **printed_names(
            request, {one.member_id: one.member.name for one in view.players}, public_names(view)
        ),
        "title": _("Season's table"),
        "back": reverse("leagues:season", args=[season_id]),
        "papers": view.players,
        "is_landscape": len(view.days) > COLUMNS_UPRIGHT,
    }
    return render(request, "printing/events/season.html", context)


@staff_page()
def season_certificates(request: StaffRequest, season_id: UUID) -> HttpResponse:
    view = read_season(find_season(request.house, season_id))

    def earned(options: dict[str, Any]) -> list[Certificate]:
        regulars = certificates.attendance_certificates(view) if options.get("attendance") else []
        return [*certificates.season_certificates(view, options["places"]), *regulars]

    date = view.days[-1].event.date if view.days else view.season.created_at.date()
    context = {
        **certificates_shown(request, SeasonCertificateOptions, date, earned),
        "title": _("Certificates"),
        "back": reverse("leagues:season", args=[season_id]),
        "is_early": not view.is_over,
    }
    return render(request, "printing/events/certificates.html", context)
