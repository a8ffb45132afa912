"""How much the reader takes on."""

from datamind.errors import UnreadableData

MAX_BYTES = 5 * 10**9
# A JSON document and a workbook are held in memory whole, at several times their size.
MAX_DOCUMENT_BYTES = 10**9
MAX_COLUMNS = 5_000
MAX_SHEET_CELLS = 10**8
MAX_JSON_DEPTH = 64
MAX_ARCHIVE_DEPTH = 3
MAX_CELL_CHARACTERS = 10**7


def check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise UnreadableData(f"{what} is over the limit of {MAX_BYTES / 1e9:g} GB. Split it, or keep fewer columns.")


def check_document_size(size: int, what: str) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise UnreadableData(
            f"{what} is over the limit of {MAX_DOCUMENT_BYTES / 1e9:g} GB. Save it as CSV, JSON Lines or Parquet."
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise UnreadableData(
            f"The table has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Keep the columns that you need, or swap its rows and columns."
        )


def check_cells(cells: int) -> None:
    if cells > MAX_SHEET_CELLS:
        raise UnreadableData(
            f"The sheet spans more than {MAX_SHEET_CELLS:,} cells, which is the limit. "
            "Delete any stray cells far from the table, or save it as CSV."
        )


def too_deep() -> UnreadableData:
    return UnreadableData(f"The JSON is nested deeper than the limit of {MAX_JSON_DEPTH} levels. Flatten it first.")
