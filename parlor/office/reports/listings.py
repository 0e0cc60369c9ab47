"""A report is one table. It is described once, and comes out as a page, on A4, as CSV or as XLSX."""

import datetime
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import wraps
from itertools import islice
from typing import Any, TypeVar

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponseBase, QueryDict
from django.shortcuts import render
from django.template.defaultfilters import date as format_date
from django.utils import timezone
from django.utils.translation import gettext as _

from parlor.jobs import transfers
from parlor.office.jobs import export_in_background
from parlor.office.reports.access import filtered_page
from parlor.office.reports.filters import FilterForm, SpanForm
from parlor.spreadsheets.writing import FORMATS, Row, spreadsheet_response
from parlor.web.access import StaffRequest
from parlor.wording.money import money
from parlor.wording.numbers import amount
from tables.core import clock
from tables.core.errors import BadInput
from tables.models import House, Staff
from tables.reports.spans import Span

Form = TypeVar("Form", bound=FilterForm)
PAGE_ROWS = 200
BATCH_ROWS = 500


@dataclass(frozen=True)
class Column:
    """With `on_page=False` a column appears only in exports, which have more room than an A4 page.

    With `in_use=False` it appears in neither: the house has no such figure.
    """

    title: str
    is_number: bool = False
    on_page: bool = True
    wraps: bool = False
    is_money: bool = False
    in_use: bool = True


def numbers(*titles: str, on_page: bool = True, in_use: bool = True) -> list[Column]:
    return [Column(title, is_number=True, on_page=on_page, in_use=in_use) for title in titles]


def sums(*titles: str, on_page: bool = True, in_use: bool = True) -> list[Column]:
    return [Column(title, is_number=True, on_page=on_page, in_use=in_use, is_money=True) for title in titles]


class Money(int):
    """A sum in a column that also holds other figures. A page shows its unit, and a download does not."""


@dataclass(frozen=True)
class Linked:
    """A cell that opens what is behind it, as a page or in a dialog."""

    value: object
    url: str
    in_dialog: bool = False


@dataclass(frozen=True)
class Worded:
    """A figure that a page shows as `text`. A download has the plain number."""

    value: object
    text: str


@dataclass
class Listing:
    """`rows_of` turns one page or batch of `source` into rows, so an export is never all in memory."""

    title: str
    columns: Sequence[Column]
    source: Sequence[Any] | QuerySet[Any, Any]
    rows_of: Callable[[list[Any]], Sequence[Row]] = list
    total: Row | None = None
    brought_forward: Row | None = None
    note: str = ""
    template: str = "office/reports/listing.html"
    context: dict[str, Any] = field(default_factory=dict)
    page_rows: int = PAGE_ROWS

    @property
    def stacks(self) -> bool:
        """Whether a long text would push its sums off a phone."""
        shown = [column for column in self.columns if column.on_page and column.in_use]
        return len(shown) > 3 and any(column.wraps for column in shown[1:])

    @property
    def header(self) -> Row:
        return [column.title for column in self.columns if column.in_use]

    @property
    def size(self) -> int:
        return self.source.count() if isinstance(self.source, QuerySet) else len(self.source)

    def exported(self) -> Iterator[Row]:
        source = self.source.iterator(BATCH_ROWS) if isinstance(self.source, QuerySet) else iter(self.source)
        if self.brought_forward:
            yield self._exported(self.brought_forward)
        while batch := list(islice(source, BATCH_ROWS)):
            yield from map(self._exported, self.rows_of(batch))
        if self.total:
            yield self._exported(self.total)

    def _exported(self, row: Row) -> Row:
        return [cell for column, cell in zip(self.columns, _plain(row), strict=True) if column.in_use]

    def download(self, name: str, format: str) -> HttpResponseBase:
        return spreadsheet_response(name, self.header, self.exported(), format)

    def shown(self, row: Row) -> list[dict[str, Any]]:
        return [
            {
                "text": cell.text if isinstance(cell, Worded) else _text(value, column),
                "link": cell if isinstance(cell, Linked) else None,
                "column": column,
            }
            for column, cell, value in zip(self.columns, row, _plain(row), strict=True)
            if column.on_page and column.in_use
        ]


def report_page(
    report: str, form_class: type[Form], *, accountant: bool = False
) -> Callable[[Callable[[Form], Listing]], Callable[..., HttpResponseBase]]:
    """Turn a function that builds a listing from a valid form into a managers' page. `?format=` downloads it.

    Export jobs store the name given as `report`, so changing it needs a data migration.
    """

    def wrap(build: Callable[[Form], Listing]) -> Callable[..., HttpResponseBase]:
        @filtered_page(form_class, accountant=accountant)
        @wraps(build)
        def view(request: StaffRequest, form: Form) -> HttpResponseBase:
            listing = build(form)
            span = form.span if isinstance(form, SpanForm) else None
            if format := request.GET.get("format"):
                name = file_name(listing.title, span)
                # Export jobs are closed to accountants, who may have had another role when they began one.
                if format in FORMATS and not accountant and listing.size > transfers.LONG_EXPORT_ROWS:
                    return export_in_background(request, report, name, format)
                return listing.download(name, format)
            page = Paginator(listing.source, listing.page_rows).get_page(request.GET.get("page"))
            rows = list(listing.rows_of(list(page)))
            if listing.brought_forward and page.number == 1:
                rows.insert(0, listing.brought_forward)
            context = {
                **frame(form),
                **listing.context,
                "listing": listing,
                "page": page,
                "rows": [listing.shown(row) for row in rows],
                "total": listing.total and listing.shown(listing.total),
            }
            return render(request, listing.template, context)

        def export(staff: Staff, query: QueryDict) -> Listing:
            form = form_class(staff, query)
            if not form.is_valid():
                raise BadInput("bad_report", _("This report cannot be shown"))
            return build(form)

        transfers.REPORTS[report] = export
        return view

    return wrap


def frame(form: FilterForm) -> dict[str, Any]:
    span = form.span if isinstance(form, SpanForm) else None
    return {
        "form": form,
        "span": span,
        "dates": span and span_text(span),
        "now": timezone.localtime(clock.now()),
    }


def unclosed_note(house: House, span: Span) -> str:
    """A note saying which of the span's figures can still change, if any."""
    if span.pending(house):
        return _("Includes what was booked after the last close. That moves to the next day when it opens.")
    is_running = span.days(house).filter(closed_at=None).exists()
    return _("The last day is still open, and counts so far.") if is_running else ""


def file_name(title: str, span: Span | None) -> str:
    return f"{title}_{span.first:%Y%m%d}-{span.last:%Y%m%d}" if span else title


def span_text(span: Span) -> str:
    if span.length == 1:
        return cell_text(span.first)
    last = format_date(span.last, "n/j" if span.last.year == span.first.year else "Y/n/j")
    return f"{format_date(span.first, 'Y/n/j')}–{last}"


def weekday_name(weekday: int, format: str = "l") -> str:
    """Monday is 0."""
    return format_date(datetime.date.fromisocalendar(2024, 1, weekday + 1), format)


def percent(thousandths: int | None) -> Decimal | None:
    return None if thousandths is None else Decimal(thousandths).scaleb(-1)


def cell_text(value: object) -> str:
    match value:
        case None:
            return ""
        case Money():
            return money(value)
        case int():
            return amount(value)
        case datetime.datetime():
            return format_date(timezone.localtime(value), "n/j H:i")
        case datetime.date():
            return format_date(value, "Y/n/j (D)")
    return str(value)


def _text(value: object, column: Column) -> str:
    return money(value) if column.is_money and isinstance(value, int) else cell_text(value)


def _plain(row: Row) -> Row:
    return [cell.value if isinstance(cell, Linked | Worded) else cell for cell in row]
