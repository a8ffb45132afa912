"""Turns a fresh fork into a script's process."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from datamind.sandbox import seatbelt
from datamind.sandbox.confine import confine, limit_resources, writable_paths
from datamind.sandbox.job import Job
from datamind.sandbox.script import execute


def become_script(job: Job, readable: Sequence[str]) -> int:
    """Confine this process, run the job and return its exit code."""
    os.setsid()
    # The server's streams remember that they were opened on a file, and these descriptors are now pipes.
    sys.stdout, sys.stderr = (os.fdopen(n, "w", 1, "utf-8", "backslashreplace", closefd=False) for n in (1, 2))
    os.chdir(job.folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = job.folder
    # Opened first, so that the script needs no right to the folder that holds the user's tables.
    table = Path(job.table).open("rb") if job.table else None  # noqa: SIM115
    limit_resources(job.limits)
    if job.mechanisms.seatbelt:
        _restart_under_seatbelt(job, table, readable)
    if sys.platform == "linux":
        confine(job, readable)
    return execute(job, table)


def _restart_under_seatbelt(job: Job, table: BinaryIO | None, readable: Sequence[str]) -> None:
    """`sandbox-exec` confines only a program that it starts, so on macOS each script starts cold."""
    # matplotlib ignores a font list in a folder that it cannot write.
    os.environ["MPLCONFIGDIR"] = shutil.copytree(os.environ["MPLCONFIGDIR"], f"{job.folder}/.matplotlib")
    with tempfile.TemporaryFile() as description:
        description.write(job.encode())
        description.seek(0)
        descriptors = [file.fileno() for file in (description, table) if file]
        for descriptor in descriptors:
            os.set_inheritable(descriptor, True)
        # Python must list the folder that holds the package to import it, and may not read that folder.
        packages = Path(job.folder, ".packages")
        packages.mkdir()
        (packages / "datamind").symlink_to(Path(__file__).parents[1])
        os.environ["PYTHONPATH"] = str(packages)
        program = [sys.executable, "-m", "datamind.sandbox.script", *map(str, descriptors)]
        command = seatbelt.command(program, readable, writable_paths(job))
        os.execv(command[0], command)
