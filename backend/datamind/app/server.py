"""Serve a data folder until the process is told to stop."""

import gc
import socket
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, AsyncExitStack, aclosing, nullcontext
from dataclasses import dataclass

import uvicorn

from datamind.app.application import create_app
from datamind.app.auth.account import prepare_user
from datamind.app.auth.gate import Gate
from datamind.app.auth.tokens import Tokens
from datamind.app.chats import Chats
from datamind.app.events import open_feed
from datamind.app.mcp_endpoint import McpEndpoint
from datamind.app.services import Services
from datamind.app.tracing import Tracing
from datamind.config import ServerSettings, Settings
from datamind.errors import InvalidSetting
from datamind.jobs.stopping import stop_on_signals
from datamind.jobs.workshop import Workshop
from datamind.runtime import open_runtime
from datamind.tools.toolbox import open_toolbox

# How long an upload or a download may hold up a stop.
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Welcome:
    """`link` signs in once. There is none if the user has chosen a password."""

    address: str
    email: str
    link: str | None
    workshop: Workshop


async def serve(settings: Settings, on_ready: Callable[[Welcome], None], *, takes_jobs: bool) -> None:
    # While a thread computes, the event loop waits this long for the interpreter after each of its system calls.
    sys.setswitchinterval(0.0005)
    with _listen(settings.server) as listener:
        async with open_runtime(settings) as runtime, AsyncExitStack() as stack:
            workshop, gate = await runtime.workshop(takes_jobs=takes_jobs), Gate(runtime.db)
            # Only now: DBOS blocks the event loop while it makes its indexes, and PostgreSQL has it wait for any read.
            feed = await stack.enter_async_context(open_feed(runtime.db))
            toolbox = open_toolbox(workshop.workspace, None, workshop.models.use, lambda: workshop.analyst(settings))
            chats, mcp = Chats(toolbox), McpEndpoint(toolbox, workshop)
            user, address = await prepare_user(runtime.db, settings.auth), _address(listener)
            config = uvicorn.Config(
                Tracing(create_app(Services(workshop, feed, gate, Tokens(runtime.db.folder), toolbox, chats), mcp)),
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,
                ws_max_size=4096,
                ws_per_message_deflate=False,
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
            # What has been imported by now never dies, and walking it would stall every request.
            gc.freeze()
            server = _Server(config, workshop, chats, mcp)
            link = None if user.has_chosen_password else f"{address}/ui/#code={gate.new_code()}"
            on_ready(Welcome(address, user.email, link, workshop))
            async with aclosing(mcp):
                await server.serve([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, workshop: Workshop, chats: Chats, mcp: McpEndpoint) -> None:
        super().__init__(config)
        self._workshop, self._chats, self._mcp = workshop, chats, mcp
        stop_on_signals(workshop.worker, lambda number: self.handle_exit(number, None))

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """Uvicorn's own raises the signal again, which would end the process before the queue and the model."""
        return nullcontext()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # First, so that the requests which wait for a job are answered.
        await self._workshop.worker.stop(self._workshop.settings.worker.grace_seconds)
        self._mcp.stop_calls()
        await self._chats.stop()
        await super().shutdown(sockets)


def _listen(settings: ServerSettings) -> socket.socket:
    """Before anything slow starts. A client that connects early waits for its answer."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise InvalidSetting(
            f"Cannot listen on {settings.host}, port {settings.port}: {cause}. Choose another with --port."
        ) from error
    # Connections inherit it. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
