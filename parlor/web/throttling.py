"""Rate limits for API tokens, guests' devices and IP addresses.

Staff pages have none. Refusing a poll saves little, and refusing the page that follows a write would make a
recorded payment look refused.
"""

import hashlib
import logging
from enum import StrEnum

from django.conf import settings
from django.core.cache import BaseCache, caches

from tables.core import clock

logger = logging.getLogger(__name__)

_SKIP_REDIS_KEY = "redis-is-resting"
# Longer than a minute, so that a counter cannot expire between being created and incremented.
_COUNT_SECONDS = 120


class Limit(StrEnum):
    """The keys of `settings.REQUESTS_A_MINUTE`."""

    SIGN_IN = "sign-in"
    OUTSIDE_SIGN_IN = "outside-sign-in"
    SCHEMA = "schema"
    SEATS_PAGE = "seats-page"
    BOOKING_REQUEST = "booking-request"
    GUEST = "guest"
    API_READ = "api-read"
    API_WRITE = "api-write"


def seconds_to_wait(limit: Limit, caller: object) -> int:
    """Count a request. Return 0 if it is within the limit, or else the seconds left in the current minute."""
    minute, second = divmod(int(clock.now().timestamp()), 60)
    # Hash the caller, which may be a secret.
    key = f"requests:{limit}:{minute}:{hashlib.sha256(str(caller).encode()).hexdigest()}"
    most = settings.REQUESTS_A_MINUTE[limit]
    # This process's own count is always kept, so that losing Redis never lifts a limit.
    is_over = _count(caches["process"], key) > most or _count_across_workers(limit, key) > most
    return 60 - second if is_over else 0


def _count_across_workers(limit: Limit, key: str) -> int:
    # Writes are counted per process only, since taking money and closing must never wait for Redis.
    if not settings.REDIS_URL or limit == Limit.API_WRITE or caches["process"].get(_SKIP_REDIS_KEY):
        return 0
    from redis import RedisError  # Here, so that a shop without Redis never loads it.

    try:
        return _count(caches["default"], key)
    except RedisError as error:
        # Skip Redis for a while, or every request would wait for its timeout.
        caches["process"].set(_SKIP_REDIS_KEY, True, settings.REDIS_REST_SECONDS)
        logger.warning("Redis is not answering, so each process counts requests by itself: %s", error)
        return 0


def _count(cache: BaseCache, key: str) -> int:
    try:
        return cache.incr(key)
    except ValueError:
        return 1 if cache.add(key, 1, _COUNT_SECONDS) else cache.incr(key)
