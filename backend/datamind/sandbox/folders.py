"""Removes a folder that a script has had its way with."""

import shutil
import subprocess
from pathlib import Path


def remove_folder(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Folders without permissions, or nested deeper than Python recurses. Neither command follows links.
        if folder.exists():
            subprocess.run(["/bin/chmod", "-R", "u+rwx", folder], capture_output=True)
            subprocess.run(["/bin/rm", "-rf", folder], capture_output=True)
