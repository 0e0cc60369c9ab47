"""Headers that protect every page, and limits on the size of a request."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.translation import gettext as _

Handler = Callable[[HttpRequest], HttpResponseBase]
Arguments = ParamSpec("Arguments")
Response = TypeVar("Response", bound=HttpResponseBase)

STRICT_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
INLINE_POLICY = f"{STRICT_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", STRICT_POLICY)
        # Tablets are shared: the back button must not show the last person's page, or a stale balance.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def allow_inline_assets(view: Callable[Arguments, Response]) -> Callable[Arguments, Response]:
    """Let a view that shows no user's text, such as Swagger UI, use inline scripts and styles."""

    @wraps(view)
    def relaxed(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Response:
        response = view(*args, **kwargs)
        response.headers["Content-Security-Policy"] = INLINE_POLICY
        return response

    return relaxed


def limit_request_size(get_response: Handler) -> Handler:
    """Refuse an oversized request unread. Django's own limit leaves out files and does not name the cause."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        has_files = request.content_type == "multipart/form-data"
        limit = settings.MAX_UPLOAD_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if not length.isdecimal() or int(length) <= limit:
            return get_response(request)
        message = _("The request is too large. The limit is %(megabytes)d MB.") % {"megabytes": limit >> 20}
        if request.path_info.startswith("/api/"):
            return JsonResponse({"code": "request_too_large", "detail": message}, status=413)
        return HttpResponse(message, status=413, content_type="text/plain; charset=utf-8")

    return middleware
