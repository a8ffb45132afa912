"""Reads a local file, as people really save it, into one typed Parquet table."""

from pathlib import Path

from datamind.datasets.read.options import READER_VERSION, Reading, ReadOptions

__all__ = ["READER_VERSION", "ReadOptions", "Reading", "read_table"]


def read_table(source: Path, target: Path, options: ReadOptions) -> Reading:
    """Write the table in `source` to `target` as Parquet, or raise UnreadableData and leave nothing there."""
    # The command line builds its flags from ReadOptions, and must start without loading Polars.
    from datamind.datasets.read.reader import read

    return read(source, target, options)
