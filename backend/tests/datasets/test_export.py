import csv
import zipfile
from datetime import date, datetime, time

import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from datamind.datasets.export import export_table, rows, workbook
from datamind.errors import InvalidSetting, StorageError

FORMULAS = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1", '=HYPERLINK("x","y")']
HARMLESS = ["-5.5", "-", "a=b", "Zürich 東京", 'say "a,b"\nthen', "007", "{=1}", "http://a.b", "<r><t>x</t></r>"]


@pytest.fixture
def export(tmp_path):
    def run(columns, name):
        pl.DataFrame(columns).write_parquet(tmp_path / "stored [1].parquet")
        export_table(tmp_path / "stored [1].parquet", tmp_path / "out" / name)
        return tmp_path / "out" / name

    return run


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def sheet_rows(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def test_in_a_csv_file_only_what_looks_like_a_formula_gets_an_apostrophe(export):
    texts = [*FORMULAS, *HARMLESS]
    header, *lines = csv_rows(export({"=name": texts, "^n$": [-1] * len(texts)}, "t.csv"))
    assert header == ["'=name", "^n$"]
    assert lines == [[text, "-1"] for text in [*(f"'{text}" for text in FORMULAS), *HARMLESS]]


def test_a_csv_file_has_the_mark_and_the_dates_that_excel_reads(export):
    columns = {"é": [datetime(2020, 1, 2, 3, 4)], "day": [date(2020, 1, 2)], "time": [time(3, 4, 5, 500_000)]}
    expected = "é,day,time\r\n2020-01-02 03:04:00,2020-01-02,03:04:05.500\r\n"
    assert export(columns, "t.CSV").read_bytes() == expected.encode("utf-8-sig")


def test_no_row_is_lost_between_batches_or_for_being_empty(export, monkeypatch):
    monkeypatch.setattr(rows, "BATCH_CELLS", 2)
    assert csv_rows(export({"n": [1, None, 3, 4, None]}, "t.csv")) == [["n"], ["1"], [""], ["3"], ["4"], [""]]
    assert sheet_rows(export({"n": [1, None, 3, 4, 5]}, "t.xlsx")) == [["n"], [1], [""], [3], [4], [5]]


def test_in_a_workbook_all_text_stays_as_it_is(export):
    texts = [text for text in (*FORMULAS, *HARMLESS) if "\r" not in text]
    path = export({"=name": texts}, "t.xlsx")
    assert sheet_rows(path) == [[text] for text in ["=name", *texts]]
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert b"<hyperlink" not in sheet


def test_a_workbook_keeps_types_and_writes_as_text_what_excel_would_spoil(export):
    columns = {
        "^n$": [-7, 2**53 + 1],
        "x": [0.1, float("inf")],
        "day": [date(2020, 1, 2), date(1850, 1, 2)],
        "moment": [datetime(2020, 1, 2, 3, 4, 5), None],
        "time": [time(3, 4), None],
        "flag": [True, False],
    }
    assert sheet_rows(export(columns, "t.xlsx"))[1:] == [
        [-7, 0.1, date(2020, 1, 2), datetime(2020, 1, 2, 3, 4, 5), time(3, 4), True],
        ["9007199254740993", "inf", "1850-01-02", "", "", False],
    ]


@pytest.mark.parametrize(("texts", "message"), [(["a"] * 4, "has 4 rows"), (["a", "b" * 40_000], "Row 2 of 'x'")])
def test_what_does_not_fit_a_sheet_is_refused_and_leaves_no_file(export, monkeypatch, tmp_path, texts, message):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    with pytest.raises(InvalidSetting, match=f"{message}.* Write a .csv or .parquet file"):
        export({"x": texts}, "t.xlsx")
    assert list((tmp_path / "out").iterdir()) == []


def test_a_place_that_cannot_be_written_is_named(export, tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(StorageError, match=r"Cannot write .*t\.csv"):
        export({"n": [1]}, "t.csv")
