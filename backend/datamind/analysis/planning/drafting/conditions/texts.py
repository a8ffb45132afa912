"""A column of text that has a given label, or that contains a word."""

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.mentions import ValueMention
from datamind.analysis.linking.tokens import squash
from datamind.analysis.planning.drafting.conditions.comparisons import compare
from datamind.analysis.planning.drafting.conditions.flags import said_yes
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered, Unlinked
from datamind.analysis.planning.drafting.kinds import YES, is_flag, is_text
from datamind.analysis.planning.drafting.patterns import C, Match, Q, V, sentence_of
from datamind.analysis.planning.expressions import Col, Condition, Const, equals
from datamind.methods.words import noun

MAX_LABELS_A_WORD = 4

# A label, with the column that may stand on either side of it: "the island is not Dream", "Dream island".
_LABEL = (
    rf"(?P<leading>(?<!which )(?<!each )(?P<first>{C}) (?:(?:is|are|was|of|as|=|:|\() )*(?P<not>not |!= )?)?"
    rf"(?P<value>{V})(?P<trailing> (?P<last>{C}))?"
)


def take_labels(draft: Draft) -> None:
    draft.apply(_LABEL, _labelled)
    draft.apply(rf"(?:no|without|not have|not use)(?: any)? ({C})", _labelled_none)
    draft.apply(rf"({C}) (?:is|=|was|of) (yes|no|true|false|{Q})", _answered)
    contains = r"(?: that| which)? (?:contain|mention)\w*(?: word| text)?"
    draft.apply(rf"({C})(?:{contains}| includ\w+) ({Q})", _containing)
    if draft.is_brief:
        draft.apply(rf"({C}){contains} ([a-z]+|{V}|{C})", _containing)
    draft.apply(rf"({C}) (?:is|=|of) ({Q})", _unheard_of)


def _labelled(draft: Draft, match: Match) -> str | None:
    mention = draft.mention(match["value"])
    assert isinstance(mention, ValueMention)
    first, last, in_line = (draft.names_in(text or "") for text in (match["first"], match["last"], sentence_of(match)))
    leading, trailing = match["leading"] or "", match["trailing"] or ""
    holders = {column for column, _ in mention.readings}
    is_listed = not holders.isdisjoint(column for column, _ in draft.links.values)
    if not (mention.firm or is_listed) and holders.isdisjoint(in_line):
        return None
    word = mention.text.casefold()
    # In a table of incidents, "incidents" are its rows, even where that is also one of its labels.
    if lexicon.singular(word) in draft.row_words & lexicon.THINGS and holders.isdisjoint(first | last):
        return f"{leading}{word}{trailing}"

    column, values = _reading(draft, mention, first | last, in_line)
    among = Condition(subject=Col(column=column), comparison="in", target=Const(value=values))
    condition = among if len(values) > 1 else equals(column, values[0])
    if (column, values[0]) in mention.listed and column not in first and not draft.said("only"):
        if len(values) > 1 or len({label for name, label in draft.links.values if name == column}) > 1:
            raise Uncovered(f"several items of the lists in {column}")
        condition = condition.model_copy(update={"comparison": "contains"})
    symbol = draft.symbol_if(condition)
    if column in first:
        leading = "not " if match["not"] else ""
    return f"{leading}{symbol}{'' if column in last else trailing}"


def _reading(draft: Draft, mention: ValueMention, beside: set[str], in_line: set[str]) -> tuple[str, tuple[str, ...]]:
    """Of the columns that hold a label, the one named nearest to it, with its spellings there."""
    in_use = {name for condition in draft.conditions for name in condition.reads()}
    holders = [column for column, _ in mention.readings]
    for preferred in (beside, in_line, set(draft.links.columns), in_use):
        holders = [each for each in holders if each in preferred] or holders
    # Among equals, the column with the fewest labels is the one that the word is a kind of.
    column = min(holders, key=lambda name: draft.profile.column(name).distinct)
    values = tuple(label for name, label in mention.readings if name == column)
    if len({squash(label) for label in values}) < len(values) or len(values) > MAX_LABELS_A_WORD:
        raise Unlinked(mention.text, "other", values)
    return column, values


def _labelled_none(draft: Draft, match: Match) -> str | None:
    """Such as "without internet", of a column whose labels are kinds of internet and "No"."""
    nones = [
        equals(column.name, top.value)
        for column in draft.candidates(match[1])
        for top in column.top_values
        if isinstance(top.value, str) and top.value.casefold() in ("no", "none") and not is_flag(column)
    ]
    return draft.symbol_if(nones[0]) if len(nones) == 1 else None


def _answered(draft: Draft, match: Match) -> str | None:
    """Such as "smoker is yes", where the column holds ones and zeros."""
    column, word = draft.column(match[1], is_flag), draft.spelling(match[2]).casefold()
    if not column or word not in (*YES, "1", "no", "false"):
        return None
    return f"{'not ' if word in ('no', 'false') else ''}{said_yes(draft, column)}"


def _containing(draft: Draft, match: Match) -> str | None:
    column = draft.column(match[1], is_text)
    return compare(draft, column, "contains", Const(value=draft.spelling(match[2]))) if column else None


def _unheard_of(draft: Draft, match: Match) -> None:
    if column := draft.column(match[1], is_text):
        raise Lacking(f'No row has "{draft.spelling(match[2])}" as its {noun(column.name)}.')
