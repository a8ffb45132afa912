"""Write a report into a folder that may also hold the user's own files."""

import json
import logging
import shutil
import tempfile
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from datamind.datasets.clean.files import cleaning_files
from datamind.datasets.export import write_csv
from datamind.datasets.store import Dataset
from datamind.errors import StorageError
from datamind.reports.attachments import Attachments, Companions
from datamind.reports.charts import CHART_PATH, CHARTS_FOLDER, load_charts
from datamind.reports.formats import FORMATS, PDF_FILE
from datamind.reports.formats.findings import document
from datamind.reports.formats.pdf import PdfFailed
from datamind.reports.report import Report
from datamind.reports.stored import FINDINGS_FILE, TABLE_PATH, TABLES_FOLDER
from datamind.reports.tables import pack_tables

log = logging.getLogger(__name__)

CLEANED_FILE = "cleaned.csv"

# A file's bytes, or what streams it to a path.
Content = bytes | Callable[[Path], object]


def prepare_folder(folder: Path, analysed: str) -> None:
    """Create the folder, and fail now rather than after the analysis if a report cannot be written there.

    `analysed` is the name of the analysed file, which is never written over.
    """
    try:
        for path in (folder / CHARTS_FOLDER, folder / TABLES_FOLDER, folder, *folder.parents):
            if path.exists() and not path.is_dir():
                raise StorageError(
                    f"{path} is a file where the report needs a folder. Move it, or choose another folder."
                )
        for path in (folder / name for name in (*FORMATS, CLEANED_FILE)):
            if path.is_dir():
                raise StorageError(
                    f"{path} is a folder where the report needs a file. Move it, or choose another folder."
                )
            if path.exists() and path.name != analysed.casefold() and not (folder / FINDINGS_FILE).exists():
                raise StorageError(
                    f"{path} is no part of an earlier report, and would be replaced. Move it, or choose another folder."
                )
        folder.mkdir(parents=True, exist_ok=True)
        for path in filter(Path.is_dir, (folder, folder / CHARTS_FOLDER, folder / TABLES_FOLDER)):
            tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise StorageError(f"Cannot write a report to {folder}: {error.strerror}. Choose another folder.") from error


def write_report(report: Report, folder: Path) -> dict[str, Any]:
    """Write every format, the charts, the tables and the cleaning. Returns findings.json, with absolute chart paths."""
    prepare_folder(folder, report.dataset.filename)
    try:
        earlier = _earlier_files(folder)
        present = {f"{CHARTS_FOLDER}/{path.name}" for path in folder.glob(f"{CHARTS_FOLDER}/*")}
        charts = load_charts(report, taken=frozenset(present - earlier))
        companions, files = _companions(report.dataset, folder) if report.dataset.cleaning else (None, {})
        files |= {chart.path: chart.png for chart in charts.values()}
        with pack_tables(report, folder) as tables:
            attachments = Attachments(charts, {stage: each.stored for stage, each in tables.items()}, companions)
            files |= {each.stored.path: partial(shutil.copyfile, each.source) for each in tables.values()}
            files |= {name: render(report, attachments) for name, render in FORMATS.items() if name != PDF_FILE}
            _write_together(folder, files)
        # The analysed file may itself be one of the earlier report's tables.
        for stale in {*earlier, PDF_FILE} - {*files, f"{TABLES_FOLDER}/{report.dataset.filename}"}:
            (folder / stale).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write the report to {folder}: {error}. Check the free disk space, or choose another folder."
        ) from error
    _write_pdf(report, attachments, folder)
    return document(report, attachments, folder.absolute())


def _write_pdf(report: Report, attachments: Attachments, folder: Path) -> None:
    """Last and alone, so that nothing that happens inside Typst can cost the other files."""
    try:
        _write_together(folder, {PDF_FILE: FORMATS[PDF_FILE](report, attachments)})
    except PdfFailed as error:
        log.warning("%s", error)
    except OSError as error:
        log.warning("Cannot write %s: %s. The other files are complete.", folder / PDF_FILE, error.strerror)


def _companions(dataset: Dataset, folder: Path) -> tuple[Companions, dict[str, Content]]:
    cleaning = cleaning_files(dataset, folder)
    # The analysed file may itself be this folder's cleaned table.
    table = "cleaned_2.csv" if dataset.filename.casefold() == CLEANED_FILE else CLEANED_FILE
    files: dict[str, Content] = {path.name: content for path, content in cleaning.to_write.items()}
    files[table] = partial(write_csv, dataset.table)
    return Companions(table, cleaning.recipe.name, cleaning.script.name), files


def _earlier_files(folder: Path) -> set[str]:
    """The charts and tables that the folder's last report lists. Any other file is the user's."""
    try:
        earlier = json.loads((folder / FINDINGS_FILE).read_bytes())
        listed = {finding["chart"] for finding in earlier["findings"]}
        listed |= {table["path"] for table in earlier.get("inputs", {}).get("tables", {}).values()}
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return set()
    return {path for path in listed if isinstance(path, str) and (CHART_PATH.fullmatch(path) or TABLE_PATH.match(path))}


def _write_together(folder: Path, files: dict[str, Content]) -> None:
    """Nothing is renamed until all is written, so that a full disk leaves the earlier report whole."""
    staged = {folder / name: (folder / name).with_name(f".{uuid.uuid4().hex}.tmp") for name in files}
    try:
        for temporary, content in zip(staged.values(), files.values(), strict=True):
            temporary.parent.mkdir(exist_ok=True)
            if isinstance(content, bytes):
                temporary.write_bytes(content)
            else:
                content(temporary)
        for target, temporary in staged.items():
            temporary.replace(target)
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)
