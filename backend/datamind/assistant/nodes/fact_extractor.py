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
    r"\W*(?P<polite>(?:can|could) you )?(?:(?:please|also),? )*"
    r"(?:(?:remember|keep in mind|don['’]?t forget)(?: that| this(?=:))?[:, ]+|note(?: that |: ?)|请?记住[：，]?)"
    r"(?!(?:what|when|where|who|which|how)\b)(?P<fact>.+?)(?(polite)\??|(?<!\?))",
    re.IGNORECASE | re.DOTALL,
)
_ONLY_HERE = re.compile(r",? ?\b(?:(?:just|only) )?(?:(?:for|in) this (?:chat|conversation|session)|for now)\b,?", re.I)
# What tells a statement from a search such as "total refunds by month".
_STATES = re.compile(r"\b(?:is|are|has|have|must|should|we|our|i|my|always|never)\b.* .* |( \S+){4}[.!]$|。$", re.I)
_STANDING = re.compile(r"\b(?:our|always|never|prefer|every|from now on)\b", re.IGNORECASE)


class Judgement(BaseModel):
    kind: Literal["lasting", "passing"]


async def fact_extractor(state: ChatState, runtime: Runtime[ChatContext]) -> Update:
    context = runtime.context
    sentences = words.sentences(context.message)
    statements = [each for each in sentences if not words.is_request(each)]
    may_extract = context.settings.chat.remember and len(statements) <= _MOST_STATEMENTS
    saves, rest = [], []
    for sentence in sentences:
        said, is_only_here = _ONLY_HERE.subn("", sentence)
        order = _ORDER.fullmatch(said := said.strip())
        if order or (may_extract and sentence in statements and await _lasts(context, said, statements == sentences)):
            arguments = {"text": order["fact"] if order else said, "scope": "session" if is_only_here else "profile"}
            saves.append(Request("memory_save", arguments, is_quoting_user=True))
        else:
            rest.append(sentence)
    return {"pending": saves, "questions": words.questions_in(rest) if rest or saves else [context.message]}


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
