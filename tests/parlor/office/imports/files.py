import io

import openpyxl

from parlor.office.imports.running import run_import


def take(shop, kind, file, **options):
    return run_import(shop.manager, kind, file.encode() if isinstance(file, str) else file, **options)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet() if at else book.active
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def places(report):
    return [(line, title) for line, title, _cause in report.problems]
