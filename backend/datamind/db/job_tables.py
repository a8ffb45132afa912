"""The tables of queued work, and of the processes that do it."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from datamind.db.base import Row, new_id, now
from datamind.db.tables import DatasetId


class Job(Row):
    """Work that a server has accepted. The queue holds only its ticket, and can be refilled from these rows."""

    __tablename__ = "job"

    dataset_id: Mapped[DatasetId]
    kind: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    status: Mapped[str] = mapped_column(index=True)
    # New each time that the job is queued. Whoever holds an older one can neither start it nor write for it.
    ticket: Mapped[str] = mapped_column(unique=True, default=new_id)
    # The id of the worker that last started it.
    worker: Mapped[str | None]
    starts: Mapped[int] = mapped_column(default=0)
    activity: Mapped[dict[str, Any] | None]
    # Of the request that asked for it.
    trace_id: Mapped[str | None]
    # The ids of what it made.
    made: Mapped[list[str]] = mapped_column(default=list)
    error: Mapped[str | None]
    error_kind: Mapped[str | None]


class WorkerRecord(Row):
    """A process that takes jobs. The row goes when it stops, or when another finds it silent."""

    __tablename__ = "worker"

    process: Mapped[str]
    # By its own clock, so others only look at whether this changes.
    seen_at: Mapped[datetime] = mapped_column(default=now)
    model: Mapped[str]
    model_state: Mapped[str]
    # How many jobs of each queue its model can serve at once.
    widths: Mapped[dict[str, Any]]
