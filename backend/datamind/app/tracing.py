"""Give each request a trace id, which its log lines, its jobs and its reply all carry."""

import logging
import re
import time
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from datamind.db.base import new_id
from datamind.logs import traced

log = logging.getLogger(__name__)

_TRACEPARENT = re.compile(r"[0-9a-f]{2}-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}")


@dataclass(frozen=True)
class Tracing:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = _TRACEPARENT.match(Headers(scope=scope).get("traceparent", ""))
        trace_id, started = given[1] if given else new_id(), time.monotonic()

        async def send_traced(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["X-Trace-Id"] = trace_id
                # Never the query, which can hold a token or a user's words.
                fields = {"method": scope["method"], "path": scope["path"], "status": message["status"]}
                level = logging.DEBUG if scope["path"] == "/health" else logging.INFO
                log.log(level, "Request", extra=fields | {"ms": round(1000 * (time.monotonic() - started))})
            await send(message)

        with traced(trace_id):
            try:
                await self.app(scope, receive, send_traced)
            except Exception:
                # The client has its answer. Uvicorn would log this too, but without the trace id.
                log.exception("A request failed unexpectedly.")
