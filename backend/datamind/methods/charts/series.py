"""A quantity over time."""

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes

from datamind.methods import style
from datamind.methods.charts import frame
from datamind.methods.columns import Floats, Ints
from datamind.methods.periods import Timeline


def series(
    axes: Axes, line: Timeline, used: Ints, levels: Floats, fitted: Floats, fit_name: str, half: Floats | None
) -> None:
    """The level of each used period and the fitted line. `half` is half the width of each level's interval."""
    when = line.starts[used]
    if half is not None:
        axes.fill_between(when, levels - half, levels + half, color=style.PALE, alpha=0.5, lw=0, label="95% interval")
    axes.plot(when, levels, color=style.ACCENT, linewidth=1.8, marker="o" if len(used) <= 30 else "", markersize=5)
    axes.plot(when, fitted, "--", color=style.INK, linewidth=1.3, label=fit_name)
    frame.key(axes)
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
    frame.scale(axes.yaxis)
