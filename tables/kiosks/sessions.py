"""Who is signed in at a tablet, and the link that opens a visit on the guest's own phone."""

import secrets
from datetime import timedelta
from uuid import UUID

from django.utils.crypto import constant_time_compare

from ledger.locking import write_transaction
from tables.core import clock
from tables.core.records import one_or_none
from tables.core.text import digest_of
from tables.kiosks.codes import derived_token
from tables.models import GuestSession, Kiosk, Member, Visit

IDLE_SECONDS = 30
# The page reports a touch with its next poll, so the server waits a little longer than the page does.
_LAPSE = timedelta(seconds=IDLE_SECONDS + 5)


def sign_in(kiosk: Kiosk, member: Member) -> str:
    """Sign a member in, replacing any other, and return the key that the page must send."""
    key = secrets.token_urlsafe(32)
    session = {"member": member, "digest": digest_of(key), "touched_at": clock.now()}
    with write_transaction():
        GuestSession.objects.update_or_create(kiosk=kiosk, defaults=session)
    return key


def signed_in(kiosk: Kiosk, key: str, *, touch: bool) -> Member | None:
    now = clock.now()
    live = GuestSession.objects.filter(kiosk=kiosk, digest=digest_of(key), touched_at__gt=now - _LAPSE)
    session = one_or_none(live.select_related("member"))
    if session is None or not clock.is_within(_LAPSE, session.touched_at):
        return None
    if touch:
        with write_transaction():
            GuestSession.objects.filter(kiosk=kiosk, digest=session.digest).update(touched_at=now)
    return session.member.merged_into or session.member


def sign_out(kiosk: Kiosk) -> None:
    sessions = GuestSession.objects.filter(kiosk=kiosk)
    if sessions.exists():
        with write_transaction():
            sessions.delete()


def phone_token_of(visit_id: UUID) -> str:
    return derived_token("phone", visit_id)[:32]


def visit_on_phone(visit_id: UUID, token: str) -> Visit | None:
    if not constant_time_compare(token, phone_token_of(visit_id)):
        return None
    visits = Visit.objects.filter(pk=visit_id, left_at=None, crew=None)
    return visits.select_related("house", "member", "table").first()
