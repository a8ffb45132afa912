"""Calls whose arguments stand in the message as they are: a query, a path, a quantity or a sum."""

import re
from pathlib import PurePath
from typing import Any

from datamind.assistant.routing.lead import Lead
from datamind.errors import DataMindError
from datamind.knowledge.kb import SUFFIXES

_PLEASE = r"\W*(?:(?:please|can you|could you|now|also),? )*"
_NUMBER = r"-?\d[\d,]*(?:\.\d+)?"
_UNIT = r"°? ?[^\W\d][\w/°]*(?: (?!(?:to|in|into|is|are|as)\b)[^\W\d]\w*){0,2}"
_WHAT_IS = "(?:what is|what's|how much is)"
_CONVERSIONS = (
    rf"how many (?P<to>{_UNIT}) (?:is|are|in|are in|are there in|make) (?P<value>{_NUMBER}|an?|one) ?(?P<from>{_UNIT})",
    rf"(?:convert |{_WHAT_IS} )?(?P<value>{_NUMBER}) ?(?P<from>{_UNIT}) (?:to|in|into|as) (?P<to>{_UNIT})",
)
_SUM = re.compile(rf"(?:(?:{_WHAT_IS}|calculate|compute|work out):? )?(?:the )?(.*\d.*?)[\s=?.]*", re.I)
_SPOKEN = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/", " ?per ?cent": "%"}
_ARITHMETIC_WORDS = frozenset(["of", "x", "sqrt", "log", "ln", "exp", "round", "min", "max", "abs", "pi", "e"])
_QUERY = re.compile(
    r"(?:^|[:`]\s*|\brun )((?:select (?!(?:the|all|an?|our|my|top \d+) )[^?]*?\bfrom|with \w+ as ?\()[^`]*)",
    re.IGNORECASE | re.DOTALL,
)
_STATEMENT = re.compile(r"^(?:drop table|delete from|insert into|update \w+ set|alter table|truncate)\b.*", re.I | re.S)
_PATH = (
    r"""["'`]?(?P<path>(?:~|\.{1,2})?/[^\s"'`]*[\w/]|[^"'`]*?(?:\.[a-z]\w{1,7})+|[\w.-]+/(?:[\w./-]*[\w/])?)["'`]?"""
)
_KIND = r"(?:(?:the|my|all|every|new|files?|folder|documents?|tables?|csvs?|data|in|from) )*"
_ADDING = re.compile(
    rf"{_PLEASE}(?P<verb>add(?! up)|import|load|read|ingest|index|upload|append|replace (?:the )?(?:table )?"
    rf"(?P<old>\w+) with) (?P<kind>{_KIND}){_PATH}(?: (?P<rest>(?:as|to|into) (?:(?! and ).)*?))?(?:,? please)?\W*",
    re.IGNORECASE,
)
_TABLE_NAME = re.compile(r"\w+ (?:(?:the|a|my|new|table|called|named) )*(\w+)(?: table)?", re.IGNORECASE)
_NO_NAMES = {"table", "tables", "database", "dataset", "datasets", "workspace", "sql"}
_REMOVING = re.compile(rf"{_PLEASE}(?:remove|delete) {_KIND}{_PATH}(?: from .*)?\W*", re.IGNORECASE)


def literal_lead(question: str) -> Lead | None:
    text = question.strip()
    if query := _STATEMENT.match(text) or _QUERY.search(text):
        return Lead("db_query_sql", 1, {"sql": query[query.lastindex or 0]})
    if adding := _ADDING.fullmatch(text):
        return _ingest(adding)
    if (removing := _REMOVING.fullmatch(text)) and PurePath(removing["path"]).suffix.lower() in SUFFIXES:
        return Lead("kb_remove_document", 1, {"document": removing["path"]})
    if conversion := _conversion(text):
        return Lead("unit_convert", 1, conversion)
    if expression := _arithmetic(text):
        return Lead("calculator", 1, {"expression": expression})
    return None


def _ingest(said: re.Match[str]) -> Lead:
    arguments: dict[str, Any] = {"path": said["path"]}
    suffix, verb = PurePath(said["path"]).suffix.lower(), said["verb"].split()[0].lower()
    of_tables = re.search(r"table|csv|import|data", f"{verb} {said['kind']} {said['rest']}", re.IGNORECASE)
    if suffix in SUFFIXES or not (suffix or of_tables):
        return Lead("kb_add_file" if suffix else "kb_add_path", 1, arguments)
    if verb in ("append", "replace"):
        arguments["if_exists"] = verb
    named = _TABLE_NAME.fullmatch(said["rest"] or "")
    if suffix and (table := said["old"] or (named and named[1].lower() not in _NO_NAMES and named[1])):
        arguments["table"] = table
    return Lead("db_import_csv" if suffix else "db_import_path", 1, arguments)


def _conversion(text: str) -> dict[str, Any] | None:
    """Only the units tell "how many grams in one ounce" from "how many bottles in one crate"."""
    if not (said := next(filter(None, (re.fullmatch(rf"{each}\W*", text, re.I) for each in _CONVERSIONS)), None)):
        return None
    from datamind.knowledge.skills.units import convert

    value = float(said["value"].replace(",", "")) if said["value"][-1].isdigit() else 1
    try:
        convert(value, said["from"], said["to"])
    except DataMindError:
        if not text.lower().startswith("convert"):
            return None
    return {"value": value, "from_unit": said["from"], "to_unit": said["to"]}


def _arithmetic(text: str) -> str | None:
    if re.search(r"\d{4}-\d\d-\d\d", text) or not (found := _SUM.fullmatch(text)):
        return None
    expression = re.sub(r"square root of (\S+)", r"sqrt(\1)", found[1], flags=re.IGNORECASE)
    for spoken, sign in _SPOKEN.items():
        expression = re.sub(rf"{spoken}\b", sign, expression, flags=re.IGNORECASE)
    is_sum = set(re.findall(r"[^\W\d]+", expression.lower())) <= _ARITHMETIC_WORDS
    return expression if is_sum and re.search(r"[-+*/^×÷%(x]", expression) else None
