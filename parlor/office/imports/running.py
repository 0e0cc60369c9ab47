"""Importing one file, from its bytes to a report. It needs no request, so a command or a job can call it."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from parlor.office.imports.game_columns import game_layout
from parlor.office.imports.game_files import GameReader
from parlor.office.imports.member_files import member_layout, read_members
from parlor.spreadsheets.cells import Record
from parlor.spreadsheets.reading import Sheet, open_sheet
from tables.errors import BadInput
from tables.imports.findings import BadRows, Findings, TooManyProblems
from tables.imports.games import CheckedGame, import_games, new_games
from tables.imports.members import MemberRow, import_members, plan_members, totals
from tables.imports.models import Import
from tables.imports.storing import was_imported
from tables.members.models import Member
from tables.writing.path import Caller

# Rows read so far, and about how many there are.
Progress = Callable[[int, int], None]
ROWS_TO_A_STEP = 5000
SAMPLE_SIZE = 5
NAMES_LISTED = 10


@dataclass
class Report:
    """`problems` holds each bad row's number, column title and cause. With any, nothing was stored."""

    kind: Import.Kind
    digest: str
    added: int = 0
    known: int = 0
    kept: int = 0
    owed: int = 0
    is_stored: bool = False
    problems: list[tuple[int, str, str]] = field(default_factory=list)
    stopped_early: bool = False
    notices: list[str] = field(default_factory=list)
    members: list[MemberRow] = field(default_factory=list)
    games: list[CheckedGame] = field(default_factory=list)

    @property
    def changes_anything(self) -> bool:
        return not self.problems and bool(self.added or self.kept or self.owed)

    @property
    def summary(self) -> str:
        if self.problems:
            return _("Nothing was stored. Rows to mend: %(count)s.") % {"count": f"{len(self.problems):,}"}
        if not self.changes_anything:
            return _("Everything in this file is here already, so nothing is added.")
        figures = {name: f"{getattr(self, name):,}" for name in ("added", "known", "kept", "owed")}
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
    progress: Progress = lambda done, total: None,
) -> Report:
    """A file that cannot be read at all raises `BadInput`. The house is locked only while storing."""
    sheet = open_sheet(data, game_layout() if kind == Import.Kind.GAMES else member_layout())
    report, findings = Report(kind, hashlib.sha256(data).hexdigest()), Findings()
    if was_imported(caller.staff.house, kind, report.digest):
        return report
    records = _counted(sheet, progress)
    try:
        if kind == Import.Kind.GAMES:
            reader = GameReader(caller.staff.house, findings, allow_strangers=allow_strangers)
            _take_games(caller, reader.read(sheet.columns, records), findings, report, dry_run)
            _note(
                report,
                _("Kept by name only, as they are not members: %(list)s"),
                list(reader.players.strangers),
            )
        else:
            _take_members(caller, read_members(records, findings), findings, report, dry_run)
    except TooManyProblems:
        report.stopped_early = True
    except BadRows as refusal:
        findings.problems = refusal.problems
    for problem in sorted(findings.problems):
        title = sheet.titles[sheet.columns[problem.field]] if problem.field in sheet.columns else ""
        report.problems.append((problem.line, title, problem.message))
    if not (report.problems or report.added or report.known):
        raise BadInput("no_rows", _("The file has a header, but no rows beneath it."), "file")
    _note(report, _("Columns that are not read: %(list)s"), sheet.unread_titles)
    _note(report, _("Sheets that are not read: %(list)s"), sheet.other_sheets)
    _note(report, _("Rows left out as headers, totals or remarks: %(list)s"), list(map(str, sheet.left_out)))
    return report


def player_names(games: list[CheckedGame]) -> dict[str | None, str]:
    ids = [player.member_id for game in games for player in game.players if player.member_id]
    return {id.hex: name for id, name in Member.objects.filter(pk__in=ids).values_list("id", "name")}


def _take_members(
    caller: Caller, rows: list[MemberRow], findings: Findings, report: Report, dry_run: bool
) -> None:
    plan = plan_members(caller.staff.house, rows, findings)
    report.added, report.known, report.members = len(plan.new), plan.known, plan.new[:SAMPLE_SIZE]
    report.kept, report.owed = totals(plan.balances)
    if not dry_run and not findings.problems and report.changes_anything:
        answer = import_members(caller, rows=rows, digest=report.digest)
        report.added, report.known, report.is_stored = answer["added"], answer["known"], True
        report.kept, report.owed = answer["kept"], answer["owed"]


def _take_games(
    caller: Caller, games: list[CheckedGame], findings: Findings, report: Report, dry_run: bool
) -> None:
    new = new_games(caller.staff.house, games)
    report.added, report.known, report.games = len(new), len(games) - len(new), new[:SAMPLE_SIZE]
    if not dry_run and not findings.problems and new:
        answer = import_games(caller, games=games, digest=report.digest)
        report.added, report.known, report.is_stored = answer["added"], answer["known"], True


def _counted(sheet: Sheet, progress: Progress) -> Iterator[Record]:
    done = 0
    for done, record in enumerate(sheet.records(), 1):
        yield record
        if done % ROWS_TO_A_STEP == 0:
            progress(done, max(done, sheet.size))
    progress(done, done)


def _note(report: Report, message: str, items: list[str]) -> None:
    if items:
        listed = [item[:40] for item in items[:NAMES_LISTED]] + (["…"] if len(items) > NAMES_LISTED else [])
        report.notices.append(message % {"list": ", ".join(listed)})
