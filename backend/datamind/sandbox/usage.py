"""Measures what a running script uses, for the limits that the kernel does not enforce."""

import contextlib
import os
import sys

import psutil

from datamind.sandbox.job import MAX_FILES, MAX_TASKS, MB, Job, Limit


def process_overuse(job: Job, preloaded: int, printed: int, pid: int) -> Limit | None:
    """The limit that the script's processes have passed, if any. `preloaded` is the libraries' own memory."""
    # Looking for descendants reads the whole process table, and a confined script can have none.
    alone = job.mechanisms.seccomp or job.mechanisms.seatbelt
    tasks = memory = written = 0
    for process in [psutil.Process(pid)] if alone else psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            tasks += process.num_threads()
            memory += process.memory_info().rss
            # Files that were deleted while open still take space, and no folder lists them.
            if sys.platform == "linux" and hasattr(process, "io_counters"):
                written += process.io_counters().write_chars
    if tasks > MAX_TASKS:
        return "tasks"
    if memory - preloaded > job.limits.memory_mb * MB:
        return "memory"
    return "disk" if written - printed > job.limits.disk_mb * MB else None


def folder_overuse(job: Job) -> Limit | None:
    """The limit that the script's folder has passed, if any."""
    count = size = 0
    pending = [job.folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    count += 1
                    if count > MAX_FILES:
                        return "files"
                    with contextlib.suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return "files"  # A folder that cannot be measured could hide anything.
    return "disk" if size > job.limits.disk_mb * MB else None
