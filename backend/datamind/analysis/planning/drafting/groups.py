"""How a question divides the rows: by a column, by a period, or into values that it names."""

import re
from collections import defaultdict
from dataclasses import dataclass

from datamind.analysis.linking import lexicon
from datamind.analysis.planning.drafting.draft import Accepts, C, Draft, F, Match, N, is_amount, is_label
from datamind.analysis.planning.drafting.gaps import Uncovered, Unlinked
from datamind.analysis.planning.drafting.periods import PERIOD, period_column
from datamind.analysis.planning.expressions import Apply, Bins, Cases, Col, Condition, Const, Expression, Value, equals
from datamind.analysis.planning.steps import Filter
from datamind.datasets.profile import Column
from datamind.methods.words import noun

BANDS = 4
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
        elif match["each"] == "by" and re.search(
            r"\b(?:[a-z]+ed|paid|made|sold|bought) $|identified by .*$", match.string[: match.start()]
        ):
            return None  # "Paid by passengers" says who paid.
        elif draft.mention(match["column"]).firm or draft.is_brief or match["each"] not in ("by", "each", "every"):
            column = draft.column(match["column"], _divides_the_rows(draft))
        else:
            return None
        if column is None:
            return None
        found[column.name] = column
        return ""

    def banded(match: Match) -> str | None:
        column = draft.column(match[1] or match[2], lambda each: each.role == "measure")
        if column is None:
            return None
        bands = draft.derive(f"{noun(column.name)} band", Bins(column=column.name, bins=BANDS), "category")
        return f"by {draft.symbol_for(bands)}"

    bands = r"(?:groups?|bands?|brackets?|quartiles?|ranges?)"
    draft.rewrite(rf"(?:{_EACH}) (?:({C}) {bands}|{bands} of ({C}))", banded)
    between = r"(?: (?:unique|distinct|different|individual|type of|value of|level of|category of|kind of))*"
    gloss = r"(?: [a-z]+(?: of [a-z]+)?(?= \( C| C))?(?: \()?"  # for each class of ticket (Pclass)
    draft.rewrite(rf"(?P<each>{_EACH}){between}{gloss} (?:(?P<column>{C})|(?P<period>{PERIOD}))", group)
    if len(found) > 1:
        raise Uncovered("more than one grouping")
    match = draft.find(rf"(?:{_EACH}) ([a-z]+)") if not found and draft.is_brief else None
    if match and not (lexicon.is_known(match[1]) or draft.is_row_word(match[1])):
        raise Unlinked(match[1], "group")
    return next(iter(found.values()), None)


def take_least_size(draft: Draft) -> int | None:
    """ "Brands with at least 10 hotels" counts each group's rows, and filters none by a column."""
    sizes: list[int] = []

    def size(match: Match) -> str | None:
        word = draft.mention(match[3]).text if match[3][0] in "CV" else match[3]
        is_a_column = match[3][0] == "C" and draft.candidates(match[3], is_amount)
        if is_a_column or not (word == "times" or draft.is_row_word(word)):
            return None
        sizes.append(int(draft.number(match[2])) + (match[1] == ">"))
        return ""

    draft.rewrite(rf"(>=?) ({N}) ([a-z]+|[CV]\d+)", lambda match: size(match) if draft.mention(match[2]).firm else None)
    if len(set(sizes)) > 1:
        raise Uncovered("two sizes of group")
    return sizes[0] if sizes else None


def _divides_the_rows(draft: Draft) -> Accepts:
    def accepts(column: Column) -> bool:
        names_rows = column.role in ("identifier", "text") and column.distinct > 0.9 * draft.profile.row_count
        return is_label(column) and not names_rows

    return accepts


def take_contrast(draft: Draft) -> None:
    """Conditions that no row could meet together are groups to compare: those who left, and those who did not."""
    runs = [tuple(map(draft.condition, re.findall(F, run))) for run in re.findall(rf"{F}(?: and {F})?", draft.text)]
    by_subject: defaultdict[Expression, dict[tuple[Condition, ...], None]] = defaultdict(dict)
    for run in runs:
        is_band = (
            len(run) == 2
            and run[0].subject == run[1].subject
            and (run[0].comparison[0], run[1].comparison[0]) == (">", "<")
        )
        for case in [run] if is_band else [(each,) for each in run]:
            by_subject[case[0].subject][case] = None
    for subject, cases in by_subject.items():
        signs = [case[0].comparison for case in cases]
        are_values = all(sign in ("==", "in") for sign in signs) or all(sign == "!=" for sign in signs)
        if len(cases) < 2 or are_values or (len(cases) == 2 and _overlap(*cases)):
            continue
        labelled = {_label(case): case for case in cases}
        column = draft.derive(f"{subject.words()} group", Cases(cases=tuple(labelled.items())), "category")
        labels = {condition: label for label, case in labelled.items() for condition in case}
        draft.conditions = [equals(column.name, labels[each]) if each in labels else each for each in draft.conditions]
        draft.excused |= set(subject.reads())
        _take_mentions_of(draft, subject.reads())


def _take_mentions_of(draft: Draft, names: list[str]) -> None:
    draft.rewrite(C, lambda match: "" if [each.name for each in draft.candidates(match[0])] == names else None)


def _overlap(first: tuple[Condition, ...], second: tuple[Condition, ...]) -> bool:
    """Whether two conditions are the two ends of one range, or a value and its exclusion of another."""
    ends = {each.comparison[0]: each.target.value for each in (*first, *second) if isinstance(each.target, Const)}
    if len(first) + len(second) == 2 and ends.keys() == {"<", ">"}:
        return bool(ends[">"] < ends["<"])  # type: ignore[operator]
    return {first[0].comparison, second[0].comparison} & {"present", "!="} != set() and first[0].target != second[
        0
    ].target


def _label(case: tuple[Condition, ...]) -> str:
    first = case[0]
    target = first.target.words() if first.target else ""
    if len(case) == 2:
        return f"between {target} and {case[1].target.words() if case[1].target else ''}"
    name = first.subject.words() if target.casefold() in ("1", "true", "yes") else target
    words = {"==": name, "!=": f"not {name}", "missing": "missing", "present": "not missing"}
    return words.get(first.comparison) or first.words().removeprefix(f"{first.subject.words()} is ")


def named_values(draft: Draft) -> Named | None:
    split = [(subject, values) for subject, values in _equalities(draft).items() if len(values) > 1]
    if len(split) != 1:
        return None
    subject, values = split[0]
    if isinstance(subject, Col):
        return Named(subject.column, values)
    return Named(
        draft.derive(subject.function if isinstance(subject, Apply) else "group", subject, "category").name, values
    )


def filters(draft: Draft) -> list[Filter]:
    """The conditions that no call has taken. Several values of one column mean any of them."""
    for match in re.finditer(rf"(?=({F})(?: [a-z]+){{0,3}} or(?: [a-z]+){{0,3}} ({F}))", draft.text):
        first, second = draft.condition(match[1]), draft.condition(match[2])
        if first.subject != second.subject or first.comparison != second.comparison or first.comparison not in "!==":
            raise Uncovered("rows that meet either of two conditions")
    conditions = merged([draft.condition(match[0]) for match in draft.take(F)])
    return [Filter(condition=condition) for condition in conditions]


def merged(conditions: list[Condition]) -> list[Condition]:
    values: defaultdict[Expression, list[Value]] = defaultdict(list)
    for condition in conditions:
        values[condition.subject] += [each for each in _values(condition) if each not in values[condition.subject]]
    return list(
        dict.fromkeys(
            Condition(subject=each.subject, comparison="in", target=Const(value=tuple(values[each.subject])))
            if _values(each) and len(values[each.subject]) > 1
            else each
            for each in conditions
        )
    )


def _equalities(draft: Draft) -> dict[Expression, list[Value]]:
    singles = [each for symbol in re.findall(F, draft.text) if (each := draft.condition(symbol)).comparison == "=="]
    return {each.subject: _values(each) for each in merged(singles)}


def _values(condition: Condition) -> list[Value]:
    if condition.comparison not in ("==", "in") or not isinstance(condition.target, Const):
        return []
    return list(value) if isinstance(value := condition.target.value, tuple) else [value]
