"""What stays when the head moves on or back: the user's own data, and what is being read."""

from datetime import timedelta

import pytest
from sqlalchemy import select, update

from datamind.datasets.clean.cleaner import clean_dataset
from datamind.datasets.clean.steps import Recipe
from datamind.datasets.load import load_as_read
from datamind.db import tables
from datamind.db.base import now
from datamind.db.revision_tables import Operation
from datamind.errors import NotFound, UnreadableData
from tests.knowledge.revisions.folder import begin, files, names, publish, saying, seen, stating, version, write
from tests.knowledge.revisions.folder import embedding as embedding
from tests.knowledge.revisions.folder import shop as shop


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
