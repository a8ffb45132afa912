"""The tables that a report's scripts ran on, packed so that replay and the notebook need only the report's folder."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from datamind.analysis.finding import Stage
from datamind.analysis.quality import at_stage
from datamind.datasets.staging import staging_folder
from datamind.datasets.store import hash_file
from datamind.reports.report import Report
from datamind.reports.stored import TABLES_FOLDER, StoredTable

BATCH_CELLS = 2_000_000
# The latest first, since stages that no step tells apart share one file, which is named after the latest.
_STAGES: tuple[Stage, ...] = ("cleaned", "repaired", "as_read")


@dataclass(frozen=True)
class Packed:
    stored: StoredTable
    source: Path


@contextmanager
def pack_tables(report: Report, scratch: Path) -> Iterator[Mapping[Stage, Packed]]:
    """A table from before the cleaning keeps only the columns that a script was given."""
    dataset, reruns = report.dataset, [finding.rerun for finding in report.findings if finding.rerun]
    packed: dict[Stage, Packed] = {}
    with staging_folder(scratch) as staging:
        for table in dict.fromkeys(at_stage(dataset, rerun.stage).table for rerun in reruns):
            stages = [stage for stage in _STAGES if at_stage(dataset, stage).table == table]
            given = [rerun.columns for rerun in reruns if rerun.stage in stages]
            source = table
            if "cleaned" not in stages and all(given):
                source = staging / table.name
                _copy_columns(table, list(dict.fromkeys(name for names in given for name in names or ())), source)
            # With the file's hash in its name, a table cannot be the very file that was analysed.
            path = f"{TABLES_FOLDER}/{stages[0]}-{dataset.sha256[:8]}.parquet"
            packed |= dict.fromkeys(stages, Packed(StoredTable(path=path, sha256=hash_file(source)), source))
        yield packed


def _copy_columns(source: Path, names: Sequence[str], target: Path) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetFile(source, pre_buffer=False) as file:
        schema = file.schema_arrow.empty_table().select(names).schema
        with pq.ParquetWriter(target, schema) as writer:
            for batch in file.iter_batches(max(1, BATCH_CELLS // len(names)), columns=names):
                writer.write_batch(batch.select(names))
