"""From the finished trials to one comparison for each condition against the reference."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from datamind.experiments.design import Condition, Design, Slot
from datamind.experiments.judge import Judgement, Scores, case_for, case_key
from datamind.experiments.metrics import METRICS, Observed
from datamind.experiments.paired import Difference, pair_up
from datamind.experiments.prices import Prices
from datamind.experiments.trial import Run, Trial


@dataclass(frozen=True)
class Comparison:
    reference: Condition
    other: Condition
    differences: dict[str, Difference]


@dataclass(frozen=True)
class Results:
    design: Design
    recorded_at: datetime
    trials: Mapping[Slot, Trial]
    judgements: Mapping[str, Judgement]
    prices: Prices
    finished: bool

    def scores(self, trial: Trial, run: Run) -> Scores | None:
        judgement = self.judgements.get(case_key(case_for(trial, run)))
        return judgement.scores if judgement else None

    @cached_property
    def values(self) -> dict[Slot, dict[str, float | None]]:
        values = {}
        for slot, trial in self.trials.items():
            scores = [scores for run in trial.runs if (scores := self.scores(trial, run))]
            seen = Observed(trial, scores, self.prices)
            values[slot] = {name: metric.of(seen) for name, metric in METRICS.items()}
        return values

    @cached_property
    def comparisons(self) -> list[Comparison]:
        reference, *others = self.design.conditions
        return [self._compare(reference, other) for other in others]

    def pairs(self, reference: Condition, other: Condition) -> list[tuple[Slot, Slot]]:
        """The finished trials of the two conditions that share a table and a seed."""
        partners = {(slot.table, slot.seed): slot for slot in self.trials if slot.condition == other}
        firsts = sorted((slot for slot in self.trials if slot.condition == reference), key=lambda slot: slot.table)
        return [(slot, partners[slot.table, slot.seed]) for slot in firsts if (slot.table, slot.seed) in partners]

    def _compare(self, reference: Condition, other: Condition) -> Comparison:
        pairs = [(one.table, self.values[one], self.values[two]) for one, two in self.pairs(reference, other)]
        differences = {
            name: pair_up(metric, ((table, one[name], two[name]) for table, one, two in pairs))
            for name, metric in METRICS.items()
        }
        return Comparison(reference, other, differences)
