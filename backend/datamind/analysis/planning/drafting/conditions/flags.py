"""A yes-or-no column that is merely named picks its yes rows: "customers who churned"."""

from datamind.analysis.planning.drafting.conditions.negations import take_negations
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.kinds import is_called, is_flag, yes_of
from datamind.analysis.planning.drafting.patterns import C, F, Match, N
from datamind.analysis.planning.expressions import equals
from datamind.datasets.profile import Column

_AUXILIARY = r"did|do|are|were|have|has|had"
_AGAINST = r"vs|versus|and|or|than"
_LEAVING = r"left|leaves?|leaving|leavers|quits?|quitting|resigned"
_STAYING = rf"(?:retained|stayed|stayers)(?! (?:for|over|under|more|less|[<>]|{N}|{F}|{C}))"
_DEPARTURES = ("attrition", "churn", "churned", "exited", "terminated", "resigned")


def take_described_flags(draft: Draft) -> None:
    """The flags that can only be conditions, as they follow "who" or "that"."""
    if draft.is_brief:
        draft.apply(rf"(?:{_LEAVING})(?! out)(?: (?:company|firm|us))?", _left)
        draft.apply(_STAYING, _stayed)
        draft.apply(rf"(?:highest|lowest) ({C})(?=$| (?:in|among|for|F\d+)\b)", _as_a_rate)
        draft.apply(rf"({C})((?: [a-z]+){{0,2}} (?:{_AGAINST})(?: [a-z]+){{0,2}} non? )({F}|{C})", _both_sides)
        draft.apply(
            rf"(?<=with )({C})((?: (?:[a-z]+|{C})){{0,4}} (?:{_AGAINST}) (?:those |ones )?without)()$", _both_sides
        )
    draft.apply(r"(?:in|un|non)([a-z]{4,})", _denied)  # inactive
    draft.apply(rf"((?:who|that|and(?= did not)) (?:(?:{_AUXILIARY}|not) )*)({C})", _described)
    # "Those who left and those who did not"
    draft.apply(rf"((?<!not )({F})(?: (?!F)\S+){{1,5}} (?:who|that) (?:{_AUXILIARY})) not(?! [FC]\d)", _the_others)


def take_flags(draft: Draft, keep: set[str]) -> None:
    """The remaining flags, once a call knows which columns it needs for itself: those in `keep`."""

    def flag(match: Match) -> str | None:
        mention, found = draft.mention(match[0]), draft.candidates(match[0], is_flag)
        if len(found) != 1 or found[0].name in keep:
            return None
        is_the_only_reading = len(draft.candidates(match[0])) == 1 and not draft.is_row_word(mention.text)
        return said_yes(draft, found[0]) if mention.firm or (draft.is_brief and is_the_only_reading) else None

    draft.rewrite(C, flag)
    take_negations(draft)


def said_yes(draft: Draft, column: Column) -> str:
    yes = yes_of(column)
    assert yes is not None
    return draft.symbol_if(equals(column.name, yes))


def _left(draft: Draft, match: Match) -> str | None:
    columns = _departures(draft)
    if len(columns) != 1 or draft.said(r"skew\w*|tail\w*"):
        return None
    draft.assume(f'"{match[0]}" was taken to mean {columns[0].name}.')
    return f"have {draft.symbol_for(columns[0])}"


def _stayed(draft: Draft, match: Match) -> str | None:
    columns = _departures(draft)
    if len(columns) != 1:
        return None
    draft.assume(f'"{match[0]}" was taken to mean the opposite of {columns[0].name}.')
    return f"non {said_yes(draft, columns[0])}"


def _departures(draft: Draft) -> list[Column]:
    return draft.columns(lambda column: is_flag(column) and is_called(column, _DEPARTURES))


def _as_a_rate(draft: Draft, match: Match) -> str | None:
    """The team with the highest churn has the highest rate of it, however small the team is."""
    return f"{match[0]} rate" if draft.mention(match[1]).firm and draft.candidates(match[1], is_flag) else None


def _described(draft: Draft, match: Match) -> str | None:
    column = draft.column(match[2], is_flag)
    return f"{match[1]}{said_yes(draft, column)}" if column else None


def _denied(draft: Draft, match: Match) -> str | None:
    columns = draft.columns(lambda column: is_flag(column) and is_called(column, [match[1]]))
    return f"non {said_yes(draft, columns[0])}" if len(columns) == 1 else None


def _both_sides(draft: Draft, match: Match) -> str | None:
    """ "Members and non-members" are two groups to compare, and so are "those with a car and those without"."""
    # With a second flag, as in "do those with a car claim more than those without", rates are compared instead.
    if not (column := draft.column(match[1], is_flag)) or draft.columns_in(match[2], is_flag):
        return None
    other = draft.names_in(match[3]) or {name for each in draft.conditions_in(match[3]) for name in each.reads()}
    if other - {column.name}:
        return None
    return f"{said_yes(draft, column)}{match[2].rstrip()} {said_yes(draft, column)}"


def _the_others(draft: Draft, match: Match) -> str:
    return f"{match[1]} not {draft.symbol_if(draft.condition(match[2]))}"
