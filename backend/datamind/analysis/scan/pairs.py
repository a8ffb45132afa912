"""Test each pair of columns for a correlation, a curve, a difference between groups or an association."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import pandas as pd

from datamind.analysis.planning.catalog import MAX_SUBGROUPS
from datamind.analysis.scan.guards import Guards
from datamind.analysis.scan.leads import Lead
from datamind.analysis.scan.tautology import Tautologies
from datamind.analysis.scan.variables import Category, Mask, Number, Sample, Variable
from datamind.datasets.profile.headings import MONEY, parse_heading
from datamind.methods.columns import Groups
from datamind.methods.stats.links import Link, category_link, group_link, line_link
from datamind.methods.stats.reversal import find_reversal
from datamind.methods.stats.turns import MIN_ROWS, bands_of, find_turn

# A relationship that turns round within groups is the one that a reader would most likely get wrong alone.
_REVERSAL_WEIGHT = 1.5


@dataclass(frozen=True)
class PairTests:
    sample: Sample
    tautologies: Tautologies
    guards: Guards
    interest: Mapping[str, float]

    def leads(self) -> Iterator[Lead]:
        yield from self._correlations()
        yield from self._curves()
        yield from self._differences()
        yield from self._associations()

    def with_reversal(self, lead: Lead) -> Lead:
        """Mark a correlation, or a gap between two groups, that points the other way inside some category."""
        match lead.method, lead.variables:
            case "correlation", [Number() as first, Number() as y]:
                x = first.values
            case "compare_groups", [Number() as y, Category(labels=[_, _]) as by]:
                x = np.where(by.known, by.codes, np.nan)
            case _:
                return lead
        rows = y.known & ~np.isnan(x)
        x, values = x[rows], y.values[rows]
        candidates = (
            Groups(each.name, each.codes[rows], pd.Index(each.labels))
            for each in self.sample.categories
            if len(each.labels) <= MAX_SUBGROUPS and self._are_distinct(each, *lead.variables)
        )
        if reversal := find_reversal(x, values, (x - x.mean()) @ values, candidates):
            guards = {**(lead.guards or {}), "within": [reversal.groups.column]}
            return replace(lead, guards=guards, weight=lead.weight * _REVERSAL_WEIGHT)
        return lead

    def _correlations(self) -> Iterator[Lead]:
        for pair in combinations(self.sample.measures, 2):
            x, y = sorted(pair, key=self._as_effect)
            rows = x.known & y.known
            if self._are_distinct(x, y) and (link := line_link(x.values[rows], y.values[rows])):
                yield self._lead("correlation", {"x": x, "y": y}, link, rows)

    def _curves(self) -> Iterator[Lead]:
        for x in (x for x in self.sample.measures if x.known.sum() >= MIN_ROWS):
            bands = np.full(len(x.values), -1)
            bands[x.known] = bands_of(x.values[x.known])
            for y in (y for y in (*self.sample.measures, *self.sample.rates) if self._are_distinct(x, y)):
                rows = x.known & y.known
                if turn := find_turn(bands[rows], y.values[rows]):
                    yield self._lead("curve", {"x": x, "y": y}, turn.link, rows)

    def _differences(self) -> Iterator[Lead]:
        for value, by in product(self.sample.measures, self.sample.categories):
            rows = value.known & by.known
            if self._are_distinct(value, by) and (link := group_link(value.values[rows], by.codes[rows])):
                yield self._lead("compare_groups", {"value": value, "by": by}, link, rows)

    def _associations(self) -> Iterator[Lead]:
        rates = {rate.name: rate for rate in self.sample.rates}
        for pair in combinations(self.sample.categories, 2):
            # A yes/no column reads best as a rate.
            first, second = sorted(pair, key=lambda each: (each.name in rates, self._as_outcome(each, rates)))
            rows = first.known & second.known
            if self._are_distinct(first, second) and (link := category_link(first.codes[rows], second.codes[rows])):
                if second.name in rates and (np.bincount(first.codes[rows]) >= 2).sum() >= 2:
                    yield self._lead("compare_groups", {"value": rates[second.name], "by": first}, link, rows)
                else:
                    yield self._lead("association", {"first": first, "second": second}, link, rows)

    def _as_effect(self, number: Number) -> tuple[float, bool]:
        """Pay is read as following from the years worked, and not the other way round."""
        return self.interest[number.name], parse_heading(number.name).has(MONEY | {"income"})

    def _as_outcome(self, category: Category, rates: Mapping[str, Number]) -> float:
        """Shares of a few labels, within each of many, are easier to read than the other way round."""
        return self.interest[category.name] if category.name in rates else -len(category.labels)

    def _are_distinct(self, one: Variable, *others: Variable) -> bool:
        return not any(one.name == other.name or self.tautologies.between(one.name, other.name) for other in others)

    def _lead(self, method: str, roles: dict[str, Variable], link: Link, rows: Mask) -> Lead:
        guarded = self.guards.apply(link, rows, [variable.name for variable in roles.values()])
        return Lead(method, roles, guarded.evidence, guarded.guards)
