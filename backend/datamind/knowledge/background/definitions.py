"""The ways in which people say what a word means."""

import re
from collections.abc import Iterator

from datamind.knowledge.background.terms import key_of

MAX_SENTENCE_CHARACTERS = 400

_ARITHMETIC = re.compile(
    r"\b(?:minus|plus|(?<!\d )times|(?:multiplied|divided) by|net of|(?:sum|ratio|product) of|difference between)\b"
    r"|[\w)] [-+*/×−] [\w(]|\w\*\w|\w less (?!than)",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"[<>=≤≥]|\d|\b(?:above|below|than|at (?:least|most)|exceed\w*|whose|where|(?:is|equals) (?-i:[A-Z\"']))",
    re.IGNORECASE,
)
_A_KIND_OF = re.compile(
    r"(?:(?:an?|any|every|the) )?(?:[\w-]+ ){1,2}(?:with|without|whose|where|who|that|which|having|of|over|under"
    r"|above|below|worth|in|from|\w+ed|\w+ing)\b",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"[<>=≤≥]|\b(?:(?:above|below|over|under|than|at (?:least|most)|between) \S|exceed|(?:is|whose|where)\b)",
    re.IGNORECASE,
)
_FOR_NOW = (
    r"(?:(?:just|only) )?(?:(?:for|in|during) (?:the rest of )?(?:this|the current) (?:chat|conversation|session)"
    r"|for (?:now|the moment|the time being))(?: only)?"
)
_CLOSING = re.compile(rf"[,;]?(?: [-–—]| but)? \(?{_FOR_NOW}\)?$", re.IGNORECASE)
_OPENING = re.compile(
    r"^(?:[-*•]\s+|\d+[.)]\s+|(?:please )?(?:remember|note|keep in mind|from now on|definition|fyi)(?: that|[:,])? "
    rf"|{_FOR_NOW}(?: that|[:,])? |(?:for (?:us|me)|here),? |(?:in|at|for) [\w' -]{{1,40}}, )+",
    re.IGNORECASE,
)
_ARTICLE = r"(?:(?:an?|the|our|my) )?(?:(?:term|word|metric) )?"
_TERM = rf"{_ARTICLE}[\"“'‘]?(?P<term>[^\W\d_][\w-]*(?: [\w-]+){{0,3}}?)[\"”'’]?(?: \([\w ]{{1,30}}\))?"
_MEANING = r"(?P<meaning>\S.*)"
_WE = r"(?:we|i|the user)"
_WHEN = r"(?:when|if|once|where)"
_NOUN = r"(?:(?:an?|any|the) )?(?P<noun>[\w-]+)"


def _forms(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


_STATED = _forms(
    rf"(?:by|when {_WE} says?) {_TERM},? (?:{_WE}|they) means? {_MEANING}",
    rf"(?:{_WE} )?(?:counts?|considers?|calls?|treats?|defines?) {_NOUN} (?:as )?{_TERM} {_WHEN} {_MEANING}",
    rf"{_NOUN} (?:counts? as|(?:is|are) (?:considered|counted as|defined as|called)) {_TERM} {_WHEN} {_MEANING}",
    rf"(?:{_WE} )?(?:defines?|calculates?|computes?|measures?) {_TERM} as {_MEANING}",
    rf"{_TERM} (?:always |here |now )?(?:means|refers? to|stands for):? {_MEANING}",
    rf"{_TERM} (?:now )?(?:is|are|should be) (?:always |now )?(?:defined|calculated|computed|measured) as:? {_MEANING}",
    rf"(?:所谓)?[\"“「]?(?P<term>\w[\w ]{{0,19}}?)[\"”」]? ?"
    rf"(?:现在)?(?:是指(?![导标挥定南令数])|指的是|被?定义为)[:： ]*{_MEANING}",
)
_EQUATION = re.compile(rf"{_TERM}(?: ?:?=(?!=) ?| (?:always |now )?equals:? ){_MEANING}", re.IGNORECASE)
# "Revenue is up" has the same form, so these count only where the meaning could be computed.
_IMPLIED = _forms(
    rf"{_NOUN} (?:is|are) {_TERM} {_WHEN} {_MEANING}",
    rf"{_TERM} (?:is|are|mean) (?:always |now )?{_MEANING}",
)
_ENTRY = re.compile(rf"{_TERM}(?::| [-–—]) {_MEANING}", re.IGNORECASE)
_NO_TERM = re.compile(
    r"\b(?:it|this|that|these|those|there|which|what|who|how|why|when|where|if|we|i|you|they|he|she|is|are|not|does|do"
    r"|by|also|example|warning|answer|question)\b|^[这那它]|什么",
    re.IGNORECASE,
)


def definition_in(sentence: str, *, in_glossary: bool = False) -> tuple[str, str] | None:
    """The term that a sentence defines, and its meaning. In a glossary, a colon or a dash is enough to define one."""
    if len(sentence) > MAX_SENTENCE_CHARACTERS or sentence.rstrip().endswith(("?", "？", "什么", "吗")):
        return None
    text = _CLOSING.sub("", _OPENING.sub("", plain(sentence)).rstrip(".;!。 "))
    for form in [*_STATED, _EQUATION, *_IMPLIED, _ENTRY]:
        if not (match := form.fullmatch(text)) or _NO_TERM.search(match["term"]):
            continue
        term, meaning, noun = match["term"], match["meaning"], match.groupdict().get("noun")
        if form is _EQUATION and not (in_glossary or _is_a_rule(term, meaning)):
            return None
        if noun:
            term = term if key_of(noun)[-1:] == key_of(term)[-1:] else f"{term} {noun.lower()}"
            meaning = f"{noun.lower()} where {meaning}"
        picks_rows = _A_KIND_OF.match(meaning) and _CONDITION.search(meaning)
        is_a_kind = noun or key_of(term)[-1] in key_of(meaning)[:2] or re.match(r"(?:an?|any|one|those) ", meaning)
        is_listed = in_glossary and (form is _ENTRY or re.match(r"(?:an?|the) ", meaning))
        if form in (*_STATED, _EQUATION) or is_listed or is_arithmetic(meaning) or (picks_rows and is_a_kind):
            return term.lower() if term.istitle() or term == term.capitalize() else term, meaning
    return None


def _is_a_rule(term: str, meaning: str) -> bool:
    """Such as "big = amount > 500". But "Orders with channel = web and amount > 500" only picks rows."""
    first = re.split(r",| and | or ", meaning)[0]
    is_computed = is_arithmetic(meaning) or re.search(r"[^\W\d]{2}\)?[+/][\w(]|_\w+-\w|\w-\w+_", first)
    return bool(is_computed or _COMPARISON.search(first)) and not re.search(r" (?:for|with) ", term)


def is_arithmetic(meaning: str) -> bool:
    return bool(_ARITHMETIC.search(meaning))


def plain(line: str) -> str:
    """One line, without Markdown's bullet, bold and code marks."""
    return re.sub(r"^[-*•] |\*\*|`", "", " ".join(line.split()))


def sentences_in(text: str) -> Iterator[str]:
    """A line that goes on in lower case, as in a PDF or wrapped text, is one with the line before."""
    unwrapped = re.sub(r"(?<=[\w,]) *\n *(?=[a-z\d])(?![\w ]{1,40}(?:[:=.)]\s| [-–—] | means ))", " ", text)
    for part in re.split(r"\n|(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +(?=[A-Z*`\"“])", unwrapped):
        if part.strip():
            yield part.strip()
