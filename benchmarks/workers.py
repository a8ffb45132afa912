"""Time the same runs on one worker and on several, each with a scripted model that serves one call at a time.

Exits with 1 if a run does not succeed, or if the workers together are less than three quarters as efficient as one.
"""

import argparse
import sys
import time
from collections import Counter

import httpx
from cluster import ask, open_cluster, post, statuses_at_end, upload_penguins


def time_runs(http: httpx.Client, runs: int, variant: int) -> float:
    dataset = upload_penguins(http, variant)
    ids = ask(http, dataset, "Mean body mass", runs)
    started = time.monotonic()
    post(http, f"{dataset}/runs", rq_ids=ids, strategy="code")
    statuses = Counter(statuses_at_end(http, dataset))
    if statuses != {"succeeded": runs}:
        sys.exit(f"Not every run succeeded: {dict(statuses)}")
    return time.monotonic() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--workers", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=1, help="for each model call")
    arguments = parser.parse_args()
    with open_cluster() as cluster:
        cluster.settings["LLM__CONCURRENCY"] = "1"
        cluster.add_storage_servers()
        http = cluster.add_server(arguments.seconds, takes_jobs=False)
        cluster.add_workers(http, 1, arguments.seconds)
        alone = time_runs(http, arguments.runs, 0)
        print(f"1 worker: {alone:.0f} s", flush=True)
        cluster.add_workers(http, arguments.workers - 1, arguments.seconds)
        together = time_runs(http, arguments.runs, 1)
    print(f"{arguments.workers} workers: {together:.0f} s, {alone / together:.2f} times as fast")
    return int(alone / together < 0.75 * arguments.workers)


if __name__ == "__main__":
    sys.exit(main())
