"""A folder to publish, and what the surfaces say of it."""

import hashlib

import pytest

from datamind.vectors import Embedding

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
