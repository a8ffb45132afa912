"""What a question asks to have named, and from which end: "which island", "the fewest"."""

import re
from typing import Literal

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import anything, is_amount, is_called, is_date, is_label, is_text
from datamind.analysis.planning.drafting.patterns import HIGH, LOW, ORDER, C, F, Match, N, after, before
from datamind.analysis.planning.drafting.periods import PERIOD, period_column
from datamind.datasets.profile import Column

Order = Literal["highest", "lowest"]

_ASKING = r"which|what|identify|name|find|determine|show|list|give|tell me"
_FILLER = rf"(?: (?:is|are|was|were|of|kind|type|one|me|top|bottom|{N}|{F}|[a-z]+(?= {C} (?:has|had|have|is|with))))*"
_GROUP = rf"(?:(?P<column>{C})|(?P<period>{PERIOD})s?)"
_COMMONEST = r"(?:most|least) (?:common|frequent|popular|used|often|frequently [a-z]+)"
# The words in `keep` stay in the text.
_ASKED_GROUPS = (
    rf"(?P<keep>(?:{_ASKING}){_FILLER}|(?:top|bottom) {N}) {_GROUP}",  # which of the islands; the top 3 months
    rf"(?P<keep>{_COMMONEST}|highest|lowest) {_GROUP}",  # the most common island
    rf"(?P<keep>{_COMMONEST} [a-z]+) {_GROUP}$",  # the most common loan purpose
    rf"(?P<keep>\Awhat (?:is|was) (?:highest|lowest) {C}) {_GROUP}",  # what was the coldest day
    rf"(?P<keep>){_GROUP}(?=(?: [a-z()]+){{0,4}} (?:with|that has|having) (?:{ORDER}))",  # the island with the most
)
_PEOPLE = {"user", "owner", "customer", "employee", "person", "name", "agent", "author", "player", "driver"}
_PEOPLE |= {"rep", "salesperson", "seller", "manager", "doctor", "teacher", "client", "student", "patient"}
_PLACES = {"city", "town", "region", "country", "state", "location", "neighborhood", "neighbourhood", "district"}
_KINDS = {"name", "type", "class", "kind", "category", "label", "group", "species", "variety"}


def take_order(draft: Draft) -> Order | None:
    high, low = draft.take(HIGH), draft.take(LOW)
    if high and low and all(match[0] in ("most", "more") for match in high) and high[0].end() + 1 >= low[0].start():
        return "lowest"  # "The most cheap"
    if high and low:
        raise Uncovered("both the highest and the lowest")
    return "highest" if high else "lowest" if low else None


def take_how_many_of_the_top(draft: Draft) -> int | None:
    top = draft.take(rf"(?<=top ){N}|(?<=bottom ){N}|(?<=which ){N}|{N}(?= (?:{ORDER}))")
    if top and (draft.number(top[0][0]) < 1 or draft.number(top[0][0]) % 1):
        raise Uncovered(f"the top {draft.spelling(top[0][0])}")
    return int(draft.number(top[0][0])) if top else None


def take_asked_group(draft: Draft) -> Column | None:
    """The column whose value is the answer: the "island" of "which island" and of "the most common island"."""
    if not draft.find(rf"{ORDER}|max(?:imum)?|min(?:imum)?|peak"):
        return None
    # After a sentence that makes a new column, the next one asks.
    asking = re.match(rf"(?:(?!.*\b(?:{ORDER})\b).*\n(?=which {C}))?.*", draft.text)
    for pattern in _ASKED_GROUPS:
        for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", asking[0] if asking else ""):
            if column := _group_of(draft, match):
                _refuse_a_figure_of_the_winner(draft, match)
                draft.text = f"{draft.text[: match.start()]}{match['keep']}{draft.text[match.end() :]}".strip()
                return column
    return _implied_group(draft) if draft.is_brief else None


def _refuse_a_figure_of_the_winner(draft: Draft, match: Match) -> None:
    """In "the mean weight of the most common species", the species is found by one figure and asked for another."""
    asked = re.search(rf"({C})(?: [a-z]+){{0,2}} (?:of|on|in|for|at) $", before(match))
    if asked and draft.candidates(asked[1], is_amount) and not re.match(_ASKING, match["keep"]):
        raise Uncovered("a figure for the highest group")


def _group_of(draft: Draft, match: Match) -> Column | None:
    if match["period"]:
        return period_column(draft, match["period"])
    if re.search(rf"{C}$", match["keep"]):
        return draft.column(match["column"], is_date)
    if match["keep"] in ("highest", "lowest"):
        return draft.column(match["column"], is_text)
    if re.match(r" (?:ha[sd]|have) (?:most|fewest) [a-z]+s\b", after(match)) and match["keep"].endswith("which"):
        return draft.column(match["column"], lambda column: is_label(column) or column.type == "integer")
    return draft.column(match["column"], anything if match["keep"].startswith(("most", "least")) else is_label)


def _implied_group(draft: Draft) -> Column | None:
    """The column behind a bare "who" or "which", or behind a noun that the table has no name for."""
    asking = draft.find(r"(?P<who>who|\Awhere)|which(?: one)? (?P<noun>[a-z]+)")
    if not asking or draft.find(rf"{F} or {F}"):
        return None
    if asking["who"] and re.match(r"(?:do|does|did|are|were|is)\b", draft.text):  # "Do those who smoke pay more?"
        return None
    if len(wanted := [each for each in draft.field_columns if is_text(each)]) == 1 and asking["who"]:
        draft.take(r"\Awhere")
        return wanted[0]
    if asking["who"] == "where":
        places = draft.columns(lambda each: is_text(each) and is_called(each, _PLACES))
        return places[0] if len(places) == 1 and draft.take(r"\Awhere") else None
    if asking["who"] or asking["noun"] in lexicon.GRAMMAR or asking["noun"].endswith("ed"):
        texts = draft.columns(lambda each: is_text(each) and each.role != "constant")
        people = [each for each in texts if each.personal or is_called(each, _PEOPLE)]
        found = draft.columns_in(draft.text, lambda each: each in texts, at_least=0) or (
            people if asking["who"] else []
        )
    elif found := sole_kind(draft):
        draft.take(asking["noun"])
    elif not (draft.is_row_word(asking["noun"]) or asking["noun"] in ("column", "feature", "variable")):
        raise Unlinked(asking["noun"], "group")
    return found[0] if len(found) == 1 else None


def sole_kind(draft: Draft) -> list[Column]:
    """A table's only category, if its name says no more than "kind"."""
    kinds = draft.columns(lambda each: each.role == "category" and is_text(each))
    return kinds if len(kinds) == 1 and kinds[0].name.casefold() in _KINDS else []
