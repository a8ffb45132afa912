"""macOS: the `sandbox-exec` command line that confines a program."""

import os
import subprocess
import sys
from collections.abc import Sequence

PROGRAM = "/usr/bin/sandbox-exec"

_PROFILE = """\
(version 1)
(deny default)
(allow file-read-metadata)
(allow file-read-data (literal "/"))
(allow file-read* file-map-executable process-exec {readable})
(allow file-read* file-write-data file-write-create file-write-unlink {writable})
(allow signal process-info-pidinfo (target self))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.hostname" "kern.version" "kern.usrstack64" "kern.maxfilesperproc" "sysctl.proc_translated"))
"""


def available() -> bool:
    if sys.platform != "darwin":
        return False
    try:
        trial = subprocess.run([PROGRAM, "-p", "(version 1)(allow default)", "/usr/bin/true"], capture_output=True)
    except OSError:
        return False
    return trial.returncode == 0


def command(program: Sequence[str], readable: Sequence[str], writable: Sequence[str]) -> list[str]:
    """Paths go in as parameters, so that none is ever read as part of the profile."""
    definitions, filters = [], {}
    for kind, paths in {"readable": readable, "writable": writable}.items():
        # A profile matches real paths, and /tmp and /var are links.
        named = {f"{kind}{index}": os.path.realpath(path) for index, path in enumerate(paths)}
        definitions += [word for name, path in named.items() for word in ("-D", f"{name}={path}")]
        filters[kind] = " ".join(f'(subpath (param "{name}"))' for name in named)
    return [PROGRAM, "-p", _PROFILE.format(**filters), *definitions, *program]
