"""The fork server: imports the libraries once, then forks a supervisor for each connection that it is handed.

It never reads a job, so no script finds another's code or data in the memory that it inherits.
"""

import contextlib
import functools
import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

import psutil

from datamind.sandbox.confine import library_paths
from datamind.sandbox.folders import remove_folder
from datamind.sandbox.fonts import load_fonts
from datamind.sandbox.forking import fork

Supervise = Callable[[socket.socket], int]


def main(control: socket.socket, root: Path, font_cache: Path) -> None:
    supervise = _warm_up(font_cache)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel then clears away finished supervisors.
    with contextlib.suppress(ConnectionError):
        control.sendall(b"!")
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            with socket.socket(fileno=descriptors[0]) as caller:
                fork(functools.partial(_hand_over, control, caller, supervise))
    # The caller has gone, perhaps killed, so tidying up falls to this process.
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    remove_folder(root)


def _warm_up(font_cache: Path) -> Supervise:
    # Collecting during the imports finds little, and collecting after a fork would copy every page.
    gc.disable()
    readable = [*library_paths(), *load_fonts(font_cache)]

    # These import matplotlib, which has to find the font list in place.
    from datamind.sandbox.script import prepare
    from datamind.sandbox.supervisor import supervise

    prepare()
    gc.freeze()
    gc.enable()
    return functools.partial(supervise, readable=readable, preloaded=psutil.Process().memory_info().rss)


def _hand_over(control: socket.socket, caller: socket.socket, supervise: Supervise) -> int:
    control.close()
    caller.setblocking(True)
    return supervise(caller)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2]), Path(sys.argv[3]))
    os._exit(0)  # The caller is waiting, and unloading the libraries takes a while.
