"""Whether a column, or the number of rows, repeats over the year, the week or the day."""

import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, periods, style, words
from datamind.methods.charts import frame
from datamind.methods.outcome import Outcome
from datamind.methods.over_time import follow
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.stats.cycles import strongest_cycle
from datamind.methods.stats.evidence import ALPHA

# For each period: its cycle, the name of a place in that cycle, and the word that goes before one.
_CYCLES = {
    "hour": ("day", "hour of the day", "at"),
    "day": ("week", "weekday", "on"),
    "month": ("year", "month of the year", "in"),
    "quarter": ("year", "quarter of the year", "in"),
}
_FEW_ROUNDS = 2.5


def seasonality(df: pd.DataFrame, time: str, value: str | None = None, cycle: str | None = None) -> Result:
    """Compare the seasons of the `year`, the `week` or the `day`. Without `cycle`, take the strongest.

    Any steady trend is taken out first, and the test is an F-test with AR(1) errors.
    """
    if cycle is not None:
        columns.require_choice("cycle", cycle, ("year", "week", "day"))
    followed = follow(df, time, value)
    lines = [line for line in periods.cycles(followed.times) if cycle in (None, _CYCLES[line.period.name][0])]
    found = strongest_cycle(lines, followed.values)
    if found is None:
        raise ValueError(
            f"Column {time!r} does not show two full {f'{cycle}s' if cycle else 'years, weeks or days'} of changing "
            "values, so no pattern can be seen to repeat. Look at the trend instead."
        )
    line, heights, p = found.data.line, found.levels, found.evidence.p_value
    period = line.period.name
    (whole, place, on), subject = _CYCLES[period], followed.subject(period)
    names = [line.season_name(season) for season in found.seasons]
    peak, trough = int(heights.argmax()), int(heights.argmin())
    digits = words.digits_to_tell_apart([heights[peak], heights[trough]])
    high, low = (f"{on} {names[at]} ({followed.level(heights[at], digits)})" for at in (peak, trough))
    denial = f"No clear repeating pattern in {subject}"
    if p < ALPHA:
        slight = found.evidence.magnitude == "negligible"
        headline = f"{subject} " + (f"varies slightly by {place}" if slight else f"peaks {on} {names[peak]}")
        sentence = (
            f"{words.capital(subject)} follows a pattern that repeats each {whole} ({words.p_value(p)}). "
            f"It is highest {high} and lowest {low}."
        )
    else:
        tried = words.listing([_CYCLES[each.period.name][1] for each in lines], "or")
        headline = denial
        sentence = f"There is no evidence that {subject} varies by {tried} ({words.p_value(p)})."

    caveats = followed.caveats()
    if (found.data.used[-1] - found.data.used[0]) / line.period.cycle < _FEW_ROUNDS:
        caveats.add("small_sample", f"The data cover only about two {whole}s, too few to show a lasting pattern.")
    if found.autocorrelation > 0.3:
        caveats.add(
            "dependent_rows",
            f"Each {period} resembles the one before (autocorrelation {words.coefficient(found.autocorrelation)}). "
            "The p-value allows for that.",
            autocorrelation=found.autocorrelation,
        )
    facts: dict[str, object] = {
        "seasonal": p < ALPHA,
        "cycle": whole,
        "p_value": p,
        "highest_season": names[peak],
        "highest_value": heights[peak],
        "lowest_season": names[trough],
        "lowest_value": heights[trough],
        "seasonal_range": found.evidence.effect,
        "rows": found.rows.sum(),
        "rate_of": followed.what and followed.what.event,
    }
    facts |= {f"{followed.key}[{name}]": height for name, height in zip(names, heights, strict=True)}

    def draw(figure: Figure) -> None:
        title = f"{followed.what.name if followed.what else 'rows'} by {place}"
        axes = frame.start(figure, "line", title, f"{place} ({words.label(time)})", followed.axis(period))
        axes.plot(found.seasons, heights, color=style.ACCENT, linewidth=1.8, marker="o", markersize=5)
        axes.axhline(found.data.mean, color=style.MUTED, linestyle=":", label="Overall")
        axes.set_xticks(found.seasons, [name[: 2 if period == "hour" else 3] for name in names])
        axes.spines["left"].set_visible(False)
        frame.scale(axes.yaxis)
        frame.key(axes)
        if followed.counting:
            axes.set_ylim(0, 1.1 * heights.max())

    evened = " Months are scaled to the same length." if followed.counting and period == "month" else ""
    outcome = Outcome(
        method="seasonality",
        headline=words.capital(headline),
        denial=denial,
        sentence=sentence,
        computed=f"{words.capital(subject)} for each {place}, by {words.label(time)}, less any steady trend.{evened}",
        facts=plain_facts(facts | caveats.facts),
        table=table([place, followed.axis(period), "Rows"], zip(names, heights, found.rows, strict=True), len(names)),
        evidence=found.evidence,
        caveats=caveats.items,
    )
    return Result(outcome, draw)
