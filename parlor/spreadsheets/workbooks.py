"""Opening a workbook, after a quick look at how much it unpacks to."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import openpyxl
from django.utils.translation import gettext as _

from parlor.spreadsheets import limits
from parlor.spreadsheets.writing import SHEET_ROWS
from tables.errors import BadInput, Refusal

Cells = tuple[Any, ...]

# Markup makes a sheet several times the size of what it says.
MAX_UNPACKED_BYTES = 10 * limits.MAX_BYTES
MAX_TAGS = 20_000_000
MAX_PARTS = 1000
_CELL_PARTS = ("xl/worksheets/sheet", "xl/sharedStrings")
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
# A cell beyond column ZZ makes the reader pad its row with thousands of empty ones.
_FAR_CELL = re.compile(rb' r="[A-Z]{3}')
_FAR_CELL_COST = 1000
_TAG = re.compile(rb"<[^<>]{0,1000}>")
_UNSAVED_FORMULA = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def measure(data: bytes) -> int:
    """The number of rows in the longest sheet. Refuses a workbook over the limits, without parsing it."""
    with _damage_as_refusal(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        with_cells = [part for part in parts if part.filename.startswith(_CELL_PARTS)]
        # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
        unpacked = sum(part.file_size for part in parts)
        others = unpacked - sum(part.file_size for part in with_cells)
        if len(parts) > MAX_PARTS or unpacked > MAX_UNPACKED_BYTES or others > limits.MAX_BYTES:
            raise limits.too_large()
        longest = text = tags = 0
        for part in with_cells:
            rows = 0
            for chunk in _chunks(archive.open(part)):
                _refuse_unsaved_formulas(chunk)
                rows += len(_ROW_END.findall(chunk))
                tags += chunk.count(b"<") + _FAR_CELL_COST * len(_FAR_CELL.findall(chunk))
                text += len(_TAG.sub(b"", chunk))
                if rows > limits.MAX_ROWS + limits.MAX_TITLE_ROWS:
                    raise limits.too_many_rows()
                if text > limits.MAX_BYTES or tags > MAX_TAGS:
                    raise limits.too_large()
            longest = max(longest, rows)
        return longest


def sheets_of(data: bytes) -> list[tuple[str, Iterator[tuple[int, Cells]]]]:
    """Each visible sheet's name, and its rows with their numbers."""
    with _damage_as_refusal(), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        return [(sheet.title, _rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _rows(sheet: Any) -> Iterator[tuple[int, Cells]]:
    # Some programs declare a sheet smaller than it is, which would cut rows off.
    sheet.reset_dimensions()
    with _damage_as_refusal():
        for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            if line > SHEET_ROWS:
                raise limits.too_many_rows()
            yield line, cells


def _chunks(part: IO[bytes]) -> Iterator[bytes]:
    with part:
        rest = b""
        while chunk := part.read(1 << 20):
            # Cut after a tag, so that none is split between two chunks.
            whole, end, tail = chunk.rpartition(b">")
            yield rest + whole + end
            rest = tail
        yield rest


def _refuse_unsaved_formulas(chunk: bytes) -> None:
    """Such a cell would read as empty, and a balance would be lost without a word."""
    if b"</f>" in chunk and (found := _UNSAVED_FORMULA.search(chunk)):
        message = _("The formula in %(cell)s has no saved value. Open the file in Excel and save it again.")
        raise BadInput("unsaved_formula", message % {"cell": found[1].decode()[:12]}, "file")


@contextmanager
def _damage_as_refusal() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    # zipfile, the XML parser and openpyxl raise errors of a dozen unrelated kinds on a damaged file.
    except Exception as error:
        raise limits.unreadable() from error
