import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from datamind.cli import flags
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import grid, out, plain, print_json
from datamind.datasets.read.options import ReadOptions

if TYPE_CHECKING:
    from datamind.datasets.store import Dataset


@flags.with_read_flags
def read(
    source: flags.Source,
    options: ReadOptions,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the table as .csv, .parquet or .xlsx.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Read a table, and say how it was understood."""
    from datamind.datasets.export import check_target, export_table

    if to:
        check_target(to, source)

    async def work(session: Session) -> "Dataset":
        dataset = await session.dataset(source, options)
        if to:
            await asyncio.to_thread(export_table, dataset.table, to)
        return dataset

    dataset = run_session(work)
    if as_json:
        print_json(dataset.reading.model_dump(mode="json"))
        return
    columns = dataset.profile.columns
    out.print(plain(f"{dataset.filename}: {dataset.profile.row_count:,} rows, {len(columns):,} columns", "bold"))
    out.print(grid(["Column", "Type"], [(column.name, column.type) for column in columns]))
    for note in dataset.reading.notes:
        out.print(plain(f"Note: {note}"))
    if to:
        out.print(plain(f"Wrote {to}"), soft_wrap=True)
