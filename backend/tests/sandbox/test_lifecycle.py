import asyncio
import os
import signal
import subprocess
import sys
import tempfile

import psutil
import pytest

from datamind.config import SandboxSettings
from datamind.errors import SandboxUnavailable
from datamind.sandbox import Sandbox, connection
from tests.sandbox.conftest import ended, until

WAITING = "import time\nopen('started', 'w').close()\ntime.sleep(600)"
CALLER = f"""
import asyncio, pathlib, sys
from datamind.config import SandboxSettings
from datamind.sandbox import Sandbox
async def main():
    async with Sandbox(SandboxSettings()) as sandbox:
        await sandbox.run({WAITING!r}, pathlib.Path(sys.argv[1]), pathlib.Path('kept'), model_written=False)
try:
    asyncio.run(main())
except KeyboardInterrupt:
    pass
"""


@pytest.fixture
def temp(tmp_path, monkeypatch):
    folder = tmp_path / "temp"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def server_of(sandbox):
    return psutil.Process(sandbox._server._process.pid)


def test_importing_the_sandbox_loads_no_data_library():
    code = "import sys, datamind.sandbox; print({'pandas', 'numpy', 'pyarrow', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


async def test_the_server_has_no_thread_to_lose_in_a_fork(sandbox, run):
    await run("1")
    assert server_of(sandbox).num_threads() == 1


async def test_cancelling_kills_the_script_and_removes_its_folder(sandbox, run):
    task = asyncio.create_task(run(WAITING))
    [marker] = await until(lambda: list(sandbox._root.glob("*/started")))
    [script] = [child for supervisor in server_of(sandbox).children() for child in supervisor.children()]
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert ended(script)
    assert not marker.parent.exists()
    assert (await run("1")).ok


async def test_a_dead_server_is_replaced_without_the_callers_environment(sandbox, run, monkeypatch):
    await run("1")
    monkeypatch.setenv("DECOY_API_KEY", "decoy")
    server_of(sandbox).kill()
    assert (await run("import os\n'DECOY_API_KEY' in os.environ")).stdout == "False\n"


async def test_leaving_ends_running_scripts(temp, table, tmp_path):
    async with Sandbox(SandboxSettings()) as sandbox:
        task = asyncio.create_task(sandbox.run(WAITING, table, tmp_path, model_written=False))
        await until(lambda: list(temp.glob("*/*/started")))
        processes = [server_of(sandbox), *server_of(sandbox).children(recursive=True)]
    assert [ended(process) for process in processes] == [True] * 3
    assert list(temp.iterdir()) == []
    with pytest.raises(SandboxUnavailable, match="closed"):
        await task


async def test_leaving_while_the_server_warms(temp):
    async with Sandbox(SandboxSettings()) as sandbox:
        server = server_of(sandbox)
    assert ended(server)
    assert list(temp.iterdir()) == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
async def test_nothing_outlives_a_caller_that_is_killed_or_interrupted(temp, table, number):
    with subprocess.Popen(
        [sys.executable, "-c", CALLER, table],
        env=os.environ | {"TMPDIR": str(temp)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell ignores SIGINT in background jobs, and that is inherited.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as caller:
        try:
            await until(lambda: list(temp.glob("*/*/started")))
            processes = psutil.Process(caller.pid).children(recursive=True)
        finally:
            os.killpg(caller.pid, number)
        assert caller.stderr.read() == b""
    assert len(processes) == 3
    await until(lambda: all(map(ended, processes)))
    assert list(temp.iterdir()) == []


async def test_a_server_that_is_killed_while_it_warms_up_is_replaced(temp, table, tmp_path):
    others = set(psutil.Process().children())
    async with Sandbox(SandboxSettings()) as sandbox:
        (server,) = set(psutil.Process().children()) - others
        running = asyncio.create_task(sandbox.run("print(1)", table, tmp_path, model_written=False))
        await asyncio.sleep(0)
        server.kill()
        assert (await running).stdout == "1\n"


async def test_a_server_that_cannot_start_says_why(temp, table, tmp_path, monkeypatch):
    monkeypatch.setitem(connection._ENVIRONMENT, "MPLBACKEND", "no-such-backend")
    async with Sandbox(SandboxSettings()) as sandbox:
        with pytest.raises(SandboxUnavailable, match=r"did not start.*no-such-backend"):
            await sandbox.run("1", table, tmp_path, model_written=False)
