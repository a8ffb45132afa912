import pytest

from datamind.datasets.profile.model import Numbers, ValueCount
from datamind.methods.outcome import Table
from datamind.reports.grids import column_overview, result_grid
from tests.reports.samples import column, dataset

PROFILE = dataset(columns=[column("built", is_year=True), column("zip", role="category")]).profile


def grid(columns, rows, total_rows=None):
    return result_grid(Table(columns=columns, rows=rows, total_rows=total_rows or len(rows)), PROFILE)


@pytest.mark.parametrize(
    ("name", "values", "texts"),
    [
        ("mean", [3700.662, 5076.016], ["3,701", "5,076"]),
        ("mean", [38.7913, 47.5, 9.0], ["38.8", "47.5", "9.0"]),
        ("share", [100.0, 99.6, 34.21], ["100.0", "99.6", "34.2"]),
        ("latitude", [40.7128, 40.7306], ["40.713", "40.731"]),
        ("r", [0.8712, -0.0561, 0.0], ["0.871", "-0.056", "0.000"]),
        ("rows", [152, 12000, None], ["152", "12,000", "–"]),
        ("rows", [152.0, 68.0], ["152", "68"]),
        ("period", [2007, 2008.0], ["2007", "2008"]),
        ("built", [1999.5, 2003.25], ["1999.5", "2003.2"]),
        ("Mean year", [2007.61, 2008.04], ["2007.61", "2008.04"]),
        ("Zip", [10001, 94110], ["10001", "94110"]),
        ("account", [2**53 + 1], ["9,007,199,254,740,993"]),
        ("active", [True, False], ["True", "False"]),
    ],
)
def test_a_column_is_rounded_for_reading(name, values, texts):
    assert [row[0] for row in grid([name], [[value] for value in values]).rows] == texts


def test_a_tiny_value_is_not_shown_as_zero():
    tiny, _ = grid(["p"], [[3.2e-9], [0.41]]).rows
    assert float(tiny[0]) == pytest.approx(3.2e-9)


def test_a_row_about_a_year_column_has_no_thousands_marks():
    assert grid(["column", "max"], [["built", 2009], ["price", 6300]]).rows == [["built", "2009"], ["price", "6,300"]]


def test_only_columns_of_numbers_are_right_aligned():
    assert grid(["name", "n", "flag", "empty"], [["a", 1, True, None]]).numeric == [False, True, False, False]


def test_a_cut_table_says_how_long_it_was():
    long = grid(["n"], [[i] for i in range(50)], total_rows=3400)
    assert (len(long.rows), long.note) == (20, "20 of 3,400 rows")
    assert grid(["n"], [[1]]).note == ""


def test_uneven_rows_fit_the_header():
    assert grid(["a", "b"], [["x"], [], ["x", "y", "z"]]).rows == [["x", "–"], ["–", "–"], ["x", "y"]]


def test_the_overview_of_a_wide_table_is_bounded_and_keeps_the_columns_in_use():
    overview = column_overview(dataset(columns=[column(f"c{i}") for i in range(2000)]).profile, used={"c1999"})
    assert [row[0] for row in overview.rows] == [*(f"c{i}" for i in range(59)), "c1999"]
    assert overview.note == "60 of 2,000 columns"


def test_the_overview_shows_values_except_those_that_may_name_a_person():
    top = [ValueCount(value=value, count=2) for value in "abcd"]
    years = Numbers(mean=2008, std=1, min=2007, q1=2007, median=2008, q3=2009, max=2009, skew=0, outliers=0)
    columns = [
        column("region", role="category", top_values=top),
        column("year", is_year=True, numbers=years),
        column("latitude", numbers=years.model_copy(update={"min": 40.68, "median": 40.71, "max": 40.74})),
        column("email", role="category", personal=True, top_values=top),
        column("comment", role="text", top_values=top),
    ]
    overview = column_overview(dataset(columns=columns).profile, used=set())
    assert [row[-1] for row in overview.rows] == ["a, b, c, …", "2007 to 2009", "40.68 to 40.74, median 40.71", "", ""]
