"""MCP over streamable HTTP. The guard has checked the token, the Host and the Origin by now."""

import asyncio
import importlib
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from datamind.analysis.models import Models
from datamind.app.guard import MAX_JSON_BYTES
from datamind.jobs.workshop import Workshop
from datamind.mcp.models import is_named
from datamind.tools.toolbox import Toolbox


class McpEndpoint:
    """The SDK takes a second to import, so it starts with the first request."""

    def __init__(self, toolbox: Toolbox, workshop: Workshop) -> None:
        self._toolbox = _for_hosts(toolbox, workshop)
        self._handler: asyncio.Future[ASGIApp] = asyncio.get_running_loop().create_future()
        self._running: asyncio.Task[None] | None = None
        self._stopping = asyncio.Event()

    async def aclose(self) -> None:
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] not in ("POST", "DELETE"):
            # A GET would open a stream that has nothing to carry, and that would hold up a stop.
            await Response(status_code=405, headers={"Allow": "POST, DELETE"})(scope, receive, send)
            return
        self._running = self._running or asyncio.create_task(self._run())
        either: list[asyncio.Future[Any]] = [self._handler, self._running]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if self._running.done():
            # Raises what ended it.
            self._running.result()
        await self._handler.result()(scope, receive, send)

    def stop_calls(self) -> None:
        self._stopping.set()

    async def _run(self) -> None:
        await asyncio.to_thread(importlib.import_module, "datamind.mcp.server")
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from datamind.mcp.server import create_server

        server = create_server(self._toolbox, self._stopping)
        sessions = StreamableHTTPSessionManager(server, max_request_body_size=MAX_JSON_BYTES)
        async with sessions.run():
            self._handler.set_result(sessions.handle_request)
            await asyncio.Future()


def _for_hosts(toolbox: Toolbox, workshop: Workshop) -> Toolbox:
    """A host neither waits for nor uses a model that `auto` chose for the dashboard."""
    if any(map(is_named, workshop.settings.llm.specs)):
        return toolbox
    context = replace(
        toolbox.context,
        models=lambda: nullcontext(Models()),
        analyst=lambda: workshop.analyst(workshop.settings, needs_models=False),
    )
    return replace(toolbox, context=context)
