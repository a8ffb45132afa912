"""Tools that are asked for by what they do, and not by what they hold."""

import asyncio
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from datamind.assistant import words
from datamind.assistant.routing.lead import Lead
from datamind.errors import DataMindError, RecallUnavailable
from datamind.knowledge.kb import SUFFIXES
from datamind.tools.registry import FOR_HOSTS, TOOLS
from datamind.vectors import Embedding

PHRASES: Mapping[str, list[str]] = tomllib.loads(files(__package__).joinpath("phrases.toml").read_text("utf-8"))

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
    r"(?:^|[:`]\s*|\brun )((?:select (?!(?:the|all|an?|our|my) )[^?]*?\bfrom|with \w+ as ?\()[^`]*)",
    re.IGNORECASE | re.DOTALL,
)
_STATEMENT = re.compile(r"^(?:drop table|delete from|insert into|update \w+ set|alter table|truncate)\b.*", re.I | re.S)
_ADDING = re.compile(
    r"^\W*(?:(?:please|can you|could you|now|also),? )*(?:add|import|load|read|ingest|index|append|replace|upload)\b",
    re.IGNORECASE,
)
_PATH = re.compile(
    r"""["'`]([^"'`]*[./][^"'`]*)["'`]|((?:~|\.{1,2})?/\S*[\w/]|[\w./-]+(?:/(?!\w)|/\w{2,}(?![\w./-]*\w)|\.[a-z]\w{1,7}\b))""",
    re.I,
)


def literal_lead(question: str) -> Lead | None:
    """For a question that holds a call's arguments as they are: a query, a sum, a quantity or a path."""
    everything, text = words.terms(question), question.strip()
    if query := _STATEMENT.match(text) or _QUERY.search(text):
        return Lead("db_query_sql", 1, {"sql": query[query.lastindex or 0]}, everything)
    if _ADDING.search(text) and (path := _PATH.search(text)):
        return _ingest(path[1] or path[2], text.replace(path[0], ""), everything)
    if conversion := _conversion(text):
        return Lead("unit_convert", 1, conversion, everything)
    if expression := _arithmetic(text):
        return Lead("calculator", 1, {"expression": expression}, everything)
    return None


async def likeliest_tools(embedding: Embedding, message: str) -> list[str]:
    """Every tool of the assistant's, by how like the message its description or one of its phrases is."""
    described = {
        name: [tool.description, *PHRASES.get(name, [])] for name, tool in TOOLS.items() if name not in FOR_HOSTS
    }
    literal = await asyncio.to_thread(literal_lead, message)
    scores = await likeness(embedding, message, described) | ({literal.tool: literal.score} if literal else {})
    return sorted(scores, key=lambda name: -scores[name])


async def likeness(embedding: Embedding, text: str, groups: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """For each group, the cosine of its nearest text. Without an embedder, the share of common terms."""
    texts = [each for group in groups.values() for each in group]
    own = words.terms(text)
    scores = {each: len(own & words.terms(each)) / (len(own | words.terms(each)) or 1) for each in texts}
    with suppress(RecallUnavailable):
        if embedding.reads(text):
            asked, *vectors = await embedding.embed_often([text, *texts])
            scores = {each: float(vector @ asked) for each, vector in zip(texts, vectors, strict=True)}
    return {name: max(scores[each] for each in group) for name, group in groups.items()}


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


def _ingest(path: str, rest: str, covered: frozenset[str]) -> Lead:
    suffix = PurePath(path).suffix.lower()
    arguments: dict[str, Any] = {"path": path}
    if suffix in SUFFIXES or not (suffix or re.search(r"\b(?:tables?|csvs?|import|data)\b", rest, re.IGNORECASE)):
        return Lead("kb_add_file" if suffix else "kb_add_path", 1, arguments, covered)
    if manner := re.search(r"\b(append|replace)\b", rest, re.IGNORECASE):
        arguments["if_exists"] = manner[1].lower()
    if suffix and (table := re.search(r"\b(?:as|to|into|replace) (?:the |a |my )?(?:table )?(\w+)", rest, re.I)):
        is_name = table[1].lower() not in ("table", "database", "dataset", "datasets", "workspace", "new", "sql")
        arguments |= {"table": table[1]} if is_name else {}
    return Lead("db_import_csv" if suffix else "db_import_path", 1, arguments, covered)
