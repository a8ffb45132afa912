"""What a message's words say, without a model."""

import re
from collections.abc import Collection

from datamind.analysis.linking import lexicon, tokens
from datamind.knowledge.cjk import CJK

_IDEOGRAPHS = re.compile(f"[{CJK}]+")
_ASKING = "what|whats|which|who|whom|whose|when|where|why|how"
_YES_OR_NO = "is|are|was|were|am|do|does|did|can|could|may|must|will|would|should|has|have"
_COMMANDS = (
    "add|analy[sz]e|calculate|chart|check|compare|compute|convert|count|define|delete|describe|draw|explain|export"
    "|find|forget|drop|erase|note(?! that|:)"
    "|get|give|help|import|index|list|load|look|plot|profile|read|remove|replace|append|run|save|search"
    "|select|show|summari[sz]e|tell|please"
)
_REQUEST = re.compile(rf"^\W*(?:{_ASKING}|{_YES_OR_NO}|{_COMMANDS})\b|[?？吗呢]", re.IGNORECASE)
_CLOSED = re.compile(rf"(?:^|[.,] )\W*(?:{_YES_OR_NO})\b(?! you\b)|吗", re.IGNORECASE)
_SECOND_QUESTION = re.compile(rf"(?<=\w\w),? and (?:also )?(?=(?:{_ASKING})\b(?: \S+){{2}})", re.IGNORECASE)
_LEANS_ON_EARLIER = re.compile(
    r"^\W*(?:and|what about|how about|same for)\b|\b(?:its|their|they|them|those)\b|\b(?:it|that|there)\W*$"
    r"|\b(?:is|was|does|did|for|of|about) (?:it|that)\b",
    re.IGNORECASE,
)


def terms(text: str) -> frozenset[str]:
    """The stems of the words that carry meaning, and the pairs of characters where words are not spaced."""
    pairs = {run[at : at + 2] for run in _IDEOGRAPHS.findall(text) for at in range(max(1, len(run) - 1))}
    words = (token.word for token in tokens.tokenise(_IDEOGRAPHS.sub(" ", text)) if token.kind == "word")
    return frozenset(pairs | {lexicon.stem(word) for word in words if len(word) > 1 and word not in lexicon.GRAMMAR})


# Words such as "get" or "show" fit any subject.
LIGHT_TERMS = terms(" ".join([*lexicon.VERBS, "long", "often"]))


def without(text: str, unwanted: Collection[str]) -> str:
    """The text less the words that have these stems."""
    kept = re.sub(r"[^\W\d_]+", lambda word: "" if lexicon.stem(word[0].casefold()) in unwanted else word[0], text)
    return re.sub(r" (?=[?.,])", "", " ".join(kept.split()))


def sentences(text: str) -> list[str]:
    return [part for each in tokens.sentences(text) for part in re.split(r"(?<=[。？！])(?=.)|(?<=\?) ", each)]


def is_request(sentence: str) -> bool:
    return bool(_REQUEST.search(sentence))


def is_removal(question: str) -> bool:
    return bool(re.match(r"\W*(?:(?:please|can you|could you) )*(?:delete|remove|drop|erase)\b", question, re.I))


def is_yes_or_no(question: str) -> bool:
    return bool(_CLOSED.search(question))


def leans_on_earlier(question: str) -> bool:
    return bool(_LEANS_ON_EARLIER.search(question))


def questions_in(parts: list[str]) -> list[str]:
    """One text for each thing asked. A statement goes with the question after it, or else with the one before."""
    questions: list[str] = []
    lead_in: list[str] = []
    for sentence in parts:
        if not is_request(sentence):
            lead_in.append(sentence)
            continue
        first, *others = _SECOND_QUESTION.split(sentence)
        questions += [" ".join([*lead_in, f"{first}?" if others else first]), *others]
        lead_in = []
    if lead_in:
        questions[-1:] = [" ".join([*questions[-1:], *lead_in])]
    return questions


def goes_on(sentence: str) -> bool:
    """Whether it cannot stand without the sentence before it."""
    return bool(re.match(r"(?:It|Its|They|Their|This|These|That|But|However|Otherwise|Except|Unless)\b", sentence))
