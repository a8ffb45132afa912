"""Name the process that is at work on something in the data folder, so that others can tell when it has died."""

import os
import socket

import psutil


def this_process() -> str:
    return f"{socket.gethostname()}@{os.getpid()}"


def has_ended(process: str) -> bool:
    """Of another computer's or container's processes, nothing can be known."""
    host, _, pid = process.rpartition("@")
    return host == socket.gethostname() and pid.isdecimal() and not psutil.pid_exists(int(pid))
