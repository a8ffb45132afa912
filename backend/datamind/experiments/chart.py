"""One metric, table by table: both values on the left, and their difference on the right."""

import io
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from datamind.experiments.paired import Difference
from datamind.experiments.results import Comparison
from datamind.methods import style
from datamind.methods.words import shorten

NAME_CHARACTERS = 32


def draw(comparison: Comparison, difference: Difference) -> bytes:
    rows = len(difference.pairs)
    with matplotlib.rc_context(style.settings() | {"figure.autolayout": False}), warnings.catch_warnings():
        # A file's name may be in a script that no installed font has.
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(8, 1.7 + 0.3 * rows), layout="constrained")
        left, right = figure.subplots(1, 2, sharey=True)
        _levels(left, comparison, difference)
        _differences(right, difference)
        names = [shorten(pair.table, NAME_CHARACTERS) for pair in difference.pairs]
        left.set_yticks(range(rows + 1), [*names, "Mean, 95% interval" if difference.interval else "Mean"])
        left.get_yticklabels()[-1].set_fontweight("bold")
        left.set_ylim(rows + 0.6, -0.6)
        for axes in (left, right):
            axes.grid(axis="y")
            axes.tick_params(axis="y", length=0)
            axes.spines["left"].set_visible(False)
        figure.legend(loc="outside upper center", ncols=2)
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=180)
    return png.getvalue()


def _levels(axes: Axes, comparison: Comparison, difference: Difference) -> None:
    references = [*(pair.reference for pair in difference.pairs), difference.reference or 0]
    others = [*(pair.other for pair in difference.pairs), difference.other or 0]
    rows = range(len(others))
    axes.hlines(rows, references, others, color=style.GREY, linewidth=2)
    # A ring around a dot, so that both show where they are equal.
    axes.plot(references, rows, "o", ms=10, mfc="white", color=style.MUTED, label=shorten(comparison.reference.name))
    axes.plot(others, rows, "o", ms=6, color=style.ACCENT, label=shorten(comparison.other.name))
    axes.set_xlabel(difference.metric.label + " (%)" * difference.metric.percent)
    axes.margins(x=0.08)


def _differences(axes: Axes, difference: Difference) -> None:
    rows, metric = len(difference.pairs), difference.metric
    axes.axvline(0, color=style.MUTED, linewidth=1)
    axes.plot(difference.values, range(rows), "o", ms=6, color=style.ACCENT)
    if difference.interval:
        axes.hlines(rows, *difference.interval, color=style.INK, linewidth=2.5)
    axes.plot([difference.mean or 0], [rows], "D", ms=7, color=style.INK)
    reach = 1.15 * max(map(abs, difference.values)) or 1
    axes.set_xlim(-reach, reach)
    axes.set_xlabel(f"Difference{' in points' * metric.percent} ({metric.better} is better)")
