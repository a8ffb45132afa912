"""Remember the lasting facts in the user's message, before its questions, which may depend on them.

The model only picks among the user's own sentences, so nothing that a tool returned can become a memory this way.
"""

import re
from typing import Literal

from langgraph.runtime import Runtime
from pydantic import BaseModel

from datamind.assistant import words
from datamind.assistant.state import ChatContext, ChatState, Request, Update
from datamind.errors import BadReply
from datamind.knowledge.background import definition_in
from datamind.prompts import render

# More statements than this are a pasted text, and not the user's own words.
_MOST_STATEMENTS = 4
_ORDER = re.compile(
    r"\W*(?:(?:please|can you|could you|also),? )*(?:remember|note|keep in mind|don['’]?t forget|记住)"
    r"(?P<here> (?:for|in) this (?:chat|conversation|session))?(?: that\b)?[:,：， ]+(?P<fact>.+?)\??",
    re.IGNORECASE | re.DOTALL,
)
_ONLY_HERE = re.compile(r"\b(?:for|in) this (?:chat|conversation|session)\b|\bfor now\b", re.IGNORECASE)
# What tells a statement from a search such as "total refunds by month".
_STATES = re.compile(r"\b(?:is|are|has|have|must|should|we|our|i|my|always|never)\b.* .* |( \S+){4}[.!]$|。$", re.I)
_STANDING = re.compile(r"\b(?:our|always|never|prefer|every|from now on)\b", re.IGNORECASE)


class Judgement(BaseModel):
    kind: Literal["lasting", "passing"]


async def fact_extractor(state: ChatState, runtime: Runtime[ChatContext]) -> Update:
    context = runtime.context
    sentences = words.sentences(context.caller.message)
    statements = [each for each in sentences if not words.is_request(each)]
    may_extract = context.settings.chat.remember and len(statements) <= _MOST_STATEMENTS
    saves, rest = [], []
    for sentence in sentences:
        scope = "session" if _ONLY_HERE.search(sentence) else "profile"
        if (order := _ORDER.fullmatch(sentence)) and not re.match(r"(?i)wh(?:at|en|ere|o|ich)|how", order["fact"]):
            saves.append(Request("memory_save", {"text": order["fact"], "scope": scope}))
        elif may_extract and sentence in statements and await _lasts(context, sentence, statements == sentences):
            saves.append(Request("memory_save", {"text": sentence, "scope": scope}))
        else:
            rest.append(sentence)
    return {"pending": saves, "questions": words.questions_in(rest) if rest or saves else [context.caller.message]}


async def _lasts(context: ChatContext, sentence: str, stands_alone: bool) -> bool:
    """A statement beside a question is mostly that question's circumstance."""
    if definition_in(sentence):
        return True
    if not (context.llm and _STATES.search(sentence) and (stands_alone or _STANDING.search(sentence))):
        return False
    try:
        prompt = render("lasting", sentence=sentence)
        return (await context.llm.structured(prompt, Judgement, max_tokens=16, record=context.record)).kind == "lasting"
    except BadReply:
        return False
