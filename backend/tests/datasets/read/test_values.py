from datetime import date, datetime, time
from pathlib import Path

import polars as pl
import pytest


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "-2", "+3"], [1, -2, 3]),
        (["1", "2.5", "1e3", ".5"], [1.0, 2.5, 1000.0, 0.5]),
        (["0.125", "3.142"], [0.125, 3.142]),
        (["1,234", "12", "1,234,567"], [1234, 12, 1234567]),
        (["1.234,5", "-0,25"], [1234.5, -0.25]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["1\u00a0234,5", "7"], [1234.5, 7.0]),
        (["1'234.50", "7"], [1234.5, 7.0]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["$1,200.50", "-$3", "$-4", "($5.25)", " $ -  "], [1200.5, -3.0, -4.0, -5.25, 0.0]),
        (["12,50 €", "1.000,00 €"], [12.5, 1000.0]),
        (["USD 5", "USD 7"], [5, 7]),
        (["45%", "-2.5 %"], [45.0, -2.5]),
        (["12 kg", "7kg"], [12, 7]),
        (["−7.5", "3.5-", "１２"], [-7.5, -3.5, 12.0]),
        (["1.25", "3,5"], [1.25, 3.5]),
        (["1", "NA", "-", "?", "#DIV/0!", "..", " ", "NaN"], [1, None, None, None, None, None, None, None]),
        (["TRUE", "false", "NA"], [True, False, None]),
    ],
)
def test_numbers_and_truth_values(read_column, cells, values):
    found, result = read_column(cells)
    assert (found, type(found[0]), result.warnings) == (values, type(values[0]), "")


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "120"],
        ["+4915112345678", "+4915187654321"],
        ["12345678901234567890123", "1"],
        ["1.2.3", "1.10.12"],
        ["10.0.0.1", "192.168.1.1"],
        ["yes", "no"],
        ["None", "Some", "-", " padded "],
        ["$0 - $24,999", "$150,000+"],
        ["18-29", "30-44"],
        ["2011-12", "2012-13"],
        ["1,2,3", "4,5"],
        ["Na", "Mg"],
        ["1e5", "2f3", "a07"],
        ["10²", "10³"],
        ["555-0100", "555-0199"],
    ],
)
def test_text_stays_as_written(read_column, cells):
    assert read_column(cells)[0] == cells


def test_one_odd_value_keeps_the_column_as_text_and_names_the_flag(read_column):
    cells = ["1", "2", "about 3", "4"]
    values, result = read_column(cells)
    assert values == cells
    assert "'about 3'" in result.warnings
    assert "--column-type 'x=number'" in result.warnings

    values, result = read_column(cells, column_type=("x=number",))
    assert values == [1.0, 2.0, None, 4.0]
    assert "1 value ('about 3')" in result.warnings


def test_different_currencies_are_not_added_up(read_column):
    values, result = read_column(["$5", "€7"])
    assert values == ["$5", "€7"]
    assert "units differ" in result.warnings


def test_infinity_is_missing_with_a_warning(read_column):
    values, result = read_column(["1.5", "inf"])
    assert values == [1.5, None]
    assert "infinite" in result.warnings


def test_an_ambiguous_mark_is_settled_by_another_column_or_the_flag(read):
    alone = "a;b\nx;1.234\ny;12.500\n"
    assert read(alone).data["b"] == [1.234, 12.5]
    assert "--decimal" in read(alone).warnings
    for result in (read(alone, decimal=","), read("a;b\n0,5;1.234\n1,5;12.500\n")):
        assert (result.data["b"], result.warnings) == ([1234, 12500], "")


def test_a_list_of_numbers_does_not_turn_fractions_into_thousands(read):
    assert read('picks,score\n"1,2",1.234\n"3,4",2.718\n').data["score"] == [1.234, 2.718]


def test_na_is_namibia_among_codes_and_missing_elsewhere(read):
    content = "country,sex,n\nNA,male,1\nZA,NA,NA\nBW,female,3\n"
    assert read(content).data == {"country": ["NA", "ZA", "BW"], "sex": ["male", None, "female"], "n": [1, None, 3]}
    assert read(content, missing=("NA",)).data["country"][0] is None
    assert read(content, not_missing=("NA",)).data["sex"][1] == "NA"


def test_a_sentinel_is_missing_only_when_the_user_says_so(read_column):
    assert read_column(["1", "-999"])[0] == [1, -999]
    assert read_column(["1", "-999"], missing=("-999",))[0] == [1, None]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-03-05"],
        ["2024/1/31", "2024/3/5"],
        ["31/01/2024", "05/03/2024"],
        ["1/31/24", "3/5/24"],
        ["31.01.2024", "5.3.2024"],
        ["31-Jan-24", "05-MAR-24"],
        ["31JAN2024", "05MAR2024"],
        ["January 31st, 2024", "Tue, Mar 5, 2024"],
        ["31 de enero de 2024", "5. März 2024"],
        ["2024年1月31日", "2024年3月5日"],
        ["2024-01-31", "5 March 2024"],
        ["20240131", "20240305"],
    ],
)
def test_dates(read_column, cells):
    values, result = read_column(cells, name="order_date")
    assert (values, result.warnings) == ([date(2024, 1, 31), date(2024, 3, 5)], "")


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31 18:30:00", "2024-03-05 00:00:00"],
        ["2024-01-31T18:30:00.000Z", "2024-03-05T00:00:00Z"],
        ["2024-01-31 18:30", "2024-03-05"],
        ["1/31/2024 6:30 PM", "3/5/2024 12:00 AM"],
        ["2024-01-31T18:30:00+01:00", "2024-03-05T00:00:00+01:00"],
        ["2024-01-31T19:30:00+01:00", "2024-03-04T19:00:00-0500"],
        ["Wed Jan 31 18:30:00 +0000 2024", "Tue Mar 05 00:00:00 +0000 2024"],
    ],
)
def test_dates_with_times(read_column, cells):
    assert read_column(cells)[0] == [datetime(2024, 1, 31, 18, 30), datetime(2024, 3, 5)]


@pytest.mark.parametrize("cells", [["18:30", "0:05"], ["6:30 pm", "12:05 AM"], ["18.30.00", "00.05.00"]])
def test_times_of_day(read_column, cells):
    assert read_column(cells, name="Time")[0] == [time(18, 30), time(0, 5)]


def test_ambiguous_dates_warn_until_the_flag_or_another_column_settles_them(read, read_column):
    cells = ["01/02/2024", "11/12/2024"]
    values, result = read_column(cells)
    assert values[0] == date(2024, 1, 2)
    assert "--dayfirst" in result.warnings
    values, result = read_column(cells, dayfirst=True)
    assert (values[0], result.warnings) == (date(2024, 2, 1), "")
    result = read("a,b\n01/02/2024,25/02/2024\n")
    assert (result.data["a"], result.warnings) == ([date(2024, 2, 1)], "")


def test_the_likelier_order_is_taken(read_column):
    monthly = [f"01/{month:02}/2024" for month in range(1, 13)]
    assert read_column(monthly)[0][-1] == date(2024, 12, 1)
    values, result = read_column(["24-03-01", "24-03-15", "24-03-30"])
    assert values[0] == date(2024, 3, 1)
    assert "--no-yearfirst" in result.warnings


def test_an_impossible_date_is_named_not_dropped(read_column):
    values, result = read_column(["2024-01-31", "2024-02-30", "2024-03-01", "2024-03-02"])
    assert values[1] == "2024-02-30"
    assert "'2024-02-30'" in result.warnings


@pytest.mark.parametrize("cell", ["45322", "1706659200", "1706659200000"])
def test_counted_dates_stay_numbers_until_asked(read_column, cell):
    values, result = read_column([cell], name="date")
    assert values == [int(cell)]
    assert "--column-type 'date=date'" in result.warnings
    assert read_column([cell], name="date", column_type=("date=date",))[0] == [date(2024, 1, 31)]


@pytest.mark.parametrize(
    ("wanted", "cell", "value"),
    [
        ("text", "12", "12"),
        ("integer", "007", 7),
        ("number", "12", 12.0),
        ("boolean", "yes", True),
        ("date", "2024-03", date(2024, 3, 1)),
        ("datetime", "2024-03-05", datetime(2024, 3, 5)),
        ("time", "18.30", time(18, 30)),
    ],
)
def test_a_type_can_be_given(read_column, wanted, cell, value):
    (found,), _ = read_column([cell], column_type=(f"x={wanted}",))
    assert (found, type(found)) == (value, type(value))


def test_the_example_table(read):
    table = read((Path(__file__).parents[4] / "examples/penguins.csv").read_bytes()).table
    assert (table.shape, table["sex"].null_count(), table["body_mass_g"].dtype) == ((344, 8), 11, pl.Int64)


def test_the_end_of_a_day_is_the_start_of_the_next(read_column):
    assert read_column(["31/01/2024 24:00"])[0] == [datetime(2024, 2, 1)]


def test_codes_written_as_formulas_are_text(read):
    assert read('n,zip\n1,="00123"\n2,="04567"\n').data["zip"] == ["00123", "04567"]


def test_coordinates_keep_their_point_among_decimal_commas(read):
    assert read("lat;depth\n48.123;1,5\n47.001;2,5\n").data == {"lat": [48.123, 47.001], "depth": [1.5, 2.5]}
