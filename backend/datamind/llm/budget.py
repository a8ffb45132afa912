"""A prompt's size in tokens, without the model's tokenizer."""

import re

from datamind.prompts import Prompt

# Small vocabularies spend a token on every digit and sign, so a table's summary is far denser than prose.
_PIECE = re.compile(rb" ?[A-Z]?[a-z]{1,5}| ?[A-Z]{1,2}| ?[!-/:-@\[-`{-~]| {1,4}|.", re.DOTALL)
_TOKENS_PER_TURN = 6
# The opening of the reply, and the system turn that some chat templates add.
_TOKENS_PER_PROMPT = 32


def estimate_tokens(prompt: Prompt) -> int:
    """Errs high, because Ollama silently drops the start of a prompt that is too long."""
    return _TOKENS_PER_PROMPT + sum(
        _TOKENS_PER_TURN + len(_PIECE.findall(message.text.encode())) for message in prompt.messages
    )
