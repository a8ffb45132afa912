import sys
from typing import Annotated, Any

import typer
from pydantic_core import from_json

from datamind.cli import flags
from datamind.cli.approval import approver
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import grid, out, print_json
from datamind.errors import InvalidSetting, NeedsApproval

tool = typer.Typer(no_args_is_help=True, help="Use documents, SQL, the graph, skills and memory, with no chat.")

Yes = Annotated[bool, typer.Option("--yes", help="Approve the call if a hook asks.")]


@tool.command("list")
def list_tools(as_json: flags.AsJson = False) -> None:
    """Name the tools and their arguments."""
    from datamind.tools.registry import TOOLS

    if as_json:
        print_json([each.to_json() for each in TOOLS.values()])
    else:
        rows = [(each.name, ", ".join(each.arguments.model_fields), each.description) for each in TOOLS.values()]
        out.print(grid(["Tool", "Arguments", "Does"], rows))


@tool.command()
def call(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A name from `tool list`.", show_default=False)],
    arguments: Annotated[str, typer.Argument(metavar="JSON", help="Its arguments, or - to read them in.")] = "{}",
    yes: Yes = False,
    model: flags.Model = None,
    as_json: flags.AsJson = False,
) -> None:
    """Call one tool, and print its result."""
    try:
        given = from_json(sys.stdin.buffer.read() if arguments == "-" else arguments.encode(errors="replace"))
    except ValueError as error:
        raise InvalidSetting(f"""The arguments are not JSON: {error}. Write them as '{{"query": "x"}}'.""") from error
    print_json(call_tool(name, given, yes=yes, model=model), indent=None if as_json else 2)


def call_tool(name: str, given: object, *, yes: bool = False, model: str | None = None) -> dict[str, Any]:
    async def work(session: Session) -> dict[str, Any]:
        from datamind.tools.context import Caller, approve_all

        toolbox = session.runtime.toolbox(session.live.stage, session.live.run)
        try:
            outcome = await toolbox.call(name, given, Caller(approve_all if yes else approver(session.live)))
        except NeedsApproval as error:
            raise NeedsApproval(f"{error} Add --yes to give it.") from error
        return outcome.to_json()

    return run_session(work, llm={"model": model})
