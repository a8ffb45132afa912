"""One Markdown file for each model call, rendered with strict Jinja.

A file is a conversation: `# system`, `# user` and `# assistant` headings start its turns. What never
changes comes first, so that a local model's prefix cache serves it. Files that start with `_` are parts
that several prompts include.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple, cast

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

Speaker = Literal["system", "user", "assistant"]

_HEADING = re.compile(r"^# (system|user|assistant)\n", re.MULTILINE)
_JINJA = Environment(
    loader=PackageLoader(__name__, ""),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


class Message(NamedTuple):
    role: Speaker
    text: str


@dataclass(frozen=True)
class Prompt:
    name: str
    messages: tuple[Message, ...]

    @property
    def text(self) -> str:
        """The whole conversation, as it is shown to a person."""
        return "\n\n".join(f"# {role}\n{text}" for role, text in self.messages)


def render(name: str, **values: object) -> Prompt:
    return Prompt(name, tuple(Message(role, turn.render(values).strip()) for role, turn in _turns(name)))


@cache
def _turns(name: str) -> list[tuple[Speaker, Template]]:
    # Split before rendering, so that a heading inside a user's text cannot start a turn.
    _, *parts = _HEADING.split(files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8"))
    return [(cast(Speaker, role), _JINJA.from_string(body)) for role, body in zip(parts[::2], parts[1::2], strict=True)]
