"""Find what is worth asking about a table, without a model."""

from dataclasses import dataclass

from datamind.analysis.question import Question
from datamind.analysis.scan.family import Family
from datamind.datasets.store import Dataset

__all__ = ["Family", "Scan", "scan_table"]


@dataclass(frozen=True)
class Scan:
    """Questions with plans, best first, and the tests that were made to find them."""

    questions: list[Question]
    family: Family


def scan_table(dataset: Dataset, goal: str | None, count: int) -> Scan:
    # Late, so that answering a single question does not wait for SciPy to load.
    from datamind.analysis.scan.search import search

    return Scan(*search(dataset, goal, count))
