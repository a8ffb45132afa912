"""Calls that relate columns: correlations, comparisons of groups, trends, drivers and regressions."""

import re
from itertools import combinations

from datamind.analysis.linking.columns import names
from datamind.analysis.linking.tokens import squash
from datamind.analysis.planning.catalog import is_group, is_measure, is_outcome, is_time, make_call
from datamind.analysis.planning.drafting.conditions import yes_of
from datamind.analysis.planning.drafting.draft import C, Draft, F, either, is_amount, is_label, is_number
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import Named, named_values, take_grouping
from datamind.analysis.planning.drafting.measures import ANY_STATISTIC, missing_measure
from datamind.analysis.planning.drafting.periods import date_column
from datamind.analysis.planning.drafting.remarks import Choices
from datamind.analysis.planning.expressions import equals
from datamind.analysis.planning.plan import Call
from datamind.datasets.profile import Column

MAX_CALLS = 12
MAX_FEATURES = 40

CORRELATION = r"correlat\w+|(?<!fisher )pearsonr?(?! (?:coefficient of )?(?:skew|kurt|chi))|spearman\w*|kendall\w*"
RELATION = either(
    r"relationships?|relations?|relate[sd]?|associat\w+|linked|link between|depend(?:s|ent)? on|affects?|influences?",
    r"(?:effect|impact) (?:of|on)",
    r"(?:go(?:es)?|moves?|rises?|var(?:y|ies)|increases?|falls?) (?:up |down )?(?:with|together)",  # goes up with
)
_COMPARISON = r"significant(?:ly)? differen\w+|differ(?:s)?|differen\w+ significant\w*|var(?:y|ies)|compare[sd]?"
_TESTS = {
    "welch": r"welch|unequal variances?",
    "mann_whitney": r"mann whitney|mannwhitneyu|rank sum",
    "kruskal": r"kruskal(?: wallis)?",
    "anova": r"anova|analysis of variance|f oneway",
    "ks": r"kolmogorov(?: smirnov)?|ks test",
    "student": r"t tests?|ttest(?: ind)?",
}
_TREND = r"trend\w*|over (?:time|years|months)|through time"
_SEASON = r"seasonal\w*|by season"
_DRIVERS = either(
    r"what (?:drives|predicts|explains|affects|influences)|drivers? of",
    r"(?:which|what) (?:[a-z]+ )?(?:column|feature|variable|factor)s?",  # which numeric columns
)


def take_regression(draft: Draft, choices: Choices) -> None:
    asks = r"(?:linear|logistic) regression|regression (?:model|analysis)|regress|(?:straight|best fit|trend) line"
    asks += r"|least squares|ols|predict(?:ing|s)?(?=.* (?:from|using|based on))"
    if not draft.find(asks):
        return
    targets = [
        column
        for pattern in (
            rf"({C})(?: \))? (?:is|as)(?: [a-z]+)? (?:dependent|target|response|outcome)",
            r"\b(?:predict(?:s|ing)?|target|dependent|regress|regression of|line of)"
            rf"(?: (?!based|using|from|and|independent)[a-z(:=]+){{0,6}} ((?:{C} ?){{1,2}})",
        )
        for match in re.finditer(pattern, draft.text)
        for column in draft.columns_in(match[1])
    ]
    targets = [each for each in targets if each.name in draft.links.columns] or targets
    if len({column.name for column in targets}) != 1:
        raise Uncovered("a model without one clear target")
    if draft.find(rf"(?:each|every|separate)(?: [a-z]+)? {C}") and draft.find(r"separate\w*|within"):
        raise Uncovered("a model for each group")
    target = targets[0]
    features = [column.name for column in draft.columns_in(draft.text, at_least=2) if column.name != target.name]
    if not features or (draft.find(r"all (?:of )?(?:other|remaining|features|columns)")):
        raise Uncovered("a model without named features")
    is_class = yes_of(target) is not None or not is_number(target)
    model = "logistic" if draft.said("logistic") or (is_class and not draft.said("linear regression")) else "linear"
    if model == "linear" and draft.said("accuracy") and is_class:
        raise Uncovered("the accuracy of a linear model")
    holds_out = bool(choices.test_size) or draft.said(r"split\w*|(?<!no )test(?:ing)? set|held out") or draft.is_brief
    scores = {"rmse": r"rmse|root mean", "mse": r"mse|mean squared?", "mae": "mae|mean absolute"}
    default = "accuracy" if model == "logistic" else "r_squared"
    answer = next((name for name, pattern in scores.items() if draft.said(pattern)), default)
    if (
        (draft.said("slope|coefficient") or draft.wants("slope"))
        and len(features) == 1
        and answer == default
        and not draft.said("r squared")
    ):
        answer, holds_out = f"coefficient[{features[0]}]", bool(choices.test_size)
    call = Call(method="regression", columns={"target": target.name, "features": features}, answer=answer)
    call = call.model_copy(update={"options": {"test_size": (choices.test_size or 0.2) if holds_out else None}})
    draft.calls.append(call.with_options(model=model, seed=choices.seed))
    draft.take(
        rf"{asks}|{RELATION}|(?:root )?mean (?:squared?|absolute) errors?|r squared|(?:one hot )?encod\w+|slope|{C}"
    )


def take_relationships(draft: Draft, choices: Choices) -> None:
    compares = any(draft.find(pattern) for name, pattern in _TESTS.items() if name != "ks")
    if not draft.calls or draft.find(CORRELATION) or compares:
        _take_drivers(draft) or _take_time(draft) or _take_comparison(draft, choices) or _take_correlation(
            draft, choices
        )


def _take_drivers(draft: Draft) -> bool:
    if not (
        draft.find(rf"{_DRIVERS}|which.*(?:most|strong\w+)")
        and draft.find(rf"{CORRELATION}|{RELATION}|driv\w+|predict\w*|explain\w*|matter\w*")
    ):
        return False
    named = draft.columns_in(draft.text, is_outcome)
    beside = draft.find(rf"(?:with|to|of|drives|predicts|explains|affects|influences) ({C})")
    targets = draft.columns_in(beside[1], is_outcome) if beside and len(named) > 1 else named
    if len(targets) != 1 or len(named) == 2 or draft.find("negative(?:ly)?|positive(?:ly)?|least|weakest|lowest"):
        raise Uncovered("this search for related columns")
    usable = is_measure if draft.find(CORRELATION) else lambda column: is_outcome(column) or is_group(column)
    features = [
        each.name
        for each in (named if named[1:] else draft.profile.columns)
        if usable(each) and each.name != targets[0].name
    ]
    columns: dict[str, str | list[str]] = {"target": targets[0].name, "features": features[:MAX_FEATURES]}
    draft.calls.append(Call(method="drivers", columns=columns, answer="strongest"))
    draft.take(rf"{_DRIVERS}|{CORRELATION}|{RELATION}|most|highest|strong\w*")
    return True


def _take_time(draft: Draft) -> bool:
    if not draft.find(rf"{_TREND}|{_SEASON}") or draft.find(CORRELATION):
        return False
    times = [*draft.columns_in(draft.text, is_time), *(each for each in draft.profile.columns if is_time(each))]
    columns: dict[str, str | list[str]] = {"time": (times[0] if times else date_column(draft, "over time")).name}
    if len(values := draft.columns_in(draft.text, is_amount)) > 1:
        raise Uncovered("trends of several columns")
    columns |= {"value": values[0].name} if values else {}
    if draft.take(_SEASON):
        draft.calls.append(Call(method="seasonality", columns=columns))
    else:
        by = take_grouping(draft)
        columns |= {"by": by.name} if by and is_group(by) else {}
        draft.calls.append(Call(method="trend", columns=columns, answer="direction"))
    moves = r"chang\w+|increas\w+|decreas\w+|ris(?:e|en|ing)|fall\w*|grow\w*|declin\w+|var(?:y|ies|ied)"
    draft.take(rf"{_TREND}|{moves}|number of|average|mean|pattern")
    return True


def _take_comparison(draft: Draft, choices: Choices) -> bool:
    test = next((name for name, pattern in _TESTS.items() if draft.said(pattern)), None)
    if not (test or draft.find(_COMPARISON)) or (draft.find(CORRELATION) and not test):
        return False
    if (
        not test
        and not draft.said(r"significant\w*")
        and (draft.wants(r"(?!answer)\w+") or draft.find("how m(?:uch|any)"))
    ):
        return False
    named = named_values(draft)
    labels = draft.columns_in(draft.text, lambda column: is_label(column) and column.role != "identifier")
    by = named.column if named else getattr(take_grouping(draft) or next(iter(labels[::-1]), None), "name", None)
    if by is None:
        raise Uncovered("a comparison without groups")
    values = [each for each in draft.columns_in(draft.text, is_number, at_least=2) if each.name != by]
    values = [each for each in values if each.name in draft.links.columns] or values
    values = values or [each for each in labels if each.name != by and yes_of(each) is not None]
    if not values and len(labels) == 2 and not test:
        return _associate(draft, labels)
    if len(values) != 1:
        raise Uncovered("a comparison of several columns") if values else missing_measure(draft)
    call = _guarded(draft, "compare_groups", {"value": draft.as_number(values[0]), "by": by})
    draft.calls.append(
        call.with_options(test=test, alpha=choices.alpha, independent=bool(test or choices.alpha) or None).model_copy(
            update={"answer": "significant"}
        )
    )
    draft.take(
        rf"{_COMPARISON}|{RELATION}|{'|'.join(_TESTS.values())}|differen\w+|distribut\w+|mean|average|median|more|less"
    )
    return True


def _take_correlation(draft: Draft, choices: Choices) -> bool:
    # "Do heavier cars use more fuel?" compares twice, and names no operation.
    both_ways = draft.find(rf"\A(?:do|does|are|is)\b.*\b(?:more|less) {C}.*\b(?:more|less) {C}")
    asks = rf"{CORRELATION}|{RELATION}|chi squared?|chi N\d+"
    if not (draft.find(asks) or both_ways):
        return False
    if not (draft.is_brief or draft.find(rf"{CORRELATION}|chi")) and draft.find(ANY_STATISTIC):
        return False
    by = take_grouping(draft) if draft.find("each|every|separately|per") else None
    named = draft.subjects(asks, lambda column: column.role not in ("identifier", "text"), at_least=2)
    numbers = draft.subjects(asks, is_number, at_least=2)
    if draft.find(r"chi") or (not draft.find(CORRELATION) and len(named) == 2 and not all(map(is_measure, named))):
        return _relate_kinds(draft, named, choices)
    if len(numbers) < 2:
        raise Uncovered("a correlation with a column of labels") if len(named) > 1 else missing_measure(draft)

    method = next((name for name in ("spearman", "kendall") if draft.said(rf"{name}\w*")), "pearson")
    if method != "pearson" and draft.said(r"pearsonr?"):
        raise Uncovered("two kinds of correlation")
    pairs = _pairs(draft, numbers)
    split = named_values(draft) if not by and draft.find(r"separately|each|respectively|compar\w+|versus|vs") else None
    if by:
        split = Named(by.name, [top.value for top in by.top_values if top.value is not None])
    if split and (len(split.values) < (by.distinct if by else 0) or not split.values or len(pairs) > 1):
        raise Uncovered("correlations for this many groups")
    if len(pairs) > MAX_CALLS:
        raise Uncovered("this many correlations")
    for first, second in pairs:
        columns = {"x": draft.as_number(first), "y": draft.as_number(second)}
        call = _guarded(draft, "correlation", columns).with_options(alpha=choices.alpha)
        # Whoever sets a level has chosen the textbook test. The caveat on dependent rows stays.
        call = call.with_options(independent=bool(choices.alpha) or None)
        call = call.with_options(method=None if method == "pearson" else method)
        call = call.model_copy(update={"answer": "r", "tag": f"{first.name}, {second.name}" if len(pairs) > 1 else ""})
        subsets = [{"rows": [equals(split.column, each)], "tag": str(each)} for each in split.values] if split else [{}]
        draft.calls += [call.model_copy(update=subset) for subset in subsets]
    draft.take(rf"{asks}|number of|(?:more|less)(?= {C})")
    return True


def _pairs(draft: Draft, columns: list[Column]) -> list[tuple[Column, Column]]:
    pairs = list(combinations(columns, 2))
    if len(pairs) > MAX_CALLS and not draft.find("matrix|pairs?|pairwise|each other"):
        hub = next(
            (each for each in columns if draft.wants(squash(each.name)) or names(draft.field_words, each.name)), None
        )
        return [(hub, other) for other in columns if other != hub] if hub else pairs
    return pairs


def _relate_kinds(draft: Draft, columns: list[Column], choices: Choices) -> bool:
    if len(columns) != 2:
        raise Uncovered("a relationship of more than two columns") if columns[2:] else missing_measure(draft)
    if draft.find("chi") or not any(map(is_measure, columns)):
        return _associate(draft, columns)
    value, other = sorted(columns, key=lambda column: not is_measure(column))
    if is_time(other):
        draft.calls.append(Call(method="trend", columns={"time": other.name, "value": value.name}, answer="direction"))
    else:
        call = _guarded(draft, "compare_groups", {"value": value.name, "by": other.name})
        draft.calls.append(call.with_options(alpha=choices.alpha).model_copy(update={"answer": "significant"}))
    draft.take(RELATION)
    return True


def _associate(draft: Draft, columns: list[Column]) -> bool:
    names = {"first": columns[0].name, "second": columns[1].name}
    draft.calls.append(Call(method="association", columns=dict(names), answer="significant"))
    draft.take(rf"{RELATION}|{_COMPARISON}|chi(?: squared?| N\d+)?|independen\w+")
    return True


def _guarded(draft: Draft, method: str, columns: dict[str, str]) -> Call:
    """With the checks for reversals and dependent rows, where the columns are the table's own and so are the rows."""
    own = {column.name for column in draft.profile.columns if column.distinct}
    if set(columns.values()) <= own and not draft.find(F):
        return make_call(method, columns, draft.profile)
    return Call(method=method, columns=dict(columns))
