"""What flows through the graph: plain data in the state, and services in the context."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

from datamind.analysis.finding import Recalled, Wording
from datamind.analysis.journal import Journal
from datamind.analysis.meanings.background import Background
from datamind.analysis.meanings.meanings import Meanings
from datamind.analysis.models import Models
from datamind.analysis.planning.plan import Plan
from datamind.analysis.question import Question
from datamind.analysis.recall.recollection import Recollection
from datamind.analysis.scan import Family
from datamind.config import Settings
from datamind.datasets.store import Dataset
from datamind.methods.outcome import ChartLabels, Evidence, Fact, Outcome
from datamind.sandbox import Execution, Sandbox


@dataclass(frozen=True)
class RunContext:
    dataset: Dataset
    settings: Settings
    models: Models
    sandbox: Sandbox
    journal: Journal
    family: Family
    recollection: Recollection
    background: Background


@dataclass(frozen=True)
class Script:
    code: str
    plan: Plan | None = None
    # The worked example that its writer was shown.
    recalled: Recalled | None = field(default=None, compare=False)
    by_user: bool = False

    @property
    def strategy(self) -> Literal["plan", "code"]:
        return "plan" if self.plan else "code"


@dataclass(frozen=True)
class Result:
    """What a successful execution showed."""

    printed: str
    facts: dict[str, Fact]
    answer: dict[str, Fact]
    outcomes: list[Outcome]
    chart: Path | None

    @property
    def evidence(self) -> Evidence | None:
        return next((outcome.evidence for outcome in self.outcomes if outcome.evidence), None)


@dataclass(frozen=True)
class Unanswered:
    status: Literal["failed", "declined", "cancelled"]
    reason: str
    error: str | None = None


class AnalysisState(TypedDict):
    question: Question
    attempt: int
    max_attempts: int
    # Whether a model may write code where a plan turns out not to give all that was asked.
    may_write_code: bool
    code_history: list[Script]
    # What the workspace says that the question's words mean.
    meanings: Meanings
    execution: NotRequired[Execution]
    # Why the last execution gave no answer; None when it gave one.
    problem: NotRequired[str | None]
    result: NotRequired[Result]
    text: NotRequired[str]
    wording: NotRequired[Wording]
    rejected_wordings: NotRequired[int]
    recalled_wording: NotRequired[Recalled | None]
    chart_labels: NotRequired[ChartLabels]
    unanswered: NotRequired[Unanswered]


Update = dict[str, object]
