"""What holds for all methods, on awkward tables."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from datamind import methods
from datamind.methods import figures
from datamind.methods.outcome import Outcome

CALLS = {
    "summary": lambda df: methods.summary(df, "mass_g"),
    "counts": lambda df: methods.counts(df, "kind"),
    "total": lambda df: methods.aggregate(df, "sum", "mass_g"),
    "ranking": lambda df: methods.aggregate(df, "mean", "mass_g", by="kind", order="lowest"),
    "rows": lambda df: methods.aggregate(df, "count", by="year"),
    "means": lambda df: methods.compare_groups(df, "mass_g", "kind", within=["flag"]),
    "two means": lambda df: methods.compare_groups(df, "mass_g", "flag", within=["kind"]),
    "rates": lambda df: methods.compare_groups(df, "flag", "kind"),
    "pearson": lambda df: methods.correlation(df, "size", "mass_g", within=["kind"]),
    "spearman": lambda df: methods.correlation(df, "size", "mass_g", method="spearman"),
    "kendall": lambda df: methods.correlation(df, "size", "mass_g", method="kendall", time="day", entity="kind"),
    "student": lambda df: methods.compare_groups(df, "mass_g", "flag", test="student", time="day"),
    "mann-whitney": lambda df: methods.compare_groups(df, "mass_g", "flag", test="mann_whitney", entity="kind"),
    "kruskal": lambda df: methods.compare_groups(df, "mass_g", "kind", test="kruskal", time="year"),
    "top": lambda df: methods.aggregate(df, "variance", "mass_g", by="kind", top=3, min_rows=2),
    "describe": lambda df: methods.describe(df, ["mass_g", "size"], ["mean", "mode", "skewness", "missing"]),
    "describe groups": lambda df: methods.describe(df, ["mass_g"], ["std"], by="kind"),
    "share": lambda df: methods.share(df, df["size"] > 0, "size is over 0"),
    "share of total": lambda df: methods.share(df, df["flag"], "it is flagged", column="mass_g"),
    "share by group": lambda df: methods.share(df, df["flag"], "it is flagged", by="flag"),
    "ratio": lambda df: methods.ratio(df, "mass_g", "size", percent=True),
    "ratio by group": lambda df: methods.ratio(df, "mass_g", "size", by="kind"),
    "lookup": lambda df: methods.lookup(df.head(1), ["kind", "mass_g", "day"]),
    "difference": lambda df: methods.difference(df, "mass_g", "flag", True, False),
    "normality": lambda df: methods.normality(df, "mass_g"),
    "linear": lambda df: methods.regression(df, "mass_g", ["size", "flag"]),
    "logistic": lambda df: methods.regression(df, "flag", ["size", "year"], model="logistic"),
    "association": lambda df: methods.association(df, "year", "kind"),
    "trend": lambda df: methods.trend(df, "day", "mass_g"),
    "yearly trend": lambda df: methods.trend(df, "year", "size"),
    "count trend": lambda df: methods.trend(df, "day"),
    "outliers": lambda df: methods.outliers(df, "mass_g"),
    "several outliers": lambda df: methods.outliers(df, ["mass_g", "size", "flag"], rule="zscore"),
    "missing": methods.missing_values,
    "duplicates": lambda df: methods.duplicates(df[["kind", "flag"]]),
}
WITHOUT_CHART = ("total", "duplicates", "share", "share of total", "lookup", "ratio")
NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?")


def awkward_table(seed, rows=300, kinds=3, scale=1.0, gaps=0.0, shape="normal"):
    random = np.random.default_rng(seed)
    kind, time = random.integers(0, kinds, rows), np.sort(random.random(rows))
    size = {
        "normal": random.normal(size=rows) + 3 * kind,
        "heavy": random.standard_cauchy(rows),
        "walk": random.normal(size=rows).cumsum(),
        "whole": random.integers(0, 3, rows),
    }[shape]
    effects = random.choice([-6, 0, 0, 1], 3)
    noise = random.normal(size=rows) * (shape != "whole")
    df = pd.DataFrame(
        {
            "kind": [f"{'very long name ' * (code % 7)}{chr(97 + code % 26)}{chr(97 + code // 26)}" for code in kind],
            "size": size.astype(float),
            "mass_g": scale * (effects[0] * size + effects[1] * kind + effects[2] * time + noise),
            "flag": pd.array(random.random(rows) < 0.3 + 0.4 * (kind % 2), dtype="boolean"),
            "day": pd.Timestamp("2020-02-03") + pd.to_timedelta(time * 10.0 ** random.integers(2, 10), unit="s"),
            "year": 2001 + (time * random.integers(3, 30)).astype(int),
        }
    )
    df = df.mask(random.random(df.shape) < gaps)
    df.loc[random.random(rows) < gaps / 4, "mass_g"] = np.inf
    return df


def unsupported_numbers(outcome):
    """The numbers in the prose that no fact rounds to."""
    prose = " ".join([outcome.headline, outcome.sentence, *(caveat.text for caveat in outcome.caveats)])
    texts = [part for fact in outcome.facts.values() if isinstance(fact, str) for part in fact.split(", ")]
    for text in ["p < 0.001", *sorted((text for text in texts if NUMBER.search(text)), key=len, reverse=True)]:
        prose = re.sub(rf"(?<![\d.,]){re.escape(text)}(?![.,]?\d)", "", prose, flags=re.IGNORECASE)
    values = [fact for fact in outcome.facts.values() if not isinstance(fact, str | bool)]
    written = [Decimal(text.replace(",", "")) for text in NUMBER.findall(prose)]
    return [
        number
        for number in written
        if not any(abs(value - float(number)) <= 0.5001 * 10.0 ** number.as_tuple().exponent for value in values)
    ]


def test_the_check_notices_a_number_that_is_no_fact():
    outcome = Outcome(method="", headline="It is 5,076", sentence="Or 12.5%.", computed="", facts={"a": 5076.2})
    assert unsupported_numbers(outcome) == [Decimal("12.5")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CALLS)
@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(
    st.builds(
        awkward_table,
        seed=st.integers(0, 10_000),
        rows=st.sampled_from([300, 1, 2, 5, 12, 40, 1500]),
        kinds=st.sampled_from([2, 1, 3, 9, 300]),
        scale=st.sampled_from([1, 1e-9, 1e3, -1e9]),
        gaps=st.sampled_from([0, 0.02, 0.4]),
        shape=st.sampled_from(["normal", "heavy", "walk", "whole"]),
    )
)
def test_every_number_in_the_prose_is_a_fact(name, df):
    try:
        outcome = CALLS[name](df).outcome
    except ValueError as error:
        refusal = str(error)
    else:
        assert unsupported_numbers(outcome) == []
        assert not re.search(r"\b(nan|inf|None)\b", outcome.sentence)
        assert outcome.denial.startswith("No ") == (outcome.evidence is not None)
        assert len(outcome.facts) <= 100
        assert outcome.table is None or len(outcome.table.rows) <= 20
        assert Outcome.model_validate_json(outcome.model_dump_json()) == outcome
        return
    assert re.match(r"(Column '|The |No |A correlation)", refusal)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("table", [{"gaps": 0.1}, {"rows": 6000, "kinds": 300, "gaps": 0.02, "shape": "heavy"}])
@pytest.mark.parametrize("name", [name for name in CALLS if name not in WITHOUT_CHART])
def test_every_chart_has_a_title_and_labelled_axes(name, table):
    figure = Figure()
    CALLS[name](awkward_table(1, **table)).draw(figure)
    assert all(figures.describe(figure).model_dump().values())
