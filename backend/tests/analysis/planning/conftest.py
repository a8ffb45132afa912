import numpy as np
import pandas as pd
import pytest

from datamind import methods
from datamind.analysis.checking.fields import answer_fields
from datamind.analysis.facts import fact_tags, method_facts
from datamind.analysis.planning.planner import plan_question
from datamind.analysis.planning.request import split_request
from datamind.analysis.question import Question
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import open_database
from datamind.sandbox.table import read_table
from tests.analysis.planning.tables import TABLES


@pytest.fixture(scope="session")
async def datasets(tmp_path_factory):
    folder, stored = tmp_path_factory.mktemp("tables"), {}
    async with open_database(folder) as db:
        for name, frame in TABLES.items():
            frame.to_csv(folder / f"{name}.csv", index=False)
            stored[name] = await add_dataset(db, folder / f"{name}.csv", ReadOptions())
    return stored


@pytest.fixture
def plan(datasets):
    """`table` is a dataset, or the name of one in `tables`."""

    async def make(table, text, fields=(), decisions=None):
        dataset = datasets[table] if isinstance(table, str) else table
        return await plan_question(Question(text=text, fields=list(fields)), dataset, decisions)

    return make


@pytest.fixture
def answer(datasets, plan, monkeypatch):
    """Plan a question, run its script in this process without drawing, and give the fields."""

    async def run(table, text, fields=("answer",), decisions=None):
        dataset = datasets[table] if isinstance(table, str) else table
        made, outcomes = await plan(dataset, text, fields, decisions), []
        monkeypatch.setattr(methods, "show", lambda result, **options: outcomes.append(result.outcome))
        with dataset.table.open("rb") as file:
            frame = read_table(file, made.columns_to_load)
        with pd.option_context("mode.chained_assignment", None):
            exec(made.script(), {"df": frame, "pd": pd, "np": np})
        return answer_fields(fields, method_facts(outcomes, fact_tags(made)), made, split_request(text, fields))

    return run


@pytest.fixture
def check(answer):
    """`expected` is one value, or a value for each field."""

    async def run(table, text, expected):
        wanted = expected if isinstance(expected, dict) else {"answer": expected}
        assert await answer(table, text, list(wanted)) == pytest.approx(wanted)

    return run


def cases(**by_table):
    """Parametrise a test with each table's questions, and what is expected of them."""
    rows = [(table, *case) for table, listed in by_table.items() for case in listed.items()]
    return pytest.mark.parametrize(("table", "text", "expected"), rows, ids=[text[:70] for _, text, _ in rows])
