"""The real Codex, from its SDK's package, with the real MCP server."""

import asyncio
import json
import subprocess
import sys
from contextlib import AsyncExitStack

import psutil
import pytest
import tomli_w
from codex_cli_bin import bundled_codex_path
from typer.testing import CliRunner

from datamind.cli.main import app
from datamind.codex import CodexSession
from datamind.codex.processes import is_running
from datamind.errors import HostUnavailable, InvalidSetting, ModelError, WrongState
from tests.codex.hosts import ingest, isolate, scripted_model, shop


def offline(model):
    provider = {"name": "Scripted", "base_url": f"{model.url}/v1"}
    return {
        "model_provider": "scripted",
        "chatgpt_base_url": model.url,
        "openai_base_url": model.url,
        "check_for_update_on_startup": False,
        "model_providers": {"scripted": provider},
        "analytics": {"enabled": False},
        "features": {"apps": False, "remote_plugin": False, "api_key_model_discovery": False},
    }


@pytest.fixture
def model(monkeypatch, tmp_path):
    with scripted_model() as scripted:
        isolate(monkeypatch, tmp_path / "user", [bundled_codex_path().parent], scripted.url)
        yield scripted


def pry():
    yield "db_query_sql", {"sql": "SELECT * FROM orders"}
    yield "graph_forget_source", {"source": "user"}
    return "Nothing."


async def test_two_sessions_work_side_by_side_and_leave_no_process(model, tmp_path):
    folder, before = shop(tmp_path / 'the "café"'), set(psutil.Process().children(recursive=True))

    def session(profile, scripted, **config):
        return CodexSession(folder, tmp_path / "data", profile, model="scripted", config=offline(scripted) | config)

    async with AsyncExitStack() as stack:
        other = stack.enter_context(scripted_model())
        sessions = session("first", model), session("second", other)
        first, second = await asyncio.gather(*map(stack.enter_async_context, sessions))
        model.script, other.script = ingest(), pry()
        ingested, pried = await first.ask("Ingest this folder."), await second.ask("Show the orders.")
        with pytest.raises(ModelError, match="The script has ended"):
            await first.ask("And now?")
        started = set(psutil.Process().children(recursive=True)) - before

    assert ingested.answer == "Casco Verde, 42"
    assert [call.error for call in ingested.calls] == [None] * 8
    assert (ingested.calls[-1].name, ingested.calls[-1].result["rows"]) == ("db_query_sql", [[42]])
    assert (tmp_path / "data/profiles/first").is_dir()
    assert [call.result for call in pried.calls] == [None, None]
    assert "table" in pried.calls[0].error
    assert "requires approval" in pried.calls[1].error
    assert "`sandbox_mode` is `read-only`" in json.dumps(model.requests[0])
    assert len(started) >= 4
    assert not any(map(is_running, started))

    with pytest.raises(WrongState, match="not open"):
        await first.ask("Hello")
    with pytest.raises(InvalidSetting, match="not a folder"):
        CodexSession(tmp_path / "missing")
    for config, message in [
        ({"model_provider": "openai"}, "not logged in"),
        ({"mcp_servers.datamind.command": "false"}, "MCP server did not start"),
    ]:
        with pytest.raises(HostUnavailable, match=message):
            await session("first", model, **config).__aenter__()
    assert set(psutil.Process().children(recursive=True)) <= before


def datamind(*arguments):
    return CliRunner().invoke(app, ["codex", *arguments], catch_exceptions=False).output


def test_codex_finds_the_plugin_and_its_configuration_is_kept(model, tmp_path):
    config = tmp_path / "user/.codex/config.toml"
    config.write_text(mine := "# My own words.\n" + tomli_w.dumps(offline(model)))
    folder = shop(tmp_path / "shop")
    (folder / ".env").write_text("DATAMIND__TOOLS__HOOKS=missing.py:hook\n")

    datamind("install")
    installed = config.read_text()
    datamind("install", "--profile", "work")
    assert config.read_text() == installed
    assert installed.startswith(mine)

    model.script = ingest()
    command = [
        bundled_codex_path(),
        "exec",
        "--skip-git-repo-check",
        "--model",
        "scripted",
        "$datamind:workspace-ingest",
    ]
    ran = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert ran.stdout == "Casco Verde, 42\n", ran.stderr
    assert "datamind_workspace_prepare" in json.dumps(model.requests[0]["input"])
    assert [profile.name for profile in (tmp_path / "home/profiles").iterdir()] == ["work"]

    assert "is removed" in datamind("uninstall")
    assert "not installed" in datamind("uninstall")
    assert config.read_text() == mine


@pytest.mark.parametrize(
    ("text", "message"), [("model = \n", "config.toml"), ("[features]\nplugins = false\n", "switched off")]
)
def test_a_configuration_that_cannot_take_the_plugin_is_left_alone(model, tmp_path, text, message):
    config = tmp_path / "user/.codex/config.toml"
    config.write_text(text)

    with pytest.raises(HostUnavailable, match=message):
        datamind("install")
    assert config.read_text() == text
    assert not (config.parent / "datamind-local").exists()


async def test_a_missing_sdk_names_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "openai_codex", None)

    with pytest.raises(HostUnavailable, match=r"pip install .*openai-codex"):
        await CodexSession(tmp_path).__aenter__()
