"""Read what an execution showed. Everything here came from the sandbox, and is untrusted."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from datamind.analysis.finding import FactTag
from datamind.analysis.planning.plan import Plan
from datamind.methods.outcome import OUTCOMES, RESULTS_FILE, Fact, Outcome
from datamind.sandbox import Execution

MAX_PRINTED_CHARACTERS = 4000
MAX_PRINTED_FACTS = 50

_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# pandas ends a printed Series with its name and type, which are no part of the answer.
_PANDAS_FOOTER = re.compile(r"^(?:(?:Name|Freq|Length): .*, )?dtype: \S+$\n?", re.MULTILINE)
_NUMPY_SCALAR = re.compile(r"np\.(?:float|int|uint|str_)\d*\(([^()]*)\)")
_NAMED_VALUE = re.compile(r"^([^\W\d][^:=\n]{0,79}?) *[:=] +(\S.{0,199})$", re.MULTILINE)
# Nothing, the first line of a printed table, or an object in place of its value.
_NO_SINGLE_VALUE = re.compile(r"nan|none|nat|<na>|-?inf|\[\]|\{\}|.*\S {2,}\S.*|<.* .*>|\w+\(.*", re.IGNORECASE)


def sanitise(stdout: str) -> str:
    text = _NUMPY_SCALAR.sub(r"\1", _PANDAS_FOOTER.sub("", _CONTROL.sub("", stdout))).strip("\n").rstrip()
    if len(text) <= MAX_PRINTED_CHARACTERS:
        return text
    # Cut between words: half a number would be a number that nothing computed.
    return re.sub(r"\S*\Z", "…", text[: MAX_PRINTED_CHARACTERS - 1], count=1)


def read_outcomes(execution: Execution, folder: Path) -> list[Outcome]:
    """What the methods found, from the files that the execution left in `folder`."""
    if RESULTS_FILE not in execution.output_files:
        return []
    try:
        return OUTCOMES.validate_json((folder / RESULTS_FILE).read_bytes())
    except ValidationError:
        return []  # A free-form script may have a results.json of its own.


def fact_tags(plan: Plan | None) -> list[FactTag]:
    calls = plan.calls if plan else []
    return [FactTag(tag=call.tag, exempt=[label.name for label in call.labels]) for call in calls]


def method_facts(outcomes: Sequence[Outcome], tags: Sequence[FactTag]) -> dict[str, Fact]:
    """The first call to give a fact names it. Later ones add their method, unless they have a tag."""
    facts: dict[str, Fact] = {}
    for position, outcome in enumerate(outcomes):
        call = tags[position] if position < len(tags) else FactTag()
        for name, value in outcome.facts.items():
            tagged = f"{name}[{call.tag}]" if call.tag and name not in call.exempt else name
            facts[f"{outcome.method}_{position + 1}.{tagged}" if tagged in facts else tagged] = value
    return facts


def printed_facts(printed: str) -> dict[str, Fact]:
    named = _NAMED_VALUE.findall(printed)[:MAX_PRINTED_FACTS]
    if not named and "\n" not in printed:
        named = [("value", printed)]
    return {name: _typed(value.strip()) for name, value in named if not _NO_SINGLE_VALUE.fullmatch(value.strip())}


def _typed(text: str) -> Fact:
    if text in ("True", "False"):
        return text == "True"
    if re.fullmatch(r"-?(?:0|[1-9]\d{0,17})", text):
        return int(text)
    if re.fullmatch(r"-?\d+(?:\.\d*(?:e[-+]?\d+)?|e[-+]\d+)", text) and math.isfinite(float(text)):
        return float(text)
    return text
