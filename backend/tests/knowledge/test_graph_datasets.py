import pandas as pd
import pytest
from sqlalchemy import delete, select, update

from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.db import tables
from datamind.knowledge.graph import joins
from tests.workspace import open_tools

NUMBERS = list(range(1, 31))
CODES = [f"C{number:02}" for number in NUMBERS]


@pytest.fixture
def add(db, tmp_path):
    async def add(name, columns):
        pd.DataFrame(columns).to_csv(tmp_path / f"{name}.csv", index=False)
        return await add_dataset(db, tmp_path / f"{name}.csv", ReadOptions())

    return add


@pytest.fixture
async def orders(add):
    await add("customers", {"id": NUMBERS, "city": ["Oslo", "Rome"] * 15})
    return await add("orders", {"id": range(1, 61), "customer_id": NUMBERS * 2, "quantity": NUMBERS[::-1] * 2})


async def joined(tools):
    page = await tools.workspace.graph.triples("refers_to")
    return [(each.subject, each.object) for each in page.triples]


async def test_a_table_brings_its_joins_and_columns(tools, orders):
    evidence = (await tools.toolbox.call("graph_neighbors", {"entity": "Orders"})).result.evidence()

    assert [each.text for each in evidence] == [
        "orders joins customers on orders.customer_id = customers.id",
        "orders has column orders.id",
        "orders has column orders.customer_id",
        "orders has column orders.quantity",
    ]
    assert evidence[0].source == "Graph: table orders, table customers"


@pytest.mark.parametrize(
    ("key", "keys", "column", "values", "is_join"),
    [
        ("customer_id", NUMBERS, "BillingCustID", NUMBERS[:20] * 2, True),
        ("customerid", NUMBERS, "customer_id", NUMBERS[:20] * 2, True),
        ("customer_id", NUMBERS, "customer", NUMBERS * 2, True),
        ("code", CODES, "buyer", CODES[:20] * 2, True),
        ("customer_id", CODES, "customer_id", CODES[:20], True),
        ("*", CODES, "^buyer$", CODES[:20] * 2, True),
        ("id", NUMBERS, "id", NUMBERS[:25], False),
        ("customer_id", NUMBERS, "order_id", NUMBERS[:25], False),
        ("id", [f"{n:04}" for n in NUMBERS], "id", [f"{n:04}" for n in NUMBERS[:25]], False),
        ("age", [n * 3 for n in NUMBERS], "age", [n * 3 for n in NUMBERS] * 2, False),
        ("price", [n + 0.5 for n in NUMBERS], "price", [n + 0.5 for n in NUMBERS] * 2, False),
        ("customer_id", NUMBERS, "customer_id", [n + 25 for n in NUMBERS] * 2, False),
        ("customer_id", CODES * 2, "customer_id", CODES * 3, False),
    ],
)
async def test_a_join_takes_a_unique_side_shared_values_and_more_than_chance(
    tools, add, key, keys, column, values, is_join
):
    await add("customers", {key: keys, "weight": [at / 7 for at in range(len(keys))]})
    await add("orders", {column: values, "total": [at / 3 for at in range(len(values))]})

    assert await joined(tools) == ([(f"orders.{column}", f"customers.{key}")] if is_join else [])


async def test_another_process_does_not_read_the_tables_again(tools, orders, embedding, monkeypatch):
    found = await joined(tools)
    monkeypatch.delattr(joins, "_values")

    async with open_tools(embedding) as other:
        assert await joined(other) == found == [("orders.customer_id", "customers.id")]


async def test_stored_triples_meet_a_table_and_outlive_it(tools, orders, db):
    graph = tools.workspace.graph
    await tools("graph_upsert_triples", triples=[{"subject": "Finance", "relation": "owns", "object": "Orders"}])
    path = await tools("graph_traverse", entity="Finance", to="customers")
    assert [each["relation"] for each in path["triples"]] == ["owns", "joins"]
    assert [bool(each.id) for each in (await graph.triples(limit=2)).triples] == [True, False]
    assert [each.name for each in await graph.mentioned("customers of finance")] == ["Finance"]

    async with db.write() as session:
        await session.execute(delete(tables.Dataset).filter_by(id=orders.id))

    assert [each.sentence for each in (await graph.triples("orders")).triples] == ["Finance owns Orders"]


async def test_a_finding_appears_until_it_is_stale(tools, orders, db):
    assert (await tools.workspace.graph.triples("has_finding")).total == 0
    async with db.write() as session:
        basis = await session.scalar(select(tables.DatasetProfile.basis).filter_by(dataset_id=orders.id))
        asked = {"text": "Mean?", "category": "eda", "origin": "user", "expected_output_type": "", "rationale": ""}
        session.add(tables.ResearchQuestion(id="q", dataset_id=orders.id, columns=[], fields=[], **asked))
        await session.flush()
        ran = {"question_id": "q", "question_text": "Mean?", "status": "succeeded", "max_attempts": 1}
        session.add(tables.AnalysisRun(id="r", dataset_id=orders.id, basis=basis, **ran))
        await session.flush()
        found = {"summary_text": "The mean is 15.5.", "key_takeaways": [], "finding": {"columns": ["quantity"]}}
        session.add(tables.Insight(dataset_id=orders.id, run_id="r", **found))

    (triple,) = (await tools("graph_neighbors", entity="orders.quantity", direction="out"))["triples"]
    assert (triple["object"], triple["object_type"]) == ("The mean is 15.5.", "finding")

    async with db.write() as session:
        await session.execute(update(tables.AnalysisRun).values(basis="an earlier recipe"))
    assert (await tools.workspace.graph.triples("has_finding")).total == 0
