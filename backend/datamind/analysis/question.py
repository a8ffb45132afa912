"""A question about a table, before it is answered."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from datamind.analysis.finding import Category, Origin, Recalled
from datamind.analysis.planning.plan import Plan
from datamind.errors import InvalidSetting

OutputType = Literal["number", "table", "chart"]

MAX_QUESTION_CHARACTERS = 4000
MAX_FIELDS = 50


class Question(BaseModel):
    model_config = ConfigDict(frozen=True)

    text: str
    category: Category = "eda"
    origin: Origin = "user"
    columns: list[str] = []
    expected_output_type: OutputType = "number"
    rationale: str = ""
    # The names under which the asker wants the answer.
    fields: list[str] = []
    # Set where the question was proposed together with the way to answer it.
    plan: Plan | None = None
    # Set where it comes from a similar table.
    recalled: Recalled | None = None
    # Set once it is stored.
    id: str | None = Field(default=None, exclude=True)


def checked_text(text: str, what: str) -> str:
    """A question or a goal as the user typed it, or an error that says why it cannot be used."""
    if not text.strip():
        raise InvalidSetting(f"The {what} is empty. Write it in quotes.")
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise InvalidSetting(f"The {what} has {len(text):,} characters. Shorten it to {MAX_QUESTION_CHARACTERS:,}.")
    return text.strip()


def user_question(text: str, fields: Sequence[str] = ()) -> Question:
    if len(fields) > MAX_FIELDS:
        raise InvalidSetting(f"{len(fields)} fields were asked for. Ask for at most {MAX_FIELDS} in one question.")
    for field in fields:
        if not re.fullmatch(r"[^\W\d][\w .%-]{0,79}", field):
            raise InvalidSetting(f"{field!r} cannot name a field. Use letters, digits and underscores, as in mean_age.")
    return Question(text=checked_text(text, "question"), fields=list(dict.fromkeys(fields)))
