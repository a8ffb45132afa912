"""The work done for each version of a source, kept by content and shared by all revisions.

It has a database of its own with a profile's tables, so the usual code fills it, and no tool sees what is half built.
"""

import asyncio
import hashlib
import shutil
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy import delete, insert, select

from datamind.datasets.load import load_cleaned
from datamind.datasets.read import ReadOptions
from datamind.datasets.read.source import known_as
from datamind.datasets.staging import staging_folder, write_in_thread
from datamind.datasets.store import add_dataset, dataset_folder, hash_file
from datamind.db import Database, Location, open_database, tables
from datamind.db.knowledge_tables import Chunk, Document
from datamind.errors import WrongState
from datamind.knowledge.graph.triple import Statement
from datamind.knowledge.kb import KnowledgeBase, read_document
from datamind.knowledge.revisions.shapes import File, Source
from datamind.knowledge.revisions.sources import Folder, name_of
from datamind.vectors import Embedding

_STATEMENTS = TypeAdapter(list[Statement])


def document_key(file: File) -> str:
    """The name is part of it, since it decides how the text is cut, and goes into the vectors."""
    return f"{file.version}/{name_of(file.uri)}"


def stored_file(live: Database, digest: str) -> Path:
    return _location(live).folder / "files" / digest


def checkouts_folder(live: Database) -> Path:
    return _location(live).folder / "checkouts"


@dataclass(frozen=True)
class Shelf:
    live: Database
    db: Database

    def keep_copies(self, folder: Folder) -> None:
        """All else is made from these, so a file that changes from now on cannot mix two versions."""
        for uri, file in folder.files.items():
            self._keep_copy(file, folder.paths[uri])

    def _keep_copy(self, file: File, path: Path) -> None:
        if (target := stored_file(self.live, file.version)).exists():
            return
        with staging_folder(target.parent) as staging:
            if not path.is_file() or hash_file(shutil.copyfile(path, staging / "copy")) != file.version:
                raise WrongState(
                    f"{file.uri} changed while it was being read, so nothing was published. "
                    "Call datamind_workspace_prepare again, and then publish."
                )
            (staging / "copy").replace(target)

    def keep_triples(self, statements: Sequence[Statement]) -> str:
        content = _STATEMENTS.dump_json([each.model_copy(update={"source": None}) for each in statements])
        target = stored_file(self.live, hashlib.sha256(content).hexdigest())
        with staging_folder(target.parent) as staging:
            (staging / "triples").write_bytes(content)
            (staging / "triples").replace(target)
        return target.name

    def triples(self, digest: str) -> list[Statement]:
        return _STATEMENTS.validate_json(stored_file(self.live, digest).read_bytes())

    async def documents(self) -> set[str]:
        async with self.db.read() as session:
            return set(await session.scalars(select(Document.uri)))

    async def keep_document(self, file: File) -> str:
        """Returns what to know about how it was read."""
        name = name_of(file.uri)
        contents = await asyncio.to_thread(read_document, stored_file(self.live, file.version), name)
        document = Document(
            uri=document_key(file), name=name, title=contents.title, sha256=file.version, size_bytes=file.size_bytes
        )
        async with self.db.write() as session:
            session.add(document)
            await session.flush()
            rows = [dict(chunk, document_id=document.id, position=at) for at, chunk in enumerate(contents.chunks)]
            await session.execute(insert(Chunk), rows)
        return contents.note

    async def embed(self, embedding: Embedding) -> None:
        async with AsyncExitStack() as stack:
            await KnowledgeBase(self.db, embedding, stack, in_memory=True).embed()

    async def keep_table(self, file: File) -> list[str]:
        """Returns the reader's warnings, if it had to be read."""
        name, copy, warnings = name_of(file.uri), stored_file(self.live, file.version), []
        async with self.db.read() as session:
            dataset_id = await session.scalar(select(tables.Dataset.id).filter_by(sha256=file.version))
        if dataset_id is None:
            with known_as(copy, name):
                dataset = await add_dataset(self.db, copy, ReadOptions(), name=name)
            dataset_id, warnings = dataset.id, [f"{name}: {each}" for each in dataset.reading.warnings]
        await load_cleaned(self.db, dataset_id)
        return warnings

    async def free_all_but(self, sources: Collection[Source]) -> None:
        documents = {document_key(each) for each in sources if each.in_kb}
        versions = {each.version for each in sources if each.table}
        unused = await self.documents() - documents
        async with self.db.write() as session:
            for key in unused:
                await session.execute(delete(Document).filter_by(uri=key))
            await session.execute(delete(tables.Dataset).where(tables.Dataset.sha256.not_in(versions)))
            await session.execute(delete(tables.Event))
        files = {digest for each in sources for digest in (each.version, each.triples) if digest}
        await remove_all_but(self.db.folder / "files", files)
        await remove_all_but(self.db.folder / "datasets", {dataset_folder(self.db, each).name for each in versions})


@asynccontextmanager
async def open_shelf(live: Database) -> AsyncIterator[Shelf]:
    async with open_database(_location(live)) as db:
        yield Shelf(live, db)


async def remove_all_but(folder: Path, names: Collection[str]) -> None:
    def remove() -> None:
        for path in [path for path in folder.glob("*") if path.name not in names]:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()

    await write_in_thread(remove)


def _location(live: Database) -> Location:
    return live.location.inside("revisions")
