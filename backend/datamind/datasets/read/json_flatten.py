"""Flattens JSON records into batches of cells."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from datamind.datasets.read import limits
from datamind.datasets.read.remarks import Remarks
from datamind.datasets.read.table import Table, batch_of, cell_text

BATCH_ROWS = 20_000

KeyPath = tuple[str, ...]


def table_of_records(records: Callable[[Remarks], Iterable[Any]]) -> Table:
    """Columns appear as records name them, so the table's `names` and `fractional` grow while it is read."""
    positions: dict[KeyPath, int] = {}
    names: list[str] = []
    fractional: set[int] = set()

    def batches(remarks: Remarks) -> Iterator[pl.DataFrame]:
        waiting = (record if isinstance(record, dict) else _wrapped(record) for record in records(remarks))
        lists: set[int] = set()
        while chunk := list(islice(waiting, BATCH_ROWS)):
            columns = {}
            for path, values, types in _leaves(chunk, ()):
                at = positions.setdefault(path, len(names))
                if at == len(names):
                    limits.check_width(at + 1)
                    names.append(cell_text(".".join(path)) or "")
                fractional.update([at] if float in types else [])
                lists.update([at] if list in types else [])
                columns[str(at)] = _column(values, types, len(path))
            yield pl.DataFrame(columns or {"0": pl.Series(values=[None] * len(chunk), dtype=pl.String)})
        if any(len(path) > 1 for path in positions):
            remarks.note("Nested objects became columns named parent.child.")
        for at in sorted(lists):
            remarks.note("lists are kept as JSON text.", names[at])

    return Table(batches, names, fractional=fractional)


def table_of_lists(records: list[list[Any]]) -> Table:
    """Rows without keys, where the header is found as in a CSV file."""
    batch = batch_of([[_text(value, 2) for value in record] for record in records], 1)
    fractional = {at for record in records for at, value in enumerate(record) if isinstance(value, float)}
    return Table(lambda _: iter([batch]), fractional=fractional)


def _leaves(records: list[dict[str, Any]], parent: KeyPath) -> Iterator[tuple[KeyPath, list[Any], set[type]]]:
    """For each key that holds something other than objects: its path, its value in each record, and their types."""
    if len(parent) >= limits.MAX_JSON_DEPTH:
        raise limits.too_deep()
    # The fullest record sets the order, so that a key which the first one lacks keeps its place.
    fullest = max(records, key=len)
    keys = dict.fromkeys(chain(fullest, *records))
    limits.check_width(len(keys))
    for key in keys:
        values = [record.get(key) for record in records]
        types = set(map(type, values)) - {type(None)}
        if dict not in types:
            yield (*parent, key), values, types
            continue
        if len(types) > 1:
            yield (*parent, key), [None if isinstance(value, dict) else value for value in values], types - {dict}
        yield from _leaves([value if isinstance(value, dict) else {} for value in values], (*parent, key))


def _column(values: list[Any], types: set[type], depth: int) -> pl.Series:
    if types == {float}:
        return pl.Series(values=values, dtype=pl.Float64).cast(pl.String)
    return pl.Series(values=[_text(value, depth) or None for value in values], dtype=pl.String)


def _wrapped(value: Any) -> dict[str, Any]:
    return {} if value is None else {"value": value}


def _text(value: Any, depth: int) -> str | None:
    if not isinstance(value, (list, dict)):
        return cell_text(value)
    level = [value]
    while level:
        depth += 1
        if depth > limits.MAX_JSON_DEPTH:
            raise limits.too_deep()
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        level = [child for child in children if isinstance(child, (list, dict))]
    return cell_text(json.dumps(value, ensure_ascii=False))
