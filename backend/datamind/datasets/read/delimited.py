"""Streams a delimited text file as batches of cells.

Polars splits every block that is regular. The first block, where titles are, and any block with ragged rows or
stray quotes go through the csv module, which is slower but says exactly what each row held.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import mode
from typing import TextIO

import polars as pl

from datamind.datasets.read.dialect import Dialect
from datamind.datasets.read.limits import MAX_CELL_CHARACTERS
from datamind.datasets.read.remarks import Remarks, rows_named
from datamind.datasets.read.table import FIELDS, ROW, Table, batch_of
from datamind.datasets.read.text import Text
from datamind.errors import UnreadableData

FIRST_BLOCK_LINES = 1_000
BLOCK_CHARACTERS = 1 << 23


def read_delimited(text: Text, dialect: Dialect) -> Table:
    return Table(partial(_batches, text, dialect), separator=dialect.separator)


def allow_long_cells() -> None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def _batches(text: Text, dialect: Dialect, remarks: Remarks) -> Iterator[pl.DataFrame]:
    next_row, width = 1, 0
    misquoted: list[int] = []
    with text.open() as file:
        while block := _next_block(file, dialect, first=next_row == 1):
            block = text.tidy(block, remarks)
            batch = _split_regular(block, dialect, width, next_row) if width else None
            if batch is None:
                rows: list[list[str]] = []
                for row, sound in _split_any(block, dialect):
                    misquoted += [] if sound else [next_row + len(rows)]
                    rows.append(row)
                batch = batch_of(rows, next_row)
                width = mode(batch[FIELDS].tail(100)) if rows else 0
            next_row += batch.height
            yield batch
    if misquoted:
        remarks.warn(f"Quotes do not pair up in {rows_named(misquoted)}. Check the values there, or give --quote none.")


def _next_block(file: TextIO, dialect: Dialect, *, first: bool) -> str:
    """Whole lines, up to where no quoted field is open."""
    if first:
        block = "".join(_line(file) for _ in range(FIRST_BLOCK_LINES))
    else:
        block = file.read(BLOCK_CHARACTERS) + _line(file)
    if not dialect.quote or dialect.quote not in block or not _ends_in_quotes(block, dialect):
        return block
    # Starting from inside a field, which the added quote stands for, read on to the end of its row.
    lines, size = [block], 0
    while size < MAX_CELL_CHARACTERS and (line := _line(file)):
        lines.append(line)
        size += len(line)
        if dialect.quote in line and not _ends_in_quotes(dialect.quote + line, dialect):
            break
    return "".join(lines)


def _line(file: TextIO) -> str:
    line = file.readline(MAX_CELL_CHARACTERS)
    if len(line) == MAX_CELL_CHARACTERS:
        raise UnreadableData(f"A line is over the limit of {MAX_CELL_CHARACTERS:,} characters. Check its line ends.")
    return line


def _ends_in_quotes(block: str, dialect: Dialect) -> bool:
    quote, separator = _hex(dialect.quote or ""), _hex(dialect.separator)
    inside = rf"(?:[^{quote}\\]|\\[\s\S]|{quote}{quote})*" if dialect.backslash else f"(?:[^{quote}]|{quote}{quote})*"
    space = " *" if dialect.padded else ""
    bare = rf"(?:[^{quote}{separator}\n{space[:1]}][^{separator}\n]*)?"
    field = rf"{space}(?:{quote}{inside}{quote})?{bare}[{separator}\n]"
    return _matches(block, rf"\A(?:{field})*{space}{quote}{inside}\z")


def _split_regular(block: str, dialect: Dialect, width: int, first_row: int) -> pl.DataFrame | None:
    """None unless every row has `width` fields and every quote encloses a whole field."""
    if dialect.backslash or dialect.separator == " " or not f"{dialect.separator}{dialect.quote}".isascii():
        return None
    has_quotes = dialect.quote is not None and dialect.quote in block
    if has_quotes:
        quote, separator = _hex(dialect.quote or ""), _hex(dialect.separator)
        field = rf"(?:{quote}(?:[^{quote}]|{quote}{quote})*{quote}|[^{quote}{separator}\n]*)"
        if not _matches(block, rf"\A{field}(?:[{separator}\n]{field})*\z"):
            return None
    try:
        cells = pl.read_csv(
            block.encode(),
            has_header=False,
            separator=dialect.separator,
            quote_char=dialect.quote if has_quotes else None,
            schema={str(at): pl.String for at in range(width)},
        )
    except pl.exceptions.PolarsError:
        return None
    # Polars pads a short row with nulls, so only a count of the separators shows that there is one.
    if cells[:, -1].has_nulls():
        quoted = pl.sum_horizontal(pl.all().str.count_matches(dialect.separator, literal=True).sum())
        separators = block.count(dialect.separator) - (cells.select(quoted).item() if has_quotes else 0)
        if separators != cells.height * (width - 1):
            return None
    if dialect.padded:
        cells = cells.select(pl.all().str.strip_chars_start(" "))
    if dialect.padded or has_quotes:
        cells = cells.select(pl.when(pl.all() != "").then(pl.all()))
    numbers = pl.int_range(first_row, first_row + cells.height).alias(ROW)
    return cells.select(numbers, pl.lit(width, pl.Int64).alias(FIELDS), pl.all())


def _split_any(block: str, dialect: Dialect) -> Iterator[tuple[list[str], bool]]:
    """Each row, and whether its quotes were sound. A quote that never closes costs one row, not all that follow."""
    waiting = deque(io.StringIO(block))
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while waiting:
            taken.append(waiting.popleft())
            yield taken[-1]

    width = 0
    while waiting:
        try:
            for row in dialect.records(lines(), strict=True):
                taken.clear()
                width = len(row) or width
                yield row, True
        except csv.Error:
            waiting.extendleft(reversed(taken[1:]))
            yield _repair(taken[0].rstrip("\n"), dialect, width)
            taken.clear()


def _repair(line: str, dialect: Dialect, width: int) -> tuple[list[str], bool]:
    lenient = next(dialect.records([line]), [])
    quote, separator = re.escape(dialect.quote or ""), re.escape(dialect.separator)
    # Spaces after a closing quote are the one fault that leaves no doubt.
    if re.fullmatch(rf"(?:(?:{quote}[^{quote}]*{quote} *|[^{quote}{separator}]*+)(?:{separator}|$))*+", line):
        return lenient, True
    literal = next(replace(dialect, quote=None).records([line]), [])
    if len(literal) != width:
        return lenient, False
    return [re.sub(rf"^{quote}(.*){quote}$", r"\1", cell) for cell in literal], False


def _matches(block: str, pattern: str) -> bool:
    # Polars' regular expressions take linear time, which Python's do not.
    return bool(pl.Series([block]).str.contains(pattern).item())


def _hex(character: str) -> str:
    return f"\\x{{{ord(character):x}}}"
