"""The methods that answer a direct question give what the obvious pandas or SciPy call gives."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from datamind import methods

MASS = "body_mass_g"
PANDAS = {
    "count": pd.Series.count,
    "missing": lambda s: s.isna().sum(),
    "distinct": pd.Series.nunique,
    "sum": pd.Series.sum,
    "mean": pd.Series.mean,
    "median": pd.Series.median,
    "mode": lambda s: s.mode()[0],
    "min": pd.Series.min,
    "max": pd.Series.max,
    "range": lambda s: s.max() - s.min(),
    "std": pd.Series.std,
    "variance": pd.Series.var,
    "cv": lambda s: stats.variation(s.dropna(), ddof=1),
    "sem": lambda s: stats.sem(s.dropna()),
    "iqr": lambda s: stats.iqr(s.dropna()),
    "q1": lambda s: s.quantile(0.25),
    "q3": lambda s: s.quantile(0.75),
    "skewness": pd.Series.skew,
    "kurtosis": pd.Series.kurt,
    "p90": lambda s: s.quantile(0.9),
    "p2.5": lambda s: s.quantile(0.025),
}
seeded = settings(derandomize=True, deadline=None, max_examples=15, database=None)


def shuffled_table(seed):
    random = np.random.default_rng(seed)
    df = pd.DataFrame({"a": random.lognormal(size=90).round(1), "b": random.integers(-50, 50, 90)})
    df["kind"] = random.choice(["x", "y", "z"], 90)
    df.loc[random.random(90) < 0.1, "a"] = np.nan
    return df.set_axis(random.integers(0, 40, 90))


@seeded
@given(st.builds(shuffled_table, st.integers(0, 10_000)))
def test_describe_matches_pandas(df):
    one = methods.describe(df, ["a"], list(PANDAS))
    both = methods.describe(df, ["a", "b"], list(PANDAS), by="kind")
    for name, function in PANDAS.items():
        assert one[name] == pytest.approx(function(df["a"]))
        for column in "ab":
            assert both[f"{name}[{column}][y]"] == pytest.approx(function(df[column][df["kind"] == "y"]))


def test_population_statistics_match_numpy_and_scipy(penguins):
    result = methods.describe(penguins, [MASS], ["std", "variance", "skewness", "kurtosis"], population=True)
    mass = penguins[MASS].dropna().to_numpy()
    expected = [np.std(mass), np.var(mass), stats.skew(mass), stats.kurtosis(mass)]
    assert [result[name] for name in ("std", "variance", "skewness", "kurtosis")] == pytest.approx(expected)


def test_describe_names_the_side_of_the_skew(random):
    df = pd.DataFrame({"a": random.lognormal(size=300), "c": random.normal(size=300)}).assign(b=lambda df: -df["a"])
    result = methods.describe(df, ["a", "b", "c"], ["skewness"])
    assert [result[f"skew_direction[{name}]"] for name in "abc"] == ["right", "left", "symmetric"]


def test_describe_reads_text_and_dates():
    df = pd.DataFrame({"pet": ["dog", "cat", None], "day": pd.to_datetime(["2024-03-01", None, "2023-01-05"])})
    assert methods.describe(df, ["day"], ["min", "max"]).outcome.facts["min"] == "2023-01-05"
    result = methods.describe(df, ["pet"], ["mode", "missing"])
    assert (result["mode"], result["mode_ties"], result["missing"]) == ("cat", 2, 1)


def test_describe_keeps_the_largest_groups_and_says_so():
    df = pd.DataFrame({"shop": [*range(70), 69], "sales": 1.0})
    result = methods.describe(df, ["sales"], ["sum"], by="shop")
    assert result["sum[69]"] == 2
    assert "60 largest of 70 groups" in result.outcome.sentence


def test_a_share_of_rows_counts_an_unknown_condition_as_unmet(penguins):
    result = methods.share(penguins, penguins[MASS].astype("Float64") > 4000, "it is heavy")
    assert (result["count"], result["rows"], result["proportion"]) == (172, 344, 0.5)
    interval = 100 * np.array(proportion_confint(172, 344, method="wilson"))
    assert [result["share_low_percent"], result["share_high_percent"]] == pytest.approx(interval)


@seeded
@given(st.builds(shuffled_table, st.integers(0, 10_000)))
def test_shares_of_totals_and_of_groups_match_pandas(df):
    where = df["b"] > 0
    assert methods.share(df, where, "b is up", "a")["proportion"] == pytest.approx(df["a"][where].sum() / df["a"].sum())
    rates = 100 * df.assign(up=where).groupby("kind")["up"].mean()
    result = methods.share(df, where, "b is up", by="kind", order="lowest")
    assert rates.idxmin() in result["group"]
    assert (result["value"], result["share_percent[z]"]) == pytest.approx((rates.min(), rates["z"]))


def test_a_condition_from_before_a_filter_is_aligned(penguins):
    assert methods.share(penguins[penguins["year"] == 2009], penguins["year"] > 2008, "it is late")["proportion"] == 1


def test_lookup_joins_ties_and_keeps_one_number_a_number():
    df = pd.DataFrame({"name": ["Ann", "Bo", "Cy"], "score": [9.0, 9.0, 4.0], "note": None})
    result = methods.lookup(df.nlargest(1, "score", keep="all"), ["name", "score", "note"])
    assert (result["value"], result["value[score]"], result["rows"]) == ("Ann, Bo", 9, 2)


def test_a_difference_is_the_first_less_the_second(penguins):
    female, male = (group.dropna() for _, group in penguins.groupby("sex")[MASS])
    result = methods.difference(penguins, MASS, "sex", "Female", "male")
    gap = male.mean() - female.mean()
    assert (result["difference"], result["gap"]) == pytest.approx((-gap, gap))
    assert (result["change_percent"], result["higher_group"]) == (pytest.approx(-100 * gap / male.mean()), "male")
    interval = stats.ttest_ind(female, male, equal_var=False).confidence_interval()
    assert (result["difference_low"], result["difference_high"]) == pytest.approx(interval)
    assert methods.difference(penguins, None, "year", 2009, "2007", "count")["ratio"] == pytest.approx(120 / 110)


@pytest.mark.parametrize(
    ("test", "function"),
    [
        ("shapiro", stats.shapiro),
        ("dagostino", stats.normaltest),
        ("jarque_bera", stats.jarque_bera),
        ("ks", lambda values: stats.kstest(values, "norm", args=(values.mean(), values.std()))),
    ],
)
def test_normality_matches_scipy(penguins, test, function):
    for _, group in penguins.groupby("species"):
        result, expected = methods.normality(group, MASS, test, alpha=0.1), function(group[MASS].dropna())
        assert (result["statistic"], result["p_value"]) == pytest.approx(tuple(expected), rel=1e-5)
        assert result["is_normal"] == (expected.pvalue >= 0.1)


def test_anderson_darling_matches_scipy(penguins):
    with warnings.catch_warnings(action="ignore"):
        expected = stats.anderson(penguins[MASS].dropna())
    result = methods.normality(penguins, MASS, "anderson")
    assert (result["statistic"], result["critical_value"]) == pytest.approx((expected[0], expected[1][2]))
    assert not result["is_normal"]


@pytest.mark.parametrize(("rule", "threshold"), [("iqr", 1.5), ("zscore", 2)])
@seeded
@given(st.builds(shuffled_table, st.integers(0, 10_000)))
def test_removing_outliers_agrees_with_counting_them(rule, threshold, df):
    rest, result = methods.without_outliers(df, "a", rule, threshold), methods.outliers(df, "a", rule, threshold)
    assert len(rest) == result["rows_left"] == len(df) - result["count"]
    assert rest["a"].isna().sum() == df["a"].isna().sum()
    for name in ("mean", "median", "std"):
        assert result[f"{name}_without_outliers"] == pytest.approx(rest["a"].agg(name))


def test_outliers_are_listed():
    result = methods.outliers(pd.DataFrame({"a": [60.5, *range(8), -50]}), "a")
    assert (result["outlier_values"], result["lowest_outlier"], result["has_outliers"]) == ("-50, 60.5", -50, True)


def test_a_ranking_can_name_its_top_and_skip_small_groups(penguins):
    assert methods.aggregate(penguins, "mean", MASS, by="island", top=2)["top_groups"] == "Biscoe, Dream"
    assert methods.aggregate(penguins, "mean", MASS, by="island", order="lowest", min_rows=60)["group"] == "Dream"


def test_a_script_can_read_a_fact_and_add_one(penguins):
    result = methods.correlation(penguins, "flipper_length_mm", MASS)
    labelled = result.with_fact("relationship_type", "linear" if result["r"] > 0.5 else None)
    assert labelled.outcome.sentence.endswith(" The relationship type is linear.")
    assert (labelled["relationship_type"], labelled.draw) == ("linear", result.draw)
    assert result.with_fact("kind", None) is result
    with pytest.raises(KeyError, match="It has: r, p_value"):
        result["relationship_type"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda df: methods.describe(df, [MASS], ["p101"]), "Choose one of: count"),
        (lambda df: methods.describe(df, ["species"], ["mean"]), "holds text"),
        (lambda df: methods.describe(df[:1], [MASS], ["std"]), "too few different values"),
        (lambda df: methods.share(df, df[MASS], "heavy"), "True and False"),
        (lambda df: methods.share(df, df[MASS][:5] > 0, "heavy"), "does not cover"),
        (lambda df: methods.lookup(df[df["year"] > 3000], ["species"]), "no rows"),
        (lambda df: methods.difference(df, MASS, "species", "Gento", "Adelie"), "include: 'Gentoo'"),
        (lambda df: methods.normality(df[:5], MASS, "dagostino"), "needs 8 values"),
        (lambda df: methods.normality(df, MASS, alpha=5), "between 0 and 1"),
        (lambda df: methods.aggregate(df, "mean", MASS, by="sex", min_rows=999), "enough rows"),
        (lambda df: methods.compare_groups(df, MASS, "species", test="student"), "compares two groups"),
        (lambda df: methods.regression(df, MASS, [MASS]), "other than the target"),
        (lambda df: methods.regression(df, MASS, ["year"], "logistic"), "too many for classes"),
    ],
)
def test_bad_input_gets_a_plain_message(penguins, call, message):
    with pytest.raises(ValueError, match=message):
        call(penguins)


def test_a_ratio_divides_the_totals_of_the_rows_that_have_both():
    df = pd.DataFrame({"shop": [*"aaabbcc"], "cost": [1, 2, 50, 3, None, 4, 5], "sales": [4, 8, None, 6, 70, 3, -3]})
    result = methods.ratio(df, "cost", "sales", by="shop", percent=True)
    assert result.outcome.table.rows == [["b", 50, 3, 6], ["a", 25, 3, 12]]
    assert (result["rows_left_out"], result["groups_left_out"]) == (2, 1)
    assert methods.ratio(df, "cost", "sales")["ratio"] == pytest.approx(15 / 18)
    with pytest.raises(ValueError, match="'sales' adds up to zero"):
        methods.ratio(df.tail(2), "cost", "sales")
