import json
import sqlite3
import subprocess
from contextlib import closing

from tests.cli.conftest import DATAMIND


def test_a_killed_experiment_goes_on_but_not_with_other_settings(tables, tmp_path):
    command = [*DATAMIND, "experiment", "strategies", str(tables), "--model", "none", "--questions", "2", "--json"]
    command += ["--strategy", "auto", "--strategy", "plan", "--test", "east", "--test", "north"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as first:
        assert any(line.startswith("Trial 3") for line in first.stderr)
        first.kill()

    refused = subprocess.run([*command, "--primary", "seconds"], capture_output=True, text=True)
    resumed = subprocess.run(command, capture_output=True, text=True)

    assert refused.returncode == 2
    assert "--primary was supported_findings and is now seconds" in refused.stderr
    assert "Trial 2" not in resumed.stderr
    document = json.loads(resumed.stdout)
    assert document["finished"]
    assert [row["tables"] for row in document["summary"] if row["primary"]] == [2]
    assert document["page"] == str(tmp_path / "datamind-experiments/strategies/experiment.html")
    assert not list((tmp_path / "home").rglob("datasets"))


def test_a_newer_data_folder_is_refused_before_any_work(tables, tmp_path):
    (tmp_path / "home/profiles/default").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "home/profiles/default/datamind.db")) as db:
        db.execute("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")

    done = subprocess.run([*DATAMIND, "experiment", "rag", tables, "--model", "none"], capture_output=True, text=True)

    assert done.returncode == 2
    assert "newer DataMind" in done.stderr
    assert not (tmp_path / "datamind-experiments").exists()
