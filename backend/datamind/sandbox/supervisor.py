"""Watches one script from outside its confinement, ends it at a limit, and reports how it ended.

The caller's connection is the script's lifeline. When it closes, because the caller cancelled or
was killed, the script and all its descendants are killed.
"""

import contextlib
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Sequence

import psutil

from datamind.sandbox import libc
from datamind.sandbox.capture import Capture
from datamind.sandbox.child import become_script
from datamind.sandbox.forking import fork
from datamind.sandbox.job import Ending, Job, Limit
from datamind.sandbox.usage import folder_overuse, process_overuse

_CHECK_EVERY_SECONDS = 0.05
_LIMIT_SIGNALS: dict[int, Limit] = {signal.SIGXCPU: "cpu", signal.SIGXFSZ: "file_size"}


def supervise(caller: socket.socket, readable: Sequence[str], preloaded: int) -> int:
    with caller.makefile("rb") as stream:
        request = stream.readline()
    if not request.endswith(b"\n"):
        return 0
    job = Job.decode(request)
    if sys.platform == "linux":
        libc.adopt_orphans()
    exits = _exit_notices()
    (out, script_out), (err, script_err) = os.pipe(), os.pipe()

    def start_script() -> int:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.dup2(script_out, 1)
        os.dup2(script_err, 2)
        for descriptor in (caller.detach(), signal.set_wakeup_fd(-1), exits, out, err, script_out, script_err):
            os.close(descriptor)
        return become_script(job, readable)

    pid = fork(start_script)
    os.close(script_out)
    os.close(script_err)
    streams = [Capture(descriptor, job.limits.output_kb) for descriptor in (out, err)]
    try:
        status, limit = _watch(job, pid, preloaded, streams, exits, caller)
    finally:
        _end_descendants()
    for capture in streams:
        while capture.read():
            pass
    exit_code = os.waitstatus_to_exitcode(status)
    limit = limit or _limit_behind(-exit_code, job) or folder_overuse(job)
    if exit_code < 0:
        exit_code = 128 - exit_code
    ending = Ending(exit_code or int(limit is not None), streams[0].text(), streams[1].text(), limit)
    with contextlib.suppress(ConnectionError):
        caller.sendall(ending.encode())
    return 0


def _exit_notices() -> int:
    """A descriptor that becomes readable when a child ends."""
    notices, notify = os.pipe()
    os.set_blocking(notify, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(notify, warn_on_full_buffer=False)
    return notices


def _watch(
    job: Job, pid: int, preloaded: int, streams: list[Capture], exits: int, caller: socket.socket
) -> tuple[int, Limit | None]:
    """Wait for the script to end, or end it. Returns its wait status and the limit that it passed."""
    started = checked = time.monotonic()
    limit: Limit | None = None
    while limit is None:
        waiting = [exits, caller.fileno(), *(stream.descriptor for stream in streams if stream.open)]
        ready, _, _ = select.select(waiting, [], [], _CHECK_EVERY_SECONDS)
        if caller.fileno() in ready:
            break
        for stream in streams:
            if stream.descriptor in ready:
                stream.read()
        if exits in ready:
            os.read(exits, 4096)
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                return status, None
        now = time.monotonic()
        if now - started > job.limits.timeout_seconds:
            limit = "time"
        elif now - checked >= _CHECK_EVERY_SECONDS:
            checked = now
            printed = sum(stream.total for stream in streams)
            limit = process_overuse(job, preloaded, printed, pid) or folder_overuse(job)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    os.kill(pid, signal.SIGKILL)  # It may not have made its group yet.
    return os.waitpid(pid, 0)[1], limit


def _end_descendants() -> None:
    """Orphans become this process's children, so with no child left there is no descendant either."""
    with contextlib.suppress(ChildProcessError):
        while True:
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()


def _limit_behind(signal_number: int, job: Job) -> Limit | None:
    spent = os.times()
    # A script that ignores SIGXCPU gets SIGKILL a second later.
    if signal_number == signal.SIGKILL and spent.children_user + spent.children_system >= job.limits.cpu_seconds:
        return "cpu"
    return _LIMIT_SIGNALS.get(signal_number)
