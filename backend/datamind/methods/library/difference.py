"""How far apart two named groups are on one statistic."""

from difflib import get_close_matches

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame, ranking
from datamind.methods.columns import Groups
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.statistic import Statistic
from datamind.methods.stats.differences import Moments, compare_means
from datamind.methods.stats.evidence import CONFIDENCE_PERCENT

_FEW_IN_GROUP = 10


def difference(
    df: pd.DataFrame, column: str | None, by: str, first: object, second: object, statistic: str = "mean"
) -> Result:
    """The statistic where `by` is `first`, less the statistic where it is `second`, which is the base of the ratio."""
    what, groups = Statistic(statistic, column), columns.groups(df, by)
    values, codes = what.read(df), [_find(groups, first), _find(groups, second)]
    if codes[0] == codes[1]:
        raise ValueError(f"The group {first!r} was given twice. Choose two different values of {by!r}.")
    parts = [values[groups.codes == code] for code in codes]
    sizes, phrases = [int(part.count()) for part in parts], [groups.phrase(code) for code in codes]
    a, b = (_level(what, what.of(part), phrase) for part, phrase in zip(parts, phrases, strict=True))
    gap, digits = abs(a - b), max(4, words.digits_to_tell_apart([a, b]))
    equal = len(columns.tied(np.array([a]), b)) > 0
    facts: dict[str, object] = {
        "difference": a - b,
        "gap": gap,
        "first_value": a,
        "second_value": b,
        "ratio": a / b if b else None,
        "change_percent": 100 * (a - b) / abs(b) if b else None,
        "drop_percent": 100 * (b - a) / abs(b) if b and a < b else None,
        "gap_percent": 100 * gap / abs(b) if b else None,
        "higher_group": "neither" if equal else groups.value(codes[a < b]),
        "lower_group": "neither" if equal else groups.value(codes[a > b]),
        "first_group": groups.value(codes[0]),
        "second_group": groups.value(codes[1]),
    }

    side = "higher" if a > b else "lower"
    headline = f"The {what.title} is {what.amount(gap)} {side} for {phrases[0]} than for {phrases[1]}"
    sentence = f"{headline}: {what.amount(a, digits)} against {what.amount(b, digits)}"
    sentence += f", or {words.percent(100 * gap / b)} {'more' if a > b else 'less'}." if min(a, b) > 0 else "."
    if equal:
        headline = f"The {what.title} is the same for {phrases[0]} and {phrases[1]}"
        sentence = f"{headline}, at {what.amount(a)}."
    elif statistic == "mean" and min(sizes) > 1:
        spreads = np.array([part.var() for part in parts], dtype=float)
        test = compare_means(Moments(np.array(sizes), np.array([a, b]), spreads)).statistics
        if "difference_low" in test:
            low, high = test["difference_low"], test["difference_high"]
            facts |= {"difference_low": low, "difference_high": high, "confidence_percent": CONFIDENCE_PERCENT}
            sentence += (
                f" The {CONFIDENCE_PERCENT}% CI of the difference is {words.number(low)} to {words.number(high)}"
            )
            sentence += ", so it may be chance." if low < 0 < high else "."

    caveats = Caveats()
    if not what.counts:
        caveats.left_out(sum(sizes), sum(map(len, parts)))
    if not what.counts and statistic != "sum" and max(sizes) > 1 and min(sizes) < _FEW_IN_GROUP:
        text = f"The figure for {phrases[sizes[1] < sizes[0]]} rests on only {words.count(min(sizes), 'row')}."
        caveats.add("small_sample", text, group_rows=min(sizes))
    names = [groups.text(code) for code in codes]

    def draw(figure: Figure) -> None:
        axes = frame.start(figure, "bar", f"{what.title} by {words.noun(by)}", what.label, words.label(by))
        figure.set_figheight(3.2)
        ranking.bars(axes, names, [a, b], [words.number(a, digits), words.number(b, digits)])

    width = 2 if statistic == "count" else 3
    rows = [row[:width] for row in zip(names, (a, b), sizes, strict=True)]
    outcome = Outcome(
        method="difference",
        headline=headline,
        sentence=sentence,
        computed=f"The {what.label} for {phrases[0]}, less that for {phrases[1]}.",
        facts=plain_facts(facts | caveats.facts),
        table=table([words.label(by), what.label, "Rows"][:width], rows, 2),
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _find(groups: Groups, wanted: object) -> int:
    """The code of a group, given as its value or as that value's text in any case."""
    value, texts = columns.cell(wanted), [groups.text(code) for code in range(len(groups))]
    exact = [code for code in range(len(groups)) if groups.value(code) == value]
    loose = [code for code, text in enumerate(texts) if text.strip().lower() == str(value).strip().lower()]
    if exact or len(loose) == 1:
        return (exact or loose)[0]
    nearest = ", ".join(map(repr, get_close_matches(str(value), texts) or texts[:10]))
    raise ValueError(f"Column {groups.column!r} has no value {wanted!r}. Its values include: {nearest}.")


def _level(what: Statistic, value: object, group: str) -> float:
    if not isinstance(value, int | float):
        raise ValueError(
            f"The {what.title} for {group} is not a number. Choose a numeric column that it has values in."
        )
    return value
