import numpy as np
import pandas as pd
import polars as pl
import pytest

from datamind.datasets.clean.apply import apply_steps
from datamind.datasets.clean.cleaner import clean_dataset, propose_recipe


def dirty_orders():
    """300 orders and 5 repeats, with one fault of each kind."""
    random = np.random.default_rng(0)
    orders = pd.DataFrame(
        {
            "region": np.repeat(["North", "north", "South", "South ", "Westside", "Wetside"], [90, 9, 90, 10, 100, 1]),
            "age": random.integers(18, 80, 300),
            "amount": random.normal(50, 5, 300).round(2),
            "score": random.normal(50, 10, 300).round(1).astype(object),
            "currency": "EUR",
        }
    )
    orders.loc[10:29, "age"] = -999
    orders.loc[40:49, "amount"] = None
    orders.loc[50, "amount"] = 4321.5
    orders.loc[60:62, "score"] = "see note"
    return pd.concat([orders, orders[:5]])


@pytest.fixture
def cleaned(db, add_table):
    """Store a pandas frame, and clean it by the proposed recipe."""

    async def clean(frame, level="repairs"):
        dataset = await add_table(frame)
        return await clean_dataset(db, dataset, await propose_recipe(db, dataset, level))

    return clean


@pytest.fixture
def apply(tmp_path):
    """The columns after the steps, and what each step did."""

    def run(columns, *steps):
        pl.DataFrame(columns).write_parquet(tmp_path / "before.parquet")
        changes = apply_steps(tmp_path / "before.parquet", steps, tmp_path / "after.parquet")
        return pl.read_parquet(tmp_path / "after.parquet").to_dict(as_series=False), changes

    return run
