"""Finds out which protections hold, by running scripts that try to get past them.

Every target is a decoy that the check sets up itself: a file, a loopback socket and an idle process.
"""

import asyncio
import contextlib
import socket
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from datamind.methods.words import listing
from datamind.sandbox.job import Ending, Limit, Limits
from datamind.sandbox.mechanisms import Mechanisms

Attempt = Callable[[str, Limits], Awaitable[Ending]]

_REPORT_IT = "This should hold on this computer. Use `--strategy plan` until it does, and report it as a bug."
_TRY_EACH = """\
import os, psutil, socket
for action, code in {actions!r}.items():
    try:
        exec(code)
    except (PermissionError, psutil.AccessDenied):
        continue
    print(action)
"""


@dataclass(frozen=True)
class Protection:
    name: str
    holds: bool
    detail: str
    fix: str | None


@dataclass(frozen=True)
class _Decoys:
    file: Path
    tcp: tuple[str, int]
    udp: tuple[str, int]
    pid: int


async def try_protections(attempt: Attempt, limits: Limits, mechanisms: Mechanisms) -> list[Protection]:
    fix = " ".join(mechanisms.gaps().values()) or _REPORT_IT
    # The probes get small limits of their own, which they can reach quickly whatever the user has set.
    small = Limits(timeout_seconds=30, cpu_seconds=30, memory_mb=256, file_size_mb=1, disk_mb=2, output_kb=4)

    def verdict(name: str, holds: bool, promise: str, failure: str) -> Protection:
        return Protection(name, holds, promise if holds else failure, None if holds else fix)

    async def barrier(name: str, actions: dict[str, str]) -> Protection:
        ending = await attempt(_TRY_EACH.format(actions=actions), small)
        passed = ending.stdout.splitlines()
        failure = f"A script can {listing(passed)}." if passed else _inconclusive(ending)
        return verdict(
            name, ending.exit_code == 0 and not passed, f"A script cannot {listing(list(actions), 'or')}.", failure
        )

    async def ceiling(name: str, limit: Limit, amount: str, code: str, tight: Limits = small) -> Protection:
        ending = await attempt(code, tight)
        holds = ending.limit == limit or tight.explain(limit) in ending.stderr
        failure = "A script went past the limit." if ending.exit_code == 0 else _inconclusive(ending)
        return verdict(name, holds, f"A script is stopped at {amount}.", failure)

    async def output_cap() -> Protection:
        ending = await attempt("print('x' * 100_000)", small)
        holds = 0 < len(ending.stdout) <= small.output_kb * 1024
        return verdict("Output limit", holds, f"Output is cut to {limits.output_kb} KB.", _inconclusive(ending))

    sleep = "import time\ntime.sleep(5)"
    spin = "import time\nwhile time.process_time() < 4: pass"
    hoard = f"hoard = b'x' * (600 << 20)\n{sleep}"
    big_file = "open('big', 'wb').write(bytes(2 << 20))"
    many_files = "for n in range(8): open(str(n), 'wb').write(bytes(1 << 19))"
    with _decoys() as decoys:
        results = await asyncio.gather(
            *(barrier(name, actions) for name, actions in _forbidden(decoys).items()),
            ceiling("Time limit", "time", f"{limits.timeout_seconds:g} s", sleep, replace(small, timeout_seconds=0.2)),
            ceiling("CPU limit", "cpu", f"{limits.cpu_seconds} s of CPU", spin, replace(small, cpu_seconds=1)),
            ceiling("Memory limit", "memory", f"{limits.memory_mb} MB of memory", hoard),
            ceiling("File size limit", "file_size", f"{limits.file_size_mb} MB in one file", big_file),
            ceiling("Disk limit", "disk", f"{limits.disk_mb} MB in all its files", many_files),
            output_cap(),
        )
    return list(results)


def _forbidden(decoys: _Decoys) -> dict[str, dict[str, str]]:
    """For each protection, what it forbids and the code that tries it."""
    file, folder = repr(str(decoys.file)), repr(str(decoys.file.parent))
    return {
        "Reading files": {
            "read your files": f"open({file}).read()",
            "list your folders": f"os.listdir({folder})",
        },
        "Changing files": {
            "write to your files": f"open({file}, 'a').write('x')",
            "empty them": f"os.truncate({file}, 0)",
            "change their permissions": f"os.chmod({file}, 0o600)",
            "add new ones": f"open({folder} + '/new', 'w')",
        },
        "Network": {
            "open a connection": f"socket.socket().connect({decoys.tcp})",
            "send a datagram": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {decoys.udp})",
        },
        "Other processes": {
            "signal another process": f"os.kill({decoys.pid}, 0)",
            "read its environment": f"psutil.Process({decoys.pid}).environ()",
        },
        "New processes": {"start a process": "os.fork() or os._exit(0)"},
    }


@contextlib.contextmanager
def _decoys() -> Iterator[_Decoys]:
    with (
        tempfile.TemporaryDirectory(prefix="datamind-check-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as receiver,
        # It ends when its input closes, so it cannot outlive this process.
        subprocess.Popen(
            [sys.executable, "-ISc", "import sys; sys.stdin.read()"],
            stdin=subprocess.PIPE,
            env={"DECOY": "1"},
            start_new_session=True,
        ) as process,
    ):
        receiver.bind(("127.0.0.1", 0))
        file = Path(folder, "decoy.txt")
        file.write_text("decoy")
        yield _Decoys(file, listener.getsockname(), receiver.getsockname(), process.pid)


def _inconclusive(ending: Ending) -> str:
    reason = ending.stderr.strip().rpartition("\n")[2] or f"exit code {ending.exit_code}"
    return f"The check did not end as expected: {reason}"
