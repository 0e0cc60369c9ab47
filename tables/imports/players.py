"""Who a name or number in a file of games stands for."""

from collections import Counter, defaultdict
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext as _

from tables import limits
from tables.errors import BadInput
from tables.houses.models import House, Staff
from tables.members.models import Member
from tables.members.search import folded

# What paper sheets call crew and passers-by. Several may sit in one game.
NOBODY = frozenset(map(folded, ("メンバー", "スタッフ", "ゲスト", "ビジター", "crew", "staff", "guest")))


class Player(NamedTuple):
    """A member, or only a name. `mark` tells games apart, and outlasts a merge."""

    mark: str
    member_id: str | None = None
    name: str = ""


class _Listed(NamedTuple):
    id: UUID
    kept_id: UUID
    name: str
    spellings: list[str]


class Players:
    def __init__(self, house: House, *, allow_strangers: bool) -> None:
        self.allow_strangers = allow_strangers
        self.strangers: Counter[str] = Counter()
        self.crew = set(map(folded, Staff.objects.filter(house=house).values_list("name", flat=True)))
        self.by_number: dict[int, _Listed] = {}
        self.by_name: dict[str, list[_Listed]] = defaultdict(list)
        self.by_other_name: dict[str, list[_Listed]] = defaultdict(list)
        self.found: dict[tuple[int | None, str], Player] = {}
        members = Member.objects.filter(house=house).order_by("number")
        for id, kept_id, number, name, text in members.values_list(
            "id", "merged_into_id", "number", "name", "search_text"
        ):
            member = self.by_number[number] = _Listed(id, kept_id or id, name, text.split("\n"))
            self.by_name[member.spellings[0]].append(member)
            for spelling in filter(None, member.spellings[1:]):
                self.by_other_name[spelling].append(member)

    def find(self, number: int | None, name: str) -> Player:
        if (player := self.found.get((number, name))) is None:
            player = self._by_name(name) if number is None else self._by_number(number, name)
            self.found[number, name] = player
        if not player.member_id:
            self.strangers[player.name] += 1
        return player

    def _by_number(self, number: int, name: str) -> Player:
        if (member := self.by_number.get(number)) is None:
            message = _("No member has the number %(number)s. Import the members first.")
            raise BadInput("unknown_member", message % {"number": number}, "number")
        # Sheets often have only the family name.
        if name and not any(folded(name) in spelling for spelling in member.spellings):
            message = _("Number %(number)s belongs to %(name)s.") % {"number": number, "name": member.name}
            raise BadInput("other_member", message, "name")
        return Player(member.id.hex, member.kept_id.hex)

    def _by_name(self, name: str) -> Player:
        name = limits.checked_name(name)
        key = folded(name)
        members = self.by_name.get(key) or self.by_other_name.get(key, [])
        if len({member.kept_id for member in members}) > 1:
            message = _("Several members are called “%(name)s”. Give the member's number.")
            raise BadInput("namesakes", message % {"name": name}, "name")
        if members:
            return Player(members[0].id.hex, members[0].kept_id.hex)
        if key.isdecimal():
            return self._by_number(int(key), "")
        if not (self.allow_strangers or key in self.crew or key in NOBODY):
            message = _("No member is called “%(name)s”. Import the members first, or allow non-members.")
            raise BadInput("unknown_member", message % {"name": name}, "name")
        return Player(key, name=name)
