import csv
import datetime
import io
import tracemalloc
from urllib.parse import unquote

import openpyxl
import pytest
from django.http import Http404
from django.utils import timezone, translation
from django.utils.translation import gettext

from parlor.spreadsheets import writing
from parlor.spreadsheets.writing import spreadsheet_response

MOMENT = datetime.datetime(2026, 4, 1, 15, 30, tzinfo=datetime.UTC)
FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", " =1", "＝1+1"]


def body(rows, format, name="日報"):
    return b"".join(spreadsheet_response(name, ["名前", "値"], rows, format).streaming_content)


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def workbook(rows):
    return openpyxl.load_workbook(io.BytesIO(body(rows, "xlsx")))


def test_a_csv_has_a_byte_order_mark_and_local_times():
    data = body([["髙橋", -500, MOMENT, datetime.date(2026, 4, 1), None]], "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    assert csv_rows(data)[1] == ["髙橋", "-500", "2026/04/02 00:30:00", "2026/04/01", ""]


def test_a_workbook_has_real_numbers_and_dates():
    row = workbook([["007", -500, MOMENT]]).active[2]
    assert [cell.value for cell in row] == ["007", -500, timezone.make_naive(MOMENT)]


def test_formulas_stay_text_in_a_csv():
    assert csv_rows(body([FORMULAS], "csv"))[1] == [f"'{text}" for text in FORMULAS]


def test_formulas_and_markup_stay_text_in_a_workbook():
    texts = [*FORMULAS, "{=1+1}", "<r><t>a & b</r>"]
    assert [(cell.data_type, cell.value) for cell in workbook([texts]).active[2]] == [("s", t) for t in texts]


def test_rows_are_read_in_the_views_zone_and_language():
    with timezone.override("Europe/London"), translation.override("en"):
        rows = ([gettext("Owner"), MOMENT] for _ in range(1))
        response = spreadsheet_response("a", ["a", "b"], rows, "csv")
    with translation.override("ja"):
        assert csv_rows(b"".join(response.streaming_content))[1] == ["Owner", "2026/04/01 16:30:00"]


@pytest.mark.parametrize("format", writing.FORMATS)
def test_a_file_name_keeps_its_japanese_and_loses_what_is_unsafe(format):
    header = spreadsheet_response('../雀荘"A"\r\n[4/1]', ["a"], [], format)["Content-Disposition"]
    assert unquote(header) == f"attachment; filename*=utf-8''_雀荘_A_4_1_.{format}"


def test_an_unknown_format_is_not_found():
    with pytest.raises(Http404):
        spreadsheet_response("a", ["a"], [], "pdf")


def test_rows_beyond_a_sheet_continue_on_the_next(monkeypatch):
    monkeypatch.setattr(writing, "SHEET_ROWS", 3)
    sheets = workbook([[number] for number in range(3)]).worksheets
    assert [[row[0] for row in sheet.values] for sheet in sheets] == [["名前", 0, 1], ["名前", 2]]


@pytest.mark.parametrize("format", writing.FORMATS)
def test_memory_stays_far_below_the_size_of_the_rows(format):
    rows = ([f"{number:05}" * 400] for number in range(3000))
    tracemalloc.start()
    for _chunk in spreadsheet_response("a", ["a"], rows, format).streaming_content:
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000
