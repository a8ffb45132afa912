"""Preparing a folder and publishing it: all of it, or nothing."""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

from datamind.errors import Refused, UnreadableData, WrongState
from datamind.knowledge.revisions import sources
from datamind.vectors import Embedding
from tests.knowledge.revisions.folder import begin, files, names, publish, saying, seen, stating, write
from tests.knowledge.revisions.folder import embedding as embedding
from tests.knowledge.revisions.folder import shop as shop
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
