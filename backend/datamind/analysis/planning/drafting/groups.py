"""How a question divides the rows: by a column, by a period, or into values that it names."""

import re
from collections import defaultdict
from dataclasses import dataclass

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.draft import Accepts, C, Draft, F, Match, is_label
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.periods import PERIOD, period_column
from datamind.analysis.planning.expressions import Apply, Col, Condition, Const, Expression, Value
from datamind.analysis.planning.steps import Filter
from datamind.datasets.profile import Column

_EACH = r"(?:for|in|of|across|within|among) (?:each|every|different)|each|every|per|(?:grouped |broken down )?by|across"


@dataclass(frozen=True)
class Named:
    """Two or more values of one column, in the order in which the question names them."""

    column: str
    values: list[Value]


def take_grouping(draft: Draft) -> Column | None:
    """The column after "by", "per" or "for each"."""
    found: dict[str, Column] = {}

    def group(match: Match) -> str | None:
        if match["period"]:
            column: Column | None = period_column(draft, match["period"])
        elif match["each"] == "by" and re.search(r"\b[a-z]+(?:ed|paid|made|sold|bought) $", match.string[: match.start()]):
            return None  # "Paid by passengers" says who paid.
        elif draft.mention(match["column"]).firm or draft.is_brief or re.search(rf"{match['column']} \( C", draft.text):
            column = draft.column(match["column"], _divides_the_rows(draft))
        else:
            return None
        if column is None:
            return None
        found[column.name] = column
        return ""

    between = r"(?: (?:unique|distinct|different|individual|type of|value of|level of|category of|kind of))*"
    pattern = rf"(?P<each>{_EACH}){between}(?: [a-z]+(?: of [a-z]+)?(?= \( C| C))?(?: \()? (?:(?P<column>{C})|(?P<period>{PERIOD}))"
    draft.rewrite(pattern, group)
    if len(found) > 1:
        raise Uncovered("more than one grouping")
    if not found and draft.is_brief and (match := draft.find(rf"(?:{_EACH}) ([a-z]+)")):
        if not (lexicon.is_known(match[1]) or lexicon.singular(match[1]) in draft.row_words | lexicon.THINGS):
            raise Unlinked(match[1], "group")
    return next(iter(found.values()), None)


def _divides_the_rows(draft: Draft) -> Accepts:
    def accepts(column: Column) -> bool:
        names_rows = column.role in ("identifier", "text") and column.distinct > 0.9 * draft.profile.row_count
        return is_label(column) and not names_rows

    return accepts


def named_values(draft: Draft) -> Named | None:
    split = [(subject, values) for subject, values in _equalities(draft).items() if len(values) > 1]
    if len(split) != 1:
        return None
    subject, values = split[0]
    if isinstance(subject, Col):
        return Named(subject.column, values)
    return Named(draft.derive(subject.function if isinstance(subject, Apply) else "group", subject, "category").name, values)


def filters(draft: Draft) -> list[Filter]:
    """The conditions that no call has taken. Several values of one column mean any of them."""
    for match in re.finditer(rf"(?=({F})(?: [a-z]+){{0,3}} or(?: [a-z]+){{0,3}} ({F}))", draft.text):
        first, second = draft.condition(match[1]), draft.condition(match[2])
        if first.subject != second.subject or first.comparison != second.comparison or first.comparison not in "!==":
            raise Uncovered("rows that meet either of two conditions")
    conditions = merged([draft.condition(match[0]) for match in draft.take(F)])
    for subject in {condition.subject for condition in conditions}:
        signs = [each.comparison[0] for each in conditions if each.subject == subject and each.comparison[0] in "<>"]
        if len(signs) > len(set(signs)):
            raise Uncovered("several ranges of one column")
    return [Filter(condition=condition) for condition in conditions]


def merged(conditions: list[Condition]) -> list[Condition]:
    values: defaultdict[Expression, list[Value]] = defaultdict(list)
    for condition in conditions:
        if (value := _value(condition)) is not None and value not in values[condition.subject]:
            values[condition.subject].append(value)
    return list(
        dict.fromkeys(
            Condition(subject=each.subject, comparison="in", target=Const(value=tuple(values[each.subject])))
            if _value(each) is not None and len(values[each.subject]) > 1
            else each
            for each in conditions
        )
    )


def _equalities(draft: Draft) -> dict[Expression, list[Value]]:
    conditions = merged([draft.condition(symbol) for symbol in re.findall(F, draft.text)])
    written = {each.subject for symbol in re.findall(F, draft.text) if _value(each := draft.condition(symbol)) is not None}
    return {
        each.subject: list(each.target.value)
        for each in conditions
        if each.subject in written and isinstance(each.target, Const) and isinstance(each.target.value, tuple)
    }


def _value(condition: Condition) -> Value | None:
    target = condition.target
    is_one = condition.comparison == "==" and isinstance(target, Const)
    return target.value if is_one and isinstance(target, Const) and not isinstance(target.value, tuple) else None
