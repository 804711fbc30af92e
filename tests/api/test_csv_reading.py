"""Files as people and spreadsheets write them."""

import gzip
import io
import math
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dropout_lab.app.data import limits, parsing, reading, shipped
from dropout_lab.app.data.reader import cells, table
from dropout_lab.app.data.sheet import Options, Sheet
from dropout_lab.app.errors import Refusal
from dropout_lab.core.settings import Settings
from dropout_lab.core.specs import SettingError

HEADER = ["größe", "site", "mass", "kind"]
ROWS = [[f"{i % 11}.5", "nsw"[i % 3], str(900 + 37 * i), ["Adélie", "Gentoo"][i % 2]] for i in range(24)]
ROWS[5][0] = ""
PLAIN = "".join(",".join(row) + "\n" for row in [HEADER, *ROWS])
BODY = PLAIN.split("\n", 1)[1]


def parse(text, target=None, task=None, **options):
    return parsing.parse(
        text if isinstance(text, bytes) else text.encode(), target, task, Options(**options)
    )[0]


def read(text):
    return table.read(text if isinstance(text, bytes) else text.encode(), Options())


def contents(text):
    sheet = Sheet.unpack(read(text).pack())
    found = reading.choose(sheet).table(sheet)
    columns = [*found.features, found.target]
    return [each.name for each in columns], [(str(each.values.tolist()), each.levels) for each in columns]


def test_a_plain_file():
    names, (size, site, mass, kind) = contents(PLAIN)
    assert names == HEADER
    assert size == (str([float(row[0] or "nan") for row in ROWS]), ())
    assert site == (str([float(i % 3) for i in range(24)]), ("n", "s", "w"))
    assert mass == (str([900.0 + 37 * i for i in range(24)]), ())
    assert kind == (str([0.0, 1.0] * 12), ("Adélie", "Gentoo"))


VARIANTS = {
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "thousands": re.sub(r",1(\d{3})", r',"1,\1"', PLAIN),
    "European thousands": re.sub(r";1(\d{3})", r";1.\1", PLAIN.replace(",", ";").replace(".", ",")),
    "currency": re.sub(r",(\d{3,})", r",€ \1", PLAIN),
    "BOM and CRLF": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "mixed line ends": PLAIN.replace("\n", "\r", 3).replace("\n", "\r\n", 3).rstrip(),
    "Windows-1252": PLAIN.encode("cp1252"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "split accent": PLAIN.replace("é", "e\u0301", 1),
    "title": "Penguins of 2024\n\n" + PLAIN,
    "padded title": "Penguins,,,\n,,,\n" + PLAIN,
    "units": PLAIN.replace("\n", "\ncm,,g,\n", 1),
    "blank rows": PLAIN.replace("Gentoo\n", "Gentoo\n\n  \n,,,\n", 2),
    "footnote and total": PLAIN + "Total,,31812,\nSource: Palmer Station\n",
    "stray spaces": PLAIN.replace(",", " , "),
    "quotes": re.sub(r"[^,\n]+", r'"\g<0>"', PLAIN),
    "trailing separator": PLAIN.replace("\n", ",\n"),
    "a full stop": PLAIN.replace("Gentoo", "Gentoo.", 1),
    "full-width digits": PLAIN.replace("3.5", "\uff13\uff0e\uff15", 1),
    "bars": PLAIN.replace(",", "|"),
    "spaces": PLAIN.replace("\n,", "\nNA,").replace(",", "   ").replace("\n", "\n "),
    "uneven tabs": PLAIN.replace("\n,", "\nNA,").replace(",", "\t").replace("\t937", "\t\t937"),
    "trailing separator below the header": PLAIN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "single quotes": re.sub(r"[^,\n]+", r"'\g<0>'", PLAIN),
    "comments": "# Measured by Ann, Bo, Cy, Di\n% in 2024, at sea\n" + PLAIN,
    "Excel's separator line": "sep=;\n" + PLAIN.replace(",", ";"),
    "ARFF": "% By Ann, Bo, Cy, Di\n@relation r\n"
    + "".join(f"@ATTRIBUTE '{name}' numeric\n" for name in HEADER)
    + f"@DATA\n% first\n{BODY}",
    "a unit in each cell": re.sub(r",(\d{3,})", r",\1 g", PLAIN),
    "labelled totals": PLAIN + "Total sales,,31812,\n",
    "unlabelled totals": PLAIN + ",,31812,\n",
    "totals first": PLAIN.replace("\n", "\n117.5,,31812,\n", 1),
    "subtotals": PLAIN.replace("1011,Gentoo\n", "1011,Gentoo\nSubtotal,,3822,\n") + ",,31812,\n",
    "another case": PLAIN.replace("Gentoo", "GENTOO", 1),
    "R's row names": PLAIN.split("\n")[0]
    + "".join(f"\n{i + 1},{','.join(row)}" for i, row in enumerate(ROWS)),
    **{f"missing as {mark}": PLAIN.replace("\n,", f"\n{mark},") for mark in ("NA", "?", "#DIV/0!", "inf")},
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variation_reads_the_same(name):
    assert VARIANTS[name] != PLAIN
    assert contents(VARIANTS[name]) == contents(PLAIN)


@pytest.mark.parametrize("text", [BODY, "Penguins\n" + BODY, BODY.replace(",", ";").replace(".", ",")])
def test_no_header_costs_no_row(text):
    assert contents(text) == ([f"column {i}" for i in (1, 2, 3, 4)], contents(PLAIN)[1])


def test_headers_that_look_like_data():
    assert parse("about " + BODY)["rows"] == 24
    words = "".join(f"{'sml'[i % 3]},{'rg'[i % 2]}\n" for i in range(12))
    assert [parse(text)["rows"] for text in (words, "size,colour\n" + words)] == [12, 12]
    years = "land,2001,2002,2003\n" + "".join(f"{'ab'[i % 2]},{i % 5},{i % 3},{i}.5\n" for i in range(12))
    assert parse(years)["target"] == "2003"


def test_decimal_commas_in_every_column_are_no_separators():
    preview = parse("x;y\n" + "".join(f"{i},5;{i},25\n" for i in range(10)))
    assert (preview["features"], preview["target_range"]) == (["x"], {"min": 0.25, "mean": 4.75, "max": 9.25})


@pytest.mark.parametrize(
    ("separator", "cells", "decimal", "highest", "told"),
    [
        (";", ["1.687 €", "502 €"], None, 1687, True),
        (";", ["1.687", "502"], ".", 502, True),
        (";", ["1,687", "502"], None, 1687, True),
        (";", ["1,687", "1"], None, 1.687, True),
        (";", ["1.687", "1.205"], None, 1.687, True),
        (";", ["1.687", "1.205"], ",", 1687, True),
        (";", ["1.687", "0.5"], ",", 1.687, False),
        ("\t", ["1.687", "502"], None, 1687, True),
        (",", ["1.687 €", "502 €"], None, 1687, True),
        (",", ["1.687", "502"], None, 502, True),
        (",", ["1.687", "1.205"], None, 1.687, False),
    ],
)
def test_a_mark_that_can_go_either_way(separator, cells, decimal, highest, told):
    text = f"rooms{separator}rent\n" + "".join(f"{i % 3}{separator}{cells[i % 2]}\n" for i in range(10))
    preview = parse(text, task="regression", decimal=decimal)
    assert preview["target_range"]["max"] == highest
    assert (bool(preview["file"]["decimal"]), "is read as" in " ".join(preview["notes"])) == (told, told)


@pytest.mark.parametrize(
    ("encoding", "header", "classes"),
    [
        ("cp1252", "año,b,c", {"piña", "sí"}),
        ("cp1252", "a,m²,c", {"8°", "£"}),
        ("cp1251", "рост,вес,животное", {"кошка", "собака"}),
        ("cp1250", "wysokość,waga,płeć", {"mężczyzna", "kobieta"}),
        ("cp932", "身長,体重,種類", {"ねこ", "いぬ"}),
    ],
)
def test_old_code_pages(encoding, header, classes):
    text = "".join(f"\n{i}.5,{i * 7 % 11},{sorted(classes)[i % 2]}" for i in range(12))
    preview = parse((header + text).encode(encoding))
    assert (preview["features"], set(preview["classes"])) == (header.split(",")[:2], classes)
    assert preview["file"]["encoding"] == encoding


def test_an_accent_far_into_the_file():
    assert list(parse("x,kind\n" + "1.5,tea\n2.5,tea\n" * 20_000 + "1,café\n")["classes"]) == ["café", "tea"]


def test_separators_and_line_ends_inside_cells():
    preview = parse("x,tags,kind\n" + '1.5,a;b;c;d,"one, two"\n2.5,e;f;g;h,"three\nfour"\n' * 5)
    assert preview["classes"] == {"one, two": 5, "three four": 5}


def test_spaces_and_then_a_tab_before_a_name():
    preview = parse("".join(f'{i}.5   {4 + i % 3}   {90 + i}.0\t"car no. {i}"\n' for i in range(9)))
    assert [column["kind"] for column in preview["columns"]] == ["number"] * 3 + ["unusable"]


@pytest.mark.parametrize(
    ("header", "rows", "target"),
    [
        ("a,v,k", ["1,2 3 4,0", "2,5 6 7,1"], "k"),
        ("a b k", ["1,5 2,5 0", "2,5 3,5 1"], "k"),
        ("a b,k,d", ["x y,0", "z w,1,5", "z w,1", "x y,0"], "k"),
    ],
)
def test_commas_beside_spaces(header, rows, target):
    preview = parse("\n".join([header, *rows * 5]))
    assert (preview["target"], preview["rows"]) == (target, 5 * len(rows))


def test_a_hash_sign_in_the_header_or_in_every_row():
    numbers = "".join(f"{i % 7}.5 {i % 3}.25\n" for i in range(12))
    assert parse("# width height\n" + numbers)["features"] == ["width"]
    assert parse("#," + PLAIN.replace("\n", "\n7,")[:-2])["features"] == HEADER[:3]
    assert parse("".join(f"#{'abc'[i % 3] * 6},{i}.5\n" for i in range(12)))["rows"] == 12


def test_rows_that_only_look_like_totals_stay():
    films = "".join(f"Film {i},{3 + i % 4},{20 + 7 * i}\n" for i in range(10))
    assert parse(f"title,stars,takings\n{films}Total Recall,9,260\n")["rows"] == 11


def test_what_is_skipped_or_assumed_is_told():
    text = "Penguins\n" + VARIANTS["thousands"].replace("3.5", "about 3", 1).replace("Gentoo", "NA", 2)
    preview = parse(text.replace("Gentoo", "Gentu", 1))
    assert (preview["rows"], preview["unlabelled_rows"], preview["filled"]) == (22, 2, {"größe": 1})
    for part in (
        "“Penguins”",
        "left out: 2",
        "misspelt: “Gentu”",
        "“about 3” in row 4",
        "“1,011” is read as 1011",
    ):
        assert part in " ".join(preview["notes"])


def test_columns_that_are_no_features():
    lines = [",PatientID,name,ward,day,Comments,weight,doors,blank,x,y"] + [
        f"{i + 1},{7000 + i * 7 % 60},P{i},A,2024-01-{i % 9 + 1:02},{'' if i % 5 else f'I saw {i % 2}'},"
        f"{50 + i} kg,{['2', '4', '5more'][i % 3]},,{i % 7},{i % 2}"
        for i in range(60)
    ]
    preview = parse("\n".join(lines))
    assert preview["features"] == ["weight", "doors", "x"]
    assert preview["ignored"] == {
        "column 1": "row numbers",
        "PatientID": "ids",
        "name": "ids or names",
        "ward": "constant",
        "day": "dates or times",
        "Comments": "free text",
        "blank": "empty",
    }
    assert preview["notes"] == [
        "weight: It is read as numbers, all in the unit “kg”.",
        "doors: It is read as a category, because “5more” is not a plain number.",
    ]


def test_a_counting_column_is_used_when_there_is_no_other():
    assert parse("x,y\n" + "".join(f"{i},{i * i}\n" for i in range(20)))["features"] == ["x"]


def test_few_whole_numbers_are_classes_unless_asked_otherwise():
    text = "x,x,grade\n" + "".join(f"{i}.5,{i % 4},{8 + i % 3}\n" for i in range(12))
    assert parse(text)["classes"] == {"8": 4, "9": 4, "10": 4}
    assert parse(text)["features"] == ["x", "x (2)"]
    assert parse(text, "GRADE", "regression")["target_range"]["mean"] == 9


def test_a_column_that_is_mostly_missing_stays_numbers():
    column = read("x,y\n" + "NA,1\n" * 50_000 + "1.5,2\n2.5,1\n" + "NA,2\n" * 50_000).fields[0].column
    assert (column.levels, np.nansum(column.values)) == ((), 4)


def test_the_shipped_penguins_file():
    preview = parse((shipped.FOLDER / "penguins.csv").read_bytes(), "species")
    assert (preview["rows"], preview["missing"]) == (344, 19)
    assert preview["classes"] == {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}


REFUSED = {
    "empty": (b"", "is empty"),
    "separators only": (",,\n,,\n", "only empty cells"),
    "header only": ("a,b\n", "0 rows"),
    "workbook": (b"PK\x03\x04\x14\x00", "workbook.*save the table as CSV"),
    "compressed": (gzip.compress((shipped.FOLDER / "penguins.csv").read_bytes(), mtime=0), "Unpack"),
    "JSON": ('{"a": [1, 2]}', "JSON.*not a table"),
    "binary": (bytes(range(256)) * 9, "not a table"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(40), "a picture"),
    "sparse ARFF": ("@attribute a real\n@attribute b real\n@data\n{0 1, 1 2}\n", "ARFF.*sparse"),
    "one column": (PLAIN.replace(",", ":"), "one column.*commas"),
    "one class": ("x,kind\n" + "1.5,a\n2.5,a\n" * 5, "only one class, “a”.*another column"),
    "open quote in the last cell": (PLAIN.replace("1566,", '1566,"'), "line 20 on.*quotation mark"),
    "mixed units": ("m,b\n" + "".join(f"{i} {'kg' if i % 2 else 'g'},{i % 2}\n" for i in range(20)), "units"),
    "long row": (PLAIN.replace(",937,", ",9,37,"), "Row 2 .*more than 4 cells"),
    "open quote": (PLAIN.replace(",937,", ',"937,'), "quotation mark"),
    "no features": ("a,b\n" + "x,1\nx,2\n" * 5, "“a” .constant"),
    "many rows": ("a,b\n" + "1,2\n" * (limits.MAX_ROWS + 1), "more than 200,000 rows"),
    "many columns": ("1," * 1001, "more than 1,000 columns"),
    "many cells": ("1," * 999 + "\n1,2" * 20_000, "more than 12,000,000 cells"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_cause(name):
    text, message = REFUSED[name]
    with pytest.raises(Refusal, match=message) as refusal:
        parse(text)
    assert refusal.value.status == (413 if name.startswith("many") else 422)


@pytest.mark.parametrize(
    ("target", "task", "message"),
    [
        ("knid", None, "Did you mean “kind”"),
        ("kind", "regression", "holds text"),
        ("mass", "classes", "24 diff"),
    ],
)
def test_a_choice_that_cannot_work(target, task, message):
    with pytest.raises(Refusal, match=message):
        parse(PLAIN, target, task)


def test_a_newer_stored_form_is_refused():
    file = io.BytesIO()
    np.savez(file, about=np.frombuffer(b'{"format": 2}', np.uint8))
    with pytest.raises(SettingError, match="newer"):
        Sheet.unpack(file.getvalue())


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.text("0129.,-e_ $%\x01na", max_size=6), max_size=6), st.sampled_from(".,"))
def test_a_column_at_once_equals_cell_by_cell(texts, mark):
    expected = [cells.number(text, mark) for text in texts]
    assert cells.numbers(texts, mark).tolist() == pytest.approx(expected, nan_ok=True)
    assert not any(map(math.isinf, expected))


CELL = st.sampled_from(
    ["1", "2", "3.5", "-4", "1,5", "a", "b", "", "NA", " ", '"', "1e99", "Total", "\0", "é"]
)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(st.lists(CELL, min_size=2, max_size=3), min_size=9, max_size=16), st.sampled_from(",;\t"))
def test_any_file_is_refused_or_gives_finite_data(rows, separator):
    try:
        sheet = read("\n".join(map(separator.join, rows)))
        preview = reading.preview(sheet, chosen := reading.choose(sheet))
    except Refusal:
        return
    data = chosen.table(sheet).dataset(Settings("upload", samples=None))
    assert data.train_x.shape == (preview["train_rows"], preview["inputs"])
    assert all(np.isfinite(part).all() for part in (data.train_x, data.train_y, data.test_x, data.test_y))
