import asyncio
import threading
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from datamind.cli import flags
from datamind.cli.terminal import out, plain

if TYPE_CHECKING:
    from datamind.app.server import Welcome


def serve(
    port: Annotated[int | None, typer.Option(metavar="N", help="Usually 8000. With 0, any free port.")] = None,
    model: flags.Model = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the sign-in link.")] = False,
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Leave all jobs to `datamind worker`.")] = False,
) -> None:
    """Serve the dashboard and the HTTP API on this computer."""
    from datamind.app import server
    from datamind.cli.telling import start_telling
    from datamind.config import load_settings

    settings = load_settings(server={"port": port}, llm={"model": model})
    tell = start_telling(settings)

    def welcome(ready: "Welcome") -> None:
        out.print(plain(f"DataMind is at {ready.address}", "bold"), soft_wrap=True)
        if ready.link:
            out.print(plain(f"Sign in once, within 15 minutes: {ready.link}"), soft_wrap=True)
            tell.note(f"`datamind password` sets a password for {ready.email}.")
            if not no_browser:
                threading.Thread(target=webbrowser.open, args=[ready.link], daemon=True).start()
        if settings.server.host not in ("127.0.0.1", "localhost", "::1"):
            tell.warn(
                "Other computers can reach this server, and nothing is encrypted. Put a proxy with TLS in front of it."
            )
        tell.note("Starting the model, which the first time includes its download. Ctrl-C stops the server.")
        ready.workshop.models.start().add_done_callback(tell.model_outcome)

    with suppress(KeyboardInterrupt):
        asyncio.run(server.serve(settings, welcome, takes_jobs=not no_worker))
