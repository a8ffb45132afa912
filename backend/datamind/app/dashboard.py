"""Serve the built dashboard. `make dashboard` makes these files from `frontend/`."""

import base64
import hashlib
import os
import re
from functools import lru_cache
from pathlib import Path

from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

FOLDER = Path(__file__).with_name("static")

_SCRIPT = re.compile(rb"<script[^>]*>(.*?)</script>", re.DOTALL)
# A chart or a report is fetched with the token, and shown as a blob. The report embeds its charts.
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; frame-src blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; script-src 'self'"
)


class Dashboard(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=FOLDER, html=True)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if isinstance(response, FileResponse):
            response.headers.update(_headers(Path(response.path), response.stat_result))
        return response


@lru_cache(maxsize=256)
def _headers(path: Path, _version: os.stat_result | None) -> dict[str, str]:
    """A page may run only the scripts that it was built with, and reach only this server."""
    if path.suffix == ".html":
        scripts = _SCRIPT.findall(path.read_bytes())
        hashes = (base64.b64encode(hashlib.sha256(each).digest()) for each in scripts if each)
        return {"Content-Security-Policy": _POLICY + "".join(f" 'sha256-{each.decode()}'" for each in hashes)}
    # These are named after their content.
    return {"Cache-Control": "max-age=31536000, immutable"} if "_next" in path.parts else {}
