"""A quick look at single cells, for telling headers, data and notes apart before any type is decided."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from datamind.datasets.read.missing import is_marker

Kind = Literal["empty", "number", "date", "text"]

SIGNS = r"(?:[-+−–(\s]|Â£|\ufffd|[A-Z]{0,2}[$€£¥₹₩₽₺₪₫₱₦฿])*"
NUMBER = re.compile(rf"{SIGNS}[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?[-)%$€£\s]*")
DATE = re.compile(
    r"(?:\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?|\d{1,2}[-/ ][^\W\d]{3,9}[-/ ]\d{2,4}|[^\W\d]{3,9}\.? \d{1,2}, \d{4}"
    r"|\d{4}-\d\d|\d{1,2}:\d\d)(?:[ T:][\d:.+\-ZAPMapm ]*)?"
)


def kind(cell: str) -> Kind:
    if not cell:
        return "empty"
    if DATE.fullmatch(cell):
        return "date"
    return "number" if NUMBER.fullmatch(cell) else "text"


def is_value(cell: str) -> bool:
    return kind(cell) in ("number", "date")


def usual_kind(cells: Iterable[str]) -> Kind:
    kinds = Counter(kind(cell) for cell in cells if cell and not is_marker(cell))
    if not kinds:
        return "empty"
    usual, count = kinds.most_common(1)[0]
    return usual if count > 0.6 * kinds.total() else "text"


def usual_kinds(rows: list[list[str]], width: int) -> list[Kind]:
    return [usual_kind(row[at] for row in rows) for at in range(width)]


def filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell]


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"1[89]\d\d|2[01]\d\d", cell))
