from typing import Annotated

import typer

from datamind.cli.terminal import out, plain
from datamind.config import load_settings

codex = typer.Typer(no_args_is_help=True, help="Add DataMind's plugin to Codex, or remove it.")


@codex.command()
def install(
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="The profile that Codex will use.")] = None,
) -> None:
    """Give Codex the tools and the workspace-ingest skill. Run it again after you update or move DataMind."""
    from datamind.codex import plugin

    data = load_settings(data={"profile": profile}).data
    plugin.install(data)
    out.print(plain(f"The plugin is installed, for the profile in {data.folder}. Restart Codex."), soft_wrap=True)


@codex.command()
def uninstall() -> None:
    """Remove the plugin. The profile's data stays."""
    from datamind.codex import plugin

    out.print(plain("The plugin is removed." if plugin.uninstall() else "The plugin is not installed."))
