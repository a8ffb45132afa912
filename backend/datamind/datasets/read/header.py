"""Finds the row that names the columns, below any titles, and joins a header that takes two rows."""

import re
from dataclasses import dataclass
from itertools import pairwise

from datamind.datasets.read.cells import filled, is_value, is_year, kind, usual_kinds
from datamind.datasets.read.missing import is_marker
from datamind.datasets.read.options import ReadOptions
from datamind.datasets.read.remarks import Remarks, quoted, rows_named

Rows = dict[int, list[str]]

# How many rows show what a column holds.
LOOK_AHEAD = 30
MOST_HEADER_ROWS = 12
COMMENT_SIGNS = ("#", "// ", "```", "sep=")


@dataclass(frozen=True)
class Header:
    names: list[str]
    # The number of the row that holds the names, and its cells; 0 and none if the table has no header.
    row: int
    cells: list[str]
    first_data_row: int


def find_header(head: Rows, options: ReadOptions, remarks: Remarks) -> Header:
    """`head` is the top of the file, without its empty rows."""
    if options.header_row == 0:
        return Header([], 0, [], 1)
    number = options.header_row or _first_table_row(head)
    if options.header_row is None and _is_data(head[number], _below(head, number)):
        if len(filled(head.get(number - 1, []))) < 2 or _is_comment(head[number - 1]):
            _report_skipped(head, number, remarks, chosen=False)
            remarks.warn(
                f"Row {number} looks like data, so the columns are numbered. "
                f"If it holds their names, give --header-row {number}."
            )
            return Header([], 0, [], number)
        number -= 1

    cells = names = head[number]
    top = bottom = number
    while not options.keep_rows and bottom - number < MOST_HEADER_ROWS and bottom + 1 in head:
        row, below = head[bottom + 1], _below(head, bottom + 1)
        if not (_continues_header(cells, row, below) or (row != cells and _is_detail(row, below))):
            break
        bottom += 1
    above = head.get(number - 1, [])
    if bottom > number:
        names = _joined(cells, head[number + 1], keep_upper=True)
        where = f"{rows_named(list(range(number + 1, bottom + 1)))} ({quoted(filled(head[number + 1]), 3)})"
        remarks.note(f"Took {where} as part of the header, not as data (--keep-rows).")
    if options.header_row is None and filled(above[1:]) and not _is_comment(above):
        grouped = _joined(above, names, keep_upper=False)
        if grouped != names:
            names, top = grouped, number - 1
            remarks.note(f"Completed the names in row {number} with the groups in row {top} (--header-row).")
    if filled(head.get(bottom + 1, [])) == ["#"] and _is_comment(cells):
        bottom += 1
    _report_skipped(head, top, remarks, chosen=options.header_row is not None)
    return Header(names, number, cells, bottom + 1)


def is_heading(row: list[str], below: list[list[str]]) -> bool:
    """Whether this row is labels that stand over columns of numbers or dates."""
    return _labels_only(row, below) and _contrast(row, below) > 0


def _is_comment(row: list[str]) -> bool:
    # A lone # before other cells names a column of row numbers.
    return row[0].startswith(COMMENT_SIGNS) and not (row[0] == "#" and any(row[1:]))


def _below(head: Rows, number: int) -> list[list[str]]:
    return [row for other, row in head.items() if other > number][:LOOK_AHEAD]


def _first_table_row(head: Rows) -> int:
    rows = {number: row for number, row in head.items() if not _is_comment(row)} or head
    # A blank corner above the row labels does not make a header narrower.
    widths = {number: len(filled(row)) + (not row[0] and all(row[1:])) for number, row in rows.items()}
    # One overlong row is a fault, not the width of the table.
    widest = sorted(widths.values())[-2:][0] if len(widths) > 2 else max(widths.values())
    first = next(number for number, width in widths.items() if width > widest / 2)

    # Details of an export, as pairs of name and value, can be nearly as wide as the table under them.
    seen, valued = widths[first], False
    for count, number in enumerate([number for number in rows if number > first][:LOOK_AHEAD], 1):
        below = _below(rows, number)
        after_gap = number - 1 not in head and rows[number] != rows[first]
        apart = after_gap and widths[number] >= max(seen, 2) and len(below) > count and count < 15
        # The commas of a title can make it as wide as the table, but the lines under it are narrow again.
        resumes = count > 1 and widths.get(number - 1) == 1 and 2 < seen <= widths[number] and not valued
        valued = valued or any(map(is_value, rows[number][1:]))
        # Under a row that has only its key, numbers that could be years are data.
        resumes = resumes and (not valued or " " in filled(rows[number - 1])[0])
        if (widths[number] > seen or apart or (resumes and len(below) > 1)) and is_heading(rows[number], below):
            complete = len(set(filled(rows[number]))) == len(rows[number])
            if complete or number > first + 1 or not _continues_header(rows[first], rows[number], below):
                first = number
            break
        if after_gap and widths[number] > seen and _labels_only(rows[number], below) and count < 15 and seen <= 2:
            return number
        seen = max(seen, widths[number])

    # A header may itself be written as a comment.
    before = max((number for number in head if number < first and filled(head[number]) != ["#"]), default=first)
    if before not in rows and len(filled(head[before])) >= max(2, widths[first]):
        return first if is_heading(rows[first], _below(rows, first)) else before
    return first


def _contrast(row: list[str], below: list[list[str]]) -> int:
    """How many cells are not what their column of numbers or dates holds."""
    kinds = usual_kinds(below, len(row))
    pairs = [(cell, usual) for cell, usual in zip(row, kinds, strict=True) if usual in ("number", "date")]
    scale = _is_scale(row) and not any(map(_is_scale, below[:3]))
    return sum(bool(cell) and not is_marker(cell) and (scale or kind(cell) != usual) for cell, usual in pairs)


def _is_scale(row: list[str]) -> bool:
    """Whether the numbers in a row could be labels: years, 0, 1, 2 from a program that had no names, or wavelengths."""
    cells = [cell for cell in row if kind(cell) == "number"]
    if len(cells) < 2 or not all(re.fullmatch(r"\d+(?:[.,]\d+)?", cell) for cell in cells):
        return False
    numbers = [float(cell.replace(",", ".")) for cell in cells]
    steps = {right - left for left, right in pairwise(numbers)}
    if all(map(is_year, cells)):
        return steps != {0}
    counting = len(numbers) > 2 and steps == {1} and numbers[0] <= 1
    even = min(map(abs, steps)) > max(map(abs, steps)) / 3
    return counting or (len(numbers) > 4 and len({step > 0 for step in steps}) == 1 and even)


def _labels_only(row: list[str], below: list[list[str]]) -> bool:
    kinds = [kind(cell) for cell in row]
    scale = _is_scale(row) and not any(map(_is_scale, below[:3]))
    return ("number" not in kinds or scale) and (kinds.count("date") != 1 or not is_value(row[0]))


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    kinds = usual_kinds(below, len(row))
    values = [at for at, cell in enumerate(row) if is_value(cell)]
    if not below or not values or any(kinds[at] == "text" for at in values if len(values) == 1):
        return False
    columns = [[other[at] for other in below] for at in range(len(row))]
    if any(is_year(row[at]) and not any(map(is_year, columns[at])) for at in values) and all(
        is_year(row[at]) for at in values
    ):
        return False
    # A word that never comes again, over a column whose words repeat, is that column's name.
    named = any(
        kind(cell) == "text" and cell not in column and 0 < len(set(filled(column))) < len(filled(column)) / 5
        for cell, column in zip(row, columns, strict=True)
    )
    return not named and _contrast(row, below) == 0 and not (not row[0] and all(columns[0]) and all(row[1:]))


def _continues_header(header: list[str], row: list[str], below: list[list[str]]) -> bool:
    """Whether the row under the header holds units, sub-headings or a rule rather than data."""
    cells = filled(row)
    if not below or row == header or len(row) < 2:
        return False
    if all(re.fullmatch(r":?[-=]{3,}:?", cell) for cell in cells):
        return len(cells) == len(filled(header))
    if any(map(is_value, cells)):
        years = [cell for cell in cells if is_value(cell)]
        gaps = any(cell and not name for name, cell in zip(header[1:], row[1:], strict=True))
        return gaps and len(years) > 1 and all(map(is_year, years)) and not any(map(is_year, below[0][1:]))
    if any(cell and not is_marker(cell) and any(cell == other[at] for other in below) for at, cell in enumerate(row)):
        return False
    kinds = usual_kinds(below, len(row))
    numeric = [at for at, usual in enumerate(kinds) if usual in ("number", "date")]
    labels = [row[at] for at in numeric if row[at] and not is_marker(row[at]) and not re.search(r"\s\d", row[at])]
    lacks_key = any(not cell and all(other[at] for other in below) for at, cell in enumerate(row) if at not in numeric)
    lacks_key = lacks_key or (not row[0] and all(other[0] for other in below))
    if labels:
        alone = len(cells) == 1 and len(row) > 2
        return (
            lacks_key
            or alone
            or len(set(labels)) > 1
            or all(re.fullmatch(r"[(\[].*[)\]]|%|[$€£]", cell) for cell in labels)
        )
    # Survey tools write one word, such as "Response", under every question.
    words = [cell for cell in cells if not is_marker(cell)]
    return lacks_key and len(words) > max(2, len(row) / 2) and (len(set(words)) < len(words) or not all(header))


def _is_detail(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of a two-column series is a name and its value, such as `Unit,%`, rather than an observation."""
    if len(row) != 2 or len(below) < MOST_HEADER_ROWS or kind(row[0]) != "text" or is_marker(row[0]):
        return False
    keys, values = usual_kinds(below, 2)
    return keys in ("number", "date") and values == "number" != kind(row[1])


def _joined(upper: list[str], lower: list[str], *, keep_upper: bool) -> list[str]:
    """One row's names, completed from the other only where they are blank, repeated or span several columns."""
    names, group = [], ""
    own = upper if keep_upper else lower
    for at, (top, bottom) in enumerate(zip(upper, lower, strict=True)):
        group = top or (group if bottom else "")
        spans = keep_upper and at + 1 < len(upper) and not upper[at + 1] and bool(lower[at + 1])
        if own[at] and own.count(own[at]) == 1 and not spans:
            names.append(own[at])
        else:
            names.append(" ".join(dict.fromkeys(filled([group, bottom]))))
    return names


def _report_skipped(head: Rows, top: int, remarks: Remarks, *, chosen: bool) -> None:
    skipped = {number: filled(row) for number, row in head.items() if number < top}
    if not skipped:
        return
    where = f"{rows_named(list(skipped))} above the table ({quoted([cells[0] for cells in skipped.values()], 2)})"
    if not chosen and sum(len(cells) > 1 and any(map(is_value, cells)) for cells in skipped.values()) > 2:
        remarks.warn(f"Left out {where}, which may be a table too. To read it, give --header-row.")
    else:
        remarks.note(f"Left out {where} (--header-row).")
