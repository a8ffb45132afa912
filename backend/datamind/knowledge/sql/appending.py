"""One table from a stored one and a file. Columns are matched by name, and no value changes."""

from pathlib import Path

import polars as pl

from datamind.datasets.read import ReadOptions, read_table
from datamind.errors import UnreadableData
from datamind.methods.words import listing

_KINDS = {
    pl.Int64: "whole numbers",
    pl.Float64: "numbers",
    pl.String: "text",
    pl.Boolean: "true or false",
    pl.Date: "dates",
    pl.Datetime: "dates with times",
    pl.Time: "times",
}
_WIDER = {frozenset({pl.Int64, pl.Float64}): pl.Float64(), frozenset({pl.Date, pl.Datetime}): pl.Datetime("us")}
_LARGEST_EXACT_FLOAT = 2**53


def append_rows(stored: Path, source: Path, options: ReadOptions, target: Path) -> list[str]:
    """Write both to `target`. Returns the reader's warnings."""
    added = target.with_name("added")
    reading = read_table(source, added, options)
    old, new = _scan(stored), _scan(added)
    old_types, new_types = old.collect_schema(), new.collect_schema()
    own = _matched(old_types.names(), new_types.names())
    # A code such as 12345 looks like a number in a file that happens to have no 01234.
    texts = [name for name in own if old_types[name] == pl.String != new_types[own[name]] and _has_values(old, name)]
    if texts:
        forced = (*options.column_type, *(f"{own[name]}=text" for name in texts))
        added = target.with_name("added-as-text")
        reading = read_table(source, added, options.model_copy(update={"column_type": forced}))
    new = _scan(added).rename({theirs: name for name, theirs in own.items()})
    types = {name: _common_type(name, old, new) for name in own}
    both = [frame.select(_column(frame, name).cast(kind) for name, kind in types.items()) for frame in (old, new)]
    pl.concat(both).sink_parquet(target)
    return reading.warnings


def text_columns(options: ReadOptions) -> ReadOptions:
    """Of the way in which a file was read, the part that still matters once its table is Parquet."""
    return ReadOptions(column_type=tuple(pair for pair in options.column_type if pair.lower().endswith("text")))


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False)


def _matched(wanted: list[str], given: list[str]) -> dict[str, str]:
    """The file's name for each of the table's columns."""
    spare = {name.casefold(): name for name in given if name not in wanted}
    found = {name: name if name in given else spare.pop(name.casefold(), "") for name in wanted}
    lacking = [repr(name) for name, theirs in found.items() if not theirs]
    extra = [repr(name) for name in given if name not in found.values()]
    problems = [f"lacks {listing(lacking[:10])}"] if lacking else []
    problems += [f"has {listing(extra[:10])}, which the table lacks"] if extra else []
    if problems:
        raise UnreadableData(f"It {' and '.join(problems)}. Give it the same columns, or import it as another table.")
    return found


def _common_type(name: str, old: pl.LazyFrame, new: pl.LazyFrame) -> pl.DataType:
    first, second = old.collect_schema()[name], new.collect_schema()[name]
    if first == second or not _has_values(new, name):
        return first
    if not _has_values(old, name):
        return second
    wider = _WIDER.get(frozenset({first.base_type(), second.base_type()}))
    whole = [frame for frame, kind in ((old, first), (new, second)) if kind == pl.Int64]
    if wider and not any(_is_any(each, _column(each, name).abs() > _LARGEST_EXACT_FLOAT) for each in whole):
        return wider
    raise UnreadableData(
        f"Its column {name!r} holds {_KINDS[second.base_type()]}, and the table's holds {_KINDS[first.base_type()]}. "
        "Correct the file, or import it as another table."
    )


def _has_values(frame: pl.LazyFrame, name: str) -> bool:
    return _is_any(frame, _column(frame, name).is_not_null())


def _is_any(frame: pl.LazyFrame, condition: pl.Expr) -> bool:
    return bool(frame.select(condition.any()).collect().item())


def _column(frame: pl.LazyFrame, name: str) -> pl.Expr:
    """By position, because Polars takes a name such as `*` for a pattern."""
    return pl.nth(frame.collect_schema().names().index(name))
