"""A trial's past: the analyses of every table but its own.

Each table is analysed alone, in an empty data folder. In a shared one, a later table would recall the questions of an
earlier one, and then hand them back when that one is tested.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from datamind.db.base import Base
from datamind.db.database import DATABASE_FILE
from datamind.db.migrate import migrate


def merge_records(sources: Sequence[Path], folder: Path) -> None:
    """Start a data folder with the rows of other databases. Recall builds its index from them."""
    folder.mkdir(mode=0o700, parents=True)
    migrate(folder / DATABASE_FILE)
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as merged:
        for source in sources:
            merged.execute("ATTACH DATABASE ? AS source", [str(source)])
            with merged:
                for table in Base.metadata.sorted_tables:
                    # Every database counts from 1, so a running number is given anew.
                    kept = ", ".join(f'"{each.name}"' for each in table.c if each is not table.autoincrement_column)
                    merged.execute(f'INSERT INTO main."{table.name}" ({kept}) SELECT {kept} FROM source."{table.name}"')
            merged.execute("DETACH DATABASE source")
