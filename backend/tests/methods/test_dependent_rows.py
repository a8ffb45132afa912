"""Rows that follow each other in time, or share an entity, are worth fewer than their number."""

import numpy as np
import pandas as pd
import pytest

from datamind import methods


def walks(random, link=0.0, noise=0.0, rows=400):
    steps = random.normal(size=(rows, 2)) @ [[1, link], [0, 1]]
    df = pd.DataFrame(steps.cumsum(axis=0) + noise * random.normal(size=(rows, 2)), columns=["x", "y"])
    return df.assign(day=range(rows), high_x=df["x"] > df["x"].median(), high_y=df["y"] > df["y"].median())


def panel(random, effect=0.0, shops=30, visits=20):
    shop = random.permutation(np.repeat(np.arange(shops), visits))
    x = random.normal(size=shops)[shop]
    y = effect * x + random.normal(size=shops)[shop] + random.normal(size=len(shop))
    return pd.DataFrame({"shop": shop, "x": x, "y": y, "high_x": x > 0, "high_y": y > 0})


def found(results):
    """The share with significant evidence, and the share that the textbook test alone would report."""
    return np.mean([(result.outcome.evidence.p_value < 0.05, result["p_value"] < 0.05) for result in results], axis=0)


CALLS = {
    "correlation": lambda df, **options: methods.correlation(df, "x", "y", **options),
    "means": lambda df, **options: methods.compare_groups(df, "y", "high_x", **options),
    "ranks": lambda df, **options: methods.compare_groups(df, "y", "high_x", test="mann_whitney", **options),
    "rates": lambda df, **options: methods.compare_groups(df, "high_y", "high_x", **options),
    "association": lambda df, **options: methods.association(df, "high_x", "high_y", **options),
}


@pytest.mark.parametrize("name", CALLS)
def test_independent_walks_are_no_finding_in_any_order_of_rows(random, name):
    tables = [walks(random).sample(frac=1, random_state=0) for _ in range(40)]
    guarded, textbook = found(CALLS[name](df, time="day") for df in tables)
    assert guarded <= 0.125 < 0.6 < textbook


@pytest.mark.parametrize("name", CALLS)
def test_independent_walks_are_no_finding_without_a_time_column(random, name):
    guarded, textbook = found(CALLS[name](walks(random)) for _ in range(40))
    assert guarded <= (0.2 if name in ("rates", "association") else 0.075) < 0.6 < textbook


def test_noise_does_not_hide_a_walk(random):
    assert found(CALLS["correlation"](walks(random, noise=3), time="day") for _ in range(40))[0] <= 0.1


def test_walks_that_step_together_are_a_finding(random):
    assert found(CALLS["correlation"](walks(random, link=1)) for _ in range(40))[0] >= 0.8


@pytest.mark.parametrize("name", CALLS)
def test_repeated_entities_count_once(random, name):
    guarded, textbook = found(CALLS[name](panel(random), entity="shop") for _ in range(40))
    assert guarded <= 0.15 < 0.35 < textbook
    assert found(CALLS[name](panel(random, effect=1.5), entity="shop") for _ in range(10))[0] >= 0.9


@pytest.mark.parametrize("name", CALLS)
def test_independent_gives_the_textbook_test_and_keeps_the_caveat(name):
    df = walks(np.random.default_rng(0))
    guarded, plain = CALLS[name](df, time="day"), CALLS[name](df, time="day", independent=True)
    assert plain.outcome.evidence.p_value == plain["p_value"] == guarded["p_value"] < guarded["adjusted_p_value"]
    assert (plain["significant"], guarded["significant"]) == (True, False)
    assert "dependent_rows" in [caveat.kind for caveat in plain.outcome.caveats]


@pytest.mark.parametrize(
    ("name", "order"),
    [(name, ["x"]) for name in CALLS]
    + [(name, ["high_x", "y"]) for name in CALLS]
    + [(name, ["year", "high_x", "high_y"]) for name in ("rates", "association")],
)
def test_sorting_is_not_dependence(random, name, order):
    df = panel(random, effect=0.5, shops=300, visits=1).assign(year=random.integers(2020, 2023, 300))
    assert not CALLS[name](df.sort_values(order), time="year").outcome.caveats
