"""A web server on loopback, whose routes each test writes."""

import io
import threading
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CSV = "city,sales\nZürich,10\nOslo,12\nLima,7\n".encode()


def reply(body=b"", status=200, **headers):
    """A route. A body that is not bytes is an iterable of them, sent as it comes and with no length."""

    def route(request):
        whole = isinstance(body, bytes)
        request.send_response(status)
        for name, value in ({"Content_Length": len(body), **headers} if whole else headers).items():
            request.send_header(name.replace("_", "-"), str(value))
        request.end_headers()
        for block in [body] if whole else body:
            request.wfile.write(block)

    return route


def redirect(location):
    return reply(status=302, Location=location)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        with suppress(OSError):
            self.server.routes.get(self.path.partition("?")[0], reply(status=404))(self)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, tls):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.scheme = "https" if tls else "http"
        self.routes = {"/sales.csv": reply(CSV)}
        self.requests = []
        self.stopped = threading.Event()

    def url(self, path="/sales.csv", host="127.0.0.1"):
        return f"{self.scheme}://{host}:{self.server_port}{path}"

    def header(self, name):
        """The header's value in each request so far."""
        return [request.headers[name] for request in self.requests]

    def then_silence(self, *blocks):
        yield from blocks
        self.stopped.wait()

    def dripping(self):
        while not self.stopped.wait(0.02):
            yield b"1,2\n"


@contextmanager
def serving(tls=None):
    with Server(tls) as server:
        threading.Thread(target=server.serve_forever, args=[0.005]).start()
        try:
            yield server
        finally:
            server.stopped.set()
            server.shutdown()
