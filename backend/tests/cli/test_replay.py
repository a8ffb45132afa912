import json

import pandas as pd
import pytest

from tests.conftest import PENGUINS


def test_a_report_replays_until_a_fact_or_the_data_changes(datamind, tmp_path, monkeypatch):
    datamind("analyze", PENGUINS, "--model", "none", "--questions", 4, "--out", "out")
    assert (tmp_path / "out/report.pdf").read_bytes().startswith(b"%PDF")
    monkeypatch.setenv("DATAMIND__DATA__HOME", str(tmp_path / "another machine"))

    done = datamind("replay", "out", "--json")
    assert (done.returncode, done.json["matches"], len(done.json["findings"])) == (0, True, 4)

    penguins = pd.read_csv(PENGUINS)
    penguins[penguins["year"] == 2009].to_csv("2009.csv", index=False)
    done = datamind("replay", "out", "--data", "2009.csv")
    assert (done.returncode, "applied to 2009.csv (120 rows)" in done.stdout) == (1, True)
    assert "Now: " in done.stdout

    stored = json.loads((tmp_path / "out/findings.json").read_text())
    first = stored["findings"][0]
    penguins.drop(columns=first["columns"][0]).to_csv("less.csv", index=False)
    done = datamind("replay", "out", "--data", "less.csv", "--json")
    assert (done.returncode, done.json["missing_columns"]) == (2, first["columns"][:1])
    assert done.stderr.splitlines()[-1].startswith(f"Error: less.csv lacks the column {first['columns'][0]!r}")

    first["facts"]["rows"] = 98765
    first["question"] = "[bold]Why?\x1b[2J"
    (tmp_path / "out/findings.json").write_text(json.dumps(stored))
    done = datamind("replay", "out")
    assert (done.returncode, "\x1b" in done.stdout) == (1, False)
    for part in ("[bold]Why?", "98,765", "Of 4 findings, 1 changed and 3 stayed the same."):
        assert part in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"), [(["."], "has no findings.json"), ([".", "--dayfirst"], "Give it with --data")]
)
def test_bad_input_gives_one_message_and_exit_2(datamind, arguments, message):
    done = datamind("replay", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
