"""Sessions that end only after going unused, at the cost of one write a day."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from ledger.locking import write_transaction
from parlor.web.middleware import Handler
from tables.core.records import one_or_none

RENEWED_AFTER = timedelta(days=1)

logger = logging.getLogger(__name__)


# The class's name is part of the salt that stored sessions are signed with.
class SessionStore(db.SessionStore):
    """Notes when the session ends as it is loaded, which saves a query on every request."""

    expires_at: datetime | None = None

    def load(self) -> dict[str, Any]:
        stored = one_or_none(Session.objects.filter(pk=self.session_key, expire_date__gt=timezone.now()))
        if stored is None:
            # Django then forgets the key.
            return super().load()
        self.expires_at = stored.expire_date
        return self.decode(stored.session_data)


def renew_session(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if _is_due(request) and _extend(request.session.session_key):
            response.set_cookie(
                settings.SESSION_COOKIE_NAME,
                request.session.session_key or "",
                settings.SESSION_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware


def _is_due(request: HttpRequest) -> bool:
    session = request.session
    expires_at = getattr(session, "expires_at", None)
    # The answer to a stream's recheck is thrown away, and the new cookie would be lost with it.
    if expires_at is None or session.modified or request.META.get("asgi.scope", {}).get("parlor.recheck"):
        return False
    # A session that was given an end of its own keeps it.
    is_usual = session.get_expiry_age() == settings.SESSION_COOKIE_AGE
    return bool(is_usual and expires_at < _new_expiry() - RENEWED_AFTER)


def _extend(key: str | None) -> bool:
    """Write the date alone. Saving the session could undo a change of staff made by another request."""
    try:
        with write_transaction():
            return bool(Session.objects.filter(pk=key).update(expire_date=_new_expiry()))
    except DatabaseError as error:
        # The page is ready, and may be the receipt for a payment.
        logger.warning("A session could not be extended: %s", error)
        return False


def _new_expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.SESSION_COOKIE_AGE)
