"""Dialogs: actions that open over a page, and the response when one is done."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from parlor.desk.board import board_page
from parlor.web.access import StaffRequest, desk_is_closed
from parlor.web.forms import ActionForm, Returned
from tables.days.opening import current_day

Page = Callable[[StaffRequest, dict[str, Any]], HttpResponse]


def show_dialog(
    request: StaffRequest, template: str, context: dict[str, Any], lies_on: Page = board_page
) -> HttpResponse:
    """Render only the dialog for htmx. When its URL is opened directly, render it over the `lies_on` page."""
    context = {"day": current_day(request.house), **context}
    if request.htmx:
        return render(request, template, context)
    dialog = render_to_string(template, context, request)
    if desk_is_closed(request, request.staff):
        shown = {"open_dialog": dialog, "dialog_home": reverse("home")}
        return render(request, "outside/behind_dialog.html", shown)
    return lies_on(request, {"open_dialog": dialog, "dialog_home": reverse("desk:board")})


def form_dialog(
    form: ActionForm[Returned],
    then: Callable[[Returned], HttpResponse],
    template: str = "forms/dialog.html",
    lies_on: Page = board_page,
    **context: Any,
) -> HttpResponse:
    """Show, preview or submit a form in a dialog. After a successful submit, `then` makes the response.

    The default template takes a `title`, a `submit` label and an optional `intro`.
    """
    request = form.request
    if form.preview_template and "Preview" in request.headers:
        shown = {"previewed": form.preview_mark(), "preview": form.preview(), "is_refresh": True}
        return render(request, "forms/previewed.html", {**context, "form": form, **shown})
    if (result := form.submit()) is not None:
        return then(result)
    return show_dialog(request, template, {**context, "form": form}, lies_on)


def recording_dialog(form: ActionForm[Any], title: str, intro: str = "") -> HttpResponse:
    """A dialog with only its fields, which closes once they are recorded."""
    return form_dialog(
        form, lambda result: done(form.request, _("Recorded.")), title=title, intro=intro, submit=_("Record")
    )


def saving_dialog(
    form: ActionForm[Any], title: str, intro: str = "", template: str = "forms/dialog.html"
) -> HttpResponse:
    """A dialog that closes once its changes are saved."""
    context = {"title": title, "intro": intro, "submit": _("Save")}
    return form_dialog(form, lambda result: done(form.request, _("Saved.")), template, board_page, **context)


def confirming_dialog(
    form: ActionForm[Returned], then: Callable[[Returned], HttpResponse], lies_on: Page = board_page
) -> HttpResponse:
    """For one tap. The dialog opens only to show a refusal, or to ask for a confirmation or a PIN."""
    return form_dialog(form, then, lies_on=lies_on, title=_("Please check"), submit=_("Go ahead"))


def go_to(request: StaffRequest, address: str) -> HttpResponse:
    """Leave the dialog for another page. htmx would load an ordinary redirect into the dialog."""
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


def done(request: StaffRequest, message: str = "", next_dialog: HttpResponse | None = None) -> HttpResponse:
    """Close the dialog, or replace it with `next_dialog`, and show a message."""
    if not request.htmx:
        if message:
            messages.success(request, message)
        return redirect("desk:board")
    return trigger_client_event(next_dialog or HttpResponse(), "recorded", {"message": message})
