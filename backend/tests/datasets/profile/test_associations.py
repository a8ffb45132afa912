import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

from datamind.datasets.profile import associations


def epsilon(groups, values):
    samples = [part for _, part in values.groupby(groups)]
    f, between, within = stats.f_oneway(*samples).statistic, len(samples) - 1, len(values) - len(samples)
    return np.sqrt(max(0, (f - 1) * between / (f * between + within)))


def corrected_v(first, second):
    table, size = pd.crosstab(first, second), len(first)
    phi_squared = stats.chi2_contingency(table, correction=False).statistic / size
    phi_squared = max(0, phi_squared - (table.shape[0] - 1) * (table.shape[1] - 1) / (size - 1))
    return np.sqrt(phi_squared / (min(side - (side - 1) ** 2 / (size - 1) for side in table.shape) - 1))


REFERENCE = {"pearson": pd.Series.corr, "correlation_ratio": epsilon, "cramers_v": corrected_v}


@pytest.mark.parametrize("seed", range(12))
def test_strengths_match_pandas_and_scipy(profile, monkeypatch, seed):
    monkeypatch.setattr(associations, "BLOCK", [2, 5, 600][seed % 3])
    random = np.random.default_rng(seed)
    size = random.integers(80, 400)
    hidden = random.normal(size=size) + random.normal(size=(6, size)) * random.uniform(0.2, 3, (6, 1))
    table = pd.DataFrame(
        {
            "a": hidden[0] * 1e-6,
            "colour": np.array(list("pqrst"))[np.digitize(hidden[1], [-1, 0, 1, 2])],
            "b": 1e6 - hidden[2],
            "sold": np.where(hidden[3] > 0, "yes", "no"),
            "c": np.exp(hidden[4]),
            "shape": np.array(list("xyz"))[np.digitize(hidden[5], [-1, 1])],
        }
    )
    table = table.mask(random.random(table.shape) < random.choice([0, 0.2], 6))
    found = profile(pl.from_pandas(table)).associations

    assert len({frozenset((pair.first, pair.second)) for pair in found}) == len(found) == 15
    assert [abs(pair.value) for pair in found] == sorted((abs(pair.value) for pair in found), reverse=True)
    for pair in found:
        both = table[[pair.first, pair.second]].dropna()
        assert pair.value == pytest.approx(REFERENCE[pair.measure](both[pair.first], both[pair.second]), abs=1e-6)
        assert pair.rows == len(both)


def test_years_meet_measures_and_identifiers_meet_nothing(profile):
    years = np.repeat(np.arange(2000, 2010), 4)
    found = profile({"id": range(40), "year": years, "fiscal_year": years + 1, "sales": years * -0.5}).associations
    assert [(pair.first, pair.second, pair.value) for pair in found] == [
        ("year", "sales", -1),
        ("fiscal_year", "sales", -1),
    ]


def test_pairs_with_too_few_rows_or_no_spread_in_common_are_left_out(profile):
    rising = [n + 0.5 for n in range(30)]
    columns = {"a": rising + [None] * 27, "b": [None] * 27 + rising, "c": [0.1] * 30 + rising[:27]}
    assert [(pair.first, pair.second) for pair in profile(columns).associations] == [("b", "c")]


def test_a_big_sorted_table_is_sampled_throughout_and_noise_stays_weak(profile):
    random = np.random.default_rng(0)
    x = np.sort(random.normal(size=100_000))
    y = x + random.normal(size=len(x))
    result = profile({"x": x, "y": y, "town": [f"town {n}" for n in random.integers(0, 800, len(x))]})
    strongest, *noise = result.associations
    assert result.association_rows == 25_000
    assert strongest.value == pytest.approx(np.corrcoef(x, y)[0, 1], abs=0.01)
    assert max(pair.value for pair in noise) < 0.1


def test_a_wide_table_keeps_its_strongest_pairs(profile, monkeypatch):
    monkeypatch.setattr(associations, "BLOCK", 70)
    values = np.random.default_rng(0).normal(size=(150, 40))
    found = profile({f"x{at}": column for at, column in enumerate(values)}).associations
    expected = np.sort(np.abs(np.corrcoef(values)[np.triu_indices(150, 1)]))[::-1][:2000]
    assert [abs(pair.value) for pair in found] == pytest.approx(expected)
