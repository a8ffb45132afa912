"""What a draft computes: a sum in place of a count, or the wrong extreme.

Each function puts a slip right if only one query can be meant, and else yields a doubt.
"""

import re
from collections.abc import Iterator

from sqlglot import exp

from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.linking import Links
from datamind.knowledge.sql.asking.sources import origin_of
from datamind.knowledge.sql.asking.words import stems_of

_TALLIES = frozenset(stems_of("quantity qty count cnt number num n units pieces stock sold volume"))
_BOUND = re.compile(r" (is |of )?(above|below|over|under|at least|at most|between|\w+ than|[<>]=?) ?\W?\d")
_EXTREMES: dict[type[exp.AggFunc], str] = {
    exp.Max: r"\b(highest|largest|biggest|greatest|max|maximum|latest)\b",
    exp.Min: r"\b(lowest|smallest|cheapest|min|minimum|earliest)\b",
}
_ANY_EXTREME = re.compile(r"\b(\w+est|(?<!at )(?:most|least)|max|maximum|min|minimum|top|first|last|worst|range)\b")
# The highest of these has the lowest number.
_RANKS = frozenset(stems_of("rank position place priority tier grade"))


def mend_figures(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    yield from _counts(tree, links)
    yield from _extremes(tree, links)


def _counts(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    """A sum can count too: of a quantity, or of a flag that the question names."""
    sums, text = list(tree.find_all(exp.Sum)), links.wording
    if not (links.counted and re.search(r"\b(how many|number of|count)\b", text)) or tree.find(exp.Count):
        return
    if len(sums) != 1 or not (origin := origin_of(sums[0].this)):
        return
    table, column = origin
    ends = [links.words[each.places[-1]].end for each in links.mentions if each.column == column.name]
    is_a_condition = table.name == links.counted and any(_BOUND.match(text, end) for end in ends)
    is_a_tally = ends or set(stems_of(column.name)) & (_TALLIES | set(stems_of(links.counted)))
    if is_a_condition and len(ends) == 1 and links.is_understood and not re.search(r"\b(total|sum)\b", text):
        sums[0].replace(exp.Count(this=exp.Star()))
    elif is_a_condition or not is_a_tally:
        reason = f"The question asks for a count of {links.counted}, and the query adds up {column.name}."
        yield Doubt(reason, "Use COUNT(*).")


def _extremes(tree: exp.Query, links: Links) -> Iterator[Doubt]:
    text = links.wording
    if len(_ANY_EXTREME.findall(text)) != 1:
        return
    for kind, cue in _EXTREMES.items():
        if not (said := re.search(cue, text)) or tree.find(kind):
            continue
        after = {each.column for each in links.mentions if 0 < links.words[each.places[0]].start - said.end() <= 2}
        for figure in list(tree.find_all(*_EXTREMES)):
            names = {each.name for each in figure.find_all(exp.Column)}
            if _RANKS & set(stems_of(" ".join(names))):
                continue
            if names & after and not tree.find(exp.Order):
                figure.replace(kind(this=figure.this))
            elif names & after or not tree.find(exp.Order):
                reason = f"The question asks for the {said[0]}, and the query for the opposite."
                yield Doubt(reason, f"Use {kind.key.upper()}.")
