"""Noticing, in a few quick queries, that a plan for importing members may be out of date."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Count, Q

from ledger.accounts import Kind
from ledger.models import Book, Leg
from tables.imports.storing import imports_in_use
from tables.members.register import edit_member
from tables.models import AuditLine, House, Import, Member


class Baseline(NamedTuple):
    """The state of the register and the books. Take it before reading what the plan depends on."""

    register: tuple[object, ...]
    last_entry: int

    def still_holds(self, house: House, unused_accounts: Collection[str]) -> bool:
        """`unused_accounts` are the ids, in hex, of members whose opening balance is yet to be posted."""
        later = Leg.objects.filter(
            entry__book=house.book_id, entry__number__gt=self.last_entry, account__kind=Kind.MEMBER
        )
        return _register(house) == self.register and not any(
            tag == "opening" or key.replace("-", "") in unused_accounts
            for key, tag in later.values_list("account__key", "tag")
        )


def baseline_of(house: House) -> Baseline:
    return Baseline(_register(house), Book.objects.get(pk=house.book_id).last_number)


def _register(house: House) -> tuple[object, ...]:
    members = Member.objects.filter(house=house).aggregate(
        all=Count("pk"), merged=Count("merged_into"), erased=Count("pk", filter=Q(is_anonymised=True))
    )
    edits = AuditLine.objects.filter(house=house, action=edit_member.action).count()
    return *members.values(), edits, imports_in_use(house, Import.Kind.MEMBERS)
