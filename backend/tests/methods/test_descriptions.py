from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from datamind import methods


def test_a_summary_matches_pandas(penguins):
    facts = methods.summary(penguins, "body_mass_g").outcome.facts
    mass = penguins["body_mass_g"]
    expected = {name: mass.agg(name) for name in ("mean", "median", "std", "min", "max", "sum", "count", "kurtosis")}
    expected |= {"skewness": mass.skew(), "iqr": 1200, "range": 3600, "missing": 2}
    assert {name: facts[name] for name in expected} == pytest.approx(expected)


def test_a_summary_names_the_shape(random):
    def sentence(values):
        return methods.summary(pd.DataFrame({"a": values}), "a").outcome.sentence

    assert "roughly symmetric" in sentence(random.normal(size=500))
    assert "roughly symmetric" in sentence(random.uniform(size=500))
    assert "strongly skewed to the left" in sentence(-random.lognormal(size=500))
    assert "two peaks" in sentence(random.normal(size=500) + np.repeat([0, 5], 250))


@pytest.mark.parametrize(
    "column",
    [
        [1, 0, np.inf, 1, np.nan],
        [True, False, None, True, None],
        pd.array([True, False, None, True, None], dtype="boolean"),
        pd.array([1, 0, None, 1, None], dtype="int64[pyarrow]"),
        pd.Categorical([1, 0, None, 1, None]),
        [Decimal(1), Decimal(0), None, Decimal(1), None],
    ],
)
def test_every_way_to_store_numbers_gives_the_same_mean(column):
    outcome = methods.aggregate(pd.DataFrame({"a": column}), "mean", "a").outcome
    assert outcome.facts["value"] == pytest.approx(2 / 3)
    assert [caveat.kind for caveat in outcome.caveats] == ["missing_data"]


def test_counts_say_when_values_tie():
    outcome = methods.counts(pd.DataFrame({"pet": ["cat", "dog", "cat", "dog", "fish", None]}), "pet").outcome
    assert "cat and dog tie for most common, with 2 rows (40%) each" in outcome.sentence
    assert (outcome.facts["least_common"], outcome.facts["missing"]) == ("fish", 1)


@pytest.mark.parametrize("statistic", ["count", "distinct", "sum", "mean", "median", "min", "max", "std", "variance"])
def test_aggregates_match_pandas(penguins, statistic):
    penguins = penguins.sample(frac=1, random_state=0)
    function = statistic.replace("distinct", "nunique").replace("variance", "var")
    expected = penguins.groupby("island")["body_mass_g"].agg(function)
    facts = methods.aggregate(penguins, statistic, "body_mass_g", by="island", order="lowest").outcome.facts
    assert (facts["group"], facts["value"]) == (expected.idxmin(), pytest.approx(expected.min()))
    single = methods.aggregate(penguins, statistic, "body_mass_g")
    assert single.outcome.facts["value"] == pytest.approx(penguins["body_mass_g"].agg(function))
    assert single.draw is None


def test_a_group_without_values_is_not_the_lowest_total():
    df = pd.DataFrame({"shop": ["north", "south", "east", "west"], "sales": [5, None, 9, 5]})
    outcome = methods.aggregate(df, "sum", "sales", by="shop", order="lowest").outcome
    assert outcome.headline == "North and west tie for the lowest total sales"


def test_the_latest_date():
    df = pd.DataFrame({"day": pd.to_datetime(["2024-03-01", None, "2023-01-05"])})
    assert methods.aggregate(df, "max", "day").outcome.facts["value"] == "2024-03-01"


def test_outliers_by_either_rule(random):
    df = pd.DataFrame({"a": [*range(1, 10), 100], "b": [-50, *range(8), 60]})
    facts = methods.outliers(df, ["a", "b"]).outcome.facts
    assert (facts["count"], facts["rows_affected"], facts["count[a]"], facts["upper_bound[a]"]) == (3, 2, 1, 14.5)
    heavy = random.standard_t(3, 1000)
    facts = methods.outliers(pd.DataFrame({"a": heavy}), "a", rule="zscore", threshold=2.5).outcome.facts
    assert facts["count"] == (abs(stats.zscore(heavy)) > 2.5).sum() > 0


def test_missing_values_and_whether_they_coincide(penguins):
    facts = methods.missing_values(penguins).outcome.facts
    assert (facts["count"], facts["rows_affected"], facts["missing[sex]"], facts["gaps_coincide"]) == (19, 11, 11, True)
    assert (facts["most_missing_column"], facts["complete_rows"], facts["missing[year]"]) == ("sex", 333, 0)
    apart = methods.missing_values(pd.DataFrame({"a": [None, 1], "b": [1, None]}))
    assert apart.outcome.facts["gaps_coincide"] is False
    assert methods.missing_values(penguins, ["species", "year"]).draw is None


def test_duplicates_match_pandas(random):
    df = pd.DataFrame({name: random.choice([1.0, 2.0, 3.0, np.nan], 200) for name in "abc"})
    df["text"] = random.choice(np.array(["x", "y", None]), 200)
    assert methods.duplicates(df).outcome.facts["count"] == df.duplicated().sum()
    assert methods.duplicates(pd.DataFrame({"tags": [[1], [1], [2]]})).outcome.facts["count"] == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda df: methods.summary(df, "body_mass"), "nearest names are: 'body_mass_g'"),
        (lambda df: methods.summary(df, "species"), "holds text such as 'Adelie'"),
        (lambda df: methods.counts(df[:0], "species"), "no rows"),
        (lambda df: methods.summary(df.assign(a=np.inf), "a"), "no usable values"),
        (lambda df: methods.aggregate(df, "average", "year"), "Choose one of: count"),
        (lambda df: methods.aggregate(df, "mean"), "needs a column"),
        (lambda df: methods.compare_groups(df[:50], "body_mass_g", "species"), "has 1 group"),
        (lambda df: methods.compare_groups(df, "island", "species"), "use association"),
        (lambda df: methods.correlation(df.assign(a=3), "a", "year"), "is 3 in every usable row"),
        (lambda df: methods.correlation(df, "year", "year"), "given twice"),
        (lambda df: methods.association(df[:50], "species", "sex"), "has 1 value"),
        (lambda df: methods.trend(df, "bill_depth_mm"), "neither dates nor years"),
        (lambda df: methods.trend(df[df.year < 2009], "year"), "only 2 usable years"),
        (lambda df: methods.outliers(df, "year", threshold=-1), "above zero"),
    ],
)
def test_bad_input_gets_a_plain_message(penguins, call, message):
    with pytest.raises(ValueError, match=message):
        call(penguins)


def test_months_are_listed_in_their_order_and_bands_in_words():
    df = pd.DataFrame({"month": ["March", "January", None, "April"], "age": [18, 30, 41, 60]})
    by_month = methods.describe(df, "age", "sum", by="month").outcome.sentence
    assert by_month == "The total age is 30 for January, 18 for March and 60 for April."
    by_band = methods.describe(df.assign(band=pd.qcut(df.age, 2)), "age", "sum", by="band").outcome.sentence
    assert by_band == "The total age is 48 for 18 to 35.5 and 101 for over 35.5 to 60."
