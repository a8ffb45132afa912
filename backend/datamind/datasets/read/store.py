"""Writes a table to Parquet with types that hold for every row.

Types are decided on a sample and checked on all rows while they are written. Values that do not fit join the
sample, and the table is written again.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count, takewhile
from pathlib import Path
from threading import Event

import polars as pl
from polars.io.plugins import register_io_source

from datamind.datasets.read.convert import Converter
from datamind.datasets.read.options import Reading, ReadOptions
from datamind.datasets.read.plan import Column, make_plan
from datamind.datasets.read.remarks import Remarks, worded
from datamind.datasets.read.table import CELLS, Table
from datamind.errors import UnreadableData

SAMPLE_ROWS = 4_000
# After this many passes, a column that still has misfits stays text.
MOST_RETRIES = 3
ROW_GROUP_CELLS = 2_500_000


def store(table: Table, target: Path, options: ReadOptions, earlier: Remarks) -> Reading:
    samples: dict[int, pl.Series] = {}
    as_text: set[int] = set()
    for attempt in count():
        remarks = Remarks(dict(earlier.notes), dict(earlier.warnings))
        batches = (batch.select(CELLS) for batch in table.batches(remarks) if batch.height)
        first = next(batches, None)
        if first is None:
            raise UnreadableData("It has no rows of data. Check the export that made it, or give --header-row 0.")
        samples = samples or {int(column.name): _sample(column) for column in first}
        plan = make_plan(table, samples, as_text, options, remarks)
        converters = [Converter(column, options) for column in plan]
        added: dict[int, pl.Series] = {}
        rows = _write(_converted(chain([first], batches), converters, added), target)

        # The user's choice of type stands, but its details, such as the order in a date, get one more try.
        failed = [each for each in converters if each.misfits and not (each.column.forced and attempt)]
        if not failed and not added:
            break
        samples |= added
        for converter in failed:
            at = converter.column.position
            samples[at] = pl.concat([samples[at].cast(pl.String), pl.Series(converter.misfits)])
            as_text |= {at} if attempt >= MOST_RETRIES else set()

    names = _names(plan)
    if not names:
        raise UnreadableData("It holds no values. Check the export that made it.")
    for converter in converters:
        converter.report(remarks)
    return Reading(row_count=rows, columns=names, notes=worded(remarks.notes), warnings=worded(remarks.warnings))


def _names(plan: list[Column]) -> list[str]:
    return [column.name for column in plan if column.name]


def _sample(column: pl.Series) -> pl.Series:
    values = column.drop_nulls()
    return values.gather_every(len(values) // SAMPLE_ROWS + 1).rechunk()


def _converted(
    batches: Iterator[pl.DataFrame], converters: list[Converter], added: dict[int, pl.Series]
) -> Iterator[pl.DataFrame]:
    """Typed batches. Columns that first appear in a later batch are sampled into `added`."""
    known = {converter.column.position for converter in converters}
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        for batch in _read_ahead(batches):
            columns = {int(column.name): column for column in batch}
            added |= {at: _sample(columns[at]) for at in columns.keys() - known - added.keys()}
            absent = pl.Series(dtype=pl.String).clear(batch.height)
            texts = [columns.get(converter.column.position, absent) for converter in converters]
            typed = zip(converters, pool.map(Converter.convert, converters, texts), strict=True)
            yield pl.DataFrame({each.column.name: values for each, values in typed if each.column.name})


def _read_ahead(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Decoding takes one core, so the next batch is read while this one is converted."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield batch


def _write(batches: Iterator[pl.DataFrame], target: Path) -> int:
    first = next(batches)
    if not first.width:
        return sum(batch.height for batch in batches)
    rows = 0
    failure: Exception | None = None
    stop = Event()

    def source(*_: object) -> Iterator[pl.DataFrame]:
        nonlocal rows, failure
        try:
            for batch in takewhile(lambda _: not stop.is_set(), chain([first], batches)):
                rows += batch.height
                yield batch
        except Exception as error:
            # Polars would wrap it in an error of its own.
            failure = error

    def sink() -> None:
        with target.open("wb") as file:
            frame = register_io_source(source, schema=first.schema)
            frame.sink_parquet(file, compression="snappy", row_group_size=max(1_000, ROW_GROUP_CELLS // first.width))

    # On the main thread, Polars turns one Ctrl-C into two, and the second would interrupt the cleaning up.
    with ThreadPoolExecutor(1) as writer:
        try:
            writer.submit(sink).result()
        except pl.exceptions.ComputeError as error:
            raise OSError(str(error)) from error
        finally:
            stop.set()
    if failure:
        raise failure
    return rows
