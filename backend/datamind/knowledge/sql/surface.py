"""The SQL surface. The parser and the engines are imported when a query first needs them."""

import asyncio
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import delete, make_url, select

from datamind.config import SqlSettings
from datamind.db import Database, knowledge_tables, tables
from datamind.errors import InvalidSetting, NotFound, Refused
from datamind.knowledge.sql.engines.engine import Engine, Kept, run
from datamind.knowledge.sql.engines.external import External
from datamind.knowledge.sql.model import Connection, Dialect, Rows, Table
from datamind.knowledge.sql.names import folded, name_for, name_new_datasets, nearest
from datamind.knowledge.sql.urls import parse_url, without_password
from datamind.knowledge.sql.values import Row, first_rows

if TYPE_CHECKING:
    from datamind.knowledge.sql.guard import Query

_SAVED, _NAMED = knowledge_tables.Connection, knowledge_tables.TableName


@dataclass(frozen=True)
class Sql:
    """`database` is a connection's name everywhere, and None stands for the datasets."""

    db: Database
    settings: SqlSettings
    data_folder: Path

    async def tables(self, database: str | None = None) -> list[Table]:
        if database:
            return await asyncio.to_thread((await self._external(database)).tables)
        from datamind.knowledge.sql.catalog import dataset_tables

        return await dataset_tables(self.db)

    async def table(self, name: str, database: str | None = None) -> Table:
        known = await self.tables(database)
        alike = [table for table in known if folded(table.name) == folded(name)]
        if not alike and not database:
            dataset_id = await self.dataset_id(name)
            alike = [table for table in known if table.dataset_id == dataset_id]
        if not alike:
            raise _no_table(name, [table.name for table in known])
        return min(alike, key=lambda table: table.name != name)

    async def dataset_id(self, name: str) -> str:
        """By table name, id or file name. Of several files of one name, it is the newest."""
        await name_new_datasets(self.db)
        named = select(_NAMED.name, tables.Dataset.id, tables.Dataset.filename).join(tables.Dataset)
        async with self.db.read() as session:
            rows = (await session.execute(named.order_by(tables.Dataset.created_at))).all()
        by_table: dict[str, str] = {table: dataset_id for table, dataset_id, _ in rows}
        known = {folded(key): dataset_id for _, dataset_id, filename in rows for key in (filename, dataset_id)}
        if found := (known | by_table).get(folded(name)) or by_table.get(name_for(name)):
            return found
        raise _no_table(name, list(by_table))

    async def dialect(self, database: str | None) -> Dialect:
        return (await self._external(database)).dialect if database else "duckdb"

    async def check(self, sql: str, database: str | None = None) -> "Query":
        """Raises Refused for anything but one query that only reads."""
        return await asyncio.to_thread(_read_only, sql, await self.dialect(database))

    async def query(self, sql: str, database: str | None = None, max_rows: int | None = None) -> Rows:
        most = max_rows or self.settings.max_rows
        query = await self.check(sql, database)
        columns, (rows, more) = await self.stream(query, database, lambda names, rows: (names, first_rows(rows, most)))
        return Rows(sql=sql, database=database or None, tables=query.tables, columns=columns, rows=rows, truncated=more)

    async def stream(
        self, query: "Query", database: str | None, keep: Callable[[list[str], Iterator[Row]], Kept]
    ) -> Kept:
        """`keep` runs in a thread, within the time limit, and reads as many rows as it wants."""
        engine = await self._external(database) if database else await self._duck(query)
        return await run(engine, query.sql, keep, self.settings.timeout_seconds)

    async def connections(self) -> list[Connection]:
        async with self.db.read() as session:
            saved = await session.scalars(select(_SAVED).order_by(_SAVED.name))
            return [Connection(name=each.name, url=without_password(make_url(each.url))) for each in saved]

    async def connect(self, name: str, address: str, password: str | None = None) -> list[Table]:
        """Keep a connection if it works, in place of any of that name. Only the user may: no tool calls this."""
        if not re.fullmatch(r"[\w-]{1,63}", name := folded(name)):
            raise InvalidSetting("A connection's name comes first, and has only letters, digits, _ and -.")
        url = parse_url(address, password)
        if url.drivername == "sqlite" and Path(url.database or "").is_relative_to(self.data_folder.resolve()):
            raise Refused("That file is in DataMind's own data folder, which no tool may read.")
        found = await asyncio.to_thread(External(name, url, self.settings.timeout_seconds).tables)
        async with self.db.write() as session:
            await session.execute(delete(_SAVED).filter_by(name=name))
            session.add(_SAVED(name=name, url=url.render_as_string(hide_password=False)))
        return found

    async def disconnect(self, name: str) -> None:
        known = await self._external(name)
        async with self.db.write() as session:
            await session.execute(delete(_SAVED).filter_by(name=known.name))

    async def _external(self, name: str) -> External:
        async with self.db.read() as session:
            saved = dict((await session.execute(select(_SAVED.name, _SAVED.url))).all())
        if (key := folded(name)) in saved:
            return External(key, make_url(saved[key]), self.settings.timeout_seconds)
        others = f"There are: {nearest(key, saved)}." if saved else "`datamind connect NAME URL` adds one."
        called = f"called {name!r}" if re.fullmatch(r"[\w .-]{1,63}", name) else "of that name"
        raise NotFound(f"There is no connection {called}. {others} The datasets need no database name.")

    async def _duck(self, query: "Query") -> Engine:
        known = {table.name: table for table in await self.tables()}
        if any(name.lower().startswith("information_schema.") for name in query.tables):
            return await asyncio.to_thread(_duck, list(known.values()), self.settings)
        # DuckDB ignores the case of ASCII letters only, so a table is known to it as the query spells it.
        spelled = [name.rpartition(".")[2] for name in query.tables]
        if missing := [name for name in spelled if folded(name) not in known]:
            raise _no_table(missing[0], list(known))
        used = [known[folded(name)].model_copy(update={"name": name}) for name in spelled]
        return await asyncio.to_thread(_duck, used, self.settings)


def _read_only(sql: str, dialect: Dialect) -> "Query":
    from datamind.knowledge.sql.guard import read_only

    return read_only(sql, dialect)


def _duck(used: list[Table], settings: SqlSettings) -> Engine:
    from datamind.knowledge.sql.engines.duck import Duck

    return Duck(used, settings)


def _no_table(name: str, names: list[str]) -> NotFound:
    advice = f"The nearest are: {nearest(folded(name), names)}." if names else "db_import_csv adds one."
    return NotFound(f"There is no table called {name[:80]!r}. {advice}")
