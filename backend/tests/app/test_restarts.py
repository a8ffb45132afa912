"""What a crash, a stop and a second process do to a server's work."""

import json
import sqlite3
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from datamind.jobs.queue import QUEUE_FILE
from datamind.jobs.worker import MAX_STARTS
from tests.analysis.recall.conftest import MEDIAN_COST, MEDIAN_PRICE, sales
from tests.app.server import Server, events_until, eventually, scripted_model
from tests.conftest import PENGUINS

MEAN = "What is the mean body mass?"
TINY_MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
SLOW = "import time\ntime.sleep(3)\nprint('rows:', len(df))"


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.real_model
def test_after_sigkill_in_a_batch_every_run_ends_once_and_no_process_is_left(tmp_path):
    server = Server(tmp_path / "home", LLM__MODEL=TINY_MODEL)
    with server:
        dataset = server.upload(PENGUINS.read_bytes())
        first = server.start(dataset, MEAN)
        server.ended(first)
        slow = [f"{dataset}/runs/{server.post(f'{first}/script', code=SLOW)['id']}" for _ in range(2)]
        for statistic in ("median", "minimum", "maximum", "standard deviation"):
            server.start(dataset, f"What is the {statistic} of body mass?")
        eventually(lambda: all(server.get(run)["executions"] for run in slow))
        children = psutil.Process(server.process.pid).children(recursive=True)
        commands = " ".join(word for child in children for word in child.cmdline())
        server.process.kill()

    assert "datamind.llm.local.server" in commands
    assert "datamind.sandbox" in commands
    eventually(lambda: not any(map(is_alive, children)), 10)
    assert Counter(server.sql("SELECT status FROM analysis_run")) == {
        ("succeeded",): 1,
        ("running",): 2,
        ("queued",): 4,
    }

    with server:
        runs = server.all_ended(dataset)
        insights = server.get(f"{dataset}/insights")
        children = psutil.Process(server.process.pid).children(recursive=True)
    assert [(run["status"], run["attempts"]) for run in runs] == [("succeeded", 1)] * 7
    assert sorted(insight["run_id"] for insight in insights) == sorted(run["id"] for run in runs)
    for table in ("generated_code", "execution_attempt", "run_metrics"):
        assert server.sql(f"SELECT count(*) FROM {table}") == [(7,)]
    assert server.process.returncode == 0
    eventually(lambda: not any(map(is_alive, children)), 10)


@pytest.mark.real_model
def test_a_model_process_that_died_fails_its_run_and_is_started_again(tmp_path):
    with Server(tmp_path / "home", LLM__MODEL=TINY_MODEL) as server:
        dataset = server.upload(PENGUINS.read_bytes())
        eventually(lambda: server.get("/status")["model"]["state"] == "ready")
        children = psutil.Process(server.process.pid).children()
        next(child for child in children if "datamind.llm.local.server" in child.cmdline()).kill()

        failed = server.ended(server.start(dataset, MEAN, strategy="code"))

        assert failed["status"] == "failed"
        assert failed["reason"].startswith("The embedded model has stopped")
        assert eventually(lambda: server.get("/status")["model"]["error"]) == failed["reason"]
        assert server.ended(server.start(dataset, MEAN))["status"] == "succeeded"
        assert server.get("/status")["model"]["state"] == "ready"


def test_a_stopped_server_takes_its_work_up_again_even_without_its_queue(tmp_path):
    with scripted_model() as model, ThreadPoolExecutor() as other_client:
        server = Server(tmp_path / "home", **model.settings, WORKER__GRACE_SECONDS=2)
        with server:
            server.upload(b"n,word\n1,x\n", "deleted.csv")
            dataset = server.upload(PENGUINS.read_bytes())
            model.hold()
            waiting = other_client.submit(server.http.post, f"{dataset}/questions", json={"count": 4, "run": True})
            assert model.called.wait(60)
            run, hopeless = (server.start(dataset, MEAN, strategy="code") for _ in range(2))
            server.process.terminate()
            assert eventually(lambda: server.http.get("/health").json()["status"] == "stopping")
            assert (waiting.result(30).status_code, server.process.wait(30)) == (503, 0)
        assert "Traceback" not in server.log

        server.sql(f"UPDATE job SET starts = {MAX_STARTS} WHERE id = '{hopeless.rpartition('/')[2]}'")
        # Two deletions have marked their files, and only one of them was committed.
        for folder in list(server.folder.glob("datasets/[!.]*")):
            (folder / ".deleted").touch()
        server.sql("DELETE FROM dataset WHERE filename = 'deleted.csv'")
        for path in server.folder.glob(f"{QUEUE_FILE}*"):
            path.unlink()
        model.may_answer.set()
        with server:
            assert len(list(server.folder.glob("datasets/[!.]*"))) == 1
            eventually(lambda: server.get(f"{dataset}/jobs")[0]["status"] == "succeeded")
            assert Counter(each["status"] for each in server.all_ended(dataset)) == {"succeeded": 5, "failed": 1}
            assert server.get(run)["status"] == "succeeded"
            assert f"died {MAX_STARTS} times" in server.get(hopeless)["reason"]
            assert len(server.get(f"{dataset}/questions")) == 5


def test_a_second_server_on_the_port_is_refused(server):
    second = server.command("serve", "--port", server.address.rpartition(":")[2], stderr=subprocess.PIPE)
    assert "Choose another with --port" in second.communicate(timeout=60)[1]
    assert second.returncode == 2


def test_a_commands_run_can_be_cancelled_and_ends_when_the_command_is_killed(server, model, dataset):
    def ask():
        model.hold()
        asking = server.command("ask", PENGUINS, MEAN, "--strategy", "code", "--json", stdout=subprocess.PIPE)
        assert model.called.wait(60)
        return asking, f"{dataset}/runs/{server.get(f'{dataset}/runs')[-1]['id']}"

    asking, run = ask()
    asking.kill()
    asking.communicate()
    assert server.ended(run)["reason"] == "The command that ran it was killed."

    asking, run = ask()
    server.post(f"{run}/cancel")
    model.may_answer.set()
    assert json.loads(asking.communicate()[0])["status"] == "cancelled"
    assert server.get(f"{dataset}/insights") == []


def test_a_command_and_a_busy_server_see_each_others_findings(tmp_path):
    sales(2).to_csv(tmp_path / "february.csv", index=False)
    with scripted_model() as model, Server(tmp_path / "home", RECALL__ENABLED="true", **model.settings) as server:
        january = server.upload(sales(1).to_csv(index=False), "january.csv")
        server.ended(server.start(january, MEDIAN_COST))
        # This opens the persistent index, so that the command has to do without it.
        assert server.get(f"{january}/recall") == []
        model.hold()
        busy = server.start(january, MEDIAN_PRICE, strategy="code")
        assert model.called.wait(60)

        with server.socket() as socket:
            flags = ["--model", "none", "--questions", 5, "--json"]
            analyzing = server.command("analyze", "february.csv", *flags, stdout=subprocess.PIPE)
            while analyzing.poll() is None and len(server.get(f"{january}/runs")) < 8:
                server.ended(server.start(january, MEDIAN_COST))
            analysis = json.loads(analyzing.communicate()[0])
            told = events_until(socket, lambda event: event["type"] == "report_update")

        february, findings = f"/datasets/{analysis['dataset']['id']}", analysis["findings"]
        assert server.get(busy)["status"] == "running"
        (recalled,) = next(finding["recalled"] for finding in findings if finding["question"] == MEDIAN_COST)
        assert (recalled["dataset"], recalled["used_for"]) == ("january.csv", "question")
        run_ids = {finding["run_id"] for finding in findings}
        assert {insight["run_id"] for insight in server.get(f"{february}/insights")} == run_ids
        assert run_ids <= {event.get("run_id") for event in told}
        with ThreadPoolExecutor() as clients:
            downloads = clients.map(server.http.get, [f"{february}/report?format={form}" for form in ("pdf", "html")])
            assert [each.status_code for each in downloads] == [200, 200]
        assert [table["dataset"] for table in server.get(f"{january}/recall")] == ["february.csv"]

        server.http.delete(february)
        with closing(sqlite3.connect(server.folder / "recall/chroma.sqlite3")) as chroma:
            assert chroma.execute("SELECT count(*) FROM embeddings").fetchall() == [(1,)]
        assert server.get(f"{january}/recall") == []
