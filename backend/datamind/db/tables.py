"""The tables. Paths are relative to the profile's folder, so that the folder can be moved."""

from datetime import datetime
from typing import Annotated, Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from datamind.db.base import Base, Row, now, owned_by
from datamind.db.chat_tables import ConversationId

DatasetId = Annotated[str, owned_by("dataset")]
QuestionId = Annotated[str, owned_by("research_question")]
RunId = Annotated[str, owned_by("analysis_run")]
CodeId = Annotated[str, owned_by("generated_code")]
InsightId = Annotated[str, owned_by("insight")]


class LocalUser(Row):
    __tablename__ = "local_user"

    email: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    # Until then the password is a random one that nobody has seen, and a link is the way in.
    has_chosen_password: Mapped[bool] = mapped_column(default=False)


class Dataset(Row):
    """One file's content, however often and from wherever it was added."""

    __tablename__ = "dataset"

    # Unknown until a download has finished.
    sha256: Mapped[str | None] = mapped_column(unique=True)
    filename: Mapped[str]
    source: Mapped[str]
    size_bytes: Mapped[int | None]
    original_path: Mapped[str | None]
    status: Mapped[str]
    # Why the last reading failed. A dataset that was read before keeps that reading, and is ready.
    error: Mapped[str | None]
    # Names the way in which the file was last read; a profile row has the same value.
    revision: Mapped[str | None]
    # The user chose that way in the server. Commands then read it so by default, and never replace it.
    reading_is_saved: Mapped[bool] = mapped_column(default=False)
    # A revision brought it and the user has not imported it, so it can leave with its source.
    is_only_published: Mapped[bool] = mapped_column(default=False)
    row_count: Mapped[int | None]
    column_count: Mapped[int | None]
    # A download can turn out to be a file that is stored already. Its id then stands for that dataset.
    same_as: Mapped[str | None] = mapped_column(ForeignKey("dataset.id", ondelete="CASCADE"), index=True)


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
    # As with a dataset's `reading_is_saved`.
    recipe_is_saved: Mapped[bool] = mapped_column(default=False)


# Joins a dataset to the profile of the way in which it was last read.
IS_CURRENT_PROFILE = (DatasetProfile.dataset_id == Dataset.id) & (DatasetProfile.revision == Dataset.revision)


class CleanedTable(Row):
    """The table that some cleaning steps gave, what each of them changed, and its profile."""

    __tablename__ = "cleaned_table"
    __table_args__ = (UniqueConstraint("dataset_id", "revision"),)

    dataset_id: Mapped[DatasetId]
    revision: Mapped[str]
    table_path: Mapped[str]
    changes: Mapped[list[dict[str, Any]]]
    profile: Mapped[dict[str, Any]]


class Exploration(Row):
    """One batch of proposed questions, with the scan's tests that their findings are judged among."""

    __tablename__ = "exploration"

    dataset_id: Mapped[DatasetId]
    goal: Mapped[str | None]
    use_rag: Mapped[bool]
    family: Mapped[dict[str, Any]]


class ResearchQuestion(Row):
    __tablename__ = "research_question"

    dataset_id: Mapped[DatasetId]
    # The last batch that proposed it, and its place there. The user's own question has neither.
    exploration_id: Mapped[str | None] = mapped_column(ForeignKey("exploration.id", ondelete="SET NULL"), index=True)
    position: Mapped[int | None]
    text: Mapped[str]
    category: Mapped[str]
    origin: Mapped[str]
    columns: Mapped[list[str]]
    expected_output_type: Mapped[str]
    rationale: Mapped[str]
    fields: Mapped[list[str]]
    plan: Mapped[dict[str, Any] | None]
    recalled: Mapped[dict[str, Any] | None]


class AnalysisRun(Row):
    __tablename__ = "analysis_run"

    dataset_id: Mapped[DatasetId]
    question_id: Mapped[QuestionId]
    # As it was asked, since the question can be edited later.
    question_text: Mapped[str]
    # The user's own script, to run in place of a generated one.
    script: Mapped[str | None]
    # The table that it ran on, and the cleaned table of that time. They differ for a question about a fault.
    revision: Mapped[str | None]
    basis: Mapped[str | None]
    status: Mapped[str] = mapped_column(index=True)
    node: Mapped[str | None]
    # The host and process id of the command that runs it. A queued run has a job of the same id instead.
    process: Mapped[str | None]
    attempts: Mapped[int] = mapped_column(default=0)
    max_attempts: Mapped[int]
    # Why there is no answer, in plain words, and the last stderr where a script failed.
    reason: Mapped[str | None]
    error_traceback: Mapped[str | None]
    started_at: Mapped[datetime | None]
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
    # Why a script that ran to its end was not taken as an answer.
    rejection: Mapped[str | None]


class ModelCallRecord(Row):
    """One request to a model. Proposing questions belongs to a dataset and to no run, and chat to neither."""

    __tablename__ = "model_call"

    dataset_id: Mapped[DatasetId | None] = mapped_column(nullable=True)
    conversation_id: Mapped[ConversationId | None] = mapped_column(nullable=True)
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
    in_report: Mapped[bool] = mapped_column(default=True)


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
    basis: Mapped[str]
    interrupted: Mapped[bool]
    overall_summary: Mapped[str]
    cleaning_actions: Mapped[list[str]]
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


class ExperimentRecord(Row):
    """The outcome of an experiment. Its trials stay in its own folder."""

    __tablename__ = "experiment"

    page: Mapped[str] = mapped_column(unique=True)
    digest: Mapped[dict[str, Any]]


class Event(Base):
    """One step of a run, or another change to a dataset. `seq` only grows, so a reader can ask for what it missed."""

    __tablename__ = "event"
    __table_args__ = ({"sqlite_autoincrement": True},)

    seq: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    # No foreign key: the event that tells of a deletion outlives the dataset.
    dataset_id: Mapped[str] = mapped_column(index=True)
    type: Mapped[str]
    payload: Mapped[dict[str, Any]]
