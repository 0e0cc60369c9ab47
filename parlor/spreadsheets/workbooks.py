"""Reading a workbook's visible worksheets, row by row."""

import datetime
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from parlor.spreadsheets import limits
from tables.core.errors import BadInput, Refusal

Cells = tuple[Any, ...]
Lines = Iterator[tuple[int, Cells]]


class Worksheet(NamedTuple):
    name: str
    length: int
    lines: Lines
    epoch: datetime.datetime


def sheets_of(data: bytes) -> list[Worksheet]:
    # Here, so that a server loads openpyxl only for an import.
    import openpyxl

    from parlor.spreadsheets.repacking import repack

    with _damage_as_refusal(), warnings.catch_warnings(action="ignore"):
        lengths = repack(io.BytesIO(data), copy := io.BytesIO())
        book = openpyxl.load_workbook(copy, read_only=True, data_only=True)
        copied = iter(book.worksheets)
        return [
            Worksheet(name, 0, _refused(length), book.epoch)
            if isinstance(length, BadInput)
            else Worksheet(name, length, _rows(next(copied)), book.epoch)
            for name, length in lengths
        ]


def _refused(refusal: BadInput) -> Lines:
    yield from ()
    raise refusal


def _rows(worksheet: Any) -> Lines:
    # Some programs declare a worksheet smaller than it is, which would cut rows off.
    worksheet.reset_dimensions()
    with _damage_as_refusal():
        yield from enumerate(worksheet.iter_rows(values_only=True), 1)


@contextmanager
def _damage_as_refusal() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    # zipfile, the XML parser and openpyxl raise errors of a dozen unrelated kinds on a damaged file.
    except Exception as error:
        raise limits.unreadable() from error
