"""Find the time or the entity that makes the rows behind a relationship depend on each other."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from datamind.analysis.scan.variables import Category, Mask, Time
from datamind.methods.columns import Ints
from datamind.methods.dependent_rows import Layout
from datamind.methods.outcome import Evidence
from datamind.methods.stats.evidence import ALPHA
from datamind.methods.stats.links import Link

# A column is named in the plan only where it costs this many more rows than the table's own order shows.
_WORTH_NAMING = 0.8


@dataclass(frozen=True)
class Guarded:
    evidence: Evidence
    guards: dict[str, str]
    effective_rows: float


@dataclass(frozen=True)
class Guards:
    time: Time | None
    entities: list[Category]

    def apply(self, link: Link, rows: Mask, tested: Collection[str]) -> Guarded:
        """The evidence under whichever columns weaken it most. `rows` marks the rows that the link used."""
        if link.evidence.p_value >= ALPHA or link.evidence.magnitude == "negligible":
            return Guarded(link.evidence, {}, len(link.values))
        best, chosen = self._under(link, rows, None, None), None
        for entity in (entity for entity in self.entities if entity.name not in tested):
            trial = self._under(link, rows, None, entity)
            if trial.effective_rows < _WORTH_NAMING * best.effective_rows:
                best, chosen = trial, entity
        # Series that are stacked by entity show their drift only one entity at a time.
        for stacked in dict.fromkeys([chosen, *(each for each in self.entities[:1] if each.name not in tested)]):
            trial = self._under(link, rows, self.time, stacked) if self.time else best
            if trial.effective_rows < _WORTH_NAMING * best.effective_rows:
                best = trial
        return best

    @cached_property
    def _time_codes(self) -> Ints | None:
        return None if self.time is None else np.unique(self.time.numbers, return_inverse=True)[1]

    def _under(self, link: Link, rows: Mask, time: Time | None, entity: Category | None) -> Guarded:
        times = self._time_codes[rows] if time and self._time_codes is not None else None
        entities = None if entity is None else _renumbered(entity.codes[rows])
        layout = Layout(time.name if time else None, times, entity.name if entity else None, entities)
        evidence, dependence = link.within(layout)
        guards = {role: each.name for role, each in (("time", time), ("entity", entity)) if each}
        return Guarded(evidence, guards, dependence.worth.effective if dependence else len(link.values))


def _renumbered(codes: Ints) -> Ints:
    """Codes without holes. A row without an entity is its own."""
    codes = np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)
    return np.cumsum(np.bincount(codes) > 0)[codes] - 1
