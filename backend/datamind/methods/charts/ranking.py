"""One number for each category: bars, or dots with intervals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from datamind.methods import style
from datamind.methods.charts import frame
from datamind.methods.columns import Floats
from datamind.methods.stats.extremes import ordinary

MAX_BARS = 15
MAX_WITH_POINTS = 6
_MAX_POINTS = 250
# Keeps a reference line from running through a note.
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 1}


def bars(axes: Axes, names: Sequence[str], values: Sequence[float], notes: Sequence[str], suffix: str = "") -> None:
    """Horizontal bars from zero, each with a note at its end."""
    drawn = axes.barh(range(len(names)), values, height=0.66, color=style.ACCENT)
    axes.bar_label(drawn, notes, padding=5, fontsize=9, bbox=_BACKING)
    frame.rows(axes, names)
    frame.scale(axes.xaxis, suffix=suffix, whole=all(float(value).is_integer() for value in values))
    low, high = min(0, *values), max(0, *values)
    room = ((high - low) or 1) * (0.04 + 0.018 * max(map(len, notes)))
    axes.set_xlim(low - room if low < 0 else 0, high + room)


def rates(axes: Axes, names: Sequence[str], values: Floats, low: Floats, high: Floats, notes: Sequence[str]) -> None:
    """Percentages as bars from zero, each with the line of its interval."""
    positions = np.arange(len(names))
    axes.barh(positions, values, height=0.6, color=style.ACCENT)
    axes.hlines(positions, low, high, color=style.INK, linewidth=1.5)
    _annotate(axes, high, notes)
    frame.rows(axes, names)
    frame.scale(axes.xaxis, suffix="%")
    axes.set_xlim(0, 1.13 * high.max())
    axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(100, 1.13 * high.max())])


def means(
    axes: Axes,
    names: Sequence[str],
    values: Floats,
    low: Floats,
    high: Floats,
    notes: Sequence[str],
    members: Sequence[Floats],
) -> None:
    """A dot for each mean on the line of its interval, over the groups' own values if `members` has them."""
    positions = np.arange(len(names))
    frame.rows(axes, names)
    frame.scale(axes.xaxis)
    axes.spines["left"].set_visible(False)
    if not members:
        axes.hlines(positions, low, high, color=style.PALE, linewidth=6)
        axes.plot(values, positions, "o", color=style.ACCENT, markersize=7)
        _annotate(axes, high, notes)
        span = (high.max() - low.min()) or 1
        axes.set_xlim(low.min() - 0.08 * span, high.max() + span * (0.05 + 0.018 * max(map(len, notes))))
        return

    random = np.random.default_rng(0)
    samples = [random.choice(member, min(len(member), _MAX_POINTS), replace=False) for member in members]
    x = np.concatenate(samples)
    # Far values would squeeze the means together.
    near = ordinary(x)
    label = "Rows" if near.all() and len(x) == sum(map(len, members)) else "Sample of rows"
    y = np.repeat(positions, [len(sample) for sample in samples]) + random.uniform(-0.17, 0.17, len(x))
    axes.plot(x[near], y[near], "o", color=style.ACCENT, alpha=0.28, markersize=4.5, markeredgewidth=0, label=label)
    axes.hlines(positions, low, high, color=style.INK, linewidth=2.2, zorder=3, label="95% confidence interval")
    axes.plot(values, positions, "o", color=style.INK, markeredgecolor="white", markersize=8, zorder=4, label="Mean")
    for position, (value, note) in enumerate(zip(values, notes, strict=True)):
        axes.text(value, position - 0.21, note, ha="center", va="bottom", fontweight="bold", fontsize=9)
    frame.key(axes)


def _annotate(axes: Axes, ends: Floats, notes: Sequence[str]) -> None:
    for position, (end, note) in enumerate(zip(ends, notes, strict=True)):
        axes.annotate(note, (end, position), (7, 0), textcoords="offset points", va="center", fontsize=9, bbox=_BACKING)
