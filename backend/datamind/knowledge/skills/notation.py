"""Splits arithmetic, as people type it, into plain numbers, names and operators."""

import re
import unicodedata
from dataclasses import dataclass

from datamind.errors import InvalidSetting

_SUPERSCRIPT = re.compile("[⁻⁰¹²³⁴-⁹]+")
_SIGNS = {"×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/", "−": "-", "–": "-", "**": "^", "[": "(", "]": ")"}
_WORDS = {"x": "*", "times": "*", "multiplied by": "*", "divided by": "/", "plus": "+", "minus": "-", "percent": "%"}
_SAME = _SIGNS | _WORDS | {"π": "pi", "√": "sqrt", ";": ","}
_TOKEN = re.compile(
    r"""(?P<grouped>[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?)
    |(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,4}(?!\d))?
    |(?:multiplied|divided)\ by|log10|log2|[a-z]+|\*\*|\S""",
    re.VERBOSE | re.ASCII,
)
_DATE = re.compile(r"\b(?:19|20)\d\d-[01]\d-[0-3]\d\b")
_WITH_SEVERAL_ARGUMENTS = ("min", "max", "sum", "mean", "average", "round", "log", "pow")


@dataclass
class _Brackets:
    """What is known so far about the commas in one pair of brackets."""

    takes_list: bool
    has_spaced_comma: bool = False
    grouped: str | None = None


def tokens(expression: str) -> list[str]:
    text = _plain(expression)
    found: list[str] = []
    open_brackets = [_Brackets(takes_list=False)]
    for match in _TOKEN.finditer(text):
        token, here = _SAME.get(match[0], match[0]), open_brackets[-1]
        if token == "(":
            open_brackets.append(_Brackets(bool(found) and found[-1] in _WITH_SEVERAL_ARGUMENTS))
        elif token == ")" and len(open_brackets) > 1:
            _check_commas(open_brackets.pop())
        elif token == "," and not here.takes_list:
            raise InvalidSetting(
                f"The comma in {expression!r} does not separate thousands. Write decimals with a point, as in 1,250.5."
            )
        elif token == ",":
            here.has_spaced_comma |= match[0] == ";" or text[match.end() :].startswith(" ")
        elif match["grouped"]:
            here.grouped, token = token, token.replace(",", "")
        found.append(token)
    return found


def _plain(expression: str) -> str:
    # Before the signs are normalised, which would make 102 of 10² and 11/2 of 1½.
    text = _SUPERSCRIPT.sub(lambda power: f"^({power[0]})", expression)
    text = re.sub(r"(\d*) ?([¼-¾⅐-⅞])", lambda mixed: f"({mixed[1] or 0}+{mixed[2]})", text)
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split()).strip("=? ").removeprefix("what is ")
    if date := _DATE.search(text):
        raise InvalidSetting(f"{date[0]} looks like a date. To subtract these numbers, put spaces around the signs.")
    currencies = {char for char in text if unicodedata.category(char) == "Sc"}
    if len(currencies) > 1:
        raise InvalidSetting(f"This mixes {' and '.join(sorted(currencies))}. Convert to one currency first.")
    return text.replace(currencies.pop(), " ") if currencies else text


def _check_commas(brackets: _Brackets) -> None:
    if brackets.takes_list and brackets.grouped and not brackets.has_spaced_comma:
        raise InvalidSetting(
            f"{brackets.grouped} could be one number or several. Put a space after each comma between two numbers, "
            "or leave out the commas between thousands."
        )
