"""Whether one number turns along another: up and then down, or down and then up."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, style, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame
from datamind.methods.columns import Floats
from datamind.methods.dependent_rows import layout
from datamind.methods.measure import Measure, measure
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.stats.evidence import ALPHA, CONFIDENCE_PERCENT, margin
from datamind.methods.stats.extremes import ordinary
from datamind.methods.stats.turns import MIN_ROWS, bands_of, find_turn

_MAX_POINTS = 2000


def curve(df: pd.DataFrame, x: str, y: str, time: str | None = None, entity: str | None = None) -> Result:
    """Follow the mean or the rate of `y` over bands of `x`, and test whether it changes direction."""
    xs, what = columns.numbers(df, x), measure(df, y)
    columns.require_different(x, y)
    known = ~(np.isnan(xs) | np.isnan(what.values))
    xs, ys = xs[known], what.values[known] * (100 if what.is_rate else 1)
    turn = find_turn(codes := bands_of(xs), ys) if len(xs) >= MIN_ROWS else None
    if turn is None:
        raise ValueError(
            f"A curve needs {MIN_ROWS} rows over three or more values of {x!r}, in which {y!r} varies. "
            "Use correlation() or compare_groups() instead."
        )
    found, dependence = turn.link.within(layout(df, known, time, entity))
    bands, p, x_name = turn.bands, found.p_value, words.noun(x)
    spans = pd.Series(xs).groupby(codes).agg(["min", "median", "max"]).to_numpy()
    first, middle, last = bands.mean[[0, turn.at, -1]]
    digits = words.digits_to_tell_apart([first, middle, last])
    start, turning, end = (what.level(level, digits) for level in (first, middle, last))
    place = words.amount(spans[turn.at, 1], x, words.digits_to_tell_apart(spans[:, 1]))
    denial = f"No clear turn in the {what.name} along {x_name}"
    if p < ALPHA:
        there, back = ("rises", "falls") if turn.is_peak else ("falls", "rises")
        headline = f"The {what.name} is {'highest' if turn.is_peak else 'lowest'} at middling {x_name}"
        sentence = (
            f"As {x_name} grows, the {what.name} {there} from {start} to {turning} at about {place}, and then {back} "
            f"to {end} ({words.p_value(p)}). A straight line would miss this."
        )
    else:
        headline = denial
        sentence = (
            f"There is no evidence that the {what.name} changes direction as {x_name} grows ({words.p_value(p)}). "
            f"It is {start} in the lowest band and {end} in the highest."
        )

    caveats = Caveats()
    if dependence:
        dependence.note(caveats, adjusted=True)
    caveats.left_out(len(xs), len(df))
    caveats.few_rows(len(xs))
    facts = {
        "shape": "none" if p >= ALPHA else "peak" if turn.is_peak else "valley",
        "p_value": p,
        "turning_point": spans[turn.at, 1],
        "turning_value": middle,
        "first_value": first,
        "last_value": last,
        "r": np.corrcoef(xs, ys)[0, 1],
        "explained_percent": 100 * turn.link.share**2,
        "rows": len(xs),
        "rate_of": what.event,
    }
    widening = (dependence.worth.rows / dependence.worth.effective) ** 0.5 if dependence else 1
    half = widening * margin(np.sqrt(bands.variance / bands.n), np.maximum(bands.n - 1, 1))
    titles = [f"{words.label(x)} from", "To", "Rows", what.title]
    outcome = Outcome(
        method="curve",
        headline=headline,
        denial=denial,
        sentence=sentence,
        computed=(
            f"The {what.title} in {len(spans)} bands of {words.label(x)}, tested for slopes in opposite directions "
            "on the two sides of a turn."
        ),
        facts=plain_facts(facts | caveats.facts),
        table=table(titles, zip(spans[:, 0], spans[:, 2], bands.n, bands.mean, strict=True), len(spans)),
        evidence=found,
        caveats=caveats.items,
    )
    return Result(outcome, lambda figure: _chart(figure, x, what, xs, ys, spans[:, 1], bands.mean, half))


def _chart(
    figure: Figure, x: str, what: Measure, xs: Floats, ys: Floats, centres: Floats, means: Floats, half: Floats
) -> None:
    y_label = what.title if what.is_rate else words.label(what.column)
    axes = frame.start(figure, "curve", f"{what.name} along {words.noun(x)}", words.label(x), y_label)
    if not what.is_rate:
        # Far values would flatten the curve.
        reach = (centres[-1] - centres[0]) / 2
        usual = np.flatnonzero((xs >= centres[0] - reach) & (xs <= centres[-1] + reach) & ordinary(ys))
        shown = np.random.default_rng(0).choice(usual, min(len(usual), _MAX_POINTS), replace=False)
        label = "Rows" if len(shown) == len(xs) else "Sample of rows"
        axes.plot(xs[shown], ys[shown], "o", color=style.ACCENT, alpha=0.25, markersize=3.5, mew=0, label=label)
    axes.vlines(centres, means - half, means + half, color=style.INK, zorder=3)
    label = f"Each band, with {CONFIDENCE_PERCENT}% interval"
    axes.plot(centres, means, "o-", color=style.INK, linewidth=1.8, markersize=5, zorder=3, label=label)
    frame.key(axes)
    frame.scale(axes.xaxis, column=x)
    frame.scale(axes.yaxis)
