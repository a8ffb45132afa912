"""Runs the filter in a small interpreter, which reaches the architecture that this computer is not."""

import re
import struct
from pathlib import Path

import pytest

from datamind.sandbox import seccomp
from datamind.sandbox.syscalls import ALLOWED, ARCHITECTURES, CONDITIONAL
from tests.needs import missing

PID = 4321
I386 = 0x40000003
# socket, ptrace, execve, fchmodat, setsid
REFUSED = {"x86_64": [41, 101, 59, 268, 112], "aarch64": [198, 117, 221, 53, 157]}


def verdict(machine, number, *arguments, audit_code=None):
    architecture = ARCHITECTURES[machine]
    data = struct.pack("<IIQ6Q", number, audit_code or architecture.audit_code, 0, *[*arguments, *[0] * 6][:6])
    program = list(struct.iter_unpack("=HBBI", seccomp.build(architecture, PID)))
    position = register = 0
    while True:
        operation, then_skip, else_skip, value = program[position]
        position += 1
        match operation:
            case 0x06:
                return value
            case 0x20:
                (register,) = struct.unpack_from("<I", data, value)
            case 0x54:
                register &= value
            case _:
                holds = {0x15: register == value, 0x35: register >= value}[operation]
                position += then_skip if holds else else_skip


@pytest.mark.parametrize("machine", ARCHITECTURES)
def test_the_filter_on_each_architecture(machine):
    allowed = ARCHITECTURES[machine].numbers(ALLOWED)
    conditional = ARCHITECTURES[machine].numbers(CONDITIONAL)
    assert {verdict(machine, number) for number in allowed.values()} == {seccomp.ALLOW}
    assert {verdict(machine, number) for number in REFUSED[machine]} == {seccomp.REFUSE}
    assert verdict(machine, conditional["kill"], PID) == seccomp.ALLOW
    assert {verdict(machine, conditional["kill"], pid) for pid in (0, PID + 1, 2**64 - 1)} == {seccomp.REFUSE}
    assert verdict(machine, conditional["clone"], 0x3D0F00) == seccomp.ALLOW
    assert verdict(machine, conditional["clone"], 0x1200011) == seccomp.REFUSE
    assert verdict(machine, 435) == verdict(machine, 999) == seccomp.NOT_IMPLEMENTED
    assert verdict(machine, allowed["read"], audit_code=I386) == seccomp.KILL
    assert verdict(machine, 0x40000000 + allowed["read"]) == seccomp.KILL


def test_the_aarch64_numbers_are_the_kernels():
    header = Path("/usr/include/asm-generic/unistd.h")
    if not header.exists():
        missing("The kernel's headers are not installed (linux-libc-dev)")
    known = {
        name: int(number) for name, number in re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", header.read_text())
    }
    known["newfstatat"] = known["fstatat"]
    ours = ARCHITECTURES["aarch64"].numbers(ALLOWED | CONDITIONAL)
    assert ours == {name: known[name] for name in ours}
