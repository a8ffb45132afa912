"""Which means of confinement this computer offers."""

import sys
from dataclasses import dataclass
from typing import Self

from datamind.sandbox import landlock, seatbelt, seccomp

FIX_LANDLOCK = (
    "Use Linux 5.13 or later with `landlock` in the kernel's `lsm=` list; in a container, update its runtime."
)
FIX_SECCOMP = "Use a 64-bit Python on x86_64 or aarch64, on a kernel built with CONFIG_SECCOMP_FILTER."
FIX_SEATBELT = f"Run DataMind where {seatbelt.PROGRAM} works; it cannot start inside another sandbox."


@dataclass(frozen=True)
class Mechanisms:
    """Each one named here is applied to every script. If applying it fails, the script does not run."""

    landlock_abi: int = 0
    seccomp: bool = False
    seatbelt: bool = False

    @classmethod
    def detect(cls) -> Self:
        if sys.platform == "linux":
            return cls(landlock_abi=landlock.abi(), seccomp=seccomp.available())
        return cls(seatbelt=seatbelt.available())

    def gaps(self) -> dict[str, str]:
        """Each missing mechanism, with what it leaves open, and its fix."""
        if self.seatbelt:
            return {}
        if sys.platform == "darwin":
            return {"sandbox-exec, which keeps a script from your files, the network and other programs": FIX_SEATBELT}
        gaps = {}
        if not self.landlock_abi:
            gaps["Landlock, which keeps a script from your files"] = FIX_LANDLOCK
        if not self.seccomp:
            gaps["seccomp, which keeps a script from the network and other programs"] = FIX_SECCOMP
        return gaps
