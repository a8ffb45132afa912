"""Questions as people ask them at work, and the near misses that must not get an easier question's answer."""

import numpy as np
import pytest

from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import lines, orders, parcels, players, staff, towns, weather

express, late = parcels.service == "Express", parcels.arr_delay > 20


@cases(
    parcels={
        "Mean weight for express parcels": parcels.weight_kg[express].mean(),
        "How many standard or economy parcels are there?": (~express).sum(),
        "How many destinations does Swift reach?": parcels.dest[parcels.courier == "Swift"].nunique(),
        "How many parcels arrived more than 20 minutes late?": late.sum(),
        "Median weight of parcels between 100 and 300 miles": parcels.weight_kg[
            parcels.route_mi.between(100, 300)
        ].median(),
        "How many parcels took over an hour?": (parcels.duration_min > 60).sum(),
        "Which courier has the worst arrival delay on average?": parcels.groupby("courier").arr_delay.mean().idxmax(),
        "Which courier has the best arrival delay on average?": parcels.groupby("courier").arr_delay.mean().idxmin(),
        "Which courier has the worst rating on average?": parcels.groupby("courier").rating.mean().idxmin(),
        "How many parcels never received a rating?": parcels.rating.isna().sum(),
        "How many uninsured parcels are there?": (parcels.insured == "no").sum(),
        "What percentage of express parcels get insured?": 100 * (parcels.insured[express] == "yes").mean(),
        "What is the mean gross vehicle weight?": parcels.gv_weight.mean(),
        "What is the most common parcel service?": parcels.service.mode()[0],
    },
    orders={
        "Count the discounted orders in Oslo.": ((orders.discount > 0) & (orders.city == "Oslo")).sum(),
        "How many orders have a quantity of 25+?": (orders.quantity >= 25).sum(),
        "How many cities ordered in 2022?": orders.city[orders.order_date.dt.year == 2022].nunique(),
        "What share of orders were returned when payment was cash?": (
            100 * (orders.returned[orders.payment == "Cash"] == "yes").mean()
        ),
        "How many orders have a price above the 90th percentile?": (orders.price > orders.price.quantile(0.9)).sum(),
        "Mean quantity of the five highest price orders": orders.nlargest(5, "price").quantity.mean(),
    },
    staff={
        "What do people in Legal earn on average?": staff.salary[staff.department == "Legal"].mean(),
        "How many men make over 50,000?": ((staff.gender == "M") & (staff.salary > 50_000)).sum(),
        "What is the rank correlation of age and salary?": staff.age.corr(staff.salary, method="spearman"),
    },
    towns={
        "How many towns are covered?": 4,
        "Add up population across all towns for 2010.": towns.population[towns.year == 2010].sum(),
    },
)
async def test_everyday_wording_is_understood(check, table, text, expected):
    await check(table, text, expected.item() if isinstance(expected, np.generic) else expected)


@cases(
    orders={
        "How are the rows divided by payment in Oslo?": "counts",
        "Which columns go most closely with price in Oslo?": "drivers",
    }
)
async def test_a_follow_up_in_the_scans_own_words_is_planned(plan, table, text, expected):
    made = await plan(table, text)
    assert (made.calls[0].method, made.scope) == (expected, "where city is Oslo")


async def test_a_column_of_rates_may_be_called_one(check):
    await check("parcels", "What is the average damage rate?", parcels.damage.mean())


@cases(
    towns={"How many shops did Brill have in 2010?": '"shops"'},
    orders={
        "How many couriers work in Leeds?": '"couriers"',
        "What is the refund rate in Porto?": '"refund"',
        "How many orders were refunded?": 'which rows "refunded" picks',
    },
    staff={"How many employees left?": 'which rows "left" picks'},
)
async def test_a_count_of_something_else_is_not_a_count_of_rows(plan, table, text, expected):
    with pytest.raises(Lacking) as gap:
        await plan(table, text)
    assert expected in gap.value.reason


@cases(
    orders={"How much did we splurge in Leeds?": "what it asks"},
    parcels={"How many parcels were delayed on arrival by over a week?": ""},
)
async def test_an_unknown_verb_or_unit_is_handed_over_and_not_called_a_column(plan, table, text, expected):
    with pytest.raises(Uncovered) as gap:
        await plan(table, text)
    assert expected in gap.value.what


@cases(
    weather={
        "What is the latest high in Riga?": weather.high.iloc[-1],
        "What was the earliest high in Graz?": weather.high.iloc[0],
        "What's the gap between the highest and lowest high?": weather.high.max() - weather.high.min(),
        "When was the first high above 25?": str(weather.date[weather.high > 25].min().date()),
        "Mean high in the first half of 2023": weather.high.mean(),
    },
    staff={
        "How many earn over $60,000?": (staff.salary > 60_000).sum(),
        "How much more salary do staff with remote have on average than those without?": (
            staff.salary[staff.remote == 1].mean() - staff.salary[staff.remote == 0].mean()
        ),
    },
    orders={
        "Which is the best selling city?": orders.groupby("city").revenue.sum().idxmax(),
        "Best selling city by quantity": orders.groupby("city").quantity.sum().idxmax(),
        "How many orders are over $500?": (orders.revenue > 500).sum(),
    },
    parcels={"How many parcels are there in the survey?": len(parcels)},
    lines={"What percentage of rows are under $100?": 100 * (lines.sales < 100).mean()},
    players={"How many walks are there per game?": players.walks.sum() / players.games.sum()},
)
async def test_plain_words_for_times_money_and_rates(check, table, text, expected):
    await check(table, text, expected)
