"""`ollama:NAME`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from langchain_ollama import ChatOllama

from datamind.config import LLMSettings
from datamind.errors import ModelUnavailable
from datamind.llm.progress import Progress
from datamind.llm.providers.chat import REASONING_TOKENS, ask
from datamind.llm.providers.ollama_catalog import describe, locate
from datamind.llm.transport import Reply, Request, Transport


@asynccontextmanager
async def connect(name: str, settings: LLMSettings, progress: Progress) -> AsyncIterator[Transport]:
    service = locate(name, settings)
    model = await describe(service)
    if not model.chats:
        raise ModelUnavailable(f"Ollama's {name!r} is not a chat model. Choose another from `ollama list`.")
    context_tokens = min(settings.context_tokens, model.context_tokens or settings.context_tokens)
    # This family takes only levels of reasoning, and cannot switch it off.
    gpt_oss = "gpt-oss" in name
    headroom = REASONING_TOKENS if gpt_oss else 0
    chat = ChatOllama(
        model=name,
        base_url=service.base,
        reasoning="low" if gpt_oss else False,
        # ChatOllama has no way to close its client, so no connection is left open.
        client_kwargs={"headers": service.bearer | {"Connection": "close"}, "trust_env": service.hosted},
    )

    async def send(request: Request) -> Reply:
        options: dict[str, float] = {
            # Always the same, because a change makes Ollama load the model again.
            "num_ctx": context_tokens + headroom,
            "num_predict": request.max_tokens + headroom,
            "temperature": request.temperature,
            "seed": request.seed,
        }
        if settings.threads:
            options["num_thread"] = settings.threads
        if not request.may_call:
            # Ollama has no tool choice.
            request = replace(request, tools=())
        schema = None if model.cloud else request.schema
        return await ask(chat, service, request, {"options": options, "format": schema}, constrained=not model.cloud)

    yield Transport(send, context_tokens, hosted=service.hosted or model.cloud, calls_tools=model.calls_tools)
