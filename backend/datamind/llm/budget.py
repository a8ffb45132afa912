"""A prompt's size in tokens, without the model's tokenizer."""

import json
import re
from collections.abc import Sequence

from datamind.llm.tool_calls import Exchange, ToolSpec
from datamind.prompts import Prompt

# Small vocabularies spend a token on every digit and sign, so a table's summary is far denser than prose.
_PIECE = re.compile(rb" ?[A-Z]?[a-z]{1,5}| ?[A-Z]{1,2}| ?[!-/:-@\[-`{-~]| {1,4}|.", re.DOTALL)
_TOKENS_PER_TURN = 6
# The opening of the reply, and the system turn that some chat templates add.
_TOKENS_PER_PROMPT = 32
# A chat template explains how to call tools, and wraps each call and its result in tags.
_TOKENS_PER_OFFER = 128
_TOKENS_PER_CALL = 32


def estimate_tokens(prompt: Prompt, tools: Sequence[ToolSpec] = (), exchanges: Sequence[Exchange] = ()) -> int:
    """Errs high, because Ollama silently drops the start of a prompt that is too long."""
    texts = [message.text for message in prompt.messages]
    texts += [json.dumps(tool.declaration, ensure_ascii=False) for tool in tools]
    texts += [earlier.shown for earlier in exchanges]
    return (
        _TOKENS_PER_PROMPT
        + (_TOKENS_PER_OFFER if tools else 0)
        + _TOKENS_PER_CALL * sum(len(earlier.results) for earlier in exchanges)
        + sum(_TOKENS_PER_TURN + len(_PIECE.findall(text.encode())) for text in texts)
    )
