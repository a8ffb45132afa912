"""Conditions that no row could meet together are groups to compare: those who left, and those who did not."""

import re
from collections import defaultdict

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.filters import is_band
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.patterns import C, F
from datamind.analysis.planning.expressions import Cases, Condition, Expression, equals

# One condition, or the two ends of a range.
_Case = tuple[Condition, ...]


def take_contrasts(draft: Draft) -> None:
    for subject, cases in _cases(draft).items():
        signs = {case[0].comparison for case in cases}
        are_values = signs <= {"==", "in"} or signs == {"!="}
        if len(cases) < 2 or are_values or (len(cases) == 2 and _go_together(*cases)):
            continue
        sides = [case[0].comparison[0] for case in cases if len(case) == 1]
        if sides.count("<") > 1 or sides.count(">") > 1:
            raise Uncovered("groups that overlap")
        _group(draft, subject, cases)


def _cases(draft: Draft) -> dict[Expression, list[_Case]]:
    found: defaultdict[Expression, list[_Case]] = defaultdict(list)
    for text in re.findall(rf"{F}(?: and {F})?", draft.text):
        run = tuple(draft.conditions_in(text))
        for case in [run] if len(run) == 2 and is_band(*run) else [(each,) for each in run]:
            found[case[0].subject].append(case)
    return {subject: list(dict.fromkeys(cases)) for subject, cases in found.items()}


def _go_together(first: _Case, second: _Case) -> bool:
    """Whether two conditions are the two ends of one range, or one leaves out a value that the other does not name."""
    if len(first) + len(second) == 2 and (is_band(first[0], second[0]) or is_band(second[0], first[0])):
        return True
    leaves_out = not {first[0].comparison, second[0].comparison}.isdisjoint({"present", "!="})
    return leaves_out and first[0].target != second[0].target


def _group(draft: Draft, subject: Expression, cases: list[_Case]) -> None:
    labelled = {_label(case): case for case in cases}
    column = draft.derive(f"{subject.words()} group", Cases(cases=tuple(labelled.items())), "category")
    labels = {condition: label for label, case in labelled.items() for condition in case}
    draft.conditions = [equals(column.name, labels[each]) if each in labels else each for each in draft.conditions]
    draft.excused |= set(subject.reads())
    draft.rewrite(C, lambda match: "" if draft.names_in(match[0]) == set(subject.reads()) else None)


def _label(case: _Case) -> str:
    first, targets = case[0], [each.target.words() if each.target else "" for each in case]
    if len(case) == 2:
        return f"between {targets[0]} and {targets[1]}"
    name = first.subject.words() if targets[0].casefold() in ("1", "true", "yes") else targets[0]
    words = {"==": name, "!=": f"not {name}", "missing": "missing", "present": "not missing"}
    return words.get(first.comparison) or first.words().removeprefix(f"{first.subject.words()} is ")
