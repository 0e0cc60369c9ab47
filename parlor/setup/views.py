from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from parlor.setup.link import is_setup_secret


def setup(request: HttpRequest, secret: str) -> HttpResponse:
    if not is_setup_secret(secret):
        raise Http404
    return render(request, "base.html")
