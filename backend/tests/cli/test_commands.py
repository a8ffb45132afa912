import json
import os
import re
import signal
import socket
import subprocess
import sys

import pandas as pd
import psutil
import pytest
from typer.testing import CliRunner

from datamind.analysis.checking.numbers import unsupported_numbers
from datamind.cli.main import app
from tests.cli.conftest import DATAMIND
from tests.conftest import PENGUINS
from tests.llm.loopback import Answer, loopback


def test_help_imports_no_data_or_model_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "datamind", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    heavy = "numpy pandas polars pyarrow scipy matplotlib sqlalchemy langchain_core langgraph xllamacpp huggingface_hub"

    assert "analyze" in done.stdout
    assert "typer" in imported
    assert imported.isdisjoint(heavy.split())


@pytest.mark.parametrize("command", [[], ["read"], ["revision", "prune"]])
def test_help_names_no_python_type_for_a_flag(command):
    shown = CliRunner().invoke(app, [*command, "--help"]).output

    assert "Show this message" in shown
    assert re.findall(r"<(?:bool|int|list).*", shown) == []


def test_analyze_without_a_model_writes_a_report(datamind, tmp_path):
    done = datamind("analyze", PENGUINS, "--model", "none", "--out", "out", "--json")

    assert done.returncode == 0, done.stderr
    findings = done.json["findings"]
    assert done.json["model"] == "none"
    assert len({finding["question"] for finding in findings if finding["status"] == "succeeded"}) == 10
    assert {finding["category"] for finding in findings} == {"preprocessing", "eda"}
    for finding in findings:
        numbers = [fact for fact in finding["facts"].values() if not isinstance(fact, str)]
        assert unsupported_numbers(finding["text"], numbers, "p < 0.001") == []
    assert "data:image/png;base64" in (tmp_path / "out/report.html").read_text()
    assert "penguins.csv" in (tmp_path / "out/report.md").read_text()
    assert len(json.loads((tmp_path / "out/findings.json").read_text())["findings"]) == 10


def test_a_second_report_does_not_overwrite_the_first(datamind, tmp_path):
    (tmp_path / "datamind-reports/penguins").mkdir(parents=True)
    done = datamind("analyze", PENGUINS, "--model", "none", "--questions", 1)

    assert "Report: datamind-reports/penguins-2/report.html" in done.stdout
    assert (tmp_path / "datamind-reports/penguins-2/report.html").exists()


def test_read_writes_the_table(datamind, tmp_path):
    done = datamind("read", PENGUINS, "--to", "table.parquet", "--column-type", "year=text", "--json")

    assert (done.json["row_count"], done.json["warnings"]) == (344, [])
    table = pd.read_parquet(tmp_path / "table.parquet")
    assert (table["body_mass_g"].sum(), table["year"][0]) == (1437000, "2007")


def test_profile_gives_the_documented_fields(datamind):
    profile = datamind("profile", PENGUINS, "--json").json

    assert (profile["row_count"], profile["column_count"]) == (344, 8)
    assert profile["schema_summary"][0]["role"] == "category"
    assert profile["stats_summary"]["body_mass_g"]["numbers"]["median"] == 4050
    assert profile["correlation_summary"]
    assert profile["sample_rows"]


def test_markup_in_a_table_is_printed_as_typed(datamind, tmp_path):
    (tmp_path / "marked.csv").write_text("[bold]a,[/red]\n1,x\x1b[2J\n2,y\n3,y\n")
    printed = datamind("profile", "marked.csv").stdout

    assert "[bold]a" in printed
    assert "[/red]" in printed
    assert "\x1b" not in printed


def test_exec_runs_a_script_and_keeps_its_files(datamind, tmp_path):
    (tmp_path / "mine.py").write_text("\ufeffprint(len(df))\r\ndf.head().to_csv('output/head.csv')\r\n")
    result = datamind("exec", PENGUINS, "mine.py", "--out", "kept", "--json").json

    assert (result["exit_code"], result["stdout"]) == (0, "344\n")
    assert result["output_files"] == [str(tmp_path / "kept/head.csv")]


def test_doctor_tries_the_sandbox_and_names_a_bad_model(datamind):
    done = datamind("doctor", "--model", "nonsense", "--json")

    failed = [check for check in done.json["checks"] if not check["ok"]]
    assert (done.returncode, [check["name"] for check in failed]) == (2, ["Model"])
    assert sum(check["name"].startswith("Sandbox") for check in done.json["checks"]) > 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "absent.csv"], "absent.csv. There is no such file. Check the path"),
        (["profile", "empty.csv"], "empty"),
        (["read", "binary.csv"], "binary.csv"),
        (["read", PENGUINS, "--to", "table.doc"], ".parquet"),
        (["read", PENGUINS, "--header-row", "-1"], "--header-row cannot be -1"),
        (["ask", PENGUINS, " "], "question is empty"),
        (["ask", PENGUINS, "Mean mass?", "--model", "gpt"], "'gpt' does not name a model"),
        (["analyze", PENGUINS, "--model", "none", "--strategy", "code"], "needs a model"),
        (["analyze", PENGUINS, "--model", "none", "--out", "empty.csv"], "empty.csv"),
        (["exec", PENGUINS, "absent.py"], "Cannot read the script"),
    ],
)
def test_bad_input_gives_one_message_and_exit_2(datamind, tmp_path, arguments, message):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "binary.csv").write_bytes(bytes(range(256)) * 20)
    done = datamind(*arguments)

    assert (done.returncode, done.stdout, done.stderr.count("Error: ")) == (2, "", 1)
    assert message in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_a_stopped_ollama_says_how_to_start_it(datamind, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("DATAMIND__LLM__API_BASE", f"http://127.0.0.1:{closed.getsockname()[1]}")
        done = datamind("analyze", PENGUINS, "--model", "ollama:qwen3")

    assert done.returncode == 2
    assert "ollama serve" in done.stderr.splitlines()[-1]


def test_a_wrong_key_gives_one_message_and_no_report(datamind, monkeypatch, tmp_path):
    with loopback(lambda seen: Answer({"error": {"message": "Invalid API key"}}, 401)) as address:
        monkeypatch.setenv("DATAMIND__LLM__API_BASE", address)
        monkeypatch.setenv("DATAMIND__LLM__API_KEY", "wrong")
        done = datamind("analyze", PENGUINS, "--model", "openai:any")

    assert (done.returncode, done.stderr.count("Error: "), done.stderr.count("Warning: ")) == (2, 1, 0)
    assert "key" in done.stderr.splitlines()[-1]
    assert not (tmp_path / "datamind-reports").exists()


def test_a_url_gives_the_same_table_as_its_file(datamind):
    with loopback(lambda seen: Answer(PENGUINS.read_bytes(), headers={"Content-Type": "text/csv"})) as address:
        fetched = datamind("read", f"{address}/penguins.csv", "--json").json

    assert fetched == datamind("read", PENGUINS, "--json").json


def test_ctrl_c_keeps_finished_findings_and_leaves_no_process(tmp_path):
    command = [*DATAMIND, "analyze", PENGUINS, "--model", "none", "--questions", "30", "--out", "out"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, process_group=0
    ) as run:
        next(line for line in run.stderr if line.startswith("✓"))
        children = psutil.Process(run.pid).children(recursive=True)
        os.killpg(run.pid, signal.SIGINT)
        rest = run.stderr.read()

    assert (run.returncode, "Traceback" in rest) == (130, False)
    assert 1 <= len(json.loads((tmp_path / "out/findings.json").read_text())["findings"]) < 20
    assert children
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
