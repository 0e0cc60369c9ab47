"""Member cards with a random QR code, which the desk's search and a kiosk both read."""

from uuid import UUID

from django.db.models import Q
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from tables.errors import Forbidden
from tables.houses.api_tokens import digest_of
from tables.houses.models import House
from tables.kiosks.models import Card, GuestSession
from tables.members.models import Member
from tables.members.register import find_member
from tables.members.search import folded
from tables.records import Id
from tables.writing.path import Answer, Write, use_case

# Letters first tell a scan from a typed number. Without symbols, any keyboard layout reads it alike.
PREFIX = "mc"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_LENGTH = 22


def has_printed_card(member: Member) -> bool:
    return _is_ours(member.house_id, member.card_code)


def member_by_card(house: House, scanned: str) -> Member:
    code = folded(scanned)
    holders = Member.objects.filter(house=house, card_code=code).select_related("merged_into")
    if member := holders.first() if _is_ours(house.id, code) else None:
        return member.merged_into or member
    raise Forbidden("unknown_card", _("This card cannot be used here. Please ask at the desk."))


@use_case()
def issue_card(write: Write, *, member_id: Id) -> Answer:
    """Any earlier card stops working."""
    member = find_member(write, member_id)
    cancel_card(write, member_id=member.id)
    member.card_code = PREFIX + get_random_string(_LENGTH, _LETTERS)
    member.save(update_fields=["card_code"])
    Card.objects.create(house=write.house, digest=digest_of(member.card_code), issued_at=write.now)
    return {"id": member.id}


@use_case()
def cancel_card(write: Write, *, member_id: Id) -> Answer:
    member = find_member(write, member_id)
    records = Member.objects.filter(Q(pk=member.pk) | Q(merged_into=member))
    Card.objects.filter(digest__in=[digest_of(record.card_code) for record in records]).delete()
    GuestSession.objects.filter(member__in=records).delete()
    records.update(card_code="")
    return {"id": member.id}


def _is_ours(house_id: UUID, code: str) -> bool:
    return Card.objects.filter(house=house_id, digest=digest_of(code)).exists()
