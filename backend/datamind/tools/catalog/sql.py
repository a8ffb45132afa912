"""Tools that read tables with SQL."""

import asyncio
from functools import partial
from typing import Annotated

from pydantic import Field, StringConstraints

from datamind.errors import DatabaseUnavailable, DataMindError
from datamind.knowledge.background import Note, background_for
from datamind.knowledge.sql import Rows, Table
from datamind.knowledge.sql.as_text import rows_as_text, source_of, table_as_text
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Evidence, Result, Words, tool

MAX_LISTED = 500

Statement = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50_000), Field(description="One SELECT.")
]
Database = Annotated[str | None, Field(max_length=200, description="A connection's name. Leave it out for datasets.")]


class Describe(Arguments):
    table: Words = Field(description="The table's name.")
    database: Database = None


class Select(Arguments):
    sql: Statement
    database: Database = None


class Ask(Arguments):
    question: Words = Field(description="The question, in plain words.")
    database: Database = None


class Tables(Result):
    tables: list[Table]
    truncated: bool
    unreachable: dict[str, str] = Field(description="Why a connection's tables are missing, by its name.")

    def evidence(self) -> list[Evidence]:
        found = [_about(table, in_detail=False) for table in self.tables]
        return found + [Evidence(source=name, text=problem) for name, problem in self.unreachable.items()]


class Description(Table, Result):
    def evidence(self) -> list[Evidence]:
        return [_about(self, in_detail=True)]


class Found(Rows, Result):
    def evidence(self) -> list[Evidence]:
        if not self.rows or self.rows == [[None] * len(self.columns)]:
            return []
        return [Evidence(source=source_of(self.tables, self.database), text=rows_as_text(self))]


class Answered(Found):
    knowledge: list[Note] = Field(description="The definitions and dictionary lines that the query rests on.")

    def evidence(self) -> list[Evidence]:
        found = super().evidence()
        used = (note for note in self.knowledge if found and note.kind == "definition")
        return [*found, *(Evidence(source=note.source, text=note.text) for note in used)]


def _about(table: Table, *, in_detail: bool) -> Evidence:
    return Evidence(source=source_of([table.name], table.database), text=table_as_text(table, in_detail=in_detail))


@tool("read")
async def db_list_tables(context: Context, arguments: Arguments) -> Tables:
    """List the tables that SQL can query, with their columns."""
    sql, unreachable = context.workspace.sql, {}

    async def tables_in(database: str) -> list[Table]:
        try:
            return await sql.tables(database)
        except DatabaseUnavailable:
            # That is DataMind's own database, and not the connected one.
            raise
        except DataMindError as error:
            unreachable[database] = str(error)
            return []

    groups = await asyncio.gather(sql.tables(), *(tables_in(each.name) for each in await sql.connections()))
    tables = [table for group in groups for table in group]
    return Tables(tables=tables[:MAX_LISTED], truncated=len(tables) > MAX_LISTED, unreachable=unreachable)


@tool("read")
async def db_describe_table(context: Context, arguments: Describe) -> Description:
    """Give one table's columns, with their types and commonest labels."""
    return Description(**dict(await context.workspace.sql.table(arguments.table, arguments.database)))


@tool("read")
async def db_query_sql(context: Context, arguments: Select) -> Found:
    """Run one read-only SQL query that is already written."""
    return Found(**dict(await context.workspace.sql.query(arguments.sql, arguments.database)))


@tool("read")
async def db_query_nl(context: Context, arguments: Ask) -> Answered:
    """Answer a question from the tables: look up, count, total, average or rank rows, across tables too."""
    from datamind.analysis.linking.superlatives import with_measures
    from datamind.knowledge.sql.asking import Asker

    workspace = context.workspace
    background = partial(background_for, workspace, session=context.caller.conversation)
    asker = Asker(workspace.sql, background, may_show_private=workspace.settings.data.sample_rows > 0)
    columns = [column.name for table in await workspace.sql.tables(arguments.database) for column in table.columns]
    reading = await asker.read(with_measures(arguments.question, columns), arguments.database)
    async with context.model(without="write the SQL yourself for db_query_sql") as llm:
        rows = await asker.answer(reading, llm, context.record)
    return Answered(**dict(rows), knowledge=reading.notes)


class Disconnect(Arguments):
    database: Words = Field(description="The connection's name.")


@tool("destroy")
async def db_disconnect(context: Context, arguments: Disconnect) -> Change:
    """Forget the connection to an external database. The database itself is not touched."""
    await context.workspace.sql.disconnect(arguments.database)
    return Change(changed=True, summary=f"Forgot the connection {arguments.database}.")


TOOLS = (db_disconnect, db_list_tables, db_describe_table, db_query_sql, db_query_nl)
