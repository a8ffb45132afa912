"""What a model is told about the linked tables: names, keys and the cells that the question names. Never a row."""

from collections.abc import Sequence

from sqlglot import exp

from datamind.knowledge.background import Note
from datamind.knowledge.background.terms import places_of
from datamind.knowledge.sql.asking.cells import table_node
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.model import Column, Table

MAX_COLUMNS = 20
MAX_VALUES = 6


def view_of(links: Links, notes: Sequence[Note], *, may_show_private: bool) -> dict[str, object]:
    values = []
    for cell in links.cells:
        typed = links.question[links.words[cell.places[0]].start : links.words[cell.places[-1]].end]
        value = cell.value if may_show_private or not cell.column.private else typed
        values.append(exp.column(cell.column.name, table=cell.table.rpartition(".")[2]).eq(value).sql("duckdb"))
    return {
        "tables": [_table(table, links) for table in links.tables],
        "joins": [f"{_name(key.many, key.many_column)} = {_name(key.one, key.one_column)}" for key in links.keys],
        "values": list(dict.fromkeys(values))[:MAX_VALUES],
        # The meanings of the others are in the question already.
        "notes": [note.text for note in notes if places_of([note.term], links.question)],
        "question": links.question,
        "draft": "",
        "problem": "",
    }


def _table(table: Table, links: Links) -> str:
    used = {each.column for each in links.mentions} | {cell.column.name for cell in links.cells}
    used |= {name for key in links.keys for name in (key.many_column, key.one_column)}
    kept = sorted(table.columns, key=lambda column: column.name not in used)[:MAX_COLUMNS]
    return f"{table_node(table).sql('duckdb')}({', '.join(_column(each) for each in table.columns if each in kept)})"


def _column(column: Column) -> str:
    """A type is told only where a name does not give it away."""
    kind = "DATE" if column.is_date else "BOOLEAN" if column.type == "boolean" else ""
    return f"{exp.column(column.name).sql('duckdb')} {kind}".strip()


def _name(table: str, column: str) -> str:
    return exp.column(column, table=table.rpartition(".")[2]).sql("duckdb")
