import json
import shutil

import pytest

from tests.conftest import PENGUINS


def test_fields_come_from_the_facts(datamind):
    fields = ["--field", "avg", "--field", "median_mass"]
    finding = datamind("ask", PENGUINS, "Mean and median mass of Gentoos", *fields, "--model", "none", "--json").json

    assert finding["answer"] == {"avg": pytest.approx(5076.01626), "median_mass": 5000}
    assert finding["answer"]["avg"] == finding["facts"]["mean"]


def test_a_batch_gives_one_finding_a_line_whatever_goes_wrong(datamind, tmp_path):
    (tmp_path / "work").mkdir()
    shutil.copy(PENGUINS, tmp_path / "work/birds.csv")
    lines = [
        json.dumps({"id": "a", "file": "birds.csv", "question": "How many males?", "fields": ["n"]}),
        "",
        "{not json",
        json.dumps({"id": 3, "file": "absent.csv", "question": "How many rows?"}),
        json.dumps({"id": 4, "file": "birds.csv"}),
        json.dumps({"id": 5, "file": "birds.csv", "question": "What is the mean salary?"}),
    ]
    (tmp_path / "work/batch.jsonl").write_text("\ufeff" + "\r\n".join(lines))
    done = datamind("ask", "--batch", "work/batch.jsonl", "--model", "none")

    findings = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert [(finding["id"], finding["status"]) for finding in findings] == [
        ("a", "succeeded"),
        (None, "failed"),
        (3, "failed"),
        (4, "failed"),
        (5, "declined"),
    ]
    assert findings[0]["answer"] == {"n": 168}
    assert findings[3]["text"].startswith("Line 5, question")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either a table and a question"),
        (["--batch", "absent.jsonl"], "Cannot read the batch"),
        ([PENGUINS, "Mean mass?", "--field", 'a"b'], "cannot name a field"),
    ],
)
def test_a_wrong_call_is_explained(datamind, arguments, message):
    done = datamind("ask", *arguments)

    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
