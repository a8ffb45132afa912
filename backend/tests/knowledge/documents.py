"""Files and embedders for the tests of documents and memory."""

import logging
from pathlib import Path

import typst

from datamind.errors import RecallUnavailable
from datamind.vectors import Embedding

DICTIONARY = """# Data dictionary

## parcels

| Column | Meaning |
|---|---|
| ship_wt | The packed weight, in kilograms |
| rtn_flag | Whether the buyer sent it back |
"""
LEAVE = "# Leave\n\nEach employee has 28 days of paid vacation a year.\n"
PARKING = "Visitors park their cars behind the warehouse."


def write(name, content):
    path = Path(name).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def pdf(*pages):
    return typst.compile("\n#pagebreak()\n".join(pages).encode(), ignore_system_fonts=True)


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


def no_embedder():
    return Embedding("missing", _loaded=RecallUnavailable("The model could not be downloaded."))
