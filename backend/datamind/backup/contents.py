"""Which files belong to a profile, by a copy of its rows. Paths are relative to the profile's folder.

Whatever is not named here is rebuilt when it is needed: the indexes, the queue, checkouts, locks and the signing key.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from datamind.db import tables
from datamind.db.chat_tables import AuditEntry
from datamind.db.knowledge_tables import Document
from datamind.db.revision_tables import RevisionRecord
from datamind.jobs.tasks.reports import report_folder
from datamind.knowledge.revisions.shapes import Revision, Source
from datamind.knowledge.revisions.shelf import document_key
from datamind.knowledge.revisions.sources import path_of
from datamind.tools.audit import HEAD_FILE

SHELF = "revisions"
_UPLOADS = "files"
_SKILLS = "skills"


def uploads_uri(folder: Path) -> str:
    return f"{(folder / _UPLOADS).resolve().as_uri()}/"


def stored_files(rows: Session) -> set[str]:
    """Those that rows name. Each is written before its row, deleted after it, and never edited."""
    paths = (
        tables.Dataset.original_path,
        tables.DatasetProfile.table_path,
        tables.CleanedTable.table_path,
        tables.Visualization.path,
    )
    names = {name for column in paths for name in rows.scalars(select(column)) if name}
    outputs = rows.execute(select(tables.ExecutionAttempt.output_path, tables.ExecutionAttempt.output_files))
    names |= {f"{folder}/{name}" for folder, files in outputs for name in files}
    return names | {f"{SHELF}/files/{name}" for each in _sources(rows) for name in (each.version, each.triples) if name}


def audit_head(rows: Session) -> set[str]:
    return {HEAD_FILE} if rows.scalar(select(func.count(AuditEntry.seq))) else set()


def uploaded_documents(rows: Session, folder: Path) -> set[str]:
    uploads = uploads_uri(folder)
    uris = [uri for uri in rows.scalars(select(Document.uri)) if uri.startswith(uploads)]
    return {f"{_UPLOADS}/{Path(path_of(uri)).relative_to(path_of(uploads))}" for uri in uris}


def report_files(rows: Session, folder: Path) -> set[str]:
    """A report's folder is removed, file by file, once a newer one stands beside it. It can be written again."""
    names: set[str] = set()
    reports = select(tables.Dataset.original_path, tables.ReportRecord.id).join(tables.ReportRecord)
    for original, report_id in rows.execute(reports):
        own = report_folder((folder / (original or "")).parent, report_id)
        files = [Path(parent, name) for parent, _, found in os.walk(own) for name in found]
        if list(own.parent.glob("[!.]*")) == [own]:
            names |= {file.relative_to(folder).as_posix() for file in files}
    return names


def own_files(folder: Path) -> tuple[set[str], list[str]]:
    """The skills and documents that the user can put there by hand, and a warning for each that cannot be copied."""
    names, warnings = set(), []
    for path in [path for part in (_UPLOADS, _SKILLS) for path in _walk(folder / part)]:
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            warnings.append(f"{path} is a link, and was left out.")
        elif name.encode(errors="replace").decode() != name:
            warnings.append(f"{str(path)!a} has a name that is not UTF-8, and was left out.")
        elif path.is_file():
            names.add(name)
    return names, warnings


def unshelved(rows: Session, shelf: Session) -> set[str]:
    """The sources of revisions whose passages or tables the shelf lacks, as it does after a prune."""
    documents, datasets = set(shelf.scalars(select(Document.uri))), set(shelf.scalars(select(tables.Dataset.sha256)))
    return {
        f"What was read from version {each.version} of {each.uri}"
        for each in _sources(rows)
        if (each.in_kb and document_key(each) not in documents) or (each.table and each.version not in datasets)
    }


def _sources(rows: Session) -> set[Source]:
    return {source for row in rows.scalars(select(RevisionRecord)) for source in Revision.model_validate(row).sources}


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    for parent, folders, files in os.walk(folder, onerror=refuse):
        yield from (Path(parent, name) for name in [*folders, *files])
