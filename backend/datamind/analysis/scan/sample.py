"""Read a bounded part of a table: the columns most worth testing, and a random share of the rows."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import polars as pl

from datamind.analysis.planning.catalog import is_entity, is_group, is_measure, is_time
from datamind.analysis.scan.variables import Category, Number, Sample, Time
from datamind.datasets.profile import Column, Profile
from datamind.methods.columns import NO, YES, Floats
from datamind.methods.periods import from_years

MAX_ROWS = 20_000
MAX_MEASURES = 30
MAX_CATEGORIES = 24
MAX_TIMES = 6
MAX_ENTITIES = 3
MIN_VALUES = 5
# Rows times pairs of columns.
_WORK = 6e6
# Pairs closer than this are usually one column twice, and would take the places of real leads.
_COPY = 0.985
# Products of squares overflow beyond this.
_HUGE = 1e70


def read_sample(table: Path, profile: Profile, interest: Mapping[str, float]) -> Sample:
    links = _strongest_links(profile)

    def best(accepts: Callable[[Column], bool], limit: int) -> list[Column]:
        usable = [c for c in profile.columns if accepts(c) and profile.row_count - c.nulls >= MIN_VALUES]
        kept = {c.name for c in sorted(usable, key=lambda c: -interest[c.name] - links.get(c.name, 0))[:limit]}
        return [column for column in usable if column.name in kept]

    measures, groups = best(is_measure, MAX_MEASURES), best(is_group, MAX_CATEGORIES)
    times, entities = best(is_time, MAX_TIMES), best(lambda column: is_entity(column, profile), MAX_ENTITIES)
    names = list(dict.fromkeys(column.name for column in (*measures, *groups, *times, *entities)))
    frame = _rows(table, names, profile.row_count, min(MAX_ROWS, int(2 * _WORK / max(1, len(names)) ** 2)))
    categories = {column.name: _category(frame[column.name], column) for column in (*groups, *entities)}
    varied = {name: each for name, each in categories.items() if len(each.labels) > 1}
    return Sample(
        measures=[number for column in measures if _varies(number := Number(column.name, _floats(frame[column.name])))],
        rates=[_rate(varied[column.name]) for column in groups if column.role == "flag" and column.name in varied],
        categories=[varied[column.name] for column in groups if column.name in varied],
        times=[time for column in times if (time := _time(frame[column.name])).known.sum() >= MIN_VALUES],
        entities=[varied[column.name] for column in entities if column.name in varied],
    )


def pairs_passed_over(profile: Profile) -> int:
    """The pairs of a wide table that the profile measured to choose the columns, and that were not tested after all."""
    measures, groups = sum(map(is_measure, profile.columns)), sum(map(is_group, profile.columns))
    every, kept = measures + groups, min(measures, MAX_MEASURES) + min(groups, MAX_CATEGORIES)
    return (every * (every - 1) - kept * (kept - 1)) // 2


def _strongest_links(profile: Profile) -> dict[str, float]:
    links: dict[str, float] = {}
    for link in profile.associations:
        for name in (link.first, link.second):
            links[name] = max(links.get(name, 0), abs(link.value) if abs(link.value) < _COPY else 0)
    return links


def _rows(table: Path, names: list[str], height: int, most: int) -> pl.DataFrame:
    """Rows are drawn by a hash of their number: every nth row would fall in step with a table that repeats itself."""
    # By position, because Polars reads a name such as "^a.*$" as a pattern.
    rows = pl.scan_parquet(table, glob=False)
    positions = {name: position for position, name in enumerate(rows.collect_schema())}
    rows = rows.select(pl.nth(positions[name]).alias(str(at)) for at, name in enumerate(names))
    if height > most and names:
        rows = rows.with_row_index().filter(pl.col("index").hash(0) < int(2**64 * most / height)).drop("index")
    frame = rows.collect(engine="streaming")
    frame.columns = names
    return frame


def _floats(series: pl.Series) -> Floats:
    values = series.cast(pl.Float64).to_numpy()
    return np.where(np.abs(values) < _HUGE, values, np.nan)


def _varies(number: Number) -> bool:
    return bool(number.known.sum() >= MIN_VALUES and np.ptp(number.values[number.known]) > 0)


def _category(series: pl.Series, column: Column) -> Category:
    series = series.alias("")
    if series.dtype.is_float() or series.dtype.is_decimal():
        series = pl.Series(_floats(series)).fill_nan(None)
    elif not series.dtype.is_integer() and series.dtype != pl.Boolean:
        series = series.cast(pl.String)
    codes = series.rank("dense").fill_null(0).to_numpy().astype(np.intp) - 1
    return Category(column.name, codes, series.drop_nulls().unique().sort().to_list(), column.personal)


def _rate(flag: Category) -> Number:
    texts = [str(label).lower() for label in flag.labels]
    event = max(range(len(texts)), key=lambda code: (texts[code] in YES, texts[code] not in NO, code))
    return Number(flag.name, np.where(flag.known, flag.codes == event, np.nan), is_rate=True)


def _time(series: pl.Series) -> Time:
    name, series = series.name, series.alias("")
    if series.dtype.is_numeric():
        return Time(name, from_years(_floats(series)))
    zoned = isinstance(series.dtype, pl.Datetime) and series.dtype.time_zone is not None
    local = series.dt.replace_time_zone(None) if zoned else series
    return Time(name, local.to_numpy().astype("datetime64[s]"), zoned)
