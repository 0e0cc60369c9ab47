"""Taking in members, with the balances that they bring from the old books."""

import datetime
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import connection
from django.db.models import Sum
from django.utils.translation import gettext as _

from ledger.accounts import Kind, Ref
from ledger.models import Account, Leg
from ledger.posting import Line
from tables import clock, limits
from tables.books.kinds import EntryKind
from tables.errors import BadInput, Conflict, Refusal
from tables.houses.models import House, Role
from tables.imports.findings import BadRows, Findings, TooManyProblems
from tables.imports.models import Import
from tables.imports.storing import insert_rows, record_import, was_imported
from tables.members.models import Member
from tables.members.search import card_digest_of, folded
from tables.writing.path import Answer, Write, use_case

HIGHEST_NUMBER = 999_999_999
BALANCES_TO_AN_ENTRY = 1000


@dataclass(slots=True)
class MemberRow:
    """`balance` is what the house keeps for them; negative for a debt."""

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
    card_digest: str = field(init=False)
    search_text: str = field(init=False)

    def __post_init__(self) -> None:
        self.name = limits.checked_name(self.name)
        for name in ("reading", "nickname", "phone", "card_code"):
            if text := getattr(self, name):
                setattr(self, name, limits.checked_name(text, name, required=False))
        self.card_digest = self.card_code and card_digest_of(self.card_code)
        self.note = self.note and limits.checked_text(self.note, "note")
        if self.number is not None:
            limits.checked_sum(self.number, "number", most=HIGHEST_NUMBER)
        limits.checked_change(self.balance, "balance", least=0, most=limits.HOUSE_SUM)
        self.search_text = "\n".join(
            text and folded(text) for text in (self.name, self.reading, self.nickname)
        )


class Known(NamedTuple):
    id: uuid.UUID
    number: int
    name: str
    search_text: str
    phone: str
    born_on: datetime.date | None
    card_digest: str
    merged_into_id: uuid.UUID | None


@dataclass
class MemberPlan:
    new: list[MemberRow] = field(default_factory=list)
    known: int = 0
    # For members who were registered earlier, but whose accounts have never been used.
    late_balances: dict[uuid.UUID, int] = field(default_factory=dict)
    last_number: int = 0

    @property
    def balances(self) -> list[int]:
        return [*(row.balance for row in self.new), *self.late_balances.values()]


def plan_members(house: House, rows: Sequence[MemberRow], findings: Findings) -> MemberPlan:
    """Sort the rows into new members and known ones. Those that conflict go to `findings`."""
    register, plan = _Register(house), MemberPlan()
    today = clock.now().astimezone(house.zone).date()
    for row in rows:
        try:
            if row.born_on and row.born_on > today:
                raise BadInput("date_ahead", _("A date of birth cannot be in the future."), "born_on")
            register.refuse_repeat(row)
            if member := register.match(row):
                if register.lacks_balance(member, row):
                    plan.late_balances[member.id] = row.balance
                plan.known += 1
            else:
                plan.new.append(row)
        except Refusal as refusal:
            findings.refuse(row.line, refusal)
    plan.last_number = max([0, *register.by_number, *(row.number or 0 for row in plan.new)])
    return plan


@use_case(Role.MANAGER)
def import_members(write: Write, *, rows: Sequence[MemberRow], digest: str) -> Answer:
    """Rows without a number get the ones after the highest. Works between days, since no cash moves."""
    if was_imported(write.house, Import.Kind.MEMBERS, digest):
        return {"added": 0, "known": len(rows), "kept": 0, "owed": 0}
    findings = Findings()
    with suppress(TooManyProblems):
        plan = plan_members(write.house, rows, findings)
    if findings.problems:
        raise BadRows(findings.problems)
    # In order, so that the indexes grow at one end.
    ids = sorted(uuid.uuid4().hex for _row in plan.new)
    insert_rows(
        Member(house=write.house, created_at=write.now, is_imported=True), _STORED, _stored(plan, ids)
    )
    balances = {uuid.UUID(id): row.balance for id, row in zip(ids, plan.new, strict=True) if row.balance}
    _post_openings(write, list((balances | plan.late_balances).items()))
    kept, owed = totals(plan.balances)
    write.details = {"kept": kept, "owed": owed}
    source = record_import(write, Import.Kind.MEMBERS, digest, len(plan.new))
    return {"id": source.id, "added": len(plan.new), "known": plan.known, "kept": kept, "owed": owed}


def totals(balances: Sequence[int]) -> tuple[int, int]:
    """What the house keeps, and what it is owed."""
    return sum(max(balance, 0) for balance in balances), sum(max(-balance, 0) for balance in balances)


_STORED = (
    *("id", "number", "name", "reading", "nickname", "phone"),
    *("note", "card_digest", "search_text", "born_on", "age_checked"),
)


def _stored(plan: MemberPlan, ids: Sequence[str]) -> Iterator[tuple[object, ...]]:
    free_numbers, adapt = iter(range(plan.last_number + 1, 2**31)), connection.ops.adapt_datefield_value
    for id, row in zip(ids, plan.new, strict=True):
        yield (
            *(id, row.number or next(free_numbers), row.name, row.reading, row.nickname, row.phone),
            *(row.note, row.card_digest, row.search_text, adapt(row.born_on), row.born_on is not None),
        )


def _post_openings(write: Write, balances: Sequence[tuple[uuid.UUID, int]]) -> None:
    for start in range(0, len(balances), BALANCES_TO_AN_ENTRY):
        batch = balances[start : start + BALANCES_TO_AN_ENTRY]
        total = sum(balance for _id, balance in batch)
        lines = [Line(Ref(Kind.MEMBER, str(id)), -balance, tag="opening") for id, balance in batch]
        write.post(EntryKind.OPENING, [Line(Ref(Kind.OPENING), total), *lines], facts={"members": len(batch)})


def _person(row: MemberRow | Known) -> tuple[object, ...]:
    """What tells people apart when there is no number."""
    return _name(row), "".join(filter(str.isdecimal, folded(row.phone))) if row.phone else "", row.born_on


def _name(row: MemberRow | Known) -> str:
    return row.search_text.partition("\n")[0]


class _Register:
    """The house's members, and the file's rows so far."""

    def __init__(self, house: House) -> None:
        members = [Known(*row) for row in Member.objects.filter(house=house).values_list(*Known._fields)]
        self.by_number = {member.number: member for member in members}
        self.by_card = {member.card_digest: member for member in members if member.card_digest}
        self.by_person: dict[tuple[object, ...], list[Known]] = {}
        for member in members:
            self.by_person.setdefault(_person(member), []).append(member)
        accounts = Account.objects.filter(book_id=house.book_id, kind=Kind.MEMBER)
        self.balances = dict(accounts.values_list("key", "balance"))
        openings = Leg.objects.filter(account__in=accounts, tag="opening").values_list("account__key")
        self.openings = dict(openings.annotate(total=Sum("amount")).order_by())
        self.lines: dict[tuple[str, object], int] = {}

    def refuse_repeat(self, row: MemberRow) -> None:
        marks: dict[str, object] = {"number": row.number} if row.number else {"name": _person(row)}
        if row.card_digest:
            marks["card_code"] = row.card_digest
        for name, mark in marks.items():
            if (first := self.lines.setdefault((name, mark), row.line)) != row.line:
                message = (
                    _("Row %(line)s is the same person. If they are two people, give each a number.")
                    if name == "name"
                    else _("Row %(line)s has the same one.")
                )
                raise BadInput("repeated", message % {"line": first}, name)

    def match(self, row: MemberRow) -> Known | None:
        member = self.by_number.get(row.number) if row.number else self._match_person(row)
        if member and _name(member) != _name(row):
            message = _("Number %(number)s already belongs to %(name)s.")
            raise Conflict("number_taken", message % member._asdict(), "number")
        if (holder := self.by_card.get(row.card_digest)) and not member:
            raise Conflict(
                "card_taken", _("That card belongs to %(name)s.") % {"name": holder.name}, "card_code"
            )
        if member and (first := self.lines.setdefault(("member", member.id), row.line)) != row.line:
            raise BadInput("repeated", _("Row %(line)s has the same one.") % {"line": first}, "name")
        return member

    def lacks_balance(self, member: Known, row: MemberRow) -> bool:
        """A balance that is already in the books is never posted again, nor silently passed over."""
        key = str(member.id)
        if -row.balance in (0, self.openings.get(key), self.balances.get(key)):
            return False
        was_reversed = self.openings.get(key) == 0
        if (key in self.balances and not was_reversed) or member.merged_into_id:
            message = _("%(name)s already has an account here, so this cannot be their opening balance.")
            raise Conflict("account_in_use", message % {"name": member.name}, "balance")
        return True

    def _match_person(self, row: MemberRow) -> Known | None:
        members = self.by_person.get(_person(row), [])
        if len({member.merged_into_id or member.id for member in members}) > 1:
            message = _("Several members are called “%(name)s”. Give the member's number.")
            raise BadInput("namesakes", message % {"name": row.name}, "name")
        return members[0] if members else None
