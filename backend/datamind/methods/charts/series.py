"""A quantity over time."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from numpy.typing import NDArray

from datamind.methods import style
from datamind.methods.charts import frame
from datamind.methods.columns import Floats
from datamind.methods.stats.evidence import Z
from datamind.methods.stats.period_levels import Levels

_MAX_MARKED = 30
_MIN_ROWS_FOR_INTERVAL = 30


def series(axes: Axes, data: Levels, fitted: Floats, fit_name: str) -> None:
    """The level of each period and the fitted line, with intervals where periods are few and full."""
    when, levels = data.starts, data.values
    if data.variances is not None and data.sizes.min() >= _MIN_ROWS_FOR_INTERVAL and len(when) <= _MAX_MARKED:
        half = Z * np.sqrt(data.variances / data.sizes)
        axes.fill_between(when, levels - half, levels + half, color=style.PALE, alpha=0.5, lw=0, label="95% interval")
    _line(axes, data, style.ACCENT)
    axes.plot(when, fitted, "--", color=style.INK, linewidth=1.3, label=fit_name)
    frame.key(axes)
    _axes(axes, when, data.counting)


def group_series(axes: Axes, groups: Mapping[str, Levels], title: str) -> None:
    """A line for each group. The first is the one to look at."""
    colours = [*style.PALETTE[:6], *[style.GREY] * len(groups)]
    for place, ((name, data), colour) in enumerate(zip(groups.items(), colours, strict=False)):
        # The space keeps a name that starts with an underscore in the legend.
        label = " " + frame.wrap(name, 18) if place < 6 else "Others" if place == 6 else None
        if place:
            axes.plot(
                data.starts, data.values, color=colour, linewidth=1.1, alpha=0.7, label=label, zorder=2 - place / 99
            )
        else:
            _line(axes, data, colour, label)
    frame.legend(axes, title)
    first = next(iter(groups.values()))
    _axes(axes, first.line.starts, first.counting)


def marked_series(axes: Axes, data: Levels, marked: slice, name: str, usual: float) -> None:
    """The level of each period, with some periods picked out against the usual level."""
    _line(axes, data, style.ACCENT)
    axes.plot(data.starts[marked], data.values[marked], "o", color=style.PALETTE[5], markersize=8, label=name, zorder=4)
    axes.axhline(usual, color=style.MUTED, linestyle=":", label="Level before and after")
    frame.key(axes)
    _axes(axes, data.starts, data.counting)


def _line(axes: Axes, data: Levels, colour: str, label: str | None = None) -> None:
    marker = "o" if len(data.used) <= _MAX_MARKED else ""
    width = 1.8 if len(data.used) <= 150 else 0.9
    axes.plot(
        data.starts, data.values, color=colour, linewidth=width, marker=marker, markersize=5, label=label, zorder=3
    )


def _axes(axes: Axes, when: NDArray[Any], counting: bool) -> None:
    if when.dtype.kind == "M":
        locator = dates.AutoDateLocator(minticks=3, maxticks=9)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    elif len(when) <= 12 and np.ptp(np.diff(when)) == 0:
        axes.set_xticks(when, [str(year) for year in when])
    else:
        frame.scale(axes.xaxis, column="year")
    axes.xaxis.grid(False)
    axes.tick_params(axis="x", length=3)
    axes.spines["left"].set_visible(False)
    frame.scale(axes.yaxis, whole=counting)
    if counting:
        axes.set_ylim(bottom=0)
