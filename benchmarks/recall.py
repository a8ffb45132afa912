"""Times recall from 50,000 insights, or measures how similar related and unrelated tables are.

python benchmarks/recall.py speed [--insights N] [--per-table N]
python benchmarks/recall.py floor FOLDER [UNRELATED_FOLDER ...]

FOLDER has a manifest.json, a list of {"file": ..., "family": ...}. Tables of one family share a topic.
"""

import argparse
import asyncio
import json
import statistics
import sys
import tempfile
import time
from contextlib import closing
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sqlalchemy import insert, select

from datamind.analysis.finding import Finding
from datamind.analysis.recall.index import RecallIndex
from datamind.analysis.recall.recollection import retrieve
from datamind.analysis.recall.schema import schema_vector
from datamind.config import RecallSettings, load_settings
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import Dataset, add_dataset
from datamind.db import Database, open_database, tables
from datamind.db.base import Row, now
from datamind.errors import DataMindError
from datamind.llm.progress import no_progress
from datamind.runtime import open_runtime
from datamind.vectors import Embedding
from datamind.vectors.embedder import normalised

TARGET_MS = 50
ROUNDS = 50
PENGUINS = Path(__file__).parents[1] / "examples" / "penguins.csv"
RECALL = RecallSettings()


async def speed(home: Path, insights: int, per_table: int) -> bool:
    """Analyse half of the penguins, multiply the stored rows, and search for the other half.

    Every past table has the new one's columns, so each neighbour's rows are compared to rule out a copy.
    """
    rows = pl.read_csv(PENGUINS)
    rows.gather_every(2).write_csv(home / "past.csv")
    rows.gather_every(2, offset=1).write_csv(home / "new.csv")
    async with open_runtime(load_settings(data={"home": home}, llm={"model": "none"})) as runtime:
        db, index = runtime.db, runtime.recall_index(no_progress)
        analyst = await runtime.analyst(no_progress, lambda change: None)
        findings: list[Finding] = []
        await analyst.explore(await add_dataset(db, home / "past.csv", ReadOptions()), None, findings)
        await multiply(db, insights // per_table, per_table)
        new = await add_dataset(db, home / "new.csv", ReadOptions())
        print(f"{insights:,} insights of {insights // per_table:,} tables")

        started = time.perf_counter()
        await index.update()
        print(f"Filling Chroma from SQL: {time.perf_counter() - started:.1f} s")
        index.close()
        medians = [await time_searches("Chroma", index, new)]
        with closing(RecallIndex(db, index.embedding)) as second:
            medians.append(await time_searches("In memory, as a second process", second, new))
    return max(medians) < TARGET_MS


async def time_searches(name: str, index: RecallIndex, dataset: Dataset) -> float:
    times, processor_times = [], []
    for _ in range(1 + ROUNDS):
        started, processor = time.perf_counter(), time.process_time()
        found = await retrieve(index, dataset, RECALL.min_similarity)
        times.append(1000 * (time.perf_counter() - started))
        processor_times.append(1000 * (time.process_time() - processor))
        if not found:
            sys.exit("Nothing was recalled.")
    first, *rest = times
    median, slow = statistics.median(rest), np.percentile(rest, 95)
    print(
        f"{name}: median {median:.1f} ms ({statistics.median(processor_times):.1f} ms of processor time), "
        f"95th percentile {slow:.1f} ms; the first, which opens it, {first:.0f} ms"
    )
    return median


async def multiply(db: Database, count: int, per_table: int) -> None:
    """Copy the one dataset's rows under new ids, each with a vector at a random distance from the real one."""
    async with db.read() as session:

        async def first(table: type[Row], **where: object) -> dict[str, Any]:
            row = await session.scalar(select(table).filter_by(**where).limit(1))
            return {column.name: getattr(row, column.name) for column in table.__table__.columns}

        dataset, profile = await first(tables.Dataset), await first(tables.DatasetProfile)
        remembered, insight = await first(tables.RememberedTable), await first(tables.Insight, recallable=True)
        run = await first(tables.AnalysisRun, id=insight["run_id"])
        question = await first(tables.ResearchQuestion, id=run["question_id"])
        script = await first(tables.GeneratedCode, run_id=run["id"])

    random, real = np.random.default_rng(0), np.frombuffer(remembered["vector"], np.float32)
    noise = normalised(random.normal(size=(count, real.size)).astype(np.float32))
    vectors = normalised(real + noise * random.uniform(0.3, 6, size=(count, 1)).astype(np.float32))
    owners = [{"id": f"t{at}", "dataset_id": f"t{at}"} for at in range(count)]
    runs = [{"id": f"r{at}", "dataset_id": f"t{at // per_table}"} for at in range(count * per_table)]
    copies: dict[type[Row], list[dict[str, Any]]] = {
        tables.Dataset: [dataset | {"id": each["id"], "sha256": each["id"]} for each in owners],
        tables.DatasetProfile: [profile | each for each in owners],
        tables.RememberedTable: [
            remembered | each | {"vector": vector.tobytes(), "embedded_at": now()}
            for each, vector in zip(owners, vectors, strict=True)
        ],
        tables.ResearchQuestion: [question | each for each in runs],
        tables.AnalysisRun: [
            run | each | {"question_id": each["id"], "question_text": f"{question['text']} {each['id']}"}
            for each in runs
        ],
        tables.GeneratedCode: [script | {"id": each["id"], "run_id": each["id"]} for each in runs],
        tables.Insight: [insight | each | {"run_id": each["id"]} for each in runs],
    }
    async with db.write() as session:
        for table, values in copies.items():
            await session.execute(insert(table), values)


async def floor(home: Path, folder: Path, unrelated: list[Path]) -> bool:
    """Whether three in four tables have one of their family among their two nearest."""
    families = {folder / each["file"]: each["family"] for each in json.loads((folder / "manifest.json").read_text())}
    others = [path for each in unrelated for path in sorted(each.iterdir()) if path.name != "manifest.json"]
    vectors = {}
    async with open_database(home) as db:
        embed = await Embedding(load_settings().recall.embedder).embedder()
        for path in [*families, *others]:
            try:
                vectors[path] = schema_vector((await add_dataset(db, path, ReadOptions())).profile.columns, embed, {})
            except DataMindError as error:
                print(f"Left out: {error}", file=sys.stderr)

    def similarity(first: Path, second: Path) -> float:
        return float(vectors[first] @ vectors[second])

    hits = 0
    for path, family in families.items():
        nearest = sorted(families.keys() - {path}, key=lambda other: -similarity(path, other))[:2]
        hits += any(families[other] == family for other in nearest)
        print(f"{path.name}: {', '.join(f'{other.name} {similarity(path, other):.2f}' for other in nearest)}")
    print(f"A partner is among the two nearest for {hits} of {len(families)}.")

    pairs = [(first, second) for first, second in combinations(vectors, 2) if first in families]
    partners = np.array([similarity(*pair) for pair in pairs if families[pair[0]] == families.get(pair[1])])
    strangers = np.array([similarity(*pair) for pair in pairs if families[pair[0]] != families.get(pair[1])])
    for level in (0.4, 0.45, 0.5, 0.55, 0.6, 0.65):
        passed = [f"{(each >= level).sum()} of {each.size}" for each in (partners, strangers)]
        print(f"A floor of {level:.2f} passes {passed[0]} pairs of partners and {passed[1]} other pairs.")
    return hits >= 0.75 * len(families)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    timing, calibration = commands.add_parser("speed"), commands.add_parser("floor")
    timing.add_argument("--insights", type=int, default=50_000)
    timing.add_argument("--per-table", type=int, default=10)
    calibration.add_argument("folder", type=Path)
    calibration.add_argument("unrelated", type=Path, nargs="*")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        if given.command == "speed":
            met = asyncio.run(speed(Path(home), given.insights, given.per_table))
        else:
            met = asyncio.run(floor(Path(home), given.folder, given.unrelated))
    sys.exit(0 if met else "The target was missed.")


if __name__ == "__main__":
    main()
