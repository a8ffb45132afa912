"""From what a caller passes to a stored, cleaned dataset."""

import logging
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl
from pydantic import ValidationError

from datamind.datasets.clean.cleaner import clean_dataset, cleaning_choice, recipe_for
from datamind.datasets.fetch import fetch
from datamind.datasets.read import ReadOptions
from datamind.datasets.read.source import known_as
from datamind.datasets.staging import staging_folder
from datamind.datasets.store import Dataset, add_dataset, options_for
from datamind.errors import InvalidSetting
from datamind.llm import Progress
from datamind.runtime import Runtime

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame | pl.DataFrame"
FRAME_NAME = "DataFrame"


def read_options(given: dict[str, Any]) -> ReadOptions:
    try:
        return ReadOptions(**given)
    except ValidationError as error:
        problem = error.errors()[0]
        name = problem["loc"][0]
        if problem["type"] == "extra_forbidden":
            known = ", ".join(ReadOptions.model_fields)
            raise InvalidSetting(f"There is no argument {name}. Those for reading a file are {known}.") from error
        raise InvalidSetting(f"{name} cannot be {problem['input']!r}. {problem['msg']}.") from error


async def take_in(
    runtime: Runtime, source: Source, options: ReadOptions, clean: str | os.PathLike[str] | None, progress: Progress
) -> Dataset:
    db, choice = runtime.db, cleaning_choice(None if clean is None else os.fspath(clean))
    if isinstance(source, str | os.PathLike):
        settings, member = runtime.settings.fetch, options.member
        async with fetch(os.fspath(source), settings, db.folder, progress, trusted=True, member=member) as file:
            options = await options_for(db, file.path, options)
            as_read = await add_dataset(db, file.path, options, name=file.name, origin=file.origin)
    else:
        with staging_folder(db.folder / "datasets") as staging:
            path = staging / FRAME_NAME
            _write_frame(source, path)
            with known_as(path, f"the {FRAME_NAME}"):
                as_read = await add_dataset(db, path, options, origin=FRAME_NAME)
    for warning in as_read.reading.warnings:
        log.warning("%s", warning)
    return await clean_dataset(db, as_read, await recipe_for(db, as_read, choice))


def _write_frame(frame: object, path: Path) -> None:
    import pandas as pd

    if isinstance(frame, pd.DataFrame):
        _plain(frame).to_parquet(path, index=False)
    elif isinstance(frame, pl.DataFrame):
        frame.write_parquet(path)
    else:
        raise InvalidSetting(f"The source is a {type(frame).__name__}. Give a path, a URL or a pandas or Polars frame.")


def _plain(frame: "pd.DataFrame") -> "pd.DataFrame":
    """What Parquet can hold: no index, one row of distinct headings, and one type in each column."""
    import pandas as pd

    # An index that only numbers the rows, as after a filter, is no data.
    is_numbering = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
    kept = [name for name in frame.index.names if name is None or name not in frame.columns]
    table = frame if is_numbering or not kept else frame.reset_index(kept if frame.index.nlevels > len(kept) else None)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in table.columns]
    if repeated := [name for at, name in enumerate(names) if name in names[:at]]:
        raise InvalidSetting(f"The frame has more than one column named {repeated[0]!r}. Rename or drop one.")
    table = table.set_axis(names, axis="columns")
    for name, cells in table.items():
        values = cells.cat.categories if isinstance(cells.dtype, pd.CategoricalDtype) else cells
        kind = pd.api.types.infer_dtype(values)
        if kind == "period" and hasattr(cells, "dt"):
            table[name] = cells.dt.to_timestamp()
        elif kind in ("mixed", "mixed-integer", "interval", "period", "complex", "unknown-array"):
            table[name] = cells.astype(object).map(str, na_action="ignore")
    return table
