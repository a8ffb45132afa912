"""A driver's values as JSON, and a result within its limits."""

import json
import math
from collections.abc import Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Any

from pydantic import JsonValue

from datamind.knowledge.sql.names import numbered

Row = Sequence[Any]

LONGEST_CELL = 2000
MAX_CHARACTERS = 500_000
# A reader of JSON in JavaScript rounds any larger whole number.
_LARGEST_EXACT = 2**53
# Below this, a float keeps at least six decimals, so that only the tail of a division is lost.
_LARGEST_ROUNDED = 10**9


def to_json(value: object) -> JsonValue:
    match value:
        case None | bool() | str():
            return value
        case int():
            return value if abs(value) <= _LARGEST_EXACT else str(value)
        case float():
            return value if math.isfinite(value) else str(Decimal(value))
        case Decimal():
            return _decimal(value)
        case date() | time():
            return value.isoformat()
        case bytes() | bytearray() | memoryview():
            return value.hex()
        case dict():
            return {str(key): to_json(each) for key, each in value.items()}
        case list() | tuple():
            return [to_json(each) for each in value]
    return str(value)


def first_rows(rows: Iterator[Row], most: int) -> tuple[list[list[JsonValue]], bool]:
    """With whether there were more."""
    kept: list[list[JsonValue]] = []
    size = 0
    for row in rows:
        if len(kept) == most or size > MAX_CHARACTERS:
            return kept, True
        kept.append([_cut(to_json(value)) for value in row])
        size += len(str(kept[-1]))
    return kept, False


def distinct_names(columns: Sequence[str]) -> list[str]:
    names: list[str] = []
    for column in columns:
        names.append(numbered(column, {*names, *columns}) if column in names else column)
    return names


def _decimal(value: Decimal) -> JsonValue:
    if not value.is_finite():
        return str(value)
    if value == value.to_integral_value():
        return int(value) if abs(value) <= _LARGEST_EXACT else f"{value:f}"
    is_kept = abs(value) < _LARGEST_ROUNDED or Decimal(repr(float(value))) == value
    return float(value) if is_kept else f"{value:f}"


def _cut(value: JsonValue) -> JsonValue:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return value if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"
