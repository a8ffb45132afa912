"""The report as a PDF, set by Typst. The page reaches the template as JSON, so no text is ever read as markup."""

import json
import logging
import re
import shutil
import tempfile
from dataclasses import fields, is_dataclass
from pathlib import Path

from datamind.errors import DataMindError
from datamind.methods import japanese_font
from datamind.reports.attachments import Attachments
from datamind.reports.charts import CHARTS_FOLDER, Chart
from datamind.reports.formats.fonts import lacking, own_fonts
from datamind.reports.page import lay_out
from datamind.reports.phrases import Term
from datamind.reports.report import Report

log = logging.getLogger(__name__)

TEMPLATE = Path(__file__).parents[1] / "templates" / "report.typ"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class PdfFailed(DataMindError):
    """Typst is missing, or could not set the report."""


def render(report: Report, attachments: Attachments) -> bytes:
    page = json.dumps(_plain(lay_out(report, attachments)), ensure_ascii=False)
    try:
        with tempfile.TemporaryDirectory(prefix="datamind-pdf-") as folder:
            return _compile(page, attachments, Path(folder))
    except (ImportError, OSError, RuntimeError) as error:
        raise PdfFailed(f"The PDF could not be made ({error}). Print report.html from a browser instead.") from error


def _compile(page: str, attachments: Attachments, root: Path) -> bytes:
    """Typst can read only `root`, which holds the template, the page, the charts and the fonts."""
    import typst

    (root / CHARTS_FOLDER).mkdir()
    for chart in attachments.charts.values():
        (root / chart.path).write_bytes(chart.png)
    for file in (TEMPLATE, *own_fonts()):
        shutil.copyfile(file, root / file.name)
    (root / "page.json").write_text(page, encoding="utf-8")

    # Listing the computer's fonts can take seconds, so only text that needs them pays for it.
    foreign = lacking(page, own_fonts())
    fonts = typst.Fonts(include_system_fonts=bool(foreign), font_paths=[root, japanese_font.path().parent])
    if undrawn := lacking(foreign, dict.fromkeys(Path(font.path) for font in fonts.fonts() if font.path)):
        log.warning(
            "No font on this computer has %s, so the PDF shows boxes in their place. Install a font for that script, "
            "such as Noto, and run the analysis again. The other formats use the reader's fonts.",
            " ".join(sorted(undrawn)[:5]) + (f" and {len(undrawn) - 5} more characters" if len(undrawn) > 5 else ""),
        )
    inputs = {"undrawn": "yes" if undrawn else ""}
    return typst.compile(root / TEMPLATE.name, root=root, font_paths=fonts, sys_inputs=inputs, format="pdf")


def _plain(value: object) -> object:
    match value:
        case Chart():
            return value.path
        case Term():
            return {"name": _plain(value.name), "meaning": _plain(value.meaning)}
        case str():
            return _CONTROL.sub(" ", value)
        case list():
            return [_plain(item) for item in value]
        case _ if is_dataclass(value):
            return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value
