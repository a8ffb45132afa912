"""Tells rows that sum up a table from rows of data that happen to be called Total."""

import math
import re

import polars as pl

from datamind.datasets.read.cells import filled, is_value, kind, usual_kinds
from datamind.datasets.read.remarks import Remarks, rows_named
from datamind.datasets.read.table import CELLS, ROW, rows_of

WORDS = (
    r"(?:grand |sub-?\s?)?totals?|totale|totaal|totalt|totaux|total g[eé]n[eé]ral|total geral|sum|summe|summa|suma"
    r"|gesamt|gesamtsumme|gesamtergebnis|insgesamt|zwischensumme|razem|celkem|toplam"
    r"|итого|всего|合計|合计|总计|總計|総計|小計|합계"
)
EXACT = rf"(?i)^\W*(?:{WORDS})\W*$"
LOOSE = rf"(?i)^\W*(?:{WORDS})\b|\b(?:{WORDS})\W*$"
SUMMARY = re.compile(r"(?i)\W*(?:average|avg|mean|median|min|max|minimum|maximum|count|all|overall|std\.? ?dev)\W*")
SUBTOTAL = re.compile(r"(?i)sub-?\s?total|zwischensumme|小計")
# Labels stand in the first columns.
LABEL_COLUMNS = 4
COMPARED_COLUMNS = 12


def is_closing_total(row: list[str], above: pl.DataFrame, *, whole: bool) -> bool:
    """Whether the last row sums up `above`, which is all the rows before it if `whole`."""
    if above.height < 2 or not any(kind(cell) == "number" for cell in row):
        return False
    recent = list(rows_of(above.tail(50)).values())
    recent = [other for other in recent if not _is_labelled(other)] or recent
    words = [(at, cell) for at, cell in enumerate(row) if kind(cell) == "text"]
    at, label = next((word for word in words if re.search(LOOSE, word[1])), words[0] if words else (0, ""))
    if label and (above[str(at)].str.strip_chars() == label).any():
        return False
    gaps = _has_gaps(row, recent)
    out_of_place = bool(label) and usual_kinds(recent, len(row))[at] in ("number", "date", "empty")
    if SUMMARY.fullmatch(label) and (gaps or out_of_place):
        return True
    labelled = bool(re.search(LOOSE, label))
    if labelled and (gaps or out_of_place):
        return True
    if not (labelled or gaps or (whole and len(words) == 1)):
        return False
    exact, close, largest, compared = _against_sums(row, above)
    if labelled:
        alone = len(words) == 1 and bool(re.search(EXACT, label))
        return (
            close > 0
            or (len(words) == 1 and largest > compared / 2 and not whole)
            or (alone and (largest > 0 or compared > 1))
        )
    if gaps and not words:
        # Its publisher may have taken rows out since, so a lone figure far above its column need not add up.
        lone = len(filled(row)) <= len(filled(recent[-1])) / 4 and above.height > 3
        towers = lone and _against_sums(row, above, margin=2)[2] == compared > 0
        return towers or (whole and exact > 0 and exact >= compared / 2)
    return above.height > 3 and exact > max(1, compared / 2) and len(words) == 1


def inner_totals(body: pl.DataFrame, remarks: Remarks) -> list[int]:
    """The numbers of rows that are subtotals, or a total that comes first. Warns of any that only might be."""
    names = body.select(CELLS).columns[:LABEL_COLUMNS]
    labelled = pl.any_horizontal(pl.col(names).str.contains(LOOSE)).fill_null(False)
    found, plain = body.filter(labelled), body.filter(~labelled)
    if found.is_empty() or found.height > plain.height:
        return []
    recent = list(rows_of(plain.head(200)).values())
    certain, possible = [], []
    previous = 0
    for number, row in rows_of(found.head(2_000)).items():
        label = next((cell for cell in row if re.search(LOOSE, cell)), "")
        if not any(map(is_value, filled(row))):
            continue
        opening = number == body[ROW][0] and found.height == 1
        group = plain if opening else plain.filter(pl.col(ROW).is_between(previous, number))
        previous = number
        marked = opening or SUBTOTAL.search(label) or _has_gaps(row, recent)
        if marked and _against_sums(row, group)[1]:
            certain.append(number)
        elif re.search(EXACT, label):
            possible.append(number)
    if possible:
        remarks.warn(
            f"Kept {rows_named(possible)}, labelled as totals. If they add up other rows, sums count those twice: "
            "filter them out, or end the table with --last-row."
        )
    return certain


def _is_labelled(row: list[str]) -> bool:
    return any(re.search(EXACT, cell) or SUMMARY.fullmatch(cell) for cell in row[:LABEL_COLUMNS])


def _has_gaps(row: list[str], others: list[list[str]]) -> bool:
    """Whether the row is empty in a column that names or dates every other row."""
    always = [at for at, cell in enumerate(row) if not cell and all(other[at] for other in others)]
    return any(at == 0 or kind(others[0][at]) != "number" for at in always)


def _against_sums(row: list[str], rows: pl.DataFrame, margin: float = 1) -> tuple[int, int, int, int]:
    """How many of the row's numbers equal their column's sum, come close to it, exceed every value, and were tried."""
    exact = close = largest = compared = 0
    positions = [at for at, cell in enumerate(row) if kind(cell) == "number"][:COMPARED_COLUMNS]
    for at in positions:
        cells = pl.concat([pl.Series([row[at]]), rows[str(at)]]).str.replace(r"^\s*[(−]", "-")
        # The decimal mark is not known yet, so both are tried.
        point = cells.str.replace_all(r"[^\d.eE-]", "")
        comma = cells.str.replace_all(r"[^\d,-]", "").str.replace(",", ".", literal=True)
        readings = [texts.cast(pl.Float64, strict=False) for texts in (point, comma)]
        pairs = [(numbers[0], numbers[1:].drop_nulls()) for numbers in readings if numbers[0]]
        pairs = [(total, parts) for total, parts in pairs if len(parts)]
        compared += bool(pairs)
        exact += any(
            math.isclose(total, parts.sum(), rel_tol=1e-5) and (parts != 0).sum() > 1 for total, parts in pairs
        )
        close += any(math.isclose(total, parts.sum(), rel_tol=0.01) for total, parts in pairs)
        largest += any((parts * margin < total).all() for total, parts in pairs[:1])
    return exact, close, largest, compared
