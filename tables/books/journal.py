"""Entries as a person reads them: whom each concerns, and what crossed the counter."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from ledger.accounts import Kind
from ledger.models import Entry, Leg, Note
from tables.books.kinds import EntryKind
from tables.books.reversals import REVERSIBLE
from tables.games.models import Game
from tables.houses.models import House, Staff
from tables.members.models import Member
from tables.records import by_id
from tables.visits.lookup import visits_by_id
from tables.visits.models import Visit


@dataclass(frozen=True)
class JournalRow:
    """`cash` is the change in the drawer, and `tokens` the change in stock."""

    entry: Entry
    author: Staff | None
    approver: Staff | None
    visit: Visit | None
    game: Game | None
    person: Member | Staff | None
    note: str
    cash: int
    tokens: dict[str, int]
    reverses: int | None
    reversed_by: int | None

    @property
    def label(self) -> str:
        return str(EntryKind(self.entry.kind).label)

    @property
    def can_reverse(self) -> bool:
        return self.entry.kind in REVERSIBLE and self.reversed_by is None


def subjects_of(
    house: House, entries: Iterable[Entry]
) -> tuple[dict[UUID, Game], dict[UUID, Visit], dict[UUID, Member | Staff]]:
    """The games, visits and people that the entries concern. The search ends once all are found."""
    left = {entry.subject for entry in entries if entry.subject}
    games = by_id(Game.objects.select_related("table"), house, left)
    visits = visits_by_id(house, left := left - games.keys())
    members = by_id(Member.objects.all(), house, left := left - visits.keys())
    return games, visits, {**members, **by_id(Staff.objects.all(), house, left - members.keys())}


def journal_rows(house: House, entries: Iterable[Entry]) -> list[JournalRow]:
    """In a fixed number of queries. Pass a page of entries, not a year's."""
    entries = list(entries)
    staff = Staff.objects.filter(house=house).in_bulk()
    games, visits, people = subjects_of(house, entries)
    notes = dict(Note.objects.filter(entry__in=entries).values_list("entry_id", "text"))
    reversed_by = dict(Entry.objects.filter(reverses__in=entries).values_list("reverses_id", "number"))
    undone = [entry.reverses_id for entry in entries if entry.reverses_id]
    numbers = dict(Entry.objects.filter(pk__in=undone).values_list("id", "number")) if undone else {}
    moved: dict[UUID, Counter[str]] = defaultdict(Counter)
    legs = Leg.objects.filter(entry__in=entries, account__kind__in=[Kind.DRAWER, Kind.STOCK])
    for entry_id, unit, amount in legs.values_list("entry_id", "account__unit", "amount"):
        moved[entry_id][unit] += amount
    return [
        JournalRow(
            entry=entry,
            author=staff.get(entry.author),
            approver=staff.get(entry.approver),
            visit=visits.get(entry.subject) if entry.subject else None,
            game=games.get(entry.subject) if entry.subject else None,
            person=people.get(entry.subject) if entry.subject else None,
            note=notes.get(entry.id, ""),
            cash=moved[entry.id][""],
            tokens={unit: count for unit, count in moved[entry.id].items() if unit and count},
            reverses=numbers[entry.reverses_id] if entry.reverses_id else None,
            reversed_by=reversed_by.get(entry.id),
        )
        for entry in entries
    ]
