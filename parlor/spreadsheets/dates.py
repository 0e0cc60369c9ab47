"""Dates whose parts come in an order that the user states, and Excel's date numbers."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

ORDERS = ("ymd", "mdy", "dmy")
_WINDOWS_EPOCH = datetime.datetime(1899, 12, 30)  # noqa: DTZ001 - Excel has no time zones
_PARTS = re.compile(r"(\d{1,2}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{4}|\d{1,2})日?(?: ?\(.{1,3}\))?")
_SIX_DIGITS = re.compile(r"(\d\d)(\d\d)(\d\d)")
# Five digits cover 1927 to 2173. Fewer could be a year, and more a date without its separators.
_DAY_NUMBER = re.compile(r"[1-9]\d{4}(?:\.\d+)?")
_MINUTES_IN_A_DAY = 24 * 60


class DateStyle(NamedTuple):
    """`order` is one of `ORDERS`, or empty. `epoch` is the day from which the workbook counts."""

    order: str = ""
    epoch: datetime.datetime = _WINDOWS_EPOCH


def from_day_number(text: str, style: DateStyle) -> datetime.datetime | None:
    if not _DAY_NUMBER.fullmatch(text):
        return None
    return style.epoch + datetime.timedelta(minutes=round(float(text) * _MINUTES_IN_A_DAY, 1))


def in_order(text: str, order: str, latest_year: int) -> datetime.date | None:
    """A year of two digits is the last such year up to `latest_year`."""
    if not order or not (match := _PARTS.fullmatch(text) or _SIX_DIGITS.fullmatch(text)):
        return None
    parts = dict(zip(order, match.groups(), strict=True))
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year = latest_year - (latest_year - year) % 100
    with suppress(ValueError):
        return datetime.date(year, int(parts["m"]), int(parts["d"])) if year >= 1900 else None
    return None


def evident_order(cells: Iterable[object]) -> str:
    """The order that the dates themselves prove, as 13/4/2026 does. Otherwise empty."""
    orders: set[str] = set()
    for cell in cells:
        match = _PARTS.match(unicodedata.normalize("NFKC", cell).strip()) if type(cell) is str else None
        if match and len(match[3]) == 4:
            orders.update(order for order, day in (("dmy", match[1]), ("mdy", match[2])) if int(day) > 12)
    return orders.pop() if len(orders) == 1 else ""
