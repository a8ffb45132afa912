"""The tables behind a profile's documents, memories, SQL tables and graph."""

from datetime import datetime
from typing import Annotated, Any

from sqlalchemy.orm import Mapped, mapped_column

from datamind.db.base import Row, now, owned_by
from datamind.db.tables import DatasetId

DocumentId = Annotated[str, owned_by("document")]


class Document(Row):
    __tablename__ = "document"

    # Where it came from. Adding a changed file from there replaces its chunks.
    uri: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    title: Mapped[str] = mapped_column(default="")
    sha256: Mapped[str] = mapped_column(index=True)
    size_bytes: Mapped[int]
    updated_at: Mapped[datetime] = mapped_column(default=now)
    # A revision brought it and the user has not added it, so it can leave with its source.
    is_only_published: Mapped[bool] = mapped_column(default=False)


class Chunk(Row):
    __tablename__ = "chunk"

    document_id: Mapped[DocumentId]
    position: Mapped[int]
    heading: Mapped[str]
    page: Mapped[int | None]
    text: Mapped[str]
    # What made the vector. Both are empty until the index next catches up.
    embedder: Mapped[str] = mapped_column(default="", index=True)
    vector: Mapped[bytes] = mapped_column(default=b"")


class MemoryRecord(Row):
    __tablename__ = "memory"

    scope: Mapped[str]
    session: Mapped[str | None] = mapped_column(index=True)
    text: Mapped[str]
    embedder: Mapped[str] = mapped_column(default="")
    vector: Mapped[bytes] = mapped_column(default=b"")


class TableName(Row):
    """What a dataset is called in SQL."""

    __tablename__ = "table_name"

    name: Mapped[str] = mapped_column(unique=True)
    dataset_id: Mapped[DatasetId]
    # The hashes of the files whose rows it holds, so that none is appended twice.
    parts: Mapped[list[str]]


class Connection(Row):
    """An external database that the user made known to this profile."""

    __tablename__ = "connection"

    name: Mapped[str] = mapped_column(unique=True)
    url: Mapped[str]


class TripleRecord(Row):
    """One source's statement of a relation. Several sources can state the same one."""

    __tablename__ = "triple"

    source: Mapped[str] = mapped_column(index=True)
    # The hash of the text or the file that a model read it from. Empty for a triple that was given.
    version: Mapped[str] = mapped_column(default="")
    subject: Mapped[str]
    subject_type: Mapped[str]
    relation: Mapped[str]
    object: Mapped[str]
    object_type: Mapped[str]


class JoinCheck(Row):
    """The likely joins between two datasets, kept because finding them reads both tables."""

    __tablename__ = "join_check"

    dataset_id: Mapped[DatasetId]
    other_id: Mapped[DatasetId]
    # Names the rules and the two tables as they were.
    basis: Mapped[str]
    joins: Mapped[list[dict[str, Any]]]
