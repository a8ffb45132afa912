"""Apply steps to a stored table. Memory follows its largest column, and the result is written as a stream."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path

import polars as pl

from datamind.datasets.clean.cells import count_changed, expression, fit
from datamind.datasets.clean.change import Change
from datamind.datasets.clean.steps import DropColumn, DropDuplicates, Step, column_of
from datamind.datasets.export.rows import row_batches
from datamind.datasets.profile.table import BATCH_CELLS, open_table
from datamind.errors import InvalidSetting


def apply_steps(source: Path, steps: Sequence[Step], target: Path) -> list[Change]:
    """Write the table in `source`, after the steps in their order, to `target`."""
    table = _Draft(source)
    check_columns(steps, list(table.columns))
    changes: list[Change] = []
    for on_rows, run in groupby(steps, key=lambda step: isinstance(step, DropDuplicates)):
        if on_rows:
            changes += [Change(step=step, count=table.drop_duplicates()) for step in run]
        else:
            changes += table.change_columns(list(run))
    table.write(target)
    return changes


def check_columns(steps: Sequence[Step], names: Sequence[str]) -> None:
    left = set(names)
    for step in steps:
        if isinstance(step, DropDuplicates):
            continue
        where = f"The recipe's {step.action} step on {step.column!r}, field column:"
        if step.column not in left:
            if step.column in names:
                raise InvalidSetting(f"{where} an earlier step drops this column. Set on = false in one of the two.")
            nearest = get_close_matches(step.column, names, n=1)
            hint = f"Did you mean {nearest[0]!r}?" if nearest else "`datamind read` lists its columns."
            raise InvalidSetting(f"{where} the table has no such column. {hint}")
        if isinstance(step, DropColumn):
            left.remove(step.column)
            if not left:
                raise InvalidSetting(f"{where} this would drop the last column. Set on = false.")


class _Draft:
    """The table so far: an expression for each column over the stored one, and the rows that are left."""

    def __init__(self, source: Path) -> None:
        self._source, self._stored = source, open_table(source)
        # By position, since Polars takes a name such as `^a$` for a pattern.
        self.columns = {
            name: pl.nth(at).fill_nan(None) if dtype.is_float() else pl.nth(at)
            for at, (name, dtype) in enumerate(self._stored.frame.collect_schema().items())
        }
        self._kept: pl.Series | None = None

    def change_columns(self, steps: Sequence[Step]) -> list[Change]:
        """Steps on different columns cannot affect one another, so each column is read once for all of its own."""
        places: defaultdict[str, list[int]] = defaultdict(list)
        for place, step in enumerate(steps):
            places[column_of(step) or ""].append(place)
        changes = [Change(step=step) for step in steps]
        for name, cells in self._read(list(places)):
            for place in places[name]:
                step = steps[place]
                if isinstance(step, DropColumn | DropDuplicates):
                    del self.columns[name]
                    continue
                change = fit(step, cells)
                after = cells.to_frame().select(expression(change, pl.first(), cells.dtype)).to_series()
                changes[place] = change.model_copy(update={"count": count_changed(step, cells, after)})
                self.columns[name] = expression(change, self.columns[name], cells.dtype)
                cells = after
        return changes

    def drop_duplicates(self) -> int:
        """Split the rows into groups of equals, column by column. A row that is alone needs no more reading."""
        kept = pl.repeat(True, self._stored.height, eager=True) if self._kept is None else self._kept
        rows = kept.arg_true()
        alike = pl.DataFrame({"at": pl.int_range(len(rows), dtype=pl.UInt32, eager=True)}).with_columns(first=0)
        for _, cells in self._read(list(self.columns)):
            first = pl.col("at").min().over("first", "cell")
            alike = alike.with_columns(cell=cells.gather(alike["at"])).select("at", first=first)
            alike = alike.filter(pl.col("first").is_duplicated())
            if alike.is_empty():
                return 0
        repeats = rows.gather(alike.filter(pl.col("at") != pl.col("first"))["at"])
        self._kept = kept.scatter(repeats, False)
        return len(repeats)

    def write(self, target: Path) -> None:
        import pyarrow.parquet as pq

        names = list(self.columns)
        schema = pl.DataFrame(schema=self._select(names).collect_schema()).to_arrow().rename_columns(names).schema
        start = 0
        with pq.ParquetWriter(target, schema, compression="snappy") as writer:
            for batch in row_batches(self._source):
                rows = batch.select(expr.alias(str(at)) for at, expr in enumerate(self.columns.values()))
                if self._kept is not None:
                    rows = rows.filter(self._kept.slice(start, batch.height))
                start += batch.height
                writer.write_table(rows.to_arrow().rename_columns(names))

    def _select(self, names: Sequence[str]) -> pl.LazyFrame:
        return self._stored.frame.select(self.columns[name].alias(str(at)) for at, name in enumerate(names))

    def _read(self, names: Sequence[str]) -> Iterator[tuple[str, pl.Series]]:
        size = max(1, BATCH_CELLS // max(1, self._stored.height))
        for start in range(0, len(names), size):
            some = names[start : start + size]
            batch = self._select(some).collect()
            yield from zip(some, batch if self._kept is None else batch.filter(self._kept), strict=True)
