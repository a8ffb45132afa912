"""One number for each category: bars, or dots with intervals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from datamind.methods import style
from datamind.methods.charts import frame
from datamind.methods.columns import Floats

MAX_BARS = 15


def bars(axes: Axes, names: Sequence[str], values: Sequence[float], notes: Sequence[str], suffix: str = "") -> None:
    """Horizontal bars from zero, each with a note at its end."""
    drawn = axes.barh(range(len(names)), values, height=0.66, color=style.ACCENT)
    axes.bar_label(drawn, notes, padding=5, fontsize=9)
    frame.rows(axes, names)
    frame.scale(axes.xaxis, suffix=suffix, whole=all(float(value).is_integer() for value in values))
    low, high = min(0, *values), max(0, *values)
    room = ((high - low) or 1) * (0.04 + 0.018 * max(map(len, notes)))
    axes.set_xlim(low - room if low < 0 else 0, high + room)


def intervals(
    axes: Axes, names: Sequence[str], values: Floats, low: Floats, high: Floats, notes: Sequence[str], suffix: str = ""
) -> None:
    """A dot for each estimate on the line of its interval. Dots, unlike bars, need no zero on the axis."""
    positions = np.arange(len(names))
    axes.hlines(positions, low, high, color=style.PALE, linewidth=6)
    axes.plot(values, positions, "o", color=style.ACCENT, markersize=7)
    for position, end, note in zip(positions, high, notes, strict=True):
        axes.annotate(note, (end, float(position)), (8, 0), textcoords="offset points", va="center", fontsize=9)
    frame.rows(axes, names)
    frame.scale(axes.xaxis, suffix=suffix)
    span = high.max() - low.min()
    axes.set_xlim(low.min() - 0.08 * span, high.max() + span * (0.05 + 0.018 * max(map(len, notes))))
