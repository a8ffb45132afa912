import numpy as np
import pandas as pd
import pytest

from datamind import methods
from tests.methods.test_trend import daily, events


def test_the_weekday_that_is_highest_is_named_despite_a_trend(random):
    df = daily(random.normal(size=200) + np.arange(200) / 20)
    df["level"] += 3 * (df["day"].dt.day_name() == "Friday")
    facts = methods.seasonality(df, "day", "level").outcome.facts
    assert (facts["cycle"], facts["highest_season"], facts["seasonal"]) == ("week", "Friday", True)
    assert facts["mean[Friday]"] - facts["mean[Monday]"] == pytest.approx(3, abs=0.6)


def test_the_busiest_hour_is_found_from_counts(random):
    hours = random.choice(24, 3000, p=np.where(np.arange(24) == 17, 7, 1) / 30)
    times = pd.Timestamp("2024-03-04") + pd.to_timedelta(24 * random.integers(0, 30, 3000) + hours, unit="h")
    assert methods.seasonality(pd.DataFrame({"at": times}), "at").outcome.facts["highest_season"] == "17:00"


def test_a_short_february_is_no_season():
    df = pd.DataFrame({"day": pd.date_range("2019-01-01", "2022-12-31").repeat(50)})
    assert not methods.seasonality(df, "day", cycle="year").outcome.facts["seasonal"]


def test_one_year_cannot_show_a_yearly_pattern(random):
    with pytest.raises(ValueError, match="two full years"):
        methods.seasonality(daily(random.normal(size=400)), "day", "level", cycle="year")


def test_a_burst_is_found_with_its_group_and_month(random):
    df = events(random)
    burst = pd.DataFrame({"day": pd.date_range("2023-03-02", "2023-03-30", periods=60), "team": "north"})
    facts = methods.spike(pd.concat([df, burst]), "day", by="team").outcome.facts
    assert (facts["kind"], facts["group"], facts["stands_out"]) == ("spike", "north", True)
    assert facts["first_period"] == facts["last_period"] == "Mar 2023"


def test_a_single_low_reading_is_a_dip(random):
    df = daily(100 + random.normal(size=300))
    df.loc[120, "level"] = 60
    assert methods.spike(df, "day", "level").outcome.headline == "Mean level dipped on 2020-04-30"


def test_a_step_is_no_spike(random):
    df = daily(random.normal(size=300) + 10 * (np.arange(300) > 150))
    assert not methods.spike(df, "day", "level").outcome.facts["stands_out"]


def test_one_far_value_among_many_rows_is_no_spike(random):
    df = events(random)
    df.loc[700, "level"] = 500
    assert not methods.spike(df, "day", "level").outcome.facts["stands_out"]


@pytest.mark.parametrize("method", [methods.seasonality, methods.spike])
def test_random_walks_seldom_have_seasons_or_spikes(random, method):
    outcomes = [method(daily(random.normal(size=1100).cumsum()), "day", "level").outcome for _ in range(60)]
    assert sum(outcome.evidence.p_value < 0.05 for outcome in outcomes) <= 8


def test_rare_events_seldom_make_a_spike(random):
    tables = (events(random, 600).assign(failed=random.random(600) < 0.05) for _ in range(40))
    assert sum(methods.spike(df, "day", "failed", by="team").outcome.facts["stands_out"] for df in tables) <= 3
