"""Passes a reply on while it is written, without the model's thoughts."""

import re
from collections.abc import Callable

OnToken = Callable[[str], None]

_THOUGHTS = re.compile(r"<think>.*?</think>|\A\s*<think>.*", re.DOTALL)
# A tag can be split over pieces, so what may yet become a block waits for the next one.
_UNDECIDED = re.compile(r"<think>.*|<(t(h(i(nk?)?)?)?)?\Z", re.DOTALL)


class TokenStream:
    """The pieces that reach `on_token` add up to `delivered`, which has no space at either end."""

    def __init__(self, on_token: OnToken | None) -> None:
        self.delivered = ""
        self._written = ""
        self._on_token = on_token

    def add(self, piece: str) -> None:
        self._written += piece
        self._deliver(_UNDECIDED.sub("", _THOUGHTS.sub("", self._written)))

    def finish(self, reply: str) -> str:
        """Deliver what is left of the whole reply, and return all that a reader was given."""
        if not self._on_token:
            return reply
        self._deliver(_THOUGHTS.sub("", reply))
        return self.delivered

    def _deliver(self, text: str) -> None:
        if self._on_token and (piece := text.strip()[len(self.delivered) :]):
            self.delivered += piece
            self._on_token(piece)
