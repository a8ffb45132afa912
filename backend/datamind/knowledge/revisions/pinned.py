"""A revision as a workspace. It is checked out into a database of its own, which the usual surfaces then read."""

import asyncio
import socket
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cached_property

from datamind.db import open_database
from datamind.errors import WrongState
from datamind.knowledge.graph import Graph
from datamind.knowledge.kb import KnowledgeBase
from datamind.knowledge.memory import Memory
from datamind.knowledge.revisions import history, operations
from datamind.knowledge.revisions.installing import installing
from datamind.knowledge.revisions.shapes import Revision
from datamind.knowledge.revisions.shelf import checkouts_folder, open_shelf
from datamind.knowledge.skills import Skills
from datamind.knowledge.sql import Sql
from datamind.knowledge.sql.engines.external import External
from datamind.knowledge.workspace import Workspace


class _DatasetsOnly(Sql):
    async def _external(self, name: str) -> External:
        raise WrongState("A connected database is in no revision. Leave out operation_id to read it as it is now.")


@dataclass(kw_only=True)
class Pinned(Workspace):
    live: Workspace
    revision: Revision

    @cached_property
    def kb(self) -> KnowledgeBase:
        return KnowledgeBase(self.db, self.embedding, self.stack, in_memory=True)

    @cached_property
    def sql(self) -> Sql:
        return _DatasetsOnly(self.db, self.settings.sql, self.settings.data.home)

    @cached_property
    def graph(self) -> Graph:
        # One reader's question must not change what another sees.
        return Graph(self.db, with_findings=False)

    @cached_property
    def memory(self) -> Memory:
        return self.live.memory

    @cached_property
    def skills(self) -> Skills:
        return self.live.skills


@dataclass
class Checkouts:
    """Those that this process has open. On disk they are shared by all processes."""

    live: Workspace
    _open: dict[str, Pinned] = field(default_factory=dict)
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    def __post_init__(self) -> None:
        self.live.stack.push_async_callback(self._close_all_but, set())

    async def of(self, revision_id: str) -> Pinned:
        if found := self._open.get(revision_id):
            return found
        async with self._turn:
            if revision_id not in self._open:
                async with self.live.db.read() as session:
                    await self._close_all_but(await operations.pinned(session))
                self._open[revision_id] = await self._check_out(await history.revision(self.live.db, revision_id))
            return self._open[revision_id]

    async def _check_out(self, revision: Revision) -> Pinned:
        live = self.live
        # A checkout is always SQLite, which the computers that share a folder cannot share.
        computer = socket.gethostname() if live.db.location.database_url else ""
        async with AsyncExitStack() as stack:
            db = await stack.enter_async_context(open_database(checkouts_folder(live.db) / revision.id / computer))
            async with open_shelf(live.db) as shelf, installing(db, shelf) as checkout:
                await checkout.install(revision.manifest, revision.manifest)
            return Pinned(db, live.settings, live.embedding, stack.pop_all(), live=live, revision=revision)

    async def _close_all_but(self, kept: set[str]) -> None:
        for revision_id in self._open.keys() - kept:
            await self._open.pop(revision_id).stack.aclose()
