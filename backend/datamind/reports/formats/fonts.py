"""The fonts of the PDF: Matplotlib's DejaVu, which every installation has, and the computer's for other scripts."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path

_FILES = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")


def own_fonts() -> list[Path]:
    # Without importing Matplotlib, which only the sandbox needs.
    folder = Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")))
    return [folder / name for name in _FILES]


def lacking(characters: Iterable[str], fonts: Iterable[Path]) -> set[str]:
    """The visible characters that none of the fonts can draw."""
    left = {each for each in characters if not _is_everywhere(each)}
    for font in fonts:
        if not left:
            break
        left -= _drawn_by(font, left)
    return left


def _is_everywhere(character: str) -> bool:
    """Western text and the report's own signs, which is most reports, and what takes no ink."""
    invisible = unicodedata.category(character) in ("Cc", "Cf", "Zs", "Zl", "Zp") or "\ufe00" <= character <= "\ufe0f"
    return character <= "ž" or character in "–—‘’“”…→" or invisible


def _drawn_by(font: Path, characters: set[str]) -> set[str]:
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError):
        face = FT2Font(str(font))
        return {each for each in characters if face.get_char_index(ord(each))}
    return set()
