"""Reading a CSV file or a workbook into sheets, each with a header and the rows beneath it."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from django.utils.translation import gettext as _

from parlor.spreadsheets import limits, workbooks
from parlor.spreadsheets.cells import UNSAVED, Record, column_letter, is_blank
from parlor.spreadsheets.dates import DateStyle
from parlor.spreadsheets.headers import find_header, titles_in
from parlor.spreadsheets.titles import Layout
from parlor.spreadsheets.workbooks import Cells, Lines
from parlor.spreadsheets.writing import SHEET_ROWS
from tables.core.errors import BadInput

ENCODINGS = ["utf-8", "cp932"]
# Excel's “Unicode text”, which begins with a byte-order mark.
MARKED_ENCODINGS = ["utf-16le", "utf-16be"]
SEPARATORS = ",\t;|，"
TRIAL_LETTERS = 20_000
# How many opening rows help to tell what the columns hold.
SAMPLE_ROWS = 200
_TOTAL = re.compile(r"(合計|総計|小計|総合計|(sub|grand)?totals?)[:：]?([(（].*[)）]|\d+[名人件])?|計|sum")


@dataclass
class Spreadsheet:
    """One sheet. `sample` holds its first rows, and `unwanted` the rows that the user leaves out."""

    titles: list[str]
    columns: dict[str, int]
    lines: Lines
    sample: list[Cells]
    header_line: int
    header_rows: list[list[str]]
    size: int = 0
    name: str = ""
    dates: DateStyle = field(default_factory=DateStyle)
    unwanted: set[int] = field(default_factory=set)
    left_out: list[int] = field(default_factory=list)
    untitled: set[int] = field(default_factory=set)

    @property
    def is_workbook(self) -> bool:
        return bool(self.name)

    @property
    def unread_titles(self) -> list[str]:
        """The titles of unused columns.

        An untitled one is listed by letter, once `records` finds a value in it.
        """
        read = set(self.columns.values())
        titles = [title for at, title in enumerate(self.titles) if title and at not in read]
        return titles + [column_letter(at) for at in sorted(self.untitled - read)]

    def records(self) -> Iterator[Record]:
        """The rows that hold data. Repeated headers, totals and remarks are noted in `left_out`.

        An unwanted row is yielded too, but marked, since it may hold the date of the rows beneath it.
        """
        width = len(self.titles)
        if self.size > limits.MAX_ROWS:
            raise limits.too_many_rows()
        _refuse_unsaved(self.header_line, tuple(self.titles), range(width))
        gaps = [at for at, title in enumerate(self.titles) if not title]
        for line, cells in self.lines:
            if self._holds_no_data(cells):
                self.left_out.append(line)
                continue
            is_unwanted = line in self.unwanted
            if UNSAVED in cells and not is_unwanted:
                _refuse_unsaved(line, cells, self.columns.values())
            beyond = [at for at in range(width, len(cells)) if not is_blank(cells[at])]
            self.untitled.update(beyond, (at for at in gaps if at < len(cells) and not is_blank(cells[at])))
            overflows = bool(beyond) and not self.is_workbook
            yield Record(line, cells, self.columns, self.dates, overflows, is_unwanted)

    def _holds_no_data(self, cells: Cells) -> bool:
        filled = [cell for cell in cells if not is_blank(cell)]
        first = filled[0]
        if type(first) is not str:
            return False
        return bool(
            _TOTAL.fullmatch("".join(first.split()).lower())
            or (len(filled) == 1 and first.lstrip().startswith(("※", "# ")))
            or any(first.strip() == row[0] and titles_in(tuple(filled)) == row for row in self.header_rows)
        )


def open_sheets(data: bytes, layout: Layout) -> dict[str, Spreadsheet | BadInput]:
    """Each sheet that holds anything, or why it cannot be read, by name. A text file is one, called "".

    The format is detected from the contents, not the file's name.
    """
    if len(data) > limits.MAX_BYTES:
        raise limits.too_large()
    if not data:
        raise BadInput("empty_file", _("The file has nothing in it."), "file")
    if data.startswith(b"PK\x03\x04"):
        return _open_workbook(data, layout)
    spreadsheet = _open_csv(data, layout)
    return {"": spreadsheet} if spreadsheet else {}


def _open_csv(data: bytes, layout: Layout) -> Spreadsheet | None:
    encoding = _encoding_of(data)

    def text() -> io.TextIOWrapper:
        # Decoded as it is read, since the whole text would take several times the file's size.
        return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")

    def fit(separator: str) -> tuple[int, int]:
        opening = io.StringIO(text().read(TRIAL_LETTERS), newline="")
        trial = _with_header(_csv_lines(opening, separator, strict=False), layout)
        if trial is None:
            return 0, 0
        return len(trial.columns) * layout.suffices(trial.columns), len(trial.titles)

    separator = max(SEPARATORS, key=fit)
    spreadsheet = _with_header(_csv_lines(text(), separator, strict=True), layout)
    if spreadsheet:
        rows = islice(_csv_lines(text(), separator, strict=True), spreadsheet.header_line, SHEET_ROWS)
        spreadsheet.size = sum(1 for _line, cells in rows if "".join(cells).strip())
    return spreadsheet


def _encoding_of(data: bytes) -> str:
    from bs4 import UnicodeDammit  # Here, so that a server loads it only for an import.

    # Use the byte-order mark, or else the first encoding that fits. Guessing would garble short UTF-8 files.
    decoded = UnicodeDammit(data, user_encodings=ENCODINGS)
    encoding = decoded.original_encoding or ""
    is_known = encoding in (*ENCODINGS, *MARKED_ENCODINGS)
    if not is_known or decoded.contains_replacement_characters or "\0" in (decoded.unicode_markup or ""):
        raise limits.unreadable()
    if encoding in MARKED_ENCODINGS:
        return "utf-16"
    if data.startswith(codecs.BOM_UTF8) and encoding != "utf-8":
        raise limits.unreadable()
    return "utf-8-sig" if encoding == "utf-8" else encoding


def _csv_lines(text: Iterable[str], separator: str, *, strict: bool) -> Lines:
    """Yield numbered rows. Without `strict`, an unclosed quotation mark swallows the rows after it."""
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 0
    try:
        for line, cells in enumerate(reader, 1):
            yield line, tuple(cells)
    except csv.Error:
        message = _("Row %(line)s has a quotation mark out of place, or a cell that is far too long.")
        raise BadInput("bad_csv", message % {"line": line + 1}, "file") from None
    except UnicodeError:
        raise limits.unreadable() from None


def _open_workbook(data: bytes, layout: Layout) -> dict[str, Spreadsheet | BadInput]:
    """One sheet's fault does not refuse the workbook, since the data may be on another."""
    sheets: dict[str, Spreadsheet | BadInput] = {}
    for name, length, lines, epoch in workbooks.sheets_of(data):
        try:
            if spreadsheet := _with_header(lines, layout):
                spreadsheet.name, spreadsheet.dates = name, DateStyle(epoch=epoch)
                spreadsheet.size = length - spreadsheet.header_line
                sheets[name] = spreadsheet
        except BadInput as refusal:
            sheets[name] = refusal
    return sheets


def _with_header(lines: Lines, layout: Layout) -> Spreadsheet | None:
    measured = _within_limits(lines)
    near_top = (each for each in islice(measured, limits.LAST_HEADER_LINE) if each[1])
    if not (opening := list(islice(near_top, SAMPLE_ROWS))):
        return None
    rows = [cells for _line, cells in opening]
    titles, columns, first, last = find_header(rows, layout)
    return Spreadsheet(
        titles,
        columns,
        lines=chain(opening[last + 1 :], (each for each in measured if each[1])),
        sample=rows[last + 1 :],
        header_line=opening[last][0],
        header_rows=[list(filter(None, titles_in(cells))) for cells in rows[first : last + 1]],
    )


def _within_limits(lines: Lines) -> Lines:
    """Yield the rows while enforcing the size limits. A blank row is yielded with no cells."""
    letters = 0
    for line, cells in lines:
        if line > SHEET_ROWS:
            raise limits.too_many_rows()
        if len(cells) > limits.MAX_COLUMNS:
            if any(cells[limits.MAX_COLUMNS :]):
                message = _("Row %(line)s has more than %(most)s columns.")
                raise BadInput("too_wide", message % {"line": line, "most": limits.MAX_COLUMNS}, "file")
            cells = cells[: limits.MAX_COLUMNS]
        # A workbook stores repeated text once, so its true size is known only here.
        letters += sum(len(cell) for cell in cells if type(cell) is str)
        if letters > limits.MAX_BYTES:
            raise limits.too_large()
        yield line, () if all(map(is_blank, cells)) else cells


def _refuse_unsaved(line: int, cells: Cells, places: Iterable[int]) -> None:
    """Refuse a formula with no saved value. It would read as empty or 0, and silently lose a balance."""
    for at in places:
        if at < len(cells) and cells[at] == UNSAVED:
            message = _(
                "The formula in %(cell)s has no saved value. Open the file in Excel and save it again."
            )
            raise BadInput("unsaved_formula", message % {"cell": f"{column_letter(at)}{line}"}, "file")
