"""Recall with the real embedder, index and sandbox."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from datamind.analysis.question import Question
from datamind.analysis.recall.index import RecallIndex
from datamind.analysis.recall.recollection import retrieve
from datamind.config import RecallSettings
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset

DEFAULTS = RecallSettings()
MEDIAN_PRICE = "What is the median unit price?"
MEDIAN_COST = "What is the median shipping cost?"
RENAMED = {"unit_price": "Price per unit", "quantity": "Quantity", "region": "Sales region", "discount": "Discount"}


def sales(seed, rows=200):
    """A month of orders. Price differs by region, and larger orders get larger discounts."""
    random = np.random.default_rng(seed)
    region = random.choice(["Northland", "Southland", "Westmark"], rows)
    quantity = random.integers(1, 40, rows)
    return pd.DataFrame(
        {
            "region": region,
            "unit_price": (random.normal(50, 8, rows) + 15 * (region == "Northland")).round(2),
            "quantity": quantity,
            "discount": (quantity / 4 + random.normal(10, 3, rows)).round(2),
            "shipping_cost": random.gamma(4, 2, rows).round(2),
        }
    )


@pytest.fixture
def index(db, embedding):
    with closing(RecallIndex(db, embedding)) as opened:
        yield opened


@pytest.fixture
def recalling(analyst, index):
    """Like `analyst`, with recall on."""

    def make(model=None, *, enabled=True, learn=True, **settings):
        plain = analyst(model, **settings)
        recall = RecallSettings(enabled=enabled, learn=learn)
        return replace(plain, settings=plain.settings.model_copy(update={"recall": recall}), recall_index=index)

    return make


@pytest.fixture
def add(db, tmp_path):
    async def store(name, frame):
        frame.to_csv(tmp_path / name, index=False)
        return await add_dataset(db, tmp_path / name, ReadOptions())

    return store


@pytest.fixture
async def january(add, recalling):
    """A table that the user has asked one question of."""
    dataset = await add("january.csv", sales(1))
    await recalling().ask(dataset, Question(text=MEDIAN_COST))
    return dataset


@pytest.fixture
async def february(add):
    return await add("february.csv", sales(2).rename(columns=RENAMED))


@pytest.fixture
def sources(index):
    """The tables that a dataset recalls."""

    async def find(dataset, through=index):
        return {each.dataset for each in await retrieve(through, dataset, DEFAULTS.min_similarity)}

    return find


async def explore(analyst, dataset):
    findings = []
    await analyst.explore(dataset, None, findings)
    return findings
