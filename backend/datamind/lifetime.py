"""How a process learns that it is to end: from a signal, or from its parent's death."""

import os
import signal
import sys
import threading


def heeded(*signals: signal.Signals) -> list[signal.Signals]:
    """Those that may be given a handler. `nohup` and a shell's background jobs ignore some on purpose."""
    return [each for each in signals if signal.getsignal(each) is not signal.SIG_IGN]


def exit_with_parent() -> threading.Thread:
    """Watch stdin, a pipe with nothing more to read. The system closes it however the parent ends, SIGKILL included."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    return watcher
