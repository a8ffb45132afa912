"""`local:REPO` and `local:FILE.gguf`.

Plain HTTP, not the OpenAI client, which takes seconds to import and obeys proxy and OPENAI_* variables.
"""

import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx

from datamind.config import LLMSettings
from datamind.errors import ModelError, ModelUnavailable, PromptTooLarge
from datamind.llm.local.cache import model_path, names_a_file
from datamind.llm.local.process import serve
from datamind.llm.progress import Progress
from datamind.llm.schema import JsonSchema
from datamind.llm.transport import Reply, Request, Transport


@asynccontextmanager
async def connect(name: str, settings: LLMSettings, progress: Progress) -> AsyncIterator[Transport]:
    path = model_path(name, settings.cache_dir)
    if names_a_file(name) and not path.is_file():
        raise ModelUnavailable(f"There is no model file at {path}. Check the path, or use `--model auto`.")
    key = secrets.token_urlsafe()
    async with (
        serve(name, path, key, settings, progress) as address,
        httpx.AsyncClient(
            base_url=address,
            # The server drops idle connections, and a request on a dropped one would look like a crash.
            headers={"Authorization": f"Bearer {key}", "Connection": "close"},
            timeout=None,
            trust_env=False,
        ) as client,
    ):

        async def send(request: Request) -> Reply:
            return _reply(await _call(client, "POST", "/v1/chat/completions", _body(request)))

        properties = await _call(client, "GET", "/props")
        yield Transport(send, context_tokens=properties["default_generation_settings"]["n_ctx"])


async def _call(client: httpx.AsyncClient, method: str, route: str, body: dict[str, Any] | None = None) -> Any:
    try:
        response = await client.request(method, route, json=body)
    except httpx.TransportError as error:
        raise ModelUnavailable(
            "The embedded model has stopped, perhaps for lack of memory. "
            "Close other programs or lower DATAMIND__LLM__CONTEXT_TOKENS, and try again."
        ) from error
    if response.is_success:
        return response.json()
    if "exceed_context_size" in response.text:
        raise PromptTooLarge(
            "The prompt does not fit the embedded model. Use fewer columns, or raise DATAMIND__LLM__CONTEXT_TOKENS."
        )
    raise ModelError(f"The embedded model refused the request: {response.text[:300]}")


def _body(request: Request) -> dict[str, Any]:
    body = {
        "messages": [{"role": role, "content": text} for role, text in request.turns],
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "seed": request.seed,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    return body | {"grammar": _grammar(request.schema)} if request.schema else body


def _grammar(schema: JsonSchema) -> str:
    """`response_format` would let the model spend tokens on indentation."""
    compact = schema | {"x-guidance": {"whitespace_flexible": False}}
    return f"%llguidance {{}}\nstart: %json {json.dumps(compact)}"


def _reply(completion: dict[str, Any]) -> Reply:
    choice, usage = completion["choices"][0], completion["usage"]
    return Reply(
        text=choice["message"]["content"] or "",
        prompt_tokens=usage["prompt_tokens"],
        completion_tokens=usage["completion_tokens"],
        cached_tokens=completion["timings"]["cache_n"],
        cut_off=choice["finish_reason"] == "length",
    )
