"""Times reading and profiling one generated CSV file: DataMind, plain pandas, skrub and ydata-profiling.

python benchmarks/reading.py [--rows N] [--rounds N] [--only NAME ...]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import platformdirs

CHUNK_ROWS = 500_000
LOAD = "import sys, pandas as pd; df = pd.read_csv(sys.argv[1], parse_dates=['day'])"
SCRIPTS = {
    "pandas": "df.describe(include='all'); df.isna().sum(); df.duplicated().sum(); df.corr(numeric_only=True)",
    "skrub": "from skrub import TableReport; TableReport(df, verbose=0).json()",
    "ydata-profiling": (
        "from ydata_profiling import ProfileReport; ProfileReport(df, minimal=True, progress_bar=False).to_json()"
    ),
}
RIVALS = ("skrub", "ydata-profiling")
# ydata-profiling imports pkg_resources, which later versions of setuptools lack.
RIVAL_PACKAGES = (*RIVALS, "setuptools<81")
ANALYTICS_OFF = {"YDATA_PROFILING_NO_ANALYTICS": "true"}


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def write_table(path: Path, rows: int) -> None:
    """Nine measures, four counts, five categories, a date and a key."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, CHUNK_ROWS):
            size = min(CHUNK_ROWS, rows - start)
            columns = {f"measure_{n}": pl.Series(random.lognormal(3, 0.7, size).round(2)) for n in range(9)}
            columns["measure_0"] = columns["measure_0"].set(pl.Series(random.random(size) < 0.05), None)
            columns |= {f"count_{n}": pl.Series(random.poisson(5 * 10**n, size)) for n in range(4)}
            for n, levels in enumerate((3, 8, 40, 500, 20_000)):
                columns[f"group_{n}"] = "level " + pl.Series(random.integers(0, levels, size)).cast(pl.String)
            columns["day"] = pl.Series(np.datetime64("2020-01-01") + random.integers(0, 2_000, size))
            columns["order_id"] = "A" + pl.Series(range(start, start + size)).cast(pl.String).str.zfill(9)
            pl.DataFrame(columns).write_csv(file, include_header=start == 0)


def rivals_python(folder: Path) -> Path:
    """The two pin older libraries than DataMind's, so they get an environment of their own."""
    python, stamp = folder / "bin" / "python", folder / "installed"
    if not stamp.exists():
        print(f"Installing {' and '.join(RIVALS)} in {folder}", file=sys.stderr)
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", python, *RIVAL_PACKAGES], check=True)
        stamp.touch()
    return python


def version(python: str | Path, package: str) -> str:
    script = f"from importlib.metadata import version; print(version({package!r}))"
    return subprocess.check_output([python, "-c", script], text=True).strip()


def run(name: str, python: str | Path, table: Path, rows: int) -> Usage:
    """One whole process, from its start to its exit. DataMind gets an empty data folder each time."""
    arguments = ["-m", "datamind", "profile", "--json"] if name == "datamind" else ["-c", f"{LOAD}; {SCRIPTS[name]}"]
    with tempfile.TemporaryDirectory(dir=table.parent) as folder:
        stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
        environment = os.environ | ANALYTICS_OFF | {"DATAMIND__DATA__HOME": folder, "MPLBACKEND": "Agg"}
        with stdout.open("wb") as out, stderr.open("wb") as err:
            started = time.perf_counter()
            process = subprocess.Popen([python, *arguments, table], env=environment, cwd=folder, stdout=out, stderr=err)
            _, status, used = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{name} failed with exit code {process.returncode}:\n{stderr.read_text()}")
        if name == "datamind" and json.loads(stdout.read_text())["row_count"] != rows:
            sys.exit("DataMind miscounted the rows.")
    return Usage(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def report(usages: dict[str, list[Usage]], pythons: dict[str, str | Path]) -> None:
    medians = {name: statistics.median(usage.seconds for usage in runs) for name, runs in usages.items()}
    print("| Program | Time | Against pandas | CPU time | Peak memory |\n|---|---|---|---|---|")
    for name, runs in usages.items():
        label = "DataMind" if name == "datamind" else f"{name} {version(pythons[name], name)}"
        ratio = f"{medians[name] / medians['pandas']:.2f}" if "pandas" in medians else ""
        cpu = statistics.median(usage.cpu_seconds for usage in runs)
        peak = max(usage.peak_bytes for usage in runs) / 1e9
        print(f"| {label} | {medians[name]:.1f} s | {ratio} | {cpu:.1f} s | {peak:.2f} GB |")


def main() -> None:
    names = ["datamind", *SCRIPTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--environment", type=Path, default=platformdirs.user_cache_path("datamind") / "rivals")
    args = parser.parse_args()
    if min(args.rows, args.rounds) < 1:
        parser.error("--rows and --rounds must be at least 1.")

    pythons: dict[str, str | Path] = {
        name: rivals_python(args.environment.absolute()) if name in RIVALS else sys.executable for name in args.only
    }
    usages: dict[str, list[Usage]] = {name: [] for name in pythons}
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        # A child starts with its parent's peak memory, so this process must stay small.
        with ProcessPoolExecutor(1) as writer:
            writer.submit(write_table, table, args.rows).result()
        print(f"{args.rows:,} rows, 20 columns, {table.stat().st_size / 1e6:,.0f} MB, {os.cpu_count()} cores\n")
        # In turns, so that other work on the computer slows each alike.
        for _ in range(args.rounds):
            for name, python in pythons.items():
                usages[name].append(run(name, python, table, args.rows))
    report(usages, pythons)


if __name__ == "__main__":
    main()
