"""What a replay found, as every front end shows it."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from datamind.methods.outcome import Caveat, Fact
from datamind.methods.words import count, listing
from datamind.reports.stored import Source


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Difference(_Part):
    """A value that is not what the report holds. Null stands for one that is absent."""

    name: str
    before: Fact | None
    after: Fact | None


class Replayed(_Part):
    place: int = Field(description="The finding's number in the report.")
    question: str
    status: Literal["same", "changed", "failed"]
    headline_before: str
    headline_after: str = ""
    conclusion_changed: bool = Field(default=False, description="Whether the headline differs in more than a figure.")
    text_before: str
    text_after: str = Field(description="The methods' own sentences, the script's output, or why it failed.")
    caveats: list[Caveat] = []
    facts_compared: int = 0
    differences: list[Difference] = []
    missing_columns: list[str] = []


class Replay(_Part):
    dataset: Source
    new_data: Source | None
    warnings: list[str]
    findings: list[Replayed]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def matches(self) -> bool:
        return all(finding.status == "same" for finding in self.findings)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def missing_columns(self) -> list[str]:
        return list(dict.fromkeys(name for finding in self.findings for name in finding.missing_columns))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        findings = count(len(self.findings), "finding")
        if self.matches:
            facts = count(sum(finding.facts_compared for finding in self.findings), "fact")
            return f"Everything matches: {facts} in {findings}."
        tally = Counter[str](finding.status for finding in self.findings)
        words = {"changed": "changed", "failed": "could not be run", "same": "stayed the same"}
        parts = [f"{tally[status]} {said}" for status, said in words.items() if tally[status]]
        return f"Of {findings}, {listing(parts)}."
