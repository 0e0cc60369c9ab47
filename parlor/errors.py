"""Pages for requests that cannot be served."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _error(request, 403, "csrf", _("This page has expired. Reload it and try again."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 400, "bad_request", _("The request could not be read."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 403, "forbidden", _("Your role does not allow this."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404, "not_found", _("There is no such page or record."))


def server_error(request: HttpRequest) -> HttpResponse:
    message = _("Something went wrong. It is safe to try again: nothing is recorded twice.")
    if request.path_info.startswith("/api/") or "HX-Request" in request.headers:
        return _error(request, 500, "server_error", message)
    # Without the request, so that no context processor touches a database that may be the cause.
    return HttpResponse(render_to_string("error.html", {"message": message}), status=500)


def _error(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"code": code, "detail": message}, status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    return render(request, "error.html", {"message": message}, status=status)
