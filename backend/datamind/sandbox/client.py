"""The sandbox as the rest of DataMind sees it."""

import asyncio
import contextlib
import os
import signal
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from datamind.errors import SandboxUnavailable, UnreadableData
from datamind.sandbox.connection import ServerConnection
from datamind.sandbox.folders import remove_folder
from datamind.sandbox.job import Ending, Execution, Job, Limits
from datamind.sandbox.mechanisms import Mechanisms
from datamind.sandbox.outputs import keep_outputs
from datamind.sandbox.probes import Protection, try_protections

if TYPE_CHECKING:
    from datamind.config import SandboxSettings


class Sandbox:
    """Runs scripts, each in a new confined process with a folder of its own.

    Entering it starts the fork server and returns at once, so that the server warms while the caller
    does other work. `mechanisms` replaces what was detected, to behave as an older kernel would.
    """

    def __init__(self, settings: "SandboxSettings", *, mechanisms: Mechanisms | None = None) -> None:
        self._limits = Limits(**settings.model_dump(exclude={"allow_unconfined"}))
        self._allow_unconfined = settings.allow_unconfined
        self._mechanisms = mechanisms or Mechanisms.detect()
        self._slots = asyncio.Semaphore(_usable_cpus())
        self._server: ServerConnection | None = None
        self._replaced: list[ServerConnection] = []

    async def __aenter__(self) -> Self:
        if sys.platform not in ("linux", "darwin"):
            raise SandboxUnavailable("The sandbox needs Linux or macOS. On Windows, run DataMind in WSL2.")
        try:
            self._root = Path(tempfile.mkdtemp(prefix="datamind-sandbox-"))
            self._server = ServerConnection(self._root)
        except OSError as error:
            raise SandboxUnavailable(f"The sandbox cannot start: {error}. Point TMPDIR at a usable folder.") from error
        return self

    async def __aexit__(self, *_: object) -> None:
        servers = [*self._replaced, self._server] if self._server else []
        self._server, self._replaced = None, []
        for server in servers:
            server.stop()
        remove_folder(self._root)

    def require_confinement(self) -> None:
        """Code that a model wrote runs only where the computer can confine it, or the user has opted in."""
        if (gaps := self._mechanisms.gaps()) and not self._allow_unconfined:
            raise SandboxUnavailable(
                f"Code that a model wrote will not run, because this computer lacks {', and '.join(gaps)}. "
                f"{' '.join(gaps.values())} To run it anyway, set DATAMIND__SANDBOX__ALLOW_UNCONFINED=true."
            )

    async def protections(self) -> list[Protection]:
        """What is really in force, found by running scripts that try to get past each protection."""

        async def attempt(code: str, limits: Limits) -> Ending:
            async with self._finished(code, None, None, limits) as (_, ending, _):
                return ending

        return await try_protections(attempt, self._limits, self._mechanisms)

    async def run(
        self,
        code: str,
        table: Path,
        keep_in: Path,
        *,
        columns: Sequence[str] | None = None,
        model_written: bool = True,
    ) -> Execution:
        """Run `code` with the Parquet file `table` as `df`, and copy what it leaves in ./output to `keep_in`.

        A script that fails comes back as data. Cancelling the call kills the script.
        """
        if model_written:
            self.require_confinement()
        names = None if columns is None else list(columns)
        async with self._finished(code, _locate(table), names, self._limits) as (job, ending, duration_ms):
            kept: tuple[str, ...] = ()
            if ending.limit:
                # Whatever it was writing may be cut short.
                notes = [self._limits.explain(ending.limit)]
            else:
                kept, notes = await asyncio.to_thread(keep_outputs, job.output, keep_in, self._limits.file_size_mb)
        return Execution(ending.exit_code, ending.stdout, _with_notes(ending, notes), duration_ms, kept)

    @contextlib.asynccontextmanager
    async def _finished(
        self, code: str, table: str | None, columns: list[str] | None, limits: Limits
    ) -> AsyncIterator[tuple[Job, Ending, int]]:
        """Run a script, and keep its folder for the length of the block."""
        async with self._slots:
            # A script changes nothing outside its folder, so one that a dying server lost can run again.
            for _ in range(2):
                server = await self._ready_server()
                started = time.monotonic()
                job = Job(code, table, columns, tempfile.mkdtemp(dir=self._root), limits, self._mechanisms)
                try:
                    job.output.mkdir()
                    ending = await server.submit(job)
                    self._require_open()
                    if ending:
                        yield job, ending, round((time.monotonic() - started) * 1000)
                        return
                finally:
                    remove_folder(Path(job.folder))
                await server.settle()
        raise SandboxUnavailable(
            f"The sandbox died twice while running a script ({server.last_words()}). Run `datamind doctor`."
        )

    async def _ready_server(self) -> ServerConnection:
        # One that was killed while it warmed up says nothing about the next.
        with contextlib.suppress(SandboxUnavailable):
            await (server := self._living_server()).ready()
            return server
        await (server := self._living_server()).ready()
        return server

    def _living_server(self) -> ServerConnection:
        server = self._require_open()
        # A cleaner of temporary files may have been by since the last script.
        self._root.mkdir(mode=0o700, exist_ok=True)
        if not server.alive:
            # Its supervisors may still be watching scripts, so it is stopped only at the end.
            self._replaced.append(server)
            server = self._server = ServerConnection(self._root)
        return server

    def _require_open(self) -> ServerConnection:
        if self._server is None:
            raise SandboxUnavailable("The sandbox is closed. Run scripts inside `async with Sandbox(...)`.")
        return self._server


def _usable_cpus() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _locate(table: Path) -> str:
    if not table.is_file() or not os.access(table, os.R_OK):
        raise UnreadableData(f"The stored table {table} is missing or cannot be read. Read its source again.")
    return str(table.absolute())


def _with_notes(ending: Ending, notes: list[str]) -> str:
    """Put the sandbox's own lines into stderr, so that its last line is always why a script failed."""
    crashed = ending.exit_code - 128 in signal.valid_signals() and not ending.limit
    if crashed:
        notes = [*notes, f"Stopped: the script ended on a signal ({signal.strsignal(ending.exit_code - 128)})."]
    added = "".join(f"{note}\n" for note in notes)
    if added and (crashed or ending.limit or ending.exit_code == 0):
        return f"{ending.stderr.rstrip()}\n{added}".lstrip("\n")
    return added + ending.stderr
