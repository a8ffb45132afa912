import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
hundredths = st.integers(-(10**6), 10**6).map(lambda value: value / 100)
columns = st.lists(st.none() | hundredths, min_size=1) | st.lists(st.none() | st.integers(-30, 30), min_size=1)


@seeded
@given(cells=columns.filter(lambda cells: any(cell is not None for cell in cells)))
def test_statistics_match_pandas_and_scipy(profile, cells):
    column = profile({"x": cells}).column("x")
    expected = pd.Series(cells, dtype=float).dropna()
    numbers = column.numbers
    q1, median, q3 = expected.quantile([0.25, 0.5, 0.75])

    assert (column.nulls, column.distinct) == (cells.count(None), expected.nunique())
    assert (numbers.min, numbers.max) == (expected.min(), expected.max())
    assert [numbers.mean, numbers.q1, numbers.median, numbers.q3] == pytest.approx(
        [expected.mean(), q1, median, q3], abs=1e-9
    )
    assert numbers.std == (pytest.approx(expected.std(), abs=1e-9) if len(expected) > 1 else None)
    has_skew = len(expected) > 2 and expected.nunique() > 1
    assert numbers.skew == (pytest.approx(stats.skew(expected, bias=False), abs=1e-6) if has_skew else None)
    assert numbers.outliers == (~expected.between(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))).sum()


@seeded
@given(cells=columns.filter(lambda cells: len(set(cells) - {None, 0, 1}) > 1))
def test_histogram_matches_numpy(profile, cells):
    histogram = profile({"amount": cells}).column("amount").histogram
    filled = [cell for cell in cells if cell is not None]
    assert histogram.counts == np.histogram(filled, histogram.edges)[0].tolist()
    assert sum(histogram.counts) == len(filled)


@seeded
@given(rows=st.lists(st.tuples(st.floats(), st.floats(), st.integers(-(2**63), 2**63 - 1)), min_size=1))
def test_any_number_gives_a_finite_profile(profile, rows):
    table = pl.DataFrame(rows, schema={"a": pl.Float64, "amount": pl.Float64, "total": pl.Int64}, orient="row")
    result = profile(table)
    assert result.column("a").nulls == table["a"].is_nan().sum()
    assert result.column("a").infinite == table["a"].is_infinite().sum()
    assert result.column("total").distinct == table["total"].n_unique()


def test_infinities_are_counted_and_left_out(profile):
    result = profile({"ratio": [1.0, 2.0, 6.0, np.inf, -np.inf, np.nan]})
    column = result.column("ratio")
    assert (column.nulls, column.infinite, column.numbers.mean, column.numbers.max) == (1, 2, 3, 6)
    assert [row["ratio"] for row in result.sample] == [1, 2, 6, "inf", "-inf", None]
    assert [alert.count for alert in result.alerts if alert.kind == "infinite"] == [2]


def test_the_largest_floats_do_not_overflow(profile):
    largest = sys.float_info.max
    numbers = profile({"x": [-largest, largest, largest, largest]}).column("x").numbers
    assert numbers.mean == pytest.approx(largest / 2)
    assert numbers.skew == pytest.approx(-2)


def test_a_large_offset_keeps_the_spread(profile):
    assert profile({"x": [1e12 + 1.5, 1e12 + 2.5, 1e12 + 3.5]}).column("x").numbers.std == pytest.approx(1)


def test_small_whole_numbers_get_a_bar_each(profile):
    histogram = profile({"rating": [1, 2, 2, 3, 5]}).column("rating").histogram
    assert (histogram.edges, histogram.counts) == ([0.5, 1.5, 2.5, 3.5, 4.5, 5.5], [1, 2, 1, 0, 1])
