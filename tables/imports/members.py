"""Importing members and their opening balances."""

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, NamedTuple, NotRequired, TypedDict

from django.db import connection
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tables.core.errors import BadInput, Conflict, Refusal
from tables.days.dates import today_in
from tables.imports import storing
from tables.imports.baselines import Baseline, baseline_of
from tables.imports.findings import BadRows, Findings, TooManyProblems
from tables.imports.matching import Answers, Matching, Question
from tables.imports.member_rows import Known, MemberRow, known_members
from tables.imports.memory import Memory, Trace, store_traces
from tables.imports.openings import Openings, post_openings
from tables.models import House, Import, Member, Role
from tables.writing.path import Caller, Topic, Write, use_case

NO_ANSWERS = Answers()
# How often a large import is planned again because the desk has changed the members meanwhile.
MOST_PLANS = 5


@dataclass
class MemberPlan:
    matching: Matching
    # Opening balances for existing members, where they were never posted or were reversed.
    late_balances: dict[str, int]
    baseline: Baseline

    @property
    def outcome(self) -> tuple[object, ...]:
        """Equal for two plans of one file that store the same."""
        answers = [(question.row.line, question.answer) for question in self.matching.questions]
        return [row.line for row in self.matching.new], self.late_balances, answers

    @property
    def totals(self) -> tuple[int, int]:
        """What the house keeps, and what it is owed."""
        balances = [*(row.balance for row in self.matching.new), *self.late_balances.values()]
        return sum(max(balance, 0) for balance in balances), sum(max(-balance, 0) for balance in balances)

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.matching.questions if not question.answer]

    @property
    def changes_anything(self) -> bool:
        """Whether importing would store anything. Answers count, because they are remembered."""
        return bool(self.matching.new or self.late_balances or self.matching.questions)


def plan_members(
    house: House, rows: Sequence[MemberRow], findings: Findings, digest: str, answers: Answers
) -> MemberPlan:
    """Sort the rows into new members, known ones and questions. Those that conflict go to `findings`."""
    today, baseline = today_in(house), baseline_of(house)
    sound = []
    for row in rows:
        if row.born_on and row.born_on > today:
            message = _("A date of birth cannot be in the future.")
            findings.refuse(row.line, BadInput("date_ahead", message, "born_on"))
        else:
            sound.append(row)
    # Before the house is locked, another import may add members, so read the traces that name them first.
    memory = Memory(house)
    members = known_members(house)
    matching = Matching(members, memory, Openings(house, members), findings)
    earlier = Import.objects.filter(house=house, kind=Import.Kind.MEMBERS, digest=digest)
    matching.sort(sound, answers, earlier.order_by("created_at").values_list("created_at", flat=True).first())
    return MemberPlan(matching, _late_balances(matching, findings), baseline)


class ImportedMembers(TypedDict):
    id: NotRequired[str]
    added: int
    known: int
    kept: int
    owed: int


class Staged(NamedTuple):
    """An import whose new members are stored, but hidden. The rest is left for its use case."""

    source: Import
    plan: MemberPlan
    answer: ImportedMembers
    balances: list[tuple[str, int]]
    traces: list[Trace]


class _OutOfDate(Exception):
    pass


@use_case(
    "import_members", pgettext_lazy("audit", "Imported members"), topic=Topic.SETTINGS, role=Role.MANAGER
)
def import_members(
    write: Write,
    *,
    rows: Sequence[MemberRow],
    digest: str,
    answers: Answers = NO_ANSWERS,
    choices: Mapping[str, Any] | None = None,
    staged: Staged | None = None,
) -> ImportedMembers:
    """Import members, numbering unnumbered rows after the highest. No day need be open: no cash moves.

    Balances are posted only here, in one transaction, because an entry can never be removed.
    """
    if staged is None:
        plan = _sound_plan(write.house, rows, digest, answers)
        if not plan.changes_anything:
            return _answer(plan)
        source = storing.begin_import(write.staff, Import.Kind.MEMBERS, digest)
        staged = _staged(source, plan, _store_hidden(source, plan))
    elif not staged.plan.baseline.still_holds(write.house, staged.plan.late_balances):
        raise _OutOfDate
    answer = staged.answer
    write.details = {"kept": answer["kept"], "owed": answer["owed"]}
    storing.put_in_use(write, staged.source, answer["added"], choices)
    staged.plan.matching.memory.add(staged.traces)
    post_openings(write, staged.balances)
    return {"id": str(staged.source.id), **answer}


def store_members(
    caller: Caller,
    plan: MemberPlan,
    rows: Sequence[MemberRow],
    digest: str,
    answers: Answers,
    choices: Mapping[str, Any],
) -> ImportedMembers:
    """Import the rows that `plan` was made for. Many rows are stored in batches before the use case runs."""
    house = caller.staff.house
    finish = partial(import_members, caller, rows=rows, digest=digest, answers=answers, choices=choices)
    storing.make_way(caller.staff, Import.Kind.MEMBERS)
    if not storing.is_large(house, len(rows)):
        return finish()
    with storing.pending_import(caller.staff, Import.Kind.MEMBERS, digest) as source:
        balances, outcome = _store_hidden(source, plan), plan.outcome
        for _attempt in range(MOST_PLANS):
            with suppress(_OutOfDate):
                return finish(staged=_staged(source, plan, balances))
            if (plan := _sound_plan(house, rows, digest, answers)).outcome != outcome:
                break
        raise storing.changed_meanwhile()


def _sound_plan(house: House, rows: Sequence[MemberRow], digest: str, answers: Answers) -> MemberPlan:
    findings = Findings()
    with suppress(TooManyProblems):
        plan = plan_members(house, rows, findings, digest, answers)
    if findings.problems:
        raise BadRows(findings.problems)
    if plan.unanswered:
        message = _("Row %(line)s may be someone who is a member already. Check the file again.")
        raise Conflict("namesakes", message % {"line": plan.unanswered[0].row.line})
    return plan


def _answer(plan: MemberPlan) -> ImportedMembers:
    kept, owed = plan.totals
    return {"added": len(plan.matching.new), "known": len(plan.matching.matched), "kept": kept, "owed": owed}


def _staged(source: Import, plan: MemberPlan, balances: list[tuple[str, int]]) -> Staged:
    matching = plan.matching
    traces = filter(
        matching.memory.lacks, (matching.trace_of(row, known.id) for row, known in matching.matched)
    )
    return Staged(source, plan, _answer(plan), [*balances, *plan.late_balances.items()], list(traces))


def _late_balances(matching: Matching, findings: Findings) -> dict[str, int]:
    """The opening balances still to post for existing members. Conflicts go to `findings`."""
    rows_of: dict[Known, list[MemberRow]] = defaultdict(list)
    for row, member in matching.matched:
        if row.balance:
            rows_of[matching.by_id[member.kept_id]].append(row)
    late = {}
    for member, rows in rows_of.items():
        accepted = {trace.balance for row in rows for trace in matching.remembered(row)}
        try:
            if balance := matching.openings.still_to_post(member, [row.balance for row in rows], accepted):
                late[member.id] = balance
        except Refusal as refusal:
            findings.refuse(rows[0].line, refusal)
    return late


_STORED = (
    *("id", "number", "former_id", "name", "reading", "nickname", "phone"),
    *("note", "card_digest", "search_text", "born_on", "age_checked"),
    *("address", "emergency_name", "emergency_phone"),
)


def _store_hidden(source: Import, plan: MemberPlan) -> list[tuple[str, int]]:
    """Store the new members, and return the ids and opening balances of those who have one."""
    matching, adapt = plan.matching, connection.ops.adapt_datefield_value
    free_numbers = count(max([0, *matching.by_number, *(row.number or 0 for row in matching.new)]) + 1)
    numbers = [row.number or next(free_numbers) for row in matching.new]
    # The highest goes first, so that the desk numbers its own new members after all of these.
    highest = max(numbers, default=0)
    order = sorted(range(len(numbers)), key=lambda at: numbers[at] != highest)
    like = Member(house=source.house, created_at=source.created_at, is_imported=True, source=source)
    # Ids that share their start, and rise, keep each batch's writes together in the indexes.
    start, balances = secrets.token_hex(3), []
    for batch in storing.batches_of(order):
        members, traces = [], []
        for at in batch:
            row, id = matching.new[at], f"{start}{at:06x}{secrets.token_hex(10)}"
            members.append(
                (
                    *(id, numbers[at], row.former_id, row.name, row.reading, row.nickname, row.phone),
                    *(
                        row.note,
                        row.card_digest,
                        row.search_text,
                        adapt(row.born_on),
                        row.born_on is not None,
                    ),
                    *(row.address, row.emergency_name, row.emergency_phone),
                )
            )
            traces.append(matching.trace_of(row, id))
            if row.balance:
                balances.append((id, row.balance))
        with storing.adding_to(source):
            storing.insert_rows(like, _STORED, members)
            store_traces(traces)
    return balances
