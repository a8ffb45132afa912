"""Have a model read triples from a text, and keep those that the text bears out."""

import hashlib
import re
from dataclasses import dataclass

from pydantic import BaseModel, Field

from datamind.knowledge.graph.names import Finder, key, label, tidy
from datamind.knowledge.graph.store import identity
from datamind.knowledge.graph.triple import Statement
from datamind.knowledge.kb.chunking import prose_chunks
from datamind.llm import LLM, Recorder
from datamind.prompts import render

MAX_TEXT = 20_000
_MOST_IN_A_PIECE = 12
_TOKENS_A_TRIPLE = 80
# A text is rather cut at the end of a line than at the end of a sentence.
_WRAPPED = re.compile(r"(?<=[\w,]) ?\r?\n *(?=\w)")
_NOBODY = re.compile(r"i|we|you|he|she|it|they|this|that|these|those|them|him|her")


class Read(BaseModel):
    subject: str = Field(max_length=80)
    subject_type: str = Field(max_length=30)
    relation: str = Field(max_length=40)
    object: str = Field(max_length=80)
    object_type: str = Field(max_length=30)


class Reply(BaseModel):
    triples: list[Read] = Field(max_length=_MOST_IN_A_PIECE)


@dataclass(frozen=True)
class Extraction:
    statements: list[Statement]
    dropped: int


def version_of(text: str) -> str:
    """The same for a text that was only wrapped or saved in another way."""
    return hashlib.sha256(tidy(text).encode()).hexdigest()


async def extract(llm: LLM, record: Recorder, text: str) -> Extraction:
    kept: dict[tuple[str, str, str], Statement] = {}
    dropped = 0
    # A small model skips most of what a longer piece says.
    for piece in prose_chunks(_WRAPPED.sub(" ", text)):
        prompt = render("triples", text=piece)
        reply = await llm.structured(prompt, Reply, max_tokens=_MOST_IN_A_PIECE * _TOKENS_A_TRIPLE, record=record)
        for read in reply.triples:
            if _is_grounded(read, piece):
                statement = Statement(**read.model_dump())
                kept.setdefault(identity(statement), statement)
            else:
                dropped += 1
    return Extraction(list(kept.values()), dropped)


def _is_grounded(read: Read, text: str) -> bool:
    ends = tidy(read.subject), tidy(read.object)
    if key(read.subject) == key(read.object) or not label(read.relation):
        return False
    return all(Finder([name]).find(text) and not _NOBODY.fullmatch(name[0].lower() + name[1:]) for name in ends)
