"""Browsing and deleting what the workspace holds, and calling tools."""

import sqlite3
from contextlib import closing

import pytest

from tests.app.server import Server
from tests.app.test_chat import QUESTION, SHIPPING


def deletions(server, path):
    """The statuses of deleting something twice."""
    return [server.http.delete(path).status_code for _ in "12"]


def test_a_document_is_uploaded_read_searched_and_deleted(server):
    assert server.add_document("Shipping.MD", SHIPPING)["changed"]
    assert not server.add_document("Shipping.MD", SHIPPING)["changed"]
    assert not server.add_document("copy.md", SHIPPING)["changed"]

    (document,) = server.get("/documents")
    (chunk,) = server.get(f"/documents/{document['id']}/chunks")
    assert (document["name"], chunk["heading"]) == ("Shipping.MD", "Shipping")
    assert server.call("kb_search", query=QUESTION)["passages"][0]["text"] == chunk["text"]

    assert deletions(server, f"/documents/{document['id']}") == [204, 404]
    assert server.get("/documents") == []
    assert list((server.folder / "files").iterdir()) == []


@pytest.mark.parametrize(("name", "content"), [("shipping.md", b""), ("shipping.docx", b"PK"), ("a.pdf", b"No PDF")])
def test_a_refused_upload_keeps_the_earlier_one(server, name, content):
    server.add_document("shipping.md", SHIPPING)
    before = server.get("/documents")

    refused = server.http.post("/documents", files={"file": (name, content)})

    assert refused.status_code == 422
    assert name in refused.json()["detail"]
    assert server.get("/documents") == before
    assert {path.name: path.read_bytes() for path in (server.folder / "files").iterdir()} == {"shipping.md": SHIPPING}


def test_a_path_outside_the_uploads_is_refused_even_with_approval(server, tmp_path):
    (tmp_path / "notes.md").write_bytes(SHIPPING)

    call = {"arguments": {"path": str(tmp_path / "notes.md")}, "approve": True}
    refused = server.http.post("/tools/kb_add_file", json=call)

    assert (refused.status_code, refused.json()["code"]) == (403, "refused")
    assert server.get("/documents") == []


def test_a_dataset_is_a_table_and_gives_triples_that_have_no_id(server, dataset):
    (table,) = server.get("/tables")
    assert (table["name"], table["row_count"], f"/datasets/{table['dataset_id']}") == ("penguins", 344, dataset)
    server.call("graph_upsert_triples", triples=[{"subject": "Gentoo", "relation": "lives_on", "object": "Biscoe"}])

    page = server.get("/triples", limit=2)
    own, automatic = page["triples"]
    assert (page["total"], own["sources"], automatic["id"]) == (1 + len(table["columns"]), ["user"], None)
    assert server.get("/triples", limit=1, offset=1)["triples"] == [automatic]
    assert server.get("/triples", search="lives biscoe")["triples"] == [own]
    assert deletions(server, f"/triples/{own['id']}") == [204, 404]


def test_a_connection_lists_its_tables_until_it_is_deleted(server, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as db:
        db.execute("CREATE TABLE stock (item TEXT)")
    assert server.command("connect", "shop", f"sqlite:///{tmp_path / 'shop.db'}").wait() == 0

    assert [each["name"] for each in server.get("/connections")] == ["shop"]
    assert [each["name"] for each in server.get("/tables", database="shop")] == ["stock"]
    assert deletions(server, "/connections/shop") == [204, 404]
    assert server.http.get("/tables?database=shop").status_code == 404


def test_only_the_profiles_own_skill_can_be_deleted(server):
    built_in = server.get("/skills")["skills"][0]["name"]
    folder = server.folder / "skills/closing"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: closing\ndescription: Close a month.\n---\nAdd up the orders.\n")

    skill = server.get("/skills/closing")
    assert (skill["origin"], skill["body"].strip()) == ("profile", "Add up the orders.")
    assert deletions(server, "/skills/closing") == [204, 404]
    assert deletions(server, f"/skills/{built_in}") == [403, 403]


def test_a_memory_is_listed_named_by_the_finding_that_used_it_and_deleted(server, dataset):
    definition = "Heft means body_mass_g divided by 1000."
    saved = server.call("memory_save", text=definition)
    assert saved["receipt"]["tool"] == "memory_save"
    assert [(each["text"], each["scope"]) for each in server.get("/memories")] == [(definition, "profile")]

    run = server.ended(server.start(dataset, "Does heft differ by species?"))

    assert server.get(f"{dataset}/insights/{run['insight_id']}/explanation")["knowledge"] == [
        {"name": "Definition used", "meaning": f"“{definition}” (Memory)"}
    ]
    assert deletions(server, f"/memories/{saved['id']}") == [204, 404]


def test_the_status_names_a_hosted_embedder(server, model, tmp_path):
    assert server.get("/status")["hosted_embedder"] is None
    hosted = {"KNOWLEDGE__EMBEDDER": "openai:small", "KNOWLEDGE__API_BASE": model.settings["LLM__API_BASE"]}
    with Server(tmp_path / "home", **hosted) as other:
        assert other.get("/status")["hosted_embedder"] == "openai:small"
