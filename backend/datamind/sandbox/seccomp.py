"""A seccomp filter that refuses every system call but those that computing on a table needs.

A list of what is allowed also covers what nobody thought of: sockets, new processes, ptrace, io_uring,
chmod and whatever later kernels add are refused because they are not on it.
"""

import ctypes
import errno
import os
import platform
import struct
import sys
from collections.abc import Collection
from dataclasses import dataclass

from datamind.sandbox.libc import call
from datamind.sandbox.syscalls import ALLOWED, ARCHITECTURES, CONDITIONAL, FIRST_RECENT, Architecture

_PR_SET_SECCOMP, _MODE_FILTER = 22, 2

# Classic BPF operations, and offsets into struct seccomp_data.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _ARGUMENTS = 0, 4, 16

ALLOW = 0x7FFF0000
KILL = 0x80000000
REFUSE = 0x00050000 | errno.EPERM
NOT_IMPLEMENTED = 0x00050000 | errno.ENOSYS

_X32_CALLS = 0x40000000
_CLONE_THREAD = 0x10000
_MAP_SHARED = 0x1
_O_ACCMODE, _O_WRONLY, _O_RDWR, _O_TRUNC = 0o3, 0o1, 0o2, 0o1000
_FCNTL = {"F_DUPFD": 0, "F_GETFD": 1, "F_SETFD": 2, "F_GETFL": 3, "F_SETFL": 4, "F_DUPFD_CLOEXEC": 1030}
_IOCTL = {"TCGETS": 0x5401, "TIOCGWINSZ": 0x5413, "FIONBIO": 0x5421, "FIONCLEX": 0x5450, "FIOCLEX": 0x5451}
_PRCTL = {"PR_SET_NAME": 15, "PR_GET_NAME": 16}


@dataclass(frozen=True)
class _Condition:
    """The low 32 bits of one argument, masked, must be one of these values."""

    argument: int
    values: Collection[int]
    mask: int = 0xFFFFFFFF


def _conditions(pid: int) -> dict[str, _Condition]:
    # Before its third version, Landlock lets O_TRUNC empty a file that is not being opened for writing.
    open_flags = (*range(_O_ACCMODE + 1), _O_TRUNC | _O_WRONLY, _O_TRUNC | _O_RDWR)
    return {
        "clone": _Condition(0, [_CLONE_THREAD], mask=_CLONE_THREAD),
        # F_SETOWN and its ioctl twins would have the kernel signal another process.
        "fcntl": _Condition(1, _FCNTL.values()),
        "ioctl": _Condition(1, _IOCTL.values()),
        "kill": _Condition(0, [pid]),
        "tgkill": _Condition(0, [pid]),
        # Shared mappings count towards neither the memory limit nor the bytes written.
        "mmap": _Condition(3, [0], mask=_MAP_SHARED),
        "open": _Condition(1, open_flags, mask=_O_TRUNC | _O_ACCMODE),
        "openat": _Condition(2, open_flags, mask=_O_TRUNC | _O_ACCMODE),
        "prctl": _Condition(0, _PRCTL.values()),
        "prlimit64": _Condition(0, [0, pid]),
    }


def available() -> bool:
    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        return False
    try:
        call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, None, 0, 0)
    except OSError as error:
        # A kernel that has filters gets as far as finding that none was given.
        return error.errno == errno.EFAULT
    return False


def restrict() -> None:
    """Filter the calls of this thread and those it starts."""
    program = build(ARCHITECTURES[platform.machine()], os.getpid())
    instructions = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0)


def build(architecture: Architecture, pid: int) -> bytes:
    """The filter for the process with this id."""
    # Another calling convention has other numbers, which the rest of the filter would misread.
    program = [
        _instruction(_LOAD, _ARCHITECTURE),
        _instruction(_IF_EQUAL, architecture.audit_code, then_skip=1),
        _instruction(_RETURN, KILL),
        _instruction(_LOAD, _NUMBER),
        *_when(_IF_AT_LEAST, _X32_CALLS, [_instruction(_RETURN, KILL)]),
    ]
    for number in architecture.numbers(ALLOWED).values():
        program += _when(_IF_EQUAL, number, [_instruction(_RETURN, ALLOW)])
    conditions = _conditions(pid)
    for name, number in architecture.numbers(CONDITIONAL).items():
        program += _when(_IF_EQUAL, number, _check(conditions[name]))
    program += _when(_IF_AT_LEAST, FIRST_RECENT, [_instruction(_RETURN, NOT_IMPLEMENTED)])
    return b"".join([*program, _instruction(_RETURN, REFUSE)])


def _check(condition: _Condition) -> list[bytes]:
    program = [_instruction(_LOAD, _ARGUMENTS + 8 * condition.argument), _instruction(_AND, condition.mask)]
    for value in condition.values:
        program += _when(_IF_EQUAL, value, [_instruction(_RETURN, ALLOW)])
    return [*program, _instruction(_RETURN, REFUSE)]


def _when(test: int, value: int, body: list[bytes]) -> list[bytes]:
    return [_instruction(test, value, else_skip=len(body)), *body]


def _instruction(operation: int, value: int, *, then_skip: int = 0, else_skip: int = 0) -> bytes:
    return struct.pack("=HBBI", operation, then_skip, else_skip, value)
