"""`gemini:NAME`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import quote

import httpx
from google.genai import Client, types
from langchain_google_genai import ChatGoogleGenerativeAI

from datamind.config import LLMSettings
from datamind.llm.progress import Progress
from datamind.llm.providers.chat import NO_KEY, REASONING_TOKENS, ask
from datamind.llm.providers.service import configured
from datamind.llm.schema import BOUNDS, describe_instead
from datamind.llm.transport import Reply, Request, Transport

_UNSUPPORTED = BOUNDS - {"minItems", "maxItems", "minimum", "maximum"}


@asynccontextmanager
async def connect(name: str, settings: LLMSettings, progress: Progress) -> AsyncIterator[Transport]:
    name = name.removeprefix("models/")
    service = configured(
        "Gemini",
        name,
        settings,
        base="https://generativelanguage.googleapis.com",
        base_variables=["GOOGLE_GEMINI_BASE_URL"],
        key_variables=["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    )
    key = service.key or NO_KEY
    found = await service.look_up(f"/v1beta/models/{quote(name)}", {"x-goog-api-key": key})
    # A gateway may not have the route at all, which says nothing about the model.
    if found.status_code == 404 and "NOT_FOUND" in found.text:
        raise service.unknown_model()
    chat = ChatGoogleGenerativeAI(
        model=name,
        base_url=service.base,
        api_key=key,
        vertexai=False,
        # Google keeps requests to the Interactions API by default.
        use_interactions_api=False,
        # The SDK counts attempts, not retries.
        retries=1,
    )
    # Left alone, the SDK takes aiohttp wherever that is installed, which retries by itself and always obeys a proxy.
    http = httpx.AsyncClient(trust_env=service.hosted, timeout=None)
    chat.client = Client(
        api_key=key, vertexai=False, http_options=types.HttpOptions(base_url=service.base, httpx_async_client=http)
    )

    async def send(request: Request) -> Reply:
        # No temperature: current models sample in a fixed way, whatever their profiles say.
        options: dict[str, Any] = {"max_output_tokens": request.max_tokens + REASONING_TOKENS}
        if name.startswith("gemini-2.5"):
            options["thinking_budget"] = REASONING_TOKENS // 4
        elif name.startswith("gemini"):
            options["thinking_level"] = "low"
        if request.schema:
            options["response_mime_type"] = "application/json"
            options["response_json_schema"] = describe_instead(request.schema, _UNSUPPORTED)
        return await ask(chat, service, request, options)

    tools = (chat.profile or {}).get("tool_calling", name.startswith("gemini"))
    try:
        yield Transport(send, settings.context_tokens, concurrency=2, hosted=service.hosted, calls_tools=tools)
    finally:
        await http.aclose()
