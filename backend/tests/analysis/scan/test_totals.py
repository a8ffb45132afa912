import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def till(random):
    """A row for each thing sold. The dearest size is the rarest, and so brings in least."""
    rows = 900
    size = random.choice(["small", "large", "giant"], rows, p=[0.6, 0.37, 0.03])
    opened = pd.Timestamp("2024-01-01 11:00") + pd.to_timedelta(random.integers(0, 200, rows), unit="D")
    return pd.DataFrame(
        {
            "sold": opened + pd.to_timedelta(random.exponential(150, rows).round(), unit="min"),
            "size": size,
            "price": np.select([size == "small", size == "large"], [9, 12], 30) + random.integers(0, 8, rows) / 4,
        }
    )


def totals(found):
    return [question.text for question in found.questions if question.plan.calls[0].method == "aggregate"]


async def test_a_goal_about_revenue_and_busy_times_leads_with_a_total_and_a_count(scan, till):
    found = await scan(till, "What drives our revenue, and when are we busiest?")
    assert [question.text for question in found.questions[:2]] == [
        "Which size has the highest revenue in total?",
        "Which hour has the most rows, by sold?",
    ]


async def test_a_table_of_sales_gets_one_total_after_its_best_lead(scan, till):
    found = await scan(till.rename(columns={"price": "sales"}))
    assert totals(found) == [found.questions[1].text] == ["Which size has the highest sales in total?"]


@pytest.mark.parametrize("goal", [None, "Why do prices differ?"])
async def test_prices_are_not_added_up_unasked(scan, till, goal):
    assert not totals(await scan(till, goal))
