"""Keeps matplotlib's list of fonts between starts, since building it reads every font on the computer."""

import contextlib
import hashlib
import os
import shutil
from importlib.metadata import version
from pathlib import Path

_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
)


def load_fonts(cache: Path) -> list[str]:
    """Have matplotlib load its fonts, and return the paths that hold them.

    matplotlib works on a private copy of the list. In the shared folder, a server that was killed
    while writing would leave a lock that stalls every later start.
    """
    folders = [path for folder in _FOLDERS if (path := Path(folder).expanduser()).is_dir()]
    private = Path(os.environ["MPLCONFIGDIR"])
    private.mkdir(exist_ok=True)
    saved = cache / _fingerprint(folders)
    with contextlib.suppress(OSError):
        shutil.copytree(saved, private, dirs_exist_ok=True)

    from matplotlib.font_manager import fontManager

    # Without a cache folder that can be written, starting is only slower.
    with contextlib.suppress(OSError):
        if not saved.exists():
            shutil.copytree(private, cache / f"partial-{os.getpid()}").rename(saved)
    files = {font.fname for font in fontManager.ttflist}
    within = tuple(f"{folder}/" for folder in folders)
    return [*map(str, folders), *(file for file in files if not file.startswith(within))]


def _fingerprint(folders: list[Path]) -> str:
    """Changes when a font is installed or removed, which matplotlib does not notice by itself."""
    listing = sorted((parent, sorted(files)) for folder in folders for parent, _, files in os.walk(folder))
    return hashlib.sha256(ascii((version("matplotlib"), listing)).encode()).hexdigest()[:16]
