"""One row's cells, read as text, numbers, dates and times however they were typed or stored."""

import datetime
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from django.utils.translation import gettext as _

from parlor.spreadsheets.dates import DateStyle, from_day_number, in_order
from parlor.spreadsheets.writing import FORMULA_START
from parlor.web.fields import parse_date
from parlor.wording import describe_error
from rules.errors import RuleError
from rules.numbers import parse_integer
from tables.core.errors import BadInput

# The value given to a cell whose formula has no saved value.
UNSAVED = "#UNSAVED!"
_DASHES = {"-", "－", "ー", "―", "—", "–", "−"}
# What programs write for a missing value.
_MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"}
# What people write for a player who sat out.
_ABSENT = re.compile(
    r"[-‐‑ー―—–−─・.*/\\×✕✖☓✗x_]*|#?n/?a|nan|null|none|absent|dnp"
    r"|お?休み?|休憩|欠[席場]?|抜け?番?|ぬけ|[不未]参加?|不在|見学|観戦|なし",
    re.IGNORECASE,
)
_SHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
_ACCOUNTANTS_MINUS = re.compile(r"\((.+)\)|(.+)-")
_EXPONENT = re.compile(r"[-+]?\d(?:\.\d{1,16})?E[-+]?0{0,2}\d", re.IGNORECASE)
_ROUNDED_CODE = re.compile(r"\d(?:\.\d+)?E\+\d\d")
_ENGLISH_DATES = [form.format(month) for form in ("%d {} %Y", "{} %d %Y") for month in ("%b", "%B")]
_TENTHS = re.compile(r"(.*\d)(?:[.,](\d)|\.(\d)0+)\s*(?:pt?)?", re.IGNORECASE)
# A formula's result may be saved as 12.499999999999998.
_FLOAT_NOISE = re.compile(r"-?\d{1,6}\.\d(?:0{6}|9{6})\d*")
_TRAILING_TIME = re.compile(
    r"(?P<date>.*?)[ T]*(?<![\d:])(?P<half>午前|午後)? ?(?P<hour>\d{1,2})(?::|時)(?P<minute>\d\d?)?分?"
    r"(?::?\d\d?(?:\.\d+)?秒?)? ?(?P<late_half>[AP]M)? ?(?P<zone>Z|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
# Matches 1930 or 19.30, but not 0.5 or 19.5, which could be fractions of a day or of an hour.
_BARE_TIME = re.compile(r"(?!0\.)(\d{1,2})[. ]?(\d\d)")
# Excel keeps 15 digits of a number.
_ROUNDED_FROM = 10**15
# A time past 24:00 in an ordinary time format is saved as a time on the first day of Excel's calendar.
_FIRST_DAYS = (datetime.date(1900, 1, 1), datetime.date(1904, 1, 2))
_LONGEST_DATE = 60
_LATEST_HOUR = 35


def column_letter(at: int) -> str:
    """A for the column at 0."""
    from openpyxl.utils import get_column_letter  # Here, so that a server loads it only for an import.

    return get_column_letter(at + 1)


def is_blank(cell: object) -> bool:
    return cell is None or (type(cell) is str and not cell.strip())


def is_absent(cell: object) -> bool:
    return cell is None or (type(cell) is str and bool(_ABSENT.fullmatch(_plain(cell[:20]))))


def figure_in(cell: object) -> float | None:
    """The cell as a score or points, to one decimal place. None for anything else, such as money."""
    if type(cell) is int or type(cell) is float:
        return cell
    return _figure_in(cell[:40]) if type(cell) is str else None


@lru_cache(maxsize=8192)
def _figure_in(text: str) -> float | None:
    if re.search("[円¥￥$枚]", text):
        return None
    with suppress(BadInput):
        return read_tenths(re.sub(r"[位着]$", "", text.strip()), "") / 10
    return None


@dataclass(frozen=True, slots=True)
class When:
    """A date and the time since its midnight. A night shift's 25:30 keeps the date as written."""

    date: datetime.date
    time: datetime.timedelta | None = None
    zone: datetime.tzinfo | None = None


@dataclass(slots=True)
class Record:
    """A cell that cannot be read raises `BadInput`, with the field's name."""

    line: int
    cells: Sequence[Any]
    columns: Mapping[str, int]
    dates: DateStyle
    overflows: bool = False
    is_unwanted: bool = False

    def check_width(self) -> None:
        if self.overflows:
            message = _("This row has more cells than the header. Put quotes around a value with a comma.")
            raise BadInput("too_many_cells", message)

    def cell(self, field: str) -> Any:
        at = self.columns.get(field)
        return None if at is None or at >= len(self.cells) else self.cells[at]

    def value(self, field: str) -> Any:
        cell = self.cell(field)
        if type(cell) is str:
            cell = cell.strip()
            if cell in _SHEET_ERRORS:
                raise BadInput(
                    "sheet_error", _("The cell holds the error %(error)s.") % {"error": cell}, field
                )
            is_missing = cell in _DASHES or (cell in _MISSING and not field.startswith("name"))
            return None if not cell or is_missing else cell
        # Sums in a spreadsheet come out as 2999.9999999999995.
        if type(cell) is float and (cell := round(cell, 6)).is_integer():
            return int(cell)
        return cell

    def is_number(self, field: str) -> bool:
        return type(self.value(field)) is int

    def text(self, field: str) -> str:
        value = self.value(field)
        text = "" if value is None else str(value).replace("\r\n", "\n")
        return text[1:] if text.startswith("'") and FORMULA_START.match(text, 1) else text

    def code(self, field: str) -> str:
        """A code such as a card number. It is refused if Excel has rounded it, as in 4.90123E+12."""
        text = self.text(field)
        if _ROUNDED_CODE.fullmatch(text) or (self.is_number(field) and int(text) >= _ROUNDED_FROM):
            message = _("Excel has rounded this to “%(text)s”. Format the column as text, and type it again.")
            raise BadInput("rounded", message % {"text": text[:40]}, field)
        return text

    def integer(self, field: str) -> int | None:
        value = self.value(field)
        return value if value is None or type(value) is int else read_integer(str(value), field)

    def tenths(self, field: str) -> int | None:
        value = self.value(field)
        return None if value is None else read_tenths(str(value), field)

    def when(self, field: str, latest_year: int = 2099) -> When | None:
        """A year of two digits, where the order of the parts is known, is no later than `latest_year`."""
        value = self.value(field)
        if isinstance(value, datetime.datetime):
            return When(value.date(), _since_midnight(value.time()) or None)
        if isinstance(value, datetime.date):
            return When(value)
        if value is None:
            return None
        if when := _read_when(str(value)[:_LONGEST_DATE], self.dates, latest_year):
            return when
        message = _("“%(text)s” is not a date. Write it like 2026/4/1, or choose the order of its parts.")
        raise BadInput("not_a_date", message % {"text": str(value)[:40]}, field)

    def time(self, field: str, date: datetime.date | None = None) -> datetime.timedelta | None:
        """The time since the start of `date`. It is over 24 hours if the cell names the next day."""
        if (value := self.value(field)) is None:
            return None
        time = _read_time(value, date, self.dates)
        if time is None or not 0 <= time.total_seconds() // 3600 <= _LATEST_HOUR:
            message = _("“%(text)s” is not a time on this row's date. Write it like 19:30.")
            raise BadInput("not_a_time", message % {"text": str(value)[:40]}, field)
        return time


def read_tenths(written: str, field: str) -> int:
    text = _figure(written)
    if _FLOAT_NOISE.fullmatch(text):
        text = f"{float(text):.1f}"
    if match := _TENTHS.fullmatch(text):
        return read_integer(match[1].replace(",", "") + (match[2] or match[3]), field)
    if re.search(r"\.\d", text):
        message = _("“%(text)s” has more than one decimal place.") % {"text": text[:40]}
        raise BadInput("too_precise", message, field)
    return 10 * read_integer(re.sub(r"(?<=\d) ?(?:pts?|p)$", "", text, flags=re.IGNORECASE), field)


def read_integer(text: str, field: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    try:
        return parse_integer(_figure(text))
    except RuleError as error:
        raise BadInput(error.code, describe_error(error), field) from None


def _figure(text: str) -> str:
    """Spreadsheets also write −500 as (500), 500- or -5E+02."""
    text = _plain(text[:100])
    if match := _ACCOUNTANTS_MINUS.fullmatch(text):
        return f"-{match[1] or match[2]}"
    return f"{Decimal(text).normalize():f}" if _EXPONENT.fullmatch(text) else text


def _read_date(text: str, order: str, latest_year: int) -> datetime.date | None:
    """Without an `order`, the year may come last only if the month is a word: 1/4/2026 is ambiguous."""
    if date := in_order(_plain(text), order, latest_year) or parse_date(text):
        return date
    for form in _ENGLISH_DATES:
        with suppress(ValueError):
            day = datetime.datetime.strptime(re.sub(r"[-,./ ]+", " ", text), form)  # noqa: DTZ007
            return parse_date(day.date().isoformat())
    return None


@lru_cache(maxsize=4096)
def _read_when(text: str, style: DateStyle, latest_year: int = 2099) -> When | None:
    if moment := from_day_number(_plain(text), style):
        return When(moment.date(), _since_midnight(moment.time()) or None)
    if not (match := _TRAILING_TIME.fullmatch(_plain(text))):
        return When(date) if (date := _read_date(text, style.order, latest_year)) else None
    if not (date := _read_date(match["date"], style.order, latest_year)) or (time := _time_in(match)) is None:
        return None
    try:
        zone = datetime.time.fromisoformat(f"00:00{(match['zone'] or '').upper()}").tzinfo
    except ValueError:
        return None
    # Spreadsheets write a bare date with a time of midnight.
    return When(date, time if time or zone else None, zone)


def _read_time(value: object, date: datetime.date | None, style: DateStyle) -> datetime.timedelta | None:
    if isinstance(value, float | str):
        value = ("." in str(value) and from_day_number(str(value), style)) or value
    if isinstance(value, datetime.datetime):
        days = 1 if value.date() in _FIRST_DAYS else (value.date() - (date or value.date())).days
        return datetime.timedelta(days=days) + _since_midnight(value.time())
    if isinstance(value, datetime.time):
        return _since_midnight(value)
    if isinstance(value, datetime.timedelta):
        return datetime.timedelta(minutes=value.total_seconds() // 60)
    text = _plain(str(value)[:_LONGEST_DATE])
    if match := _TRAILING_TIME.fullmatch(re.sub(r" ?([:時分]) ?", r"\1", text)):
        if not match["date"]:
            return _time_in(match)
        when = _read_when(text, style)
        if when and not when.zone:
            return when.date - (date or when.date) + (when.time or datetime.timedelta())
    match = _BARE_TIME.fullmatch(text)
    if match and not isinstance(value, float) and int(match[2]) < 60:
        return datetime.timedelta(hours=int(match[1]), minutes=int(match[2]))
    return None


def _time_in(match: re.Match[str]) -> datetime.timedelta | None:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if half := match["half"] or match["late_half"]:
        if hour > 12:
            return None
        hour = hour % 12 + (12 if half.upper() in ("午後", "PM") else 0)
    return datetime.timedelta(hours=hour, minutes=minute) if hour <= _LATEST_HOUR and minute < 60 else None


def _since_midnight(time: datetime.time) -> datetime.timedelta:
    return datetime.timedelta(hours=time.hour, minutes=time.minute)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()
