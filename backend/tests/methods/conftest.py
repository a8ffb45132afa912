from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def penguins():
    return pd.read_csv(Path(__file__).parents[3] / "examples" / "penguins.csv")


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "output"
