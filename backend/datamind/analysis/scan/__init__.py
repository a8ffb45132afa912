"""Find what is worth asking about a table, without a model."""

from dataclasses import dataclass

from datamind.analysis.planning.catalog import question_for
from datamind.analysis.question import Question
from datamind.analysis.scan.family import Family
from datamind.analysis.scan.leads import leading_calls, pairs_scanned, quality_calls
from datamind.datasets.store import Dataset

__all__ = ["Family", "Scan", "leading_calls", "pairs_scanned", "quality_calls", "scan_table"]


@dataclass(frozen=True)
class Scan:
    questions: list[Question]
    family: Family


def scan_table(dataset: Dataset, goal: str | None, count: int) -> Scan:
    questions = [question_for(call, "scan") for call in leading_calls(dataset.profile, goal, count)]
    return Scan(questions, Family(pairs_scanned(dataset.profile)))
