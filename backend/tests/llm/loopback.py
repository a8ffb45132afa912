"""An HTTP server on loopback that answers with a function of the test's own."""

import json
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


@dataclass
class Seen:
    method: str
    path: str
    headers: dict
    body: dict | None


@dataclass
class Answer:
    """An iterator is sent a piece at a time. If it raises ConnectionError, the connection is cut there."""

    body: dict | bytes | Iterator[bytes]
    status: int = 200
    headers: dict = field(default_factory=dict)


@contextmanager
def loopback(respond):
    """Yields the server's address. `respond` takes a Seen and returns an Answer, or another such function."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            sent = self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            seen = Seen(self.command, unquote(urlsplit(self.path).path), headers, json.loads(sent or "null"))
            answer = respond(seen)
            answer = answer(seen) if callable(answer) else answer
            if isinstance(answer.body, Iterator):
                self.protocol_version = "HTTP/1.1"
            with suppress(ConnectionError):
                self.send_response(answer.status)
                for name, value in ({"Content-Type": "application/json"} | answer.headers).items():
                    self.send_header(name, value)
                (self.send_pieces if isinstance(answer.body, Iterator) else self.send_whole)(answer.body)

        def send_whole(self, body):
            body = body if isinstance(body, bytes) else json.dumps(body).encode() + b"\n"
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

        def send_pieces(self, pieces):
            self.send_header("Transfer-Encoding", "chunked")
            self.send_header("Connection", "close")
            self.end_headers()
            with closing(pieces):
                for piece in pieces:
                    self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
            self.wfile.write(b"0\r\n\r\n")

        do_GET = do_HEAD = do_POST = answer  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
