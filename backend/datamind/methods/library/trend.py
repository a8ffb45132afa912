"""Whether a column, or the number of rows, rises or falls over time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, periods, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame
from datamind.methods.charts.series import series
from datamind.methods.columns import Floats, Ints
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table
from datamind.methods.stats.dependence import Slope
from datamind.methods.stats.differences import Moments, moments
from datamind.methods.stats.evidence import ALPHA, CONFIDENCE_PERCENT, Z, evidence, margin, t_test
from datamind.methods.stats.trend_line import FEW_PERIODS, TrendLine, trend_line

_CYCLES = {"hour": "daily", "day": "weekly", "month": "seasonal", "quarter": "seasonal"}


@dataclass(frozen=True)
class _Series:
    """The periods that enter the fit, with each one's level: a mean, or a number of rows."""

    line: periods.Timeline
    used: Ints
    levels: Floats
    sizes: Ints
    fit: TrendLine
    strength: float
    half: Floats | None = None


def trend(df: pd.DataFrame, time: str, value: str | None = None) -> Result:
    """Fit a line to the mean of `value` in each period or, without `value`, to the number of rows in each."""
    times = periods.read_times(df, time)
    known = ~pd.isna(times)
    if value is not None:
        columns.require_different(time, value)
        values = columns.numbers(df, value)
        known &= ~np.isnan(values)
    if not known.any():
        raise ValueError(f"No row has a usable {time!r} to follow over time. Check the missing values.")
    line = periods.timeline(times[known], counting=value is None)
    if value is None:
        data = _counts(line, time)
    else:
        columns.require_variation(values[known], value)
        data = _means(line, time, moments(values[known], line.codes, len(line.starts)))

    period, slope, levels = line.period.name, data.fit.slope, data.levels
    p, half = t_test(slope.value, slope.error, slope.freedom), margin(slope.error, slope.freedom)
    found = evidence(data.fit.test, p, f"change per {line.unit}", slope.value, data.strength)
    first, last = line.name(data.used[0]), line.name(data.used[-1])
    peak, trough = int(levels.argmax()), int(levels.argmin())
    subject = f"the number of rows per {period}" if value is None else f"mean {words.noun(value)}"
    digits = words.digits_to_tell_apart([levels[peak], levels[trough]])

    def amount(number: float, digits: int = 3) -> str:
        return words.amount(number, value or "", digits)

    def at(index: int) -> str:
        when = {"week": "in the week of", "day": "on", "year": "in", "quarter": "in", "month": "in"}.get(period, "at")
        return f"{amount(levels[index], digits)} {when} {line.name(data.used[index])}"

    # Months differ in length by a tenth, which is no season of the data.
    seasonal = data.fit.seasonal and (value is not None or np.ptp(levels) > 0.15 * levels.mean())
    low, high = slope.value - half, slope.value + half
    if p < ALPHA:
        verb = "rose" if slope.value > 0 else "fell"
        headline = words.capital(f"{subject} {verb} over time")
        least, most = sorted([abs(low), abs(high)])
        sentence = (
            f"From {first} to {last}, {subject} {verb} by about {amount(abs(slope.value))} per {line.unit} "
            f"({CONFIDENCE_PERCENT}% CI {words.number(least)} to {amount(most)}, {words.p_value(p)})."
        )
    else:
        headline = f"No clear trend in {subject}"
        sentence = (
            f"There is no evidence of a steady rise or fall in {subject} from {first} to {last} ({words.p_value(p)})."
        )
    if levels[peak] == levels[trough]:
        sentence += f" It was {amount(levels[0])} throughout."
    else:
        sentence += f" The low was {at(trough)} and the high was {at(peak)}"
        sentence += f", with a repeating {_CYCLES[period]} pattern." if seasonal else "."

    caveats = Caveats()
    caveats.left_out(int(known.sum()), len(df))
    _check_series(caveats, slope, period, len(levels))
    key = "count" if value is None else "mean"
    facts = {
        "slope": slope.value,
        "slope_unit": line.unit,
        "direction": "none" if p >= ALPHA else "rising" if slope.value > 0 else "falling",
        "p_value": p,
        "slope_low": low,
        "slope_high": high,
        "first_period": first,
        "first_value": levels[0],
        "last_period": last,
        "last_value": levels[-1],
        "highest_period": line.name(data.used[peak]),
        "highest_value": levels[peak],
        "lowest_period": line.name(data.used[trough]),
        "lowest_value": levels[trough],
        "period": period,
        "periods": len(levels),
        "seasonal": seasonal,
        "rows": data.sizes.sum(),
        "confidence_percent": CONFIDENCE_PERCENT,
    }
    if high < 0:
        facts |= {"fall": -slope.value, "fall_low": -high, "fall_high": -low}
    if len(levels) <= MAX_ROWS:
        facts |= {f"{key}[{line.name(code)}]": level for code, level in zip(data.used, levels, strict=True)}
    measure = "Rows" if value is None else f"Mean {words.label(value)}"

    def draw(figure: Figure) -> None:
        title = f"Rows per {period}" if value is None else f"{subject} by {period}"
        axes = frame.start(figure, "line", title, words.label(time), measure)
        fit_name = "Trend" if p < ALPHA else "Fitted line (no clear trend)"
        series(axes, line, data.used, levels, data.fit.fitted, fit_name, data.half)
        if value is None:
            axes.set_ylim(0, 1.1 * levels.max())

    computed = (
        f"A straight line through {subject}{'' if value is None else f' in each {period}'}, by {words.label(time)}"
    )
    computed += f", allowing for the {_CYCLES[period]} pattern" if data.fit.seasonal else ""
    dropped = [line.name(code) for code in np.flatnonzero(line.partial).tolist() if code not in data.used]
    computed += f". Left out as incomplete: {words.listing(dropped)}." if dropped else "."
    titles = [period, measure] if value is None else [period, measure, "Rows"]
    rows = (
        (line.name(code), *([] if value is None else [level]), size)
        for code, level, size in zip(data.used, levels, data.sizes, strict=True)
    )
    outcome = Outcome(
        method="trend",
        headline=headline,
        sentence=sentence,
        computed=computed,
        facts=plain_facts(facts | caveats.facts),
        table=table(titles, rows, len(levels)),
        evidence=found,
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _check_series(caveats: Caveats, slope: Slope, period: str, count: int) -> None:
    if count < FEW_PERIODS:
        caveats.add("small_sample", f"The data cover only {count} {period}s, too few to show a lasting trend.")
    if slope.autocorrelation > max(0.3, 1.5 / count**0.5):
        caveats.add(
            "dependent_rows",
            f"Each {period} resembles the one before (autocorrelation {words.coefficient(slope.autocorrelation)}), "
            "and such a series can drift by chance. The p-value and the interval allow for that.",
            autocorrelation=slope.autocorrelation,
        )
    elif slope.may_be_walk:
        caveats.add(
            "dependent_rows",
            f"With {count} {period}s, each may simply carry on from the one before and drift by chance. "
            "The p-value and the interval allow for that.",
        )


def _require_periods(line: periods.Timeline, used: Ints, time: str) -> Ints | None:
    """Refuse too short a series, and give the season of each period, where periods have seasons."""
    if len(used) < 3:
        raise ValueError(
            f"Column {time!r} covers only {words.count(len(used), 'usable ' + line.period.name)}, and a trend needs "
            "three. Compare them as groups instead."
        )
    return used % line.period.cycle if line.period.cycle else None


def _counts(line: periods.Timeline, time: str) -> _Series:
    used = np.flatnonzero(~line.partial)
    seasons = _require_periods(line, used, time)
    sizes = np.bincount(line.codes)[used]
    levels = sizes.astype(float)
    fit = trend_line(line.elapsed[used], levels, np.ones(len(used)), seasons, levels.mean(), int(max(3, sizes.sum())))
    # A steady change is still a small one when it is a small part of the count.
    strength = min(fit.fitted.std() / levels.std(), np.ptp(fit.fitted) / levels.mean()) if levels.std() else 0
    return _Series(line, used, levels, sizes, fit, strength)


def _means(line: periods.Timeline, time: str, all_periods: Moments) -> _Series:
    used = np.flatnonzero(all_periods.n)
    seasons = _require_periods(line, used, time)
    each = all_periods.take(used)
    rows = int(each.n.sum())
    noise = each.pooled_variance if rows >= 2 * len(used) else 0
    fit = trend_line(line.elapsed[used], each.mean, each.n.astype(float), seasons, noise, rows)
    mean = np.average(each.mean, weights=each.n)
    total = (each.n - 1) @ each.variance + each.n @ (each.mean - mean) ** 2
    strength = float(each.n @ (fit.fitted - mean) ** 2 / total) ** 0.5
    half = Z * np.sqrt(each.variance / each.n) if each.n.min() >= 30 and len(used) <= MAX_ROWS else None
    return _Series(line, used, each.mean, each.n, fit, strength, half)
