"""Forks a process that can never return into its parent's code."""

import os
import traceback
from collections.abc import Callable


def fork(work: Callable[[], int]) -> int:
    """Run `work` in a new process, which exits with what it returns. Returns the process's id."""
    if pid := os.fork():
        return pid
    exit_code = 1
    try:
        exit_code = work()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(exit_code if 0 <= exit_code <= 255 else 1)
