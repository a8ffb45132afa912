"""Times a warm sandbox run against a cold `python` that imports the same libraries and does the same work.

python benchmarks/sandbox.py [--rounds N]
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from datamind.config import SandboxSettings
from datamind.sandbox import Sandbox

TARGET = 0.1
PENGUINS = Path(__file__).parents[1] / "examples" / "penguins.csv"
SCRIPT = "print(df.groupby('species')['body_mass_g'].mean())"
CHART = "df.plot.scatter('bill_length_mm', 'body_mass_g')\nplt.savefig('output/chart.png')"
COLD = f"""\
import sys
import matplotlib.pyplot, numpy, pandas, pyarrow.parquet, scipy.stats
from datamind.methods import *
df = pandas.read_parquet(sys.argv[1])
{SCRIPT}
"""


def run_cold(table: Path) -> tuple[float, str]:
    started = time.perf_counter()
    environment = os.environ | {"MPLBACKEND": "Agg"}
    stdout = subprocess.check_output([sys.executable, "-c", COLD, table], env=environment, text=True)
    return time.perf_counter() - started, stdout


async def run_warm(sandbox: Sandbox, code: str, table: Path) -> tuple[float, str]:
    started = time.perf_counter()
    execution = await sandbox.run(code, table, table.parent / "kept", model_written=False)
    if not execution.ok:
        sys.exit(execution.stderr)
    return time.perf_counter() - started, execution.stdout


async def measure(table: Path, rounds: int) -> float:
    """Print the medians, and return the ratio of warm to cold."""
    warm, chart, cold = [], [], []
    async with Sandbox(SandboxSettings()) as sandbox:
        first, _ = await run_warm(sandbox, SCRIPT, table)
        # In turns, so that other work on the computer slows each alike.
        for _ in range(rounds):
            warm.append(await run_warm(sandbox, SCRIPT, table))
            chart.append(await run_warm(sandbox, CHART, table))
            cold.append(run_cold(table))
    if len({stdout for _, stdout in warm + cold}) != 1:
        sys.exit("The warm and cold runs printed different results.")

    medians = [statistics.median(seconds for seconds, _ in runs) for runs in (warm, chart, cold)]
    labels = ("Server start and first run", "Warm run", "Warm run with a chart", "Cold python")
    for label, seconds in zip(labels, [first, *medians], strict=True):
        print(f"{label:<28}{seconds * 1000:>7.0f} ms")
    return medians[0] / medians[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, choices=range(1, 101), metavar="N")
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "penguins.parquet")
        pl.read_csv(PENGUINS, null_values="NA").write_parquet(table)
        ratio = asyncio.run(measure(table, rounds))
    print(f"{'Warm / cold':<28}{ratio:>7.3f}    (target: at most {TARGET})")
    return 0 if ratio <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
