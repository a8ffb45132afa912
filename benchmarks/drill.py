"""Kill servers, workers, models and sandboxes at random while a client works, crash the database, and fill the disk.

DISK is a small file system of its own, as `mount -t tmpfs -o size=500m tmpfs DISK` makes. The data folder, PostgreSQL
and Chroma are all on it. Exits with 1 if anything that was acknowledged is lost, or a run ends twice or never.
"""

import argparse
import json
import random
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import psutil
from cluster import ACTIVE, Cluster, get, open_cluster, post, upload_penguins, wait_for
from websockets.sync.client import connect

LARGEST_DISK_BYTES = 2 * 10**9
MODEL_SECONDS = 1
OUTAGE_SECONDS = 40
RUNS_A_DATASET = 12
BACKLOG = 10


@dataclass
class Client:
    """It keeps the workers busy, and notes whatever the server has acknowledged."""

    http: httpx.Client
    datasets: list[str] = field(default_factory=list)
    runs: list[str] = field(default_factory=list)
    findings: dict[str, object] = field(default_factory=dict)
    refusals: Counter[str] = field(default_factory=Counter)
    is_done: threading.Event = field(default_factory=threading.Event)
    _open: list[str] = field(default_factory=list)
    _turns: int = 0

    def work(self) -> None:
        while not self.is_done.wait(0.5):
            try:
                self._step()
            except httpx.HTTPStatusError as error:
                self.refusals[str(error.response.status_code)] += 1
            except httpx.TransportError:
                self.refusals["no connection"] += 1

    def _step(self) -> None:
        self._open = [run for run in self._open if get(self.http, run)["status"] in ACTIVE]
        for recent in self.datasets[-3:]:
            self.findings |= {each["id"]: each["finding"] for each in get(self.http, f"{recent}/insights")}
        if len(self._open) >= BACKLOG:
            return
        self._turns += 1
        if not self.datasets or self._turns % RUNS_A_DATASET == 0:
            self.datasets.append(upload_penguins(self.http, self._turns))
        if dataset := next(
            (each for each in reversed(self.datasets) if get(self.http, each)["status"] == "ready"), None
        ):
            strategy, question = (
                ("code", "Mean body mass") if self._turns % 3 else ("plan", "Mean body mass by species")
            )
            (asked,) = post(self.http, f"{dataset}/questions", question_text=question + "?" * self._turns)
            (run,) = post(self.http, f"{dataset}/runs", rq_ids=[asked["id"]], strategy=strategy)
            self.runs.append(f"{dataset}/runs/{run['id']}")
            self._open.append(self.runs[-1])


def kill_one(cluster: Cluster, kind: str, chance: random.Random) -> bool:
    if kind == "sandbox":
        owners = [psutil.Process(part.process.pid) for part in cluster.named("server", "worker")]
        with suppress(psutil.Error, IndexError):
            children = [child for owner in owners for child in owner.children(recursive=True)]
            chance.choice([each for each in children if "datamind.sandbox.server" in each.cmdline()]).kill()
            return True
        return False
    part = chance.choice(cluster.named(kind))
    part.stop(signal.SIGKILL)
    time.sleep(chance.uniform(0, 2))
    part.start()
    return True


def crash_database(cluster: Cluster) -> None:
    """For longer than a worker may be silent."""
    for part in (parts := cluster.named("database", "chroma")):
        part.stop()
    time.sleep(OUTAGE_SECONDS)
    for part in parts:
        part.start()


def fill_disk(cluster: Cluster, http: httpx.Client) -> None:
    deadline = time.monotonic() + OUTAGE_SECONDS
    with tempfile.TemporaryFile(dir=cluster.folder, buffering=0) as ballast:
        while time.monotonic() < deadline:
            with suppress(OSError):
                while True:
                    ballast.write(bytes(4096))
            time.sleep(0.1)
        with suppress(httpx.TransportError):
            print("With the disk full, /health says", http.get("/health").json())


def revive(cluster: Cluster) -> Iterator[str]:
    """As a service manager would. PostgreSQL ends itself when it cannot write its log."""
    for name, part in cluster.parts.items():
        if part.process.poll() is not None:
            part.start()
            yield name


def faults_found(client: Client) -> Iterator[str]:
    http = client.http
    for dataset in client.datasets:
        if get(http, dataset)["status"] == "failed":
            print("Reading again what failed:", get(http, dataset)["error"])
            post(http, f"{dataset}/read")
            wait_for(lambda: get(http, dataset)["status"] != "processing")  # noqa: B023
        if not http.get(f"{dataset}/cleaned").is_success:
            yield f"{dataset} has no table."
    insights = {each["id"]: (path, each) for path in client.datasets for each in get(http, f"{path}/insights")}
    for insight_id, finding in client.findings.items():
        if insight_id not in insights or insights[insight_id][1]["finding"] != finding:
            yield f"Finding {insight_id} is lost or changed."
    for insight_id, (dataset, _) in insights.items():
        chart = get(http, f"{dataset}/insights/{insight_id}/visualization")
        if chart and not http.get(chart["image_url"]).content.endswith(b"IEND\xaeB`\x82"):
            yield f"The chart of finding {insight_id} is lost or cut short."
    endings, results = count_endings(http), Counter(each["run_id"] for _, each in insights.values())
    runs = [get(http, run) for run in client.runs]
    for run in runs:
        ended, found = endings[run["id"]], results[run["id"]]
        if ended != 1 or found != (run["status"] == "succeeded"):
            yield f"Run {run['id']} is {run['status']}, ended {ended} times, and has {found} findings."
    for (status, reason), count in Counter((run["status"], (run["reason"] or "")[:44]) for run in runs).most_common():
        print(f"{count:4} {status} {reason}")


def count_endings(http: httpx.Client) -> Counter[str]:
    last, endings = get(http, "/status")["last_seq"], Counter[str]()
    token = http.headers["Authorization"].split()[1]
    with connect(f"{http.base_url.copy_with(scheme='ws')}/ws?token={token}&since=0", proxy=None) as socket:
        for event in map(json.loads, socket):
            if event["type"] == "run_update" and event["status"] not in ACTIVE:
                endings[event["run_id"]] += 1
            if event["seq"] >= last:
                break
    return endings


def is_at_rest(http: httpx.Client) -> bool:
    paths = [f"/datasets/{each['id']}/{kind}" for each in get(http, "/datasets") for kind in ("runs", "jobs")]
    return not any(each["status"] in ACTIVE for path in paths for each in get(http, path))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("disk", type=Path)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--workers", type=int, default=2, help="with 0, one process on SQLite")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if shutil.disk_usage(arguments.disk).total > LARGEST_DISK_BYTES:
        parser.error("The drill fills DISK, so it must be a file system of at most 2 GB.")
    chance, logs, kills = random.Random(arguments.seed), Path(tempfile.mkdtemp(prefix="drill-")), Counter[str]()
    kinds = ["server", "model", "sandbox", *(["worker"] if arguments.workers else [])]
    with open_cluster(arguments.disk, logs) as cluster:
        cluster.settings["LLM__CONCURRENCY"] = "1"
        if arguments.workers:
            cluster.add_storage_servers()
        client = Client(cluster.add_server(MODEL_SECONDS, takes_jobs=not arguments.workers))
        cluster.add_workers(client.http, arguments.workers, MODEL_SECONDS)
        (working := threading.Thread(target=client.work, daemon=True)).start()
        while kills.total() < arguments.kills:
            time.sleep(chance.uniform(2, 8))
            if not kill_one(cluster, kind := chance.choice(kinds), chance):
                continue
            kills[kind] += 1
            if kills.total() in (arguments.kills // 3, 2 * arguments.kills // 3):
                # With work in hand, which a process that is still starting does not have.
                wait_for(lambda: any(each["jobs"] for each in get(client.http, "/status/workers")))
                if kills.total() > arguments.kills // 3:
                    fill_disk(cluster, client.http)
                elif arguments.workers:
                    crash_database(cluster)
            for name in revive(cluster):
                print(f"The {name} had ended by itself.")
        client.is_done.set()
        working.join()
        started = time.monotonic()
        wait_for(lambda: is_at_rest(client.http), 180)
        print(f"Kills: {dict(kills)}. At rest {time.monotonic() - started:.0f} s after the last. Logs are in {logs}.")
        print(
            f"Acknowledged: {len(client.datasets)} datasets, {len(client.runs)} runs, {len(client.findings)} findings."
        )
        print(f"Refused: {dict(client.refusals)}")
        faults = list(faults_found(client))
    print("\n".join(faults) or "Nothing was lost, and every run ended once.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
