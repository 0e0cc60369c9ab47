"""Writing rows as CSV or XLSX, in constant memory."""

import csv
import datetime
import io
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain
from typing import IO, Any

from django.conf import settings
from django.http import FileResponse, Http404, HttpResponseBase, StreamingHttpResponse
from django.utils import timezone, translation
from django.utils.http import content_disposition_header

# Numbers, dates and times keep their type; None is an empty cell; anything else is written as text.
Row = Sequence[object]

FORMATS = ("csv", "xlsx")
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SHEET_ROWS = 1_048_576
CHUNK_LETTERS = 32_768
FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f\\/:*?"<>|\[\]\']+')
_NUMBER_FORMATS = {
    int: "#,##0",
    datetime.datetime: "yyyy/mm/dd hh:mm",
    datetime.date: "yyyy/mm/dd",
    datetime.time: "hh:mm",
}


def spreadsheet_response(name: str, header: Row, rows: Iterable[Row], format: str) -> HttpResponseBase:
    """A download called `name`.csv or `name`.xlsx. Pass `rows` lazily, such as from `QuerySet.iterator()`.

    They are read in the time zone and language that are active now, even after the view has returned.
    """
    if format not in FORMATS:
        raise Http404
    response: HttpResponseBase
    if format == "csv":
        zone, language = timezone.get_current_timezone(), translation.get_language()
        chunks = _in_zone_and_language(csv_chunks(header, rows), zone, language)
        response = StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8")
    else:
        # A zip file cannot be streamed until it is complete, so write it to a file. The response closes it.
        file = tempfile.TemporaryFile()  # noqa: SIM115
        write_xlsx(file, name, header, rows)
        file.seek(0)
        response = FileResponse(file, content_type=XLSX_TYPE)
    response["Content-Disposition"] = content_disposition_header(True, f"{safe_name(name)}.{format}") or ""
    return response


def safe_name(name: str, most: int = 80) -> str:
    """A name that is valid on every file system, and as an Excel worksheet name."""
    return _UNSAFE_IN_NAMES.sub("_", name)[:most].strip(" .") or "parlor"


def csv_chunks(header: Row, rows: Iterable[Row]) -> Iterator[bytes]:
    """UTF-8 with a byte-order mark, without which Japanese Excel takes it for Shift-JIS."""
    buffer = io.StringIO()
    buffer.write("\ufeff")
    writer = csv.writer(buffer)
    for row in chain([header], rows):
        writer.writerow([csv_cell(value) for value in row])
        if buffer.tell() >= CHUNK_LETTERS:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def csv_cell(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    match value:
        case None:
            return ""
        case int() | float() | Decimal():
            return str(value)
        case datetime.datetime():
            return f"{_local(value):%Y/%m/%d %H:%M:%S}"
        case datetime.date():
            return f"{value:%Y/%m/%d}"
        case datetime.time():
            return f"{value:%H:%M}"
    text = str(value)
    return f"'{text}" if FORMULA_START.match(text) else text


def write_xlsx(file: IO[bytes], name: str, header: Row, rows: Iterable[Row]) -> None:
    """Write a workbook. Rows that do not fit on one worksheet continue on another."""
    import xlsxwriter  # Here, so that a server loads it only for an export.

    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        styles = {kind: book.add_format({"num_format": code}) for kind, code in _NUMBER_FORMATS.items()}
        worksheet, line = _add_worksheet(book, name, header), 1
        for row in rows:
            if line == SHEET_ROWS:
                worksheet, line = _add_worksheet(book, name, header), 1
            for column, value in enumerate(row):
                _write_cell(worksheet, line, column, value, styles)
            line += 1


def _add_worksheet(book: Any, name: str, header: Row) -> Any:
    earlier = len(book.worksheets())
    worksheet = book.add_worksheet(safe_name(name, 26) + (f" {earlier + 1}" if earlier else ""))
    worksheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True, "bottom": 1})
    for column, title in enumerate(header):
        # Wide enough for a date and time, which Excel would otherwise show as ####.
        worksheet.set_column(column, column, max(17, 2 * len(str(title)) + 2))
        worksheet.write_string(0, column, str(title), bold)
    return worksheet


def _write_cell(worksheet: Any, line: int, column: int, value: object, styles: dict[type, Any]) -> None:
    match value:
        case None | "":
            pass
        case bool():
            worksheet.write_boolean(line, column, value)
        case int() | float() | Decimal():
            worksheet.write_number(line, column, value, styles.get(type(value)))
        case datetime.datetime():
            worksheet.write_datetime(line, column, _local(value), styles[datetime.datetime])
        case datetime.date() | datetime.time():
            worksheet.write_datetime(line, column, value, styles[type(value)])
        case _:
            _write_text(worksheet, line, column, str(value))


def _write_text(worksheet: Any, line: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text markup, and would not escape it.
        worksheet.write_rich_string(line, column, text[0], text[1], text[2:])
    else:
        worksheet.write_string(line, column, text)


def _local(moment: datetime.datetime) -> datetime.datetime:
    return timezone.make_naive(moment) if timezone.is_aware(moment) else moment


def _in_zone_and_language(
    chunks: Iterator[bytes], zone: datetime.tzinfo, language: str | None
) -> Iterator[bytes]:
    while True:
        with timezone.override(zone), translation.override(language or settings.LANGUAGE_CODE):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk
