import numpy as np
import pandas as pd
import pytest

from datamind import methods
from datamind.analysis.scan import scan_table


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def orders(random):
    """Columns that have nothing to do with each other."""
    rows = 1200
    return pd.DataFrame(
        {
            **{name: random.normal(50, 10, rows).round(2) for name in ("weight", "depth", "speed", "load")},
            "region": random.choice(["east", "north", "south", "west"], rows),
            "channel": random.choice(["post", "shop", "web"], rows),
            "placed": pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, 730, rows), unit="D"),
        }
    )


@pytest.fixture
def scan(add_table):
    async def run(frame, goal=None, count=10):
        return scan_table(await add_table(frame), goal, count)

    return run


@pytest.fixture
def supported(add_table):
    """Scan a table, run each question's script here, and give the outcomes that the family supports."""

    async def run(frame, goal=None):
        dataset, kept = await add_table(frame), []
        found = scan_table(dataset, goal, 10)
        for plan in (question.plan for question in found.questions):
            table = pd.read_parquet(dataset.table, columns=plan.columns_to_load)
            dates = [
                column.name for column in dataset.profile.columns if column.type == "date" and column.name in table
            ]
            names = {"df": table.astype(dict.fromkeys(dates, "datetime64[ns]")), "pd": pd, "methods": methods}
            exec("\n".join(step.code() for step in plan.steps), names)
            outcome = eval(plan.calls[0].code(), names).outcome
            if outcome.evidence and found.family.judge(plan, outcome.evidence) == "supported":
                kept.append(outcome)
        return kept

    return run
