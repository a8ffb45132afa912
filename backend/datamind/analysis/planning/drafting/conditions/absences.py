"""Rows in which a column has no value."""

import re

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.kinds import is_flag
from datamind.analysis.planning.drafting.patterns import MISSING, C, Match, either
from datamind.analysis.planning.expressions import Col, Condition

# With more columns than this, a question about gaps is about the columns and picks no rows.
_MAX_COLUMNS = 3
_ABSENT = rf"{MISSING}|unknown|unrecorded"
_HAVE = r"ha(?:ve|d)|g[eo]t|receive[ds]?|g[ia]ve|leave|left|report(?:ed)?|provided?"
_LACKS = either(
    rf"(?:no|without|lack\w*|(?:not|never) (?:{_HAVE})) (?:recorded |known |(?:value|entry) (?:for|in) )?({C})"
    r"(?: (?:recorded|given|listed|known))?",  # no sex given
    rf"(?:{_ABSENT})(?: values?| entries| data)?(?: are there| are| does)?(?: in| for| from)? ({C})",  # blanks in age
    rf"({C})(?: entries| cells)?(?: is| are| was| were| has| have| left)? (?:{_ABSENT}|not recorded)"
    rf"(?! {C})",  # age is unknown
)


def take_absences(draft: Draft) -> None:
    draft.apply(rf"({C})(?: values?)? (?:is|are) (?:not (?:{MISSING})|present|recorded|known)", _present)
    if not draft.is_brief:
        draft.apply(rf"no (?:value|entry) (?:for|in) ({C})", _absent)
        draft.apply(rf"(?<=with )no ({C})", _lacking)
        draft.apply(rf"(?<=where )({C}) (?:is|are) (?:{MISSING})", _absent)
        draft.apply(rf"(?:(?<=rows with )|(?<=without ))(?:{MISSING})(?: values?)?(?: in)? ({C})", _absent)
    elif len(re.findall(C, draft.text)) <= _MAX_COLUMNS and not draft.find(r"which column\w*|each column"):
        draft.apply(_LACKS, _lacking)


def _absent(draft: Draft, match: Match) -> str:
    column = draft.columns_in(match[0])[0]
    return draft.symbol_if(Condition(subject=Col(column=column.name), comparison="missing"))


def _present(draft: Draft, match: Match) -> str:
    return f"not {_absent(draft, match)}"


def _lacking(draft: Draft, match: Match) -> str | None:
    """A bare "no discount" means a gap only in a column that has some, and that has no "no" of its own."""
    column = draft.column(next(filter(None, match.groups())))
    says_so = re.search(rf"\b(?:{MISSING}|recorded|given|listed|known|unknown)\b", match[0])
    return _absent(draft, match) if column and (says_so or (column.nulls and not is_flag(column))) else None
