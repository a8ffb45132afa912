"""Counts the tables that get a supported finding, although their rows only depend on each other and nothing is related.

python benchmarks/alarms.py [--tables N]
"""

import argparse
import asyncio
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from datamind.analysis.finding import Finding
from datamind.config import load_settings
from datamind.datasets.read import ReadOptions
from datamind.datasets.store import add_dataset
from datamind.llm.progress import no_progress
from datamind.runtime import open_runtime

MEASURES = ["oak", "ash", "elm", "fir", "yew"]


def walks(random: np.random.Generator) -> pd.DataFrame:
    """Five random walks of 600 days, rows shuffled"""
    table = pd.DataFrame(random.normal(size=(600, 5)).cumsum(axis=0), columns=MEASURES)
    return table.assign(day=pd.date_range("2020-01-01", periods=600)).sample(frac=1, random_state=random)


def patients(random: np.random.Generator) -> pd.DataFrame:
    """30 patients with 25 rows each"""
    patient = random.permutation(np.arange(750) % 30)
    table = pd.DataFrame(random.normal(size=(30, 5))[patient] + 0.3 * random.normal(size=(750, 5)), columns=MEASURES)
    return table.assign(arm=np.where(patient % 2, "drug", "placebo"), patient_id=[f"P{code}" for code in patient])


def panel(random: np.random.Generator) -> pd.DataFrame:
    """A panel of 30 countries over 25 years, each a random walk"""
    table = pd.DataFrame(random.normal(size=(30, 25, 5)).cumsum(axis=1).reshape(750, 5), columns=MEASURES)
    countries = np.repeat([f"Land {code}" for code in range(30)], 25)
    return table.assign(country=countries, year=np.tile(np.arange(2000, 2025), 30))


async def count_alarms(home: Path, tables: int) -> None:
    settings = load_settings(data={"home": home}, llm={"model": "none"}, recall={"enabled": False, "learn": False})
    print("| Table | With any supported finding |\n|---|---|")
    async with open_runtime(settings) as runtime:
        analyst = await runtime.analyst(no_progress, lambda change: None)
        for make in (walks, patients, panel):
            alarms = 0
            for seed in range(tables):
                path, findings = home / f"{make.__name__}_{seed}.csv", list[Finding]()
                make(np.random.default_rng(seed)).round(dict.fromkeys(MEASURES, 3)).to_csv(path, index=False)
                await analyst.explore(await add_dataset(runtime.db, path, ReadOptions()), None, findings)
                if failed := [each.text for each in findings if each.status == "failed"]:
                    sys.exit(f"A question about {path.name} failed: {failed[0]}")
                if supported := [each.headline for each in findings if each.verdict == "supported"]:
                    alarms += 1
                    print(f"{path.name}: {'; '.join(supported)}", file=sys.stderr)
            print(f"| {make.__doc__} | {alarms} of {tables} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=40, help="of each kind")
    tables = parser.parse_args().tables
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(count_alarms(Path(home), tables))


if __name__ == "__main__":
    main()
