"""`openai:NAME`: OpenAI, or any compatible server that DATAMIND__LLM__API_BASE names."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

import httpx2
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from datamind.config import LLMSettings
from datamind.llm.progress import Progress
from datamind.llm.providers.chat import NO_KEY, REASONING_TOKENS, ask, check_listed
from datamind.llm.providers.service import configured
from datamind.llm.schema import JsonSchema, describe_instead, enum_values
from datamind.llm.transport import Reply, Request, Transport

_OPENAI = "https://api.openai.com/v1"
_REASONING_FAMILIES = re.compile(r"(^|/)(gpt-[5-9]|gpt-oss|o\d)")
_STRICT_ENUM_VALUES = 1000


@asynccontextmanager
async def connect(name: str, settings: LLMSettings, progress: Progress) -> AsyncIterator[Transport]:
    service = configured(
        "OpenAI",
        name,
        settings,
        base=_OPENAI,
        base_variables=["OPENAI_API_BASE", "OPENAI_BASE_URL"],
        key_variables=["OPENAI_API_KEY"],
    )
    if service.base != _OPENAI:
        service = replace(service, title="The OpenAI-compatible server")
    await check_listed(service, "/models")
    async with httpx2.AsyncClient(trust_env=service.hosted) as client:
        chat = ChatOpenAI(
            model=name,
            base_url=service.base,
            api_key=SecretStr(service.key or NO_KEY),
            max_retries=0,
            http_async_client=client,
            openai_proxy=None,
            use_responses_api=False,
            stream_usage=True,
            stream_chunk_timeout=None,
        )
        profile = chat.profile or {}
        by_openai = bool(profile) or service.base == _OPENAI
        reasons = profile.get("reasoning_output", bool(_REASONING_FAMILIES.search(name)))
        # OpenAI's models that reason take tools only through the Responses API, which keeps requests by default.
        responses = chat.model_copy(update={"use_responses_api": True, "store": False})

        async def send(request: Request) -> Reply:
            max_tokens = request.max_tokens + (REASONING_TOKENS if reasons else 0)
            if request.tools and by_openai and reasons:
                reasoning = {"reasoning": {"effort": "low"}, "include": ["reasoning.encrypted_content"]}
                return await ask(responses, service, request, {"max_output_tokens": max_tokens, **reasoning})
            # Compatible servers may not read the newer name, and OpenAI's reasoning models reject the older.
            limit = "max_completion_tokens" if by_openai else "max_tokens"
            body: dict[str, Any] = {limit: max_tokens}
            if reasons:
                body["reasoning_effort"] = "low"
            elif profile.get("temperature", True):
                body["temperature"] = request.temperature
            if request.schema:
                schema = _for_openai(request.schema) if by_openai else {"strict": True, "schema": request.schema}
                body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", **schema}}
            # As `extra_body`, or the SDK would parse the reply and lose a cut-off one's text and token counts.
            return await ask(chat, service, request, {"extra_body": body})

        yield Transport(
            send,
            settings.context_tokens,
            concurrency=4 if service.hosted else 1,
            hosted=service.hosted,
            calls_tools=profile.get("tool_calling", by_openai),
        )


def _for_openai(schema: JsonSchema) -> dict[str, Any]:
    """Strict mode rejects very large enums, and values that JSON has to escape."""
    values = enum_values(schema)
    strict = len(values) <= _STRICT_ENUM_VALUES and not any(re.search(r'["\\\x00-\x1f]', str(v)) for v in values)
    return {"strict": strict, "schema": describe_instead(schema, {"minLength", "maxLength", "uniqueItems"})}
