"""A ratio of totals is not the mean of the rows' ratios."""

import pytest

from datamind.analysis.planning.drafting.gaps import Uncovered
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import lines, orders

by_city = lines.groupby("city").profit.sum() / lines.groupby("city").sales.sum()
overall = lines.profit.sum() / lines.sales.sum()


@cases(
    lines={
        "What is the overall profit margin?": 100 * overall,
        "What is our margin in Oslo?": 100 * by_city["Oslo"],
        "Profit as a percentage of sales": 100 * overall,
        "What is the ratio of profit to sales?": overall,
        "Which city has the lowest profit margin?": by_city.idxmin(),
        "Which city has the highest profit to sales ratio?": by_city.idxmax(),
        "What is the average ratio of profit to sales?": (lines.profit / lines.sales).mean(),
    },
    orders={"Total price divided by total quantity": orders.price.sum() / orders.quantity.sum()},
)
async def test_one_total_is_divided_by_another(check, table, text, expected):
    await check(table, text, expected)


@cases(
    lines={
        "Which cities have a profit margin above 10%?": "a condition on a ratio",
        "Is the profit margin rising?": "rising",
        "Profit margin and discount by city": "discount",
        "Discount as a percentage of sales": "share",
    },
    orders={"Profit margin by city": "one column of profit"},
)
async def test_an_unclear_ratio_has_no_plan(plan, table, text, expected):
    with pytest.raises(Uncovered, match=expected):
        await plan(table, text)
