import asyncio
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from datamind.cli import flags
from datamind.cli.findings import print_indented
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import grid, out, plain, print_json
from datamind.datasets.read.options import ReadOptions
from datamind.errors import StorageError
from datamind.methods.words import count

if TYPE_CHECKING:
    from datamind.datasets.clean.files import CleaningFiles
    from datamind.datasets.store import Dataset


@flags.with_read_flags
def clean(
    source: flags.Source,
    options: ReadOptions,
    clean: flags.Clean = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the cleaned table as .csv, .parquet or .xlsx.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Clean a table, compare it before and after, and write the recipe and a pandas script."""
    from datamind.datasets.export import check_target, export_table

    if to:
        check_target(to, source)

    async def work(session: Session) -> "Dataset":
        dataset = await session.cleaned(source, options, clean, quiet=True)
        if to:
            session.live.stage(f"Writing {to}")
            await asyncio.to_thread(export_table, dataset.table, to)
        return dataset

    dataset = run_session(work)
    files = _write_files(dataset, to.parent if to else Path())
    if as_json:
        print_json(_document(dataset, files, to))
    else:
        _print_cleaning(dataset, files, to)


def _write_files(dataset: "Dataset", folder: Path) -> "CleaningFiles":
    from datamind.datasets.clean.files import cleaning_files

    try:
        files = cleaning_files(dataset, folder, prefix=f"{dataset.filename.partition('.')[0] or 'table'}_")
        for path, content in files.to_write.items():
            path.write_bytes(content)
    except OSError as error:
        raise StorageError(
            f"Cannot write the recipe and the script to {folder.absolute()}: {error.strerror}. "
            "Give --to a file in another folder."
        ) from error
    return files


def _document(dataset: "Dataset", files: "CleaningFiles", to: Path | None) -> dict[str, Any]:
    paths = {"table": to, "recipe": files.recipe, "script": files.script}
    return {
        "row_count": dataset.profile.row_count,
        "applied": [
            change.step.model_dump() | {"count": change.count, "text": change.words()} for change in dataset.changes
        ],
        "waiting": [step.model_dump() | {"text": step.words()} for step in dataset.recipe.waiting],
        "comparison": dataset.cleaning.comparison.model_dump() if dataset.cleaning else None,
        "files": {name: str(path.absolute()) if path else None for name, path in paths.items()},
    }


def _print_cleaning(dataset: "Dataset", files: "CleaningFiles", to: Path | None) -> None:
    from datamind.reports.cleaning import cleaning_section

    section, profile = cleaning_section(dataset), dataset.profile
    size = f"{count(profile.row_count, 'row')}, {count(len(profile.columns), 'column')}"
    out.print(plain(f"{dataset.filename}: {size}", "bold"))
    _print_part("Applied", section.applied or [section.summary])
    _print_part("Before and after", [f"{total.name}: {total.meaning}" for total in section.totals])
    if table := section.comparison:
        out.print()
        out.print(grid(table.headers, table.rows, [at for at, numeric in enumerate(table.numeric) if numeric]))
        if table.note:
            out.print(plain(f"{table.note}; --json gives all.", "dim"))
    _print_part("Waiting for you", section.waiting)
    out.print()
    if section.waiting:
        recipe = shlex.quote(str(files.recipe))
        how = f"`--clean all` applies them all. To choose, set on = true in the recipe and give `--clean {recipe}`."
        out.print(plain(how), soft_wrap=True)
    for name, path in {
        "Table": to or "not written; give --to FILE",
        "Recipe": files.recipe,
        "Script": files.script,
    }.items():
        out.print(plain(f"{name}: {path}"), soft_wrap=True)


def _print_part(title: str, lines: list[str]) -> None:
    if lines:
        out.print(plain(f"\n{title}", "bold"))
    for line in lines:
        print_indented(plain(line))
