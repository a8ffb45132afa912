"""Calls about the shape and the soundness of columns: normality, outliers, gaps and repeats."""

import re
from typing import Literal

from datamind.analysis.planning.drafting.calls.models import asks_for_a_regression
from datamind.analysis.planning.drafting.choices import Choices
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import anything, is_amount, new_column
from datamind.analysis.planning.drafting.measures import require_measures
from datamind.analysis.planning.drafting.patterns import (
    CORRELATION,
    COUNT,
    MISSING,
    OUTLIERS,
    RELATION,
    REMOVE,
    C,
    either,
    tidy,
)
from datamind.analysis.planning.expressions import Percentile
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import Derive, DropDuplicates, Impute, RemoveOutliers
from datamind.datasets.profile import Column

DEFAULT_ALPHA = 0.05

_NORMALITY = either(
    r"normal(?:ly)? distribut\w+|normality|normaltest|gaussian|bell (?:shaped|curve)|shapiro",
    r"(?:is|are|be|look) normal",
)
_NORMALITY_TESTS = {
    "shapiro": "shapiro",
    "dagostino": r"normaltest|agostino(?:(?: and)? pearson)?|normal test",
    "ks": r"kolmogorov|kstest|k s|ks",
    "anderson": "anderson",
    "jarque_bera": "jarque",
}
_COUNTING = r"(?:how many|(?:total |highest )?(?:number|count|percent\w*|share) of|count|any|most|highest)"
_ASKS_FOR_GAPS = either(
    rf"(?:{_COUNTING}|which)\b.*\b(?:{MISSING})",  # how many ages are missing
    rf"(?:{MISSING}) (?:values? )?(?:count|in each|per column)",  # the missing values in each column
)
_REMOVES_THEM = rf"(?:{REMOVE}|without)(?: \S+){{0,3}}? (?:them|these|those|outside|beyond|flagged)"
_ONE_SIDE = r"(?:high|low|upper|less) (?:(?:side|end) )?outliers|only(?: [a-z]+){0,3} (?:[<>] q|above|below|upper)"
_CLAUSE = r" (?:then|;|(?:,|and) (?:and )?(?=[a-z]+ (?!outlier)))"
_FILLED = r"filled|imputed|replaced"
_WHICH_COLUMN = r"(?:which|what|identify|find|name) (?:column|field|variable)s?"


def take_normality(draft: Draft, choices: Choices) -> None:
    # "Assume a normal distribution" only sets the scene for another test.
    is_assumed = draft.find(r"t tests?|anova|correlat\w+") and not draft.said(r"normality|shapiro")
    if not draft.find(_NORMALITY) or is_assumed:
        return
    if sum(map(draft.said, _NORMALITY_TESTS.values())) > 1:
        raise Uncovered("more than one test of normality")
    test = draft.first_said(_NORMALITY_TESTS) or "shapiro"
    columns = require_measures(draft, _NORMALITY)
    for column in columns:
        call = Call.of("normality", "is_normal", column=draft.as_number(column))
        call = call.but(tag=column.name if len(columns) > 1 else "")
        draft.calls.append(call.with_options(test=test, alpha=choices.alpha or DEFAULT_ALPHA))
    draft.take(either(_NORMALITY, *_NORMALITY_TESTS.values(), r"wilk|smirnov|darling|bera|distribut\w+"))


def take_outliers(draft: Draft, choices: Choices) -> None:
    if not draft.find(OUTLIERS):
        return
    if draft.said(_ONE_SIDE) and not draft.said(r"both|either|(?:or|and) (?:high|low|upper|less|above|below|[<>])"):
        raise Uncovered("the outliers on one side only")
    if any(isinstance(each.target, Percentile) for each in draft.conditions):
        raise Uncovered("outliers beyond a percentile")
    replacement = _take_replacement(draft)
    columns = [draft.as_number(column) for column in _with_outliers(draft)]
    removal = either(rf"(?:{REMOVE}|without|removal)\b.*\b(?:{OUTLIERS})", rf"(?:{OUTLIERS})\b.*\b(?:{REMOVE}|removal)")
    removes = bool(replacement or draft.find(removal) or draft.find(_REMOVES_THEM))
    rule, threshold = choices.outlier_rule, choices.outlier_threshold
    population = rule != "zscore" or draft.conventions.get("population_spread", True)
    if removes:
        if len(columns) > 1:
            raise Uncovered("removing the outliers of several columns")
        draft.steps.append(
            RemoveOutliers(
                column=columns[0], rule=rule, threshold=threshold, population=population, replacement=replacement
            )
        )

    counts = draft.take(rf"(?:{COUNT}) (?:[a-z]+ )?(?:{OUTLIERS})|(?<=, )how many")
    if counts or not removes or draft.wants(r"outliers?") or not draft.is_brief:
        answer = "count" if counts or not draft.find(r"\A(?:is|are|does|do)") else "has_outliers"
        call = Call.of("outliers", answer, columns=columns).but(early=removes)
        draft.calls.append(call.with_options(rule=rule, threshold=threshold, population=None if population else False))
    rules = r"z scores?|zscores?|iqr|(?:inter ?)?quartiles?(?: range)?"
    draft.take(rf"{OUTLIERS}|(?:after |once )?(?:{REMOVE})|without|removal|{rules}")
    if not removes:
        draft.take("range|lowest|highest|how many|number of|count")


def _with_outliers(draft: Draft) -> list[Column]:
    """In "remove the outliers of X, then correlate it with Y", only X has its outliers removed."""
    columns = require_measures(draft, OUTLIERS)
    if len(columns) > 1 and (asks_for_a_regression(draft) or draft.find(rf"{CORRELATION}|{RELATION}")):
        task = draft.lines(OUTLIERS)[0]
        clause = next((each for each in re.split(_CLAUSE, task) if re.search(OUTLIERS, each)), "")
        made = [new_column(step.name) for step in draft.steps if isinstance(step, Derive)]
        columns = draft.columns_in(clause, is_amount, at_least=0) or (made if len(made) == 1 else columns)
        if asks_for_a_regression(draft) and "regress" not in clause:  # To be cleaned is not to be a feature.
            draft.text = draft.text.replace(clause, tidy(re.sub(C, "", clause)), 1)
    return columns


def _take_replacement(draft: Draft) -> Literal["mean", "median", "nearest bound"] | None:
    if not draft.find(r"replac\w+|cap(?:s|ped|ping)?|clip\w*|winsori\w+|imput\w+|substitut\w+|set to"):
        return None
    fillers = {match[1] for match in draft.take(r"(?:with|by|set to) (?:[a-z]+ )?(mean|median)")}
    if not fillers and draft.take(r"cap(?:s|ped|ping)?|clip\w*|winsori\w+"):
        return "nearest bound"
    if len(fillers) != 1 or draft.find("non outlier|remaining|rest"):
        raise Uncovered("this treatment of outliers")
    draft.take(r"replac\w+|substitut\w+")
    return "mean" if "mean" in fillers else "median"


def take_repeats(draft: Draft) -> None:
    dropped = any(isinstance(step, DropDuplicates) for step in draft.steps)
    asked = draft.take(rf"(?:{_COUNTING} )?(?:rows are )?(?:duplicat\w+|repeated (?:rows|records))")
    if asked or (dropped and draft.wants(r"duplicat\w+")):
        draft.calls.append(Call(method="duplicates", answer="count", early=dropped))


def take_gaps(draft: Draft) -> None:
    counts_the_filled = draft.wants(rf"(?:n|num|count)(?: \w+)? (?:{_FILLED})|(?:{_FILLED}) count") or draft.said(
        rf"(?:how many|number)(?: of)?(?: missing)?(?: [a-z]+)?(?: were| are| you| got)? (?:{_FILLED})"
    )
    if counts_the_filled and (filled := _filled(draft)):
        draft.take("how many")
        draft.calls.append(Call.of("missing_values", columns=filled).but(early=True))
        return
    is_wanted = draft.wants(MISSING) and not draft.conditions
    if not (draft.find(_ASKS_FOR_GAPS) or is_wanted or (draft.is_brief and draft.find(MISSING))):
        return
    which = draft.find(_WHICH_COLUMN)
    filled = _filled(draft)
    columns = filled or ([] if which else [column.name for column in draft.subjects(_ASKS_FOR_GAPS, anything)])
    if filled and draft.wants("before|pre|original"):
        draft.calls.append(Call.of("missing_values", columns=columns).but(early=True, tag="before"))
    draft.calls.append(Call.of("missing_values", _fact_about_gaps(draft, columns), columns=columns or None))
    draft.take(rf"{_COUNTING}|(?:{MISSING})(?: values?)?|(?:each|per) column")
    if which:
        draft.take(C)


def _filled(draft: Draft) -> list[str]:
    return [step.column for step in draft.steps if isinstance(step, Impute)]


def _fact_about_gaps(draft: Draft, columns: list[str]) -> str:
    if draft.find(r"percent\w*|share"):
        if len(columns) == 1:
            return f"missing_percent[{columns[0]}]"
        if draft.is_brief and not draft.find(rf"{_WHICH_COLUMN}|each|per"):
            raise Uncovered("the share of gaps in several columns together")
    if draft.find(_WHICH_COLUMN):
        return "most_missing_column" if draft.find("most|highest") else "columns_with_missing"
    if not draft.find("how many|number|count"):
        return "has_missing"
    counted = draft.find(r"how many ([a-z]+)")
    counts_rows = draft.find("rows|records") or (counted and draft.is_row_word(counted[1]) and counted[1] != "entries")
    return "rows_affected" if counts_rows else "count"
