"""What an exported notebook imports. Notebooks are kept for years, so `load` may gain arguments but never lose any."""

import random
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Any

import IPython
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from datamind.errors import UnreadableData
from datamind.methods import figures, style
from datamind.methods.outcome import CHART_FILE
from datamind.sandbox.table import read_table

_OUTPUT = Path("output")
# IPython's functions have no annotations.
_ipython: Any = IPython


class _Cell:
    """The cell that is running, once `load` has moved it to a scratch folder."""

    def __init__(self) -> None:
        self.home = Path.cwd()
        self._stack = ExitStack()
        self._stack.enter_context(chdir(self._stack.enter_context(tempfile.TemporaryDirectory())))
        _OUTPUT.mkdir()
        # As in the sandbox, a chart reaches the reader by way of ./output, so that each is shown once.
        own_backend = matplotlib.get_backend()
        # Jupyter's backend hooks into the kernel only if it is first loaded while it is the chosen one.
        plt.switch_backend(own_backend)
        self._stack.callback(plt.switch_backend, own_backend)
        plt.switch_backend("agg")
        self._stack.callback(plt.close, "all")
        self._stack.enter_context(matplotlib.rc_context(style.settings()))
        self._stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", message=".*non-interactive, and thus cannot be shown")
        self._stack.callback(self._events().unregister, "post_run_cell", self)
        self._events().register("post_run_cell", self)

    def __call__(self, _result: object) -> None:
        with self._stack:
            figures.finish(_OUTPUT)
            if (chart := _OUTPUT / CHART_FILE).exists():
                _ipython.display.display(_ipython.display.Image(chart.read_bytes()))

    @staticmethod
    def _events() -> Any:
        return _ipython.get_ipython().events


def load(table: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """A report's table as its scripts got it. The rest of the cell runs in a scratch folder, and shows its chart."""
    hooks: list[Callable[..., None]] = _ipython.get_ipython().events.callbacks["post_run_cell"]
    cell = next((hook for hook in hooks if isinstance(hook, _Cell)), None) or _Cell()
    path = cell.home / table
    if not path.is_file():
        raise UnreadableData(f"There is no {path}. Open the notebook in the report's folder, with all its files.")
    random.seed(0)
    np.random.seed(0)
    with path.open("rb") as file:
        return read_table(file, columns)
