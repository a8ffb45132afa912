"""Bring a database's surfaces in line with a manifest: the live ones, or the empty ones of a checkout."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import AsyncFileLock
from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.datasets.removal import discard_files
from datamind.datasets.store import dataset_folder
from datamind.db import Database, tables
from datamind.db.base import Row, new_id
from datamind.db.events import announce
from datamind.db.knowledge_tables import Chunk, Document, TableName, TripleRecord
from datamind.errors import StorageError
from datamind.knowledge.graph.store import replace_source
from datamind.knowledge.revisions.shapes import Manifest, Source
from datamind.knowledge.revisions.shelf import Shelf, document_key
from datamind.knowledge.revisions.sources import name_of, path_of
from datamind.knowledge.sql.importing import release
from datamind.knowledge.sql.names import name_new_datasets


@dataclass
class Installer:
    """It touches only what the manifests name, so direct writes stay."""

    db: Database
    session: AsyncSession
    shelf: Shelf
    stored: AsyncSession
    changed: bool = False
    notes: list[str] = field(default_factory=list)
    # The hashes of the datasets that lost a name, and may have been deleted with it.
    released: list[str | None] = field(default_factory=list)

    async def install(self, old: Manifest, new: Manifest, restated: Collection[str] = ()) -> None:
        """The triples of the `restated` sources are written even if both manifests have the same."""
        await self._documents(old, new)
        await self._tables(old, new)
        await self._triples(old, new, restated)

    async def _documents(self, old: Manifest, new: Manifest) -> None:
        held = dict((await self.session.execute(select(Document.uri, Document.sha256))).all())
        wanted = {uri: source for uri, source in new.items() if source.in_kb}
        missing = [uri for uri, source in wanted.items() if held.get(uri) != source.version]
        users = set(await self.session.scalars(select(Document.uri).filter_by(is_only_published=False)))
        left = [uri for uri, source in old.items() if source.in_kb and uri in held and uri not in wanted]
        gone = [uri for uri in left if uri not in users]
        self.notes += [f"{name_of(uri)} was also added directly, so it stays live." for uri in left if uri in users]
        for uri in [*gone, *(uri for uri in missing if uri in held)]:
            await self.session.execute(delete(Document).filter_by(uri=uri))
        for uri in missing:
            (document,) = await self._rows(Document, uri=document_key(wanted[uri]))
            own = new_id()
            copy = {name: document[name] for name in ("name", "title", "sha256", "size_bytes")}
            copy |= {"id": own, "uri": uri, "is_only_published": uri not in users}
            await self.session.execute(insert(Document), [copy])
            await self._copy(Chunk, "document_id", document["id"], own)
        self.changed |= bool(missing or gone)

    async def _tables(self, old: Manifest, new: Manifest) -> None:
        wanted = {source.table: source for source in new.values() if source.table}
        before = {source.table: source for source in old.values() if source.table}
        displaced: list[tuple[TableName, tables.Dataset]] = []
        missing = dict(wanted)
        for name, dataset in (await self.session.execute(select(TableName, tables.Dataset).join(tables.Dataset))).all():
            if name.name in wanted and wanted[name.name].version == dataset.sha256:
                del missing[name.name]
            elif name.name in wanted or (name.name in before and dataset.is_only_published):
                displaced.append((name, dataset))
                await self.session.delete(name)
        await self.session.flush()
        for table, source in missing.items():
            dataset_id = await self._dataset(source)
            # A version that comes back needs no second name for its findings.
            earlier = TableName.name.startswith(f"{table}_earlier", autoescape=True) & TableName.name.not_in(wanted)
            await self.session.execute(delete(TableName).filter_by(dataset_id=dataset_id).where(earlier))
            await self._name_after(dataset_id, source)
            self.session.add(TableName(name=table, dataset_id=dataset_id, parts=[source.version]))
        # Several names can lead to one dataset.
        for name, dataset in {dataset.id: (name, dataset) for name, dataset in displaced}.values():
            is_users = not dataset.is_only_published
            if kept := await release(self.db, self.session, dataset, name.name, name.parts, keep=is_users):
                self.notes.append(f"The earlier table {name.name} stays in the live data as {kept}.")
            self.released.append(dataset.sha256)
        self.changed |= bool(missing or displaced)

    async def _name_after(self, dataset_id: str, source: Source) -> None:
        """A dataset follows its file's renaming, unless it is the user's or another table's."""
        if not await self.session.scalar(select(TableName.id).filter_by(dataset_id=dataset_id)):
            published = update(tables.Dataset).filter_by(id=dataset_id, is_only_published=True)
            await self.session.execute(published.values(_whence(source)))

    async def _dataset(self, source: Source) -> str:
        """Content that is there already keeps the way in which the user read and cleaned it."""
        dataset = await self.session.scalar(select(tables.Dataset).filter_by(sha256=source.version))
        if dataset and dataset.revision:
            return dataset.id
        (stored,) = await self._rows(tables.Dataset, sha256=source.version)
        own = {"id": dataset.id if dataset else stored["id"], "is_only_published": dataset is None}
        dataset = await self.session.merge(tables.Dataset(**stored | own | _whence(source)))
        await self.session.flush()
        for table in (tables.DatasetProfile, tables.CleanedTable):
            await self.session.execute(delete(table).filter_by(dataset_id=dataset.id))
            await self._copy(table, "dataset_id", stored["id"], dataset.id)
        await asyncio.to_thread(_link, *(dataset_folder(db, source.version) for db in (self.shelf.db, self.db)))
        announce(self.session, dataset.id, "dataset_update", status="ready")
        return dataset.id

    async def _triples(self, old: Manifest, new: Manifest, restated: Collection[str]) -> None:
        # A triple that has no version was stated by the user, whatever source it names.
        versioned = select(TripleRecord.source, TripleRecord.version).where(TripleRecord.version != "").distinct()
        held = {(uri, version) for uri, version in await self.session.execute(versioned) if uri in old or uri in new}
        for uri, version in held:
            if uri not in new or new[uri].version != version:
                await self.session.execute(delete(TripleRecord).filter_by(source=uri, version=version))
                self.changed = True
        for uri, source in new.items():
            is_news = uri in restated or source.triples != (old[uri].triples if uri in old else None)
            if source.triples and (is_news or (uri, source.version) not in held):
                statements = await asyncio.to_thread(self.shelf.triples, source.triples)
                self.changed |= await replace_source(self.session, uri, source.version, statements)
            elif is_news and (uri in restated or old[uri].version == source.version):
                self.changed |= await replace_source(self.session, uri, source.version, [])

    async def _rows(self, table: type[Row], **where: str) -> list[dict[str, Any]]:
        return [dict(row) for row in (await self.stored.execute(select(table.__table__).filter_by(**where))).mappings()]

    async def _copy(self, table: type[Row], owner: str, theirs: str, own: str) -> None:
        if rows := [row | {"id": new_id(), owner: own} for row in await self._rows(table, **{owner: theirs})]:
            await self.session.execute(insert(table).execution_options(render_nulls=True), rows)


@asynccontextmanager
async def installing(db: Database, shelf: Shelf) -> AsyncIterator[Installer]:
    """One transaction, which waits for any import to finish."""
    async with AsyncFileLock(db.folder / "import.lock"):
        await name_new_datasets(db)
        async with shelf.db.read() as stored, db.write() as session:
            installer = Installer(db, session, shelf, stored)
            yield installer
        await discard_files(db, installer.released)


def _whence(source: Source) -> dict[str, str]:
    return {"filename": name_of(source.uri), "source": path_of(source.uri).encode(errors="replace").decode()}


def _link(source: Path, target: Path) -> None:
    """Stored files are never edited, so two folders can share them, and either can be deleted."""
    try:
        target.mkdir(parents=True, exist_ok=True)
        for file in filter(Path.is_file, source.iterdir()):
            (target / file.name).unlink(missing_ok=True)
            try:
                (target / file.name).hardlink_to(file)
            except OSError:
                shutil.copyfile(file, target / file.name)
    except OSError as error:
        raise StorageError(f"Cannot store the table in {target}: {error}. Check the free disk space.") from error
