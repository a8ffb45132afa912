"""Questions about orders, customers and staff, whose words are only parts of the columns' names."""

import numpy as np
import pandas as pd
import pytest

from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import open_database
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import lines, orders, people

largest, left = orders.loc[orders.revenue.idxmax()], people.Attrition == "Yes"
totals = lines.groupby(["order_id", "city"]).sales.sum()
women = people.gender == "F"


@cases(
    orders={
        "What is the largest order?": largest.order_id,
        "Which city had the largest order?": largest.city,
        "When was the largest order placed?": str(largest.order_date.date()),
        "When was the last order?": str(orders.order_date.max().date()),
        "What is the average revenue per order?": orders.revenue.mean(),
        "Average revenue per month": orders.groupby(orders.order_date.dt.to_period("M")).revenue.sum().mean(),
        "What percentage of Oslo orders returned?": 100 * (orders.returned[orders.city == "Oslo"] == "yes").mean(),
        "How long does delivery take on average?": (orders.delivery_date - orders.order_date).dt.days.mean(),
        "Plot the total revenue": orders.revenue.sum(),
    },
    lines={
        "What is the largest order?": totals.idxmax()[0],
        "What is the average order value?": totals.mean(),
        "Which city has the highest average order value?": totals.groupby("city").mean().idxmax(),
        "Average discount per order": lines.groupby("order_id").discount.mean().mean(),
        "Median sales per order": totals.median(),
        "Average discount per customer": lines.groupby("customer_id").discount.mean().mean(),
        "Which city has the highest average sales per order?": totals.groupby("city").mean().idxmax(),
        "How many customers are there?": 70,
        "Which customer has the highest sales?": lines.groupby("customer_name").sales.sum().idxmax(),
        "What is the average number of orders per customer?": len(totals) / 70,
    },
    people={
        "What is the average salary?": people.MonthlyIncome.mean(),
        "What is the average age of employees who left?": people.age[left].mean(),
        "What percentage of women left?": 100 * left[women].mean(),
        "Which department has the highest attrition?": left.groupby(people.department).mean().idxmax(),
        "How many women have a master's degree?": (women & (people.Education == "Master")).sum(),
    },
)
async def test_a_thing_is_not_taken_for_a_column_that_is_named_after_it(check, table, text, expected):
    await check(table, text, expected.item() if isinstance(expected, np.generic) else expected)


@cases(
    lines={
        "Which city has the most orders?": 'statistic="distinct"',
        "Sales by city and year": 'by="city and year"',
    },
    people={
        "Are employees under 30 more likely to leave?": '["the group where age is below 30", "the rest"]',
        "Which department has the highest attrition?": "methods.share",
        "Do people who work overtime leave more?": 'by="OverTime"',
        "Are women more likely to leave than men?": 'label="Attrition is Yes"',
    },
)
async def test_the_plan_compares_what_was_asked(plan, table, text, expected):
    assert expected in (await plan(table, text)).script()


@cases(
    lines={
        "What share of orders are in Oslo?": "This counts rows",
        "How many orders have sales above 500?": "on each row",
        "Which month had the highest sales?": "all the years",
        "Top 3 customers by sales": "customer_name, which has 69 values",
    },
    orders={"Total revenue by year of delivery date": "only a part of 2024"},
)
async def test_a_reading_that_may_surprise_is_stated(plan, table, text, expected):
    assert expected in " ".join((await plan(table, text)).assumptions)


@cases(
    lines={
        "What is the average profit margin by city?": "margin",
        "Which city loses the most money?": "loses",
        "How many customers have more than 2 orders?": "several rows",
        "Which city had the largest order?": "several rows",
    },
    staff={"What is the average age of employees who left?": "left"},
    orders={"How many orders per delivery?": "delivery"},
)
async def test_an_easier_question_is_not_answered_instead(plan, table, text, expected):
    with pytest.raises((Uncovered, Lacking), match=expected):
        await plan(table, text)


@pytest.fixture(scope="module")
async def market(tmp_path_factory):
    """A row for each city and month, up to July 2022."""
    tmp_path = tmp_path_factory.mktemp("market")
    cells = pd.MultiIndex.from_product([["Leeds", "Oslo"], range(2019, 2023), range(1, 13)])
    frame = cells.to_frame(name=["city", "year", "month"]).assign(sales=range(7, 295, 3))
    frame.query("year < 2022 or month < 8").to_csv(tmp_path / "market.csv", index=False)
    async with open_database(tmp_path) as db:
        return await add_dataset(db, tmp_path / "market.csv", ReadOptions())


@pytest.mark.parametrize(
    ("text", "is_partial"),
    [
        ("Total sales by year", True),
        ("Total sales in 2022", True),
        ("Total sales by year since 2020", True),
        ("Total sales by year before 2022", False),
        ("Total sales by year in March", False),
    ],
)
async def test_a_year_that_lacks_months_is_stated(plan, market, text, is_partial):
    made = await plan(market, text)
    assert made.assumptions == ["The table has only a part of 2022: 7 of 12 months."] * is_partial
    assert ('by="year"' in made.script()) == ("by year" in text)


async def test_a_row_for_each_city_and_month_is_not_a_home(plan, market):
    with pytest.raises(Uncovered, match=r"homes.*sales"):
        await plan(market, "How many homes were sold in Leeds in 2020?")
