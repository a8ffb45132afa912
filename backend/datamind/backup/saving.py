"""Back up a data folder without stopping anyone: first one moment of a profile's rows, then the files that they name.

If one of those was deleted meanwhile, the rows are copied again. A file that two rounds miss was lost before.
"""

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import delete

from datamind import __version__
from datamind.backup import contents
from datamind.backup.archive import Manifest, Summary, Writer, writing
from datamind.config import DataSettings
from datamind.db import Location, transfer
from datamind.db.base import now
from datamind.db.job_tables import WorkerRecord
from datamind.db.location import DATABASE_FILE, profile_names
from datamind.errors import InvalidSetting, NotFound, StorageError
from datamind.llm import Progress
from datamind.llm.progress import no_progress
from datamind.tools.audit import HEAD_FILE

_MOST_ROUNDS = 20


def back_up(data: DataSettings, target: Path, progress: Progress = no_progress) -> Summary:
    target = target.expanduser().absolute()
    try:
        profiles = [Location.of_profile(data.model_copy(update={"profile": name})) for name in profile_names(data)]
        _check(data.home, target, has_profiles=bool(profiles))
        with tempfile.TemporaryDirectory(prefix=".datamind-backup-", dir=target.parent) as folder:
            finished = Path(folder, "backup.zip")
            with writing(finished) as archive:
                backup, started = _Backup(data.home, archive, Path(folder)), now()
                for location in profiles:
                    progress(f"Backing up the profile {location.profile}", None, None)
                    backup.add_profile(location)
                if (shared := Location.of_all_profiles(data)).exists:
                    backup.add_rows(shared, backup.copy_rows(shared))
                uploads = {each.profile: contents.uploads_uri(each.folder) for each in profiles}
                manifest = Manifest(version=__version__, created_at=started, uploads=uploads, files=archive.files)
                archive.finish(manifest)
            finished.replace(target)
    except OSError as error:
        where = f" ({error.filename})" if Path(error.filename or "").is_relative_to(data.home) else ""
        raise StorageError(
            f"Cannot back up to {target}: {error.strerror}{where}. Check the permissions and the free disk space."
        ) from error
    return Summary.of(manifest, target, data.home, backup.warnings)


def _check(home: Path, target: Path, *, has_profiles: bool) -> None:
    if not has_profiles:
        raise NotFound(f"{home} has nothing to back up. Set DATAMIND__DATA__HOME to your data folder.")
    if target.resolve().is_relative_to(home.resolve()):
        raise InvalidSetting(f"{target} is inside the data folder, and would be lost with it. Choose a place outside.")
    if target.exists():
        raise InvalidSetting(f"{target} exists, and a backup replaces nothing. Give a new file's name.")
    if not target.parent.is_dir():
        raise InvalidSetting(f"There is no folder {target.parent}. Make it, or choose another place.")


@dataclass
class _Backup:
    home: Path
    archive: Writer
    scratch: Path
    warnings: list[str] = field(default_factory=list)

    def add_profile(self, profile: Location) -> None:
        shelf, before = profile.inside(contents.SHELF), set(self.archive.files)
        missed: set[str] = set()
        for _ in range(_MOST_ROUNDS):
            # The head moves after its entry is committed, so one that is read first is never ahead of the rows.
            has_head = self._add(profile.folder / HEAD_FILE)
            # A publish fills the shelf before it commits, so a shelf that is copied second has all that it needs.
            copies = {each: self.copy_rows(each) for each in (profile, shelf) if each.exists}
            names, missing, warnings = _named(profile.folder, copies[profile], copies.get(shelf))
            missing |= {str(profile.folder / HEAD_FILE)} if HEAD_FILE in names and not has_head else set()
            paths = [profile.folder / name for name in sorted(names - {HEAD_FILE})]
            missing |= {str(path) for path in paths if not self._add(path)}
            if missing <= missed:
                break
            missed = missing
        else:
            raise StorageError(f"Files keep being deleted from {profile.folder}. Back it up when that has ended.")
        wanted = {self._name(profile.folder / name) for name in (*names, HEAD_FILE)}
        self.archive.drop(self.archive.files.keys() - before - wanted)
        for location, copy in copies.items():
            self.add_rows(location, copy)
        self.warnings += [*warnings, *(f"{each} is missing, so the backup lacks it too." for each in sorted(missing))]

    def copy_rows(self, location: Location) -> Location:
        copy = replace(location, folder=self.scratch / location.part, database_url=None)
        transfer.copy_out(location, copy)
        with transfer.opened(copy) as rows:
            rows.execute(delete(WorkerRecord))
        return copy

    def add_rows(self, location: Location, copy: Location) -> None:
        self.archive.add(self._name(location.folder / DATABASE_FILE), copy.folder / DATABASE_FILE)

    def _add(self, path: Path) -> bool:
        return self.archive.add(self._name(path), path)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.home).as_posix()


def _named(folder: Path, profile: Location, shelf: Location | None) -> tuple[set[str], set[str], list[str]]:
    """The files that go with these copies of a profile's rows, what the shelf's rows lack, and warnings."""
    names, warnings = contents.own_files(folder)
    with transfer.opened(profile) as rows:
        names |= contents.stored_files(rows) | contents.audit_head(rows)
        names |= contents.uploaded_documents(rows, folder) | contents.report_files(rows, folder)
        if shelf is None:
            return names, set(), warnings
        with transfer.opened(shelf) as shelved:
            names |= {f"{contents.SHELF}/{name}" for name in contents.stored_files(shelved)}
            return names, contents.unshelved(rows, shelved), warnings
