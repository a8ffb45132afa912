"""Whether a mean or a rate differs between groups."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from datamind.methods import columns, comparison_wording, ties, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import ranking
from datamind.methods.charts.comparison import comparison
from datamind.methods.columns import Floats, Groups, Ints
from datamind.methods.dependent_rows import Dependence, layout
from datamind.methods.measure import Measure, measure
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table
from datamind.methods.stats.differences import (
    Comparison,
    Moments,
    compare_means,
    compare_rates,
    last_stands_apart,
    moments,
    widened,
)
from datamind.methods.stats.effective_rows import is_arranged, is_sorted
from datamind.methods.stats.evidence import ALPHA, CONFIDENCE_PERCENT
from datamind.methods.stats.extremes import ordinary
from datamind.methods.stats.group_tests import FOR_TWO, OF_RANKS, TESTS, named_test
from datamind.methods.stats.reversal import Reversal, find_reversal

_FEW_IN_GROUP = 10


def compare_groups(
    df: pd.DataFrame,
    value: str,
    by: str,
    within: str | Sequence[str] = (),
    test: str | None = None,
    alpha: float = ALPHA,
    time: str | None = None,
    entity: str | None = None,
    independent: bool = False,
    first: object = None,
) -> Result:
    """Compare `value` between the groups of `by`, and check whether the order reverses inside each `within` column."""
    what, groups = _measure(df, value, test), columns.groups(df, by)
    columns.require_different(value, by)
    columns.require_fraction("alpha", alpha)
    if first is not None and first not in [groups.value(at) for at in range(len(groups))]:
        raise ValueError(f"Column {by!r} has no value {first!r} to put first. Choose one of its values.")
    strata = [columns.groups(df, name) for name in columns.names(within) if name not in (value, by)]
    known = ~np.isnan(what.values) & (groups.codes >= 0)
    values, codes = what.values[known], groups.codes[known]
    every = moments(values, codes, len(groups))
    usable = _usable(by, value, every.n, test)
    columns.require_variation(values[every.n[codes] >= 2], value)
    ranked = usable[np.argsort(-every.mean[usable], kind="stable")]
    members, sizes = np.split(values[np.argsort(codes, kind="stable")], every.n.cumsum()[:-1]), every.n[ranked]
    # A statistic takes its sign from the groups' natural order, as in SciPy, unless `first` turns it.
    order = sorted(range(len(groups)), key=lambda code: groups.value(code) != first)
    result = _compare(what, every, ranked, {code: members[code] for code in order}, test)
    plain_p = result.statistics.get("p_value", result.evidence.p_value)

    scores = stats.rankdata(values) if test in OF_RANKS else values
    scored = moments(scores, codes, len(groups)) if test in OF_RANKS else every
    # Sorting makes neighbours alike without making them dependent.
    row_order = not (is_arranged(2 * codes + (values > 0)) if what.is_rate else is_sorted(values, codes))
    fitted = scored.mean[codes]
    dependence = layout(df, known, time, entity).dependence(fitted, scores, scores - fitted, row_order, len(ranked) - 1)
    p = result.evidence.p_value
    if dependence and not independent:
        p = max(p, _adjusted_p(dependence, scored.take(ranked)))
        result = widened(result, (dependence.worth.rows / dependence.worth.effective) ** 0.5)
    result = replace(result, evidence=result.evidence.model_copy(update={"p_value": p}))
    found, estimate, significant = result.evidence, result.estimate, p < alpha

    top, bottom = (ranked[columns.tied(estimate, best)] for best in (estimate[0], estimate[-1]))
    named = ranked[:MAX_ROWS]
    if test in OF_RANKS:
        pair = usable[np.argsort(-scored.mean[usable], kind="stable")[[0, -1]]]
        named, medians = np.union1d(named, pair), np.array([np.median(members[code]) for code in pair])
        headline, sentence = comparison_wording.of_ranks(value, groups, pair, medians, found, significant, test != "ks")
    else:
        low_apart = len(bottom) == 1 and last_stands_apart(every.take(ranked))
        headline, sentence = comparison_wording.of_means(what, groups, top, bottom, result, significant, low_apart)

    caveats = Caveats()
    if significant:
        ends = (codes == ranked[0]) | (codes == ranked[-1])
        candidates = (replace(stratum, codes=stratum.codes[known][ends]) for stratum in strata)
        if reversal := find_reversal((codes[ends] == ranked[0]).astype(float), values[ends], 1, candidates):
            headline, turn = _note_reversal(caveats, what, groups, ranked, reversal)
            sentence += turn
        if not what.is_rate and test not in OF_RANKS:
            _check_extremes(caveats, what, members[ranked[0]], members[ranked[-1]])
    if dependence:
        dependence.note(caveats, adjusted=not independent)
    caveats.left_out(len(values), len(df))
    _check_sizes(caveats, groups, ranked, every.n, singles_tested=test in ("anova", "kruskal"))

    key = "rate_percent" if what.is_rate else "mean"
    facts: dict[str, object] = {
        "highest_group": ties.fact(groups, top),
        f"highest_{key}": estimate[0],
        "lowest_group": ties.fact(groups, bottom),
        f"lowest_{key}": estimate[-1],
        "difference": estimate[0] - estimate[-1],
        **result.statistics,
        "p_value": plain_p,
        "adjusted_p_value": p if p != plain_p else None,
        "significant": significant,
        "rate_of": what.event,
        "groups": len(ranked),
        "rows": sizes.sum(),
        "highest_ties": len(top) if len(top) > 1 else None,
        "lowest_ties": len(bottom) if len(bottom) > 1 else None,
        "confidence_percent": CONFIDENCE_PERCENT,
    }
    if first is not None and len(ranked) == 2:
        facts["mean_difference"] = (estimate[0] - estimate[1]) * (1 if ranked[0] == order[0] else -1)
    if what.is_rate:
        facts |= {f"rate_percent[{groups.text(code)}]": 100 * every.mean[code] for code in named}
    facts |= {f"count[{groups.text(code)}]": every.n[code] for code in named}
    if columns.holds_numbers(df[value]):
        facts |= _centres(groups, named, columns.numbers(df, value)[known], codes)

    def draw(figure: Figure) -> None:
        few = len(ranked) <= ranking.MAX_WITH_POINTS and not what.is_rate
        comparison(figure, what, groups, ranked, result, [members[code] for code in ranked] if few else [])

    rows = ((groups.text(code), sizes[i], estimate[i], result.low[i], result.high[i]) for i, code in enumerate(ranked))
    subject = f"distribution of {words.label(value)}" if test in OF_RANKS else what.title
    outcome = Outcome(
        method="compare_groups",
        headline=headline,
        denial=comparison_wording.denial(words.noun(value) if test in OF_RANKS else what.name, groups),
        sentence=sentence,
        computed=f"The {subject} for each value of {words.label(by)}, tested for a difference ({found.test}).",
        facts=plain_facts(facts | caveats.facts),
        table=table([words.label(by), "Rows", what.title, "95% CI low", "95% CI high"], rows, len(ranked)),
        evidence=found,
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _measure(df: pd.DataFrame, value: str, test: str | None) -> Measure:
    """A named test works on the numbers as they are, even where there are only two."""
    if test is None:
        return measure(df, value)
    columns.require_choice("test", test, TESTS)
    return Measure(value, columns.numbers(df, value))


def _usable(by: str, value: str, sizes: Ints, test: str | None) -> Ints:
    usable = np.flatnonzero(sizes >= 2)
    if len(usable) < 2:
        raise ValueError(
            f"Column {by!r} has {words.count(len(usable), 'group')} with two or more values of {value!r}, and a "
            "comparison needs two. Choose another column, or filter less."
        )
    if test in FOR_TWO and len(usable) > 2:
        raise ValueError(
            f"The {TESTS[test]} compares two groups, and {by!r} has {len(usable):,}. Keep two of them, or use the "
            "test 'anova' or 'kruskal'."
        )
    return usable


def _compare(what: Measure, every: Moments, ranked: Ints, members: dict[int, Floats], test: str | None) -> Comparison:
    """`members` are in the order in which a test takes them."""
    compared = every.take(ranked)
    result = compare_rates(compared) if what.is_rate else compare_means(compared, cautious=test is None)
    if test is None or test == "welch":
        is_turned = len(ranked) == 2 and next(code for code in members if code in ranked) != ranked[0]
        if not what.is_rate and is_turned and "statistic" in result.statistics:
            return replace(result, statistics=result.statistics | {"statistic": -result.statistics["statistic"]})
        return result
    fewest = 2 if test in FOR_TWO else 1
    return named_test(test, [member for member in members.values() if len(member) >= fewest], result)


def _adjusted_p(dependence: Dependence, compared: Moments) -> float:
    """The classic F test, on as many rows as these are worth."""
    k = len(compared.n)
    between = compared.between / (k - 1)
    return dependence.worth.p_value(between / compared.pooled_variance, k - 1) if compared.pooled_variance else 0.0


def _centres(groups: Groups, named: Ints, numbers: Floats, codes: Ints) -> dict[str, float]:
    parts = {groups.text(code): numbers[codes == code] for code in named}
    return {f"{f.__name__}[{text}]": float(f(part)) for text, part in parts.items() for f in (np.mean, np.median)}


def _note_reversal(
    caveats: Caveats, what: Measure, groups: Groups, ranked: Ints, reversal: Reversal
) -> tuple[str, str]:
    """Add the caveat, and return a new headline and one more sentence."""
    name, gap = words.noun(reversal.groups.column), -reversal.slope * (100 if what.is_rate else 1)
    first, last = groups.phrase(ranked[0]), groups.phrase(ranked[-1])
    caveats.add(
        "reversal",
        f"{words.capital(first)} is higher overall, but {last} is higher in {reversal.scope} of {name} "
        "(Simpson's paradox), so the overall gap misleads.",
        reversal_column=reversal.groups.column,
        reversed_difference=gap,
    )
    return (
        f"The gap in {what.name} between {first} and {last} reverses within {name}",
        f" Within {name}, the order reverses: {last} is higher by {what.gap(gap)}.",
    )


def _check_sizes(caveats: Caveats, groups: Groups, ranked: Ints, sizes: Ints, singles_tested: bool) -> None:
    small = ranked[sizes[ranked] < _FEW_IN_GROUP]
    if len(small):
        fewest = sizes[small].min()
        verb = "has only" if len(small) == 1 else "have as few as"
        text = f"{words.capital(ties.phrase(groups, small))} {verb} {fewest} rows, too few for a precise estimate."
        named = ties.fact(groups, small)
        caveats.add("small_sample", text, small_group=named, small_groups=len(small), smallest_group_rows=fewest)
    if single := int((sizes == 1).sum()):
        subject = "table" if singles_tested else "comparison"
        text = f"The {subject} leaves out {words.count(single, 'group')} with a single row."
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
