"""What a script may touch, and the steps that hold a new process to it."""

import os
import resource
import signal
import site
import sys
import sysconfig
import zoneinfo
from collections.abc import Sequence
from pathlib import Path

import psutil

import datamind
from datamind.sandbox import landlock, libc, seccomp
from datamind.sandbox.job import MAX_OPEN_FILES, MB, Job, Limits

_SYSTEM = ("/usr/lib", "/dev/urandom", "/etc/localtime")
_LINUX = (
    *("/lib", "/lib64", "/usr/lib64", "/etc/ld.so.cache"),
    # Numerical libraries size their work from these.
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/self/maps", "/proc/self/status", "/sys/devices/system/cpu"),
    *("/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"),
)
_MACOS = ("/System/Library", "/System/Volumes/Preboot/Cryptexes", "/private/var/db/timezone", "/opt/homebrew/Cellar")

# Room for address space that is reserved and never used, as each thread's heap is.
_RESERVED = 8192 * MB


def library_paths() -> list[str]:
    """Python, its packages and what they load. Not `sys.path`, where an editable install puts a whole checkout."""
    paths = [
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        *([site.getusersitepackages()] if site.ENABLE_USER_SITE else []),
        str(Path(sys.base_prefix, "lib")),
        str(Path(datamind.__file__).parent),
        *zoneinfo.TZPATH,
        *_SYSTEM,
    ]
    if sys.platform == "darwin":
        # There the interpreter starts inside the sandbox, so it must be able to read itself.
        launch = [
            sys.executable,
            f"{sys.prefix}/pyvenv.cfg",
            f"{sys.base_prefix}/Python",
            f"{sys.base_prefix}/Resources",
        ]
        return [*paths, *launch, *_MACOS]
    return [*paths, *_LINUX]


def writable_paths(job: Job) -> list[str]:
    return [job.folder, os.devnull]


def limit_resources(limits: Limits) -> None:
    """The limits that the kernel enforces. The supervisor watches the rest."""
    _lower(resource.RLIMIT_CPU, limits.cpu_seconds, grace=1)
    _lower(resource.RLIMIT_FSIZE, limits.file_size_mb * MB)
    _lower(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
    # One byte, unlike none, also stops Linux from piping the table to a crash reporter.
    _lower(resource.RLIMIT_CORE, 1)
    # Python ignores this signal, which would let a script carry on with a file cut short.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    if sys.platform == "linux":
        loaded = psutil.Process().memory_info()
        _lower(resource.RLIMIT_DATA, loaded.data + limits.memory_mb * MB)
        _lower(resource.RLIMIT_AS, loaded.vms + limits.memory_mb * MB + _RESERVED)


def confine(job: Job, readable: Sequence[str]) -> None:
    """Confine a Linux process. Call it straight after the fork: it binds only the calling thread."""
    libc.drop_privileges()
    libc.die_with_parent()
    if job.mechanisms.landlock_abi:
        landlock.restrict(job.mechanisms.landlock_abi, readable, writable_paths(job))
    if job.mechanisms.seccomp:
        seccomp.restrict()


def _lower(kind: int, value: int, grace: int = 0) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling == resource.RLIM_INFINITY:
        ceiling = sys.maxsize
    resource.setrlimit(kind, (min(value, ceiling), min(value + grace, ceiling)))
