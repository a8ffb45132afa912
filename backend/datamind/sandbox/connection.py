"""The caller's side of one fork server."""

import asyncio
import contextlib
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import platformdirs

import datamind
from datamind.errors import SandboxUnavailable
from datamind.sandbox.job import Ending, Job

_START_SECONDS = 180
_STOP_SECONDS = 5

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONSAFEPATH": "1",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "TZ": "UTC",
    # A thread does not survive a fork, but the locks that it holds do.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
    # Arrow's own allocator reserves a gigabyte at a time, which would count towards the memory limit.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    # scikit-learn's `n_jobs` then works in one process instead of failing.
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
}


class ServerConnection:
    """Starts a fork server, without waiting for it, and hands it jobs."""

    def __init__(self, root: Path) -> None:
        self._log = root / "server.log"
        self._control, theirs = socket.socketpair()
        self._control.setblocking(False)
        self._ready = False
        self._starting = asyncio.Lock()
        self._callers: set[socket.socket] = set()
        font_cache = platformdirs.user_cache_path("datamind").absolute() / "fonts"
        environment = _ENVIRONMENT | {
            "PYTHONPATH": str(Path(datamind.__file__).parents[1]),
            "MPLCONFIGDIR": str(root / "matplotlib"),
        }
        with theirs, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "datamind.sandbox.server", str(theirs.fileno()), root, font_cache],
                env=environment,
                cwd=root,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                # Out of the terminal's reach: on Ctrl-C it is the caller that stops the server.
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def last_words(self) -> str:
        lines = self._log.read_text(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it left no message"

    async def ready(self) -> None:
        async with self._starting:
            with contextlib.suppress(TimeoutError, ConnectionError):
                async with asyncio.timeout(_START_SECONDS):
                    self._ready = self._ready or bool(await asyncio.get_running_loop().sock_recv(self._control, 1))
            if not self._ready:
                self._process.kill()
                self._process.wait()
                raise SandboxUnavailable(
                    f"The sandbox did not start ({self.last_words()}). Reinstall DataMind, then run `datamind doctor`."
                )

    async def submit(self, job: Job) -> Ending | None:
        """Run a job. Returns None if the server or the supervisor was killed before it could answer."""
        ours, theirs = socket.socketpair()
        ours.setblocking(False)
        self._callers.add(ours)
        try:
            with theirs:
                socket.send_fds(self._control, [b"!"], [theirs.fileno()])
            await asyncio.get_running_loop().sock_sendall(ours, job.encode())
            reply = await _read_line(ours)
        except ConnectionError:
            return None
        except asyncio.CancelledError:
            # The supervisor answers a hang-up once the script is dead, and only then may its folder go.
            _hang_up(ours)
            with contextlib.suppress(TimeoutError, ConnectionError):
                await asyncio.wait_for(_read_line(ours), _STOP_SECONDS)
            raise
        finally:
            self._callers.discard(ours)
            ours.close()
        return Ending.decode(reply) if reply.endswith(b"\n") else None

    async def settle(self) -> None:
        """Wait a moment for a dying server: its sockets close a little before its exit shows."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(self._process.wait, 0.5)

    def stop(self) -> None:
        """End the server and its scripts. It blocks, briefly, so that no cancellation can leave it half done."""
        for connection in (*self._callers, self._control):
            _hang_up(connection)
        if self._ready:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_STOP_SECONDS)
        if self.alive:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        # Closing it under a task that waits for the start would leave that task waiting.
        if not self._starting.locked():
            self._control.close()


async def _read_line(connection: socket.socket) -> bytes:
    line = bytearray()
    while not line.endswith(b"\n") and (chunk := await asyncio.get_running_loop().sock_recv(connection, 1 << 16)):
        line += chunk
    return bytes(line)


def _hang_up(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_WR)
