"""Tools that make tables, from files and from queries."""

from typing import Annotated

from pydantic import Field

from datamind.errors import DataMindError, StorageError, UnreadableData, WrongState
from datamind.knowledge.sql.model import TABLE_SUFFIXES, IfExists, Imported
from datamind.methods.words import count
from datamind.tools.catalog.sql import Database, Statement
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Words, tool

Existing = Annotated[IfExists, Field(description="What to do if a table of that name holds other rows.")]


class ImportFile(Arguments):
    path: Words = Field(description="The file's path, or an upload's name.")
    table: str | None = Field(default=None, max_length=200, description="Its name in SQL; by default the file's.")
    if_exists: Existing = "fail"


class ImportFolder(Arguments):
    path: Words = Field(description="The folder.")
    if_exists: Existing = "fail"


class Save(Arguments):
    sql: Statement
    table: Words = Field(description="The new table's name.")
    database: Database = None
    if_exists: Existing = "fail"


class TableChange(Imported, Change):
    pass


class FolderChange(Change):
    tables: list[Imported]
    failed: dict[str, str] = Field(description="Why a file was not imported, by its path in the folder.")
    skipped: list[str] = Field(description="Files whose names are not those of tables.")


def _change(imported: Imported) -> TableChange:
    name, rows = imported.table, count(imported.row_count, "row")
    summary = {
        "created": f"Made the table {name}, with {rows}.",
        "appended": f"Added to the table {name}, which now has {rows}.",
        "replaced": f"Replaced the table {name}, which now has {rows}.",
        "unchanged": f"The table {name} holds these rows already.",
    }[imported.action]
    if imported.earlier_kept_as:
        summary += f" The earlier table keeps its findings as {imported.earlier_kept_as}."
    summary = " ".join([summary, *imported.warnings[:3]])
    return TableChange(**dict(imported), changed=imported.action != "unchanged", summary=summary)


@tool("write")
async def db_import_csv(context: Context, arguments: ImportFile) -> TableChange:
    """Import one data file (CSV, Excel, JSON or Parquet) as a table."""
    from datamind.knowledge.sql.importing import Incoming, import_table

    file = await context.paths.locate(arguments.path)
    incoming = Incoming(file.path, file.name)
    return _change(await import_table(context.workspace.db, incoming, arguments.table, arguments.if_exists))


@tool("write")
async def db_import_path(context: Context, arguments: ImportFolder) -> FolderChange:
    """Import every data file in a folder, each as a table."""
    from datamind.knowledge.sql.importing import Incoming, import_table
    from datamind.knowledge.sql.names import name_for, numbered

    given = await context.paths.locate(arguments.path)
    is_folder = given.path.is_dir()
    tables: dict[str, Imported] = {}
    failed, skipped = {}, []
    namesakes: dict[str, Incoming] = {}
    db, if_exists = context.workspace.db, arguments.if_exists
    for file in context.paths.files_under(given.path):
        shown, filename = (str(file.relative_to(given.path)), file.name) if is_folder else (given.name, given.name)
        if is_folder and not filename.lower().endswith(TABLE_SUFFIXES):
            skipped.append(shown)
            continue
        try:
            incoming = Incoming(context.paths.check(file), filename)
            if if_exists == "replace" and name_for(filename) in tables:
                namesakes[shown] = incoming
                continue
            imported = await import_table(db, incoming, None, if_exists)
            if imported.action != "unchanged" or imported.table not in tables:
                tables[imported.table] = imported
        except StorageError:
            # It says nothing about this file, and the others would meet it too.
            raise
        except DataMindError as error:
            failed[shown] = str(error)
            if isinstance(error, WrongState):
                namesakes[shown] = incoming
    # Last, when it is known which tables the other files are, so that a second import picks the same names.
    for shown, incoming in namesakes.items():
        if (wanted := name_for(incoming.filename)) in tables:
            name = numbered(wanted, tables)
            try:
                tables[name] = await import_table(db, incoming, name, "fail")
                failed.pop(shown, None)
            except WrongState:
                failed[shown] = f"Another file here is {wanted}, and {name} has other rows. Import this file by itself."
            except StorageError:
                raise
            except DataMindError as error:
                failed[shown] = str(error)
    if not tables and not failed:
        raise UnreadableData(f"There is no CSV, Excel, JSON or Parquet file in {arguments.path}.")
    changed = [name for name, each in tables.items() if each.action != "unchanged"]
    summary = f"Imported {count(len(changed), 'table')}" + (f": {', '.join(changed[:20])}." if changed else ".")
    if same := len(tables) - len(changed):
        summary += f" {count(same, 'table')} had these rows already."
    if failed:
        summary += f" {count(len(failed), 'file')} failed: {', '.join(list(failed)[:20])}."
    return FolderChange(
        changed=bool(changed), summary=summary, tables=list(tables.values()), failed=failed, skipped=skipped
    )


@tool("write")
async def db_save_query(context: Context, arguments: Save) -> TableChange:
    """Keep the whole result of a SQL query as a new table, which can then be analysed."""
    from datamind.knowledge.sql.saving import save_query

    sql = context.workspace.sql
    return _change(await save_query(sql, arguments.sql, arguments.database, arguments.table, arguments.if_exists))


TOOLS = (db_import_csv, db_import_path, db_save_query)
