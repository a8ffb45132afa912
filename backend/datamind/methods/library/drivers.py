"""Which columns go most closely with a target."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray

from datamind.methods import columns, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame, ranking
from datamind.methods.columns import Floats, Groups
from datamind.methods.dependent_rows import layout
from datamind.methods.measure import Measure, measure
from datamind.methods.outcome import Outcome
from datamind.methods.result import MAX_ROWS, Result, plain_facts, table
from datamind.methods.stats.differences import moments
from datamind.methods.stats.evidence import ALPHA
from datamind.methods.stats.links import Link, category_link, group_link, line_link

_MAX_CATEGORIES = 200
_RUNNERS_UP = 2
_MIN_ROWS_TO_NAME = 5


@dataclass(frozen=True)
class _Driver:
    """`ends` are the highest and the lowest group of a category, each with the target's level there."""

    name: str
    strength: float
    rows: int
    r: float | None
    ends: tuple[tuple[str, float], ...]


def drivers(
    df: pd.DataFrame, target: str, features: str | Sequence[str], time: str | None = None, entity: str | None = None
) -> Result:
    """Rank `features` by how closely each alone goes with `target`, on the scale of a correlation."""
    aim = _target(df, target)
    names = [name for name in columns.names(features) if name != target]
    found: list[_Driver] = []
    best: tuple[Link, NDArray[np.bool_]] | None = None
    for name in names:
        if tested := _test(df, aim, name):
            driver, link, known = tested
            found.append(driver)
            best = (link, known) if best is None or link.share > best[0].share else best
    if best is None:
        raise ValueError(
            f"No feature can be set against {target!r}. Give columns of numbers, or of up to {_MAX_CATEGORIES} "
            "categories, that vary in five or more of its rows."
        )
    found.sort(key=lambda driver: -driver.strength)
    evidence, dependence = best[0].within(layout(df, best[1], time, entity))
    # The strongest of many features is strong by luck more often than any one of them.
    p = min(1.0, evidence.p_value * len(found))
    top, name = found[0], words.noun(target)
    facts: dict[str, object] = {"strongest": top.name, "strongest_strength": top.strength, "p_value": p}
    facts |= {"weakest": found[-1].name, "features": len(found), "rows": top.rows}
    facts |= {"rate_of": aim.event if isinstance(aim, Measure) else None}
    for key, (group, level) in zip(("highest", "lowest"), top.ends, strict=False):
        facts |= {f"{key}_group": group, f"{key}_value": level}
    for driver in found[:MAX_ROWS]:
        facts |= {f"strength[{driver.name}]": driver.strength, f"r[{driver.name}]": driver.r}

    tried = f"the {words.count(len(found), 'column')} compared"
    denial = f"No column tried has a clear link with {name}"
    if p < ALPHA:
        headline = words.capital(f"{words.noun(top.name)} has the strongest link with {name}")
        others = [f"{words.noun(each.name)} ({words.coefficient(each.strength)})" for each in found[1:][:_RUNNERS_UP]]
        sentence = (
            f"Of {tried}, {words.noun(top.name)} goes most closely with {name} (strength "
            f"{words.coefficient(top.strength)} on the scale of a correlation, {words.p_value(p)})"
            f"{f', followed by {words.listing(others)}' if others else ''}.{_direction(aim, top)}"
        )
    else:
        headline = denial
        sentence = (
            f"There is no evidence that {name} goes with any of the {tried} tried ({words.p_value(p)}). "
            f"The closest is {words.noun(top.name)}, at a strength of {words.coefficient(top.strength)}."
        )
    caveats = Caveats()
    if dependence:
        dependence.note(caveats, adjusted=True)
    caveats.left_out(top.rows, len(df))
    caveats.few_rows(top.rows)

    def draw(figure: Figure) -> None:
        shown = found[: ranking.MAX_BARS]
        title = f"What goes with {name}{frame.part(len(shown), len(found))}"
        axes = frame.start(figure, "bar", title, "Strength of each column alone, from 0 to 1", "Column")
        notes = [
            words.coefficient(each.strength) if each.r is None else f"r = {words.coefficient(each.r)}" for each in shown
        ]
        ranking.bars(axes, [words.label(each.name) for each in shown], [each.strength for each in shown], notes)

    rows = ((words.label(each.name), each.strength, each.r, each.rows) for each in found)
    skipped = [words.label(name) for name in names if all(name != each.name for each in found)]
    outcome = Outcome(
        method="drivers",
        headline=headline,
        denial=denial,
        sentence=sentence,
        computed=(
            f"How closely each column alone goes with {words.label(target)}: the size of Pearson's r, the correlation "
            f"ratio or Cramér's V.{f' Could not be tested: {words.listing(skipped)}.' if skipped else ''}"
        ),
        facts=plain_facts(facts | caveats.facts),
        table=table(["Column", "Strength", "Correlation", "Rows"], rows, len(found)),
        evidence=evidence.model_copy(update={"p_value": p}),
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _target(df: pd.DataFrame, name: str) -> Measure | Groups:
    column = columns.series(df, name)
    if columns.holds_numbers(column) or column.nunique() == 2:
        return measure(df, name)
    groups = columns.groups(df, name)
    if len(groups) > _MAX_CATEGORIES:
        raise ValueError(f"Column {name!r} has {len(groups):,} different values. Choose numbers or fewer categories.")
    return groups


def _test(df: pd.DataFrame, aim: Measure | Groups, name: str) -> tuple[_Driver, Link, NDArray[np.bool_]] | None:
    column = columns.series(df, name)
    known = ~np.isnan(aim.values) if isinstance(aim, Measure) else aim.codes >= 0
    r, ends = None, tuple[tuple[str, float], ...]()
    if columns.holds_numbers(column):
        values = np.asarray(column.astype("Float64").to_numpy(dtype=float, na_value=np.nan), dtype=np.float64)
        known &= np.isfinite(values)
        if isinstance(aim, Measure):
            link = line_link(values[known], aim.values[known])
            r = link.evidence.effect if link else None
        else:
            link = group_link(values[known], aim.codes[known])
    elif column.isna().all() or len(groups := columns.groups(df, name)) > _MAX_CATEGORIES:
        return None
    else:
        known &= groups.codes >= 0
        if isinstance(aim, Groups):
            link = category_link(groups.codes[known], aim.codes[known])
        else:
            values, codes = aim.values[known], groups.codes[known]
            link = category_link(codes, values.astype(np.intp)) if aim.is_rate else group_link(values, codes)
            ends = _ends(values * (100 if aim.is_rate else 1), groups, known)
    return (_Driver(name, link.share, int(known.sum()), r, ends), link, known) if link else None


def _ends(values: Floats, groups: Groups, known: NDArray[np.bool_]) -> tuple[tuple[str, float], ...]:
    each = moments(values, groups.codes[known], len(groups))
    ranked = sorted(np.flatnonzero(each.n >= _MIN_ROWS_TO_NAME).tolist(), key=lambda code: -each.mean[code])
    return tuple((groups.phrase(code), each.mean[code]) for code in (ranked[0], ranked[-1])) if ranked[1:] else ()


def _direction(aim: Measure | Groups, top: _Driver) -> str:
    if isinstance(aim, Groups) or (top.r is None and not top.ends):
        return ""
    if top.r is not None:
        return f" The {aim.name} is {'higher' if top.r > 0 else 'lower'} where {words.noun(top.name)} is higher."
    (first, high), (last, low) = top.ends
    digits = words.digits_to_tell_apart([high, low])
    return f" The {aim.name} runs from {aim.level(low, digits)} for {last} to {aim.level(high, digits)} for {first}."
