"""The manual's set-up for Claude Code and the Claude Agent SDK, run as it is printed."""

import importlib.util
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.codex.hosts import ingest, isolate, scripted_model, shop
from tests.conftest import ROOT

SDK = importlib.util.find_spec("claude_agent_sdk")
pytestmark = pytest.mark.skipif(
    not (SDK and os.environ.get("TEST_CLAUDE")),
    reason="Needs claude-agent-sdk, a download of 150 MB, and TEST_CLAUDE=1.",
)


def printed(heading):
    section = (ROOT / "docs/mcp.md").read_text().partition(f"\n## {heading}\n")[2]
    return re.search(r"```\w+\n(.*?)```", section, re.DOTALL)[1].replace("/path/to/datamind", str(ROOT))


@pytest.fixture
def model(monkeypatch, tmp_path):
    with scripted_model() as scripted:
        programs = [Path(SDK.origin).parent / "_bundled", Path(sys.executable).parent]
        isolate(monkeypatch, tmp_path / "user", programs, scripted.url)
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "user/.claude"))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", scripted.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
        for name in ("NONESSENTIAL_TRAFFIC", "OFFICIAL_MARKETPLACE_AUTOINSTALL"):
            monkeypatch.setenv(f"CLAUDE_CODE_DISABLE_{name}", "1")
        for name in ("TELEMETRY", "ERROR_REPORTING", "AUTOUPDATER", "GROWTHBOOK"):
            monkeypatch.setenv(f"DISABLE_{name}", "1")
        monkeypatch.chdir(shop(tmp_path / "shop"))
        scripted.script = ingest()
        yield scripted


def run(*command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_claude_code_ingests_a_folder(model):
    assert run("sh", "-ec", printed("Claude Code")).endswith("Casco Verde, 42\n")
    assert "datamind_workspace_prepare" in json.dumps(model.requests[0]["messages"])


def test_the_agent_sdk_ingests_a_folder(model):
    assert run(sys.executable, "-c", printed("The Claude Agent SDK")) == "Casco Verde, 42\n"
