"""Importing one file, from its bytes to a report. It needs no request, so a command or a job can call it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from parlor.importing.choosing import NO_CHOICES, Choices, Reading, open_as_chosen
from parlor.importing.game_columns import game_layout
from parlor.importing.game_files import GameReader
from parlor.importing.member_files import member_layout, read_members
from parlor.spreadsheets.cells import Record
from parlor.spreadsheets.reading import Spreadsheet
from tables.core.errors import BadInput
from tables.core.yen import yen
from tables.imports.checking import CheckedGame
from tables.imports.findings import BadRows, Findings, TooManyProblems
from tables.imports.games import ImportedGames, plan_games, store_games
from tables.imports.matching import Answers, Question
from tables.imports.member_rows import MemberRow, name_of
from tables.imports.members import NO_ANSWERS, ImportedMembers, MemberPlan, plan_members, store_members
from tables.models import Import, Member
from tables.writing.path import Caller

# Called with the rows read so far and the estimated total.
Progress = Callable[[int, int], None]
ROWS_TO_A_STEP = 5000
NAMES_LISTED = 10


class Unreadable(BadInput):
    """A file that was refused as a whole. With `reading`, the user may choose how it is to be read."""

    def __init__(self, refusal: BadInput, digest: str, reading: Reading) -> None:
        super().__init__(refusal.code, refusal.message, refusal.field)
        self.digest, self.reading = digest, reading


@dataclass
class Report:
    """The outcome of an import or its preview.

    `problems` holds each bad row's number, column title and cause. If there is any problem or unanswered
    question, nothing was stored. `members` and `games` are the new ones.
    """

    kind: Import.Kind
    digest: str
    reading: Reading
    answers: Answers = NO_ANSWERS
    added: int = 0
    known: int = 0
    kept: int = 0
    owed: int = 0
    is_stored: bool = False
    problems: list[tuple[int, str, str]] = field(default_factory=list)
    stopped_early: bool = False
    questions: list[Question] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    members: list[MemberRow] = field(default_factory=list)
    games: list[CheckedGame] = field(default_factory=list)

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]

    @property
    def changes_anything(self) -> bool:
        is_ready = not (self.problems or self.unanswered)
        return is_ready and bool(self.added or self.kept or self.owed or self.questions)

    @property
    def mark(self) -> str:
        """A digest of what the preview shows, so that only the previewed import is stored."""
        answers = [(question.row.line, question.answer) for question in self.questions]
        shown = (self.digest, self.reading.mark, self.added, self.known, self.kept, self.owed, answers)
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]

    @property
    def summary(self) -> str:
        if self.problems:
            return _("Nothing was stored. Rows to mend: %(count)s.") % {"count": f"{len(self.problems):,}"}
        if unanswered := self.unanswered:
            message = _("Nothing was stored. Rows that may be someone who is a member already: %(count)s.")
            return message % {"count": f"{len(unanswered):,}"}
        if not self.changes_anything:
            return _("Everything in this file is here already, so nothing is added.")
        figures = {
            "added": f"{self.added:,}",
            "known": f"{self.known:,}",
            "kept": yen(self.kept),
            "owed": yen(self.owed),
        }
        if self.kind == Import.Kind.GAMES:
            counts = _("New games: %(added)s. Here already: %(known)s.")
        else:
            counts = _("New members: %(added)s. Here already: %(known)s. Kept: %(kept)s. Owed: %(owed)s.")
        return f"{_('Imported.') if self.is_stored else _('Checked; not stored yet.')} {counts % figures}"


def run_import(
    caller: Caller,
    kind: Import.Kind,
    data: bytes,
    *,
    dry_run: bool = False,
    allow_strangers: bool = False,
    answers: Answers = NO_ANSWERS,
    choices: Choices = NO_CHOICES,
    shown: str = "",
    progress: Progress = lambda done, total: None,
) -> Report:
    """Check a file and store it, unless `dry_run`.

    `shown` is the `mark` of the preview that the caller agreed to, if any. An unreadable file raises
    `Unreadable`. The house is locked only while storing, and then briefly.
    """
    report = Report(kind, hashlib.sha256(data).hexdigest(), Reading(kind), answers)
    layout = game_layout() if kind == Import.Kind.GAMES else member_layout()
    try:
        spreadsheet = open_as_chosen(caller.staff.house, data, layout, choices, report.reading)
        _check_and_store(caller, spreadsheet, report, progress, dry_run, allow_strangers, shown)
    except BadInput as refusal:
        raise Unreadable(refusal, report.digest, report.reading) from None
    other_sheets = [name for name in report.reading.sheets if name != spreadsheet.name]
    _add_notice(report, _("Columns that are not read: %(list)s"), spreadsheet.unread_titles)
    _add_notice(report, _("Sheets that are not read: %(list)s"), other_sheets)
    _add_notice(report, _("Rows left out as headers, totals or remarks: %(list)s"), spreadsheet.left_out)
    _add_notice(report, _("Rows that you chose to leave out: %(list)s"), sorted(spreadsheet.unwanted))
    return report


def _check_and_store(
    caller: Caller,
    spreadsheet: Spreadsheet,
    report: Report,
    progress: Progress,
    dry_run: bool,
    allow_strangers: bool,
    shown: str,
) -> None:
    house, findings, choices = caller.staff.house, Findings(), report.reading.kept
    records = _with_progress(spreadsheet, progress)

    def may_store() -> bool:
        if dry_run or findings.problems or not report.changes_anything:
            return False
        if shown not in ("", report.mark):
            report.notices.insert(0, _("The figures have changed since the preview. Check them again."))
            return False
        return True

    stored: ImportedGames | ImportedMembers | None = None
    try:
        if report.kind == Import.Kind.GAMES:
            games, repeats = _read_games(
                GameReader(house, spreadsheet, findings, allow_strangers=allow_strangers), records
            )
            game_plan = plan_games(house, games, findings)
            _report_games(report, games, game_plan.new, repeats)
            if may_store():
                stored = store_games(caller, game_plan, games, report.digest, choices)
        else:
            rows = read_members(spreadsheet, records, findings)
            digest = _digest_as_read(report)
            plan = plan_members(house, rows, findings, digest, report.answers)
            _report_members(report, plan)
            if may_store():
                stored = store_members(caller, plan, rows, digest, report.answers, choices)
                report.kept, report.owed = stored["kept"], stored["owed"]
        if stored:
            report.is_stored, report.added, report.known = "id" in stored, stored["added"], stored["known"]
    except TooManyProblems:
        report.stopped_early = True
    except BadRows as refusal:
        findings.problems = refusal.problems
    for problem in sorted(findings.problems):
        title = (
            spreadsheet.titles[spreadsheet.columns[problem.field]]
            if problem.field in spreadsheet.columns
            else ""
        )
        report.problems.append((problem.line, title, problem.message))
    if not (report.problems or report.added or report.known or report.questions):
        raise BadInput("no_rows", _("The file has a header, but no rows beneath it."), "file")


def _read_games(reader: GameReader, records: Iterator[Record]) -> tuple[list[CheckedGame], list[int]]:
    """The games and the rows that repeat one. The reader's memory is freed on return."""
    return reader.read(records), reader.repeats.lines


def _digest_as_read(report: Report) -> str:
    """Rows of a file that was imported before are known, but not those of another sheet or reading of it."""
    if any(report.reading.kept[choice] for choice in ("sheet", "columns", "rows")):
        return hashlib.sha256(f"{report.digest}{report.reading.mark}".encode()).hexdigest()
    return report.digest


def player_names(games: list[CheckedGame]) -> dict[str | None, str]:
    ids = [player.member_id for game in games for player in game.players if player.member_id]
    return {id.hex: name for id, name in Member.objects.filter(pk__in=ids).values_list("id", "name")}


def _report_members(report: Report, plan: MemberPlan) -> None:
    matching = plan.matching
    report.added, report.known = len(matching.new), len(matching.matched)
    report.members, report.questions = matching.new, matching.questions
    report.kept, report.owed = plan.totals
    erased = sorted(row.line for row, member in matching.matched if member.is_anonymised)
    _add_notice(report, _("Rows of members who were anonymised, and are not added again: %(list)s"), erased)
    names = Counter(name_of(row) for row in matching.new if not row.number)
    namesakes = [row.line for row in matching.new if not row.number and names[name_of(row)] > 1]
    _add_notice(report, _("Rows that share a name, and are added as different people: %(list)s"), namesakes)


def _report_games(
    report: Report, games: list[CheckedGame], new: list[CheckedGame], repeats: list[int]
) -> None:
    report.added, report.known, report.games = len(new), len(games) - len(new), new
    strangers = {player.name: None for game in new for player in game.players if not player.doubt}
    _add_notice(
        report, _("Kept by name only, as they are not members: %(list)s"), list(filter(None, strangers))
    )
    _add_notice(report, _("Rows that repeat a game above them, which counts once: %(list)s"), repeats)


def _with_progress(spreadsheet: Spreadsheet, progress: Progress) -> Iterator[Record]:
    done = 0
    for done, record in enumerate(spreadsheet.records(), 1):
        yield record
        if done % ROWS_TO_A_STEP == 0:
            progress(done, max(done, spreadsheet.size))
    progress(done, done)


def _add_notice(report: Report, message: str, items: Sequence[object]) -> None:
    if items:
        listed = [str(item)[:40] for item in items[:NAMES_LISTED]] + ["…"] * (len(items) > NAMES_LISTED)
        report.notices.append(message % {"list": ", ".join(listed)})
