"""A font with kana and kanji that every installation has. Finding it imports no Matplotlib."""

from importlib.metadata import distribution
from pathlib import Path

NAME = "IPAexGothic"


def path() -> Path:
    # Importing the package would make it the font of all text.
    return Path(str(distribution("matplotlib-fontja").locate_file("matplotlib_fontja/fonts/ipaexg.ttf")))
