"""Results go to stdout; progress and warnings to stderr. A table's text is never markup or a control code."""

import json
import logging
import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

out = Console(highlight=False, markup=False, emoji=False)
err = Console(highlight=False, markup=False, emoji=False, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(value: object, style: str = "") -> Text:
    return Text(_CONTROL.sub("\N{REPLACEMENT CHARACTER}", str(value)), style)


def note(message: str) -> None:
    err.print(plain(message, "dim"), soft_wrap=True)


def warn(message: str) -> None:
    err.print(Text.assemble(("Warning: ", "yellow"), plain(message)), soft_wrap=True)


def error(message: str) -> None:
    err.print(Text.assemble(("Error: ", "bold red"), plain(message)), soft_wrap=True)


def print_json(document: object, indent: int | None = None) -> None:
    print(json.dumps(document, ensure_ascii=False, allow_nan=False, indent=indent), flush=True)


def grid(headers: Sequence[str], rows: Iterable[Sequence[object]], numeric: Iterable[int] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    right = set(numeric)
    for position, header in enumerate(headers):
        table.add_column(plain(header), justify="right" if position in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    return table


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(self.format(record))


def show_log_warnings() -> None:
    logging.getLogger("datamind").addHandler(_Warnings(logging.WARNING))
