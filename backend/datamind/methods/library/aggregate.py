"""One statistic of a column, for the whole table or ranked by group."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, ties, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame, ranking
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table

_NAMES = {
    "count": "number of {} values",
    "distinct": "number of distinct {} values",
    "sum": "total {}",
    "mean": "mean {}",
    "median": "median {}",
    "min": "minimum {}",
    "max": "maximum {}",
    "std": "standard deviation of {}",
}
_COUNTING = ("count", "distinct")
_FEW_IN_GROUP = 5


def aggregate(
    df: pd.DataFrame, statistic: str, column: str | None = None, by: str | None = None, order: str = "highest"
) -> Result:
    """Compute a statistic. With `by`, rank the groups and name the highest or the lowest."""
    columns.require_rows(df)
    columns.require_choice("statistic", statistic, _NAMES)
    columns.require_choice("order", order, ("highest", "lowest"))
    if column is None and statistic != "count":
        raise ValueError(f"The statistic {statistic!r} needs a column. Only 'count' works without one.")
    if column is None:
        values: pd.Series[Any] = pd.Series(np.ones(len(df)))
    elif statistic in _COUNTING:
        values = columns.series(df, column).reset_index(drop=True)
    elif statistic in ("min", "max") and by is None and columns.holds_dates(columns.series(df, column)):
        return _extreme_date(df, statistic, column)
    else:
        values = pd.Series(columns.numbers(df, column))
    if by is None:
        return _overall(values, statistic, column)
    return _ranked(values, statistic, column, columns.groups(df, by), order)


def _name(statistic: str, column: str | None, unit: bool = False) -> str:
    if column is None:
        return "number of rows"
    name = words.label(column) if unit and statistic not in _COUNTING else words.noun(column)
    if statistic == "sum" and name.lower().startswith("total"):
        return f"sum of {name}"
    return _NAMES[statistic].format(name)


def _amount(value: float, statistic: str, column: str | None, digits: int) -> str:
    return words.number(value) if statistic in _COUNTING else words.amount(value, column, digits)


def _function(statistic: str) -> str:
    return "nunique" if statistic == "distinct" else statistic


def _overall(values: "pd.Series[Any]", statistic: str, column: str | None) -> Result:
    value, used = values.agg(_function(statistic)), int(values.count())
    if not np.isfinite(value):
        raise ValueError(f"The {_name(statistic, column)} cannot be computed from {words.count(used, 'value')}.")
    caveats = Caveats()
    headline = f"The {_name(statistic, column)} is {_amount(value, statistic, column, 4)}"
    basis = ""
    if statistic != "count":
        caveats.left_out(used, len(values))
        basis = f", over {words.count(used, 'row')}"
    skipped = "" if column is None else ", leaving out missing values"
    outcome = Outcome(
        method="aggregate",
        headline=headline,
        sentence=f"{headline}{basis}.",
        computed=f"The {_name(statistic, column, unit=True)}{skipped}.",
        facts=plain_facts({"value": value, "rows": used} | caveats.facts),
        caveats=caveats.items,
    )
    return Result(outcome)


def _extreme_date(df: pd.DataFrame, statistic: str, column: str) -> Result:
    dates = columns.groups(df, column)
    which, value = ("earliest", dates.text(0)) if statistic == "min" else ("latest", dates.text(len(dates) - 1))
    subject = f"The {which} {words.noun(column)}"
    headline = f"{subject} is {value}"
    return Result(
        Outcome(
            method="aggregate",
            headline=headline,
            sentence=f"{headline}.",
            computed=f"{subject}.",
            facts={"value": value},
        )
    )


def _ranked(values: "pd.Series[Any]", statistic: str, column: str | None, groups: columns.Groups, order: str) -> Result:
    keys = pd.Categorical.from_codes(groups.codes, pd.RangeIndex(len(groups)))  # type: ignore[arg-type]
    grouped = values.groupby(pd.CategoricalIndex(keys), observed=False)
    results, sizes = grouped.agg(_function(statistic)).to_numpy(), grouped.count().to_numpy()
    # pandas sums a group without values to zero, which would win "lowest".
    usable = np.flatnonzero(np.isfinite(results) & ((sizes > 0) | (statistic in _COUNTING)))
    name, by = _name(statistic, column), words.noun(groups.column)
    if not len(usable):
        raise ValueError(f"No value of {groups.column!r} has enough rows for the {name}. Group by another column.")
    ranked = usable[np.argsort(results[usable] * (-1 if order == "highest" else 1), kind="stable")]
    first, last = (usable[columns.tied(results[usable], results[code])] for code in (ranked[0], ranked[-1]))
    opposite = "lowest" if order == "highest" else "highest"
    digits = words.digits_to_tell_apart(results[[*ranked[:2], ranked[-1]]])

    def amount(code: int) -> str:
        return _amount(results[code], statistic, column, digits)

    if len(ranked) == 1:
        headline = f"The {name} for {groups.phrase(first[0])} is {amount(first[0])}"
        sentence = f"{headline}. There is no other value of {by} to compare it with."
    elif len(first) == len(ranked):
        headline = f"The {name} is the same for every {by}"
        sentence = f"The {name} is {amount(first[0])} for each of the {len(ranked):,} values of {by}."
    else:
        rank = {"highest": f"highest {name}", "lowest": f"lowest {name}"}
        if statistic in _COUNTING:
            rank = {"highest": name.replace("number of", "most", 1), "lowest": name.replace("number of", "fewest", 1)}
        verb = "has" if len(first) == 1 else "tie for"
        headline = words.capital(f"{ties.phrase(groups, first)} {verb} the {rank[order]}")
        sentence = f"{headline}, at {amount(first[0])}"
        if len(first) == 1 and len(ranked) > 2 and len(columns.tied(results[usable], results[ranked[1]])) == 1:
            sentence += f", followed by {groups.phrase(ranked[1])} at {amount(ranked[1])}"
        verb = "has" if len(last) == 1 else "tie for"
        other = words.capital(ties.phrase(groups, last))
        sentence += f". {other} {verb} the {rank[opposite].split()[0]}, at {amount(last[0])}."

    caveats = Caveats()
    caveats.left_out(int((groups.codes >= 0).sum() if statistic == "count" else sizes.sum()), len(values))
    if statistic in ("mean", "median", "std") and sizes[first[0]] < min(_FEW_IN_GROUP, sizes.max()):
        text = f"The figure for {groups.phrase(first[0])} rests on only {words.count(sizes[first[0]], 'row')}."
        caveats.add("small_sample", text, group_rows=sizes[first[0]])
    facts: dict[str, object] = {
        "group": ties.fact(groups, first),
        "value": results[first[0]],
        f"{opposite}_group": ties.fact(groups, last),
        f"{opposite}_value": results[last[0]],
        "second_group": groups.value(ranked[1]) if len(first) == 1 and len(ranked) > 2 else None,
        "groups": len(ranked),
        "ties": len(first) if len(first) > 1 else None,
        f"{opposite}_ties": len(last) if len(last) > 1 else None,
    }
    facts |= {f"{statistic}[{groups.text(code)}]": results[code] for code in ranked[:MAX_ROWS]}
    title = _name(statistic, column, unit=True)

    def draw(figure: Figure) -> None:
        shown = ranked[: ranking.MAX_BARS]
        heading = f"{name} by {by}{frame.part(len(shown), len(ranked), order)}"
        axes = frame.start(figure, "bar", heading, title, words.label(groups.column))
        notes = [words.number(results[code], digits) for code in shown]
        ranking.bars(axes, [groups.text(code) for code in shown], results[shown].tolist(), notes)

    width = 2 if statistic == "count" else 3
    rows = ((groups.text(code), results[code], sizes[code])[:width] for code in ranked)
    outcome = Outcome(
        method="aggregate",
        headline=headline,
        sentence=sentence,
        computed=f"The {title} for each value of {words.label(groups.column)}, {order} first.",
        facts=plain_facts(facts | caveats.facts),
        table=table([words.label(groups.column), title, "Rows"][:width], rows, len(ranked)),
        caveats=caveats.items,
    )
    return Result(outcome, draw if len(ranked) > 1 else None)
