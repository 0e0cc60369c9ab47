"""Serving behind a proxy that ends HTTPS."""

from django.http import HttpRequest, HttpResponseBase

from parlor.security import Handler


def take_forwarded_address(get_response: Handler) -> Handler:
    """Limits on guessing go by address, and would otherwise see only the proxy's."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        # The last address is the one that the proxy saw. Any before it are the client's own word.
        if address := request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip():
            request.META["REMOTE_ADDR"] = address
        return get_response(request)

    return middleware
