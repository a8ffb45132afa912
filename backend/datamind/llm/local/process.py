"""Starts and stops the child process that serves the embedded model."""

import asyncio
import json
import os
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO

from datamind.config import LLMSettings
from datamind.errors import ModelUnavailable
from datamind.llm.progress import Progress

# OpenMP threads spin while they wait for each other. Its default of 300,000 spins makes the model several times
# slower whenever a script or another program needs one of the cores.
_DEFAULTS = {"GOMP_SPINCOUNT": "10000"}


@asynccontextmanager
async def serve(name: str, path: Path, key: str, settings: LLMSettings, progress: Progress) -> AsyncIterator[str]:
    """Yields the server's address once the model is loaded."""
    order = {
        "name": name,
        "path": str(path),
        "key": key,
        "context_tokens": settings.context_tokens,
        "threads": settings.threads,
    }
    with tempfile.TemporaryFile() as log:
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "datamind.llm.local.server"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=log,
            env={**_DEFAULTS, **os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"},
            # Ctrl-C then reaches only the parent, which decides when the model stops.
            start_new_session=True,
        )
        assert child.stdin
        assert child.stdout
        try:
            # By pipe, since any user of the machine can read a command line.
            child.stdin.write(json.dumps(order).encode() + b"\n")
            yield await _address(name, path, child.stdout, log, progress)
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            child.stdin.close()
            await child.wait()


async def _address(name: str, path: Path, news: asyncio.StreamReader, log: IO[bytes], progress: Progress) -> str:
    async for line in news:
        # Native code shares this stream.
        match json.loads(line) if line.startswith(b'{"') else None:
            case {"progress": [activity, done, total]}:
                progress(activity, done, total)
            case {"address": str(address)}:
                return address
            case {"error": problem}:
                raise ModelUnavailable(f"Cannot use local:{name}. {problem}")
    log.seek(0)
    lines = log.read().decode(errors="replace").strip().splitlines() or ["it ended without a word"]
    cause = next((line.partition("error loading model: ")[2] for line in lines if "error loading model: " in line), "")
    raise ModelUnavailable(
        f"Cannot start local:{name} ({(cause or lines[-1])[:300]}). If memory is short, lower "
        f"DATAMIND__LLM__CONTEXT_TOKENS; if {path} is damaged, delete it and fetch it again."
    )
