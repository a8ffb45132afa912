"""How slow preparation, such as a download, tells the user what it is doing."""

from collections.abc import Callable

# What is happening, bytes done, bytes in all.
Progress = Callable[[str, int | None, int | None], None]


def no_progress(activity: str, done: int | None, total: int | None) -> None:
    """For callers with nowhere to show it."""
