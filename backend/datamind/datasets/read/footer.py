"""Finds where a table ends: before another table, and before its totals and notes."""

import re
from statistics import median

import polars as pl

from datamind.datasets.read.cells import filled, is_value, kind, usual_kinds
from datamind.datasets.read.header import LOOK_AHEAD, is_heading
from datamind.datasets.read.missing import is_marker
from datamind.datasets.read.remarks import Remarks, quoted, rows_named
from datamind.datasets.read.table import FIELDS, ROW, rows_of
from datamind.datasets.read.totals import is_closing_total

NOTE = re.compile(
    r"(?i)(?:data )?(?:sources?|notes?|footnotes?|quelle|fuente|fonte|nota|key|legend)\s*(?:\d*\s*[:.-]|$)"
    r"|n\.?b\b|[*†‡©#]|```|\x1a|[(\[]\w{1,2}[)\]]\s|\(?\d+ (?:rows?|records?|row\(s\))|copyright|end of |注|出典|資料"
    r"|[-_=]{3,}$|(?:report )?(?:generated|exported|printed|downloaded|last updated)\b"
)
FOOTER_ROWS = 200
MOST_TOTALS = 6
MOST_GAPS = 200


def before_next_table(body: pl.DataFrame, header: list[str], remarks: Remarks) -> pl.DataFrame:
    """`body` has no empty rows, so a jump in the row numbers is a gap, after which another table may start."""
    after_gaps = (body[ROW].diff() > 1).arg_true().head(MOST_GAPS)
    for start in after_gaps.filter(after_gaps > 1):
        above = list(rows_of(body.slice(max(0, start - LOOK_AHEAD), min(start, LOOK_AHEAD))).values())
        ahead = rows_of(body.slice(start, LOOK_AHEAD))
        rows = list(ahead.values())
        titles = next((at for at, row in enumerate(rows) if len(filled(row)) > 1), None)
        if titles is None or not (below := rows[titles + 1 :]):
            continue
        row = rows[titles]
        if filled(row) == filled(header):
            starts_table = titles > 0
        else:
            kinds = usual_kinds(above, len(row))
            misfits = [cell for cell, usual in zip(row, kinds, strict=True) if cell and usual in ("number", "date")]
            words = [cell for cell in misfits if not is_value(cell) and not is_marker(cell)]
            starts_table = (len(words) == len(misfits) > 0 or titles > 0) and is_heading(row, below)
        if starts_table:
            remarks.warn(
                f"Another table seems to start at row {body[ROW][start]}, and everything from there was left out. "
                f"Read it with --header-row {list(ahead)[titles]}, or keep all rows with --keep-rows."
            )
            return body.head(start)
    return body


def before_footer(body: pl.DataFrame, remarks: Remarks, *, whole: bool) -> pl.DataFrame:
    """`body` is the end of the table, or all of it if `whole`."""
    totals: dict[int, list[str]] = {}
    notes: dict[int, list[str]] = {}
    while len(totals) < MOST_TOTALS and body.height > 1:
        found = _closing_notes(body.tail(FOOTER_ROWS))
        notes = found | notes
        body = body.head(body.height - len(found))
        if not (found := _closing_totals(body, whole=whole)):
            break
        totals = found | totals
        body = body.head(-len(found))
    for what, rows in (("totals", totals), ("notes", notes)):
        if rows:
            starts = quoted([filled(row)[0] for row in rows.values()], 3)
            remarks.note(f"Left out the {what} in {rows_named(list(rows))} ({starts}) (--keep-rows).")
    return body


def _closing_totals(body: pl.DataFrame, *, whole: bool) -> dict[int, list[str]]:
    """A total, with the few half-empty rows that may follow it, such as a check of the sum."""
    rows = list(rows_of(body.tail(LOOK_AHEAD)).items())
    usual = median(len(filled(row)) for _, row in rows)
    for back, (_, row) in enumerate(reversed(rows[-MOST_TOTALS:]), 1):
        if is_closing_total(row, body.head(-back), whole=whole):
            return dict(rows[-back:])
        if len(filled(row)) > usual / 2 or row[0]:
            break
    return {}


def _closing_notes(tail: pl.DataFrame) -> dict[int, list[str]]:
    """The rows from the first that reads as a note, among those at the end that are too empty to be like the rest."""
    rows = rows_of(tail)
    numbers, fields = list(rows), dict(zip(tail[ROW], tail[FIELDS], strict=True))
    counts = [len(filled(row)) for row in rows.values()]
    usual = median([count for count in counts if count > 1] or [1])

    def is_sparse(row: list[str]) -> bool:
        cells = filled(row)
        if NOTE.match(cells[0]):
            return len(cells) < usual or cells[0] == "```" or (usual > 1 and cells[0].endswith(":"))
        numbered_note = len(cells) == 2 < usual and len(cells[0]) <= 3 and cells[1].count(" ") > 2
        return numbered_note or (len(cells) <= max(1, min(2, usual / 2)) < usual and kind(cells[-1]) == "text")

    start = len(numbers)
    while start > 1 and is_sparse(rows[numbers[start - 1]]):
        start -= 1
    data = [rows[number] for number in numbers[:start]]
    if start == len(numbers):
        return {}
    kinds = usual_kinds(data, len(data[0]))
    for position in range(start, len(numbers)):
        number, previous = numbers[position], numbers[position - 1]
        at, cell = next((at, cell) for at, cell in enumerate(rows[number]) if cell)
        column = [row[at] for row in data]
        sentence = len(cell) > 1.5 * max(map(len, column)) and cell.count(" ") > 3
        misplaced = kind(cell) == "text" and not is_marker(cell) and kinds[at] != "text"
        unsplit = fields[number] == 1 < fields[numbers[0]] and " " in cell
        noted = NOTE.match(cell) and not any(NOTE.match(other) for other in column)
        if cell not in column and (noted or number > previous + 1 or sentence or misplaced or unsplit):
            return {number: rows[number] for number in numbers[position:]}
    return {}
