"""`anthropic:NAME`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import quote

import httpx2
from langchain_anthropic import ChatAnthropic
from pydantic import SecretStr

from datamind.config import LLMSettings
from datamind.llm.progress import Progress
from datamind.llm.providers.chat import NO_KEY, REASONING_TOKENS, ask
from datamind.llm.providers.service import configured
from datamind.llm.schema import BOUNDS, describe_instead
from datamind.llm.transport import Reply, Request, Transport


@asynccontextmanager
async def connect(name: str, settings: LLMSettings, progress: Progress) -> AsyncIterator[Transport]:
    service = configured(
        "Anthropic",
        name,
        settings,
        base="https://api.anthropic.com",
        base_variables=["ANTHROPIC_API_URL", "ANTHROPIC_BASE_URL"],
        key_variables=["ANTHROPIC_API_KEY"],
    )
    key = service.key or NO_KEY
    found = await service.look_up(f"/v1/models/{quote(name)}", {"x-api-key": key, "anthropic-version": "2023-06-01"})
    # A gateway may not have the route at all, which says nothing about the model.
    if found.status_code == 404 and name in found.text and "not_found_error" in found.text:
        raise service.unknown_model()
    async with httpx2.AsyncClient(trust_env=service.hosted) as client:
        chat = ChatAnthropic(
            model=name,
            base_url=service.base,
            api_key=SecretStr(key),
            max_retries=0,
            http_async_client=client,
            anthropic_proxy=None,
            stream_chunk_timeout=None,
        )
        profile = chat.profile or {}
        has_effort = "low" in profile.get("reasoning_effort_levels", [])
        constrained = profile.get("structured_output", True)

        async def send(request: Request) -> Reply:
            headroom = REASONING_TOKENS if has_effort or not profile else 0
            options: dict[str, Any] = {"max_tokens": request.max_tokens + headroom}
            output: dict[str, Any] = {"effort": "low"} if has_effort else {}
            if profile.get("temperature") and not has_effort:
                options["temperature"] = request.temperature
            if request.schema and constrained:
                output["format"] = {"type": "json_schema", "schema": describe_instead(request.schema, BOUNDS)}
            if output:
                options["output_config"] = output
            return await ask(chat, service, request, options, constrained=constrained, no_calls={"type": "none"})

        tools = profile.get("tool_calling", True)
        yield Transport(send, settings.context_tokens, concurrency=4, hosted=service.hosted, calls_tools=tools)
