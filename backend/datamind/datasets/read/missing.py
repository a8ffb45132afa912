"""Which words stand for a missing value."""

import re

import polars as pl

# What programs write for a missing value. Only these are missing among text, where "None" or "-" may be a label.
WRITTEN_BY_PROGRAMS = ("NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "NaT", "<NA>", "#N/A", "\\N")
INFINITY = r"[-+]?(?:inf|infinity|∞)"
# What people and statistics offices write among numbers and dates.
MARKER = (
    r"(?i)^\s*(?:[-–—−_.…?*:/#]*|n\.?\s?[/.]?[ad]\.?|-?nan|nat|<na>|\\n|\(?(?:null|none|blank)\)?|nil|undefined"
    r"|missing|unknown|no data|not (?:available|applicable|known|reported|recorded)|tb[acd]|k\.\s?a\."
    r"|suppressed|withheld|redacted|\[[a-z]\]|\((?:[dxsz]|na)\)"
    r"|#(?:n/a|nv|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|wert!)|0000-00-00(?: 00:00:00)?"
    rf"|{INFINITY})\s*$"
)
_MARKER = re.compile(MARKER)
SALES_REGIONS = ("EMEA", "APAC", "LATAM", "APJ", "EU")


def is_marker(cell: str) -> bool:
    return bool(_MARKER.match(cell))


def na_is_a_code(values: pl.Series) -> bool:
    """Whether NA would be at home here: Namibia among countries, or North America among regions."""
    others = values.filter(~values.is_in(WRITTEN_BY_PROGRAMS)).unique().str.strip_chars()
    return others.is_in(SALES_REGIONS).any() or others.str.contains("^[A-Z]{2}$").sum() > 0.8 * len(others)
