"""Notice a query that computes another kind of thing than the question's English asks for."""

import re
from collections.abc import Iterator

from sqlglot import exp

from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.joins import is_repeated
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.sources import keys_used, origin_of
from datamind.knowledge.sql.asking.words import PLAIN, numbers_within, stems_of

_NEEDS: list[tuple[str, tuple[type[exp.Expr], ...], str, str]] = [
    (r"average|mean", (exp.Avg, exp.Div), "an average", "Use AVG."),
    (r"median", (exp.Median, exp.Quantile, exp.PercentileCont), "a median", "Use MEDIAN."),
    (r"total|sum", (exp.Sum, exp.Count, exp.Add, exp.Mul), "a total", "Use SUM."),
    (
        r"percent(age)? of|share of|(more|less) likely|ratio|divided by|\w+\)? / \(?\w+",
        (exp.Div, exp.Avg),
        "a division",
        "",
    ),
    (r"minus|difference|\w+\)? - \(?[a-z]\w*", (exp.Sub, exp.DateDiff), "a subtraction", ""),
    (r"multiplied by|\w+\)? \* \(?\w+", (exp.Mul,), "a multiplication", ""),
    (
        r"(?<!at )(most|least)|highest|lowest|largest|smallest|fewest|top",
        (exp.Order, exp.Max, exp.Min),
        "a ranking",
        "",
    ),
]
_NEGATION = re.compile(r"\b(not|no(?! more| less| fewer)|never|without|except|excluding|other than|outside)\b|n't")
_HIGH = re.compile(r"\b((?<!at )most|highest|largest|biggest|top|best|longest|greatest|maximum|latest)\b")
_LOW = re.compile(r"\b((?<!at )least|lowest|smallest|fewest|bottom|shortest|cheapest|minimum|earliest)\b")
_BOUNDS: dict[str, type[exp.Binary]] = {
    r"(?<!no )(?:more|greater|higher|longer) than|over|above": exp.GT,
    r"(?<!no )(?:less|fewer|lower|shorter) than|under|below": exp.LT,
    r"at least": exp.GTE,
    r"at most": exp.LTE,
}
SIGNS: dict[type[exp.Binary], str] = {exp.GT: ">", exp.LT: "<", exp.GTE: ">=", exp.LTE: "<="}
# Words that people use for a table's main amount, whatever its column is called.
_AMOUNTS = frozenset(stems_of("revenue sales spend spending spent value worth turnover pay size units amount"))


def wrong_shape(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    text = links.wording
    for cue, kinds, thing, advice in _NEEDS:
        if re.search(rf"\b({cue})\b", text) and not tree.find(*kinds):
            yield Doubt(f"The question asks for {thing}.", advice)
    if links.counted and re.search(r"\b(how many|number of)\b", text) and not tree.find(exp.Count, exp.Sum):
        yield Doubt(f"The question asks for a count of {links.counted}.", "Use COUNT(*).")
    if _NEGATION.search(text):
        if not (tree.find(exp.Not, exp.NEQ, exp.Is, exp.Except, exp.Boolean, exp.LT, exp.LTE) or _has_zero(tree)):
            yield Doubt("The question leaves something out, and the query does not.")
    else:
        yield from _wrong_bounds(tree, text)
    yield from _wrong_keys(tree, links)
    if isinstance(tree, exp.Select):
        yield from _wrong_order(tree, text)
        yield from _wrong_groups(tree, links)
        yield from _wrong_measures(tree, links)


def _has_zero(tree: exp.Query) -> bool:
    return any(each.name.lower() in ("0", "no", "n", "false") for each in tree.find_all(exp.Literal))


def _wrong_bounds(tree: exp.Query, text: str) -> Iterator[Doubt]:
    for cue, kind in _BOUNDS.items():
        for number in re.findall(rf"\b(?:{cue}) [$€£]?(\d[\d,]*(?:\.\d+)?)", text):
            wanted = numbers_within(number.replace(",", ""))
            tests = [each for each in tree.find_all(*SIGNS, exp.EQ) if numbers_within(each.right.name) == wanted]
            if tests and not any(isinstance(each, kind) for each in tests):
                yield Doubt(f"The question asks for {SIGNS[kind]} {number.strip(',')}.")


def _wrong_keys(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    """Two tables that have a key between them, matched on something else."""
    pairs = [(test.left, test.right) for test in tree.find_all(exp.EQ)]
    pairs += [(test.this, test.args["query"].selects[0]) for test in tree.find_all(exp.In) if test.args.get("query")]
    for pair in pairs:
        sides = {found[0].name: found[1].name for each in pair if (found := origin_of(each))}
        keys = [key for key in links.keys if {key.many, key.one} == set(sides)]
        is_on_a_key = any((sides[key.many], sides[key.one]) == (key.many_column, key.one_column) for key in keys)
        if keys and not is_on_a_key and not any(links.speaks_of(*side) for side in sides.items()):
            key = keys[0]
            yield Doubt(f"The tables join on {key.many}.{key.many_column} = {key.one}.{key.one_column}.")


def _wrong_order(select: exp.Select, text: str) -> Iterator[Doubt]:
    high, low, order = bool(_HIGH.search(text)), bool(_LOW.search(text)), select.args.get("order")
    if high != low and order and select.args.get("limit") and bool(order.expressions[0].args.get("desc")) != high:
        yield Doubt("The order is the wrong way round.", f"Use {'DESC' if high else 'ASC'}.")
    if high != low and re.match(r"which|who", text) and all(each.find(exp.AggFunc) for each in select.expressions):
        yield Doubt(
            "The question asks which one, and the query does not say.", "Select its name, with ORDER BY and LIMIT."
        )


def _wrong_groups(select: exp.Select, links: Links) -> Iterator[Doubt]:
    if select.find(exp.Group, exp.Window, exp.Div, exp.Subquery) or not select.find(exp.AggFunc):
        return
    words, cells = links.words, {at for cell in links.cells for at in cell.places}
    for mention in links.mentions:
        before = words[mention.places.start - 1].text.lower() if mention.places.start else ""
        is_a_group = before == "each" or (before in ("by", "per") and mention.column and mention.is_whole)
        if is_a_group and mention.places.stop not in cells:
            yield Doubt(f"The question asks for a figure for each {words[mention.places[-1]].text}.", "Use GROUP BY.")


def _wrong_measures(select: exp.Select, links: Links) -> Iterator[Doubt]:
    keys, words = keys_used(select, links), links.words
    linked = links.places
    unknown = [
        word.text
        for at, word in enumerate(words)
        if at and words[at - 1].text.lower() in ("total", "average", "mean", "median")
        if at not in linked and word.stem not in PLAIN | _AMOUNTS
    ]
    for figure in select.find_all(exp.Sum, exp.Avg, exp.Median):
        origins = [found for each in figure.find_all(exp.Column) if (found := origin_of(each))]
        if origins and all(is_repeated(table.name, keys) for table, _ in origins):
            table, column = origins[0]
            yield Doubt(f"The join repeats the rows of {table.name}, so {column.name} would count several times.")
        if unknown and origins and not any(links.mentions_column(column.name) for _, column in origins):
            yield Doubt(f"No column is called {unknown[0]}, and nothing says what it means.")
