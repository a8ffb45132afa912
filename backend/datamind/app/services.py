"""What routes work with, and how an id in a path becomes a row."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query
from sqlalchemy import Select
from starlette.requests import HTTPConnection

from datamind.app.auth.gate import Gate
from datamind.app.auth.tokens import Tokens
from datamind.app.chats import Chats
from datamind.app.events import Feed
from datamind.datasets.store import dataset_folder
from datamind.db import Database, tables
from datamind.db.job_tables import Job
from datamind.errors import NotFound, WrongState
from datamind.jobs.workshop import Workshop
from datamind.knowledge.workspace import Workspace
from datamind.sandbox import Protection
from datamind.tools.context import Caller, approve_all
from datamind.tools.tool import Result
from datamind.tools.toolbox import Toolbox

MAX_PAGE = 1000
MAX_INTEGER = 2**53

Owned = TypeVar("Owned", tables.ResearchQuestion, tables.AnalysisRun, tables.Insight, tables.ReportRecord, Job)
Item = TypeVar("Item")
Listing = TypeVar("Listing", bound=Select[*tuple[Any, ...]])


@dataclass(frozen=True)
class Services:
    workshop: Workshop
    feed: Feed
    gate: Gate
    tokens: Tokens
    toolbox: Toolbox
    chats: Chats
    # Filled when they are first asked for, since trying them takes seconds.
    protections: list[Protection] = field(default_factory=list)

    @property
    def db(self) -> Database:
        return self.workshop.db

    @property
    def workspace(self) -> Workspace:
        return self.workshop.workspace

    async def on_request(self, tool: str, /, **arguments: str) -> Result:
        """A call that a route of its own stands for. The request is the user's approval."""
        return (await self.toolbox.call(tool, arguments, Caller(approve_all))).result

    def folder_of(self, dataset: tables.Dataset) -> Path:
        assert dataset.sha256, "only a dataset that was read has files"
        return dataset_folder(self.db, dataset.sha256)

    async def owned(self, table: type[Owned], dataset: tables.Dataset, row_id: str) -> Owned:
        async with self.db.read() as session:
            row = await session.get(table, row_id)
        if row is None or row.dataset_id != dataset.id:
            kind = table.__tablename__.rpartition("_")[2]
            raise NotFound(f"This dataset has no {kind} with the id {row_id!r}.")
        return row


@dataclass(frozen=True)
class Page:
    limit: int
    offset: int

    def of(self, query: Listing) -> Listing:
        return query.limit(self.limit).offset(self.offset)

    def cut(self, items: list[Item]) -> list[Item]:
        return items[self.offset : self.offset + self.limit]


# Each of these is async, because FastAPI would send a plain function to a thread.
async def _services(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


async def _page(
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 100, offset: Annotated[int, Query(ge=0, le=MAX_INTEGER)] = 0
) -> Page:
    return Page(limit, offset)


Served = Annotated[Services, Depends(_services)]
Paged = Annotated[Page, Depends(_page)]


async def _dataset(dataset_id: str, services: Served) -> tables.Dataset:
    async with services.db.read() as session:
        row = await session.get(tables.Dataset, dataset_id)
        if row and row.same_as:
            row = await session.get(tables.Dataset, row.same_as)
    if row is None:
        raise NotFound(f"There is no dataset with the id {dataset_id!r}.")
    return row


AnyDataset = Annotated[tables.Dataset, Depends(_dataset)]


async def _ready(dataset: AnyDataset) -> tables.Dataset:
    if dataset.status == "processing":
        raise WrongState(f"{dataset.filename} is still being read. Wait until its status is ready.")
    if dataset.status == "failed":
        raise WrongState(f"{dataset.filename} has no table. {dataset.error}")
    return dataset


ReadyDataset = Annotated[tables.Dataset, Depends(_ready)]
