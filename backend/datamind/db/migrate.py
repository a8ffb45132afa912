"""Bring a database file up to this version's tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import URL, Connection, NullPool, create_engine, inspect

from datamind.errors import StorageError

if TYPE_CHECKING:
    from alembic.config import Config

SCRIPTS = Path(__file__).with_name("alembic")


def migrate(path: Path) -> None:
    # Scripts are named after their revision, so an up-to-date start need not import Alembic.
    known = sorted(script.name.partition("_")[0] for script in (SCRIPTS / "versions").glob("[0-9]*.py"))
    # Foreign keys stay off here: rebuilding a table with them on would delete every row that it owns.
    engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool, connect_args={"timeout": 60})
    with FileLock(path.with_suffix(".lock")), engine.connect() as connection:
        current = _revision(connection)
        if current == known[-1]:
            return
        if current is not None and current not in known:
            raise StorageError(f"{path} was written by a newer DataMind. Upgrade DataMind to open it.")
        _upgrade(connection)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    return config


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _upgrade(connection: Connection) -> None:
    from alembic import command

    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    # The driver starts no transaction for DDL, and a migration must happen whole or not at all.
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    command.upgrade(alembic_config(connection), "head")
    if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise StorageError(f"The upgrade was undone: rows of {broken[0]} point nowhere. Restore a backup.")
    connection.commit()
