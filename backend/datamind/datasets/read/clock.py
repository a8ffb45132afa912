"""Reads times of day, alone or after a date."""

import polars as pl

from datamind.datasets.read.rule import Rule, name_suggests, on_distinct

TIME_WORDS = "time|hour|zeit|uhrzeit|hora|heure|ora|tijd"
CLOCK = (
    r"(?<hour>\d{1,2})[:.](?<minute>\d\d)(?:[:.](?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?)?"
    r"\s*(?:(?<half>[ap])\.?m\.?)?"
)
DAY_NANOSECONDS = 86_400 * 10**9


def time_rule(name: str, *, forced: bool = False) -> Rule:
    # 18.30 is a number and 1.10.12 a version, unless something says that it is a time.
    shape = r"^\d+:|^\d+\.\d\d\.\d\d$" if name_suggests(name, TIME_WORDS) else r"^\d+:[^.]*(?::.*|[ap]\.m\.)?$"
    shape = "" if forced else shape

    def parse(values: pl.Series) -> pl.Series:
        text = values.str.strip_chars().str.to_lowercase()
        parts = text.str.extract_groups(f"^{CLOCK}$").struct.unnest()
        valid = pl.lit(text.str.contains(shape)) & pl.col("hour").is_not_null() & (since_midnight() < DAY_NANOSECONDS)
        return parts.select(pl.when(valid).then(since_midnight()).cast(pl.Time)).to_series()

    return Rule(lambda values: on_distinct(parse, values), "read as times of day (--column-type).")


def whole_number(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int64, strict=False).fill_null(0)


def since_midnight() -> pl.Expr:
    """Nanoseconds, from the groups of CLOCK. 24:00 is the end of the day, and no time at all is its start."""
    hour, minute, second = whole_number("hour"), whole_number("minute"), whole_number("second")
    hour = (
        pl.when(pl.col("half").is_null() | (hour > 12)).then(hour).otherwise(hour % 12 + 12 * (pl.col("half") == "p"))
    )
    fraction = pl.col("fraction").str.pad_end(9, "0").cast(pl.Int64, strict=False).fill_null(0)
    nanoseconds = ((hour * 60 + minute) * 60 + second) * 10**9 + fraction
    return pl.when(nanoseconds <= DAY_NANOSECONDS, minute < 60, second < 60).then(nanoseconds)
