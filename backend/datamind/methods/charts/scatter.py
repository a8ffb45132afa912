"""Two numeric columns against each other."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure

from datamind.methods import style, words
from datamind.methods.charts import frame
from datamind.methods.columns import Floats, Groups

_MAX_POINTS = 4000
_MAX_BINNED = 200_000


def scatter(figure: Figure, x_name: str, y_name: str, x: Floats, y: Floats, ranked: bool, by: Groups | None) -> None:
    """Points with a fitted line, or a line for each group of `by`. Many points become a density."""
    dense = len(x) > _MAX_POINTS and by is None
    limit = _MAX_BINNED if dense else _MAX_POINTS
    picked = np.random.default_rng(0).choice(len(x), min(limit, len(x)), replace=False)
    title = f"{words.noun(y_name)} against {words.noun(x_name)}"
    title += f", by {words.noun(by.column)}" if by else ""
    title += f" (sample of {limit:,} rows)" if len(x) > limit else ""
    axes = frame.start(figure, "hexbin" if dense else "scatter", title, words.label(x_name), words.label(y_name))
    dots: dict[str, Any] = {
        "markersize": 5 if len(x) < 1000 else 3,
        "markeredgewidth": 0,
        "alpha": 0.55 if len(x) < 1000 else 0.35,
    }

    if by:
        sizes = np.bincount(by.codes[by.codes >= 0])
        largest = np.sort(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), len(style.PALETTE) - 1)])
        rest = picked[~np.isin(by.codes[picked], largest)]
        axes.plot(x[rest], y[rest], "o", color=style.GREY, label="Other" if len(rest) else None, **dots)
        for code, colour in zip(largest, style.PALETTE, strict=False):
            shown, member = picked[by.codes[picked] == code], by.codes == code
            axes.plot(x[shown], y[shown], "o", color=colour, **dots)
            # The space keeps a name that starts with an underscore in the legend.
            _line(axes, x[member], y[member], colour, "-", " " + frame.wrap(by.text(code), 18))
        _line(axes, x, y, style.INK, "--", " All rows")
        frame.legend(axes, words.noun(by.column))
    else:
        if dense:
            shades = LinearSegmentedColormap.from_list("density", ["#dbe6fd", style.ACCENT, "#172554"])
            cells = axes.hexbin(
                x[picked], y[picked], gridsize=(60, 18), mincnt=1, cmap=shades, norm=LogNorm(), linewidths=0
            )
            bar = figure.colorbar(cells, ax=axes, label="Rows", format="{x:,.0f}", pad=0.02, fraction=0.04)
            bar.minorticks_off()
        else:
            axes.plot(x, y, "o", color=style.ACCENT, **dots)
        # The data set the view: a line pulled by outliers may leave it.
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
        colour = style.PALETTE[1] if dense else style.INK
        if ranked and len(x) >= 40:
            _running_median(axes, x[picked], y[picked], colour)
        else:
            _line(axes, x, y, colour, "-", "Least-squares line")
        frame.key(axes)
    frame.scale(axes.xaxis, column=x_name)
    frame.scale(axes.yaxis, column=y_name)


def _line(axes: Axes, x: Floats, y: Floats, colour: str, dash: str, name: str) -> None:
    across = x - x.mean()
    slope = across @ (y - y.mean()) / (across @ across) if across.any() else 0
    ends = np.array([x.min(), x.max()])
    axes.plot(ends, y.mean() + slope * (ends - x.mean()), dash, color=colour, linewidth=1.8, label=name, zorder=3)


def _running_median(axes: Axes, x: Floats, y: Floats, colour: str) -> None:
    """A rank correlation claims no straight line, so its fit follows the data."""
    slices = np.searchsorted(np.quantile(x, np.linspace(0, 1, min(15, len(x) // 10) + 1)[1:-1]), x)
    middles = np.array([(np.median(x[slices == i]), np.median(y[slices == i])) for i in np.unique(slices)])
    axes.plot(middles[:, 0], middles[:, 1], color=colour, linewidth=1.8, label="Running median")
