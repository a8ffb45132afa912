"""How the rows of each category divide over a second category."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from datamind.methods import style, words
from datamind.methods.charts import frame
from datamind.methods.columns import Floats, Groups, Ints

_MAX_ROWS = 12
_MAX_STACKED = 6
_MAX_COLUMNS = 12


def shares(figure: Figure, first: Groups, second: Groups, observed: Ints, cell: tuple[int, int] = (0, 0)) -> None:
    """Stacked bars for a few categories of `second`, and a heat map for more. `cell` is shown however rare it is."""
    down = _largest(observed.sum(axis=1), _MAX_ROWS, cell[0])
    across = _largest(observed.sum(axis=0), _MAX_COLUMNS, cell[1])
    percents = 100 * observed[np.ix_(down, across)] / observed.sum(axis=1)[down, None]
    title = f"{words.noun(second.column)} within each {words.noun(first.column)}"
    if observed.any(axis=1).sum() > len(down) or observed.any(axis=0).sum() > len(across):
        title += " (most common values)"
    names = [second.text(code) for code in across]
    if len(across) <= _MAX_STACKED:
        axes = frame.start(figure, "stacked bar", title, "Share of rows", words.label(first.column))
        _stack(axes, percents, names)
        frame.legend(axes, words.noun(second.column))
    else:
        x_label = f"{words.label(second.column)} (share of each row)"
        axes = frame.start(figure, "heatmap", title, x_label, words.label(first.column))
        _heat(axes, percents, names)
    frame.rows(axes, [first.text(code) for code in down])
    axes.spines["left"].set_visible(False)


def _largest(sizes: Ints, limit: int, kept: int) -> Ints:
    ranked = np.where((np.arange(len(sizes)) == kept) & (sizes > 0), sizes.max() + 1, sizes)
    return np.sort(np.argsort(-ranked, kind="stable")[: min(limit, int(np.count_nonzero(sizes)))])


def _stack(axes: Axes, percents: Floats, names: list[str]) -> None:
    starts = percents.cumsum(axis=1) - percents
    for index, (name, colour) in enumerate(zip(names, style.PALETTE, strict=False)):
        widths = percents[:, index]
        label = " " + frame.wrap(name, 18)
        axes.barh(range(len(widths)), widths, 0.7, starts[:, index], color=colour, edgecolor="white", label=label)
        ink = "white" if index in (0, 2, 5) else style.INK
        for row in np.flatnonzero(widths >= 8):
            middle = starts[row, index] + widths[row] / 2
            axes.text(middle, float(row), f"{widths[row]:.0f}%", ha="center", va="center", color=ink, fontsize=9)
    axes.set_xlim(0, 100)
    frame.scale(axes.xaxis, suffix="%")


def _heat(axes: Axes, percents: Floats, names: list[str]) -> None:
    shades = LinearSegmentedColormap.from_list("share", ["#f5f8ff", style.ACCENT])
    # Even shares stay pale, so that noise does not look like a pattern.
    darkest = max(percents.max(), 3 * percents.mean())
    edges = [np.arange(size + 1) - 0.5 for size in percents.shape]
    axes.pcolormesh(edges[1], edges[0], percents, cmap=shades, vmin=0, vmax=darkest, edgecolors="white", linewidth=1)
    for row, column in np.argwhere(percents > 0):
        share = percents[row, column]
        ink = "white" if share > 0.7 * darkest else style.INK
        axes.text(column, row, f"{share:.0f}%" if share >= 1 else "<1%", ha="center", va="center", color=ink, size=8.5)
    if max(map(len, names)) * len(names) <= 60:
        axes.set_xticks(range(len(names)), names)
    else:
        labels = [words.shorten(name, 20) for name in names]
        axes.set_xticks(range(len(names)), labels, rotation=30, ha="right", rotation_mode="anchor")
