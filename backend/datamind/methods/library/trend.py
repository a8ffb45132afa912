"""Whether a column, or the number of rows, rises or falls over time."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import periods, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame
from datamind.methods.charts.series import group_series, series
from datamind.methods.columns import Groups
from datamind.methods.outcome import Outcome
from datamind.methods.over_time import Followed, follow
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table
from datamind.methods.stats.evidence import ALPHA, CONFIDENCE_PERCENT, margin
from datamind.methods.stats.period_levels import MIN_GROUP_ROWS, group_count, levels
from datamind.methods.stats.trend_line import FEW_PERIODS, MIN_PERIODS, GroupTrends, TrendLine, group_trends, trend_line

_CYCLES = {"hour": "daily", "day": "weekly", "month": "seasonal", "quarter": "seasonal"}


def trend(df: pd.DataFrame, time: str, value: str | None = None, by: str | None = None) -> Result:
    """Fit a line to `value` or, without it, to the number of rows in each period. With `by`, compare the groups.

    The period is the finest that gives at most 100 points. Counts leave out an incomplete first or last period, and a
    clear seasonal, weekly or daily pattern is taken out first.

    The slope's error comes from the rows if sampling explains the scatter about the line. Otherwise eight or more
    periods are taken as AR(1), or as a random walk unless a Dickey-Fuller test rules that out. With fewer, it comes
    from the rows if every step goes the same way, and else from the periods. Where periods scatter far less than their
    rows, as in a panel of countries, the larger of the first two errors is used.

    With `by`, each of the 20 largest groups with ten rows or more gets a line, and the test is of the slope that is
    furthest from the rest. Counts are compared by growth, not by size.
    """
    followed = follow(df, time, value, by)
    return _by_group(followed, followed.groups) if followed.groups else _overall(followed)


def _overall(followed: Followed) -> Result:
    line = periods.timeline(followed.times, followed.counting)
    data, period = levels(line, followed.values), line.period.name
    if len(data.used) < MIN_PERIODS:
        raise ValueError(
            f"Column {followed.time!r} covers only {words.count(len(data.used), f'usable {period}')}, and a trend "
            "needs three. Compare them as groups instead."
        )
    fit, heights, subject = trend_line(data), data.values, followed.subject(period)
    p, slope, half = fit.evidence.p_value, fit.slope.value, margin(fit.slope.error, fit.slope.freedom)
    first, last = line.name(data.used[0]), line.name(data.used[-1])
    span = f"from {first} to {last}" if period != "week" else f"from the week of {first} to that of {last}"
    peak, trough = int(heights.argmax()), int(heights.argmin())
    digits = words.digits_to_tell_apart([heights[peak], heights[trough]])

    def at(index: int) -> str:
        return f"{followed.level(heights[index], digits)} {line.when(data.used[index])}"

    # Months differ in length by a tenth, which is no season of the data.
    seasonal = fit.seasonal and (not followed.counting or np.ptp(heights) > 0.15 * data.mean)
    denial = f"No clear trend in {subject}"
    if p < ALPHA:
        headline = words.capital(f"{subject} {_verb(slope)} over time")
        sentence = (
            f"{words.capital(span)}, {subject} {_pace(followed, slope, line.unit)} ({CONFIDENCE_PERCENT}% CI "
            f"{words.number(abs(slope) - half)} to {followed.gap(abs(slope) + half)}, {words.p_value(p)})."
        )
    else:
        headline = denial
        sentence = f"There is no evidence of a steady rise or fall in {subject} {span} ({words.p_value(p)})."
    if heights[peak] == heights[trough]:
        sentence += f" It was {followed.level(heights[0])} throughout."
    else:
        sentence += f" The low was {at(trough)} and the high was {at(peak)}"
        sentence += f", with a repeating {_CYCLES[period]} pattern." if seasonal else "."

    caveats = _caveats(followed, fit)
    facts = _slope_facts(fit) | {
        "p_value": p,
        "first_period": first,
        "first_value": heights[0],
        "last_period": last,
        "last_value": heights[-1],
        "highest_period": line.name(data.used[peak]),
        "highest_value": heights[peak],
        "lowest_period": line.name(data.used[trough]),
        "lowest_value": heights[trough],
        "seasonal": seasonal,
        "rows": data.sizes.sum(),
        "rate_of": followed.what and followed.what.event,
    }
    if len(heights) <= MAX_ROWS:
        facts |= {f"{followed.key}[{line.name(code)}]": each for code, each in zip(data.used, heights, strict=True)}

    def draw(figure: Figure) -> None:
        axes = frame.start(figure, "line", followed.title(period), words.label(followed.time), followed.axis(period))
        series(axes, data, fit.fitted, "Trend" if p < ALPHA else "Fitted line (no clear trend)")

    computed = f"A straight line through {_each_period(followed, period)}"
    computed += f", allowing for the {_CYCLES[period]} pattern" if fit.seasonal else ""
    dropped = [line.name(code) for code in np.flatnonzero(line.partial).tolist() if code not in data.used]
    computed += f". Left out as incomplete: {words.listing(dropped)}." if dropped else "."
    rows = (
        (line.name(code), *([] if followed.counting else [level]), size)
        for code, level, size in zip(data.used, heights, data.sizes, strict=True)
    )
    outcome = Outcome(
        method="trend",
        headline=headline,
        denial=denial,
        sentence=sentence,
        computed=computed,
        facts=plain_facts(facts | caveats.facts),
        table=table([period, *([] if followed.counting else [followed.axis(period)]), "Rows"], rows, len(heights)),
        evidence=fit.evidence,
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _by_group(followed: Followed, groups: Groups) -> Result:
    line = periods.timeline(followed.times, followed.counting, group_count(groups.codes))
    found, period, by = group_trends(line, followed.values, groups.codes), line.period.name, words.noun(groups.column)
    if found is None:
        raise ValueError(
            f"Column {groups.column!r} has fewer than two groups with {MIN_GROUP_ROWS} rows over three {period}s. "
            "Choose a column with larger groups, or follow all rows together."
        )
    fit, lines = found.lines[found.standout], found.lines
    ranked = sorted(lines, key=lambda code: -lines[code].slope.value)
    headline, denial, sentence = _group_wording(followed, groups, found, ranked)
    caveats = _caveats(followed, fit)
    facts = _slope_facts(fit) | {
        "group": groups.value(found.standout),
        "p_value": found.evidence.p_value,
        "others_slope": found.others_slope,
        "others_fall": -found.others_slope if found.others_slope < 0 else None,
        "highest_slope_group": groups.value(ranked[0]),
        "lowest_slope_group": groups.value(ranked[-1]),
        "groups": len(lines),
        "rows": sum(each.data.sizes.sum() for each in lines.values()),
        "rate_of": followed.what and followed.what.event,
    }
    facts |= {f"slope[{groups.text(code)}]": lines[code].slope.value for code in ranked}

    def draw(figure: Figure) -> None:
        title = f"{followed.title(period)}, for each {by}"
        axes = frame.start(figure, "line", title, words.label(followed.time), followed.axis(period))
        group_series(axes, {groups.text(code): lines[code].data for code in [found.standout, *lines]}, by)

    def row(code: int) -> tuple[object, ...]:
        slope = lines[code].slope
        half = margin(slope.error, slope.freedom)
        return groups.text(code), lines[code].data.sizes.sum(), slope.value, slope.value - half, slope.value + half

    titles = [words.label(groups.column), "Rows", f"Change per {line.unit}", "95% CI low", "95% CI high"]
    outcome = Outcome(
        method="trend",
        headline=headline,
        denial=denial,
        sentence=sentence,
        computed=(
            f"A straight line through {_each_period(followed, period)}, for {len(lines)} groups "
            f"of {by}. Each slope is tested against the others'{', in proportion to size' * followed.counting}."
        ),
        facts=plain_facts(facts | caveats.facts),
        table=table(titles, map(row, ranked), len(ranked)),
        evidence=found.evidence,
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _group_wording(followed: Followed, groups: Groups, found: GroupTrends, ranked: list[int]) -> tuple[str, str, str]:
    """The headline, its denial and the sentence."""
    fit, by, p = found.lines[found.standout], words.noun(groups.column), words.p_value(found.evidence.p_value)
    subject, unit = followed.subject(fit.data.line.period.name), fit.data.line.unit
    denial = f"No clear difference in the trend of {subject} by {by}"
    if found.evidence.p_value >= ALPHA:
        low, high = (
            f"{followed.gap(found.lines[c].slope.value)} for {groups.phrase(c)}" for c in (ranked[-1], ranked[0])
        )
        return (
            denial,
            denial,
            f"There is no evidence that the trend in {subject} differs by {by} ({p}). "
            f"The change per {unit} runs from {low} to {high}.",
        )
    name, slope = groups.phrase(found.standout), fit.slope.value
    others = groups.phrase(next(c for c in ranked if c != found.standout)) if len(ranked) == 2 else "the other groups"
    if fit.evidence.p_value >= ALPHA:
        headline, own = f"{subject} changed differently for {name}", "showed no clear trend"
    else:
        own, how = _pace(followed, slope, unit), ""
        if slope * found.evidence.effect < 0:
            how = " more slowly"
        elif slope * found.others_slope > 0 and abs(found.others_slope) > abs(slope) / 10:
            how = " faster"
        headline = f"{subject} {_verb(slope)}{how} for {name}"
    rest = _pace(followed, found.others_slope, unit) + ("" if len(ranked) == 2 else " on average")
    sentence = f"For {name}, {subject} {own}. For {others}, it {rest}. The trends differ by more than chance ({p})."
    return words.capital(headline), denial, sentence


def _verb(slope: float) -> str:
    return "fell" if slope < 0 else "rose"


def _pace(followed: Followed, slope: float, unit: str) -> str:
    return f"{_verb(slope)} by about {followed.gap(abs(slope))} per {unit}"


def _each_period(followed: Followed, period: str) -> str:
    each = "" if followed.counting else f" in each {period}"
    return f"{followed.subject(period)}{each}, by {words.label(followed.time)}"


def _slope_facts(fit: TrendLine) -> dict[str, object]:
    slope, half = fit.slope.value, margin(fit.slope.error, fit.slope.freedom)
    facts: dict[str, object] = {
        "slope": slope,
        "slope_unit": fit.data.line.unit,
        "direction": "none" if fit.evidence.p_value >= ALPHA else "rising" if slope > 0 else "falling",
        "slope_low": slope - half,
        "slope_high": slope + half,
        "period": fit.data.line.period.name,
        "periods": len(fit.data.used),
        "confidence_percent": CONFIDENCE_PERCENT,
    }
    if slope + half < 0:
        facts |= {"fall": -slope, "fall_low": -slope - half, "fall_high": -slope + half}
    return facts


def _caveats(followed: Followed, fit: TrendLine) -> Caveats:
    caveats, slope, period, count = followed.caveats(), fit.slope, fit.data.line.period.name, len(fit.data.used)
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
    return caveats
