"""Tools that are asked for by what they do, and not by what they hold."""

import asyncio
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files

from datamind.assistant import words
from datamind.assistant.routing.literal import literal_lead
from datamind.errors import RecallUnavailable
from datamind.tools.registry import FOR_HOSTS, TOOLS
from datamind.vectors import Embedding

PHRASES: Mapping[str, list[str]] = tomllib.loads(files(__package__).joinpath("phrases.toml").read_text("utf-8"))


async def likeliest_tools(embedding: Embedding, message: str) -> list[str]:
    """Every tool of the assistant's, by how like the message its description or one of its phrases is."""
    described = {
        name: [tool.description, *PHRASES.get(name, [])] for name, tool in TOOLS.items() if name not in FOR_HOSTS
    }
    literal = await asyncio.to_thread(literal_lead, message)
    scores = await likeness(embedding, message, described) | ({literal.tool: literal.score} if literal else {})
    return sorted(scores, key=lambda name: -scores[name])


async def likeness(embedding: Embedding, text: str, groups: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """For each group, the cosine of its nearest text. Without an embedder, the share of common terms."""
    texts = [each for group in groups.values() for each in group]
    own = words.terms(text)
    scores = {each: len(own & words.terms(each)) / (len(own | words.terms(each)) or 1) for each in texts}
    with suppress(RecallUnavailable):
        if embedding.reads(text):
            asked, *vectors = await embedding.embed_often([text, *texts])
            scores = {each: float(vector @ asked) for each, vector in zip(texts, vectors, strict=True)}
    return {name: max(scores[each] for each in group) for name, group in groups.items()}
