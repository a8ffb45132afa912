"""Relationships that hold by definition, which no reader needs to be told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import TypeVar

import numpy as np

from datamind.analysis.scan.formulas import formulas
from datamind.analysis.scan.variables import Category, Mask, Number, Sample, Time, Variable, correlation_of, crosstab
from datamind.datasets.profile.headings import parse_heading
from datamind.methods.columns import NO, YES, Floats, Ints
from datamind.methods.words import vocabulary

Kept = TypeVar("Kept", Number, Category)

_COPY = 0.985
_LINEAR = 0.9999
_FIXES = 0.98
_SAME_LABELS_COPY = 0.75
_SAME_LABELS_ECHO = 0.4
_MAX_ROWS = 3000
_SPANS = vocabulary("age days delay duration hours length minutes months seconds stay tenure time weeks years")
_SCALE = vocabulary("agree average excellent fair good high low medium neutral never often poor satisfied sometimes")
_CALENDAR = vocabulary("date datetime day epoch month period timestamp week year")
_RUNNING = vocabulary("cum cumulative running total ytd")
COORDINATES = vocabulary("lat latitude lon lng longitude easting northing")


@dataclass(frozen=True)
class Tautologies:
    """`terms` are the pairs that come from a formula: its result, and one of its terms."""

    pairs: frozenset[frozenset[str]]
    terms: tuple[tuple[str, str], ...]

    def between(self, *names: str) -> bool:
        return any(frozenset(pair) in self.pairs for pair in combinations(names, 2))


def without_copies(sample: Sample, interest: Mapping[str, float]) -> Sample:
    """Keep one of each set of columns that say the same thing: the most interesting, or the one in words."""
    measures = _one_of_each(sample.measures, lambda number: -interest[number.name], _same_measure)
    categories = _one_of_each(
        sample.categories,
        lambda each: -interest[each.name] - min(8, float(np.mean([len(str(label)) for label in each.labels]))) / 1000,
        _same_category,
    )
    rates = [rate for rate in sample.rates if any(rate.name == category.name for category in categories)]
    return replace(sample, measures=measures, categories=categories, rates=rates)


def copies_of(variable: Variable, sample: Sample) -> list[str]:
    """The other columns that say the same thing. A yes/no column is compared as a category."""
    name = variable.name
    same = [b.name for a in sample.measures if a.name == name for b in sample.measures if _same_measure(a, b)]
    same += [b.name for a in sample.categories if a.name == name for b in sample.categories if _same_category(a, b)]
    return [each for each in same if each != name]


def find_tautologies(sample: Sample) -> Tautologies:
    measures, categories = sample.measures, sample.categories
    terms = tuple((result, term) for result, its_terms in formulas(measures) for term in its_terms)
    pairs = list(terms)
    pairs += [(a.name, b.name) for a, b in combinations(sample.rates, 2) if _exclude_each_other(a, b)]
    pairs += combinations([each.name for each in measures if parse_heading(each.name).has(COORDINATES)], 2)
    pairs += [(a.name, b.name) for a, b in combinations(categories, 2) if _by_definition(a, b)]
    pairs += [(a.name, b.name) for a, b in product(measures, categories) if _is_banded(a, b)]
    for time in sample.times:
        pairs += [(time.name, name) for name in _read_off(time, sample)]
    return Tautologies(frozenset(map(frozenset, pairs)), terms)


def share_a_word(first: str, second: str) -> bool:
    return any(len(word) > 2 and word in parse_heading(second).words for word in parse_heading(first).words)


def _one_of_each(
    items: Sequence[Kept], order: Callable[[Kept], float], same: Callable[[Kept, Kept], bool]
) -> list[Kept]:
    kept: list[Kept] = []
    for item in sorted(items, key=order):
        if not any(same(item, other) for other in kept):
            kept.append(item)
    return [item for item in items if item in kept]


def _same_measure(first: Number, second: Number) -> bool:
    """Two series that only grow are in the same order too, so the steps from row to row must also agree."""
    if (first.known & second.known).sum() < 10 or abs(correlation_of(first.ranks, second.ranks)) < _COPY:
        return False
    # Nothing computes a duration from a price. Only a column that is itself a span can be its copy.
    if first.step or second.step:
        return all(each.step or parse_heading(each.name).has(_SPANS) for each in (first, second))
    return abs(correlation_of(np.diff(first.values), np.diff(second.values))) >= 0.9 or _in_step(first, second)


def _in_step(first: Number, second: Number) -> bool:
    """One is a rescaling of the other, such as its logarithm, in rows that are not simply in order."""
    return abs(correlation_of(np.diff(first.ranks), np.diff(second.ranks))) >= _COPY


def _same_category(first: Category, second: Category) -> bool:
    counts = crosstab(first, second)
    if counts.sum() < max(10, 3 * max(counts.shape)):
        return False
    return (_fixes(counts) and _fixes(counts.T)) or _agreement(first, second) >= _SAME_LABELS_COPY


def _agreement(first: Category, second: Category) -> float:
    """How much more often than by chance two columns give the same label, by Cohen's kappa."""
    shared = {label for label in first.labels if isinstance(label, str) and label.lower() not in YES | NO}
    shared &= set(second.labels)
    # Answers on one scale, such as those of a survey, share every label and are still different questions.
    if len(shared) < 3 or any(parse_heading(str(label)).has(_SCALE) for label in shared):
        return 0.0
    counts = crosstab(first, second)
    counts, cells = counts / max(1, counts.sum()), [(first.labels.index(x), second.labels.index(x)) for x in shared]
    chance = sum(counts[i].sum() * counts[:, j].sum() for i, j in cells)
    return float((sum(counts[cell] for cell in cells) - chance) / (1 - chance)) if chance < 1 else 0.0


def _fixes(counts: Ints) -> bool:
    """Whether the row tells the column, by Goodman and Kruskal's lambda."""
    guessed = counts.sum(axis=0).max()
    return bool(counts.max(axis=1).sum() - guessed >= _FIXES * (counts.sum() - guessed))


def _by_definition(first: Category, second: Category) -> bool:
    """One lies inside the other as a city in its country, a label of each marks the same rows, or they echo."""
    counts = crosstab(first, second)
    same_rows = (counts >= 10) & (counts == counts.sum(axis=0)) & (counts == counts.sum(axis=1, keepdims=True))
    return _fixes(counts) or _fixes(counts.T) or bool(same_rows.any()) or _agreement(first, second) >= _SAME_LABELS_ECHO


def _exclude_each_other(first: Number, second: Number) -> bool:
    """As two of the yes/no columns that spell out one category do."""
    expected = np.nansum(first.values) * np.nanmean(second.values)
    return bool(expected >= 10 and not np.nansum(first.values * second.values))


def _is_banded(number: Number, category: Category) -> bool:
    """Whether the category was cut from the number, as an age group is, or numbers its labels."""
    known = number.known & category.known
    values, codes = number.values[known], category.codes[known]
    low, high = np.full(len(category.labels), np.inf), np.full(len(category.labels), -np.inf)
    np.minimum.at(low, codes, values)
    np.maximum.at(high, codes, values)
    low, high = np.sort(low[np.isfinite(low)]), np.sort(high[np.isfinite(high)])
    gaps = low[1:] - high[:-1]
    if not len(gaps):
        return True
    if gaps.min() < 0:
        return False
    # Groups that are truly far apart leave room between them. Bands touch.
    step = np.diff(np.unique(values))
    touching = len(step) > 0 and gaps.max() <= max(step.min(), 0.05 * np.ptp(values))
    return bool(touching) or share_a_word(number.name, category.name)


def _read_off(time: Time, sample: Sample) -> Iterator[str]:
    """The columns that follow from a time: running totals and numberings, and parts of the calendar."""
    parts, order = _calendar_parts(time), np.argsort(time.values, kind="stable")
    for number in (number for number in sample.measures if not number.step):
        steps = np.diff(number.values[order])
        heading, r = parse_heading(number.name), abs(correlation_of(time.numbers, number.values))
        running = heading.has(_RUNNING) and bool((steps >= 0).all())
        numbering = running or r >= (0.95 if heading.has(_CALENDAR) else _LINEAR)
        if numbering or any(_follows(part, number.values, time.known & number.known) for part in parts):
            yield number.name
    for category in sample.categories:
        if any(_follows(part, category.codes, time.known & category.known) for part in parts):
            yield category.name


def _calendar_parts(time: Time) -> list[Ints]:
    if time.is_year:
        return [np.nan_to_num(time.values).astype(np.intp)]
    hours, days, months, years = (time.values.astype(f"datetime64[{unit}]").astype(np.intp) for unit in "hDMY")
    firsts = time.values.astype("datetime64[M]").astype("datetime64[D]").astype(np.intp)
    return [years, months, months % 12, days % 7, days - firsts, hours % 24]


def _follows(part: Ints, values: Floats | Ints, known: Mask) -> bool:
    """Whether each value of a calendar part, seen several times, always goes with the same value."""
    _, first, codes = np.unique(part[known][:_MAX_ROWS], return_index=True, return_inverse=True)
    values = values[known][:_MAX_ROWS]
    return 1 < len(first) <= len(values) / 2 and bool(np.ptp(values) > 0 and (values == values[first][codes]).all())
