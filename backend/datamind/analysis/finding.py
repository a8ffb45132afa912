"""The answer to one question, as every front end shows it."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from datamind.datasets.clean.steps import Step
from datamind.methods.outcome import Caveat, ChartLabels, Evidence, Fact, Table

Category = Literal["preprocessing", "eda"]
Origin = Literal["model", "scan", "user"]
Status = Literal["succeeded", "failed", "declined", "cancelled"]
Verdict = Literal["supported", "not_supported", "descriptive", "unchecked"]
Wording = Literal["model", "method", "output"]
Use = Literal["question", "code", "wording"]


class Recalled(BaseModel):
    """Something from the analysis of another table that went into a finding."""

    model_config = ConfigDict(frozen=True)

    dataset: str = Field(description="The other table's file name.")
    question: str = Field(description="What was asked of it.")
    similarity: float = Field(description="The cosine of the two tables' schemas: 1 for the same columns.")
    used_for: Use


class Finding(BaseModel):
    model_config = ConfigDict(frozen=True)

    run_id: str
    question: str
    category: Category
    origin: Origin
    rationale: str = Field(default="", description="Why the question is worth asking.")
    columns: list[str] = []

    status: Status
    error: str | None = Field(default=None, description="The kind of problem, if the user can fix it.")
    strategy: Literal["plan", "code"] | None = None
    code: str | None = None
    computed: str = ""
    attempts: int = 0
    tokens: int = 0

    facts: dict[str, Fact] = {}
    answer: dict[str, Fact] = {}
    tables: list[Table] = []
    evidence: Evidence | None = None
    verdict: Verdict | None = None
    caveats: list[Caveat] = []
    cleaning: list[str] = Field(default=[], description="The cleaning steps behind the table that it used.")
    proposed_steps: list[Step] = Field(default=[], description="The cleaning steps that deal with what it found.")
    recalled: list[Recalled] = []

    headline: str = Field(default="", description="The finding in a few words. Free-form code gives none.")
    text: str = Field(description="The checked wording, or why there is no answer.")
    wording: Wording | None = Field(default=None, description="Who wrote `text`; `output` is what the script printed.")
    chart: Path | None = None
    chart_labels: ChartLabels | None = None
