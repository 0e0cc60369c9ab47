"""Chooses each request's language."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation

from parlor.security import Handler


def choose_language(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        language = request.LANGUAGE_CODE = _language_of(request)
        with translation.override(language):
            response = get_response(request)
        response.headers.setdefault("Content-Language", language)
        return response

    return middleware


def _language_of(request: HttpRequest) -> str:
    if request.path_info.startswith("/api/"):
        return translation.get_language_from_request(request)
    # A shop's tablet is often left in its factory language, so pages ignore what the browser asks for.
    chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    return chosen if chosen in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE
