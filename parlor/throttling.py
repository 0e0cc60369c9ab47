"""Limits on how often one caller may ask, so that a runaway device or program cannot starve the others."""

import hashlib
import logging
from enum import StrEnum

from django.conf import settings
from django.core.cache import BaseCache, caches
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from redis import RedisError

from tables import clock

logger = logging.getLogger(__name__)

READING_METHODS = ("GET", "HEAD", "OPTIONS")
REDIS_REST_SECONDS = 30
_REDIS_IS_RESTING = "redis-is-resting"
# Longer than its minute, so that a count cannot expire between being made and being raised.
_COUNT_SECONDS = 120


class Limit(StrEnum):
    """The keys of `settings.REQUESTS_A_MINUTE`."""

    SIGN_IN = "sign-in"
    SCHEMA = "schema"
    GUEST = "guest"
    API_READ = "api-read"
    API_WRITE = "api-write"
    TERMINAL_READ = "terminal-read"
    TERMINAL_WRITE = "terminal-write"


# Taking money and closing never wait for Redis, so each process counts these by itself.
_KEPT_FROM_REDIS = frozenset({Limit.API_WRITE, Limit.TERMINAL_READ, Limit.TERMINAL_WRITE})


def seconds_to_wait(limit: Limit, caller: object) -> int:
    """Count a request. The answer is 0 within the limit, and past it the rest of the clock's minute."""
    minute, second = divmod(int(clock.now().timestamp()), 60)
    # A digest, since a caller may be known by a secret.
    key = f"requests:{limit}:{minute}:{hashlib.sha256(str(caller).encode()).hexdigest()}"
    most = settings.REQUESTS_A_MINUTE[limit]
    # This process's own count is always kept, so that losing Redis never lifts a limit.
    is_over = _count(caches["process"], key) > most or _count_across_workers(limit, key) > most
    return 60 - second if is_over else 0


def too_often_message(seconds: int) -> str:
    return _("Too many requests in one minute. Try again in %(seconds)d s.") % {"seconds": seconds}


def refusal_if_too_often(request: HttpRequest, limit: Limit, caller: object) -> HttpResponse | None:
    seconds = seconds_to_wait(limit, caller)
    if not seconds:
        return None
    message, is_read = too_often_message(seconds), request.method in READING_METHODS
    if "HX-Request" in request.headers:
        response = HttpResponse(message, status=429, content_type="text/plain; charset=utf-8")
    else:
        response = render(request, "too_often.html", {"message": message, "is_read": is_read}, status=429)
        # Never after a form: a refresh would drop what was typed, which a reload sends again.
        if is_read:
            response["Refresh"] = seconds
    response["Retry-After"] = seconds
    return response


def _count_across_workers(limit: Limit, key: str) -> int:
    if not settings.REDIS_URL or limit in _KEPT_FROM_REDIS or caches["process"].get(_REDIS_IS_RESTING):
        return 0
    try:
        return _count(caches["default"], key)
    except RedisError as error:
        # Left alone for a while, or each request would wait out the timeout of a Redis that hangs.
        caches["process"].set(_REDIS_IS_RESTING, True, REDIS_REST_SECONDS)
        logger.warning("Redis is not answering, so each process counts requests by itself: %s", error)
        return 0


def _count(cache: BaseCache, key: str) -> int:
    try:
        return cache.incr(key)
    except ValueError:
        return 1 if cache.add(key, 1, _COUNT_SECONDS) else cache.incr(key)
