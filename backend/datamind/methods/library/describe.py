"""Chosen statistics of some columns, for the whole table or for each group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame, ranking
from datamind.methods.charts.distribution import histogram
from datamind.methods.columns import Groups, groups, names, numbers
from datamind.methods.outcome import Fact, Outcome
from datamind.methods.result import MAX_GROUPS, Result, plain_facts, table
from datamind.methods.statistic import Statistic, skew_direction

_MAX_WORDED = 6
_MAX_LISTED = 12
_FEW_IN_GROUP = 5
_SHAPES = {"right": "skewed to the right", "left": "skewed to the left", "symmetric": "roughly symmetric"}


@dataclass(frozen=True)
class _Line:
    """The statistics of one column in one group. `group` is a code, or None for the whole table."""

    column: str
    group: int | None
    values: dict[Statistic, Fact]
    rows: int


def describe(
    df: pd.DataFrame,
    columns: str | Sequence[str],
    statistics: str | Sequence[str],
    by: str | None = None,
    population: bool = False,
) -> Result:
    """Compute each statistic of each column as pandas does or, with `population`, as NumPy and SciPy do."""
    chosen, wanted = names(columns), names(statistics)
    if not chosen or not wanted:
        raise ValueError("The list of columns or of statistics is empty. Name at least one of each.")
    split = None if by is None else groups(df, by)
    asked = {column: [Statistic(name, column, population) for name in wanted] for column in chosen}
    lines = [line for column in chosen for line in _lines(df, column, asked[column], split)]
    filled = [line for line in lines if line.values]
    if not filled:
        raise ValueError(f"Column {chosen[0]!r} has too few different values for the {words.listing(wanted)}.")

    facts: dict[str, object] = {}
    for line in filled:
        suffix = f"[{line.column}]" * (len(chosen) > 1) + "".join(f"[{text}]" for text in _group(line, split))
        for what, value in line.values.items():
            facts[what.name + suffix] = value
            if what.name == "skewness":
                facts[f"skew_direction{suffix}"] = skew_direction(float(value))
    headline, sentence = _wording(filled, split)
    if split and len(split) > MAX_GROUPS:
        sentence += f" Only the {MAX_GROUPS} largest of {len(split):,} groups are described."
        facts |= {"groups": len(split), "groups_described": MAX_GROUPS}
    elif len(filled) > len(_worded(filled)):
        sentence += " The table has the rest."
    if split is None and len(chosen) == 1 and "mode" in wanted:
        sizes = df[chosen[0]].value_counts()
        if (tied := int((sizes == sizes.max()).sum())) > 1:
            sentence += f" It is the first of {tied:,} values that are equally common."
            facts["mode_ties"] = tied

    kinds = asked[chosen[0]]
    caveats = Caveats() if all(what.counts for what in kinds) else _caveats(df, lines, split)
    shorts, subjects = words.listing([what.short for what in kinds]), words.listing(list(map(words.label, chosen)))
    computed = f"The {shorts} of {subjects}" + (f" for each value of {words.label(by)}" if split else "")
    if {"std", "variance", "cv", "cv_percent", "sem", "skewness", "kurtosis"} & set(wanted):
        computed += f", by the {'population' if population else 'sample'} formula"
    # Groups of one column need not repeat its name on every row.
    start = int(split is not None and len(chosen) == 1)
    titles = ["Column", *([words.label(by)] if split else []), *(what.label if start else what.short for what in kinds)]
    rows = (
        (words.label(line.column), *_group(line, split), *map(line.values.get, asked[line.column])) for line in lines
    )
    outcome = Outcome(
        method="describe",
        headline=headline,
        sentence=sentence,
        computed=f"{computed}{'' if 'missing' in wanted else ', leaving out missing values'}.",
        facts=plain_facts(facts | caveats.facts),
        table=table(titles[start:], (row[start:] for row in rows), len(lines))
        if len(lines) * len(wanted) > 1
        else None,
        caveats=caveats.items,
    )
    return Result(outcome, _chart(df, [line for line in filled if line.column == filled[0].column], split))


def _lines(df: pd.DataFrame, column: str, wanted: list[Statistic], split: Groups | None) -> list[_Line]:
    read = {what: what.read(df) for what in wanted}
    members: dict[int | None, slice | np.ndarray] = {None: slice(None)}
    if split:
        largest = np.argsort(-np.bincount(split.codes[split.codes >= 0]), kind="stable")[:MAX_GROUPS]
        members = {int(code): np.flatnonzero(split.codes == code) for code in np.sort(largest)}
    lines = []
    for code, positions in members.items():
        parts = {what: values.iloc[positions] for what, values in read.items()}
        found = {what: value for what, part in parts.items() if (value := what.of(part)) is not None}
        lines.append(_Line(column, code, found, min(int(part.count()) for part in parts.values())))
    return lines


def _group(line: _Line, split: Groups | None) -> list[str]:
    return [] if split is None or line.group is None else [split.text(line.group)]


def _worded(lines: list[_Line]) -> list[_Line]:
    """One figure for each month still fits into a sentence."""
    is_short = len(lines) <= _MAX_LISTED and all(line.group is not None and len(line.values) == 1 for line in lines)
    return lines if is_short and len({line.column for line in lines}) == 1 else lines[:_MAX_WORDED]


def _wording(lines: list[_Line], split: Groups | None) -> tuple[str, str]:
    def clause(line: _Line) -> str:
        (lead, value), *others = line.values.items()
        parts = [f"the {lead.subject(value)} is {_amount(lead, value)}"]
        parts += [f"the {what.short} is {_amount(what, value)}" for what, value in others]
        return words.listing(parts)

    def place(line: _Line) -> str:
        return split.phrase(line.group) if split and line.group is not None else ""

    first, shown = lines[0], _worded(lines)
    lead, value = next(iter(first.values.items()))
    if split is None:
        headline = f"The {lead.subject(value)} is {lead.amount(value)}"
        return headline, " ".join(f"{words.capital(clause(line))}." for line in shown)
    headline = words.capital(f"{lead.subject(value)} by {words.noun(split.column)}")
    if all(list(line.values) == [lead] for line in lines):
        levels = [f"{_amount(lead, line.values[lead])} for {place(line)}" for line in shown]
        return headline, f"The {lead.subject(value)} is {words.listing(levels)}."
    return headline, " ".join(f"For {place(line)}, {clause(line)}." for line in shown)


def _amount(what: Statistic, value: Fact) -> str:
    return what.amount(value) + (f" ({_SHAPES[skew_direction(float(value))]})" if what.name == "skewness" else "")


def _caveats(df: pd.DataFrame, lines: list[_Line], split: Groups | None) -> Caveats:
    caveats = Caveats()
    if split is None or len(split) <= MAX_GROUPS:
        used = {line.column: sum(other.rows for other in lines if other.column == line.column) for line in lines}
        fewest = min(used, key=used.__getitem__)
        caveats.left_out(
            used[fewest], len(df), f"The result for {words.noun(fewest)}" if len(used) > 1 else "The result"
        )
    smallest = min((line for line in lines if line.values), key=lambda line: line.rows)
    if split and smallest.group is not None and smallest.rows < min(_FEW_IN_GROUP, max(line.rows for line in lines)):
        text = f"The figure for {split.phrase(smallest.group)} rests on only {words.count(smallest.rows, 'row')}."
        caveats.add("small_sample", text, small_group=split.value(smallest.group), group_rows=smallest.rows)
    return caveats


def _chart(df: pd.DataFrame, lines: list[_Line], split: Groups | None) -> Callable[[Figure], None] | None:
    """Bars of the first statistic for groups. Without groups, the histogram behind the numbers."""
    column = lines[0].column
    numeric = [what for what, value in lines[0].values.items() if what.name != "mode" and not isinstance(value, str)]
    if split is None:
        if all(what.counts for what in numeric):
            return None
        values = numbers(df, column)
        values = values[~np.isnan(values)]
        if len(values) < 10 or values.min() == values.max():
            return None
        return lambda figure: histogram(figure, column, values, np.quantile(values, [0.25, 0.5, 0.75]), values.mean())
    if not numeric or len(lines) < 2:
        return None

    def draw(figure: Figure) -> None:
        what = numeric[0]
        shown = [line for line in lines if what in line.values][: ranking.MAX_BARS]
        title = f"{what.title} by {words.noun(split.column)}{frame.part(len(shown), len(split), 'showing')}"
        axes = frame.start(figure, "bar", title, what.label, words.label(split.column))
        heights = [float(line.values[what]) for line in shown]
        notes = [words.number(height, 4) for height in heights]
        ranking.bars(axes, [_group(line, split)[0] for line in shown], heights, notes)

    return draw
