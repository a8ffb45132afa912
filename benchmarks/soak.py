"""Put many runs through DataMind's processes, and weigh them and their children after each hundred.

Exits with 1 if a run does not succeed, or if the last weighing is above the highest of the first three: by a
twentieth in memory, by any process, or by more than five open files.
"""

import argparse
import sys
import time
from collections import Counter
from typing import NamedTuple

import psutil
from cluster import Cluster, ask, open_cluster, post, statuses_at_end, upload_penguins

BATCH = 100
MODEL_SECONDS = 0.02


class Weight(NamedTuple):
    megabytes: int
    processes: int
    files: int
    threads: int


def weigh(cluster: Cluster) -> Weight:
    roots = [psutil.Process(part.process.pid) for part in cluster.named("server", "worker")]
    processes = [each for root in roots for each in (root, *root.children(recursive=True))]
    return Weight(
        sum(each.memory_info().rss for each in processes) // 10**6,
        len(processes),
        sum(each.num_fds() for each in processes),
        sum(each.num_threads() for each in processes),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--workers", type=int, default=0, help="on PostgreSQL and Chroma; else one process on SQLite")
    arguments = parser.parse_args()
    weights, statuses = [], Counter[str]()
    with open_cluster() as cluster:
        if arguments.workers:
            cluster.add_storage_servers()
        http = cluster.add_server(MODEL_SECONDS, takes_jobs=not arguments.workers)
        cluster.add_workers(http, arguments.workers, MODEL_SECONDS)
        for batch in range(arguments.runs // BATCH):
            dataset = upload_penguins(http, batch)
            # The model writes and words the first half. The second is planned, and draws a chart.
            for strategy, question in (("code", "Mean body mass"), ("plan", "Mean body mass by species")):
                post(http, f"{dataset}/runs", rq_ids=ask(http, dataset, question, BATCH // 2), strategy=strategy)
            statuses.update(statuses_at_end(http, dataset))
            time.sleep(2)
            weights.append(weigh(cluster))
            print(f"After {statuses.total():5,} runs: {weights[-1]}", flush=True)
    early, last = Weight(*map(max, zip(*weights[:3], strict=True))), weights[-1]
    print(dict(statuses))
    is_flat = (
        last.megabytes <= 1.05 * early.megabytes and last.processes <= early.processes and last.files <= early.files + 5
    )
    return int(not (is_flat and set(statuses) == {"succeeded"}))


if __name__ == "__main__":
    sys.exit(main())
