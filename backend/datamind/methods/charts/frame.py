"""Titles, axes and legends, the same on every chart."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from datamind.methods import words


def start(figure: Figure, kind: str, title: str, x_label: str, y_label: str) -> Axes:
    """One labelled plot that fills the figure."""
    heading(figure, kind, title)
    axes = figure.add_subplot()
    axes.set_xlabel(wrap(words.capital(x_label), 80))
    axes.set_ylabel(wrap(words.capital(y_label), 42))
    axes.tick_params(length=0, pad=5)
    return axes


def heading(figure: Figure, kind: str, title: str) -> None:
    figure.set_gid(kind)
    figure.suptitle(wrap(words.capital(title), 72), x=0.02, y=0.97, ha="left")


def wrap(text: str, width: int) -> str:
    """Fit a text into about two lines."""
    # Chinese, Japanese and Korean characters are about twice as wide as Latin ones.
    if any(character >= "\u2e80" for character in text):
        width //= 2
    # A name that is too long for a line breaks at its underscores, sooner than in the middle of a word.
    text = " ".join(each.replace("_", "_ ") if len(each) > width else each for each in text.split())
    return textwrap.fill(words.shorten(text, int(1.7 * width)), width).replace("_ ", "_")


def scale(axis: Axis, *, column: str = "", suffix: str = "", whole: bool = False, ticks: int = 8) -> None:
    """A numeric axis with grid lines and thousands marks."""
    year = words.is_year(column)

    def tick(value: float, _: int) -> str:
        largest = max(map(abs, axis.get_view_interval()))
        if abs(value) < largest * 1e-12:
            return f"0{suffix}"
        for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M")):
            if 5 * size <= largest < 1e15:
                return words.number(value / size, 10) + letter
        return words.amount(value, "year" if year else "", 10) + suffix

    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=whole or year))
    axis.set_major_formatter(FuncFormatter(tick))
    axis.grid(True)


def rows(axes: Axes, names: Sequence[str]) -> None:
    """Categories down the side, the first on top."""
    roomy = len(names) <= 8
    labels = [wrap(name, 26) if roomy else words.shorten(name, 34) for name in names]
    axes.set_yticks(range(len(names)), labels)
    spare = 0.6 + max(0, 4 - len(names)) * 0.15
    axes.set_ylim(len(names) - 1 + spare, -spare)
    axes.spines["bottom"].set_visible(False)


def legend(axes: Axes, title: str = "") -> None:
    """A legend beside the plot, where it hides no data."""
    axes.legend(title=wrap(words.capital(title), 20), loc="upper left", bbox_to_anchor=(1.01, 1), alignment="left")


def key(axes: Axes) -> None:
    """A one-line legend between the title and the plot."""
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0, borderpad=0.3)


def part(shown: int, total: int, which: str = "top") -> str:
    """The end of a title that admits to a cut."""
    return f" ({which} {shown} of {total:,})" if shown < total else ""
