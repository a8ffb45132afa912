"""From login to the downloads, on a real server."""

import io
import json
import re
import shutil
import subprocess
import zipfile

import pandas as pd
import pytest

from tests.app.server import EMAIL, PASSWORD, events_until
from tests.conftest import PENGUINS, ROOT
from tests.needs import missing

DRAWS = "print('mean:', df['body_mass_g'].mean())\ndf['body_mass_g'].plot.hist(title='Body mass')"


def test_from_upload_to_report_with_every_node_on_the_websocket(server, model):
    model.scripts = ["print(df['mass'].mean())", DRAWS]
    with server.socket() as socket:
        dataset = server.upload(PENGUINS.read_bytes(), "penguins.csv")
        run = server.start(dataset, "What is the mean body mass?", strategy="code")
        events = events_until(socket, lambda event: event["type"] == "run_update" and event["status"] == "succeeded")

    assert [event["seq"] for event in events] == list(range(events[0]["seq"], events[-1]["seq"] + 1))
    assert [event["status"] for event in events if event["type"] == "dataset_update"] == ["processing", "ready"]
    assert [(each["status"], each["node"], each["attempt"]) for each in events if each["type"] == "run_update"] == [
        ("queued", None, 0),
        ("running", "code_generator", 1),
        ("running", "sandbox_execute", 1),
        ("running", "code_corrector", 2),
        ("running", "sandbox_execute", 2),
        ("running", "result_analyzer", 2),
        ("running", "insight_writer", 2),
        ("running", "visualization_builder", 2),
        ("succeeded", None, 2),
    ]
    detail = server.get(run)
    assert [(each["exit_code"], "KeyError" in each["stderr"]) for each in detail["executions"]] == [
        (1, True),
        (0, False),
    ]
    assert detail["metrics"]["executions"] == 2
    assert "KeyError" in server.get(f"{run}/model-calls")[1]["prompt"]

    proposed = server.post(f"{dataset}/questions", count=4, goal="What drives body mass?")
    assert {question["category"] for question in proposed} == {"preprocessing", "eda"}
    server.post(f"{dataset}/runs", rq_ids=[question["id"] for question in proposed])
    assert [run["status"] for run in server.all_ended(dataset)] == ["succeeded"] * 5

    own, *others = server.get(f"{dataset}/insights")
    assert own["finding"]["facts"] == {"mean": pytest.approx(4201.754386)}
    assert "supported" in {insight["finding"]["verdict"] for insight in others}
    chart = server.get(f"{dataset}/insights/{own['id']}/visualization")
    assert chart["title"] == "Body mass"
    assert server.http.get(chart["image_url"]).content.startswith(b"\x89PNG")

    report = server.post(f"{dataset}/report")
    assert (report["goal"], len(report["run_ids"]), report["outdated"]) == ("What drives body mass?", 5, False)
    assert "DataMind answered 5 questions." in report["overall_summary"]
    files = {form: server.http.get(f"{dataset}/report?format={form}") for form in ("html", "md", "pdf", "ipynb", "zip")}
    assert "What drives body mass?" in files["html"].text
    assert "What drives body mass?" in files["md"].text
    assert files["pdf"].content.startswith(b"%PDF")
    assert files["pdf"].headers["content-disposition"] == 'attachment; filename="penguins_report.pdf"'
    assert json.loads(files["ipynb"].text)["nbformat"] == 4
    assert {"findings.json", "cleaned.csv"} <= set(zipfile.ZipFile(io.BytesIO(files["zip"].content)).namelist())
    cleaned = pd.read_csv(io.BytesIO(server.http.get(f"{dataset}/cleaned").content))
    pd.testing.assert_frame_equal(cleaned, pd.read_csv(PENGUINS))


def test_the_manuals_curl_commands_work(server, tmp_path):
    if not (shutil.which("curl") and shutil.which("jq")):
        missing("curl and jq are not both installed.")
    walk = (ROOT / "docs/api.md").read_text().partition("## From upload to report")[2].partition("\n## ")[0]
    script = "\n".join(re.findall(r"```sh\n(.*?)```", walk, re.DOTALL))
    for written, real in {
        "http://127.0.0.1:8000": server.address,
        "analyst@localhost": EMAIL,
        "your password": PASSWORD,
        "examples/penguins.csv": str(PENGUINS),
    }.items():
        script = script.replace(written, real)

    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert (tmp_path / "penguins_report.pdf").read_bytes().startswith(b"%PDF")
    assert len(pd.read_csv(tmp_path / "penguins_cleaned.csv")) == 344


def test_the_reference_describes_every_route(server):
    operations = [each for path in server.get("/openapi.json")["paths"].values() for each in path.values()]

    assert len(operations) > 50
    assert [each["operationId"] for each in operations if not each.get("description")] == []


def test_the_reference_loads_nothing_from_another_host(server):
    page = server.http.get("/docs", headers={"Authorization": ""}).text
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)

    assert len(addresses) == 3
    assert [server.http.get(each, headers={"Authorization": ""}).status_code for each in addresses] == [200] * 3
    assert "://" not in page
