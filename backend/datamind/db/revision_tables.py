"""The tables behind revisions, and the operations that read or publish them."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from datamind.db.base import Row


class RevisionRecord(Row):
    """Nothing of it ever changes but `is_head`."""

    __tablename__ = "revision"

    # The head that it replaced, which may have been pruned since.
    parent: Mapped[str | None]
    folder: Mapped[str]
    sources: Mapped[list[dict[str, Any]]]
    is_head: Mapped[bool] = mapped_column(default=False)


class Operation(Row):
    __tablename__ = "operation"

    mode: Mapped[str]
    # What a read pins, or the head that a write expects to replace.
    revision: Mapped[str | None]
    skills: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    expires_at: Mapped[datetime]


class Preparation(Row):
    """The versions that a folder's sources had when it was last prepared."""

    __tablename__ = "preparation"

    # Empty for the calls that have no operation.
    operation_id: Mapped[str]
    folder: Mapped[str]
    versions: Mapped[dict[str, Any]]
