"""A trial's past: the analyses of every table but its own.

Each table is analysed alone, in an empty data folder. In a shared one, a later table would recall the questions of an
earlier one, and then hand them back when that one is tested.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from datamind.db import sqlite
from datamind.db.base import Base
from datamind.db.location import DATABASE_FILE, Location
from datamind.errors import StorageError


def merge_folders(sources: Sequence[Path], folder: Path) -> None:
    """Start a data folder with the rows of others, and links to their tables, by which recall tells a copy."""
    (folder / "datasets").mkdir(parents=True)
    sqlite.prepare(Location(folder))
    for source in sources:
        try:
            _copy_rows(source / DATABASE_FILE, folder / DATABASE_FILE)
            for files in (source / "datasets").iterdir():
                (folder / "datasets" / files.name).symlink_to(files.absolute())
        except (OSError, sqlite3.Error) as error:
            raise StorageError(f"Cannot use {source}: {error}. Delete it to have it made again.") from error


def _copy_rows(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(target)) as merged, merged:
        merged.execute("ATTACH DATABASE ? AS source", [str(source)])
        for table in Base.metadata.sorted_tables:
            # Every database counts from 1, so a running number is given anew.
            kept = ", ".join(f'"{each.name}"' for each in table.c if each is not table.autoincrement_column)
            merged.execute(f'INSERT INTO main."{table.name}" ({kept}) SELECT {kept} FROM source."{table.name}"')
