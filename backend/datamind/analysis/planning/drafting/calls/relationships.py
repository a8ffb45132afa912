"""Calls that relate two columns: a correlation, a comparison of groups, or an association of categories."""

from itertools import combinations

from datamind.analysis.linking.likeness import names
from datamind.analysis.linking.tokens import squash
from datamind.analysis.planning.catalog import is_measure, is_time, make_call
from datamind.analysis.planning.drafting.choices import Choices
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import Named, named_values, take_grouping, take_minuend
from datamind.analysis.planning.drafting.kinds import is_flag, is_label, is_number
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC, missing_measure
from datamind.analysis.planning.drafting.patterns import CORRELATION, RELATION, C, F, N, either
from datamind.analysis.planning.expressions import Value, equals
from datamind.analysis.planning.plan import Call
from datamind.datasets.profile import Column

MAX_CALLS = 12

_DIFFERS = r"significant(?:ly)? differen\w+|differ(?:s)?|differen\w+ significant\w*|var(?:y|ies)|compare[sd]?"
_TESTS = {
    "welch": r"welch",
    "mann_whitney": r"mann whitney|mannwhitneyu|rank sum",
    "kruskal": r"kruskal(?: wallis)?",
    "anova": r"anova|analysis of variance|f oneway",
    "ks": r"kolmogorov(?: smirnov)?|ks test",
    "student": r"t tests?|ttest(?: ind)?|student t",
}
_THE_REST = r"others|rest|other(?! (?:statistic|result|figure|number|value|answer|non\b))"
# Their statistic depends on which group comes first.
_SIGNED = ("student", "welch", "mann_whitney")
_RELATES = rf"{CORRELATION}|{RELATION}|chi squared?|chi {N}"
# "Do heavier cars use more fuel?" compares twice, and names no operation.
_THE_MORE_THE_MORE = rf"\A(?:do|does|are|is)\b.*\b(?:more|less) {C}.*\b(?:more|less) {C}"


def names_a_test(draft: Draft) -> bool:
    """Kolmogorov and Smirnov's does not count, since it also tests normality."""
    return any(draft.find(pattern) for name, pattern in _TESTS.items() if name != "ks")


def take_comparison(draft: Draft, choices: Choices) -> bool:
    draft.rewrite(r"\Ais there (.*)\b(?:gap|disparity)(?: in)?", lambda match: f"does {match[1]}differ")
    test = draft.first_said(_TESTS)
    if test == "student" and not draft.conventions.get("equal_variances", True):
        test = "welch"
    if not (test or _asks_whether_groups_differ(draft)):
        return False
    labels = draft.columns_in(draft.text, lambda column: is_label(column) and column.role != "identifier")
    by = _compared_by(draft, labels)
    values = draft.firmest([each for each in draft.columns_in(draft.text, is_number, at_least=2) if each.name != by])
    values = values or [each for each in labels if each.name != by and is_flag(each)]
    if not values and len(labels) == 2 and not test:
        _associate(draft, labels)
        return True
    if len(values) != 1:
        raise Uncovered("a comparison of several columns") if values else missing_measure(draft)
    call = _guarded(draft, "compare_groups", "significant", value=draft.as_number(values[0]), by=by)
    call = call.with_options(test=test, alpha=choices.alpha, independent=bool(test or choices.alpha) or None)
    draft.calls.append(call.with_options(first=_first_group(draft) if test in _SIGNED else None))
    if not draft.is_brief:  # The method names both ends anyway.
        draft.take(r"(?:with|has) (?:highest|lowest) (?:mean|average)")
    draft.take(either(_DIFFERS, RELATION, *_TESTS.values(), r"differen\w+|distribut\w+|mean|average|median|more|less"))
    return True


def _asks_whether_groups_differ(draft: Draft) -> bool:
    asks_for_figures = draft.wants(r"(?!answer)\w+") or draft.find("how m(?:uch|any)")
    is_a_test = draft.said(r"significant\w*") or not asks_for_figures
    return bool(draft.find(_DIFFERS)) and is_a_test and not draft.find(CORRELATION)


def _first_group(draft: Draft) -> Value | None:
    """The one from which the other is taken, or else the one that is named first."""
    if not (named := named_values(draft)) or len(named.values) != 2:
        if draft.said(r"first group|group first"):
            raise Uncovered("this order of the groups")
        return None
    return stated if (stated := take_minuend(draft)) in named.values else named.values[0]


def _compared_by(draft: Draft, labels: list[Column]) -> str:
    if named := named_values(draft):
        if len(named.values) > 1 and draft.said(rf"(?:from|with|against|to|and|versus) (?:all )?(?:{_THE_REST})"):
            raise Uncovered("several groups taken as one")
        return named.column
    if by := take_grouping(draft):
        return by.name
    if not labels:
        raise Uncovered("a comparison without groups")
    return labels[-1].name


def take_correlation(draft: Draft, choices: Choices) -> bool:
    if not (draft.find(_RELATES) or draft.find(_THE_MORE_THE_MORE)):
        return False
    # A long question may speak of a relationship, and ask only for statistics.
    if not (draft.is_brief or draft.find(rf"{CORRELATION}|chi")) and draft.find(ANY_STATISTIC):
        return False
    by = take_grouping(draft) if draft.find("each|every|separately|per") else None
    named = draft.subjects(_RELATES, lambda column: column.role not in ("identifier", "text"), at_least=2)
    numbers = draft.subjects(_RELATES, is_number, at_least=2)
    if draft.find("chi") or (not draft.find(CORRELATION) and len(named) == 2 and not all(map(is_measure, named))):
        if by:
            raise Uncovered("this relationship for each group")
        _relate_kinds(draft, named, choices)
    elif len(numbers) < 2:
        raise Uncovered("a correlation with a column of labels") if len(named) > 1 else missing_measure(draft)
    else:
        _correlate(draft, _pairs(draft, numbers), _split(draft, by), choices)
    return True


def _correlate(draft: Draft, pairs: list[tuple[Column, Column]], split: Named | None, choices: Choices) -> None:
    method = draft.first_said({"kendall": r"kendall\w*", "spearman": r"spearman\w*|rank(?: order| based)? correlation"})
    if method and draft.said(r"pearsonr?"):
        raise Uncovered("two kinds of correlation")
    if len(pairs) > (1 if split else MAX_CALLS):
        raise Uncovered("this many correlations")
    for first, second in pairs:
        call = _guarded(draft, "correlation", "r", x=draft.as_number(first), y=draft.as_number(second))
        # Whoever sets a level has chosen the textbook test. The caveat on dependent rows stays.
        call = call.with_options(alpha=choices.alpha, independent=bool(choices.alpha) or None, method=method)
        if split:
            draft.calls += [call.but(rows=[equals(split.column, each)], tag=str(each)) for each in split.values]
        else:
            draft.calls.append(call.but(tag=f"{first.name}, {second.name}" if len(pairs) > 1 else ""))
    draft.take(rf"rank(?= correlation)|{_RELATES}|number of|(?:more|less)(?= {C})")


def _split(draft: Draft, by: Column | None) -> Named | None:
    """The groups that each get a correlation of their own."""
    if not by:
        return named_values(draft) if draft.find(r"separately|each|respectively|compar\w+|versus|vs") else None
    values = [top.value for top in by.top_values if top.value is not None]
    if not values or len(values) < by.distinct:
        raise Uncovered("correlations for this many groups")
    return Named(by.name, values)


def _pairs(draft: Draft, columns: list[Column]) -> list[tuple[Column, Column]]:
    """Every pair or, where those are too many, each column with the one that a field names."""
    pairs = list(combinations(columns, 2))
    hubs = [each for each in columns if draft.wants(squash(each.name)) or names(draft.field_words, each.name)]
    if hubs and len(pairs) > MAX_CALLS and not draft.find("matrix|pairs?|pairwise|each other"):
        return [(hubs[0], other) for other in columns if other != hubs[0]]
    return pairs


def _relate_kinds(draft: Draft, columns: list[Column], choices: Choices) -> None:
    if len(columns) != 2:
        raise Uncovered("a relationship of more than two columns") if columns[2:] else missing_measure(draft)
    value, other = sorted(columns, key=lambda column: not is_measure(column))
    if draft.find("chi") or not is_measure(value):
        _associate(draft, columns)
    elif is_time(other):
        draft.calls.append(Call.of("trend", "direction", time=other.name, value=value.name))
    else:
        call = _guarded(draft, "compare_groups", "significant", value=value.name, by=other.name)
        draft.calls.append(call.with_options(alpha=choices.alpha))
    draft.take(RELATION)


def _associate(draft: Draft, columns: list[Column]) -> None:
    if not all(map(is_label, columns)):
        raise Uncovered("a chi-square test of a measure")
    call = Call.of("association", "significant", first=columns[0].name, second=columns[1].name)
    draft.calls.append(call.with_options(correction=draft.conventions.get("continuity_correction")))
    draft.take(rf"{RELATION}|{_DIFFERS}|chi(?: squared?| {N})?|independen\w+")


def _guarded(draft: Draft, method: str, answer: str, **columns: str) -> Call:
    """With the checks for reversals and dependent rows, where the columns are the table's own and so are the rows."""
    own = {column.name for column in draft.profile.columns if column.distinct}
    if set(columns.values()) <= own and not draft.find(F):
        return make_call(method, columns, draft.profile).but(answer=answer)
    return Call.of(method, answer, **columns)
