"""Copying only a workbook's cells into a new workbook, while enforcing size limits.

openpyxl builds an object for every style, name and chart, so a small file could keep it busy for minutes. The
copy has none of those. It also fixes two things that openpyxl misreads: Excel's Japanese date formats, and
formulas that were never calculated.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.styles.numbers import builtin_format_code, is_date_format, is_timedelta_format
from openpyxl.xml import constants

from parlor.spreadsheets import limits
from parlor.spreadsheets.cells import UNSAVED
from tables.core.errors import BadInput

# XML markup makes a worksheet several times larger than its data.
MAX_UNPACKED_BYTES = 10 * limits.MAX_BYTES
MAX_PARTS = 1000
MAX_TAGS = 20_000_000
# The most tags in one row, or in a part that holds no cells, such as the styles.
MAX_TAGS_AT_ONCE = 500_000
# Real worksheets compress to about two tags per byte. Far more means that the file is made of repeats.
TAGS_TO_A_PACKED_BYTE = 12
# Excel's own limit.
MAX_STYLES = 65_490

# Dates and times such as 令和8年4月1日 and 12時00分. A file gives only their ids.
_JAPANESE_FORMATS = {*range(27, 37), *range(50, 59)}
_GENERAL, _DATE_AND_TIME, _HOURS = 0, 22, 46
_CHUNK = 1 << 18
_ROW = re.compile(rb"<(?:\w+:)?row[\s/>]")
_ROW_OR_STRING = re.compile(rb"<(?:\w+:)?(?:row|si)[\s/>]")
# A cell beyond column ZZ makes the reader pad its row with thousands of empty ones.
_FAR_CELL = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]{3}""")
_FAR_CELL_COST = 1000
_TAG = re.compile(rb"<[^<>]{0,1000}>")
# Refused because XML entities expand, and UTF-16 markup cannot be measured. No spreadsheet program writes
# either.
_UNMEASURABLE = (b"<!DOCTYPE", b"\0")
_FORMULA_CELL = re.compile(
    rb"<(?P<prefix>(?:\w+:)?)c(?P<attributes>\s[^<>]*+)?>\s*+<(?P=prefix)f\b[^<>]*?(?:/>|>[^<]*+</(?P=prefix)f>)"
    rb"\s*+(?P<saved><(?P=prefix)v\b[^<>]*?(?:/>|>(?P<value>[^<]*+)</(?P=prefix)v>))?\s*+</(?P=prefix)c>"
)
_ADDRESS = re.compile(rb"""\sr\s*=\s*["']\w+["']""")
_IS_TEXT = re.compile(rb"""\st\s*=\s*["']str["']""")


def repack(data: IO[bytes], target: IO[bytes]) -> list[tuple[str, int | BadInput]]:
    """Copy the workbook. Return each visible worksheet's name, with its row count or why it was left out."""
    with ZipFile(data) as source, ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        parts = source.infolist()
        # zipfile never unpacks more than a part declares, so the declared sizes can be trusted.
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise limits.too_large()
        book_path = _paths(_links(source, ""), "officeDocument")[0]
        book, links = _parsed(source, book_path), _links(source, book_path)
        sheets = _visible_sheets(book, links)
        styles = [_parsed(source, path) for path in _paths(links, "styles")[:1]]
        copy.writestr(constants.ARC_STYLE, _plain_styles(styles[0]) if styles else _styles([_GENERAL]))

        copier = _Copier(source, copy, is_calculated=not _is_set(book, "calcPr", "fullCalcOnLoad"))
        strings = _paths(links, "sharedStrings")[:1]
        for path in strings:
            copier.copy(path, constants.ARC_SHARED_STRINGS)
        lengths = [(name, copier.copy_sheet(path, at)) for at, (name, path) in enumerate(sheets, 1)]
        copied = [at for at, (_name, length) in enumerate(lengths, 1) if isinstance(length, int)]
        _write_index(copy, copied, bool(strings), _is_set(book, "workbookPr", "date1904"))
        return lengths


class _Copier:
    """Copies the parts that hold cells, which share one set of limits."""

    def __init__(self, source: ZipFile, target: ZipFile, *, is_calculated: bool) -> None:
        self.source, self.target, self.is_calculated = source, target, is_calculated
        self.text = self.tags = 0
        self.most_tags = MAX_TAGS_AT_ONCE

    def copy_sheet(self, path: str, number: int) -> int | BadInput:
        """A worksheet over the limits is never parsed, so it uses up none of them."""
        before = self.text, self.tags, self.most_tags
        try:
            return self.copy(path, f"xl/{number}.xml")
        except BadInput as refusal:
            self.text, self.tags, self.most_tags = before
            return refusal

    def copy(self, path: str, new_path: str) -> int:
        packed = self.source.getinfo(path).compress_size
        self.most_tags = min(self.most_tags + TAGS_TO_A_PACKED_BYTE * packed, MAX_TAGS)
        rows = in_this_row = 0
        with self.source.open(path) as part, self.target.open(new_path, "w") as copy:
            for chunk in _chunks(part):
                _check_measurable(chunk, b"<!--")
                tags = chunk.count(b"<")
                rows += len(_ROW.findall(chunk))
                in_this_row = 0 if _ROW_OR_STRING.search(chunk) else in_this_row + tags
                self.tags += tags + _FAR_CELL_COST * len(_FAR_CELL.findall(chunk))
                self.text += len(_TAG.sub(b"", chunk))
                if self.text > limits.MAX_BYTES:
                    raise limits.too_large()
                if rows > limits.MAX_ROWS + limits.MAX_TITLE_ROWS:
                    raise limits.too_many_rows()
                if self.tags > self.most_tags or in_this_row > MAX_TAGS_AT_ONCE:
                    raise limits.too_much_markup()
                has_formulas = b"<f" in chunk or b":f" in chunk
                copy.write(_FORMULA_CELL.sub(self._marked, chunk) if has_formulas else chunk)
        return rows

    def _marked(self, cell: re.Match[bytes]) -> bytes:
        attributes, value = cell["attributes"] or b"", (cell["value"] or b"").strip()
        if value:
            # Programs that cannot calculate write 0, and ask Excel to calculate on opening.
            is_saved = self.is_calculated or value not in (b"0", b"0.0")
        else:
            is_saved = self.is_calculated and bool(cell["saved"] and _IS_TEXT.search(attributes))
        if is_saved:
            return cell[0]
        prefix, address = cell["prefix"], b"".join(_ADDRESS.findall(attributes))
        return b'<%bc%b t="e"><%bv>%b</%bv></%bc>' % (
            prefix,
            address,
            prefix,
            UNSAVED.encode(),
            prefix,
            prefix,
        )


def _chunks(part: IO[bytes]) -> Iterator[bytes]:
    """Read in chunks that end after a cell if possible, or else after a tag, so that neither is split."""
    rest = b""
    while more := part.read(_CHUNK):
        chunk = rest + more
        ends = (chunk.rfind(end) + len(end) for end in (b"</c>", b":c>", b">") if end in more)
        cut = next(ends, len(chunk))
        yield chunk[:cut]
        rest = chunk[cut:]
    yield rest


def _check_measurable(markup: bytes, *also: bytes) -> None:
    if any(mark in markup for mark in (*_UNMEASURABLE, *also)):
        raise limits.unreadable()


def _parsed(source: ZipFile, path: str) -> Element:
    if source.getinfo(path).file_size > limits.MAX_BYTES:
        raise limits.too_much_markup()
    markup = source.read(path)
    _check_measurable(markup)
    if markup.count(b"<") > MAX_TAGS_AT_ONCE:
        raise limits.too_much_markup()
    return fromstring(markup)


def _links(source: ZipFile, path: str) -> dict[str, tuple[str, str]]:
    """The kind and path of each part that this part refers to, by relationship id."""
    folder, name = posixpath.split(path)
    return {
        link.attrib["Id"]: (
            posixpath.basename(link.attrib["Type"]),
            posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
        )
        for link in _parsed(source, posixpath.join(folder, "_rels", f"{name}.rels"))
    }


def _paths(links: dict[str, tuple[str, str]], wanted: str) -> list[str]:
    return [path for kind, path in links.values() if kind == wanted]


def _visible_sheets(book: Element, links: dict[str, tuple[str, str]]) -> list[tuple[str, str]]:
    names: dict[str, str] = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        kind, path = links.get(sheet.attrib[f"{{{constants.REL_NS}}}id"], ("", ""))
        if kind == "worksheet" and sheet.get("state", "visible") == "visible":
            names.setdefault(path, sheet.attrib["name"])
    return [(name, path) for path, name in names.items()]


def _is_set(book: Element, tag: str, flag: str) -> bool:
    return any(element.get(flag) in ("1", "true") for element in book.iterfind(f"{{*}}{tag}"))


def _plain_styles(styles: Element) -> str:
    """Of each style, keep only whether it shows a number as a date or as hours."""
    ids = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf")]
    if len(ids) > MAX_STYLES:
        raise limits.too_much_markup()
    formats = styles.iterfind("{*}numFmts/{*}numFmt")
    # Excel limits a format to 255 characters.
    own = {int(each.attrib["numFmtId"]): each.get("formatCode", "")[:255] for each in formats}
    plain = {id: _plain_format(id, own.get(id) or builtin_format_code(id)) for id in set(ids)}
    return _styles([plain[id] for id in ids] or [_GENERAL])


def _plain_format(id: int, code: str | None) -> int:
    if code is None:
        return _DATE_AND_TIME if id in _JAPANESE_FORMATS else _GENERAL
    return _HOURS if is_timedelta_format(code) else _DATE_AND_TIME if is_date_format(code) else _GENERAL


def _styles(format_ids: list[int]) -> str:
    styles = "".join(f'<xf numFmtId="{id}"/>' for id in format_ids)
    return f'<styleSheet xmlns="{constants.SHEET_MAIN_NS}"><cellXfs>{styles}</cellXfs></styleSheet>'


def _write_index(copy: ZipFile, numbers: list[int], has_strings: bool, counts_from_1904: bool) -> None:
    kinds = {constants.ARC_WORKBOOK: constants.XLSX}
    if has_strings:
        kinds[constants.ARC_SHARED_STRINGS] = constants.SHARED_STRINGS
    types = "".join(f'<Override PartName="/{path}" ContentType="{kind}"/>' for path, kind in kinds.items())
    sheets = "".join(f'<sheet name="{at}" sheetId="{at}" r:id="s{at}"/>' for at in numbers)
    links = "".join(
        f'<Relationship Id="s{at}" Type="{constants.REL_NS}/worksheet" Target="{at}.xml"/>' for at in numbers
    )
    copy.writestr(constants.ARC_CONTENT_TYPES, f'<Types xmlns="{constants.CONTYPES_NS}">{types}</Types>')
    copy.writestr(
        constants.ARC_WORKBOOK,
        f'<workbook xmlns="{constants.SHEET_MAIN_NS}" xmlns:r="{constants.REL_NS}">'
        f'<workbookPr date1904="{counts_from_1904:d}"/><sheets>{sheets}</sheets></workbook>',
    )
    copy.writestr(
        constants.ARC_WORKBOOK_RELS, f'<Relationships xmlns="{constants.PKG_REL_NS}">{links}</Relationships>'
    )
