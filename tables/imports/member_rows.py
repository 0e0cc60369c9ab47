"""One row of a file of members, and one member as an import compares them."""

import datetime
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tables.core import limits
from tables.core.text import folded
from tables.members.contacts import checked_address
from tables.members.search import card_digest_of
from tables.models import House, Member

HIGHEST_NUMBER = 999_999_999
_EMERGENCY = ("emergency_name", "emergency_phone")
_NOT_A_DIGIT = re.compile(r"\D")


@dataclass(slots=True)
class MemberRow:
    """One row of a file of members. `balance` is negative for a debt."""

    line: int
    name: str
    number: int | None = None
    reading: str = ""
    nickname: str = ""
    phone: str = ""
    note: str = ""
    card_code: str = ""
    born_on: datetime.date | None = None
    balance: int = 0
    former_id: str = ""
    address: str = ""
    emergency_name: str = ""
    emergency_phone: str = ""
    card_digest: str = field(init=False)
    search_text: str = field(init=False)

    def __post_init__(self) -> None:
        self.name = limits.checked_name(self.name)
        for name in ("reading", "nickname", "phone", "card_code", "former_id", *_EMERGENCY):
            if text := getattr(self, name):
                setattr(self, name, limits.checked_name(text, name, required=False))
        self.card_digest = self.card_code and card_digest_of(self.card_code)
        self.address = self.address and checked_address(self.address)
        self.note = self.note and limits.checked_text(self.note, "note")
        if self.number is not None:
            limits.checked_number(self.number, "number", most=HIGHEST_NUMBER)
        limits.checked_change(self.balance, "balance", least=0, most=limits.HOUSE_SUM)
        texts = [self.name, self.reading, self.nickname, *filter(None, [self.former_id])]
        self.search_text = "\n".join(text and folded(text) for text in texts)


class Known(NamedTuple):
    """An existing member, with ids in hex. `kept_id` is their own id unless they were merged."""

    id: str
    kept_id: str
    number: int
    name: str
    reading: str
    search_text: str
    phone: str
    born_on: datetime.date | None
    card_digest: str
    is_imported: bool
    is_anonymised: bool
    created_at: datetime.datetime
    last_visit_at: datetime.datetime | None
    former_id: str


def known_members(house: House) -> list[Known]:
    members = Member.objects.filter(house=house).order_by("number")
    rows = members.values_list("id", "merged_into", *Known._fields[2:]).iterator()
    return [
        Known(own := id.hex, merged_into.hex if merged_into else own, *rest)
        for id, merged_into, *rest in rows
    ]


def name_of(person: MemberRow | Known) -> str:
    """The folded name."""
    return person.search_text.partition("\n")[0]


def reading_of(person: MemberRow | Known) -> str:
    """The folded reading."""
    return person.search_text.partition("\n")[2].partition("\n")[0]


def former_id_of(person: MemberRow | Known) -> str:
    """The folded former id."""
    return person.former_id and person.search_text.rpartition("\n")[2]


def phone_of(person: MemberRow | Known) -> str:
    # Folding is slow, and this runs for every row while the house is locked.
    phone = person.phone
    return phone and _NOT_A_DIGIT.sub("", phone if phone.isascii() else folded(phone))


def details_of(person: MemberRow | Known) -> tuple[str, str, datetime.date | None]:
    """What tells people apart when there is no number."""
    return name_of(person), phone_of(person), person.born_on
