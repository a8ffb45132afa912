"""The few sentences of a result that bear on a question. A small model reads slowly, and loses its way in more."""

import re
from itertools import pairwise

from datamind.analysis.checking.numbers import numbers_in
from datamind.assistant import words
from datamind.assistant.routing.commands import likeness
from datamind.assistant.state import ChatContext, Inquiry
from datamind.assistant.turn import Citation, ToolStep

_MOST_SENTENCES = 2
# How far behind the best a sentence may be.
_MARGIN = 0.12


async def excerpts(context: ChatContext, inquiry: Inquiry, step: ToolStep) -> list[Citation]:
    if step.tool in ("kb_search", "memory_recall"):
        return await _sentences(context, inquiry.question, step.evidence)
    if step.tool in ("graph_neighbors", "graph_traverse") and "to" not in step.arguments:
        return _triples(inquiry.question, step)
    return step.evidence


async def _sentences(context: ChatContext, question: str, evidence: list[Citation]) -> list[Citation]:
    pieces = [
        each.model_copy(update={"text": _as_prose(sentence)})
        for each in evidence
        for sentence in words.sentences(_unwrapped(each.text))
    ]
    wanted = words.terms(question)
    cosines = await likeness(context.workspace.embedding, question, {each.text: [each.text] for each in pieces})

    def score(piece: Citation) -> float:
        own, heading = wanted & words.terms(piece.text), wanted & words.terms(piece.source)
        return cosines[piece.text] + 0.5 * (len(own) + 0.5 * len(heading - own)) / (len(wanted) or 1)

    best = sorted(pieces, key=score, reverse=True)[:_MOST_SENTENCES]
    if not best:
        return evidence[:1]
    close = [each for each in best[1:] if score(each) >= score(best[0]) - _MARGIN and not words.goes_on(each.text)]
    chosen = [best[0], *close]
    is_a_case = any(numbers_in(question)) and any(numbers_in(best[0].text))
    # The next sentence often has the rule for other amounts, or goes on about "they" or "it".
    for piece, after in pairwise(pieces):
        if piece == best[0] and after.number == piece.number and (is_a_case or words.goes_on(after.text)):
            chosen.append(after)
    return [each for each in pieces if each in chosen]


def _triples(question: str, step: ToolStep) -> list[Citation]:
    """Those that have the most of the question's words, and those that tie them to the entity."""
    triples = (step.result or {})["triples"]
    entity = (step.result or {})["entity"]["name"]
    wanted = words.terms(question) - words.terms(entity)

    def held(triple: dict[str, str], known: str) -> frozenset[str]:
        other = triple["object_type"] if triple["subject"] == known else triple["subject_type"]
        return wanted & words.terms(f"{triple['relation']} {other}")

    chains: list[tuple[frozenset[str], list[int]]] = []
    for at, first in enumerate(triples):
        if entity in (ends := (first["subject"], first["object"])):
            middle = ends[1] if ends[0] == entity else ends[0]
            chains.append((held(first, entity), [at]))
            chains += [
                (held(first, entity) | held(second, middle), [at, on])
                for on, second in enumerate(triples)
                if middle in (second["subject"], second["object"])
                and entity not in (second["subject"], second["object"])
            ]
    best = max((len(terms), -len(places)) for terms, places in chains)
    kept = sorted({at for terms, places in chains if (len(terms), -len(places)) == best for at in places})
    return [step.evidence[at] for at in kept if at < len(step.evidence)]


def _unwrapped(text: str) -> str:
    """A passage without its table's header and its headings, and with each paragraph on one line."""
    text = re.sub(r"(?m)^\|.*\n\|[-:| ]+$", "", text)
    text = re.sub(r"(?m)(?:\A|(?<=[.!?]\n))[A-Z][\w ]{0,40}\n(?=[A-Z][^\n]{40})", "", text)
    return re.sub(r"(?<=[^\n|])\n(?=[^\W\d]|\d+[^\d.)])", " ", text)


def _as_prose(sentence: str) -> str:
    return ": ".join(cell.strip() for cell in sentence.strip("| ").split("|")) if sentence.startswith("|") else sentence
