"""Restore a backup into an empty place. It is unpacked, checked and upgraded aside, and only then moved in."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from rich.filesize import decimal
from sqlalchemy import Text, func, select, type_coerce, update

from datamind.analysis.records.runs import end_run
from datamind.backup import contents
from datamind.backup.archive import Reader, Summary, damaged, reading, stays_inside
from datamind.config import DataSettings
from datamind.datasets.staging import is_abandoned, staging_path
from datamind.db import Location, open_database, postgres, transfer
from datamind.db.knowledge_tables import Document, TripleRecord
from datamind.db.location import DATABASE_FILE, profile_names
from datamind.db.revision_tables import RevisionRecord
from datamind.db.tables import AnalysisRun
from datamind.errors import StorageError
from datamind.llm import Progress
from datamind.llm.progress import no_progress

_CUT_SHORT = "A command was still running it when the backup was made."


def restore(data: DataSettings, source: Path, progress: Progress = no_progress) -> Summary:
    source, home = source.expanduser().absolute(), data.home
    server = Location.of_all_profiles(data) if data.database_url else None
    try:
        with reading(source) as archive, _emptied(home), ExitStack() as undo:
            if server:
                postgres.check_empty(server)
            _check_room(archive, home)
            staged = data.model_copy(update={"home": staging_path(home)})
            undo.callback(shutil.rmtree, staged.home, ignore_errors=True)
            staged.home.mkdir(mode=0o700)
            progress("Unpacking and checking the backup", None, None)
            archive.unpack(staged.home)
            databases = _prepare(archive, staged, home)
            with ExitStack() as commit:
                if server:
                    progress("Copying the rows to PostgreSQL", None, None)
                    transfer.copy_in(databases, commit.enter_context(postgres.transaction(server)))
                _flush(staged.home)
                # `profiles` is last, and a rename fails if another process has meanwhile put one there.
                for folder in sorted(staged.home.iterdir()):
                    undo.callback(folder.rename(home / folder.name).rename, folder)
            staged.home.rmdir()
            undo.pop_all()
    except OSError as error:
        raise StorageError(
            f"Cannot restore into {home}: {error.strerror or error}. Check the permissions and the free disk space."
        ) from error
    return Summary.of(archive.manifest, source, home)


@contextmanager
def _emptied(home: Path) -> Iterator[None]:
    """The folder may be a mount point, so it is filled and not replaced. If it was made here, a failure removes it."""
    # A new disk has lost+found, and a restore that was killed has left its own folder.
    found = [path for path in home.iterdir() if path.name != "lost+found"] if home.exists() else []
    if not all(map(is_abandoned, found)):
        raise StorageError(
            f"{home} is not empty, and a restore replaces nothing. "
            "Move it aside, or set DATAMIND__DATA__HOME to a new folder."
        )
    for path in found:
        shutil.rmtree(path)
    new = [folder for folder in (home, *home.parents) if not folder.exists()]
    try:
        home.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        with suppress(OSError):
            for folder in new:
                folder.rmdir()
        raise


def _check_room(archive: Reader, home: Path) -> None:
    needed, free = archive.manifest.size_bytes, shutil.disk_usage(home).free
    if needed > free:
        raise StorageError(
            f"{archive.path} needs {decimal(needed)}, and the disk of {home} has {decimal(free)} free. Make room."
        )


def _prepare(archive: Reader, staged: DataSettings, home: Path) -> list[Location]:
    """Each database, at this version and fit for its new place. Its rows are in SQLite, whatever its URL."""
    if profile_names(staged) != sorted(archive.manifest.uploads):
        raise damaged(archive.path, "it does not hold the profiles that it names")
    profiles = [Location.of_profile(staged.model_copy(update={"profile": name})) for name in profile_names(staged)]
    others = [*(each.inside(contents.SHELF) for each in profiles), Location.of_all_profiles(staged)]
    databases = [*profiles, *(each for each in others if each.exists)]
    for each in databases:
        each.folder.chmod(0o700)
        try:
            transfer.adopt(each, str(archive.path))
        except transfer.Unusable as error:
            name = (each.folder / DATABASE_FILE).relative_to(staged.home)
            raise damaged(archive.path, f"{name} cannot be used: {error.strerror}") from error
        with transfer.opened(each) as rows:
            if outside := [name for name in contents.stored_files(rows) if not stays_inside(name)]:
                raise damaged(archive.path, f"{outside[0]!r} is no place in a data folder")
    for each in profiles:
        uploads = archive.manifest.uploads[each.profile], contents.uploads_uri(home / "profiles" / each.profile)
        asyncio.run(_settle(replace(each, database_url=None), *uploads))
    return databases


def _flush(folder: Path) -> None:
    """A power cut must not leave a folder that looks restored, with empty files."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            os.fsync(file.fileno())


async def _settle(profile: Location, old_uploads: str, new_uploads: str) -> None:
    """Unfinished jobs need nothing: their workers are not in the backup, so the next one takes them up."""
    async with open_database(profile) as db, db.write() as session:
        of_commands = select(AnalysisRun).where(AnalysisRun.status == "running", AnalysisRun.process.is_not(None))
        for run in list(await session.scalars(of_commands)):
            await end_run(session, run, "cancelled", _CUT_SHORT)
        # An upload is known by its uri, which a later upload of its name has to match.
        for column in (Document.uri, TripleRecord.source, RevisionRecord.sources):
            moved = func.replace(type_coerce(column, Text), old_uploads, new_uploads)
            await session.execute(update(column.class_).values({column: moved}))
