from typing import Annotated, Any

import typer

from datamind.cli import flags
from datamind.cli.commands.tool import Yes, call_tool
from datamind.cli.terminal import grid, out, plain, print_json

revision = typer.Typer(no_args_is_help=True, help="List, inspect, roll back and prune the published revisions.")

_ALL = 5000


@revision.command("list")
def list_revisions(as_json: flags.AsJson = False) -> None:
    """Show the revisions, the newest first."""
    found = call_tool("datamind_revision_list", {"limit": _ALL})
    rows = [
        [each["id"], each["created_at"][:19], each["sources"], _marks(each, is_head="head", is_pinned="being read")]
        for each in found["revisions"]
    ]
    if as_json:
        print_json(found)
    else:
        out.print(grid(["Revision", "Time (UTC)", "Sources", "State"], rows, [2]) if rows else "Nothing is published.")


@revision.command()
def show(
    name: Annotated[str | None, typer.Argument(metavar="[REVISION]", help="By default the head.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Show a revision's sources, their versions and the surfaces that they are on."""
    found = call_tool("datamind_revision_show", {"revision": name, "limit": _ALL})
    if as_json:
        print_json(found)
        return
    rows = [
        [each["uri"], each["version"][:12], _marks(each, in_kb="kb", table=f"sql as {each['table']}", triples="graph")]
        for each in found["sources"]
    ]
    out.print(plain(f"Revision {found['id']}, made by publishing {found['folder']}"), soft_wrap=True)
    out.print(grid(["Source", "Version", "Surfaces"], rows))


@revision.command()
def rollback(
    name: Annotated[str, typer.Argument(metavar="REVISION", help="An id from `revision list`.")],
    yes: Yes = False,
    as_json: flags.AsJson = False,
) -> None:
    """Make another revision the head, and bring the live data in line with it."""
    _tell(call_tool("datamind_revision_rollback", {"revision": name}, yes=yes), as_json)


@revision.command()
def prune(
    keep: Annotated[int, typer.Option(metavar="N", min=0, help="How many of the newest to keep.")] = 5,
    yes: Yes = False,
    as_json: flags.AsJson = False,
) -> None:
    """Delete old revisions. The head stays, and so does any that is being read."""
    _tell(call_tool("datamind_revision_prune", {"keep": keep}, yes=yes), as_json)


def _marks(row: dict[str, Any], **words: str) -> str:
    return ", ".join(word for key, word in words.items() if row[key])


def _tell(change: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(change)
    else:
        out.print(plain(change["summary"]), soft_wrap=True)
