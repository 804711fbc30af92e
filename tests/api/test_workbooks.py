"""Excel and OpenDocument workbooks."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from odf import opendocument, table, text

from dropout_lab.app.data import limits
from dropout_lab.app.errors import Refusal
from tests.api.test_csv_reading import HEADER, PLAIN, ROWS, contents, parse

TYPED = [HEADER, *([float(size) if size else None, site, int(mass), kind] for size, site, mass, kind in ROWS)]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def ods(rows):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Birds")
    book.spreadsheet.addElement(sheet)
    for values in rows:
        sheet.addElement(row := table.TableRow())
        for value in values:
            if isinstance(value, str):
                row.addElement(cell := table.TableCell(valuetype="string"))
                cell.addElement(text.P(text=value))
            else:
                row.addElement(
                    table.TableCell(valuetype="float", value=value) if value else table.TableCell()
                )
    return saved(book)


def test_a_workbook_reads_as_its_csv_file_does():
    placed = [["Penguins"], [], *([None, *row] for row in TYPED), [None, "Total", None, 31812]]
    assert contents(xlsx(Birds=TYPED)) == contents(xlsx(Birds=placed)) == contents(PLAIN)
    assert contents(ods(TYPED)) == contents(PLAIN)


def test_typed_cells_keep_their_meaning():
    rows = [[datetime.date(2024, 1, i + 1), i % 2 == 0, [1.687, 502][i % 2]] for i in range(12)]
    preview = parse(xlsx(Rents=[["day", "new", "rent"], *rows]), task="regression")
    assert (preview["ignored"], preview["features"]) == ({"day": "dates or times"}, ["new"])
    assert (preview["target_range"]["min"], preview["file"]["decimal"]) == (1.687, None)


def test_the_first_worksheet_with_a_table_is_read_and_another_can_be_chosen(client):
    content = xlsx(About=[["By Ann"]], Birds=TYPED, Few=[row[1:] for row in TYPED[:11]])
    first = client.ok("POST", "/api/datasets", 201, content=content)
    assert (first["rows"], first["notes"]) == (
        24,
        ["The workbook has 3 worksheets, and “Birds” is the one read."],
    )
    path = f"/api/datasets/{first['id']}"
    assert client.ok("PATCH", path, json={"worksheet": "Few"})["rows"] == 10
    assert "“About”, “Birds”" in client.ok("PATCH", path, 422, json={"worksheet": "Fish"})["detail"]


def test_a_workbook_that_is_too_large_or_none_at_all(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    with pytest.raises(Refusal, match="12,000,000 cells"):
        parse(saved(book))
    with pytest.raises(Refusal, match="empty"):
        parse(xlsx(Blank=[]))
    for member, message in {"run.json": "exported run", "birds.csv": "Unpack"}.items():
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr(member, PLAIN)
        with pytest.raises(Refusal, match=message):
            parse(file.getvalue())
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Refusal, match="once it is unpacked"):
        parse(xlsx(Birds=TYPED))
