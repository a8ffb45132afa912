"""Set matplotlib up for scripts, and collect the chart that a script drew."""

import io
import math
import os
import pkgutil
import warnings
from functools import cache, wraps
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Rectangle, Wedge
from matplotlib.ticker import FuncFormatter, LogFormatter, LogFormatterMathtext

from datamind.methods import library, style, words
from datamind.methods.outcome import CHART_FILE, CHART_LABELS_FILE, ChartLabels


@cache
def prepare() -> None:
    """Pay the costs of imports, fonts and a first drawing once, before scripts are forked."""
    matplotlib.use("agg")
    matplotlib.rcParams.update(style.settings())
    warnings.filterwarnings("ignore", message=".*non-interactive, and thus cannot be shown")
    for module in pkgutil.iter_modules(library.__path__, f"{library.__name__}."):
        import_module(module.name)
    _watch_saves()

    from matplotlib import pyplot

    figure, axes = pyplot.subplots()
    axes.bar(["a", "b"], [1, 2], label="Bars")
    axes.scatter([0, 1], [1, 2])
    axes.set(title="Title", xlabel="x", ylabel="y")
    axes.legend()
    figure.savefig(io.BytesIO(), format="png")
    pyplot.close(figure)


def finish(output: Path) -> None:
    """Keep the last figure that a script drew, unless it saved a chart itself."""
    from matplotlib import pyplot

    if (output / CHART_FILE).exists():
        return
    drawn = [figure for figure in map(pyplot.figure, pyplot.get_fignums()) if _plots(figure)]
    if drawn:
        save(drawn[-1], output)


def save(figure: Figure, output: Path) -> None:
    """Write the figure and its labels into the output folder."""
    output.mkdir(parents=True, exist_ok=True)
    figure.savefig(output / CHART_FILE, pil_kwargs={"compress_level": 3})
    _write_labels(figure, output)


def describe(figure: Figure) -> ChartLabels:
    """Read a figure's kind, title and axis labels."""
    plots = _plots(figure)
    titles = [axes.get_title(side) for axes in plots for side in ("center", "left", "right")]
    return ChartLabels(
        kind=figure.get_gid() or (_kind(plots[0]) if plots else "chart"),
        title=_first(figure.get_suptitle(), *titles),
        x_label=_first(figure.get_supxlabel(), *(axes.get_xlabel() for axes in plots)),
        y_label=_first(figure.get_supylabel(), *(axes.get_ylabel() for axes in plots)),
    )


def _watch_saves() -> None:
    """Write the labels at the moment a chart is saved, because most scripts close the figure next."""
    savefig = Figure.savefig

    @wraps(savefig)
    def watched(figure: Figure, fname: Any, **options: Any) -> None:
        _spell_out_powers(figure)
        savefig(figure, fname, **options)
        if isinstance(fname, str | os.PathLike) and Path(fname).name in (CHART_FILE, Path(CHART_FILE).stem):
            _write_labels(figure, Path(fname).parent)

    Figure.savefig = watched  # type: ignore[method-assign, assignment]


def _spell_out_powers(figure: Figure) -> None:
    """Logarithmic ticks are formulas by default, and would print as source code with math parsing off."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                axis.set_major_formatter(FuncFormatter(lambda value, _: words.number(value)))
            if isinstance(axis.get_minor_formatter(), LogFormatterMathtext):
                axis.set_minor_formatter(LogFormatter())


def _write_labels(figure: Figure, output: Path) -> None:
    (output / CHART_LABELS_FILE).write_text(describe(figure).model_dump_json(), encoding="utf-8")


def _plots(figure: Figure) -> list[Axes]:
    return [axes for axes in figure.axes if axes.has_data() and axes.get_label() != "<colorbar>"]


def _first(*texts: str) -> str:
    return next((" ".join(text.split()) for text in texts if text.strip()), "")


def _kind(axes: Axes) -> str:
    shapes = {type(artist) for artist in (*axes.patches, *axes.collections)}
    if axes.images or QuadMesh in shapes:
        return "heatmap"
    if Wedge in shapes:
        return "pie"
    bars = [patch for patch in axes.patches if isinstance(patch, Rectangle)]
    if len(bars) > 2 and all(math.isclose(b.get_x() - a.get_x(), a.get_width()) for a, b in pairwise(bars)):
        return "histogram"
    if bars:
        return "bar"
    if PathCollection in shapes:
        return "scatter"
    # Whiskers, caps and medians are lines of two points each.
    if PathPatch in shapes or sum(len(line.get_path()) == 2 for line in axes.lines) >= 5:
        return "box"
    return "line" if axes.lines else "chart"
