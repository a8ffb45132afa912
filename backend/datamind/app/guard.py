"""What every request passes before a route sees it. A new route is therefore closed until it is listed as public."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from datamind.app.auth.tokens import Tokens
from datamind.app.problems import Refusal, response_for
from datamind.config import ServerSettings

PUBLIC_PATHS = ("/", "/auth/login", "/health", "/docs", "/openapi.json", "/ui")
PUBLIC_FOLDERS = ("/ui/", "/docs/")
MAX_JSON_BYTES = 20 * 10**6
MAX_PUBLIC_BYTES = 10**5

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    settings: ServerSettings
    tokens: Tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request, app = HTTPConnection(scope), self.app
        is_public = scope["path"] in PUBLIC_PATHS or scope["path"].startswith(PUBLIC_FOLDERS)
        try:
            self._check_host_and_origin(request)
            if not (is_public or self.tokens.is_valid(token_of(request))):
                detail = "Sign in at /auth/login, and send the token as `Authorization: Bearer TOKEN`."
                raise Refusal(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})
            receive = self._limited(request, receive, is_public)
        except Refusal as refusal:
            # Closing a WebSocket that was never accepted answers 403.
            app = response_for(refusal) if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send_with_headers)

    def _check_host_and_origin(self, request: HTTPConnection) -> None:
        """A page on another site can make a browser call this server, also under a name that it points here."""
        allowed = {name.strip().lower() for name in self.settings.allowed_hosts.split(",")} - {""}
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if _hostname(host) not in {*_LOOPBACK, self.settings.host.lower(), *allowed}:
            detail = (
                "This server does not go by that name. Use 127.0.0.1, or add it to DATAMIND__SERVER__ALLOWED_HOSTS."
            )
            raise Refusal(403, "wrong_host", detail)
        # A proxy can pass the request on under another Host than the one that the browser saw.
        page = (origin or "").lower().partition("://")[2]
        if origin is not None and page != host and _hostname(page) not in allowed:
            raise Refusal(403, "wrong_origin", "Pages from other sites may not call this server.")

    def _limited(self, request: HTTPConnection, receive: Receive, is_public: bool) -> Receive:
        limit, advice = MAX_PUBLIC_BYTES if is_public else MAX_JSON_BYTES, "Send less."
        if request.scope["path"] in ("/datasets", "/documents") and is_multipart(request):
            limit = self.settings.max_upload_mb * 10**6
            advice = "Compress or split the file, or raise DATAMIND__SERVER__MAX_UPLOAD_MB."
        too_large = Refusal(413, "too_large", f"The body is over the limit of {limit / 10**6:g} MB. {advice}")
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise too_large
            return message

        return counted


def token_of(request: HTTPConnection) -> str:
    """A browser cannot give a WebSocket a header, so only there may the token be in the address."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    return request.query_params.get("token", "") if request.scope["type"] == "websocket" else ""


def is_multipart(request: HTTPConnection) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


def _hostname(authority: str) -> str | None:
    try:
        return None if "@" in authority else urlsplit(f"//{authority}").hostname
    except ValueError:
        return None
