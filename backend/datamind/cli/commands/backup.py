import signal
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.filesize import decimal

from datamind.cli import flags
from datamind.cli.live import Live
from datamind.cli.terminal import note, out, plain, print_json, warn
from datamind.lifetime import heeded
from datamind.methods.words import count

if TYPE_CHECKING:
    from datamind.backup import Summary


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The zip file to make.", show_default=False)],
    as_json: flags.AsJson = False,
) -> None:
    """Save the whole data folder in one file. Servers, workers and commands can go on meanwhile."""
    from datamind.backup import back_up

    _run(back_up, file, as_json, "Backed up {what} to {file}.")
    note("It is not encrypted, and holds your data and the passwords of connected databases. Only you can read it.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `datamind backup` made.", show_default=False)],
    as_json: flags.AsJson = False,
) -> None:
    """Fill an empty data folder from a backup."""
    from datamind.backup import restore

    _run(restore, file, as_json, "Restored {what} into {folder}, as of {created_at}.")


def _run(work: Callable[..., "Summary"], file: Path, as_json: bool, sentence: str) -> None:
    from datamind.config import load_settings

    # `kill` and a closed terminal then leave as little behind as Ctrl-C does.
    for number in heeded(signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with Live() as live:
        summary = work(load_settings().data, file, live.stage)
    for warning in summary.warnings:
        warn(warning)
    if as_json:
        print_json(asdict(summary))
    else:
        what = f"{count(len(summary.profiles), 'profile')} ({decimal(summary.size_bytes)})"
        out.print(plain(sentence.format(what=what, **asdict(summary))), soft_wrap=True)
