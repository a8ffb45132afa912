"""What can be checked of the macOS path without a Mac: the command line, and the cold start behind it."""

import os
import subprocess
import sys

from datamind.sandbox import Mechanisms, seatbelt
from datamind.sandbox.job import Job

WITHOUT_SANDBOX_EXEC = """
import sys
from datamind.sandbox import child, job, seatbelt
seatbelt.command = lambda program, readable, writable: program
child.become_script(job.Job.decode(sys.stdin.buffer.read()), [])
"""


def test_paths_are_real_and_never_part_of_the_profile(tmp_path):
    awkward = tmp_path.resolve() / 'a") (allow default'
    (tmp_path / "link").symlink_to(awkward)
    program, _, profile, *rest = seatbelt.command(["python"], [str(tmp_path / "link")], ["/dev/null"])
    assert program == "/usr/bin/sandbox-exec"
    assert rest == ["-D", f"readable0={awkward}", "-D", "writable0=/dev/null", "python"]
    assert "(allow default" not in profile
    assert profile.count("(") == profile.count(")")


def test_a_cold_start_gets_its_job_and_table(sandbox, table, tmp_path):
    (tmp_path / "fonts").mkdir()
    (tmp_path / "run/output").mkdir(parents=True)
    job = Job(
        "df.sum().item()", str(table), ["price"], str(tmp_path / "run"), sandbox._limits, Mechanisms(seatbelt=True)
    )
    environment = os.environ | {"MPLCONFIGDIR": str(tmp_path / "fonts"), "MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-c", WITHOUT_SANDBOX_EXEC]
    assert subprocess.check_output(command, input=job.encode(), env=environment) == b"16.0\n"
