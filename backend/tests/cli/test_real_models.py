"""The whole pipeline on a real model. It is tiny and often wrong, so these assert only what must always hold."""

import sqlite3
from contextlib import closing

import pytest

from datamind.analysis.checking.numbers import unsupported_numbers
from tests.conftest import PENGUINS
from tests.ollama_server import ollama_server

pytestmark = pytest.mark.real_model


def check_pipeline(datamind, home, spec):
    done = datamind("analyze", PENGUINS, "--model", spec, "--strategy", "plan", "--questions", 4, "--json")

    assert done.returncode == 0, done.stderr
    assert done.json["model"] == spec
    answered = [finding for finding in done.json["findings"] if finding["status"] == "succeeded"]
    assert len(answered) >= 2
    for finding in answered:
        numbers = [fact for fact in finding["facts"].values() if not isinstance(fact, str)]
        assert unsupported_numbers(finding["text"], numbers, "p < 0.001") == []
    with closing(sqlite3.connect(home / "profiles/default/datamind.db")) as db:
        replied = db.execute("SELECT DISTINCT model, purpose FROM model_call WHERE completion_tokens > 0").fetchall()
    assert {(spec, "questions"), (spec, "insight")} <= set(replied)


def test_the_embedded_model(datamind, tmp_path):
    check_pipeline(datamind, tmp_path / "home", "local:HuggingFaceTB/SmolLM2-135M-Instruct")


def test_a_real_ollama(datamind, tmp_path, monkeypatch):
    with ollama_server() as (base_url, name):
        monkeypatch.setenv("DATAMIND__LLM__API_BASE", base_url)
        # Its threads spin while they wait for each other, and the other core is busy with tests.
        monkeypatch.setenv("DATAMIND__LLM__THREADS", "1")
        check_pipeline(datamind, tmp_path / "home", f"ollama:{name}")
