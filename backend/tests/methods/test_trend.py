import numpy as np
import pandas as pd
import pytest
from scipy import stats

from datamind import methods


def daily(values):
    return pd.DataFrame({"day": pd.date_range("2020-01-01", periods=len(values)), "level": values})


def test_a_slope_is_given_per_natural_unit(random):
    facts = methods.trend(daily(random.normal(size=1461) - np.arange(1461) / 365.25), "day", "level").outcome.facts
    assert (facts["period"], facts["slope_unit"], facts["direction"]) == ("month", "year", "falling")
    assert facts["slope_low"] < -1 < facts["slope_high"] < -0.8


def test_three_years_of_many_rows_match_a_regression_on_the_rows(random):
    year = random.integers(2020, 2023, 900)
    df = pd.DataFrame({"year": year, "level": 0.2 * year + random.normal(size=900)})
    facts = methods.trend(df, "year", "level").outcome.facts
    assert facts["slope"] == pytest.approx(stats.linregress(year, df["level"]).slope)
    assert facts["p_value"] < 0.01


@pytest.mark.parametrize("days", [60, 700])
def test_random_walks_seldom_have_a_trend(random, days):
    outcomes = [methods.trend(daily(random.normal(size=days).cumsum()), "day", "level").outcome for _ in range(80)]
    assert sum(outcome.evidence.p_value < 0.05 for outcome in outcomes) <= 10
    assert all(outcome.caveats[0].kind == "dependent_rows" for outcome in outcomes)


def test_seasons_neither_make_a_trend_nor_hide_one(random):
    days = np.arange(1300)
    seasons = 10 * np.sin(2 * np.pi * days / 365.25) + random.normal(size=1300)
    flat, rising = (methods.trend(daily(seasons + slope * days), "day", "level").outcome for slope in (0, 0.002))
    assert (flat.facts["direction"], rising.facts["direction"]) == ("none", "rising")
    assert "seasonal pattern" in flat.sentence


def test_incomplete_periods_are_left_out_of_counts():
    outcome = methods.trend(pd.DataFrame({"day": pd.date_range("2021-01-25", "2023-06-03").repeat(9)}), "day").outcome
    assert (outcome.facts["first_period"], outcome.facts["last_period"]) == ("Feb 2021", "May 2023")
    assert outcome.facts["direction"] == "none"
    assert "Left out as incomplete: Jan 2021 and Jun 2023" in outcome.computed


@pytest.mark.parametrize("sizes", [[1010, 1000, 300], [1020, 1010, 1005, 1000, 300]])
def test_a_last_year_cut_short_is_no_fall(sizes):
    df = pd.DataFrame({"year": np.repeat(np.arange(len(sizes)) + 2015, sizes)})
    assert methods.trend(df, "year").outcome.facts["direction"] == "none"


def test_years_five_apart_have_no_empty_years_between():
    facts = methods.trend(pd.DataFrame({"year": np.repeat([1990, 1995, 2000], [100, 200, 300])}), "year").outcome.facts
    assert (facts["periods"], facts["slope"], facts["direction"]) == (3, pytest.approx(20), "rising")


def test_every_way_to_store_dates_gives_the_same_trend(random):
    df = daily(random.normal(size=200))
    expected = methods.trend(df, "day", "level").outcome
    for days in (df["day"].dt.date, df["day"].dt.tz_localize("Asia/Tokyo"), df["day"].astype("datetime64[ms]")):
        assert methods.trend(df.assign(day=days), "day", "level").outcome == expected


def events(random, rows=1500):
    days = random.integers(0, 730, rows)
    return pd.DataFrame(
        {
            "day": pd.Timestamp("2022-01-01") + pd.to_timedelta(days, unit="D"),
            "years": days / 365.25,
            "team": random.choice(["east", "north", "south", "west"], rows),
            "level": random.normal(size=rows),
        }
    )


def test_the_group_that_falls_is_named(random):
    df = events(random)
    df["level"] -= df["years"] * (df["team"] == "south")
    outcome = methods.trend(df, "day", "level", by="team").outcome
    assert outcome.headline == "Mean level fell for south"
    assert outcome.facts["slope_low"] < -1 / 12 < outcome.facts["slope_high"]


def test_a_group_that_takes_off_halfway_is_named(random):
    df = events(random)
    df["level"] += 20 * (df["years"] - 1).clip(lower=0) * (df["team"] == "west")
    outcome = methods.trend(df, "day", "level", by="team").outcome
    assert (outcome.facts["group"], outcome.facts["direction"]) == ("west", "rising")
    assert outcome.evidence.p_value < 1e-4


def test_groups_that_grow_in_proportion_do_not_differ(random):
    df = events(random, 6000).assign(team=random.choice(["large", "small"], 6000, p=[0.85, 0.15]))
    df = df[random.random(6000) < 0.2 + 0.4 * df["years"]]
    assert methods.trend(df, "day").outcome.facts["direction"] == "rising"
    assert methods.trend(df, "day", by="team").outcome.evidence.p_value > 0.05


def test_a_yes_or_no_column_is_followed_as_a_rate(random):
    df = events(random, 4000)
    df["late"] = np.where(random.random(4000) < 0.1 + 0.2 * df["years"], "yes", "no")
    outcome = methods.trend(df, "day", "late").outcome
    assert outcome.facts["slope_low"] < 20 / 12 < outcome.facts["slope_high"]
    assert "percentage points per" in outcome.sentence


def test_a_panel_of_random_walks_seldom_has_a_trend(random):
    def panel():
        walks = random.normal(size=(40, 25)).cumsum(axis=1) + 3 * random.normal(size=(40, 1))
        return pd.DataFrame({"year": np.tile(np.arange(1990, 2015), 40), "level": walks.ravel()})

    assert sum(methods.trend(panel(), "year", "level").outcome.evidence.p_value < 0.05 for _ in range(80)) <= 10
