"""Cuts the table out of a sheet of rows: names from its header, and batches that hold only its data."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from datamind.datasets.read.cells import kind, usual_kind
from datamind.datasets.read.footer import FOOTER_ROWS, before_footer, before_next_table
from datamind.datasets.read.header import LOOK_AHEAD, Header, find_header
from datamind.datasets.read.missing import is_marker
from datamind.datasets.read.options import ReadOptions
from datamind.datasets.read.remarks import Remarks, quoted, rows_named
from datamind.datasets.read.table import CELLS, FIELDS, ROW, Table, rows_of
from datamind.datasets.read.totals import inner_totals
from datamind.errors import UnreadableData
from datamind.methods.words import count

HEAD_ROWS = 300
# A table of up to this many cells is judged whole, so that totals can be checked against their columns.
WHOLE_CELLS = 1_000_000


def cut_table(sheet: Table, options: ReadOptions, remarks: Remarks) -> Table:
    head = _head(sheet, options)
    header = find_header(rows_of(head), options, remarks)
    fields = head.filter(pl.col(ROW) == header.row)[FIELDS].first() if header.row else None
    body = head.filter(pl.col(ROW) >= header.first_data_row)
    width = fields if isinstance(fields, int) else body[FIELDS].mode().max()
    assert isinstance(width, int | None)
    names = header.names
    # R writes no name above its row names, so every row is one field longer than the header.
    if width and header.row and body.height > 1 and (body[FIELDS] == width + 1).all():
        labels, last = body["0"], body[str(width)]
        if labels.is_unique().all() and not last.has_nulls():
            names, width = ["", *names[:-1]], width + 1
            remarks.warn("The header is one name short, so the first column was taken as row labels. Check the names.")
    if sheet.separator and len(names) == 1 and re.search(r"\w[,;\t|]\w", names[0]):
        remarks.warn(
            "All values are in one column, though its name holds a separator. Try --separator or --quote none."
        )
    elif (
        sheet.separator and len(names) == 1 and body["0"].str.count_matches(r"\S {2,}\S").gt(0).sum() > body.height / 2
    ):
        remarks.warn("All values are in one column, though they look aligned with spaces. Try --separator space.")
    return replace(sheet, names=names, batches=partial(_body, sheet, header, width or 0, options))


def _head(sheet: Table, options: ReadOptions) -> pl.DataFrame:
    wanted = options.header_row or 0
    parts: list[pl.DataFrame] = []
    for batch in sheet.batches(Remarks()):
        batch = batch.filter(pl.col(ROW).is_between(wanted - HEAD_ROWS, options.last_row or 1 << 62))
        parts.append(_without_empty_rows(batch))
        if sum((part[ROW] >= wanted).sum() for part in parts) >= HEAD_ROWS:
            break
    head = pl.concat(parts, how="diagonal").filter((pl.col(ROW) >= wanted).cum_sum() <= HEAD_ROWS)
    if wanted and wanted not in head[ROW]:
        raise UnreadableData(f"Row {wanted} is empty or past the end. Give --header-row the row that has the names.")
    if head.is_empty():
        raise UnreadableData("It holds no values. Check the export that made it.")
    return head


def _body(sheet: Table, header: Header, width: int, options: ReadOptions, remarks: Remarks) -> Iterator[pl.DataFrame]:
    empty = 0
    repeats: list[int] = []
    short: list[int] = []
    long: list[int] = []
    for batch, first, last in _gathered(sheet.batches(remarks)):
        if first or options.last_row:
            batch = batch.filter(pl.col(ROW).is_between(header.first_data_row, options.last_row or 1 << 62))
        empty += batch.height
        batch = _without_empty_rows(batch)
        empty -= batch.height
        if not options.keep_rows:
            if first and last and not options.last_row:
                batch = before_next_table(batch, header.cells, remarks)
            repeated = _repeated_headers(batch, header.cells)
            repeats += repeated
            batch = batch.filter(~pl.col(ROW).is_in(repeated)) if repeated else batch
            if last and not options.last_row:
                batch = before_footer(batch, remarks, whole=first)
            if first and last and (totals := inner_totals(batch, remarks)):
                batch = batch.filter(~pl.col(ROW).is_in(totals))
                remarks.note(f"Left out the totals in {rows_named(totals)} (--keep-rows).")
        if first and last:
            _warn_of_undated_rows(batch, remarks)
        named = max((at + 1 for at, name in enumerate(header.names) if name), default=width)
        short += batch[ROW].filter(batch[FIELDS] < min(width, named)).to_list()
        if beyond := batch.select(CELLS).columns[width:]:
            long += batch.filter(pl.any_horizontal(pl.col(beyond).str.strip_chars() != ""))[ROW].to_list()
        yield batch

    if empty:
        remarks.note(f"Left out {count(empty, 'empty row')}.")
    if repeats:
        remarks.note(f"Left out the header's repeats in {rows_named(repeats)} (--keep-rows).")
    if short:
        remarks.warn(
            f"There are fewer fields than columns in {rows_named(short)}, so the last ones count as missing. "
            "Check that the file is not cut off, and that --separator is right."
        )
    if long:
        remarks.warn(
            f"There are more fields than columns in {rows_named(long)}, so values there may be shifted; the extra ones "
            "are in added columns. Put quotes around values that hold the separator, or give --header-row."
        )


def _warn_of_undated_rows(body: pl.DataFrame, remarks: Remarks) -> None:
    """In a table with one row for each date, figures beside a label are of another kind."""
    edges = rows_of(body.head(LOOK_AHEAD)) | rows_of(body.tail(LOOK_AHEAD))
    if usual_kind(row[0] for row in edges.values()) != "date":
        return
    odd = {
        number: row[0]
        for number, row in edges.items()
        if kind(row[0]) == "text" and not is_marker(row[0]) and re.search(r"[^\W\d]{4}", row[0])
    }
    if odd:
        remarks.warn(
            f"Kept {rows_named(list(odd))} ({quoted(odd.values(), 3)}), with a label where the others have a date. "
            "If such a row is a summary and not data, remove it, or end the table with --last-row."
        )


def _gathered(batches: Iterator[pl.DataFrame]) -> Iterator[tuple[pl.DataFrame, bool, bool]]:
    """Each batch, and whether it is the first and the last. Small ones are joined, so that no footer is split."""
    held, first = next(batches), True
    for batch in batches:
        small_start = first and held.height * held.width < WHOLE_CELLS
        if small_start or batch.height < min(FOOTER_ROWS, held.height / 10):
            held = pl.concat([held, batch], how="diagonal")
        else:
            yield held, first, False
            held, first = batch, False
    yield held, first, True


def _without_empty_rows(batch: pl.DataFrame) -> pl.DataFrame:
    suspects = batch
    for name in batch.select(CELLS).columns:
        blank = suspects[name].str.strip_chars().fill_null("") == ""
        if not blank.any():
            return batch
        suspects = suspects if blank.all() else suspects.filter(blank)
    return batch.filter(~pl.col(ROW).is_in(suspects[ROW].implode()))


def _repeated_headers(batch: pl.DataFrame, header: list[str]) -> list[int]:
    named = [(str(at), name) for at, name in enumerate(header[: batch.width - 2]) if name]
    # In a single column, a value may well be the same as its name.
    if len(named) < 2:
        return []
    for column, name in named:
        same = batch[column].str.strip_chars() == name
        if not same.any():
            return []
        batch = batch.filter(same)
    return batch[ROW].to_list()
