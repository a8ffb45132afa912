"""A plan is preparation steps and then method calls. Each part writes its own line of the script.

Names and values reach the script only through `literal`, so a table's text can never become code.
"""

import json
from typing import Literal

from pydantic import BaseModel, ConfigDict

Value = bool | int | float | str
Comparison = Literal["==", "!=", ">", ">=", "<", "<="]

_COMPARISON_WORDS = {
    "==": "is",
    "!=": "is not",
    ">": "is above",
    ">=": "is at least",
    "<": "is below",
    "<=": "is at most",
}


def literal(value: Value | list[str]) -> str:
    """Python source for a value. A JSON string or list of strings is valid Python, and has the usual quotes."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | list) else repr(value)


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Filter(Part):
    column: str
    comparison: Comparison
    value: Value

    def code(self) -> str:
        return f"df = df[df[{literal(self.column)}] {self.comparison} {literal(self.value)}]"

    def words(self) -> str:
        return f"{self.column} {_COMPARISON_WORDS[self.comparison]} {self.value}"


class Call(Part):
    method: str
    columns: dict[str, str | list[str]] = {}
    options: dict[str, Value] = {}

    @property
    def subjects(self) -> list[str]:
        """The columns that the call is about. Those in `within` only test the result."""
        return _flatten([names for parameter, names in self.columns.items() if parameter != "within"])

    def code(self) -> str:
        arguments = [f"{name}={literal(value)}" for name, value in (self.columns | self.options).items()]
        return f"methods.{self.method}({', '.join(['df', *arguments])})"


class Plan(Part):
    steps: list[Filter] = []
    calls: list[Call]

    @property
    def columns(self) -> list[str]:
        return _flatten([*(call.subjects for call in self.calls), *(step.column for step in self.steps)])

    @property
    def columns_to_load(self) -> list[str] | None:
        """None stands for all of them: a call that names no column is about the whole table."""
        if not all(call.columns for call in self.calls):
            return None
        return _flatten([self.columns, *(call.columns.get("within", []) for call in self.calls)])

    @property
    def scope(self) -> str:
        """Which rows the methods saw, in words. Empty for all rows."""
        return f"Rows where {' and '.join(step.words() for step in self.steps)}." if self.steps else ""

    def script(self) -> str:
        calls = ", ".join(call.code() for call in self.calls)
        lines = ["from datamind import methods", "", *(step.code() for step in self.steps), f"methods.show({calls})"]
        return "\n".join(lines) + "\n"


def _flatten(names: list[str | list[str]]) -> list[str]:
    return list(dict.fromkeys(name for item in names for name in ([item] if isinstance(item, str) else item)))
