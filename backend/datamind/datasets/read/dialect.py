"""Finds how a text file separates and quotes its fields."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from datamind.datasets.read.options import ReadOptions
from datamind.datasets.read.remarks import Remarks
from datamind.errors import UnreadableData

# In order of preference: a comma comes last because it also stands in numbers and sentences.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma"}
RARE_SEPARATORS = {" ": "space", "^": "caret", "~": "tilde", "¦": "broken bar", "\x01": "Ctrl-A"}
# The unit separator stands in no ordinary text, so each line stays one field.
NO_SEPARATOR = "\x1f"
SPELLED = {name: mark for mark, name in (SEPARATORS | RARE_SEPARATORS).items()} | {"\\t": "\t", "none": NO_SEPARATOR}
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'
    backslash: bool = False
    # Whether spaces follow each separator.
    padded: bool = False

    def records(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        if self.separator == " ":
            # The sign that starts a comment is no field of its own.
            lines = (re.sub(r"^# +", "#", line.replace("\t", " ").strip(" \n")) + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar="\\" if self.backslash else None,
            skipinitialspace=self.padded or self.separator == " ",
            strict=strict,
        )


def find_dialect(start: str, options: ReadOptions, remarks: Remarks) -> Dialect:
    lines = re.findall(r".+\n?", start)
    lines = lines[:-1][:500] if len(lines) > 200 else lines
    quote = _quote(start, options.quote)
    if options.separator is not None:
        separator = SPELLED.get(options.separator.lower(), options.separator)
    elif hint := EXCEL_HINT.match(start):
        separator = hint[1]
    else:
        separator = _separator([line for line in lines if not re.match(r"#(?![,;\t|])", line)] or lines, quote)
    if len(separator) != 1 or separator in ("\r", "\n", "\\", quote):
        raise UnreadableData(f"{separator!r} cannot separate fields. Give --separator one character, `tab` or `space`.")
    if name := (SEPARATORS | RARE_SEPARATORS).get(separator) if separator != "," else None:
        remarks.note(f"Fields are separated by a {name} (--separator).")
    if quote == "'":
        remarks.note("Fields are enclosed in single quotes (--quote).")

    unquoted = re.sub(r'(?<! )"[^"]*"', "", start)
    padded = unquoted.count(separator + " ") > unquoted.count(separator) / 2 or f'{separator} "' in unquoted
    dialect = Dialect(separator, quote, padded=padded)
    escaped = replace(dialect, backslash=True)
    if f"\\{quote}" in start and _well_quoted(escaped, lines) > _well_quoted(dialect, lines):
        return escaped
    return dialect


def _quote(start: str, given: str | None) -> str | None:
    if given is None:
        enclosed = re.findall(r"(?:^|(?<=[,;\t|]))'[^'\n]*'(?=[,;\t|]|$)", start, re.MULTILINE)
        return "'" if len(enclosed) >= max(2, start.count("\n") - 1, start.count('"')) else '"'
    if given.lower() == "none":
        return None
    if len(given) != 1 or given in " \r\n\\":
        raise UnreadableData(f"{given!r} cannot enclose fields. Give --quote one character, or `none`.")
    return given


def _well_quoted(dialect: Dialect, lines: list[str]) -> int:
    """How many lines are read before the quoting first goes wrong."""
    rest = iter(lines)
    try:
        list(dialect.records(rest, strict=True))
    except csv.Error:
        return len(lines) - len(list(rest)) - 1
    return len(lines)


def _separator(lines: list[str], quote: str | None) -> str:
    def split(separator: str) -> list[list[str]]:
        dialect = Dialect(separator, quote, padded=True)
        return [row for row in dialect.records(lines) if len(row) > 1 or "".join(row).strip()]

    scores = {separator: _evenness(split(separator)) for separator in SEPARATORS if separator != quote}
    best = max(scores, key=scores.__getitem__)
    filled = [line.strip() for line in lines if line.strip()] or [""]
    lone_decimals = best == "," and "," not in filled[0] and all(NUMBER.fullmatch(line) for line in filled[1:])
    if scores[best] and not lone_decimals:
        return best
    for separator in RARE_SEPARATORS:
        rows = split(separator)
        # Any words are split by spaces, so only numbers show that the pieces are columns.
        numeric = sum(any(NUMBER.fullmatch(cell) for cell in row) for row in rows) >= len(rows) / 2
        if _evenness(rows) >= 0.8 and len(rows[0]) > 1 and (numeric or separator != " "):
            return separator
    return NO_SEPARATOR


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that have the usual number of fields; 0 if the rows do not look split at all."""
    widths = [len(row) for row in rows]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return 0
    usual = max(counts, key=lambda width: (counts[width], width))
    run = max(len(list(group)) for width, group in groupby(widths) if width == usual)
    mostly_split = counts.total() > len(rows) / 2
    plausible = mostly_split or widths[0] == usual or (run >= 3 and usual >= 3)
    return counts[usual] / len(rows) if plausible else 0
