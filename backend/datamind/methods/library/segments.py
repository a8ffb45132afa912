"""Which segment stands out, or in which one a gap arises."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import columns, style, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame, ranking
from datamind.methods.columns import Floats, Groups
from datamind.methods.dependent_rows import layout
from datamind.methods.measure import Measure, measure
from datamind.methods.outcome import Outcome
from datamind.methods.result import Result, plain_facts, table
from datamind.methods.stats.evidence import ALPHA
from datamind.methods.stats.subgroups import MIN_ROWS, Mask, Search, Segment, find_source, find_standout

_MAX_SHOWN = 8


@dataclass(frozen=True)
class _Told:
    """The words of one search. `effect` names each segment's figure, and `reference` is that of all rows."""

    headline: str
    denial: str
    sentence: str
    computed: str
    facts: dict[str, object]
    effect: str
    reference: float


def segments(
    df: pd.DataFrame,
    value: str,
    by: str | Sequence[str],
    where: "pd.Series[Any] | None" = None,
    label: str = "the condition holds",
    time: str | None = None,
    entity: str | None = None,
) -> Result:
    """Find the segment of the `by` columns in which `value` stands out.

    With `where`, which `label` puts in words, find the one in which those rows differ most from the others.
    """
    what = measure(df, value)
    known = ~np.isnan(what.values)
    values = what.values[known] * (100 if what.is_rate else 1)
    groups = [columns.groups(df, name) for name in columns.names(by) if name != value]
    groups = [replace(each, codes=each.codes[known]) for each in groups]
    groupings = [each.codes for each in groups]
    focus = None if where is None else _focus(df, where)[known]
    search = find_standout(values, groupings) if focus is None else find_source(values, focus, groupings)
    if search is None:
        raise ValueError(
            f"No segment of {by!r} has {MIN_ROWS} rows on each side of the comparison, with {value!r} varying. "
            "Choose columns with larger groups, or filter less."
        )
    found, dependence = search.link.within(layout(df, known, time, entity))
    shown = search.segments[:_MAX_SHOWN]
    names = [_name(segment, groups) for segment in shown]
    tried = words.listing([words.noun(each.column) for each in groups], "or")
    if focus is None:
        told = _standout(what, search, _short_name(shown[0], groups), tried, values, found.p_value)
    else:
        overall = values[focus].mean() - values[~focus].mean()
        told = _source(what, search, names[0], tried, label, overall, found.p_value)
    caveats = Caveats()
    if dependence:
        dependence.note(caveats, adjusted=True)
    caveats.left_out(len(values), len(df))
    if (fewest := search.cells.n.min()) < 3 * MIN_ROWS:
        caveats.add("small_sample", f"One side of the comparison has only {fewest} rows.", fewest_rows=fewest)
    facts = {
        "segment": names[0],
        **told.facts,
        "p_value": found.p_value,
        "segment_rows": shown[0].rows,
        "segment_rows_percent": 100 * shown[0].rows / len(values),
        "segments": len(search.segments),
        "rows": len(values),
        "rate_of": what.event,
    }

    def draw(figure: Figure) -> None:
        title = f"{what.name} by segment" if focus is None else f"The gap in {what.name} where {label}, by segment"
        axes = frame.start(figure, "bar", title + frame.part(len(shown), len(search.segments)), told.effect, "Segment")
        order = sorted(range(len(shown)), key=lambda at: -shown[at].effect)
        notes = [f"{words.number(shown[at].effect)} ({words.count(shown[at].rows, 'row')})" for at in order]
        ranking.bars(axes, [_short_name(shown[at], groups) for at in order], [shown[at].effect for at in order], notes)
        for at, bar in zip(order, axes.patches, strict=True):
            bar.set_facecolor(style.PALE if at or found.p_value >= ALPHA else style.ACCENT)
        axes.axvline(told.reference, color=style.MUTED, linestyle=":", label="Overall", zorder=0.8)
        for note in axes.texts:
            note.set_bbox({"facecolor": "white", "edgecolor": "none", "pad": 1})
        frame.key(axes)

    rows = ((name, segment.rows, segment.effect) for name, segment in zip(names, shown, strict=True))
    outcome = Outcome(
        method="segments",
        headline=words.capital(told.headline),
        denial=told.denial,
        sentence=told.sentence,
        computed=f"{told.computed} The p-value allows for the number of segments tried.",
        facts=plain_facts(facts | caveats.facts),
        table=table(["Segment", "Rows", told.effect], rows, len(search.segments)),
        evidence=found,
        caveats=caveats.items,
    )
    return Result(outcome, draw)


def _focus(df: pd.DataFrame, where: object) -> Mask:
    if not isinstance(where, pd.Series) or not pd.api.types.is_bool_dtype(where) or not where.index.equals(df.index):
        raise ValueError('where must be a condition on the same table, such as df["region"] == "North".')
    return where.to_numpy(dtype=bool, na_value=False)


def _name(segment: Segment, groups: list[Groups]) -> str:
    labels = ((groups[position], code) for position, code in segment.labels)
    return " and ".join(f"{words.noun(each.column)} = {words.shorten(each.text(code))}" for each, code in labels)


def _short_name(segment: Segment, groups: list[Groups]) -> str:
    return " and ".join(groups[position].phrase(code) for position, code in segment.labels)


def _standout(what: Measure, search: Search, name: str, tried: str, values: Floats, p: float) -> _Told:
    rest, inside = search.cells.mean
    share, digits = 100 * search.cells.n[1] / len(values), words.digits_to_tell_apart([rest, inside])
    facts: dict[str, object] = {"segment_value": inside, "others_value": rest}
    contrast = f"the {what.name} is {what.level(inside, digits)}, against {what.level(rest, digits)} for the other rows"
    denial = f"No segment by {tried} stands out in {what.name}"
    if p < ALPHA:
        degree = "high" if inside > rest else "low"
        degree = f"unusually {degree}" if len(search.segments) > 2 else f"{degree}er"
        headline = f"The {what.name} is {degree} for {name}"
        sentence = f"For {name} ({words.percent(share)} of the rows), {contrast} ({words.p_value(p)})"
        if what.is_rate:
            facts["cases_percent"] = cases = share * inside / values.mean()
            sentence += f". It has {words.percent(cases)} of the cases"
    else:
        headline = denial
        sentence = (
            f"No segment by {tried} stands out by more than chance ({words.p_value(p)}). "
            f"The nearest is {name}, where {contrast}"
        )
    computed = f"The {what.title} of each segment by {tried}, against all other rows."
    return _Told(headline, denial, f"{sentence}.", computed, facts, what.title, values.mean())


def _source(what: Measure, search: Search, name: str, tried: str, label: str, overall: float, p: float) -> _Told:
    means = search.cells.mean
    inside, outside = means[3] - means[2], means[1] - means[0]

    def apart(gap: float) -> str:
        return f"{what.gap(abs(gap))} {'higher' if gap >= 0 else 'lower'}"

    sentence = f"Where {label}, the {what.name} is {apart(overall)} than in the other rows. "
    denial = f"No one segment drives the gap in {what.name} where {label}"
    if p < ALPHA:
        place = "comes mostly from" if outside / overall < 0.5 else "is widest for"
        headline = f"The gap in {what.name} where {label} {place} {name}"
        sentence += f"For {name} it is {apart(inside)}, and outside that segment {apart(outside)} ({words.p_value(p)})."
    else:
        headline = denial
        sentence += f"There is no evidence that the gap varies by {tried} ({words.p_value(p)})."
    facts: dict[str, object] = {"condition": label}
    for key, gap in (("gap", overall), ("segment_gap", inside), ("others_gap", outside)):
        facts |= {key: gap, f"{key}_size": abs(gap)}
    computed = f"The gap in {what.title} between the rows where {label} and the others, in each segment by {tried}."
    effect = f"Gap in {what.name} (percentage points)" if what.is_rate else f"Gap in {what.title}"
    return _Told(headline, denial, sentence, computed, facts, effect, overall)
