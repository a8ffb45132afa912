"""Whether a mean or a rate differs between groups."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, style, ties, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame, ranking
from datamind.methods.columns import Floats, Groups, Ints
from datamind.methods.measure import Measure, measure
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table
from datamind.methods.stats.differences import Comparison, compare_means, compare_rates, moments
from datamind.methods.stats.evidence import ALPHA, CONFIDENCE_PERCENT
from datamind.methods.stats.extremes import ordinary
from datamind.methods.stats.reversal import find_reversal

_FEW_IN_GROUP = 10
_SIZES = {"negligible": "very small", "small": "small", "medium": "moderate", "large": "large"}


def compare_groups(df: pd.DataFrame, value: str, by: str, within: str | Sequence[str] = ()) -> Result:
    """Compare `value` between the groups of `by`, and check whether the order reverses inside each `within` column."""
    what, groups = measure(df, value), columns.groups(df, by)
    columns.require_different(value, by)
    strata = [columns.groups(df, name) for name in columns.names(within) if name not in (value, by)]
    known = ~np.isnan(what.values) & (groups.codes >= 0)
    values, codes = what.values[known], groups.codes[known]
    every = moments(values, codes, len(groups))
    usable = np.flatnonzero(every.n >= 2)
    if len(usable) < 2:
        raise ValueError(
            f"Column {by!r} has {words.count(len(usable), 'group')} with two or more values of {value!r}, and a "
            "comparison needs two. Choose another column, or filter less."
        )
    columns.require_variation(values[every.n[codes] >= 2], value)
    ranked = usable[np.argsort(-every.mean[usable], kind="stable")]
    sizes = every.n[ranked]
    result = (compare_rates if what.is_rate else compare_means)(every.take(ranked))
    found, estimate = result.evidence, result.estimate
    top, bottom = (ranked[columns.tied(estimate, best)] for best in (estimate[0], estimate[-1]))
    digits = words.digits_to_tell_apart([estimate[0], estimate[-1]])
    headline, sentence = _wording(what, groups, top, bottom, result, digits)

    caveats = Caveats()
    if found.p_value < ALPHA:
        ends = (codes == ranked[0]) | (codes == ranked[-1])
        is_top, compared = codes[ends] == ranked[0], values[ends]
        candidates = (replace(stratum, codes=stratum.codes[known][ends]) for stratum in strata)
        if reversal := find_reversal(is_top.astype(float), compared, 1, candidates):
            name, gap = words.noun(reversal.groups.column), -reversal.slope * (100 if what.is_rate else 1)
            first, last = groups.phrase(ranked[0]), groups.phrase(ranked[-1])
            headline = f"The gap in {what.name} between {first} and {last} reverses within {name}"
            sentence += f" Within {name}, the order reverses: {last} is higher by {what.gap(gap)}."
            caveats.add(
                "reversal",
                f"{words.capital(first)} is higher overall, but {last} is higher in {reversal.scope} of {name} "
                "(Simpson's paradox), so the overall gap misleads.",
                reversal_column=reversal.groups.column,
                reversed_difference=gap,
            )
        if not what.is_rate:
            _check_extremes(caveats, what, compared[is_top], compared[~is_top])
    caveats.left_out(len(values), len(df))
    _check_sizes(caveats, groups, ranked, every.n)

    key = "rate_percent" if what.is_rate else "mean"
    facts: dict[str, object] = {
        "highest_group": ties.fact(groups, top),
        f"highest_{key}": estimate[0],
        "lowest_group": ties.fact(groups, bottom),
        f"lowest_{key}": estimate[-1],
        "difference": estimate[0] - estimate[-1],
        "p_value": found.p_value,
        **result.statistics,
        "rate_of": what.event,
        "groups": len(ranked),
        "rows": sizes.sum(),
        "highest_ties": len(top) if len(top) > 1 else None,
        "lowest_ties": len(bottom) if len(bottom) > 1 else None,
        "confidence_percent": CONFIDENCE_PERCENT,
    }
    facts |= {f"{key}[{groups.text(code)}]": estimate[i] for i, code in enumerate(ranked[:MAX_ROWS])}
    facts |= {f"count[{groups.text(code)}]": every.n[code] for code in ranked[:MAX_ROWS]}

    def draw(figure: Figure) -> None:
        few = len(ranked) <= ranking.MAX_WITH_POINTS and not what.is_rate
        _chart(figure, what, groups, ranked, result, [values[codes == code] for code in ranked] if few else [])

    rows = ((groups.text(code), sizes[i], estimate[i], result.low[i], result.high[i]) for i, code in enumerate(ranked))
    outcome = Outcome(
        method="compare_groups",
        headline=headline,
        sentence=sentence,
        computed=f"The {what.title} for each value of {words.label(by)}, tested for a difference ({found.test}).",
        facts=plain_facts(facts | caveats.facts),
        table=table([words.label(by), "Rows", what.title, "95% CI low", "95% CI high"], rows, len(ranked)),
        evidence=found,
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _chart(
    figure: Figure, what: Measure, groups: Groups, ranked: Ints, result: Comparison, members: list[Floats]
) -> None:
    shown, title = np.arange(len(ranked)), f"{what.name} by {words.noun(groups.column)}"
    if len(ranked) > ranking.MAX_BARS:
        each = ranking.MAX_BARS // 2
        shown = np.concatenate([shown[:each], shown[-each:]])
        title += frame.part(each, len(ranked), "highest and lowest")
    elif not isinstance(groups.value(ranked[0]), str):
        shown = np.argsort(ranked)
    x_label = f"{what.name if what.is_rate else what.title}, with {CONFIDENCE_PERCENT}% confidence interval"
    x_label = words.label(what.column) if members else x_label
    axes = frame.start(figure, "bar" if what.is_rate else "dot plot", title, x_label, words.label(groups.column))
    names = [groups.text(code) for code in ranked[shown]]
    digits = words.digits_to_tell_apart(result.estimate[[0, -1]])
    notes = [what.level(level, digits) for level in result.estimate[shown]]
    estimates = result.estimate[shown], result.low[shown], result.high[shown]
    if what.is_rate:
        ranking.rates(axes, names, *estimates, notes)
    else:
        ranking.means(axes, names, *estimates, notes, members and [members[index] for index in shown])
    if len(shown) < len(ranked):
        axes.axhline(len(shown) / 2 - 0.5, color=style.GREY, linestyle=":")


def _wording(
    what: Measure, groups: Groups, top: Ints, bottom: Ints, result: Comparison, digits: int
) -> tuple[str, str]:
    found, statistics, by = result.evidence, result.statistics, words.noun(groups.column)
    high, low = what.level(result.estimate[0], digits), what.level(result.estimate[-1], digits)
    first, last, p = ties.phrase(groups, top), ties.phrase(groups, bottom), words.p_value(found.p_value)
    two = len(result.estimate) == 2
    if found.p_value >= ALPHA or top[0] == bottom[0]:
        span = (
            f"is {high} for {first} and {low} for {last}"
            if two
            else f"runs from {low} for {last} to {high} for {first}"
        )
        span = f"is {high} in every group" if top[0] == bottom[0] else span
        return (
            f"No clear difference in {what.name} by {by}",
            f"There is no evidence that the {what.name} differs by {by} ({p}). It {span}.",
        )

    size = _SIZES[found.magnitude]
    if two:
        headline = f"The {what.name} is {'slightly ' * (size == 'very small')}higher for {first} than for {last}"
        interval = ""
        if "difference_low" in statistics:
            ends = words.number(statistics["difference_low"]), words.number(statistics["difference_high"])
            interval = f"{CONFIDENCE_PERCENT}% CI {ends[0]} to {ends[1]}, "
        gap = f"a gap of {what.gap(result.estimate[0] - result.estimate[1])} ({interval}{p})"
        sentence = f"The {what.name} is {high} for {first} and {low} for {last}, {gap}."
        if "cohens_d" in statistics:
            sentence += f" That is a {size} difference (Cohen's d = {words.coefficient(statistics['cohens_d'])})."
        return headline, sentence

    headline = words.capital(f"{first} {'has' if len(top) == 1 else 'tie for'} the highest {what.name}")
    if size == "very small":
        headline = f"The {what.name} differs only slightly by {by}"
    sentence = f"The {what.name} is highest for {first} ({high}) and lowest for {last} ({low}). "
    if what.is_rate:
        return headline, sentence + f"The differences by {by} are larger than chance would explain ({p})."
    explained = words.percent(statistics["explained_percent"])
    return headline, sentence + f"Differences by {by} account for {explained} of the variation ({p})."


def _check_sizes(caveats: Caveats, groups: Groups, ranked: Ints, sizes: Ints) -> None:
    small = ranked[sizes[ranked] < _FEW_IN_GROUP]
    if len(small):
        fewest = sizes[small].min()
        verb = "has only" if len(small) == 1 else "have as few as"
        text = f"{words.capital(ties.phrase(groups, small))} {verb} {fewest} rows, too few for a precise estimate."
        named = ties.fact(groups, small)
        caveats.add("small_sample", text, small_group=named, small_groups=len(small), smallest_group_rows=fewest)
    if single := int((sizes == 1).sum()):
        text = f"The comparison leaves out {words.count(single, 'group')} with a single row."
        caveats.add("small_sample", text, single_row_groups=single)


def _check_extremes(caveats: Caveats, what: Measure, top: Floats, bottom: Floats) -> None:
    """Say so when a few far values make more than half of the gap between the highest and the lowest group."""
    usual_top, usual_bottom = top[ordinary(top)], bottom[ordinary(bottom)]
    gap = usual_top.mean() - usual_bottom.mean()
    if gap < (top.mean() - bottom.mean()) / 2:
        extreme = len(top) + len(bottom) - len(usual_top) - len(usual_bottom)
        caveats.add(
            "outlier_driven",
            f"Without {words.count(extreme, 'extreme value')}, the gap between the highest and the lowest group would "
            f"be {what.gap(gap)}.",
            extreme_values=extreme,
            difference_without_extremes=gap,
        )
