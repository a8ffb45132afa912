"""Turn stored values into the short JSON cells that a profile shows."""

import math

import polars as pl

from datamind.datasets.profile.model import Cell

LONGEST_CELL = 120
# A reader of JSON in JavaScript rounds any larger whole number.
_LARGEST_EXACT = 2**53


def to_cells(values: pl.Series) -> list[Cell]:
    if values.dtype.is_temporal():
        values = values.dt.to_string(_iso_format(values.dtype))
    return [_shown(value) for value in values.to_list()]


def shorten(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 1] + "…"


def _shown(value: Cell) -> Cell:
    if isinstance(value, str):
        return shorten(value)
    if (isinstance(value, float) and math.isinf(value)) or (isinstance(value, int) and abs(value) > _LARGEST_EXACT):
        return str(value)
    return value


def _iso_format(dtype: pl.DataType) -> str:
    if isinstance(dtype, pl.Datetime):
        return "%Y-%m-%dT%H:%M:%S%.f" + ("%:z" if dtype.time_zone else "")
    return "%Y-%m-%d" if dtype == pl.Date else "%H:%M:%S%.f"
