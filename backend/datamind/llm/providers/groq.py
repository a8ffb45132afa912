"""`groq:NAME`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx
from langchain_groq import ChatGroq
from pydantic import SecretStr

from datamind.config import LLMSettings
from datamind.llm.progress import Progress
from datamind.llm.providers.chat import NO_KEY, ask, check_listed
from datamind.llm.providers.service import configured
from datamind.llm.schema import BOUNDS, describe_instead
from datamind.llm.transport import Reply, Request, Transport

# Less than elsewhere: Groq counts the whole allowance against a limit of tokens a minute.
_REASONING_TOKENS = 1024


@asynccontextmanager
async def connect(name: str, settings: LLMSettings, progress: Progress) -> AsyncIterator[Transport]:
    # The SDK adds this path itself, but Groq's documentation gives the address with it.
    base = settings.api_base and settings.api_base.rstrip("/").removesuffix("/openai/v1")
    service = configured(
        "Groq",
        name,
        settings.model_copy(update={"api_base": base}),
        base="https://api.groq.com",
        base_variables=["GROQ_API_BASE", "GROQ_BASE_URL"],
        key_variables=["GROQ_API_KEY"],
    )
    await check_listed(service, "/openai/v1/models")
    # The only family for which Groq constrains decoding, and one that cannot stop reasoning.
    gpt_oss = "gpt-oss" in name
    async with httpx.AsyncClient(trust_env=service.hosted) as client:
        chat = ChatGroq(
            model_name=name,
            base_url=service.base,
            api_key=SecretStr(service.key or NO_KEY),
            max_retries=0,
            http_async_client=client,
            reasoning_effort="low" if gpt_oss else "none" if "qwen3" in name else None,
        )

        async def send(request: Request) -> Reply:
            options: dict[str, Any] = {
                "max_tokens": request.max_tokens + (_REASONING_TOKENS if gpt_oss else 0),
                "temperature": request.temperature,
                "seed": request.seed,
            }
            if request.schema and gpt_oss:
                strict = {"name": "reply", "strict": True, "schema": describe_instead(request.schema, BOUNDS)}
                options["response_format"] = {"type": "json_schema", "json_schema": strict}
            elif request.schema:
                options["response_format"] = {"type": "json_object"}
            return await ask(chat, service, request, options, constrained=gpt_oss)

        tools = (chat.profile or {}).get("tool_calling", True)
        yield Transport(send, settings.context_tokens, concurrency=2, hosted=service.hosted, calls_tools=tools)
