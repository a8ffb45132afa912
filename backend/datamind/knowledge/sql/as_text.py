"""Rows and tables as short text that explains itself."""

import json

from pydantic import JsonValue

from datamind.knowledge.sql.model import Column, Rows, Table
from datamind.methods.words import count, is_year, shorten

MAX_ROWS = 12
MAX_COLUMNS = 40
MAX_CHARACTERS = 900
_CODES = {"id", "no", "number", "code", "zip", "key", "year", "yr", "phone"}


def rows_as_text(result: Rows) -> str:
    """One row has a name before each value. Several have the names once, above them."""
    rows = [list(map(_cell, row, result.columns)) for row in result.rows[:MAX_ROWS]]
    if len(rows) > 1:
        header = [_listed(result.columns, "column", " | ")]
        lines = [" | ".join(row[:MAX_COLUMNS]) for row in rows]
    else:
        header = []
        lines = [_listed(list(map("{}: {}".format, result.columns, row)), "column") for row in rows]
    while len(lines) > 1 and sum(map(len, header + lines)) > MAX_CHARACTERS:
        lines.pop()
    if result.truncated or len(lines) < len(result.rows):
        lines.append(
            f"(The first {len(lines)} of {'more than ' if result.truncated else ''}{len(result.rows):,} rows.)"
        )
    return "\n".join(header + lines)


def table_as_text(table: Table, *, in_detail: bool) -> str:
    size = "" if table.row_count is None else f"{count(table.row_count, 'row')} and "
    columns = [_column(column) if in_detail else column.name for column in table.columns]
    return f"The table {table.name} has {size}{count(len(columns), 'column')}: {_listed(columns, 'column')}."


def source_of(tables: list[str], database: str | None) -> str:
    return (", ".join(tables) or "SQL") + (f" in {database}" if database else "")


def _listed(items: list[str], thing: str, between: str = ", ") -> str:
    more = f" and {count(len(items) - MAX_COLUMNS, f'more {thing}')}" if len(items) > MAX_COLUMNS else ""
    return between.join(items[:MAX_COLUMNS]) + more


def _column(column: Column) -> str:
    labels = ", ".join(shorten(label, 30) for label in column.labels[:5]) + (", …" if len(column.labels) > 5 else "")
    return f"{column.name} ({column.type}{f': {labels}' if labels else ''})"


def _cell(value: JsonValue, column: str) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return shorten(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), 120)
    if abs(value) >= 1e16:
        return f"{value:.6g}"
    if value == int(value):
        is_code = is_year(column) or column.lower().replace(" ", "_").rpartition("_")[2] in _CODES
        return str(int(value)) if is_code else f"{int(value):,}"
    return f"{value:.4g}" if abs(value) < 1 else f"{value:,.{2 if abs(value) >= 100 else 4}f}".rstrip("0").rstrip(".")
