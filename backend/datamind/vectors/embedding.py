"""An embedding model that is loaded when it is first used, and then shared."""

import asyncio
import hashlib
import os
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from datamind.config import DEFAULT_EMBEDDER, KnowledgeSettings
from datamind.errors import RecallUnavailable
from datamind.vectors.embedder import Embedder, Vectors, load_embedder

# Each provider's address, and the usual variable for its key.
_PROVIDERS = {
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "voyage": ("https://api.voyageai.com/v1", "VOYAGE_API_KEY"),
}
_MOST_KNOWN = 5000


@dataclass
class Embedding:
    name: str
    announce: Callable[[str], None] = lambda activity: None
    settings: KnowledgeSettings = field(default_factory=KnowledgeSettings)
    _loaded: Embedder | RecallUnavailable | None = None
    _known: dict[str, Vectors] = field(default_factory=dict)
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def is_hosted(self) -> bool:
        return self.name.partition(":")[0] in _PROVIDERS

    @property
    def key(self) -> str:
        """Vectors can be compared only if this is the same. Two servers may give different models one name."""
        base = self.settings.api_base
        # Hashed, because an address can hold a password.
        return f"{self.name} {hashlib.sha256(base.encode()).hexdigest()[:8]}" if self.is_hosted and base else self.name

    def reads(self, text: str) -> bool:
        """The default model knows only the Latin script, and finds any two texts in another one alike."""
        if self.name != DEFAULT_EMBEDDER:
            return True
        scripts = [unicodedata.name(each, "") for each in text if each.isalpha()]
        return sum("LATIN" in script for script in scripts) > 0.8 * len(scripts)

    async def embedder(self) -> Embedder:
        """The model, on this machine. A download that failed is not tried again by this process."""
        async with self._turn:
            if self._loaded is None:
                try:
                    self._loaded = await load_embedder(self.name, self.announce)
                except RecallUnavailable as error:
                    self._loaded = error
        if isinstance(self._loaded, RecallUnavailable):
            raise self._loaded
        return self._loaded

    async def embed_often(self, texts: Sequence[str]) -> list[Vectors]:
        """For short texts that are asked about again and again, and are not worth storing."""
        known = {text: self._known[text] for text in texts if text in self._known}
        if new := list(dict.fromkeys(text for text in texts if text not in known)):
            known |= zip(new, await self.embed(new), strict=True)
        self._known = known | (self._known if len(self._known) < _MOST_KNOWN else {})
        return [known[text] for text in texts]

    async def embed(self, texts: Sequence[str], *, is_query: bool = False) -> Vectors:
        if not self.is_hosted:
            return await asyncio.to_thread(await self.embedder(), texts)
        from datamind.vectors.hosted import Endpoint

        provider, _, model = self.name.partition(":")
        usual_base, variable = _PROVIDERS[provider]
        given = self.settings.api_key
        key = (given.get_secret_value() if given else os.environ.get(variable, "")).strip()
        if not (key or self.settings.api_base):
            raise RecallUnavailable(f"{self.name} needs a key. Set {variable} or DATAMIND__KNOWLEDGE__API_KEY.")
        return await Endpoint(provider, model, self.settings.api_base or usual_base, key).embed(
            texts, is_query=is_query
        )
