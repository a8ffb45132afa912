"""Operations, and what a reader who has pinned a revision sees."""

import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import delete

from datamind.datasets.clean.cleaner import clean_dataset
from datamind.datasets.clean.steps import Recipe
from datamind.datasets.load import load_as_read
from datamind.datasets.store import dataset_folder
from datamind.db import tables
from datamind.errors import InvalidSetting, NotFound, Refused, WrongState
from datamind.knowledge.revisions.shelf import checkouts_folder, remove_all_but
from datamind.tools import audit
from tests.knowledge.revisions.folder import begin, names, publish, saying, seen, version
from tests.knowledge.revisions.folder import embedding as embedding
from tests.knowledge.revisions.folder import shop as shop
from tests.workspace import open_tools


async def test_a_pinned_reader_is_unmoved_by_a_publish_and_by_direct_writes(tools, shop, db, embedding):
    await publish(tools, shop, 30)
    pinned, uri, first = await begin(tools, "read"), (shop / "returns.md").as_uri(), version(shop / "returns.md")
    assert await seen(tools, **pinned) == saying(30)

    (shop / "staff.txt").unlink()
    second = (await publish(tools, shop, 60))["revision"]
    later = await begin(tools, "read")
    assert await seen(tools) == saying(60)
    assert await names(tools) == ["returns.md", "orders"]
    assert "60 days" in (await tools("datamind_source_read", uri=uri))["text"]

    await tools("kb_remove_document", document="returns.md")
    await tools("graph_forget_source", source=uri)
    await tools("graph_upsert_triples", triples=[{"subject": "Refund", "relation": "takes", "object": "ages"}])
    await tools("db_save_query", sql="SELECT 99 AS amount", table="orders", if_exists="replace")
    assert not dataset_folder(db, version(shop / "orders.csv")).exists()
    assert await seen(tools) == ([], [[99]], ["ages"])

    async with open_tools(embedding) as elsewhere:
        assert await seen(tools, **pinned) == await seen(elsewhere, **pinned) == saying(30)
        assert await seen(elsewhere, **later) == saying(60)
    assert await names(tools, **pinned) == ["returns.md", "staff.txt", "orders"]
    raw = await tools("datamind_source_read", uri=uri, offset=11, limit=17, **pinned)
    assert (raw["text"], raw["version"], raw["next_offset"]) == ("A refund takes 30", first, 28)

    again = await publish(tools, shop)
    assert (again["revision"], again["changed"]) == (second, True)
    assert await seen(tools) == (*saying(60)[:2], ["ages", "60 days"])
    assert (await tools("db_query_sql", sql="SELECT * FROM orders_earlier"))["rows"] == [[99]]


async def test_a_pinned_table_is_analysed_after_the_live_one_is_cleaned_again_and_deleted(
    tools, shop, db, warm_sandbox
):
    (shop / "orders.csv").write_text("city,amount\n" + "Porto,10\n" * 30 + "porto ,10\nFaro,42\n")
    await publish(tools, shop)
    pinned, cities = await begin(tools, "read"), "SELECT COUNT(DISTINCT city) FROM orders"
    graph, tools.sandbox = await tools("graph_schema", **pinned), warm_sandbox

    dataset = await load_as_read(db, await tools.workspace.sql.dataset_id("orders"))
    await clean_dataset(db, dataset, Recipe(), save=True)
    assert (await tools("db_query_sql", sql=cities, **pinned))["rows"] == [[2]]
    assert (await tools("db_query_sql", sql=cities))["rows"] == [[3]]
    async with db.write() as session:
        await session.execute(delete(tables.Dataset))
    await remove_all_but(db.folder / "datasets", ())

    asked = await tools("dataset_ask", dataset="orders", question="What is the maximum amount?", **pinned)
    assert "42" in json.dumps(asked["finding"]["facts"])
    assert await tools("graph_schema", **pinned) == graph
    with closing(sqlite3.connect(shop / "archive.db")) as archive:
        archive.execute("CREATE TABLE old (amount)")
    await tools.workspace.sql.connect("archive", str(shop / "archive.db"))
    with pytest.raises(WrongState, match="Leave out operation_id"):
        await tools("db_query_sql", sql="SELECT * FROM old", database="archive", **pinned)
    with pytest.raises(WrongState, match="Leave out operation_id"):
        await tools("insight_search", **pinned)


async def test_a_read_operation_cannot_prepare_and_checks_out_only_to_read_a_surface(tools, shop, db):
    await publish(tools, shop)
    reading = await begin(tools, "read")

    with pytest.raises(Refused, match="datamind_revision_show"):
        await tools("datamind_workspace_prepare", path="shop", **reading)
    await tools("datamind_source_read", uri=(shop / "staff.txt").as_uri(), **reading)
    for name in ("skill_list", "datamind_revision_show", "datamind_operation_end"):
        await tools(name, **reading)

    assert not checkouts_folder(db).exists()


async def test_operations_refuse_misuse_and_receipts_name_their_skills(tools, shop, db):
    with pytest.raises(WrongState, match="Nothing is published yet"):
        await begin(tools, "read")
    with pytest.raises(NotFound, match="Call datamind_operation_begin"):
        await tools("kb_count", operation_id="made-up")
    with pytest.raises(InvalidSetting, match="operation_id"):
        await tools("kb_count", operation_id="")
    writing = await begin(tools, "write")
    skill = await tools("skill_get", name="read-ab-test", **writing)
    await tools("skill_get", name="check-new-table")

    receipt = (await publish(tools, shop, **writing))["receipt"]

    assert receipt["skills"] == [{key: skill[key] for key in ("name", "version", "sha256")}]
    assert (await publish(tools, shop, 60, **writing))["changed"]
    reading = await begin(tools, "read")
    with pytest.raises(Refused, match="this is a read operation"):
        await tools("kb_remove_document", document="staff.txt", **reading)
    (entry,) = await audit.latest(db, 1)
    assert (entry["outcome"], entry["operation_id"]) == ("refused", reading["operation_id"])
    await tools("memory_save", text="Refunds are slow.")
    assert (await tools("memory_recall", query="refunds", **reading))["memories"]
    await tools("skill_get", name="read-ab-test", **reading)
    assert (await tools("datamind_operation_end", **reading))["skills"] == receipt["skills"]
    with pytest.raises(NotFound):
        await tools("kb_count", **reading)
