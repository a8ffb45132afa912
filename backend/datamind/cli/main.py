"""The `datamind` command, and the one place where errors become messages and exit codes."""

import atexit
import gc
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from datamind import __version__
from datamind.cli import terminal
from datamind.cli.commands.analyze import analyze
from datamind.cli.commands.ask import ask
from datamind.cli.commands.audit import audit
from datamind.cli.commands.backup import backup, restore
from datamind.cli.commands.chat import chat
from datamind.cli.commands.clean import clean
from datamind.cli.commands.codex import codex
from datamind.cli.commands.connect import connect
from datamind.cli.commands.doctor import doctor
from datamind.cli.commands.execute import execute
from datamind.cli.commands.experiment import experiment
from datamind.cli.commands.mcp import mcp
from datamind.cli.commands.password import password
from datamind.cli.commands.profile import profile
from datamind.cli.commands.read import read
from datamind.cli.commands.reindex import reindex
from datamind.cli.commands.replay import replay
from datamind.cli.commands.revision import revision
from datamind.cli.commands.serve import serve
from datamind.cli.commands.tool import tool
from datamind.cli.commands.worker import worker
from datamind.errors import DataMindError


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Typer's help shows <bool> beside each switch, its own --help included, as if it took a value."""
        commands: list[Any] = [self]
        for command in commands:
            commands += getattr(command, "commands", {}).values()
            for parameter in command.get_params(ctx):
                if getattr(parameter, "is_flag", False):
                    parameter.metavar = ""
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_Commands,
    name="datamind",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(analyze)
app.command()(ask)
app.command()(read)
app.command()(profile)
app.command()(clean)
app.command("exec")(execute)
app.add_typer(experiment, name="experiment")
app.command()(reindex)
app.command()(replay)
app.command()(chat)
app.add_typer(tool, name="tool")
app.add_typer(audit, name="audit")
app.add_typer(revision, name="revision")
app.command()(connect)
app.command()(serve)
app.command()(worker)
app.command()(mcp)
app.add_typer(codex, name="codex")
app.command()(backup)
app.command()(restore)
app.command()(password)
app.command()(doctor)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"datamind {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A data analyst on your laptop: from a table to checked findings, charts and a report."""


def main() -> None:
    # Importing the data libraries makes a million objects that never die. Walking them costs half a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    terminal.show_log_warnings()
    try:
        app(prog_name="datamind")
    except DataMindError as error:
        terminal.error(str(error))
        sys.exit(2)
