"""Adding, pairing and revoking the devices that guests use."""

import secrets
from datetime import timedelta
from typing import NotRequired

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core import clock, limits
from tables.core.errors import Conflict, Forbidden, Locked
from tables.core.records import Id, find, one_or_none
from tables.core.text import digest_of
from tables.houses.pins import LOCK_TIME, forget_tries, take_a_try
from tables.kiosks.codes import derived_digits, derived_token, is_code
from tables.models import GuestSession, House, Kiosk, KioskActor, Role
from tables.models.houses import ActorKind
from tables.models.outside import OutsideAccess
from tables.writing.path import Caller, Topic, Write, use_case
from tables.writing.results import Saved, saved

MOST_KIOSKS = 200
PAIRING_TIME = timedelta(minutes=10)
PAIRING_DIGITS = 8
PAIRING_TRIES = 10
# The kinds that are browsers, and are paired with a code.
PAIRED_KINDS = (Kiosk.Kind.TABLET, Kiosk.Kind.SCREEN)


def kiosks_of(house: House) -> QuerySet[Kiosk]:
    return Kiosk.objects.filter(house=house, revoked_at=None).order_by("created_at", "name")


def find_kiosk(token: str, *kinds: Kiosk.Kind) -> Kiosk | None:
    live = Kiosk.objects.filter(digest=digest_of(token), kind__in=kinds, revoked_at=None)
    return one_or_none(live.select_related("house"))


def caller_for(kiosk: Kiosk, key: str | None = None) -> Caller:
    return Caller(kiosk.actor, key)


def acting_kiosk(write: Write) -> Kiosk:
    kiosk = kiosks_of(write.house).filter(actor=write.staff.id).first()
    if kiosk is None:
        raise Forbidden("not_a_kiosk", _("Only a paired tablet can do this."))
    return kiosk


def api_token_of(kiosk_id: Id) -> str:
    return derived_token("token", kiosk_id)


def pairing_code_of(kiosk: Kiosk) -> str:
    """The current pairing code, or "" if the kiosk is not waiting to be paired."""
    if kiosk.pair_by is None or not clock.now() < kiosk.pair_by <= clock.now() + 2 * PAIRING_TIME:
        return ""
    return derived_digits("pairing", PAIRING_DIGITS, kiosk.id, kiosk.pair_by.timestamp())


class PairedTablet(Saved):
    token: NotRequired[str]


class AddedKiosk(Saved):
    name: str


@use_case(
    "add_api_kiosk", pgettext_lazy("audit", "Issued a kiosk's token"), topic=Topic.SETTINGS, role=Role.MANAGER
)
def add_api_kiosk(write: Write, *, name: str) -> AddedKiosk:
    """Add a kiosk for an API client. Its token comes from `api_token_of`, so a replay can return it."""
    kiosk = _new_kiosk(write, name, Kiosk.Kind.API)
    kiosk.digest = digest_of(api_token_of(kiosk.id))
    kiosk.save()
    return {"id": str(kiosk.id), "name": kiosk.name}


@use_case(
    "add_tablet", pgettext_lazy("audit", "Added a guests' tablet"), topic=Topic.SETTINGS, role=Role.MANAGER
)
def add_tablet(write: Write, *, name: str) -> Saved:
    kiosk = _new_kiosk(write, name, Kiosk.Kind.TABLET)
    kiosk.pair_by = write.now + PAIRING_TIME
    kiosk.save()
    return saved(kiosk)


@use_case(
    "add_screen", pgettext_lazy("audit", "Added a wall screen"), topic=Topic.SETTINGS, role=Role.MANAGER
)
def add_screen(write: Write, *, name: str) -> Saved:
    kiosk = _new_kiosk(write, name, Kiosk.Kind.SCREEN)
    kiosk.pair_by = write.now + PAIRING_TIME
    kiosk.save()
    return saved(kiosk)


@use_case(
    "renew_pairing",
    pgettext_lazy("audit", "Renewed a tablet's or screen's code"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def renew_pairing(write: Write, *, kiosk_id: Id) -> Saved:
    """Issue a new pairing code. The device that uses it replaces the one paired before."""
    kiosk = find(kiosks_of(write.house).filter(kind__in=PAIRED_KINDS), kiosk_id)
    kiosk.pair_by = write.now + PAIRING_TIME
    kiosk.save(update_fields=["pair_by"])
    return saved(kiosk)


@use_case(
    "revoke_kiosk",
    pgettext_lazy("audit", "Revoked a tablet or screen"),
    topic=Topic.SETTINGS,
    role=Role.MANAGER,
)
def revoke_kiosk(write: Write, *, kiosk_id: Id) -> Saved:
    kiosk = find(Kiosk.objects.filter(house=write.house), kiosk_id)
    kiosk.revoked_at, kiosk.pair_by = kiosk.revoked_at or write.now, None
    kiosk.save(update_fields=["revoked_at", "pair_by"])
    GuestSession.objects.filter(kiosk=kiosk).delete()
    return saved(kiosk)


def redeem_pairing_code(code: str, address: str, *, is_outside: bool = False) -> str:
    """Pair a tablet and return its token. Call outside a transaction, so that a failure counts."""
    subject = f"pairing:{address[:80]}"
    try:
        take_a_try(subject, tries=PAIRING_TRIES)
    except Locked:
        message = _("Too many wrong codes. Wait %(minutes)s min.") % {"minutes": LOCK_TIME.seconds // 60}
        raise Locked("locked", message, "code") from None
    waiting = Kiosk.objects.filter(pair_by__gt=clock.now()).select_related("actor__house")
    if is_outside:
        waiting = waiting.filter(house__in=OutsideAccess.objects.filter(opens_kiosk=True).values("house"))
    for kiosk in waiting:
        if is_code(code, pairing_code_of(kiosk)):
            token = pair_tablet(caller_for(kiosk), code=code)["token"]
            forget_tries(subject)
            return str(token)
    raise _wrong_code()


@use_case(
    "pair_tablet",
    pgettext_lazy("audit", "Paired a tablet or screen"),
    topic=Topic.SETTINGS,
    secrets=("token",),
)
def pair_tablet(write: Write, *, code: str) -> PairedTablet:
    kiosk, token = acting_kiosk(write), secrets.token_urlsafe(32)
    if not is_code(code, pairing_code_of(kiosk)):
        raise _wrong_code()
    kiosk.digest, kiosk.pair_by = digest_of(token), None
    kiosk.save(update_fields=["digest", "pair_by"])
    GuestSession.objects.filter(kiosk=kiosk).delete()
    return {"id": str(kiosk.id), "token": token}


def _wrong_code() -> Forbidden:
    return Forbidden("wrong_code", _("That code is wrong, used or too old. Get a new one."), "code")


def _new_kiosk(write: Write, name: str, kind: Kiosk.Kind) -> Kiosk:
    name = limits.checked_name(name)
    if kiosks_of(write.house).count() >= MOST_KIOSKS:
        message = _("A house can have %(most)s tablets. Revoke one first.") % {"most": MOST_KIOSKS}
        raise Conflict("too_many_kiosks", message)
    title = _("Wall screen: %(name)s") if kind == Kiosk.Kind.SCREEN else _("Guests' tablet: %(name)s")
    label = (title % {"name": name})[: limits.NAME_LENGTH]
    actor = KioskActor(house=write.house, name=label, role=Role.STAFF, is_active=False, kind=ActorKind.KIOSK)
    actor.save(force_insert=True)
    return Kiosk(house=write.house, kind=kind, name=name, actor=actor, created_at=write.now)
