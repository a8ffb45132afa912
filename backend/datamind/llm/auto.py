"""What `auto` tries, in order, each with the reason to give if it works."""

from dataclasses import replace

from datamind.config import LLMSettings
from datamind.errors import ModelUnavailable
from datamind.llm.local.cache import model_path
from datamind.llm.providers.ollama_catalog import describe, installed, locate

OLLAMA_FAMILIES = ("qwen3", "gemma3", "qwen2.5", "phi4-mini")
HUB_MODELS = ("Qwen/Qwen3-4B-GGUF", "HuggingFaceTB/SmolLM2-1.7B-Instruct")
# Below this size, about two billion parameters, a model is a last resort.
_CAPABLE_BYTES = 1_800_000_000


async def candidates(settings: LLMSettings) -> list[tuple[str, str]]:
    found = []
    try:
        name = await _best_in_ollama(settings)
        situation = "Ollama has no usable chat model of its own"
    except ModelUnavailable:
        name, situation = None, "Ollama is not answering"
    if name:
        found.append((f"ollama:{name}", "Ollama is running, and this is the most suitable of its local chat models."))
    # What is already here comes first, so that a second start needs no network.
    cached = [repo for repo in HUB_MODELS if model_path(repo, settings.cache_dir).exists()]
    found += [(f"local:{repo}", f"{situation}, and this model is already downloaded.") for repo in cached]
    found += [
        (f"local:{repo}", f"{situation}, and this is the first built-in choice that the model hub served.")
        for repo in HUB_MODELS
        if repo not in cached
    ]
    return found


async def _best_in_ollama(settings: LLMSettings) -> str | None:
    service = locate("", settings)
    sizes = await installed(service)
    for name in sorted(sizes, key=lambda name: _rank(name, sizes[name])):
        try:
            model = await describe(replace(service, model=name))
        except ModelUnavailable:
            continue
        if model.chats and not model.cloud:
            return name
    return None


def _rank(name: str, size: int) -> tuple[bool, bool, int, int]:
    """Listed families first. Within one, the smallest capable model, being the fastest; else the largest tiny one."""
    bare = name.rpartition("/")[2].lower()
    family = next((at for at, prefix in enumerate(OLLAMA_FAMILIES) if bare.startswith(prefix)), len(OLLAMA_FAMILIES))
    tiny = size < _CAPABLE_BYTES
    return family == len(OLLAMA_FAMILIES), tiny, family, -size if tiny else size
