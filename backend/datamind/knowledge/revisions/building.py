"""From a scanned folder to its part of a manifest, with all that this needs put on the shelf."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import select

from datamind.datasets.staging import write_in_thread
from datamind.db import Database, tables
from datamind.db.knowledge_tables import TableName
from datamind.errors import UnreadableData
from datamind.knowledge.revisions.shapes import File, GraphSource, Manifest, Source, Surface
from datamind.knowledge.revisions.shelf import Shelf, document_key
from datamind.knowledge.revisions.sources import Folder, name_of, path_of
from datamind.knowledge.sql.names import name_for, name_new_datasets, numbered


@dataclass
class Built:
    manifest: Manifest = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


async def build(
    shelf: Shelf, folder: Folder, head: Manifest, surfaces: Collection[Surface], graph: Mapping[str, GraphSource]
) -> Built:
    """A source stays on the surfaces that it is on, so that no revision has two versions of it."""
    built = Built()
    for uri, problem in folder.failed.items():
        _leave_out(built, uri, problem, head)
    await write_in_thread(partial(shelf.keep_copies, folder))
    documents = await shelf.documents()
    names = {source.table for uri, source in head.items() if source.table and _stays(uri, folder)}
    for uri, file in folder.files.items():
        old = head.get(uri) or Source(**dict(file))
        source = old if old.version == file.version else Source(**dict(file), in_kb=old.in_kb, table=old.table)
        try:
            if file.kind == "document" and (source.in_kb or "kb" in surfaces):
                if document_key(file) not in documents:
                    built.notes += filter(None, [await shelf.keep_document(file)])
                    documents.add(document_key(file))
                source = source.model_copy(update={"in_kb": True})
            if file.kind == "table" and (source.table or "sql" in surfaces):
                built.notes += await shelf.keep_table(file)
                table = source.table or await _table_name(shelf.live, file, names, head)
                names.add(table)
                source = source.model_copy(update={"table": table})
        except UnreadableData as error:
            _leave_out(built, uri, str(error), head)
            continue
        if given := graph.get(uri):
            triples = await write_in_thread(partial(shelf.keep_triples, given.triples)) if given.triples else None
            source = source.model_copy(update={"triples": triples, "truncated": given.truncated})
        built.manifest[uri] = source
    return built


def _stays(uri: str, folder: Folder) -> bool:
    return uri in folder.files or not folder.covers(uri)


def _leave_out(built: Built, uri: str, problem: str, head: Manifest) -> None:
    # To keep its old version would be stale, and to drop it would lose it without being asked.
    if (old := head.get(uri)) and (old.in_kb or old.table or old.triples):
        raise UnreadableData(
            f"Nothing was published, because {uri} is in the head and can no longer be read. {problem} "
            "Repair the file or take it out of the folder, and prepare again."
        )
    built.failed[uri] = problem


async def _table_name(live: Database, file: File, taken: Collection[str], head: Manifest) -> str:
    """It takes over the name of a table that was imported from this file or has its content, and of no other."""
    await name_new_datasets(live)
    named = select(TableName.name, tables.Dataset.sha256, tables.Dataset.source).join(tables.Dataset)
    async with live.read() as session:
        rows = (await session.execute(named)).all()
    others = {name for name, sha256, origin in rows if sha256 != file.version and origin != path_of(file.uri)}
    return numbered(name_for(name_of(file.uri)), {*taken, *(others - {source.table for source in head.values()})})
