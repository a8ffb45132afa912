"""The tables. Paths are relative to the profile's folder, so that the folder can be moved."""

from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import BigInteger, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from datamind.db.base import Base, Row, now


def _owned_by(table: str) -> Any:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)


DatasetId = Annotated[str, _owned_by("dataset")]
QuestionId = Annotated[str, _owned_by("research_question")]
RunId = Annotated[str, _owned_by("analysis_run")]
CodeId = Annotated[str, _owned_by("generated_code")]
InsightId = Annotated[str, _owned_by("insight")]


class LocalUser(Row):
    __tablename__ = "local_user"

    email: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]


class Dataset(Row):
    """One file's content, however often and from wherever it was added."""

    __tablename__ = "dataset"

    sha256: Mapped[str] = mapped_column(unique=True)
    filename: Mapped[str]
    source: Mapped[str]
    size_bytes: Mapped[int] = mapped_column(BigInteger)
    original_path: Mapped[str]
    # Names the way in which the file was last read; a profile row has the same value.
    revision: Mapped[str]


class DatasetProfile(Row):
    """The table that one way of reading a dataset gave, and what is known about it."""

    __tablename__ = "profile"
    __table_args__ = (UniqueConstraint("dataset_id", "revision"),)

    dataset_id: Mapped[DatasetId]
    revision: Mapped[str]
    table_path: Mapped[str]
    read_options: Mapped[dict[str, Any]]
    reading: Mapped[dict[str, Any]]
    profile: Mapped[dict[str, Any]]
    # The recipe that this table was last cleaned by, and the revision that came out: its own, if no step was on.
    recipe: Mapped[dict[str, Any] | None]
    basis: Mapped[str]


class CleanedTable(Row):
    """The table that some cleaning steps gave, what each of them changed, and its profile."""

    __tablename__ = "cleaned_table"
    __table_args__ = (UniqueConstraint("dataset_id", "revision"),)

    dataset_id: Mapped[DatasetId]
    revision: Mapped[str]
    table_path: Mapped[str]
    changes: Mapped[list[dict[str, Any]]]
    profile: Mapped[dict[str, Any]]


class ResearchQuestion(Row):
    __tablename__ = "research_question"

    dataset_id: Mapped[DatasetId]
    text: Mapped[str]
    category: Mapped[str]
    origin: Mapped[str]
    columns: Mapped[list[str]]
    expected_output_type: Mapped[str]
    rationale: Mapped[str]
    fields: Mapped[list[str]]
    plan: Mapped[dict[str, Any] | None]


class AnalysisRun(Row):
    __tablename__ = "analysis_run"

    dataset_id: Mapped[DatasetId]
    question_id: Mapped[QuestionId]
    # The table that it ran on, and the cleaned table of that time. They differ for a question about a fault.
    revision: Mapped[str]
    basis: Mapped[str]
    status: Mapped[str]
    attempts: Mapped[int] = mapped_column(default=0)
    max_attempts: Mapped[int]
    # Why there is no answer, in plain words, and the last stderr where a script failed.
    reason: Mapped[str | None]
    error_traceback: Mapped[str | None]
    finished_at: Mapped[datetime | None]


class GeneratedCode(Row):
    __tablename__ = "generated_code"

    run_id: Mapped[RunId]
    attempt: Mapped[int]
    strategy: Mapped[str]
    code: Mapped[str]
    plan: Mapped[dict[str, Any] | None]


class ExecutionAttempt(Row):
    __tablename__ = "execution_attempt"

    run_id: Mapped[RunId]
    code_id: Mapped[CodeId]
    attempt: Mapped[int]
    exit_code: Mapped[int]
    stdout: Mapped[str]
    stderr: Mapped[str]
    duration_ms: Mapped[int]
    output_path: Mapped[str]
    output_files: Mapped[list[str]]


class ModelCallRecord(Row):
    """One request to a model. Proposing questions belongs to a dataset, and to no run."""

    __tablename__ = "model_call"

    dataset_id: Mapped[DatasetId]
    run_id: Mapped[RunId | None] = mapped_column(nullable=True)
    model: Mapped[str]
    purpose: Mapped[str]
    prompt: Mapped[str]
    reply: Mapped[str]
    prompt_tokens: Mapped[int]
    completion_tokens: Mapped[int]
    cached_tokens: Mapped[int]
    duration_ms: Mapped[int]
    error: Mapped[str | None]
    key: Mapped[str] = mapped_column(index=True)
    replayed: Mapped[bool]


class Insight(Row):
    __tablename__ = "insight"

    dataset_id: Mapped[DatasetId]
    run_id: Mapped[RunId] = mapped_column(unique=True)
    summary_text: Mapped[str]
    key_takeaways: Mapped[list[str]]
    finding: Mapped[dict[str, Any]]
    # Whether the analyses of other tables may learn from it.
    recallable: Mapped[bool] = mapped_column(default=False)


class RememberedTable(Row):
    """A table that has recallable insights, with the vector of its schema. The recall index is built from these."""

    __tablename__ = "remembered_table"
    __table_args__ = (UniqueConstraint("dataset_id", "revision"), Index(None, "embedder", "embedded_at"))

    dataset_id: Mapped[DatasetId]
    revision: Mapped[str]
    # What made the vector. Both are empty until the index next catches up.
    embedder: Mapped[str] = mapped_column(default="")
    vector: Mapped[bytes] = mapped_column(default=b"")
    embedded_at: Mapped[datetime | None]


class Visualization(Row):
    __tablename__ = "visualization"

    insight_id: Mapped[InsightId] = mapped_column(unique=True)
    path: Mapped[str]
    kind: Mapped[str]
    title: Mapped[str]
    x_label: Mapped[str]
    y_label: Mapped[str]


class ReportRecord(Row):
    __tablename__ = "report"

    dataset_id: Mapped[DatasetId]
    goal: Mapped[str | None]
    model: Mapped[str]
    overall_summary: Mapped[str]
    run_ids: Mapped[list[str]]


class RunMetrics(Row):
    """The sums of a finished run's model calls and executions."""

    __tablename__ = "run_metrics"

    run_id: Mapped[RunId] = mapped_column(unique=True)
    model_calls: Mapped[int]
    prompt_tokens: Mapped[int]
    completion_tokens: Mapped[int]
    cached_tokens: Mapped[int]
    model_ms: Mapped[int]
    executions: Mapped[int]
    sandbox_ms: Mapped[int]
    total_ms: Mapped[int]
    rejected_wordings: Mapped[int]


class Event(Base):
    """One step of a run. `seq` only grows, so a reader can ask for what it missed."""

    __tablename__ = "event"
    __table_args__ = ({"sqlite_autoincrement": True},)

    seq: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    dataset_id: Mapped[DatasetId]
    type: Mapped[str]
    payload: Mapped[dict[str, Any]]
