"""Flattens JSON records into batches of cells."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import polars as pl

from datamind.datasets.read import limits
from datamind.datasets.read.remarks import Remarks
from datamind.datasets.read.table import Table, batch_of, cell_text

BATCH_ROWS = 20_000

KeyPath = tuple[str, ...]


@dataclass
class Columns:
    """The columns that the records have named so far."""

    positions: dict[KeyPath, int] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)
    parents: set[KeyPath] = field(default_factory=set)
    fractional: set[int] = field(default_factory=set)
    lists: set[int] = field(default_factory=set)

    def place(self, record: dict[str, Any], parent: KeyPath, row: list[str | None]) -> None:
        if len(parent) >= limits.MAX_JSON_DEPTH:
            raise limits.too_deep()
        for key, value in record.items():
            path = (*parent, key)
            if isinstance(value, dict):
                self.place(value, path, row)
            elif value is not None or path not in self.parents:
                at = self.positions.setdefault(path, len(self.names))
                if at == len(self.names):
                    limits.check_width(at + 1)
                    self.names.append(cell_text(".".join(path)) or "")
                if at >= len(row):
                    row.extend([None] * (at + 1 - len(row)))
                row[at] = _text(value, len(path))
                if isinstance(value, float):
                    self.fractional.add(at)
                elif isinstance(value, list):
                    self.lists.add(at)

    def find_parents(self, record: dict[str, Any], parent: KeyPath = ()) -> None:
        """Known in advance, an object that is null in the first record does not become an empty column."""
        for key, value in record.items():
            if isinstance(value, dict) and len(parent) < limits.MAX_JSON_DEPTH:
                self.parents.add((*parent, key))
                self.find_parents(value, (*parent, key))


def table_of_records(records: Callable[[Remarks], Iterable[Any]]) -> Table:
    columns = Columns()

    def batches(remarks: Remarks) -> Iterator[pl.DataFrame]:
        waiting = (record if isinstance(record, dict) else _wrapped(record) for record in records(remarks))
        while chunk := list(islice(waiting, BATCH_ROWS)):
            for record in chunk:
                columns.find_parents(record)
            rows: list[list[str | None]] = [[None] * len(columns.names) for _ in chunk]
            for record, row in zip(chunk, rows, strict=True):
                columns.place(record, (), row)
            yield batch_of(rows, 1)
        if columns.parents:
            remarks.note("Nested objects became columns named parent.child.")
        for at in sorted(columns.lists):
            remarks.note("lists are kept as JSON text.", columns.names[at])

    return Table(batches, columns.names, fractional=columns.fractional)


def table_of_lists(records: list[list[Any]]) -> Table:
    """Rows without keys, where the header is found as in a CSV file."""
    batch = batch_of([[_text(value, 2) for value in record] for record in records], 1)
    fractional = {at for record in records for at, value in enumerate(record) if isinstance(value, float)}
    return Table(lambda _: iter([batch]), fractional=fractional)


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
