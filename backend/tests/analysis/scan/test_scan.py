import numpy as np
import pandas as pd
import pytest

from datamind.analysis.planning.catalog import columns_tested, make_call
from datamind.analysis.scan import sample


def related(found):
    """The sets of columns that the questions relate."""
    return [set(columns_tested(question.plan.calls[0])) for question in found.questions]


async def test_each_kind_of_effect_is_found(orders, random, supported):
    orders["weight"] += 8 * (orders["region"] == "west")
    orders["depth"] += 12 * orders["placed"].rank(pct=True)
    orders["load"] += 0.06 * (orders["speed"] - 50) ** 2
    orders.loc[(orders["region"] == "east") & (random.random(len(orders)) < 0.5), "channel"] = "web"
    headlines = {outcome.method: outcome.headline for outcome in await supported(orders)}
    assert headlines.keys() >= {"compare_groups", "trend", "curve", "association"}
    assert headlines["trend"] == "Mean depth rose over time"
    assert headlines["curve"] == "The mean load is lowest at middling speed"


@pytest.mark.parametrize("steps", [12, 52])
async def test_a_decimal_year_is_followed_as_time(random, supported, steps):
    elapsed = np.arange(10 * steps) / steps
    frame = pd.DataFrame({"date": (2000 + elapsed).round(3), "level": 3 * elapsed + random.normal(size=len(elapsed))})
    (outcome,) = await supported(frame)
    assert (outcome.method, outcome.facts["slope_unit"]) == ("trend", "year")
    assert outcome.facts["slope"] == pytest.approx(np.polyfit(frame["date"], frame["level"], 1)[0], rel=0.01)


async def test_noise_fills_the_report_and_supports_nothing(orders, scan, supported):
    methods = {question.plan.calls[0].method for question in (await scan(orders)).questions}
    assert len(related(await scan(orders))) == 10
    assert methods >= {"summary", "counts", "correlation"}
    assert await supported(orders) == []


@pytest.mark.parametrize("shuffled", [False, True])
async def test_random_walks_are_no_finding(random, supported, shuffled):
    walks = pd.DataFrame(random.normal(size=(500, 4)).cumsum(axis=0), columns=["oak", "ash", "elm", "fir"])
    walks["day"] = pd.date_range("2020-01-01", periods=500)
    assert walks.corr(numeric_only=True).abs().replace(1, 0).max().max() > 0.5
    assert await supported(walks.sample(frac=1, random_state=0) if shuffled else walks) == []


async def test_repeated_entities_are_no_finding(random, supported):
    patient = random.permutation(np.arange(900) % 20)
    table = pd.DataFrame(random.normal(size=(20, 3))[patient] + 0.3 * random.normal(size=(900, 3)))
    table.columns = ["pulse", "iron", "sugar"]
    table["arm"], table["patient_id"] = np.where(patient % 2, "drug", "placebo"), [f"P{code}" for code in patient]
    assert await supported(table) == []


async def test_a_call_from_elsewhere_allows_for_the_tables_time_and_entity(orders, add_table):
    profile = (await add_table(orders.assign(customer_id=np.arange(len(orders)) % 150))).profile
    call = make_call("correlation", {"x": "speed", "y": "load"}, profile)
    assert (call.columns["time"], call.columns["entity"], call.subjects) == ("placed", "customer_id", ["speed", "load"])


async def test_a_reversal_leads(orders, random, supported):
    step, inside = 25 * pd.factorize(orders["channel"])[0], random.normal(0, 8, len(orders))
    orders["speed"], orders["load"] = step + inside, step - inside + random.normal(0, 6, len(orders))
    assert (await supported(orders))[0].headline == "The link between speed and load reverses within channel"


async def test_the_time_between_two_dates_is_a_measure(orders, random, supported):
    days = random.integers(2, 10, len(orders)) + 6 * (orders["region"] == "north")
    orders["shipped_on"] = orders["placed"] + pd.to_timedelta(days, unit="D")
    [outcome] = await supported(orders)
    assert outcome.headline == "North has the highest mean days from placed to shipped"


async def test_a_gap_is_followed_one_level_down(orders, supported):
    orders["weight"] += 30 * ((orders["region"] == "west") & (orders["channel"] == "web"))
    follow_ups = [outcome for outcome in await supported(orders) if outcome.method == "segments"]
    assert follow_ups[0].facts["segment"] in ("channel = web", "region = west")


async def test_a_burst_in_one_group_is_found(orders, supported):
    burst = orders.sample(70, random_state=0).assign(region="south", placed=pd.Timestamp("2023-05-15"))
    spikes = [outcome for outcome in await supported(pd.concat([orders, burst])) if outcome.method == "spike"]
    assert [(spike.facts["group"], spike.facts["first_period"]) for spike in spikes] == [("south", "May 2023")]


async def test_tautologies_are_not_asked(orders, random, scan):
    table = orders.assign(
        order_id=np.arange(len(orders)),
        price=random.uniform(5, 90, len(orders)).round(2),
        quantity=random.integers(1, 20, len(orders)),
        total=lambda t: t["price"] * t["quantity"],
        tax=lambda t: (0.05 * t["total"]).round(2),
        gross=lambda t: t["weight"] + t["load"],
        region_code=lambda t: t["region"].str[0].str.upper(),
        half=lambda t: np.where(t["region"].isin(["east", "north"]), "upper", "lower"),
        depth_band=lambda t: pd.qcut(t["depth"], 3, labels=["shallow", "middle", "deep"]),
        year=lambda t: t["placed"].dt.year,
        month=lambda t: t["placed"].dt.month_name(),
    )
    asked = related(await scan(table, count=40))
    pairs = "total tax, total price, total quantity, gross weight, gross load, region region_code, region half"
    for pair in f"{pairs}, depth depth_band, placed year, placed month, order_id".split(", "):
        assert not any(set(pair.split()) <= names for names in asked), pair


@pytest.mark.parametrize(
    ("goal", "first"),
    [
        (None, {"weight", "region"}),
        ("Why do the depths differ?", {"depth", "channel"}),
        ("Look into orders from the web", {"depth", "channel"}),
    ],
)
async def test_the_goal_steers(orders, scan, goal, first):
    orders["weight"] += 12 * (orders["region"] == "west")
    orders["depth"] += 6 * (orders["channel"] == "web")
    assert related(await scan(orders, goal))[0] == first


async def test_an_outcome_column_gets_its_drivers(orders, random, supported):
    risk = (orders["speed"] + 0.6 * orders["load"] + 8 * (orders["channel"] == "web")) + random.normal(
        0, 8, len(orders)
    )
    first, *_ = await supported(orders.assign(churned=np.where(risk > 90, "yes", "no")))
    assert (first.method, first.facts["strongest"]) == ("drivers", "speed")


async def test_the_drivers_say_which_columns_they_leave_out_and_why(orders, random, scan):
    table = orders.assign(
        price=random.uniform(5, 90, len(orders)).round(2),
        quantity=random.integers(1, 20, len(orders)),
        income=lambda t: t["price"] * t["quantity"],
        tax=lambda t: 0.05 * t["income"],
    )
    found = await scan(table, "Why is income low?")
    (plan,) = (each.plan for each in found.questions if each.plan.calls[0].method == "drivers")
    assert plan.left_out == "Price and quantity are each part of the formula of income. Tax is income in another form."


async def test_a_wide_table_keeps_its_best_pair_and_pays_for_the_rest(random, scan):
    table = pd.DataFrame(random.normal(size=(200, 120))).add_prefix("gene_")
    table["gene_110"] += table["gene_95"]
    found = await scan(table)
    assert related(found)[0] == {"gene_95", "gene_110"}
    assert len(found.family.p_values) + found.family.room >= 120 * 119 / 2


async def test_a_long_table_is_sampled(orders, scan, monkeypatch):
    monkeypatch.setattr(sample, "MAX_ROWS", 200)
    orders["load"] += orders["speed"]
    found = await scan(orders)
    assert related(found)[0] == {"load", "speed"}
    assert 1e-45 < min(found.family.p_values.values()) < 1e-10


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("rows", [1, 4, 12, 60])
@pytest.mark.parametrize("gaps", [0, 0.5])
async def test_every_question_on_a_thin_table_can_be_answered(orders, random, supported, rows, gaps):
    table = orders.assign(closed=orders["placed"] + pd.to_timedelta(orders["load"].round(), unit="D"), same=1)
    table = table.assign(late=table["speed"] > 50).head(rows).rename(columns={"depth": "^d.*$", "weight": "index"})
    assert len(await supported(table.mask(random.random(table.shape) < gaps))) <= 3
