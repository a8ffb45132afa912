"""A server and two workers, each with a model of its own, on PostgreSQL and a Chroma server."""

import shutil
import signal
from collections import Counter
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.analysis.recall.conftest import MEDIAN_COST, sales
from tests.app.server import ACTIVE, Server, Worker, events_until, eventually, scripted_model
from tests.conftest import PENGUINS
from tests.database_servers import chroma, free_port

TRACE = "0af7651916cd43dd8448eb211c80319c"


@pytest.fixture
def cluster(tmp_path, postgres_server):
    with ExitStack() as stack:
        index, port = stack.enter_context(ExitStack()), free_port()
        shared = {
            "DATA__DATABASE_URL": postgres_server.new_database(),
            "DATA__CHROMA_URL": index.enter_context(chroma(tmp_path / "chroma", port)),
            "RECALL__ENABLED": "true",
            "LLM__CONCURRENCY": 1,
            "LLM__REPLY_CACHE": "false",
            "WORKER__SILENCE_SECONDS": 6,
            "WORKER__GRACE_SECONDS": 60,
        }
        server = Server(tmp_path / "home", **shared)
        server.flags.append("--no-worker")
        models = [stack.enter_context(scripted_model()) for _ in range(2)]
        # All three start at once, on a database that has no tables yet.
        workers = [stack.enter_context(Worker(server, at, **model.settings)) for at, model in enumerate(models)]
        stack.enter_context(server)

        def wipe_index():
            index.close()
            shutil.rmtree(tmp_path / "chroma")
            index.enter_context(chroma(tmp_path / "chroma", port))

        yield SimpleNamespace(server=server, workers=workers, models=models, wipe_index=wipe_index)


def jobs_of(server, worker):
    return next((each["jobs"] for each in server.get("/status/workers") if each["id"] == worker.id), None)


def keep_both_busy(cluster, dataset):
    """Two runs each, in the middle of a model call."""
    server = cluster.server
    eventually(lambda: [each["model_state"] for each in server.get("/status/workers")] == ["ready"] * 2)
    for model in cluster.models:
        model.hold()
    for _ in range(4):
        server.start(dataset, "What is the mean body mass?", strategy="code", use_rag=False)
    assert all(model.called.wait(60) for model in cluster.models)
    eventually(lambda: all(len(jobs_of(server, worker)) == 2 for worker in cluster.workers))


def test_two_workers_share_the_runs_and_each_run_ends_once_whatever_happens_to_them(cluster):
    server, (first, second), (first_model, second_model) = cluster.server, cluster.workers, cluster.models
    server.http.headers["traceparent"] = f"00-{TRACE}-b7ad6b7169203331-01"
    dataset = server.upload(PENGUINS.read_bytes())

    # One freezes, as on a cut network, and wakes with answers to runs that the other has begun again.
    keep_both_busy(cluster, dataset)
    frozen = jobs_of(server, first)
    first.process.send_signal(signal.SIGSTOP)
    first_model.scripts = ["print('late:', len(df))"] * 2
    first_model.may_answer.set()
    for run_id in jobs_of(server, second):
        server.post(f"{dataset}/runs/{run_id}/cancel")
    eventually(lambda: set(jobs_of(server, second)) == set(frozen))
    assert jobs_of(server, first) is None
    first.process.send_signal(signal.SIGCONT)
    eventually(lambda: jobs_of(server, first) == [])
    second_model.may_answer.set()
    assert Counter(run["status"] for run in server.all_ended(dataset)) == {"succeeded": 2, "cancelled": 2}
    assert server.sql("SELECT code FROM generated_code WHERE code LIKE '%late%'") == []
    first_model.scripts = []

    # One loses its model. It fails what it has begun, and leaves the rest to the other.
    keep_both_busy(cluster, other := server.upload(PENGUINS.read_bytes() + b"\n"))
    first_model.key, first_model.replies = "another key", [first_model.error(401, "Incorrect API key.")] * 2
    first_model.may_answer.set()
    eventually(lambda: "failed" in [each["model_state"] for each in server.get("/status/workers")])
    waiting = [server.start(other, "What is the mean body mass?", strategy="code", use_rag=False) for _ in range(3)]
    second_model.may_answer.set()
    assert [server.ended(run)["status"] for run in waiting] == ["succeeded"] * 3
    first_model.key = None
    server.http.delete(other)

    # One is killed.
    keep_both_busy(cluster, dataset)
    first.process.kill()
    first.process.wait()
    second_model.may_answer.set()
    runs = server.all_ended(dataset)
    assert Counter(run["status"] for run in runs) == {"succeeded": 6, "cancelled": 2}
    succeeded = sorted((run["id"],) for run in runs if run["status"] == "succeeded")
    for table in ("insight", "generated_code", "execution_attempt"):
        assert sorted(server.sql(f"SELECT run_id FROM {table}")) == succeeded
    last = server.get("/status")["last_seq"]
    with server.socket("since=0") as socket:
        events = events_until(socket, lambda event: event["seq"] == last)
    updates = [each for each in events if each["type"] == "run_update" and dataset.endswith(each["dataset_id"])]
    endings = [each for each in updates if each["status"] not in ACTIVE]
    assert sorted(each["run_id"] for each in endings) == sorted(run["id"] for run in runs)

    # What a worker indexed, the server finds, even after the index has been lost.
    months = [server.upload(sales(month).to_csv(index=False), f"{month}.csv") for month in (1, 2)]
    server.ended(server.start(months[0], MEDIAN_COST))
    assert [table["dataset"] for table in server.get(f"{months[1]}/recall")] == ["1.csv"]
    assert not (server.folder / "recall").exists()
    cluster.wipe_index()
    eventually(lambda: server.http.get(f"{months[1]}/recall").is_success)
    assert [table["dataset"] for table in server.get(f"{months[1]}/recall")] == ["1.csv"]

    # One is told to stop. It finishes its run, and takes no other.
    second_model.hold()
    begun = server.start(dataset, "What is the mean body mass?", strategy="code")
    assert second_model.called.wait(60)
    second.process.terminate()
    late = server.start(dataset, "What is the median body mass?")
    second_model.may_answer.set()
    assert second.process.wait(60) == 0
    assert [server.get(run)["status"] for run in (begun, late)] == ["succeeded", "queued"]
    health = server.http.get("/health")
    assert (health.status_code, health.json()["workers"], health.headers["x-trace-id"]) == (200, 0, TRACE)

    of_jobs = [line for line in second.log if "job_id" in line]
    assert {line["trace_id"] for line in of_jobs} == {TRACE}
    assert {line["job_id"] for line in of_jobs if line["message"] == "Job ended"} >= {each for (each,) in succeeded}
    assert [line for line in first.log + second.log if line["level"] == "error"] == []
    assert "Traceback" not in server.log
