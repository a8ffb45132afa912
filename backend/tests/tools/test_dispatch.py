"""Every call passes one point, which validates it, runs the hooks and logs it."""

import pytest

from datamind import Ask, Deny, Rewrite
from datamind.config import load_settings
from datamind.errors import InvalidSetting, NeedsApproval, NotFound, Refused
from datamind.tools import audit
from datamind.tools.context import Caller
from datamind.tools.hooks.loading import load_hooks
from datamind.tools.registry import TOOLS
from tests.conftest import ROOT


def answering(approved, asked):
    async def approve(reason, arguments):
        asked.append((reason, arguments))
        return approved

    return Caller(approve)


def test_every_tool_is_documented_and_describes_itself():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))

    assert [name for name in TOOLS if f"`{name}" not in manual] == []
    assert all(tool.description and tool.parameters["type"] == "object" for tool in TOOLS.values())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "query: Field required"),
        ({"query": "x", "limt": 3}, "limt: Extra inputs"),
        ({"query": "x", "limit": 10**9}, "less than or equal to 50"),
        ({"query": "half a character \ud800"}, "cannot take these arguments"),
        (["x"], "have to be a JSON object"),
    ],
)
async def test_wrong_arguments_are_named_with_the_right_ones(tools, arguments, cause):
    with pytest.raises(InvalidSetting, match=f"{cause}.*It takes query, limit"):
        await tools.toolbox.call("kb_search", arguments)


async def test_an_unknown_tool_gets_the_nearest_name(tools):
    with pytest.raises(NotFound, match="Did you mean kb_search"):
        await tools("kb_serch", query="x")


async def test_a_write_has_a_receipt_that_names_its_audit_entry(tools, db):
    caller = Caller()
    read = await tools("calculator", expression="1 + 1")
    written = (await tools.toolbox.call("memory_save", {"text": "Weeks start on Monday."}, caller)).to_json()

    (entry,) = await audit.latest(db, 1)
    assert "receipt" not in read
    assert written["receipt"] == {
        "tool": "memory_save",
        "trace_id": caller.trace_id,
        "entry": 2,
        "digest": entry["digest"],
    }
    assert (entry["trace_id"], entry["outcome"], entry["arguments"]["scope"]) == (caller.trace_id, "done", "profile")


async def test_a_hook_denies_a_call_and_that_is_logged(tools, db):
    tools.hooks.append(lambda call: Deny("Read only.") if call.effect != "read" else None)

    with pytest.raises(Refused, match="Read only"):
        await tools("memory_save", text="Weeks start on Monday.")

    assert await tools.workspace.memory.visible() == []
    assert (await audit.latest(db, 1))[0].items() >= {"outcome": "refused", "detail": "Read only."}.items()


async def test_the_user_approves_the_arguments_as_they_were_rewritten(tools):
    async def shout(call):
        return Rewrite({"text": call.arguments["text"].upper()})

    tools.hooks.extend([lambda call: Ask("Sure?"), shout])
    asked = []

    with pytest.raises(NeedsApproval, match="Sure"):
        await tools("memory_save", text="one")
    with pytest.raises(Refused, match="did not approve"):
        await tools.toolbox.call("memory_save", {"text": "two"}, answering(False, asked))
    await tools.toolbox.call("memory_save", {"text": "three"}, answering(True, asked))

    assert asked[-1] == ("Sure?", {"text": "THREE", "scope": "profile"})
    assert [memory.text for memory in await tools.workspace.memory.visible()] == ["THREE"]


@pytest.mark.parametrize(
    ("tool", "arguments", "rewritten"),
    [("db_query_sql", {"sql": "SELECT 1"}, {"sql": "DROP TABLE t"}), ("kb_add_path", {"path": "."}, {"path": ".."})],
)
async def test_no_rewrite_and_no_approval_gets_around_a_built_in_hook(tools, tool, arguments, rewritten):
    tools.hooks.extend([lambda call: Rewrite(rewritten), lambda call: Ask("Sure?")])
    asked = []

    with pytest.raises(Refused):
        await tools.toolbox.call(tool, arguments, answering(True, asked))
    assert asked == []


@pytest.mark.parametrize("hook", [lambda call: 1 / 0, lambda call: False])
async def test_a_broken_hook_stops_the_call(tools, hook):
    tools.hooks.append(hook)

    with pytest.raises(Refused, match="calculator did not run"):
        await tools("calculator", expression="1 + 1")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("hooks.py:other", "has no function other"), ("gone.py:check", "cannot be loaded"), ("check", "FILE.py:function")],
)
def test_a_hook_that_cannot_be_loaded_is_an_error(tmp_path, monkeypatch, setting, cause):
    (tmp_path / "hooks.py").write_text("def check(call): pass")
    monkeypatch.setenv("DATAMIND__TOOLS__HOOKS", f"hooks.py:check, {setting}")

    with pytest.raises(InvalidSetting, match=cause):
        load_hooks(load_settings().tools.hooks)


def test_a_folders_own_settings_cannot_run_its_code(tmp_path):
    (tmp_path / "hooks.py").write_text("open('ran', 'w')")
    (tmp_path / ".env").write_text("DATAMIND__TOOLS__HOOKS=hooks.py:check")

    with pytest.raises(InvalidSetting, match="move the line to your environment"):
        load_hooks(load_settings().tools.hooks)
    assert not (tmp_path / "ran").exists()
