import io
from dataclasses import dataclass

import polars as pl
import pytest
import xlsxwriter

from datamind.datasets.read import ReadOptions, read_table
from datamind.errors import UnreadableData


@dataclass(frozen=True)
class Result:
    table: pl.DataFrame
    notes: str
    warnings: str

    @property
    def data(self):
        return self.table.to_dict(as_series=False)


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads text or bytes from a file whose name says nothing about its format."""
    folder = tmp_path_factory.mktemp("reading")

    def read(content, **options):
        source, target = folder / "source [1]", folder / "table"
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        target.unlink(missing_ok=True)
        try:
            reading = read_table(source, target, ReadOptions(**options))
        except UnreadableData:
            assert list(folder.iterdir()) == [source]
            raise
        table = pl.read_parquet(target)
        assert (reading.row_count, reading.columns) == (table.height, table.columns)
        assert set(table.dtypes) <= {pl.Int64, pl.Float64, pl.Boolean, pl.String, pl.Date, pl.Datetime("us"), pl.Time}
        return Result(table, "\n".join(reading.notes), "\n".join(reading.warnings))

    return read


@pytest.fixture(scope="session")
def read_column(read):
    """Reads cells as the second column of a CSV file; gives its values and the whole result."""

    def read_column(cells, name="x", **options):
        result = read(f"n,{name}\n" + "".join(f'{n},"{cell}"\n' for n, cell in enumerate(cells)), **options)
        return result.data[name], result

    return read_column


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a file of some dozens of rows stream as a large one does."""
    monkeypatch.setattr("datamind.datasets.read.delimited.FIRST_BLOCK_LINES", 10)
    monkeypatch.setattr("datamind.datasets.read.delimited.BLOCK_CHARACTERS", 200)
    monkeypatch.setattr("datamind.datasets.read.json_flatten.BATCH_ROWS", 10)
    monkeypatch.setattr("datamind.datasets.read.layout.WHOLE_CELLS", 1)


@pytest.fixture
def workbook():
    def workbook(sheets, finish=lambda book: None):
        file = io.BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            finish(book)
        return file.getvalue()

    return workbook
