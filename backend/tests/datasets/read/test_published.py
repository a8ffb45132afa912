"""Layouts and spellings that statistics offices and accounting systems publish."""

import json
from datetime import date, datetime

import pytest

from datamind.errors import UnreadableData

SPENDING = "Body,Date,Type,Supplier,Number,Amount\n" + "".join(
    f"Trust,{13 + n}/04/2015,Drugs,Firm {n},{7000 + n},100.50\n" for n in range(8)
)
SERIES = "".join(f"{1990 + n},{n}.5\n" for n in range(30))
PROVINCES = 'Place,Spring,Autumn\nNorth,"1,200",30\nSouth,"2,500",41\nEast,"3,100",17\nWest,900,28\n'


def test_padding_past_the_column_limit_is_left_out(read, small_blocks):
    result = read("a,b" + "," * 6000 + "\n" + "".join(f"{n},x" + "," * 6000 + "\n" for n in range(14)))
    assert (result.data, result.warnings) == ({"a": list(range(14)), "b": ["x"] * 14}, "")


def test_a_blank_cell_far_to_the_right_does_not_widen_a_sheet(read, workbook):
    content = workbook({"Data": [["a", "b"], [1, 2], [3, 5]]}, lambda book: book.worksheets()[0].write(0, 16000, " "))
    assert read(content).data == {"a": [1, 3], "b": [2, 5]}


def test_a_title_with_commas_is_not_the_header(read):
    top = "Lakeside, Mean Temperature, January\nUnits: Celsius\nBase period: 1901-2000\nYear,Value,Anomaly\n"
    assert read(top + "1990,3.5,0.2\n1991,2.5,-0.8\n1992,3.1,0.1\n").data["Value"] == [3.5, 2.5, 3.1]


def test_the_details_above_a_series_are_not_observations(read):
    result = read("Title,Inflation\nCode,X7\nPrefix,\nUnit,%\nReleased,15-02-2023\nRemarks,\n" + SERIES)
    assert result.data["Inflation"] == [n + 0.5 for n in range(30)]
    assert "rows 2 to 6" in result.notes


def test_a_commented_header_may_be_followed_by_an_empty_comment(read):
    result = read("# Daily means\n#\n# STN,DAY,TG\n#\n260,20000101,61\n260,20000102,73\n")
    assert (result.data["TG"], result.warnings) == ([61, 73], "")


@pytest.mark.parametrize("ending", [",,,,,9999.00\n", ",,,,Total,804.00\n,,,,,\n,,,,Check,0.00\n"])
def test_a_total_is_left_out_though_it_is_stale_or_not_last(read, ending):
    result = read(SPENDING + ending)
    assert result.data["Amount"] == [100.5] * 8
    assert "Left out the totals" in result.notes


def test_a_last_row_with_only_its_serial_number_is_no_total(read):
    content = "n,trade,a,b,c\n" + "".join(f"{n},Trade {n},5,6,7\n" for n in range(9)) + "10,,,,\n"
    assert read(content).data["n"][-1] == 10


def test_an_ordinary_amount_without_its_details_stays(read):
    assert read(SPENDING + ",,,,,70.25\n").data["Amount"][-1] == 70.25


@pytest.mark.parametrize(
    "ending", ["______\nAs of 1 March\n", "\nFootnotes:\n1,Counts are taken from the census\n2,Spring is 1 April\n"]
)
def test_rules_and_numbered_footnotes_end_a_table(read, ending):
    result = read(PROVINCES + ending)
    assert (result.data["Spring"], result.warnings) == ([1200, 2500, 3100, 900], "")


def test_a_summary_among_dated_rows_is_named(read):
    result = read("Week,Share\nArea (ha),5200\n" + "".join(f"2024-03-{10 + n},{n}\n" for n in range(9)))
    assert "Kept row 2 ('Area (ha)'), with a label where the others have a date" in result.warnings


def test_columns_aligned_with_spaces_are_not_passed_over_in_silence(read):
    content = "Lakeside\nyear   mm\n1990   12\n1991   15\n"
    assert "--separator space" in read(content).warnings
    assert read(content, separator="space").data == {"year": [1990, 1991], "mm": [12, 15]}


@pytest.mark.parametrize("sign", ["Â£", "\ufffd", "œ", "?"])
def test_a_garbled_currency_sign_is_removed(read_column, sign):
    values, result = read_column([f"{sign}1,200.50", f"-{sign}30.00", f"{sign}7.25"])
    assert values == [1200.5, -30, 7.25]
    assert f"the sign {sign!r} removed" in result.notes


def test_points_beside_whole_numbers_between_semicolons_are_thousands(read):
    content = "town;people\nA;850\nB;12.345\nC;1.207\nD;33.018\n"
    result = read(content)
    assert result.data["people"] == [850, 12345, 1207, 33018]
    assert "--decimal '.'" in result.warnings
    assert read(content, decimal=".").data["people"][1] == 12.345


def test_pounds_make_an_ambiguous_date_day_first(read):
    result = read("paid,amount\n01/04/2015,£5.00\n01/04/2015,£7.50\n")
    assert result.data["paid"] == [date(2015, 4, 1)] * 2
    assert "--no-dayfirst" in result.warnings


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("2020013114", datetime(2020, 1, 31, 14)),
        ("202001311430", datetime(2020, 1, 31, 14, 30)),
        ("20200131143005", datetime(2020, 1, 31, 14, 30, 5)),
        ("20200131T143005Z", datetime(2020, 1, 31, 14, 30, 5)),
        ("2020-01-31 14:30:00 EST", datetime(2020, 1, 31, 14, 30)),
        ("Fri Jan 31 14:30:00 PST 2020", datetime(2020, 1, 31, 14, 30)),
        ("2020年1月31日(金) 14時30分", datetime(2020, 1, 31, 14, 30)),
        ("31.1.20", date(2020, 1, 31)),
    ],
)
def test_spellings_of_a_date(read_column, cell, value):
    assert read_column([cell, cell], name="date")[0] == [value, value]


@pytest.mark.parametrize(("cell", "value"), [("2020013114", 2020013114), ("3.1.20", "3.1.20")])
def test_an_id_or_a_version_is_not_a_date(read_column, cell, value):
    assert read_column([cell, cell], name="release")[0] == [value, value]


def test_serial_numbers_under_the_name_of_an_event_are_doubted(read_column):
    assert "shipped_at=date" in read_column(["45352.25", "45353.5"], name="shipped_at")[1].warnings


def test_json_lists_of_like_records_are_one_table(read):
    content = json.dumps({place: [{"n": 1}, {"n": 2}] for place in ("Chad", "Mali", "Peru")})
    assert read(content).data == {"key": ["Chad", "Chad", "Mali", "Mali", "Peru", "Peru"], "n": [1, 2] * 3}


def test_a_json_lookup_has_a_row_for_each_key(read):
    assert read(json.dumps({f"k{n}": n for n in range(40)})).data["value"] == list(range(40))


def test_json_keeps_the_order_of_its_keys_and_loses_nul(read):
    result = read(json.dumps([{"a": 1, "c": "x\0"}, {"a": 2, "b": 3, "c": "y"}]))
    assert list(result.data.items()) == [("a", [1, 2]), ("b", [None, 3]), ("c", ["x", "y"])]


def test_a_sheet_that_spans_too_many_cells_is_refused(read, workbook, monkeypatch):
    monkeypatch.setattr("datamind.datasets.read.limits.MAX_SHEET_CELLS", 3)
    with pytest.raises(UnreadableData, match="spans more than 3 cells"):
        read(workbook({"Data": [["a", "b"], [1, 2]]}))
