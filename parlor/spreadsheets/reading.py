"""Rows in: finding the header in a CSV file or a workbook, and the rows beneath it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from bs4 import UnicodeDammit
from django.utils.translation import gettext as _

from parlor.spreadsheets import limits, workbooks
from parlor.spreadsheets.cells import Record, is_blank
from parlor.spreadsheets.workbooks import Cells
from tables.errors import BadInput
from tables.members.search import folded

Lines = Iterator[tuple[int, Cells]]
ENCODINGS = ["utf-8", "cp932"]
SEPARATORS = ",\t;|，"
TRIAL_LETTERS = 20_000
_REMARK = re.compile(r"\(.*?\)|\[.*?\]|【.*?】")
_PUNCTUATION = re.compile(r"[-_.:/*※'\"()\[\]【】]")
_TOTALS = {"合計", "総計", "小計", "計", "総合計", "total", "totals", "subtotal", "grandtotal", "sum"}


@dataclass(frozen=True)
class Layout:
    """`find_columns` maps a row of titles to each field's column, and `suffices` says if those will do."""

    find_columns: Callable[[Sequence[str]], dict[str, int]]
    suffices: Callable[[Mapping[str, int]], bool]
    missing_header: str


@dataclass
class Sheet:
    titles: list[str]
    columns: dict[str, int]
    lines: Lines
    size: int
    is_workbook: bool = False
    other_sheets: list[str] = field(default_factory=list)
    left_out: list[int] = field(default_factory=list)

    @property
    def unread_titles(self) -> list[str]:
        return [title for at, title in enumerate(self.titles) if title and at not in self.columns.values()]

    def records(self) -> Iterator[Record]:
        """The rows that hold data. Repeated headers, totals and remarks are noted in `left_out`."""
        letters = 0
        for line, cells in self.lines:
            # A workbook stores a repeated text once, so its true size shows only now.
            letters += sum(len(cell) for cell in cells if type(cell) is str)
            if letters > limits.MAX_BYTES:
                raise limits.too_large()
            if self._holds_no_data(cells):
                self.left_out.append(line)
            else:
                overflows = not self.is_workbook and not all(map(is_blank, cells[len(self.titles) :]))
                yield Record(line, cells, self.columns, self.titles, overflows)

    def _holds_no_data(self, cells: Cells) -> bool:
        filled = [cell for cell in cells if not is_blank(cell)]
        first = filled[0]
        if type(first) is not str:
            return False
        return (
            "".join(first.split()).lower() in _TOTALS
            or (len(filled) == 1 and first.lstrip().startswith(("※", "# ")))
            or (first.strip() in self.titles and [str(cell).strip() for cell in filled] == self._header)
        )

    @property
    def _header(self) -> list[str]:
        return [title for title in self.titles if title]


def open_sheet(data: bytes, layout: Layout) -> Sheet:
    """The kind of file is told by its contents, whatever its name."""
    if len(data) > limits.MAX_BYTES:
        raise limits.too_large()
    if not data:
        raise BadInput("empty_file", _("The file has nothing in it."), "file")
    sheet = _workbook_sheet(data, layout) if data.startswith(b"PK\x03\x04") else _text_sheet(data, layout)
    if sheet is None:
        raise BadInput("no_header", layout.missing_header, "file")
    if sheet.size > limits.MAX_ROWS:
        raise limits.too_many_rows()
    _refuse_doubled_titles(sheet, layout)
    return sheet


def spellings(title: str) -> tuple[str, str]:
    """A title as it is compared: whole, and without remarks in brackets, as in 残高（円）."""
    letters = folded(title[:100])
    return _PUNCTUATION.sub("", letters), _PUNCTUATION.sub("", _REMARK.sub("", letters))


class Vocabulary:
    """The titles that each field goes by, best first, given as words with spaces between."""

    def __init__(self, **synonyms: str) -> None:
        self.meanings = {
            spellings(word)[0]: (name, preference)
            for name, words in synonyms.items()
            for preference, word in enumerate(words.split())
        }

    def meaning(self, title: str) -> tuple[str, int] | None:
        whole, bare = spellings(title)
        return self.meanings.get(whole) or self.meanings.get(bare)

    def find_columns(self, titles: Sequence[str]) -> dict[str, int]:
        found = [(meaning, at) for at, title in enumerate(titles) if (meaning := self.meaning(title))]
        return {name: at for (name, _preference), at in sorted(found, reverse=True)}


def _text_sheet(data: bytes, layout: Layout) -> Sheet | None:
    # It takes the first that fits. A statistical guess turns short UTF-8 files into Shift-JIS nonsense.
    decoded = UnicodeDammit(data, known_definite_encodings=ENCODINGS)
    text = decoded.unicode_markup or ""
    if decoded.original_encoding not in ENCODINGS or decoded.contains_replacement_characters or "\0" in text:
        raise limits.unreadable()

    def fit(separator: str) -> tuple[int, int]:
        trial = _with_header(_csv_lines(text[:TRIAL_LETTERS], separator, strict=False), layout)
        return (len(trial.columns), len(trial.titles)) if trial else (0, 0)

    separator = max(SEPARATORS, key=fit)
    sheet = _with_header(_csv_lines(text, separator, strict=True), layout)
    if sheet:
        lines = list(islice(sheet.lines, limits.MAX_ROWS + 1))
        sheet.lines, sheet.size = iter(lines), len(lines)
    return sheet


def _csv_lines(text: str, separator: str, *, strict: bool) -> Lines:
    """Unless `strict`, a quotation mark left open would swallow the rows after it."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 0
    try:
        for line, cells in enumerate(reader, 1):
            yield line, tuple(cells)
    except csv.Error:
        message = _("Row %(line)s has a quotation mark out of place, or a cell that is far too long.")
        raise BadInput("bad_csv", message % {"line": line + 1}, "file") from None


def _workbook_sheet(data: bytes, layout: Layout) -> Sheet | None:
    longest = workbooks.measure(data)
    sheets = workbooks.sheets_of(data)
    for name, lines in sheets:
        if sheet := _with_header(lines, layout, longest):
            sheet.is_workbook = True
            sheet.other_sheets = [other for other, _lines in sheets if other != name]
            return sheet
    return None


def _with_header(lines: Lines, layout: Layout, length: int = 0) -> Sheet | None:
    """The header is the first of the opening rows that names the most fields."""
    filled = _filled(lines)
    opening = list(islice(filled, limits.MAX_TITLE_ROWS))
    best = None
    for at, (line, cells) in enumerate(opening):
        titles = ["" if cell is None else str(cell).strip() for cell in cells[: limits.MAX_COLUMNS]]
        columns = layout.find_columns(titles)
        if layout.suffices(columns) and (best is None or len(columns) > len(best.columns)):
            best = Sheet(titles, columns, chain(opening[at + 1 :], filled), length - line)
    return best


def _filled(lines: Iterable[tuple[int, Cells]]) -> Lines:
    for line, cells in lines:
        if len(cells) > limits.MAX_COLUMNS:
            if any(cells[limits.MAX_COLUMNS :]):
                message = _("Row %(line)s has more than %(most)s columns.")
                raise BadInput("too_wide", message % {"line": line, "most": limits.MAX_COLUMNS}, "file")
            cells = cells[: limits.MAX_COLUMNS]
        if cells and not all(map(is_blank, cells)):
            yield line, cells


def _refuse_doubled_titles(sheet: Sheet, layout: Layout) -> None:
    """A title is doubled if, once its column is gone, an unread one with that title takes its place."""
    for name, at in sheet.columns.items():
        title = sheet.titles[at]
        if title in sheet.unread_titles:
            others = layout.find_columns([*sheet.titles[:at], "", *sheet.titles[at + 1 :]])
            if name in others and sheet.titles[others[name]] == title:
                message = _("Two columns are called “%(title)s”. Rename or remove one.")
                raise BadInput("doubled_title", message % {"title": title[:40]}, "file")
