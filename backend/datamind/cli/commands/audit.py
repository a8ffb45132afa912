import json
from dataclasses import asdict
from typing import Annotated

import typer

from datamind.cli import flags
from datamind.cli.session import run_session
from datamind.cli.terminal import grid, out, plain, print_json
from datamind.methods.words import shorten

audit = typer.Typer(no_args_is_help=True, help="Read and check this profile's log of tool calls.")


@audit.command("list")
def list_entries(
    last: Annotated[int, typer.Option(metavar="N", min=1, max=10**9, help="How many of the latest to show.")] = 20,
    as_json: flags.AsJson = False,
) -> None:
    """Show the latest calls, and how each ended."""
    from datamind.tools.audit import latest

    entries = run_session(lambda session: latest(session.runtime.db, last))
    if as_json:
        print_json(entries)
        return
    rows = [
        [
            *(str(each.get(name, ""))[:19] for name in ("seq", "at", "by")),
            f"{each.get('tool', '')} {shorten(json.dumps(each.get('arguments', ''), ensure_ascii=False))}",
            each.get("outcome", "unreadable"),
        ]
        for each in entries
    ]
    out.print(grid(["Entry", "Time (UTC)", "By", "Call", "Outcome"], rows, numeric=[0]))


@audit.command()
def verify(as_json: flags.AsJson = False) -> None:
    """Check that no entry was edited, removed or moved. Exits with 1 if one was."""
    from datamind.tools import audit as log

    found = run_session(lambda session: log.verify(session.runtime.db))
    if as_json:
        print_json({"intact": not found.problem, **asdict(found)})
    elif found.problem:
        out.print(plain(f"The audit log has been tampered with. {found.problem}", "bold red"), soft_wrap=True)
    else:
        whole = f"The audit log is intact up to its last entry, {found.entries:,}, whose digest is {found.digest}."
        out.print(plain(whole if found.entries else "The audit log is empty."), soft_wrap=True)
    raise typer.Exit(1 if found.problem else 0)
