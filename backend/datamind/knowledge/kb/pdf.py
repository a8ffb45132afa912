"""The text of each page of a PDF."""

import threading
from contextlib import closing
from pathlib import Path

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from datamind.errors import UnreadableData

MAX_PAGES = 2000
# PDFium crashes if two threads call it at once, even for different files.
_TURN = threading.Lock()


def pdf_pages(path: Path, name: str) -> list[str]:
    try:
        with _TURN, path.open("rb") as file, closing(pypdfium2.PdfDocument(file)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise UnreadableData(f"{name} has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
            return [_text(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise UnreadableData(f"{name} is encrypted. Save a copy without its password, and add that.") from error
        raise UnreadableData(f"{name} is cut short, damaged or not a PDF. Download or export it again.") from error


def _text(page: pypdfium2.PdfPage) -> str:
    with closing(page), closing(page.get_textpage()) as characters:
        text: str = characters.get_text_bounded()
    # PDFium marks where it joined a word that was hyphenated at the end of a line.
    return text.replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "")
