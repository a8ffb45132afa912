"""Write a report into a folder that may also hold the user's own files."""

import json
import tempfile
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any

from datamind.datasets.clean.files import cleaning_files
from datamind.datasets.export import write_csv
from datamind.datasets.store import Dataset
from datamind.errors import StorageError
from datamind.reports.charts import CHART_PATH, CHARTS_FOLDER, load_charts
from datamind.reports.formats import FINDINGS_FILE, FORMATS
from datamind.reports.formats.findings import document
from datamind.reports.report import Companions, Report

CLEANED_FILE = "cleaned.csv"

# A file's bytes, or the stored table that it is streamed from.
Content = bytes | Path


def prepare_folder(folder: Path) -> None:
    """Create the folder, and fail now rather than after the analysis if a report cannot be written there."""
    try:
        for path in (folder / CHARTS_FOLDER, folder, *folder.parents):
            if path.exists() and not path.is_dir():
                raise StorageError(
                    f"{path} is a file where the report needs a folder. Move it, or choose another folder."
                )
        for path in (folder / name for name in (*FORMATS, CLEANED_FILE)):
            if path.is_dir():
                raise StorageError(
                    f"{path} is a folder where the report needs a file. Move it, or choose another folder."
                )
        folder.mkdir(parents=True, exist_ok=True)
        for path in filter(Path.is_dir, (folder, folder / CHARTS_FOLDER)):
            tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise StorageError(f"Cannot write a report to {folder}: {error.strerror}. Choose another folder.") from error


def write_report(report: Report, folder: Path) -> dict[str, Any]:
    """Write every format, the charts and the cleaning. Returns findings.json, with absolute chart paths."""
    prepare_folder(folder)
    try:
        earlier = _earlier_charts(folder)
        present = {f"{CHARTS_FOLDER}/{path.name}" for path in folder.glob(f"{CHARTS_FOLDER}/*")}
        charts = load_charts(report, taken=frozenset(present - earlier))
        files: dict[str, Content] = {chart.path: chart.png for chart in charts.values()}
        if report.dataset.cleaning:
            companions, contents = _companions(report.dataset, folder)
            report, files = replace(report, companions=companions), files | contents
        files |= {name: render(report, charts) for name, render in FORMATS.items()}
        _write_together(folder, files)
        for stale in earlier - files.keys():
            (folder / stale).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write the report to {folder}: {error}. Check the free disk space, or choose another folder."
        ) from error
    return document(report, charts, folder.absolute())


def _companions(dataset: Dataset, folder: Path) -> tuple[Companions, dict[str, Content]]:
    cleaning = cleaning_files(dataset, folder)
    # The analysed file may itself be this folder's cleaned table.
    table = "cleaned_2.csv" if dataset.filename.casefold() == CLEANED_FILE else CLEANED_FILE
    contents = {path.name: content for path, content in cleaning.to_write.items()}
    return Companions(table, cleaning.recipe.name, cleaning.script.name), {table: dataset.table, **contents}


def _earlier_charts(folder: Path) -> set[str]:
    """The charts that the folder's last report lists. Any other file is the user's."""
    try:
        listed = {finding["chart"] for finding in json.loads((folder / FINDINGS_FILE).read_bytes())["findings"]}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return set()
    return {path for path in listed if isinstance(path, str) and CHART_PATH.fullmatch(path)}


def _write_together(folder: Path, files: dict[str, Content]) -> None:
    """Nothing is renamed until all is written, so that a full disk leaves the earlier report whole."""
    staged = {folder / name: (folder / name).with_name(f".{uuid.uuid4().hex}.tmp") for name in files}
    try:
        for temporary, content in zip(staged.values(), files.values(), strict=True):
            temporary.parent.mkdir(exist_ok=True)
            if isinstance(content, Path):
                write_csv(content, temporary)
            else:
                temporary.write_bytes(content)
        for target, temporary in staged.items():
            temporary.replace(target)
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)
