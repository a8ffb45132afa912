"""Load a real server: many listeners, a long queue on a scripted model, and a large upload in the middle of it.

Exits with 1 if an event is lost, a run does not succeed, the log is not clean, or a list route is slow.
"""

import argparse
import asyncio
import json
import statistics
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import polars as pl
from cluster import LOGIN, PENGUINS, open_cluster
from websockets.asyncio.client import ClientConnection, connect

LIMIT_MS = 100
MODEL_SECONDS = 0.05
PAUSE_SECONDS = 0.05


def write_large_table(path: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    columns: dict[str, Any] = {f"measure_{at}": random.normal(100, 15, rows).round(2) for at in range(12)}
    columns |= {f"kind_{at}": random.choice(["north", "south", "east", "west"], rows) for at in range(6)}
    columns |= {"id": np.arange(rows), "day": np.datetime64("2020-01-01") + random.integers(0, 1500, rows)}
    pl.DataFrame(columns).write_csv(path)


async def upload(http: httpx.AsyncClient, path: Path) -> str:
    """The dataset's address, once it is ready."""
    with path.open("rb") as file:
        dataset = (await http.post("/datasets", files={"file": file})).raise_for_status().json()
    while dataset["status"] == "processing":
        await asyncio.sleep(0.25)
        dataset = (await http.get(f"/datasets/{dataset['id']}")).json()
    assert dataset["status"] == "ready", dataset
    return f"/datasets/{dataset['id']}"


async def listen(socket: ClientConnection, heard: list[int]) -> None:
    async for text in socket:
        heard.append(json.loads(text)["seq"])


async def load(address: str, large: Path, clients: int, runs: int) -> bool:
    async with httpx.AsyncClient(base_url=address, timeout=600, trust_env=False) as http:
        token = (await http.post("/auth/login", json=LOGIN)).json()["access_token"]
        http.headers["Authorization"] = f"Bearer {token}"
        feed = f"{address.replace('http', 'ws')}/ws?token={token}&since=0"
        sockets = [await connect(feed, proxy=None) for _ in range(clients)]
        heard: list[list[int]] = [[] for _ in sockets]
        listeners = [asyncio.create_task(listen(*pair)) for pair in zip(sockets, heard, strict=True)]

        dataset, ids = await upload(http, PENGUINS), []
        for at in range(runs):
            asked = await http.post(f"{dataset}/questions", json={"question_text": "Mean body mass?" + "?" * at})
            ids.append(asked.json()[0]["id"])
        started = time.monotonic()
        # Half are planned, and for the others the model writes and words.
        for strategy, share in (("code", ids[::2]), ("plan", ids[1::2])):
            (await http.post(f"{dataset}/runs", json={"rq_ids": share, "strategy": strategy})).raise_for_status()

        routes = ["/datasets", *(f"{dataset}/{name}" for name in ("questions", "runs", "insights"))]
        times: dict[tuple[str, bool], list[float]] = defaultdict(list)
        uploading: asyncio.Task[str] | None = None
        statuses: Counter[str] = Counter(queued=runs)
        while statuses["queued"] or statuses["running"] or not (uploading and uploading.done()):
            # By then the list of insights is as long as a page.
            if not uploading and statuses["queued"] < runs / 2:
                uploading = asyncio.create_task(upload(http, large))
            for route in routes:
                is_uploading, asked_at = bool(uploading and not uploading.done()), time.perf_counter()
                (await http.get(route)).raise_for_status()
                times[route.rpartition("/")[2], is_uploading].append(1000 * (time.perf_counter() - asked_at))
                await asyncio.sleep(PAUSE_SECONDS)
            statuses = Counter(run["status"] for run in (await http.get(f"{dataset}/runs?limit=1000")).json())
        await uploading
        seconds = time.monotonic() - started
        await asyncio.sleep(2)
        stored = list(range(1, (await http.get("/status")).json()["last_seq"] + 1))
        await asyncio.gather(*(socket.close() for socket in sockets), *listeners)

    complete = sum(each == stored for each in heard)
    print(
        f"{dict(statuses)} in {seconds:.0f} s; {complete} of {clients} clients got all {len(stored):,} events in order"
    )
    slowest = 0.0
    for (name, is_uploading), values in sorted(times.items()):
        p95 = statistics.quantiles(values, n=20, method="inclusive")[-1]
        slowest = max(slowest, p95)
        when = "during the upload" if is_uploading else "without it"
        print(f"{name:10} {when:18} median {statistics.median(values):4.0f} ms, p95 {p95:4.0f} ms, of {len(values)}")
    return statuses == {"succeeded": runs} and complete == clients and slowest < LIMIT_MS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with open_cluster() as cluster:
        write_large_table(large := cluster.folder / "large.csv", arguments.rows)
        address = str(cluster.add_server(MODEL_SECONDS, takes_jobs=True).base_url)
        holds = asyncio.run(load(address, large, arguments.clients, arguments.runs))
        log = cluster.parts["server"].log.read_text()
    is_clean = "locked" not in log and "Traceback" not in log
    print("Nothing in the log reports a locked database or a fault." if is_clean else log)
    return int(not (holds and is_clean))


if __name__ == "__main__":
    sys.exit(main())
