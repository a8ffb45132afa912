import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def tables(tmp_path):
    """Three shops' orders: the same columns, no row in common, and one pattern that only the east has."""
    folder = tmp_path / "tables"
    folder.mkdir()
    for seed, name in enumerate(["east", "north", "south"]):
        random = np.random.default_rng(seed)
        carrier, weight = random.choice(["Postal", "Courier"], 120), random.uniform(1, 30, 120)
        orders = {
            "carrier": carrier,
            "weight": weight,
            "delivery_days": random.normal(4, 1, 120) + 3 * (carrier == "Postal"),
            "fee": weight + random.normal(20, 6, 120),
            "rating": random.normal(3, 0.5, 120) + 2 * (carrier == "Courier") * (name == "east"),
        }
        pd.DataFrame(orders).round(2).to_csv(folder / f"{name}.csv", index=False)
    return folder
