"""How a file is read: what was guessed, what the user chose, and what they chose last time."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from parlor.importing.fields import field_options, labels_of, option_of
from parlor.importing.player_columns import names_and_words
from parlor.spreadsheets.cells import column_letter, is_blank
from parlor.spreadsheets.dates import ORDERS, evident_order
from parlor.spreadsheets.reading import Spreadsheet, open_sheets
from parlor.spreadsheets.titles import OF_PERSON, Layout, doubts_about, spellings
from parlor.spreadsheets.workbooks import Cells, Lines
from tables.core.errors import BadInput
from tables.models import House, Import

MOST_LEFT_OUT = 5000
IMPORTS_RECALLED = 20
# The share of their titles that two headers must have in common to count as one layout.
SAME_LAYOUT = 0.6
EXAMPLES = 2
_ROWS = re.compile(r"(\d{1,7})(?:[-~〜ー−](\d{1,7}))?")


@dataclass(frozen=True)
class Choices:
    """What the user says about a file. None leaves a point to an earlier choice, or else to a guess.

    `columns` maps a column's letter to its field, or to "" if it is not to be read.
    """

    sheet: str | None = None
    date_order: str | None = None
    columns: Mapping[str, str] | None = None
    left_out: Sequence[int] | None = None


NO_CHOICES = Choices()


class Column(NamedTuple):
    letter: str
    title: str
    examples: list[str]
    field: str


@dataclass
class Reading:
    """How a file was read, for its preview. `kept` is what an `Import` remembers of the choices."""

    kind: Import.Kind
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    columns: list[Column] = field(default_factory=list)
    date_order: str = ""
    left_out: list[int] = field(default_factory=list)
    is_recalled: bool = False
    kept: dict[str, Any] = field(default_factory=dict)

    @property
    def mark(self) -> str:
        return repr((self.sheet, [column.field for column in self.columns], self.date_order, self.left_out))


def rows_in(typed: str) -> list[int]:
    """Read row numbers such as "3, 7-9"."""
    rows: set[int] = set()
    for word in filter(None, re.split(r"[\s,、]+", unicodedata.normalize("NFKC", typed))):
        match = _ROWS.fullmatch(word)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span or len(rows) + len(span) > MOST_LEFT_OUT:
            message = _("Write the rows to leave out like 3, 7-9. At most %(most)s can be left out.")
            raise BadInput("bad_rows", message % {"most": f"{MOST_LEFT_OUT:,}"}, "left_out")
        rows.update(span)
    return sorted(rows)


def open_as_chosen(
    house: House, data: bytes, layout: Layout, choices: Choices, reading: Reading
) -> Spreadsheet:
    """Open the file and fill in `reading`, as far as possible even if the file is then refused."""
    imports = Import.objects.filter(house=house, kind=reading.kind).order_by("-created_at")
    earlier = [kept for kept in imports.values_list("choices", flat=True)[:IMPORTS_RECALLED] if kept]
    sheets = open_sheets(data, layout)
    reading.sheets = list(filter(None, sheets))
    usual = _likeliest(sheets, layout)
    name = choices.sheet or _recalled_sheet(sheets, earlier) or usual
    if name not in sheets:
        message = _("The file has no sheet “%(name)s”.") % {"name": name[:40]}
        raise BadInput("no_header", message if name else layout.missing_header, "file")
    reading.sheet = name
    if isinstance(spreadsheet := sheets[name], BadInput):
        raise spreadsheet
    keys = _keys_of(spreadsheet.titles)
    last: dict[str, Any] = next((kept for kept in earlier if _is_same_layout(kept, keys)), {})
    reading.kept = {"titles": keys, "sheet": _digest(name) if name != usual else ""}
    _choose_rows(spreadsheet, choices, last, reading)
    try:
        _choose_columns(spreadsheet, layout, choices, last, reading)
    finally:
        reading.columns = list(_describe(spreadsheet))
        _choose_date_order(spreadsheet, layout, choices, last, reading)
    if not layout.suffices(spreadsheet.columns):
        raise BadInput("no_header", layout.missing_header, "file")
    return spreadsheet


def _likeliest(sheets: Mapping[str, Spreadsheet | BadInput], layout: Layout) -> str:
    def merit(name: str) -> int:
        if isinstance(sheet := sheets[name], BadInput):
            return -2
        return (
            layout.merit(name, sheet.columns) + bool(sheet.sample) * 10
            if layout.suffices(sheet.columns)
            else -3
        )

    return max(sheets, key=merit, default="")


def _recalled_sheet(sheets: Mapping[str, Spreadsheet | BadInput], earlier: Sequence[dict[str, Any]]) -> str:
    keys = {name: _keys_of(sheet.titles) for name, sheet in sheets.items() if isinstance(sheet, Spreadsheet)}
    for kept in earlier:
        if alike := [name for name in keys if _is_same_layout(kept, keys[name])]:
            return next((name for name in alike if _digest(name) == kept["sheet"]), "")
    return ""


def _choose_columns(
    spreadsheet: Spreadsheet, layout: Layout, choices: Choices, last: Mapping[str, Any], reading: Reading
) -> None:
    keys, titles = reading.kept["titles"], spreadsheet.titles
    doubts = doubts_about(titles, spreadsheet.columns, layout)
    fields = {at: name for name, at in spreadsheet.columns.items() if at not in doubts}
    spreadsheet.columns = {name: at for at, name in fields.items()}
    if choices.columns is None:
        given = {at: last["columns"][key] for at, key in enumerate(keys) if key in last.get("columns", ())}
    else:
        given = _by_place(choices.columns, len(titles), reading.kind)
    chosen = {at: name for at, name in given.items() if at in doubts or name != option_of(fields.get(at, ""))}
    reading.kept["columns"] = {keys[at]: name for at, name in chosen.items()}
    reading.is_recalled |= bool(chosen) and choices.columns is None
    owners = names_and_words(titles)
    for at, name in chosen.items():
        chosen[at] = name + (owners[at][0] or titles[at]) if name.endswith(OF_PERSON) else name
    # A chosen column takes its field from any column that was only guessed to hold it.
    columns = {name: at for at, name in fields.items() if at not in chosen}
    spreadsheet.columns = columns | {name: at for at, name in chosen.items() if name}
    for at, name in chosen.items():
        if name and (other := spreadsheet.columns[name]) != at:
            message = _("Columns %(first)s and %(second)s cannot both be read as the same thing.")
            letters = {"first": column_letter(at), "second": column_letter(other)}
            raise BadInput("doubled_choice", message % letters, "file")
    for at in doubts.keys() - chosen.keys():
        raise doubts[at]


def _by_place(columns: Mapping[str, str], width: int, kind: Import.Kind) -> dict[int, str]:
    places, known = {column_letter(at): at for at in range(width)}, labels_of(field_options(kind))
    for letter, name in columns.items():
        if letter not in places or (name and name not in known):
            message = _("Column %(letter)s cannot be read as “%(field)s”.")
            raise BadInput("unknown_choice", message % {"letter": letter[:10], "field": name[:40]}, "file")
    return {places[letter]: name for letter, name in columns.items()}


def _choose_date_order(
    spreadsheet: Spreadsheet, layout: Layout, choices: Choices, last: Mapping[str, Any], reading: Reading
) -> None:
    at = spreadsheet.columns.get(layout.date_field)
    evident = "" if at is None else evident_order(row[at] for row in spreadsheet.sample if at < len(row))
    order = choices.date_order
    if order is None and not evident:
        order = last.get("date_order")
        reading.is_recalled |= bool(order)
    reading.date_order = reading.kept["date_order"] = order if order and order in ORDERS else evident
    spreadsheet.dates = spreadsheet.dates._replace(order=reading.date_order)


def _choose_rows(
    spreadsheet: Spreadsheet, choices: Choices, last: Mapping[str, Any], reading: Reading
) -> None:
    """A row that was left out last time is left out again only if it is unchanged and in the same place."""
    recalled = last.get("rows", {}) if choices.left_out is None else {}
    named = set(choices.left_out or ())
    kept = reading.kept["rows"] = {}
    reading.left_out = sorted(named)

    def marking(lines: Lines) -> Lines:
        for line, cells in lines:
            if line in named or (recalled and recalled.get(str(line)) == _row_digest(cells)):
                kept[str(line)] = _row_digest(cells)
                spreadsheet.unwanted.add(line)
                if line not in named:
                    reading.left_out.append(line)
                    reading.is_recalled = True
            yield line, cells

    spreadsheet.lines = marking(spreadsheet.lines)


def _describe(spreadsheet: Spreadsheet) -> Iterator[Column]:
    fields = {at: name for name, at in spreadsheet.columns.items()}
    for at, title in enumerate(spreadsheet.titles):
        cells = [row[at] for row in spreadsheet.sample if at < len(row) and not is_blank(row[at])]
        if title or cells:
            examples = [str(cell).removesuffix(" 00:00:00")[:20] for cell in cells[:EXAMPLES]]
            yield Column(column_letter(at), title[:40], examples, option_of(fields.get(at, "")))


def _keys_of(titles: Sequence[str]) -> list[str]:
    """A key for each column, which stays the same when columns are added or moved."""
    keys, seen = [], Counter[str]()
    for title in titles:
        seen[spelling := spellings(title)[0]] += 1
        keys.append(_digest(f"{spelling}\n{seen[spelling]}"))
    return keys


def _is_same_layout(kept: Mapping[str, Any], keys: Sequence[str]) -> bool:
    return len(set(kept["titles"]).intersection(keys)) >= SAME_LAYOUT * max(len(keys), len(kept["titles"]))


def _row_digest(cells: Cells) -> str:
    return _digest(repr([str(cell) for cell in cells if not is_blank(cell)]))


def _digest(text: str) -> str:
    """Keyed, because titles and rows may hold people's names."""
    return salted_hmac("import-choices", text.encode(errors="replace"), algorithm="sha256").hexdigest()[:16]
