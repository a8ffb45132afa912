"""Where Ollama is and which models it has. Light to import, since `auto` always asks."""

import os
import re
from dataclasses import dataclass
from typing import Any

from datamind.config import LLMSettings
from datamind.errors import ModelUnavailable
from datamind.llm.providers.service import Service


@dataclass(frozen=True)
class OllamaModel:
    chats: bool
    calls_tools: bool
    cloud: bool
    context_tokens: int | None


def locate(name: str, settings: LLMSettings) -> Service:
    address = (settings.api_base or os.environ.get("OLLAMA_HOST") or "127.0.0.1").strip().rstrip("/")
    if "://" not in address:
        # OLLAMA_HOST may leave out the scheme, and the host or the port.
        host = f"127.0.0.1{address}" if address.startswith(":") else address
        address = f"http://{host}" if re.search(r":\d+(/|$)", host) else f"http://{host}:11434"
    key = settings.api_key.get_secret_value() if settings.api_key else os.environ.get("OLLAMA_API_KEY", "")
    return Service(
        "Ollama",
        name,
        address.removesuffix("/v1"),
        key.strip(),
        if_unreachable="Start it with `ollama serve`, or use `--model auto`.",
        if_unknown=f"Run `ollama pull {name}` and try again.",
    )


async def installed(service: Service) -> dict[str, int]:
    """The size in bytes of each model whose weights the server holds."""
    models = (await _ask(service, "/api/tags")).get("models") or []
    return {model["name"]: model.get("size", 0) for model in models if not _is_cloud(model)}


async def describe(service: Service) -> OllamaModel:
    shown = await _ask(service, "/api/show", {"model": service.model})
    details = shown.get("model_info") or {}
    return OllamaModel(
        chats="completion" in shown.get("capabilities", ["completion"]),
        calls_tools="tools" in shown.get("capabilities", []),
        cloud=_is_cloud(shown | {"name": service.model}),
        context_tokens=details.get(f"{details.get('general.architecture')}.context_length"),
    )


def _is_cloud(model: dict[str, Any]) -> bool:
    return bool(model.get("remote_host")) or model["name"].endswith((":cloud", "-cloud"))


async def _ask(service: Service, route: str, body: dict[str, str] | None = None) -> dict[str, Any]:
    response = await service.look_up(route, service.bearer, body)
    try:
        answer = response.json()
    except ValueError:
        answer = None
    if body and answer and response.status_code in (400, 404):
        raise service.unknown_model()
    if not response.is_success or not isinstance(answer, dict):
        raise ModelUnavailable(
            f"The server at {response.url.netloc.decode()} does not answer like Ollama (HTTP {response.status_code}). "
            "Check OLLAMA_HOST and DATAMIND__LLM__API_BASE."
        )
    return answer
