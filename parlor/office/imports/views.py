"""Importing in the browser. The file stays in the form, and is sent once to check and once to store."""

import hashlib
import re
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh, reswap, retarget

from parlor.desk.dialogs import done, form_dialog
from parlor.importing.choosing import NO_CHOICES, Choices, rows_in
from parlor.importing.previews import preview_context, refusal_context
from parlor.importing.running import Unreadable, run_import
from parlor.jobs import transfers
from parlor.office.administration.actions import ButtonForm
from parlor.office.imports.samples import SAMPLES
from parlor.office.jobs import import_in_background
from parlor.spreadsheets import limits
from parlor.spreadsheets.writing import spreadsheet_response
from parlor.web.access import StaffRequest, staff_page
from tables.core.errors import BadInput, Refusal
from tables.core.records import find
from tables.imports.games import withdraw_games
from tables.imports.matching import NEW, SAME, Answers
from tables.imports.storing import discard
from tables.models import Import, Role
from tables.writing.path import Caller

IMPORTS_LISTED = 50


class UploadForm(forms.Form):
    file = forms.FileField(required=False)
    pasted = forms.CharField(required=False, strip=False)
    allow_strangers = forms.BooleanField(required=False)
    # The digest of the previewed file. Only a file that matches it is stored.
    store = forms.CharField(required=False)
    shown = forms.CharField(required=False)


@staff_page(Role.MANAGER)
def imports(request: StaffRequest) -> HttpResponse:
    return _page(request, {})


@staff_page(Role.MANAGER)
@require_POST
def upload(request: StaffRequest, kind: Import.Kind) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES)
    if not form.is_valid():
        causes = " ".join(str(errors[0]) for errors in form.errors.values())
        return _preview(request, kind, {"refusal": causes})
    try:
        return _check_or_store(request, kind, **form.cleaned_data)
    except Unreadable as refusal:
        return _preview(request, kind, refusal_context(refusal))
    except Refusal as refusal:
        return _preview(request, kind, {"refusal": refusal.message})


@staff_page(Role.MANAGER)
def sample(request: StaffRequest, name: str, format: str) -> HttpResponseBase:
    if name not in SAMPLES:
        raise Http404
    return spreadsheet_response(*SAMPLES[name](request.house), format)


@staff_page(Role.MANAGER)
def withdraw(request: StaffRequest, import_id: UUID) -> HttpResponse:
    source = find(Import.objects.filter(house=request.house, kind=Import.Kind.GAMES), import_id)
    intro = _(
        "Its games (%(count)s) leave the statistics, even those that a later file also held. "
        "Import any such file again afterwards to bring them back."
    )

    def taken_back(answer: object) -> HttpResponse:
        discard(source)
        return done(request, _("The import was taken back."))

    return form_dialog(
        ButtonForm(request, withdraw_games, import_id=source.id),
        taken_back,
        title=_("Take back this import"),
        intro=intro % {"count": f"{source.added:,}"},
        submit=_("Take back this import"),
        is_dangerous=True,
    )


def _check_or_store(
    request: StaffRequest, kind: Import.Kind, file: Any, pasted: str, store: str, **options: Any
) -> HttpResponse:
    if not (file or pasted.strip()):
        raise BadInput("required", _("Choose a file, or paste cells from a spreadsheet."), "file")
    data = file.read(limits.MAX_BYTES + 1) if file else pasted.encode()
    digest = hashlib.sha256(data).hexdigest()
    options |= {"dry_run": store != digest, "answers": _answers(request.POST, digest)}
    try:
        options["choices"] = _choices(request.POST, digest)
    except BadInput as refusal:
        # Answer beside the field, so that the other choices stay as they were made.
        if not request.htmx:
            raise
        response = render(request, "office/imports/preview.html", {"refusal": refusal.message})
        return reswap(retarget(response, f"#left-out-error-{kind}"), "innerHTML")
    if request.htmx and len(data) > transfers.LONG_IMPORT_BYTES:
        return import_in_background(request, transfers.start_import(request.staff, kind, data, **options))
    report = run_import(Caller(request.staff), kind, data, **options)
    if not report.is_stored:
        return _preview(request, kind, preview_context(report))
    messages.success(request, report.summary)
    return HttpResponseClientRefresh() if request.htmx else redirect("office:imports")


def _choices(posted: QueryDict, digest: str) -> Choices:
    """The posted choices. Those made for another file or sheet are dropped."""
    if posted.get("chosen_for") != digest:
        return NO_CHOICES
    if _is_other_sheet(posted):
        return Choices(sheet=posted.get("sheet"))
    columns = {
        name.removeprefix("column-"): str(field)
        for name, field in posted.items()
        if name.startswith("column-")
    }
    return Choices(
        posted.get("sheet"), posted.get("date_order", ""), columns, rows_in(posted.get("left_out", ""))
    )


def _is_other_sheet(posted: QueryDict) -> bool:
    return "sheet" in posted and posted["sheet"] != posted.get("sheet_shown")


def _answers(posted: QueryDict, digest: str) -> Answers:
    """The posted answers. They refer to row numbers, so any given for another file are dropped."""
    if posted.get("answered") != digest or _is_other_sheet(posted):
        return Answers()
    rows = {
        int(found[1]): str(answer)[:10]
        for name, answer in posted.items()
        if answer and (found := re.fullmatch(r"row-([0-9]{1,7})", name))
    }
    rest = posted.get("rest", "")
    return Answers(rows, rest if rest in (SAME, NEW) else "")


def _preview(request: StaffRequest, kind: Import.Kind, context: dict[str, Any]) -> HttpResponse:
    if request.htmx:
        return render(request, "office/imports/preview.html", context)
    return _page(request, {**context, "checked": kind})


def _page(request: StaffRequest, context: dict[str, Any]) -> HttpResponse:
    earlier = Import.objects.filter(house=request.house).select_related("author").order_by("-created_at")
    bounds = {"megabytes": limits.MAX_BYTES >> 20, "most_rows": limits.MAX_ROWS}
    return render(
        request, "office/imports/page.html", {**context, **bounds, "earlier": earlier[:IMPORTS_LISTED]}
    )
