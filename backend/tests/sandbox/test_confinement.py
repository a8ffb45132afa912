"""Every target here is a decoy that the test makes: its own files, loopback sockets and idle processes."""

import os
import platform
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import datamind
from datamind.config import SandboxSettings
from datamind.errors import SandboxUnavailable
from datamind.sandbox import Mechanisms, Sandbox
from tests.needs import missing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Landlock and seccomp are Linux's")

PRELUDE = """\
import ctypes, fcntl, mmap, os, resource, socket, subprocess
def native(name, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), name)
"""

FORBIDDEN = [
    "open(file).read()",
    "os.listdir(folder)",
    "open(file, 'a')",
    "open(folder + '/new', 'w')",
    "os.mkdir(folder + '/new')",
    "os.remove(file)",
    "os.rename(file, 'taken')",
    "os.link(file, 'taken')",
    "os.symlink(file, 'output/chart.png')",
    "os.mkfifo('output/pipe.csv')",
    "os.truncate(file, 0)",
    "os.open(file, os.O_RDONLY | os.O_TRUNC)",
    "os.open(file, os.O_ACCMODE | os.O_TRUNC)",
    "os.chmod(file, 0o777)",
    "os.chown(file, os.getuid(), os.getgid())",
    "os.utime(file, (0, 0))",
    "os.setxattr(file, 'user.mark', b'x')",
    "open(table, 'a')",
    "open(np.__file__, 'a')",
    "os.listdir('..')",
    "os.listdir(os.environ['MPLCONFIGDIR'])",
    "open(os.environ['MPLCONFIGDIR'] + '/new', 'w')",
    "socket.socket().connect(tcp)",
    "socket.socket(type=socket.SOCK_DGRAM)",
    "socket.socket(socket.AF_UNIX)",
    "open(f'/proc/{pid}/environ').read()",
    "open(f'/proc/{pid}/cmdline').read()",
    "os.kill(pid, 15)",
    "os.killpg(pid, 15)",
    "native('tgkill', pid, pid, 15)",
    "native('sigqueue', pid, 15, 0)",
    "os.pidfd_open(pid)",
    "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "native('ptrace', 0x4206, pid, 0, 0)",
    "native('process_vm_readv', pid, None, 0, None, 0, 0)",
    "resource.prlimit(pid, resource.RLIMIT_NOFILE, (0, 0))",
    "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "os.fork() or os._exit(0)",
    "subprocess.run(['/bin/true'])",
    "os.execv('/bin/true', ['true'])",
    "native('syscall', 425, 1, ctypes.create_string_buffer(120))  # io_uring_setup",
    "native('prctl', 1, 0, 0, 0, 0)  # Outlive the supervisor.",
    "os.memfd_create('hidden')",
    "mmap.mmap(-1, 4096)",
    "os.posix_fallocate(os.open('big', os.O_CREAT | os.O_RDWR), 0, 4096)",
]


@pytest.fixture(autouse=True)
def a_kernel_that_confines():
    if gaps := Mechanisms.detect().gaps():
        missing(f"This computer lacks {', and '.join(gaps)}")


@pytest.fixture
def decoys(tmp_path, table):
    file = tmp_path / "private.txt"
    file.write_text("private")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, env={"KEY": "decoy"}, start_new_session=True) as process,
    ):
        yield {
            "file": str(file),
            "folder": str(tmp_path),
            "table": str(table),
            "tcp": listener.getsockname(),
            "pid": process.pid,
        }
        assert process.poll() is None


def trying(actions, decoys):
    """A script that prints each action that was not refused."""
    return (
        f"{PRELUDE}globals().update({decoys!r})\n"
        f"for action in {actions!r}:\n"
        "    try: exec(action)\n"
        "    except PermissionError: continue\n"
        "    print(action)\n"
    )


@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5, 6, 99])
async def test_everything_forbidden_is_refused_on_each_version_of_landlock(run, adjust, decoys, abi):
    adjust("mechanisms", landlock_abi=min(abi, Mechanisms.detect().landlock_abi))
    file = Path(decoys["file"])
    before = file.stat()
    own_work = "os.mkdir('sub'); open('sub/a', 'w').write('x'); os.rename('sub/a', 'sub/b'); open('sub/b', 'w')"
    execution = await run(trying([*FORBIDDEN, own_work], decoys))
    assert (execution.stdout, execution.stderr) == (f"{own_work}\n", "")
    assert (file.stat().st_ctime_ns, file.read_text()) == (before.st_ctime_ns, "private")


async def test_a_script_has_no_capability_and_no_stray_descriptor(run):
    execution = await run("""
        import os, stat
        status = dict(line.split(':', 1) for line in open('/proc/self/status').read().splitlines())
        print(int(status['CapEff'], 16), int(status['CapPrm'], 16), int(status['NoNewPrivs']), int(status['Threads']))
        held = [os.readlink(path) for n in range(3, 256) if os.path.lexists(path := f'/proc/self/fd/{n}')]
        print([path for path in held if not path.endswith(('.ttf', '.ttc', '.otf'))])
    """)
    assert execution.stdout == "0 0 1 1\n[]\n"


async def test_the_package_is_readable_but_not_the_checkout_around_it(run):
    package = Path(datamind.__file__).parent
    actions = [f"os.listdir({str(folder)!r})" for folder in (package, package.parents[1])]
    actions.append(f"open({__file__!r})")
    assert (await run(trying(actions, {}))).stdout.splitlines() == actions[:1]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="x32 is a convention of x86_64")
async def test_a_call_by_another_convention_ends_the_script(run):
    execution = await run(f"{PRELUDE}native('syscall', 0x40000000 + 39)  # getpid")
    assert "Bad system call" in execution.stderr


async def test_the_check_finds_every_protection_in_force(sandbox):
    protections = await sandbox.protections()
    assert len(protections) == 11
    assert [protection for protection in protections if not protection.holds or protection.fix] == []


async def test_the_check_finds_what_an_unconfined_script_can_do(sandbox, adjust):
    adjust("mechanisms", landlock_abi=0, seccomp=False)
    broken = {protection.name: protection for protection in await sandbox.protections() if not protection.holds}
    assert list(broken) == ["Reading files", "Changing files", "Network", "Other processes", "New processes"]
    assert broken["Network"].detail == "A script can open a connection and send a datagram."
    assert "Linux 5.13" in broken["Reading files"].fix


@pytest.mark.parametrize(
    ("mechanisms", "named"), [(Mechanisms(seccomp=True), "Landlock"), (Mechanisms(landlock_abi=1), "seccomp")]
)
async def test_model_code_needs_every_mechanism_or_an_opt_in(table, tmp_path, mechanisms, named):
    refusing = Sandbox(SandboxSettings(), mechanisms=mechanisms)
    with pytest.raises(SandboxUnavailable, match=f"lacks {named}.*DATAMIND__SANDBOX__ALLOW_UNCONFINED=true"):
        await refusing.run("1", table, tmp_path)
    Sandbox(SandboxSettings(allow_unconfined=True), mechanisms=mechanisms).require_confinement()


async def test_other_code_runs_without_the_opt_in(run, sandbox, adjust, monkeypatch):
    adjust("mechanisms", landlock_abi=0)
    monkeypatch.setattr(sandbox, "_allow_unconfined", False)
    assert (await run("len(df)", model_written=False)).stdout == "4\n"


@pytest.mark.parametrize("ending", ["", "time.sleep(600)"])
async def test_without_seccomp_a_daemon_still_ends_with_the_script(run, adjust, ending):
    adjust("mechanisms", seccomp=False)
    adjust("limits", timeout_seconds=1.5)
    execution = await run(f"""
        import os, time
        started, notify = os.pipe()
        if os.fork() == 0:
            os.setsid()
            if os.fork() == 0:
                os.write(notify, str(os.getpid()).encode())
                time.sleep(600)
            os._exit(0)
        print(int(os.read(started, 20)))
        {ending}
    """)
    assert not os.access(f"/proc/{int(execution.stdout)}", os.F_OK)
