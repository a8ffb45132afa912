"""Take another file through a report's reading options and recipe. Nothing is added to the data folder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from datamind.analysis.finding import Stage
from datamind.datasets.clean.apply import apply_steps
from datamind.datasets.clean.cells import count_changed, expression, fit
from datamind.datasets.clean.propose import propose_repairs
from datamind.datasets.clean.steps import Convert, DropColumn, DropDuplicates, Step
from datamind.datasets.clean.summary import describe_steps
from datamind.datasets.profile import Profile, profile_table
from datamind.datasets.profile.table import open_table
from datamind.datasets.read import ReadOptions, read_table
from datamind.datasets.store import hash_file
from datamind.errors import InvalidSetting
from datamind.methods.words import listing, shorten
from datamind.reports.stored import Inputs, Source

MAX_NAMED = 8
_CONTENTS = {"integer": "numbers", "decimal": "numbers", "date": "dates", "datetime": "dates"}
_CONTENTS |= {"boolean": "true and false", "time": "times"}


@dataclass(frozen=True)
class NewFile:
    """The reading options that are set here take the place of the report's."""

    path: Path
    name: str
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Prepared:
    source: Source
    tables: Mapping[Stage, Path]
    # The columns that the analysed file had, and this one has not.
    absent: list[str]
    warnings: list[str]


def prepare(new: NewFile, inputs: Inputs, scratch: Path) -> Prepared:
    given = new.options.model_dump(exclude_unset=True)
    options = inputs.read_options.model_copy(update=given)
    as_read = scratch / "as_read.parquet"
    reading = read_table(new.path, as_read, options)
    source = Source(filename=new.name, sha256=hash_file(new.path), row_count=reading.row_count)
    absent = [name for name in inputs.columns if name not in reading.columns]

    steps, skipped = _fitting(inputs.recipe.applied, as_read)
    repaired = _after(as_read, [step for step in steps if step.repairs], scratch / "repaired.parquet")
    cleaned = _after(repaired, [step for step in steps if not step.repairs], scratch / "cleaned.parquet")

    warnings = list(reading.warnings)
    if options.last_row and "last_row" not in given:
        warnings.append(f"As in the report, only rows up to {options.last_row:,} were read. --last-row changes that.")
    if absent:
        warnings.append(f"No longer in the file: {named(absent)}.")
    if added := [name for name in reading.columns if name not in inputs.columns]:
        warnings.append(f"New in the file: {named(added)}.")
    warnings += [*skipped, *_new_faults(profile_table(repaired), inputs, options)]
    return Prepared(source, {"as_read": as_read, "repaired": repaired, "cleaned": cleaned}, absent, warnings)


def named(columns: Sequence[str]) -> str:
    """Such as "the columns 'a' and 'b'"."""
    names = [repr(shorten(name)) for name in columns]
    return f"the column{'s' * (len(columns) > 1)} {listing(names, limit=MAX_NAMED)}"


def _after(table: Path, steps: Sequence[Step], target: Path) -> Path:
    if not steps:
        return table
    apply_steps(table, steps, target)
    return target


def _fitting(steps: Sequence[Step], table: Path) -> tuple[list[Step], list[str]]:
    """The steps that this file can take, and a warning for each other one. Last month's fault may be gone."""
    stored = open_table(table)
    places = {name: at for at, name in enumerate(stored.names)}
    changed: dict[str, pl.Expr] = {}
    kept: list[Step] = []
    warnings = []
    for step in steps:
        if isinstance(step, DropDuplicates) or (isinstance(step, DropColumn) and step.column in places):
            kept.append(step)
        elif not isinstance(step, DropColumn) and step.column in places:
            so_far = changed.get(step.column, pl.nth(places[step.column]))
            cells = stored.frame.select(so_far.alias("cells")).collect()
            before = cells.to_series()
            if isinstance(step, Convert) and (before.dtype.is_numeric() or before.dtype.is_temporal()):
                continue
            try:
                change = fit(step, before)
                count_changed(step, before, cells.select(expression(change, pl.first(), before.dtype)).to_series())
            except InvalidSetting:
                warnings.append(f"This cleaning step does not fit the new values, and was left out: {step.words()}")
            else:
                changed[step.column] = expression(change, so_far, before.dtype)
                kept.append(step)
    return kept, warnings


def _new_faults(repaired: Profile, inputs: Inputs, options: ReadOptions) -> Iterator[str]:
    converted = {step.column for step in inputs.recipe.applied if isinstance(step, Convert)}
    for column in repaired.columns:
        before, now = (_CONTENTS.get(kind, kind) for kind in (inputs.columns.get(column.name, ""), column.type))
        if before and before != now and column.name not in converted:
            yield f"The column {shorten(column.name)!r} held {before}, and now holds {now}."
    declined = {step.words() for step in inputs.recipe.waiting}
    needed = [step for step in propose_repairs(repaired, options) if step.on and step.words() not in declined]
    if needed:
        yield (
            f"The file needs repairs that the report's recipe lacks, so its figures may mislead: "
            f"{' '.join(describe_steps(needed))} `datamind analyze` makes them."
        )
