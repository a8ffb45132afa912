"""Runs a script inside the confined process, the way a notebook runs a cell."""

import ast
import contextlib
import gc
import io
import linecache
import os
import random
import sys
import threading
import traceback
import types
import warnings
from datetime import date
from typing import Any, BinaryIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.linalg
import scipy.stats

from datamind.methods import figures
from datamind.sandbox.job import Job
from datamind.sandbox.table import read_table

FILE_NAME = "script.py"
_MAX_FRAMES = 20


def prepare() -> None:
    """Do once what every script would otherwise do for itself. Nothing here may start a thread."""
    pd.set_option("display.max_columns", None)
    pd.set_option("display.expand_frame_repr", False)
    pd.set_option("display.max_colwidth", 200)
    pd.set_option("display.max_rows", 100)
    warnings.showwarning = _show_warning
    figures.prepare()

    sample = io.BytesIO()
    pq.write_table(pa.table({"group": ["a", None], "value": [1.5, 2], "day": [date(2000, 1, 1), None]}), sample)
    frame = read_table(sample, None)
    str(frame.groupby("group")["value"].describe())
    # OpenBLAS takes its buffer on first use, and ends the process if the memory limit refuses it.
    square = np.eye(256)
    scipy.linalg.inv(square @ square + 1)


def execute(job: Job, table: BinaryIO | None) -> int:
    """Run the job's code and return its exit code."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    sys.argv = [FILE_NAME]
    vars(main).update(__file__=FILE_NAME, pd=pd, np=np, plt=plt)
    _fix_seeds()
    threading.excepthook = lambda failure: _print_traceback(failure.exc_value or failure.exc_type())
    # A half-built object that fails as it is collected would bury the script's own error.
    sys.unraisablehook = lambda _: None
    try:
        if table is not None:
            with table:
                vars(main)["df"] = read_table(table, job.columns)
        exit_code = _run(job.code, vars(main))
        if exit_code == 0:
            figures.finish(job.output)
    except BaseException as error:
        _print_traceback(error)
        if isinstance(error, MemoryError):
            print(job.limits.explain("memory"), file=sys.stderr)
        exit_code = 1
    _flush_open_files()
    return exit_code


def _run(code: str, namespace: dict[str, Any]) -> int:
    code = code.removeprefix("\ufeff")
    linecache.cache[FILE_NAME] = (len(code), None, io.StringIO(code, newline=None).readlines(), FILE_NAME)
    tree = ast.parse(code, FILE_NAME)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    try:
        exec(compile(tree, FILE_NAME, "exec"), namespace)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), FILE_NAME, "eval"), namespace)
            if value is not None and not _is_drawing(value):
                print(value)
    except SystemExit as request:
        if isinstance(request.code, int | None):
            return request.code or 0
        print(request.code, file=sys.stderr)
        return 1
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread() and not _is_pool_worker(thread):
            thread.join()
    return 0


def _is_pool_worker(thread: threading.Thread) -> bool:
    """The workers of a pool that was never shut down wait for work for ever."""
    return thread.name.startswith("ThreadPoolExecutor")


def _is_drawing(value: object, depth: int = 2) -> bool:
    """Whether this is what a plotting call returns, such as axes or the tuple from `plt.hist`."""
    if type(value).__module__.startswith(("matplotlib.", "seaborn.")):
        return True
    if isinstance(value, dict):
        value = list(value.values())
    elif isinstance(value, np.ndarray | pd.Series) and value.dtype == object:
        value = list(np.asarray(value).flat[:1])
    return depth > 0 and isinstance(value, list | tuple) and any(_is_drawing(item, depth - 1) for item in value[:5])


def _fix_seeds() -> None:
    random.seed(0)
    np.random.seed(0)
    # `default_rng()` and SciPy's resampling ignore the global seed, and draw theirs from here.
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def _print_traceback(error: BaseException) -> None:
    """Libraries' frames are of no use to whoever corrects the script, and cost a model many tokens."""
    frames = [
        traceback.FrameSummary(FILE_NAME, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == FILE_NAME
    ]
    lines = traceback.format_exception_only(error)
    if frames:
        lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames[-_MAX_FRAMES:]), *lines]
    sys.stderr.write("".join(lines))


def _show_warning(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
    # Hidden here and not by a filter, because libraries put their own filters first as they are imported.
    if not issubclass(category, FutureWarning | DeprecationWarning | PendingDeprecationWarning):
        print(f"{category.__name__}: {str(message).strip()}", file=sys.stderr)


def _flush_open_files() -> None:
    """The process skips Python's slow shutdown, which is what saves a file that a script forgot to close."""
    for item in [*gc.get_objects(), sys.stdout, sys.stderr]:
        if type(item) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with contextlib.suppress(ValueError):  # Already closed.
                item.flush()


def _main() -> None:
    """The cold start that `sandbox-exec` needs, with the job and the table on inherited descriptors."""
    with os.fdopen(int(sys.argv[1]), "rb") as file:
        job = Job.decode(file.read())
    prepare()
    os._exit(execute(job, os.fdopen(int(sys.argv[2]), "rb") if job.table else None))


if __name__ == "__main__":
    _main()
