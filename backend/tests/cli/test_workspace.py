"""Tools, the audit log and chat, from the command line and from Python."""

import sqlite3
from contextlib import closing

import pytest

import datamind as library

HOOKS = """
import datamind

def careful(call):
    if call.effect != "read":
        return datamind.Ask("It writes.")
"""


def test_a_users_hook_asks_and_the_audit_log_shows_tampering(datamind, tmp_path, monkeypatch):
    (tmp_path / "hooks.py").write_text(HOOKS)
    monkeypatch.setenv("DATAMIND__TOOLS__HOOKS", "hooks.py:careful")
    save = ["tool", "call", "memory_save", '{"text": "Weeks start on Monday."}']

    unasked, approved = datamind(*save), datamind(*save, "--yes", "--json")

    assert (unasked.returncode, unasked.stdout) == (2, "")
    assert "It writes. Add --yes" in unasked.stderr
    assert approved.json["receipt"]["digest"] in datamind("audit", "verify").stdout
    with closing(sqlite3.connect(tmp_path / "home/profiles/default/datamind.db")) as db, db:
        db.execute("UPDATE audit_entry SET body = replace(body, 'refused', 'done')")
    tampered = datamind("audit", "verify", "--json")
    assert (tampered.returncode, tampered.json["problem"]) == (1, "Entry 1 was edited or moved.")


def test_a_conversation_goes_on_in_a_later_command(datamind):
    first = datamind("chat", "Remember that our stocktake is in January.", "--model", "none", "--json")
    second = datamind("chat", "When is the stocktake?", "--model", "none", "--resume", "last")

    assert second.stdout == "our stocktake is in January. [1]\n[1] Memory\n"
    assert [each["id"] for each in datamind("chat", "--list", "--json").json] == [first.json["conversation_id"]]


def test_python_calls_the_tools_and_another_profile_sees_nothing(tmp_path):
    (tmp_path / "sales.csv").write_text("region,amount\nNorth,5\nSouth,7\n")
    library.call("db_import_csv", {"path": tmp_path / "sales.csv"})
    library.call("graph_upsert_triples", {"triples": [{"subject": "North", "relation": "in", "object": "Wales"}]})

    assert library.call("db_query_sql", {"sql": "SELECT SUM(amount) FROM sales"})["rows"] == [[12]]
    assert library.call("db_list_tables", profile="other")["tables"] == []
    assert library.call("graph_schema", profile="other")["triple_count"] == 0
    with pytest.raises(library.DataMindError, match="Not today"):
        library.call("kb_count", hooks=[lambda call: library.Deny("Not today.")])
