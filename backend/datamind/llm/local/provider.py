"""`local:REPO` and `local:FILE.gguf`.

Plain HTTP, not the OpenAI client, which takes seconds to import and obeys proxy and OPENAI_* variables.
"""

import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import httpx2

from datamind.config import LLMSettings
from datamind.errors import ModelError, ModelUnavailable, PromptTooLarge
from datamind.llm.local.cache import model_path, names_a_file
from datamind.llm.local.completion import body_of, reply_of, text_of
from datamind.llm.local.process import serve
from datamind.llm.progress import Progress
from datamind.llm.transport import Reply, Request, Transport


@asynccontextmanager
async def connect(name: str, settings: LLMSettings, progress: Progress) -> AsyncIterator[Transport]:
    path = model_path(name, settings.cache_dir)
    if names_a_file(name) and not path.is_file():
        raise ModelUnavailable(f"There is no model file at {path}. Check the path, or use `--model auto`.")
    key = secrets.token_urlsafe()
    async with (
        serve(name, path, key, settings, progress) as address,
        httpx2.AsyncClient(
            base_url=address,
            # The server drops idle connections, and a request on a dropped one would look like a crash.
            headers={"Authorization": f"Bearer {key}", "Connection": "close"},
            timeout=None,
            trust_env=False,
        ) as client,
    ):
        async with _call(client, "GET", "/props") as response:
            properties = json.loads(await response.aread())
        template = properties["chat_template_caps"]
        yield Transport(
            partial(_complete, client),
            context_tokens=properties["default_generation_settings"]["n_ctx"],
            calls_tools=template["supports_tools"] and template["supports_tool_calls"],
        )


async def _complete(client: httpx2.AsyncClient, request: Request) -> Reply:
    """Leaving early closes the connection, at which the server stops writing."""
    chunks = []
    async with _call(client, "POST", "/v1/chat/completions", body_of(request)) as response:
        async for event in httpx2.EventSource(response):
            if event.data == "[DONE]":
                continue
            chunks.append(chunk := json.loads(event.data))
            if "error" in chunk:
                raise _refusal(event.data)
            if request.on_token:
                request.on_token(text_of(chunk))
    return reply_of(chunks)


@asynccontextmanager
async def _call(
    client: httpx2.AsyncClient, method: str, route: str, body: dict[str, Any] | None = None
) -> AsyncIterator[httpx2.Response]:
    try:
        async with client.stream(method, route, json=body) as response:
            if not response.is_success:
                await response.aread()
                raise _refusal(response.text)
            yield response
    except httpx2.TransportError as error:
        raise ModelUnavailable(
            "The embedded model has stopped, perhaps for lack of memory. "
            "Close other programs or lower DATAMIND__LLM__CONTEXT_TOKENS, and try again."
        ) from error


def _refusal(said: str) -> ModelError:
    if "exceed_context_size" in said:
        return PromptTooLarge(
            "The prompt does not fit the embedded model. Use fewer columns, or raise DATAMIND__LLM__CONTEXT_TOKENS."
        )
    return ModelError(f"The embedded model refused the request: {said[:300]}")
