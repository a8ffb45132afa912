import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import polars as pl
import pytest

CSV = b"name,n\nAnn,1\nBo,2\n"
DATA = {"name": ["Ann", "Bo"], "n": [1, 2]}
RECORDS = [{"name": "Ann", "n": 1}, {"name": "Bo", "n": 2}]
ROWS = [["name", "n"], ["Ann", 1], ["Bo", 2]]


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def parquet(table):
    file = io.BytesIO()
    table.write_parquet(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        ROWS,
        DATA,
        {"count": 2, "tags": ["a", "b", "c"], "result": {"items": RECORDS}},
        [{"page": 1}, RECORDS],
        {"columns": ROWS[0], "index": [0, 1], "data": ROWS[1:]},
        {"name": {"0": "Ann", "1": "Bo"}, "n": {"0": 1, "1": 2}},
        {"latitude": 5, "hourly": DATA},
        {"schema": {"fields": [{"name": "name"}, {"name": "n"}, {"name": "unused"}]}, "data": RECORDS},
        {"meta": {"view": {"columns": [{"name": "name"}, {"name": "n"}]}}, "data": ROWS[1:]},
    ],
)
def test_json_layouts(read, document):
    result = read(json.dumps(document, indent=1))
    assert (result.data, result.warnings) == (DATA, "")


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(map(json.dumps, RECORDS)),
        "\n\n".join(json.dumps(record, indent=1) for record in RECORDS),
        "\n".join(map(json.dumps, ROWS)),
        '// staff\n[{"name": "Ann", "n": 1}, /* new */ {"name": "Bo", "n": 2,},]',
        json.dumps(RECORDS).encode("utf-16"),
    ],
)
def test_json_as_it_is_saved(read, content):
    assert read(content).data == DATA


def test_a_header_in_brackets_is_not_json(read):
    assert read("[id],[name]\n1,Ann\n").data == {"[id]": [1], "[name]": ["Ann"]}


def test_records_under_their_own_keys_keep_them(read):
    assert read(json.dumps({"u1": RECORDS[0], "u2": RECORDS[1]})).data == {"key": ["u1", "u2"], **DATA}


def test_nested_objects_become_columns_and_lists_stay_json(read):
    records = [{"home": None, "tags": []}, {"home": {"city": "Oslo", "at": {"lat": 59.911}}, "tags": ["é", 1]}]
    assert read(json.dumps(records)).data == {
        "tags": ["[]", '["é", 1]'],
        "home.city": [None, "Oslo"],
        "home.at.lat": [None, 59.911],
    }


def test_a_stored_fraction_is_never_taken_for_thousands(read):
    result = read(json.dumps([{"a": 1.234, "b": "2,5"}, {"a": 2.345, "b": "1,5"}]), decimal=",")
    assert (result.data, result.warnings) == ({"a": [1.234, 2.345], "b": [2.5, 1.5]}, "")


def test_several_lists_of_records_are_a_warning_and_a_choice(read):
    content = json.dumps({"staff": RECORDS, "data": {"pets": [{"legs": 4}] * 3}})
    assert "--json-key for 'staff'" in read(content).warnings
    assert read(content, json_key="staff").data == DATA
    assert read(content, json_key="data.pets").data == {"legs": [4, 4, 4]}


def test_a_repeated_json_key_is_a_warning(read):
    assert "repeats a key" in read('[{"a": 1, "a": 2}]').warnings


def test_a_workbook_s_cells_keep_their_meaning(read, workbook):
    rows = [["Report"], [], ["code", "day", "at", "ok", "share", "n"]]
    rows += [["007", date(2024, 1, 31), datetime(2024, 1, 31, 18, 30), True, 1.234, 12]] * 2
    result = read(workbook({"Data": [[None, *row] for row in rows]}))
    assert (result.table.columns, list(result.table.row(0)), result.warnings) == (rows[2], rows[3], "")


def test_the_sheet_is_named_and_can_be_chosen(read, workbook):
    content = workbook({"Start": [["About this file"], ["Made in May"]], "Staff": ROWS, "Pets": [["legs"], [4]]})
    result = read(content)
    assert result.data == DATA
    assert "Read the sheet 'Staff'. Use --sheet for 'Start', 'Pets'." in result.notes
    assert read(content, sheet="pets").data == read(content, sheet="3").data == {"legs": [4]}


def test_passing_over_another_table_is_warned_of(read, workbook):
    content = workbook({"North": ROWS, "South": ROWS})
    assert read(content).warnings == "Read the sheet 'North'. Use --sheet for 'South'."
    assert not read(content, sheet="North").warnings


def test_merged_cells_fill_the_rows_they_span(read, workbook):
    rows = [["team", "n"], [None, 1], [None, 2], ["blue", 4]]
    content = workbook({"S": rows}, lambda book: book.worksheets()[0].merge_range("A2:A3", "red"))
    assert read(content).data["team"] == ["red", "red", "blue"]


def test_error_cells_are_missing_with_a_note(read, workbook):
    content = workbook({"S": ROWS}, lambda book: book.worksheets()[0].write_formula("B2", "=1/0", None, "#DIV/0!"))
    result = read(content)
    assert result.data["n"] == [None, 2]
    assert "#DIV/0!" in result.notes


def test_parquet_types_are_narrowed_and_its_text_stays_text(read):
    table = pl.DataFrame(
        {
            "small": pl.Series([1, 2], dtype=pl.Int8),
            "single": pl.Series([0.1, float("nan")], dtype=pl.Float32),
            "money": [Decimal("1.50"), None],
            "label": pl.Series(["12", "NA"], dtype=pl.Categorical),
            "day": ["2024-01-31", None],
            "at": [datetime(2024, 1, 31, 18, tzinfo=UTC), None],
            "took": [timedelta(minutes=2), None],
            "home": [{"city": "Oslo"}, None],
            "tags": [[1, 2], None],
            "nothing": [None, None],
        }
    )
    result = read(parquet(table))
    assert result.table.rows() == [
        (1, 0.1, 1.5, "12", date(2024, 1, 31), datetime(2024, 1, 31, 18), 120.0, "Oslo", "[1, 2]", None),
        (2, None, None, "NA", None, None, None, None, None, None),
    ]
    assert result.warnings == ""


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a/b": data})])
def test_every_format_can_be_packed(read, workbook, pack):
    for content in (CSV, json.dumps(RECORDS).encode(), workbook({"S": ROWS}), parquet(pl.DataFrame(DATA))):
        assert read(pack(content)).data == DATA


def test_a_compressed_tar_archive(read):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        entry = tarfile.TarInfo("../data.csv")
        entry.size = len(CSV)
        archive.addfile(entry, io.BytesIO(CSV))
    assert read(file.getvalue()).data == DATA


def test_an_archive_s_largest_table_is_taken_unless_another_is_named(read):
    content = zipped({"README.md": "words " * 99, "__MACOSX/._a.csv": "x" * 99, "a.csv": CSV, "x/b.csv": "k\n1\n"})
    result = read(content)
    assert result.data == DATA
    assert "--member for 'x/b.csv'." in result.warnings
    assert read(content, member="b.csv").data == {"k": [1]}
