"""From a spec such as `ollama:qwen3` to a model that is ready to use."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from importlib import import_module

from datamind.config import LLMSettings
from datamind.errors import ModelUnavailable
from datamind.extras import EXTRAS, missing_extra
from datamind.llm.client import LLM
from datamind.llm.progress import Progress, no_progress
from datamind.llm.transport import Transport

# Each module has `connect(name, settings, progress)`, an async context manager that yields a Transport.
PROVIDERS = {
    "local": "datamind.llm.local.provider",
    "ollama": "datamind.llm.providers.ollama",
    "groq": "datamind.llm.providers.groq",
    "openai": "datamind.llm.providers.openai",
    "gemini": "datamind.llm.providers.gemini",
    "anthropic": "datamind.llm.providers.anthropic",
}


@dataclass(frozen=True)
class ModelChoice:
    """The spec as resolved, a sentence on why, and whether prompts leave this machine."""

    spec: str
    reason: str
    hosted: bool
    llm: LLM | None


@asynccontextmanager
async def get_llm(spec: str, settings: LLMSettings, progress: Progress = no_progress) -> AsyncIterator[ModelChoice]:
    """Download, start and check what the spec needs, and stop it again on exit."""
    spec = spec.strip()
    async with AsyncExitStack() as stack:
        if spec.lower() == "none":
            yield ModelChoice("none", "You asked for no model.", hosted=False, llm=None)
        elif spec.lower() == "auto":
            yield await _first_usable(settings, progress, stack)
        else:
            yield await _open(spec, "You chose it.", settings, progress, stack)


async def _first_usable(settings: LLMSettings, progress: Progress, stack: AsyncExitStack) -> ModelChoice:
    from datamind.llm.auto import candidates

    problem = ""
    for spec, reason in await candidates(settings):
        try:
            return await _open(spec, reason, settings, progress, stack)
        except ModelUnavailable as error:
            problem = str(error)
    return ModelChoice("none", f"No model could be started. {problem}", hosted=False, llm=None)


async def _open(
    spec: str, reason: str, settings: LLMSettings, progress: Progress, stack: AsyncExitStack
) -> ModelChoice:
    provider, _, name = spec.partition(":")
    provider, name = provider.strip().lower(), name.strip()
    if provider not in PROVIDERS or not name:
        forms = ", ".join(f"{known}:NAME" for known in PROVIDERS)
        raise ModelUnavailable(f"{spec!r} does not name a model. Use auto, none, or one of {forms}.")
    # An inherited tracing variable would make LangChain upload every prompt.
    os.environ["LANGSMITH_TRACING_V2"] = "false"
    try:
        module = import_module(PROVIDERS[provider])
    except ImportError as error:
        if provider not in EXTRAS:
            raise
        raise ModelUnavailable(missing_extra(provider, f"The model {provider}:{name}")) from error
    transport: Transport = await stack.enter_async_context(module.connect(name, settings, progress))
    spec = f"{provider}:{name}"
    return ModelChoice(spec, reason, transport.hosted, LLM(spec, transport, settings))
