"""An experiment's folder. Whatever is in it is finished, so a stopped experiment goes on from what it finds."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from datamind.db.base import now
from datamind.errors import InvalidSetting, StorageError
from datamind.experiments.design import Design, Record

Stored = TypeVar("Stored", bound=Record)

DESIGN_FILE = "experiment.json"
_LOCK_FILE = ".lock"


class Registration(Record):
    recorded_at: datetime
    design: Design


@dataclass(frozen=True)
class Workspace:
    folder: Path

    def register(self, design: Design) -> Registration:
        """Write the design down, or check that it is the one which was written down."""
        known = self.load(DESIGN_FILE, Registration)
        if known is None:
            known = Registration(recorded_at=now(), design=design)
            self.save(DESIGN_FILE, known)
        if differences := known.design.differences(design):
            raise InvalidSetting(
                f"{self.folder} holds an experiment with other settings: {'; '.join(differences)}. "
                "Put them back to go on with it, or start another with --out."
            )
        return known

    def load(self, name: str, kind: type[Stored]) -> Stored | None:
        path = self.folder / name
        try:
            return kind.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError as error:
            remedy = "Start another experiment with --out" if name == DESIGN_FILE else "Delete it to have it made again"
            raise StorageError(f"{path} is damaged. {remedy}.") from error

    def save(self, name: str, record: Record) -> None:
        self.write(name, record.model_dump_json(indent=1).encode())

    def write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        partial = path.with_name(f".{path.name}.tmp")
        try:
            path.parent.mkdir(exist_ok=True)
            partial.write_bytes(content)
            partial.replace(path)
        except OSError as error:
            raise StorageError(f"Cannot write {path}: {error.strerror}. Put that right and run this again.") from error

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty place for one analysis. What a killed process left there is dropped."""
        home = self.folder.absolute() / ".scratch"
        shutil.rmtree(home, ignore_errors=True)
        try:
            yield home
        finally:
            shutil.rmtree(home, ignore_errors=True)

    def keep(self, finished: Path, name: str) -> None:
        """Move a file or a folder out of the scratch place."""
        (self.folder / name).parent.mkdir(exist_ok=True)
        finished.replace(self.folder / name)


@contextmanager
def open_workspace(folder: Path) -> Iterator[Workspace]:
    lock = FileLock(folder / _LOCK_FILE, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / DESIGN_FILE).exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise StorageError(f"{folder} holds files that are not an experiment's. Give --out a new or empty folder.")
        lock.acquire()
    except Timeout:
        raise StorageError(f"An experiment is running in {folder}. Wait for it, or choose another --out.") from None
    except OSError as error:
        raise StorageError(f"Cannot use {folder}: {error.strerror}. Choose another folder with --out.") from error
    try:
        yield Workspace(folder)
    finally:
        lock.release()
