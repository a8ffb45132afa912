import asyncio
import hashlib
import json
import os
import signal
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import delete, select, update

from datamind.datasets.clean.cleaner import clean_dataset
from datamind.datasets.clean.steps import Recipe
from datamind.datasets.load import load_as_read
from datamind.datasets.store import dataset_folder
from datamind.db import tables
from datamind.db.base import now
from datamind.db.revision_tables import Operation
from datamind.errors import InvalidSetting, NotFound, Refused, UnreadableData, WrongState
from datamind.knowledge.revisions import sources
from datamind.knowledge.revisions.shelf import checkouts_folder, remove_all_but
from datamind.tools import audit
from datamind.vectors import Embedding
from tests.workspace import open_tools

# It publishes as the command line does, and is killed with the whole transaction written but not committed.
KILLED = """
import os, signal, sys, json
import datamind
from datamind.knowledge.revisions import operations

async def die(session, *_):
    await session.flush()
    os.kill(os.getpid(), signal.SIGKILL)

operations.move_on = die
datamind.call("datamind_workspace_publish", json.loads(sys.argv[1]))
"""
# With no key it fails at once, so search is by words. That spares most tests the model and Chroma.
NO_EMBEDDER = "voyage:none"


@pytest.fixture
def embedding(monkeypatch):
    monkeypatch.delenv("VOYAGE_API_KEY", raising=False)
    monkeypatch.setenv("DATAMIND__KNOWLEDGE__EMBEDDER", NO_EMBEDDER)
    return Embedding(NO_EMBEDDER)


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    write(tmp_path / "shop", 30)
    (tmp_path / "shop/staff.txt").write_text("Maria leads support.")
    return tmp_path / "shop"


def write(shop, days):
    (shop / "returns.md").write_text(f"# Returns\n\nA refund takes {days} days.")
    (shop / "orders.csv").write_text(f"item,amount\nhelmet,{days}\nbell,1\nlamp,2\n")


def version(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def stating(path, days):
    triples = [{"subject": "Refund", "relation": "takes", "object": f"{days} days"}]
    return {"uri": path.as_uri(), "version": version(path), "triples": triples}


async def publish(tools, shop, days=None, **more):
    if days:
        write(shop, days)
        more["graph_sources"] = [stating(shop / "returns.md", days)]
    return await tools("datamind_workspace_publish", path=str(shop), **more)


async def begin(tools, mode):
    return {"operation_id": (await tools("datamind_operation_begin", mode=mode))["operation_id"]}


async def seen(tools, **operation):
    """What the knowledge base, SQL and the graph say."""
    passages = (await tools("kb_search", query="refund", **operation))["passages"]
    rows = (await tools("db_query_sql", sql="SELECT MAX(amount) FROM orders", **operation))["rows"]
    triples = (await tools("graph_neighbors", entity="Refund", **operation))["triples"]
    return [each["text"] for each in passages], rows, [each["object"] for each in triples]


def saying(days):
    return [f"A refund takes {days} days."], [[days]], [f"{days} days"]


async def names(tools, **operation):
    documents = (await tools("kb_list_documents", **operation))["documents"]
    return [each["name"] for each in (*documents, *(await tools("db_list_tables", **operation))["tables"])]


def files(db):
    return {path for path in db.folder.rglob("*") if len(path.name) >= 32 or path.suffix == ".parquet"}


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


async def test_exactly_one_of_two_racing_publishers_wins(tools, shop, embedding):
    async with open_tools(embedding) as rival:
        racers = [(each, await begin(each, "write"), days) for each, days in ((tools, 1), (rival, 2))]
        entries = {days: [stating(shop / "returns.md", days)] for days in (1, 2)}
        calls = (publish(each, shop, graph_sources=entries[days], **operation) for each, operation, days in racers)
        results = await asyncio.gather(*calls, return_exceptions=True)

        (lost,) = (at for at, each in enumerate(results) if isinstance(each, WrongState))
        assert "came first" in str(results[lost])
        assert [each["id"] for each in (await tools("datamind_revision_list"))["revisions"]] == [
            results[1 - lost]["revision"]
        ]
        assert (await seen(tools))[2] == [f"{2 - lost} days"]

        loser, operation, days = racers[lost]
        await loser("datamind_workspace_prepare", path="shop", **operation)
        await publish(loser, shop, graph_sources=entries[days], **operation)
        assert (await seen(tools))[2] == [f"{days} days"]


async def test_a_killed_publish_leaves_the_old_head_and_prune_frees_its_leftovers(tools, shop, db):
    head = (await publish(tools, shop, 30))["revision"]
    before = files(db)
    write(shop, 60)
    (shop / "staff.txt").unlink()
    arguments = json.dumps({"path": "shop", "graph_sources": [stating(shop / "returns.md", 60)]})

    child = await asyncio.create_subprocess_exec(sys.executable, "-c", KILLED, arguments)

    assert await child.wait() == -signal.SIGKILL
    assert [(each["id"], each["is_head"]) for each in (await tools("datamind_revision_list"))["revisions"]] == [
        (head, True)
    ]
    assert await seen(tools) == saying(30)
    assert await names(tools) == ["returns.md", "staff.txt", "orders"]
    assert files(db) > before
    await tools("datamind_revision_prune", keep=0)
    assert files(db) == before
    assert await seen(tools, **await begin(tools, "read")) == saying(30)
    await publish(tools, shop, 60)
    assert await seen(tools) == saying(60)


async def test_only_what_changed_is_embedded_again(shop):
    embedding, texts = Embedding("counted"), []

    async def embed(batch, is_query=False):
        texts.extend(batch)
        return np.ones((len(batch), 1), np.float32)

    embedding.embed = embed
    async with open_tools(embedding) as tools:
        await publish(tools, shop, 30)
        texts.clear()
        await publish(tools, shop, 60)
        assert not (await publish(tools, shop, 60))["changed"]
        found = await tools("kb_search", query="money", **await begin(tools, "read"))

    assert texts == ["Returns\nA refund takes 60 days.", "money"]
    assert [each["similarity"] for each in found["passages"]] == [1, 1]


async def test_a_source_that_changed_is_refused_and_stale_triples_never_stay(tools, shop, monkeypatch):
    head, returns = (await publish(tools, shop, 30))["revision"], shop / "returns.md"
    old = stating(returns, 30)
    for days, operation in ((40, await begin(tools, "write")), (50, {})):
        await tools("datamind_workspace_prepare", path="shop", **operation)
        write(shop, days)
        with pytest.raises(WrongState, match=r"returns.md \(changed\).*prepare again"):
            await publish(tools, shop, **operation)
    prepared = await tools("datamind_workspace_prepare", path="shop")
    assert [each["state"] for each in prepared["sources"]] == ["changed", "changed", "unchanged"]
    with pytest.raises(WrongState, match="changed since you read it"):
        await publish(tools, shop, graph_sources=[old])
    with pytest.raises(WrongState, match="left alone"):
        await tools("graph_replace_source", **old | {"triples": []})

    def scan_and_edit(*arguments, scan=sources.scan):
        folder = scan(*arguments)
        write(shop, 51)
        return folder

    with monkeypatch.context() as patch, pytest.raises(WrongState, match="while it was being read"):  # noqa: PT012
        patch.setattr(sources, "scan", scan_and_edit)
        await publish(tools, shop)
    assert (await tools("datamind_revision_show"))["id"] == head
    assert await seen(tools) == saying(30)

    write(shop, 50)
    published = await publish(tools, shop, surfaces=["kb"])
    assert published["triples_dropped"] == [returns.as_uri()]
    assert returns.as_uri() not in (await tools("graph_schema"))["sources"]
    assert (await tools("db_query_sql", sql="SELECT MAX(amount) FROM orders"))["rows"] == [[50]]

    for path, days in ((returns, 5), (returns, 50), (shop / "staff.txt", 50)):
        assert (await tools("graph_replace_source", **stating(path, days)))["changed"]
    await tools("graph_forget_source", source=(shop / "staff.txt").as_uri())
    assert not (await publish(tools, shop))["changed"]
    assert await seen(tools) == saying(50)
    assert "staff.txt" in await names(tools)


async def test_folders_surfaces_and_bad_files(tools, shop, tmp_path, tmp_path_factory):
    other, secret = tmp_path / "shop 2", tmp_path_factory.mktemp("outside") / "secret.md"
    other.mkdir()
    secret.write_text("Not for tools.")
    (other / "link.md").symlink_to(secret)
    (other / "orders.csv").write_text("item,amount\nlock,7\n")
    (other / "Café.TXT").write_text("Open at nine.\r\n", encoding="utf-16")
    (other / "scan.pdf").write_bytes(b"%PDF-1.4 cut short")
    await publish(tools, shop, 30)

    published = await publish(tools, other, surfaces=["sql"])

    assert list(published["failed"]) == [(other / "link.md").as_uri()]
    assert await names(tools) == ["returns.md", "staff.txt", "orders", "orders_2"]
    assert (await tools("datamind_source_read", uri=(other / "Café.TXT").as_uri()))["text"] == "Open at nine.\n"
    assert [Path(uri).name for uri in (await publish(tools, other))["failed"]] == ["link.md", "scan.pdf"]
    for uri in ((other / "link.md").as_uri(), secret.as_uri()):
        with pytest.raises(Refused):
            await tools("datamind_source_read", uri=uri)
    (shop / "returns.md").write_bytes(bytes(range(32)) * 9)
    with pytest.raises(UnreadableData, match="can no longer be read"):
        await publish(tools, shop)
    assert await seen(tools) == saying(30)


async def test_a_table_that_the_user_imported_or_asked_about_is_never_deleted(tools, shop, db):
    await tools("db_import_csv", path="shop/orders.csv")
    first = await publish(tools, shop, 60)
    async with db.write() as session:
        dataset_id = await session.scalar(select(tables.Dataset.id).filter_by(sha256=version(shop / "orders.csv")))
        session.add(tables.Exploration(dataset_id=dataset_id, use_rag=False, family={}))
    (shop / "orders.csv").rename(shop / "sales.csv")
    await publish(tools, shop)
    assert (await names(tools))[2:] == ["orders_earlier", "sales"]
    assert (await load_as_read(db, dataset_id)).filename == "sales.csv"

    (shop / "sales.csv").unlink()
    await publish(tools, shop)

    assert first["notes"] == ["The earlier table orders stays in the live data as orders_earlier."]
    assert (await names(tools))[2:] == ["orders_earlier", "sales_earlier"]


async def test_what_the_user_adds_or_cleans_after_a_publish_outlives_its_source(tools, shop, db, tmp_path):
    (shop / "stock.csv").write_text("item,left\nbell,4\nlamp,5\n")
    await publish(tools, shop)
    for name in ("orders.csv", "returns.md"):
        (tmp_path / name).write_bytes((shop / name).read_bytes())
    assert not (await tools("db_import_csv", path="orders.csv"))["changed"]
    assert not (await tools("kb_add_file", path="shop/staff.txt"))["changed"]
    await tools("kb_add_file", path="returns.md")
    await clean_dataset(db, await load_as_read(db, await tools.workspace.sql.dataset_id("stock")), Recipe(), save=True)
    shop.rename(tmp_path / "moved")
    with pytest.raises(UnreadableData, match="make it again empty"):
        await publish(tools, shop)
    shop.mkdir()

    await publish(tools, shop)

    assert sorted(await names(tools)) == ["orders", "returns.md", "staff.txt", "stock_earlier"]
    assert (await tools("datamind_revision_show"))["sources"] == []


async def test_a_rollback_touches_only_the_sources_that_differ(tools, shop, tmp_path):
    first = (await publish(tools, shop, 30))["revision"]
    write(shop, 60)
    await tools("kb_add_file", path="shop/returns.md")
    await tools("db_import_csv", path="shop/orders.csv", if_exists="replace")
    await tools("graph_replace_source", **stating(shop / "returns.md", 60))
    (tmp_path / "other").mkdir()
    (tmp_path / "other/mine.md").write_text("Bells ring.")
    (tmp_path / "other/theirs.md").write_text("Lamps shine.")
    await tools("kb_add_file", path="other/mine.md")
    await publish(tools, tmp_path / "other")

    await tools("datamind_revision_rollback", revision=first)

    assert await seen(tools) == saying(60)
    assert sorted(await names(tools)) == ["mine.md", "orders", "returns.md", "staff.txt"]


async def test_an_unreadable_folder_is_not_taken_as_deleted(tools, shop, monkeypatch):
    (shop / "locked").mkdir()
    (shop / "locked/keys.md").write_text("Ask Maria.")
    await publish(tools, shop)

    def deny(path, scandir=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", deny)
    for name in ("datamind_workspace_prepare", "datamind_workspace_publish"):
        with pytest.raises(UnreadableData, match="locked cannot be read: Permission denied"):
            await tools(name, path="shop")
    write(shop, 60)
    assert (await tools("kb_add_path", path="shop"))["changed"]
    assert (await tools("db_import_path", path="shop", if_exists="replace"))["changed"]
    assert "keys.md" in await names(tools)


async def test_the_pages_of_a_preparation_show_one_folder(tools, shop):
    await publish(tools, shop, graph_sources=[stating(shop / "returns.md", 30) | {"truncated": True}])
    writing = await begin(tools, "write")
    pages = [await tools("datamind_workspace_prepare", path="shop", limit=1, offset=at, **writing) for at in range(3)]
    flags = [(each["has_triples"], each["truncated"]) for page in pages for each in page["sources"]]
    assert flags == [(False, False), (True, True), (False, False)]

    write(shop, 60)

    with pytest.raises(WrongState, match=r"since its first page.*returns.md \(changed\)"):
        await tools("datamind_workspace_prepare", path="shop", offset=2, **writing)
    with pytest.raises(WrongState, match="since it was prepared"):
        await publish(tools, shop, **writing)


async def test_a_read_operation_cannot_prepare_and_checks_out_only_to_read_a_surface(tools, shop, db):
    await publish(tools, shop)
    reading = await begin(tools, "read")

    with pytest.raises(Refused, match="datamind_revision_show"):
        await tools("datamind_workspace_prepare", path="shop", **reading)
    await tools("datamind_source_read", uri=(shop / "staff.txt").as_uri(), **reading)
    for name in ("skill_list", "datamind_revision_show", "datamind_operation_end"):
        await tools(name, **reading)

    assert not checkouts_folder(db).exists()


async def test_rollback_and_prune_spare_what_is_being_read(tools, shop, db):
    first = (await publish(tools, shop, 30))["revision"]
    of_first = files(db)
    second = (await publish(tools, shop, 60))["revision"]
    pinned = await begin(tools, "read")
    (shop / "more.md").write_text("Bells ring.")
    third = (await publish(tools, shop, 90))["revision"]

    await tools("datamind_revision_rollback", revision=first)

    assert await seen(tools) == saying(30)
    assert await names(tools) == ["returns.md", "staff.txt", "orders"]
    assert (await tools("datamind_revision_prune", keep=0))["removed"] == [third]
    assert await seen(tools, **pinned) == saying(60)
    async with db.write() as session:
        await session.execute(update(Operation).values(expires_at=now() - timedelta(seconds=1)))
    with pytest.raises(NotFound, match="expires"):
        await seen(tools, **pinned)
    assert (await tools("datamind_revision_prune", keep=0))["removed"] == [second]
    assert files(db) == of_first
    with pytest.raises(NotFound, match="no revision"):
        await tools("datamind_revision_rollback", revision=second)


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
