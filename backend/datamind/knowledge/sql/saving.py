"""A query's whole result becomes a dataset."""

import hashlib
import json
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import islice

import polars as pl

from datamind.datasets.staging import staging_folder, write_in_thread
from datamind.errors import QueryFailed
from datamind.knowledge.sql.importing import Incoming, import_table
from datamind.knowledge.sql.model import IfExists, Imported
from datamind.knowledge.sql.names import legal_name
from datamind.knowledge.sql.surface import Sql
from datamind.knowledge.sql.values import Row, to_json

MAX_SAVED_ROWS = 1_000_000
_BATCH_ROWS = 20_000


async def save_query(sql: Sql, text: str, database: str | None, table: str, if_exists: IfExists) -> Imported:
    name, query = legal_name(table), await sql.check(text, database)
    frame = await sql.stream(query, database, lambda columns, rows: _collect(columns, rows, sql.settings.memory_mb))
    with staging_folder(sql.db.folder / "datasets") as staging:
        path = staging / f"{name}.parquet"
        await write_in_thread(lambda: frame.write_parquet(path))
        origin = f"{database}: {query.sql}" if database else query.sql
        incoming = Incoming(path, path.name, origin, await write_in_thread(lambda: _digest(frame)))
        return await import_table(sql.db, incoming, name, if_exists)


def _collect(columns: list[str], rows: Iterator[Row], memory_mb: int) -> pl.DataFrame:
    frames: list[pl.DataFrame] = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        frames.append(pl.DataFrame(dict(zip(columns, map(_series, zip(*batch, strict=True)), strict=True))))
        if sum(map(len, frames)) > MAX_SAVED_ROWS or sum(each.estimated_size("mb") for each in frames) > memory_mb:
            raise QueryFailed(
                f"A saved result can have {MAX_SAVED_ROWS:,} rows and {memory_mb:,} MB, and this has more. "
                "Filter or group it, or save it in parts with if_exists set to append."
            )
    if not frames:
        raise QueryFailed("The query gave no rows, so there is nothing to save. Check its conditions.")
    return pl.concat(frames, how="vertical_relaxed")


def _series(values: Row) -> pl.Series:
    """Values of several kinds, which SQLite allows in one column, are all kept as text."""
    cells = [_storable(value) for value in values]
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {int, float}:
        return pl.Series(cells, dtype=pl.Float64)
    if len(kinds) > 1:
        return pl.Series([None if cell is None else str(cell) for cell in cells])
    return pl.Series(cells)


def _storable(value: object) -> object:
    match value:
        case None | str() | float() | bool() | timedelta():
            return value
        case int():
            return value if abs(value) < 2**63 else str(value)
        case Decimal():
            return _storable(int(value)) if value.as_tuple().exponent == 0 else float(value)
        case datetime() if value.tzinfo:
            return value.astimezone(UTC)
        case date() | time():
            return value
    plain = to_json(value)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _digest(frame: pl.DataFrame) -> str:
    """The same for the same rows in any order, since a query without ORDER BY promises none."""
    rows = frame.rename({name: str(at) for at, name in enumerate(frame.columns)}).hash_rows().sort()
    return hashlib.sha256(repr(frame.columns).encode() + rows.to_numpy().tobytes()).hexdigest()
