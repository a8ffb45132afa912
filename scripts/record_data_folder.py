"""Make this version's data folder for backend/tests/promises, through the product and with a scripted language model.

It holds one of everything. Beside it go its backup, and what the routes and tools say about it.
"""

import json
import os
import shutil
import socket
import sqlite3
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from typing import Any

from datamind import __version__
from tests.app.server import Server, scripted_model
from tests.promises.folders import BIRTHPLACE, FOLDERS, Reopened, unpack

HOME, WORK, TARGET = BIRTHPLACE / "home", BIRTHPLACE / "work", FOLDERS / __version__
SKILL = "---\nname: closing\ndescription: Close a month.\n---\nAdd up the orders.\n"
Request = dict[str, Any]


def orders(fee: int) -> str:
    rows = [
        f"{n},0{n % 9 + 1}/0{n % 4 + 1}/2024,C{n % 12},{'Postal' if n % 2 else 'Courier'},"
        f"{'' if n == 7 else fee + 9 * (n % 2) + n % 5},{'größe 東京' if n % 3 else 'plain'}"
        for n in range(40)
    ]
    return "\n".join(["order_id,ordered,customer_id,carrier,fee,note", *rows])


def command(server: Any, *arguments: object) -> None:
    if code := server.command(*arguments).wait():
        sys.exit(f"datamind {arguments[0]} ended with {code}.")


def analyse(server: Any, model: Any) -> None:
    dataset = server.upload(orders(20).encode(), "orders.csv")
    server.settled(server.post(f"{dataset}/read", dayfirst=False))
    steps = [{"action": "drop_column", "column": "note"}]
    server.http.put(f"{dataset}/cleaning", json={"steps": steps}).raise_for_status()
    server.post(f"{dataset}/questions", goal="What drives the fee?", count=2)
    planned = server.ended(server.start(dataset, "Does fee differ by carrier?"))
    model.scripts = ["print('mean:', df['fee'].mean())", *(f"raise ValueError({n})" for n in range(3))]
    written = server.ended(server.start(dataset, "What is the mean fee?", strategy="code"))
    failed = server.ended(server.start(dataset, "What is the highest fee?", strategy="code"))
    if (outcomes := [run["status"] for run in (planned, written, failed)]) != ["succeeded", "succeeded", "failed"]:
        sys.exit(f"The runs ended as {outcomes}.")
    server.post(f"{dataset}/report")
    server.upload(orders(30).encode(), "later_orders.csv")
    server.upload(b"\0\1\2" * 40, "unreadable.csv")


def add_knowledge(server: Any, model: Any) -> None:
    server.add_document("returns.md", b"# Returns\n\nA return costs 4 euros.\n")
    server.call("graph_upsert_triples", triples=[{"subject": "Postal", "relation": "serves", "object": "Iceland"}])
    (server.folder / "skills/closing").mkdir(parents=True)
    (server.folder / "skills/closing/SKILL.md").write_text(SKILL)
    with closing(sqlite3.connect(WORK / "shop.db")) as shop:
        shop.execute("CREATE TABLE stock (item TEXT)")
    command(server, "connect", "shop", WORK / "shop.db")

    chat = server.post("/conversations")["id"]
    model.replies = [model.success("A return costs 4 euros.")]
    server.http.post(f"/conversations/{chat}/messages", json={"text": "What does a return cost?"}).raise_for_status()
    server.call("memory_save", text="The financial year starts in April.", scope="global")
    server.call("memory_save", text="Fees are in euros.", scope="profile")
    server.call("memory_save", text="Today is about returns.", scope="session", session=chat)
    server.env["DATAMIND__DATA__PROFILE"] = "second"
    command(server, "tool", "call", "memory_save", json.dumps({"text": "Fees are in pounds."}))
    del server.env["DATAMIND__DATA__PROFILE"]


def publish(server: Any) -> None:
    (folder := WORK / "published").mkdir()
    for price in (45, 50):
        (folder / "shipping.md").write_text(f"# Shipping\n\nExpress delivery costs {price} euros.\n")
        (folder / "customers.csv").write_text(
            "customer_id,credit\n" + "".join(f"C{n},{price + n}\n" for n in range(12))
        )
        operation = {"operation_id": server.call("datamind_operation_begin", mode="write")["operation_id"]}
        sources = server.call("datamind_workspace_prepare", path=str(folder), **operation)["sources"]
        triples = [{"subject": "Express delivery", "relation": "costs", "object": f"{price} euros"}]
        graph = [{"uri": sources[-1]["uri"], "version": sources[-1]["version"], "triples": triples}]
        server.call("datamind_workspace_publish", path=str(folder), graph_sources=graph, **operation)
    server.call("datamind_workspace_prepare", path=str(folder))


def experiment(server: Any) -> None:
    (folder := WORK / "tables").mkdir()
    (folder / "east.csv").write_text(orders(10))
    flags = ["--model", "none", "--questions", 1, "--strategy", "auto", "--strategy", "plan"]
    command(server, "experiment", "strategies", folder, *flags, "--out", WORK / "experiment")


def make() -> str:
    """The path of a run that is still queued."""
    with scripted_model() as model:
        settings = model.settings | {"RECALL__ENABLED": "true", "TOOLS__ALLOWED_PATHS": WORK}
        with Server(HOME, **settings) as server:
            analyse(server, model)
            add_knowledge(server, model)
            publish(server)
            experiment(server)
            # These store what they work out: the likely joins, and the vectors of tables.
            server.get("/triples")
            later = next(each for each in server.get("/datasets") if each["filename"] == "later_orders.csv")
            server.get(f"/datasets/{later['id']}/recall")
            # So its worker's row stays.
            server.process.kill()
    server = Server(HOME)
    server.flags.append("--no-worker")
    with server:
        queued: str = server.start(f"/datasets/{later['id']}", "What is the median fee?")
        command(server, "backup", BIRTHPLACE / "backup.zip")
    # The key is a secret, and Chroma pads its files with whatever was in this machine's memory.
    for name in ("signing.key", "recall.made", "passages.made"):
        (server.folder / name).unlink(missing_ok=True)
    for name in ("recall", "passages"):
        shutil.rmtree(server.folder / name)
    return queued


def requests(server: Any) -> list[Request]:
    ids = {each["filename"]: f"/datasets/{each['id']}" for each in server.get("/datasets")}
    dataset, chat = ids["orders.csv"], server.get("/conversations")[0]["id"]
    paths = ["/datasets", "/documents", "/tables", "/connections", "/triples", "/memories", "/experiments"]
    paths += ["/skills/closing", "/conversations", f"/conversations/{chat}", f"{ids['later_orders.csv']}/recall"]
    paths += [f"/documents/{each['id']}/chunks" for each in server.get("/documents")]
    paths += [path for each in ids.values() for path in (each, f"{each}/questions")]
    parts = ["profile", "profile?stage=cleaned", "rows", "cleaning", "comparison", "runs", "insights", "model-calls"]
    paths += [f"{dataset}/{part}" for part in (*parts, "jobs", "report")]
    paths += [f"{dataset}/runs/{each['id']}" for each in server.get(f"{dataset}/runs")]
    insights = [f"{dataset}/insights/{each['id']}" for each in server.get(f"{dataset}/insights")]
    paths += [f"{each}/visualization" for each in insights]
    files = [f"{each}/chart.png" for each in insights if server.get(f"{each}/visualization")]
    files += [f"{dataset}/report?format={kind}" for kind in ("html", "md", "pdf", "ipynb")]
    revisions = server.call("datamind_revision_list")["revisions"]
    credit = {"tool": "db_query_sql", "arguments": {"sql": "SELECT SUM(credit) FROM customers"}}
    return [
        *({"get": path} for path in paths),
        *({"stored_file": path} for path in files),
        *({"opens": f"{each}/explanation"} for each in insights),
        {"text": f"{dataset}/cleaned"},
        {"events_until": server.get("/status")["last_seq"]},
        {"tool": "kb_search", "arguments": {"query": "sending goods back", "limit": 1}},
        {"tool": "memory_recall", "arguments": {"query": "Today is about returns.", "session": chat, "limit": 1}},
        {"tool": "graph_neighbors", "arguments": {"entity": "Express delivery"}},
        {"tool": "insight_search", "arguments": {"dataset": "orders"}},
        {"tool": "memory_list_profiles", "arguments": {}, "profile": "second"},
        {"tool": "memory_recall", "arguments": {"query": "Fees are in pounds.", "limit": 1}, "profile": "second"},
        *({"tool": "datamind_revision_show", "arguments": {"revision": each["id"]}} for each in revisions),
        credit,
        {"tool": "datamind_revision_rollback", "arguments": {"revision": revisions[-1]["id"]}, "only": "changed"},
        credit,
        credit | {"pinned": True},
        {"tool": "kb_search", "arguments": {"query": "Express delivery", "limit": 1}, "only": "passages"},
    ]


def record(queued: str) -> None:
    server = Reopened(unpack(__version__, BIRTHPLACE / "copy"))
    server.flags.append("--no-worker")
    digest = (server.folder / "audit.head").read_text().split()[1]
    with server:
        replies = [json.dumps([each, server.answer(each)], ensure_ascii=False) for each in requests(server)]
    lines = ",\n".join(replies)
    text = f'{{"queued_run": "{queued}", "audit_digest": "{digest}", "replies": [\n{lines}\n]}}\n'
    (TARGET / "recorded.json").write_text(text)


def pack() -> None:
    own = [str(Path(__file__).resolve().parents[1]), sys.prefix, f"{Path.home()}/", f"{socket.gethostname()}@"]
    for file in filter(Path.is_file, HOME.rglob("*")):
        if found := [word for word in own if word.encode() in file.read_bytes()]:
            sys.exit(f"{file} holds {found[0]}, which is this machine's own.")
    TARGET.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BIRTHPLACE / "backup.zip", TARGET / "backup.zip")
    with tarfile.open(TARGET / "home.tar.xz", "w:xz") as packed:
        packed.add(HOME, ".", filter=lambda each: each.replace(uid=0, gid=0, uname="", gname="", deep=False))


def main() -> None:
    WORK.mkdir(parents=True)
    try:
        # Rows name the computer that made them.
        (BIRTHPLACE / "sitecustomize.py").write_text("import socket\nsocket.gethostname = lambda: 'laptop'\n")
        os.environ["PYTHONPATH"] = str(BIRTHPLACE)
        queued = make()
        pack()
        record(queued)
    finally:
        shutil.rmtree(BIRTHPLACE)


if __name__ == "__main__":
    main()
