"""Curves, drivers and segments."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from datamind import methods
from datamind.methods import figures
from tests.methods.test_every_method import awkward_table, unsupported_numbers

CALLS = {
    "trend by group": lambda df: methods.trend(df, "day", "mass_g", by="kind"),
    "count trend by group": lambda df: methods.trend(df, "year", by="flag"),
    "rate trend": lambda df: methods.trend(df, "day", "flag"),
    "seasonality": lambda df: methods.seasonality(df, "day", "mass_g"),
    "count seasonality": lambda df: methods.seasonality(df, "day"),
    "spike": lambda df: methods.spike(df, "day", "mass_g"),
    "spike by group": lambda df: methods.spike(df, "day", by="flag"),
    "curve": lambda df: methods.curve(df, "size", "mass_g", time="day"),
    "rate curve": lambda df: methods.curve(df, "mass_g", "flag"),
    "drivers": lambda df: methods.drivers(df, "mass_g", ["size", "kind", "flag"], entity="year"),
    "drivers of a rate": lambda df: methods.drivers(df, "flag", ["size", "kind", "mass_g"]),
    "drivers of a category": lambda df: methods.drivers(df, "kind", ["size", "flag"]),
    "segments": lambda df: methods.segments(df, "mass_g", ["kind", "flag"]),
    "source of a gap": lambda df: methods.segments(df, "mass_g", "flag", where=df["size"] > 1, label="size is large"),
}


def shops(random, rows=2000):
    return pd.DataFrame(
        {
            "region": random.choice(["east", "north", "west"], rows),
            "channel": random.choice(["post", "shop", "web"], rows),
            "age": random.uniform(20, 70, rows),
            "spend": random.normal(size=rows),
        }
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CALLS)
def test_awkward_tables_get_a_true_sentence_or_a_plain_refusal(name, random):
    answered = []
    for seed in range(40):
        options = ([300, 1, 5, 40, 1500], [2, 1, 3, 9, 300], [1, 1e-9, -1e9], [0, 0.02, 0.4])
        df = awkward_table(seed, *map(random.choice, options), random.choice(["normal", "heavy", "walk", "whole"]))
        try:
            answered.append(CALLS[name](df))
        except ValueError as error:
            answered.append(str(error))
    results = [each for each in answered if not isinstance(each, str)]
    assert all(each.startswith(("Column '", "No ", "A curve")) for each in answered if isinstance(each, str))
    assert [unsupported_numbers(result.outcome) for result in results] == [[]] * len(results)
    results[0].draw(figure := Figure())
    assert all(figures.describe(figure).model_dump().values())


def test_a_peak_is_found_where_it_is(random):
    df = shops(random)
    df["spend"] -= ((df["age"] - 42) / 15) ** 2
    facts = methods.curve(df, "age", "spend").outcome.facts
    assert (facts["shape"], facts["turning_point"]) == ("peak", pytest.approx(42, abs=6))


@pytest.mark.parametrize("shape", [np.log, lambda age: np.minimum(age, 35), lambda age: np.exp(age / 10)])
def test_a_bend_that_never_turns_is_no_curve(random, shape):
    df = shops(random)
    df["spend"] += 3 * shape(df["age"]) / shape(df["age"]).std()
    assert methods.curve(df, "age", "spend").outcome.facts["shape"] == "none"


def test_two_random_walks_seldom_make_a_curve(random):
    walks = (pd.DataFrame(random.normal(size=(500, 2)).cumsum(axis=0), columns=["a", "b"]) for _ in range(60))
    assert sum(methods.curve(df, "a", "b").outcome.evidence.p_value < 0.05 for df in walks) <= 6


def test_drivers_rank_numbers_and_categories_on_one_scale(penguins):
    facts = methods.drivers(
        penguins, "body_mass_g", ["sex", "bill_depth_mm", "species", "flipper_length_mm"]
    ).outcome.facts
    assert (facts["strongest"], facts["weakest"]) == ("flipper_length_mm", "sex")
    assert facts["r[bill_depth_mm]"] == pytest.approx(penguins["bill_depth_mm"].corr(penguins["body_mass_g"]))
    assert facts["strength[bill_depth_mm]"] == -facts["r[bill_depth_mm]"]
    assert facts["strength[species]"] == pytest.approx(0.817, abs=0.002)
    assert "r[species]" not in facts


def test_the_best_of_many_useless_features_is_seldom_a_driver(random):
    tables = (pd.DataFrame(random.normal(size=(100, 21))).add_prefix("c") for _ in range(40))
    assert sum(methods.drivers(df, "c0", list(df)).outcome.evidence.p_value < 0.05 for df in tables) <= 5


def test_repeated_entities_seldom_make_a_driver(random):
    def p_value():
        shop = random.permutation(np.arange(600) % 15)
        df = pd.DataFrame(random.normal(size=(15, 3))[shop] + 0.3 * random.normal(size=(600, 3)), columns=list("abc"))
        return methods.drivers(df.assign(shop=shop), "a", ["b", "c"], entity="shop").outcome.evidence.p_value

    assert sum(p_value() < 0.05 for _ in range(40)) <= 6


def test_a_segment_may_take_two_labels(random):
    df = shops(random)
    df["spend"] += 2 * ((df["region"] == "west") & (df["channel"] == "web"))
    facts = methods.segments(df, "spend", ["region", "channel"]).outcome.facts
    assert facts["segment"] == "region = west and channel = web"
    assert facts["segment_value"] == pytest.approx(2, abs=0.2)


def test_the_source_of_a_gap_is_told_from_a_gap_that_is_everywhere(random):
    df = shops(random)
    west, web = df["region"] == "west", df["channel"] == "web"
    local, general = (
        methods.segments(df.assign(spend=df["spend"] + extra), "spend", "channel", west, "region is west").outcome
        for extra in (2 * (west & web), 1 * west + 2 * web)
    )
    assert local.headline == "The gap in mean spend where region is west comes mostly from channel = web"
    assert general.evidence.p_value > 0.05
