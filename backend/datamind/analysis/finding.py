"""The answer to one question, as every front end shows it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from datamind import errors
from datamind.datasets.clean.steps import Step
from datamind.knowledge.background import Note
from datamind.methods.outcome import Caveat, ChartLabels, Evidence, Fact, Table

Category = Literal["preprocessing", "eda"]
Origin = Literal["model", "scan", "user"]
Status = Literal["succeeded", "failed", "declined", "cancelled"]
Verdict = Literal["supported", "not_supported", "descriptive", "unchecked"]
Wording = Literal["model", "method", "output"]
Stage = Literal["as_read", "repaired", "cleaned"]
Use = Literal["question", "code", "wording"]


class Recalled(BaseModel):
    """Something from the analysis of another table that went into a finding."""

    model_config = ConfigDict(frozen=True)

    dataset: str = Field(description="The other table's file name.")
    question: str = Field(description="What was asked of it.")
    similarity: float = Field(description="The cosine of the two tables' schemas: 1 for the same columns.")
    used_for: Use


class FactTag(BaseModel):
    """What tells one method call's facts from those of a like call. The `exempt` facts keep their plain names."""

    model_config = ConfigDict(frozen=True)

    tag: str = ""
    exempt: list[str] = []


class Rerun(BaseModel):
    """What it takes, beside the script, to run it again and get the same facts. Reports store this: only add to it."""

    model_config = ConfigDict(frozen=True)

    stage: Stage = Field(description="The stage of the table that the script ran on.")
    columns: list[str] | None = Field(default=None, description="The columns that it was given; null for all.")
    tags: list[FactTag] = []
    printed: str | None = Field(default=None, description="Its output, if no method holds its results.")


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
    rerun: Rerun | None = None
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
    knowledge: list[Note] = Field(default=[], description="The definitions and dictionary lines that it used.")

    headline: str = Field(default="", description="The finding in a few words. Free-form code gives none.")
    text: str = Field(description="The checked wording, or why there is no answer.")
    wording: Wording | None = Field(default=None, description="Who wrote `text`; `output` is what the script printed.")
    chart: Path | None = None
    chart_labels: ChartLabels | None = None


def raise_if_nothing_could_run(findings: Sequence[Finding]) -> None:
    """A stopped model or a missing sandbox is the caller's to fix, and says nothing about the question."""
    if findings and all(each.error for each in findings):
        raise getattr(errors, findings[0].error or "")(findings[0].text)
