"""Times whole commands on a long table and a wide one, and weighs each together with the processes that it starts.

python benchmarks/large.py [--rows N] [--columns N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
import psutil
from reading import write_table

WIDE_ROWS = 5000
COMMANDS = ("profile", "clean --to cleaned.csv", "clean --to cleaned.csv --clean all", "analyze --model none")


def write_wide_table(path: Path, columns: int) -> None:
    """Every fifth column is a category of five labels, and the rest are numbers."""
    random = np.random.default_rng(0)
    labels = ["north", "south", "east", "west", "centre"]
    table = {
        f"column_{n}": random.normal(50, 10, WIDE_ROWS).round(2) if n % 5 else random.choice(labels, WIDE_ROWS)
        for n in range(columns)
    }
    pl.DataFrame(table).write_csv(path)


def resident_bytes(root: psutil.Process) -> int:
    """Pages that a fork shares with its parent count twice, so this errs high."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for process in (root, *root.children(recursive=True)):
            total += process.memory_info().rss
    return total


def measure(command: str, table: Path) -> str:
    """Each command gets an empty data folder, and so reads the file too."""
    with tempfile.TemporaryDirectory(dir=table.parent) as folder, tempfile.TemporaryFile("w+") as log:
        arguments = [sys.executable, "-m", "datamind", *command.split(), str(table)]
        environment = os.environ | {"DATAMIND__DATA__HOME": f"{folder}/home"}
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(arguments, env=environment, cwd=folder, stdout=log, stderr=log)
        root = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, resident_bytes(root))
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed with exit code {process.returncode}:\n{log.read()}")
        return f"{time.perf_counter() - started:.0f} s, {peak / 1e9:.1f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="of the long table")
    parser.add_argument("--columns", type=int, default=2000, help="of the wide table")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        long, wide = Path(folder, "long.csv"), Path(folder, "wide.csv")
        write_table(long, given.rows)
        write_wide_table(wide, given.columns)
        print(f"| Command | {given.rows:,} rows of 20 columns | {WIDE_ROWS:,} rows of {given.columns:,} columns |")
        print("|---|---|---|")
        for command in COMMANDS:
            print(f"| `{command}` | {measure(command, long)} | {measure(command, wide)} |", flush=True)


if __name__ == "__main__":
    main()
