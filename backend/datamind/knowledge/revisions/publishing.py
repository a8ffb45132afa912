"""Move the head: to a new revision of a folder, or back to an old one. And free what no revision needs."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from filelock import AsyncFileLock
from sqlalchemy import select

from datamind.datasets.removal import discard_files
from datamind.db import Database, tables
from datamind.db.base import new_id
from datamind.db.revision_tables import RevisionRecord
from datamind.errors import InvalidSetting, NotFound, UnreadableData, WrongState
from datamind.knowledge.revisions import history, operations
from datamind.knowledge.revisions.building import build
from datamind.knowledge.revisions.installing import installing
from datamind.knowledge.revisions.shapes import GraphSource, Manifest, Revision, Surface
from datamind.knowledge.revisions.shelf import Shelf, checkouts_folder, open_shelf, remove_all_but
from datamind.knowledge.revisions.sources import Folder, differences
from datamind.methods.words import first_few
from datamind.vectors import Embedding


@dataclass(frozen=True)
class Request:
    folder: Folder
    surfaces: Collection[Surface]
    graph_sources: Sequence[GraphSource]
    # The head that the caller last saw.
    base: str | None
    # Empty if there is none.
    operation_id: str


@dataclass(frozen=True)
class Publication:
    """`before` and `after` are the folder's part of the two manifests."""

    revision: str
    changed: bool
    before: Manifest
    after: Manifest
    failed: dict[str, str]
    notes: list[str]


async def publish(db: Database, embedding: Embedding, request: Request) -> Publication:
    folder, graph = request.folder, _checked_graph(request)
    prepared = await operations.prepared(db, request.operation_id, folder.uri)
    if prepared is not None and (changes := differences(prepared, folder.versions)):
        raise WrongState(
            f"Nothing was published, because the folder has changed since it was prepared: {first_few(changes, 10)}. "
            "Call datamind_workspace_prepare again, read what changed, and then publish."
        )
    async with _alone(db) as shelf:
        head = await history.head(db)
        history.check_head(head.id if head else None, request.base)
        whole = head.manifest if head else {}
        before = {uri: source for uri, source in whole.items() if folder.covers(uri)}
        built = await build(shelf, folder, whole, request.surfaces, graph)
        if not before and not built.manifest:
            problems = " ".join(list(built.failed.values())[:3])
            raise UnreadableData(f"{folder.uri} has no document or table that can be read. {problems}".strip())
        await shelf.embed(embedding)
        revision = head.id if head and built.manifest == before else new_id()[:12]
        async with installing(db, shelf) as live:
            if revision != request.base:
                after = {uri: source for uri, source in whole.items() if uri not in before} | built.manifest
                sources = [after[uri].model_dump() for uri in sorted(after)]
                live.session.add(RevisionRecord(id=revision, parent=request.base, folder=folder.uri, sources=sources))
            await history.swap_head(live.session, request.base, revision)
            await live.install(before, built.manifest, restated=graph)
            await operations.move_on(live.session, request.operation_id, folder.uri, revision)
    changed = revision != request.base or live.changed
    return Publication(revision, changed, before, built.manifest, built.failed, [*live.notes, *built.notes])


async def roll_back(db: Database, revision_id: str) -> tuple[bool, list[str]]:
    """Whether anything changed, and what to know about it."""
    async with _alone(db) as shelf:
        target = await history.revision(db, revision_id)
        head = await history.head(db) or target
        # A source that both have keeps whatever was written to it directly.
        same = set(head.sources) & set(target.sources)
        old, new = ({each.uri: each for each in side.sources if each not in same} for side in (head, target))
        async with installing(db, shelf) as live:
            await history.swap_head(live.session, head.id, target.id)
            await live.install(old, new)
    return head.id != target.id, live.notes


async def prune(db: Database, keep: int) -> list[str]:
    """Remove all but the newest few, the head and those that are being read. Returns their ids."""
    async with _alone(db) as shelf:
        async with db.write() as session:
            rows, pinned = list(await session.scalars(history.NEWEST_FIRST)), await operations.pinned(session)
            gone = [row for row in rows[keep:] if not row.is_head and row.id not in pinned]
            for row in gone:
                await session.delete(row)
        kept = [Revision.model_validate(row) for row in rows if row not in gone]
        await remove_all_but(checkouts_folder(db), {each.id for each in kept})
        async with shelf.db.read() as stored:
            versions = list(await stored.scalars(select(tables.Dataset.sha256)))
        # A publish that was killed in its transaction had linked its tables' files into the live folder.
        await discard_files(db, versions)
        await shelf.free_all_but({source for each in kept for source in each.sources})
    return [row.id for row in gone]


@asynccontextmanager
async def _alone(db: Database) -> AsyncIterator[Shelf]:
    """Nothing else writes to the shelf meanwhile, so a prune cannot free what a publish is about to use."""
    async with AsyncFileLock(db.folder / "revisions.lock"), open_shelf(db) as shelf:
        yield shelf


def _checked_graph(request: Request) -> dict[str, GraphSource]:
    if request.graph_sources and "graph" not in request.surfaces:
        raise InvalidSetting('graph_sources are given, so add "graph" to surfaces, or leave them out.')
    files, graph = request.folder.files, dict[str, GraphSource]()
    for each in request.graph_sources:
        if each.uri in graph:
            raise InvalidSetting(f"graph_sources has {each.uri} twice. Give all its triples in one entry.")
        if each.uri not in files:
            problem = request.folder.failed.get(each.uri, "Use a uri that datamind_workspace_prepare gives.")
            raise NotFound(f"graph_sources names {each.uri}, which is not a source in that folder. {problem}")
        if each.version != files[each.uri].version:
            raise WrongState(
                f"Nothing was published, because {each.uri} has changed since you read it. Call "
                "datamind_workspace_prepare again, read it again, and give its triples with the new version."
            )
        graph[each.uri] = each
    return graph
