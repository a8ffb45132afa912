"""The spread of numeric columns: histograms, and box plots with their outliers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.special import ndtri

from datamind.methods import style, words
from datamind.methods.charts import frame
from datamind.methods.columns import Floats

MAX_PANELS = 5
_MAX_POINTS = 400


@dataclass(frozen=True)
class Spread:
    """A column's quartiles, the bounds of an outlier rule, and the values beyond them."""

    column: str
    count: int
    quartiles: Floats
    inside: tuple[float, float]
    lower: float
    upper: float
    beyond: Floats


def histogram(figure: Figure, column: str, values: Floats, quartiles: Floats, mean: float) -> None:
    q1, median, q3 = quartiles
    low, high = values.min(), values.max()
    # A few far values would squeeze all the others into one bar.
    if 0 < 20 * (q3 - q1) < high - low:
        low, high = max(low, q1 - 8 * (q3 - q1)), min(high, q3 + 8 * (q3 - q1))
    whole = bool(np.all(values == np.rint(values)))
    if whole and high - low <= 40 and abs(high) < 1e15:
        edges = np.arange(np.floor(low) - 0.5, np.ceil(high) + 1)
    else:
        width = 2 * (q3 - q1) / len(values) ** (1 / 3)
        bins = int(np.clip(1.6 * (high - low) / width, 10, 50)) if width else 30
        locator = MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10], integer=whole)
        edges = np.asarray(locator.tick_values(low, high + (high - low) * 1e-6))
    heights, _ = np.histogram(values, edges)
    hidden = len(values) - int(heights.sum())

    x_label = words.label(column) + (f", without {words.count(hidden, 'far value')}" if hidden else "")
    axes = frame.start(figure, "histogram", f"Distribution of {words.noun(column)}", x_label, "Rows")
    axes.bar(edges[:-1], heights, np.diff(edges), align="edge", color=style.ACCENT, edgecolor="white", linewidth=0.6)
    digits = min(words.digits_to_tell_apart([median, mean]), words.digits_to_tell_apart([q1, q3]) + 1)
    for name, value, colour, dash in (("Median", median, style.INK, "-"), ("Mean", mean, style.PALETTE[1], "--")):
        shown = value if edges[0] <= value <= edges[-1] else np.nan
        axes.axvline(shown, color=colour, linestyle=dash, label=f"{name} {words.amount(value, column, digits)}")
    frame.key(axes)
    frame.scale(axes.xaxis, column=column, whole=whole, ticks=10)
    frame.scale(axes.yaxis, whole=True)
    axes.xaxis.grid(False)
    axes.tick_params(axis="x", length=3)
    axes.spines["left"].set_visible(False)


def against_normal(figure: Figure, column: str, values: Floats) -> None:
    """A Q-Q plot: each value against where a normal distribution would put it."""
    ordered, n = np.sort(values), len(values)
    # Even steps along the normal scale keep the tails, where departures show.
    scores = ndtri((np.arange(n) + 0.5) / n)
    shown = np.arange(n)
    if n > _MAX_POINTS:
        shown = np.unique(np.searchsorted(scores, np.linspace(scores[0], scores[-1], _MAX_POINTS)))
    expected = values.mean() + values.std(ddof=1) * scores[shown]
    title = f"{words.noun(column)} against a normal distribution"
    axes = frame.start(figure, "Q-Q plot", title, "Value expected if normal", words.label(column))
    axes.plot(expected, ordered[shown], "o", color=style.ACCENT, markersize=4, markeredgewidth=0, label="Quantiles")
    axes.plot(expected[[0, -1]], expected[[0, -1]], color=style.INK, linewidth=1.4, label="Normal distribution")
    frame.key(axes)
    frame.scale(axes.xaxis, column=column)
    frame.scale(axes.yaxis, column=column)


def boxes(figure: Figure, title: str, spreads: Sequence[Spread]) -> None:
    """One panel a column, so that each keeps its own scale."""
    frame.heading(figure, "box", title)
    single = len(spreads) == 1
    if single:
        figure.set_figheight(3.2)
    panels = figure.subplots(len(spreads), squeeze=False)[:, 0]
    for axes, spread in zip(panels, spreads, strict=True):
        q1, median, q3 = spread.quartiles
        axes.hlines(0, *spread.inside, color=style.ACCENT, linewidth=1.2, zorder=0.9)
        axes.barh(0, q3 - q1, 0.8, q1, color=style.PALE, edgecolor=style.ACCENT)
        axes.vlines(median, -0.4, 0.4, color=style.ACCENT, linewidth=2)
        points = np.sort(spread.beyond)
        if len(points) > _MAX_POINTS:
            # Picking by value, not by rank, keeps the lone points of a long tail.
            slots = np.rint((points - points[0]) / (np.ptp(points) or 1) * _MAX_POINTS)
            lone = points[np.unique(slots, return_index=True)[1]]
            points = np.concatenate([lone, points[:: len(points) // _MAX_POINTS]])
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(points)) * (len(points) > 5)
        axes.plot(points, jitter, "o", color=style.PALETTE[5], markersize=4, markeredgewidth=0, alpha=0.65)
        sides = [(spread.lower, points < spread.lower), (spread.upper, points > spread.upper)]
        bounds = [bound for bound, crossed in sides if crossed.any() or not len(points)]
        axes.vlines(bounds, -0.8, 0.8, color=style.MUTED, linestyle=":", linewidth=1.2)
        name = "" if single else frame.wrap(words.capital(words.label(spread.column)), 24) + "\n"
        axes.set_yticks([0], [name + words.count(len(spread.beyond), "outlier")])
        axes.set_ylim(-1, 1)
        axes.use_sticky_edges = False
        axes.spines["left"].set_visible(False)
        axes.tick_params(length=0, pad=4)
        frame.scale(axes.xaxis, column=spread.column, ticks=7)
    x_label = words.capital(words.label(spreads[0].column)) if single else "Value, on each column's own scale"
    panels[-1].set_xlabel(frame.wrap(f"{x_label}; dotted lines mark the bounds", 80))
    figure.supylabel("Values" if single else "Column")
