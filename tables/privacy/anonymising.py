"""Anonymising a member. Their number, visits, games and entries stay, so the books are unchanged."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from ledger.models import Note
from tables.core.errors import Conflict
from tables.core.records import Id
from tables.core.yen import yen
from tables.events.entrants import forget_entrants
from tables.games.debts import open_debts_of
from tables.imports.erasing import erase_from_imports
from tables.members.contacts import erase_contacts
from tables.members.credit import kept_for
from tables.members.register import find_member
from tables.members.search import search_text
from tables.members.session_places import forget_places
from tables.members.spellings import Spellings
from tables.models import GuestSession, Item, Listing, Member, MemberTag, Pairing, PinCode, Role, Tab, Visit
from tables.plans.holdings import current_holdings
from tables.privacy.mentions import note_mentions
from tables.sales.receipts import erase_addressees_of
from tables.writing.path import Topic, Write, use_case
from tables.writing.results import Saved

_EMPTIED = ("former_id", "reading", "nickname", "phone", "note", "card_digest", "pin_hash", "bar_reason")


class Anonymised(Saved):
    mentions: int


@use_case(
    "anonymise_member", pgettext_lazy("audit", "Anonymised a member"), topic=Topic.SETTINGS, role=Role.MANAGER
)
def anonymise_member(write: Write, *, member_id: Id) -> Anonymised:
    """Erase a member's personal data, and list possible mentions elsewhere for a manager to review."""
    member = find_member(write, member_id)
    if Visit.objects.filter(member=member, left_at=None).exists():
        raise Conflict("is_here", _("%(name)s is checked in. Check them out first.") % {"name": member.name})
    write.warn(*_warnings(write, member))
    records = [member, *member.duplicates.all()]
    stand_in = _("Former member %(number)s") % {"number": member.number}
    spellings = _spellings_of(records)
    erase_addressees_of(records)
    _erase_own_notes(write, records)
    erase_from_imports(records, stand_in)
    forget_places(write, records)
    forget_entrants(write, records)
    Pairing.objects.filter(Q(first__in=records) | Q(second__in=records)).delete()
    for model in (GuestSession, Listing, MemberTag, PinCode):
        model.objects.filter(member__in=records).delete()
    for record in records:
        for field in _EMPTIED:
            setattr(record, field, "")
        record.name, record.usual_rates, record.age_checked = stand_in, [], False
        record.born_on = record.fee_class = record.last_visit_at = None
        erase_contacts(record)
        record.is_anonymised = True
        record.search_text = search_text(record)
        record.save()
    return {"id": str(member.id), "mentions": note_mentions(write, spellings, member)}


def _spellings_of(records: Sequence[Member]) -> Spellings:
    public_names = Listing.objects.filter(member__in=records).values_list("name", flat=True)
    return Spellings(
        names=[*(one.name for one in records if not one.is_anonymised), *(one.reading for one in records)],
        nicknames=[*(record.nickname for record in records), *public_names],
        phones=[record.phone for record in records],
    )


def _warnings(write: Write, member: Member) -> list[str]:
    warnings = []
    if kept := kept_for(write.house, member.account):
        message = _("Their balance of %(balance)s stays in the books, under their number alone.")
        warnings.append(message % {"balance": yen(kept)})
    if held := current_holdings(member, write.business_date):
        message = _("They still hold %(plans)s. It stays, under their number alone, until it ends.")
        warnings.append(message % {"plans": " / ".join(one.name for one in held)})
    if open_debts_of(member).exists():
        warnings.append(
            _("A payment between them and another player is unsettled. It stays, under their number alone.")
        )
    if member.bar_reason:
        warnings.append(_("They are barred. Afterwards the desk cannot recognise them."))
    return warnings


def _erase_own_notes(write: Write, records: Sequence[Member]) -> None:
    visits = Visit.objects.filter(member__in=records).values("id")
    about_them = Q(entry__subject__in=[record.id for record in records]) | Q(entry__subject__in=visits)
    bills = Tab.objects.filter(Q(visit__in=visits) | Q(member__in=records))
    about_them |= Q(entry__subject__in=bills.values("id"))
    notes = Note.objects.filter(about_them, entry__book_id=write.house.book_id)
    erased = _("(Erased at the member's request)")
    notes.update(text=erased)
    bills.exclude(reason="").update(reason=erased)
    Item.objects.filter(tab__in=bills).exclude(discount_reason="").update(discount_reason=erased)
