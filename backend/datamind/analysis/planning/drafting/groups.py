"""How a question divides the rows: by a column, by a period, or into values that it names."""

import re
from dataclasses import dataclass

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.catalog import is_measure
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import merged, values_of
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import is_amount, is_label
from datamind.analysis.planning.drafting.patterns import C, F, Match, N, V, before
from datamind.analysis.planning.drafting.periods import PERIOD, period_column
from datamind.analysis.planning.drafting.things import repeated_key
from datamind.analysis.planning.expressions import Apply, Bins, Col, Pair, Value
from datamind.datasets.profile import Column
from datamind.methods.words import noun

BANDS = 4
_EACH = r"(?:for|in|of|across|within|among) (?:each|every|different)|each|every|per|(?:grouped |broken down )?by|across"
_BANDS = r"(?:groups?|bands?|brackets?|quartiles?|ranges?)"
_CLASSES = r"(?:classes|groups|categories|levels|types)(?! (?:[FVN]\d|\(|:))"
_KIND_OF = r"(?: (?:unique|distinct|different|individual|type of|value of|level of|category of|kind of))*"
_GLOSS = r"(?: [a-z]+(?: of [a-z]+)?(?= \( C| C))?(?: \()?"  # For each *size of firm (* band)


@dataclass(frozen=True)
class Named:
    """Two or more values of one column, in the order in which the question names them."""

    column: str
    values: list[Value]


def take_grouping(draft: Draft) -> Column | None:
    """The column after "by", "per" or "for each"."""
    found: dict[str, Column] = {}

    def group(match: Match) -> str | None:
        if column := _divider(draft, match):
            found[column.name] = column
        return "" if column else None

    draft.apply(rf"(?:{_EACH}) (?:({C}) {_BANDS}|{_BANDS} of ({C}))", _banded)  # by age group
    if draft.is_brief:
        draft.apply(
            rf"(?:by|per|for each) (?P<first>{C}|year) and(?: by)? (?P<second>{C}|year)(?=$| in | for )", _paired
        )
    draft.rewrite(rf"(?P<each>{_EACH}){_KIND_OF}{_GLOSS} (?:(?P<column>{C})|(?P<period>{PERIOD}))", group)
    draft.rewrite(rf"(?P<each>for|between|among|in)(?: {N}| both| all)? (?P<column>{C}) {_CLASSES}(?P<period>)", group)
    if len(found) > 1:
        raise Uncovered("more than one grouping")
    match = draft.find(rf"(?:{_EACH}) ([a-z]+)") if not found and draft.is_brief else None
    if match and not (lexicon.is_known(match[1]) or draft.is_row_word(match[1])):
        raise Unlinked(match[1], "group")
    return next(iter(found.values()), None)


def _divider(draft: Draft, match: Match) -> Column | None:
    if match["period"]:
        return period_column(draft, match["period"])
    if match["each"] == "by" and re.search(r"\b(?:[a-z]+ed|paid|made|sold|bought) $|identified by ", before(match)):
        return None  # "Paid by passengers" says who paid.
    if match["each"] in ("by", "each", "every") and not (draft.is_brief or draft.mention(match["column"]).firm):
        return None

    def divides(column: Column) -> bool:
        return is_label(column) and not (column.role in ("identifier", "text") and draft.names_rows(column))

    return draft.column(match["column"], divides)


def _paired(draft: Draft, match: Match) -> str | None:
    first, second = (
        period_column(draft, each) if each == "year" else draft.column(each, lambda c: c.role in ("category", "flag"))
        for each in match.groups()
    )
    if not first or not second or first == second:
        return None
    name = f"{noun(first.name)} and {noun(second.name)}"
    return f"by {draft.symbol_for(draft.derive(name, Pair(first=first.name, second=second.name), 'category'))}"


def _banded(draft: Draft, match: Match) -> str | None:
    if not (column := draft.column(match[1] or match[2], is_measure)):
        return None
    bands = draft.derive(f"{noun(column.name)} band", Bins(column=column.name, bins=BANDS), "category")
    return f"by {draft.symbol_for(bands)}"


def take_least_size(draft: Draft) -> None:
    """A phrase like "brands with at least 10 hotels" counts each group's rows, and filters none by a column."""
    draft.apply(rf"(>=?) ({N}) ([a-z]+|{C}|{V})", _least_size)


def _least_size(draft: Draft, match: Match) -> str | None:
    word = draft.spelling(match[3])
    is_a_column = match[3][0] == "C" and draft.candidates(match[3], is_amount)
    if is_a_column or not draft.mention(match[2]).firm or not (word == "times" or draft.is_row_word(word)):
        return None
    if word == "times" and draft.columns_in("".join(before(match).split()[-1:]), is_amount):
        return None  # In "called support 4 times", the column holds the count.
    if repeated_key(draft, match[3]):
        raise Uncovered(f"a least number of {word}, which take several rows each")
    size = int(draft.number(match[2])) + (match[1] == ">")
    if draft.least_size not in (None, size):
        raise Uncovered("two sizes of group")
    draft.least_size = size
    return ""


def take_minuend(draft: Draft) -> Value | None:
    """The group from which the other is taken: the men of "men minus women"."""
    order = draft.find(rf"({F})(?: [a-z]+| {C}){{0,3}} (?:minus|-)|subtract.* from(?: [a-z]+| {C}){{0,3}} ({F})")
    stated = values_of(draft.condition(order[1] or order[2])) if order else []
    draft.take(r"minus|subtract\w*")
    return next(iter(stated), None)


def named_values(draft: Draft) -> Named | None:
    singles = [each for each in draft.conditions_in(draft.text) if each.comparison == "=="]
    lists = [each for each in merged(singles) if each.comparison == "in"]
    if len(lists) != 1:
        return None
    subject, values = lists[0].subject, values_of(lists[0])
    if isinstance(subject, Col):
        return Named(subject.column, values)
    name = subject.function if isinstance(subject, Apply) else "group"
    return Named(draft.derive(name, subject, "category").name, values)
