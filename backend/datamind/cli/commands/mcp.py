import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from datamind.cli import flags
from datamind.errors import InvalidSetting


def mcp(
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="The one profile that the host may use.")] = None,
    workspace: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder that tools may read, and where relative paths start.")
    ] = Path(),
    model: flags.Model = None,
) -> None:
    """Serve the tools to a coding agent over MCP, on stdin and stdout."""
    from datamind.config import load_settings
    from datamind.mcp import stdio

    folder = workspace.expanduser().resolve()
    if not folder.is_dir():
        raise InvalidSetting(f"{folder} is not a folder. Give --workspace the folder that holds your files.")
    settings = load_settings(data={"profile": profile}, llm={"model": model})
    with suppress(KeyboardInterrupt):
        asyncio.run(stdio.serve(settings, folder))
