"""Calls about the shape and the soundness of columns: normality, outliers, gaps and repeats."""

from datamind.analysis.planning.drafting.draft import C, Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.measures import require_measures
from datamind.analysis.planning.drafting.preparation import MISSING, REMOVE
from datamind.analysis.planning.drafting.remarks import OUTLIERS, Choices
from datamind.analysis.planning.plan import Call
from datamind.analysis.planning.steps import DropDuplicates, Impute, RemoveOutliers

NORMALITY = (
    r"normal(?:ly)? distribut\w+|normality|normaltest|gaussian|bell (?:shaped|curve)|shapiro|(?:is|are|be|look) normal"
)
_NORMALITY_TESTS = {
    "shapiro": "shapiro",
    "dagostino": r"normaltest|agostino|normal test",
    "ks": r"kolmogorov|kstest|k s|ks",
    "anderson": "anderson",
    "jarque_bera": "jarque",
}


def take_normality(draft: Draft, choices: Choices) -> None:
    if not draft.find(NORMALITY) or (
        draft.find(r"t tests?|anova|correlat\w+") and not draft.said(r"normality|shapiro")
    ):
        return
    tests = [name for name, pattern in _NORMALITY_TESTS.items() if draft.said(pattern)]
    if len(tests) > 1:
        raise Uncovered("more than one test of normality")
    columns = require_measures(draft, NORMALITY)
    for column in columns:
        tag = column.name if len(columns) > 1 else ""
        call = Call(method="normality", columns={"column": draft.as_number(column)}, answer="is_normal", tag=tag)
        draft.calls.append(call.with_options(test=tests[0] if tests else "shapiro", alpha=choices.alpha or 0.05))
    draft.take(rf"{NORMALITY}|{'|'.join(_NORMALITY_TESTS.values())}|wilk|smirnov|darling|bera|distribut\w+")


def take_outliers(draft: Draft, choices: Choices) -> None:
    if not draft.find(OUTLIERS):
        return
    treats = draft.find(r"(?:replac\w+|cap(?:s|ped|ping)?|clip\w*|winsori\w+|imput\w+|substitut\w+)")
    replacing = {match[1] for match in draft.take(r"(?:with|by) (?:[a-z]+ )?(mean|median)")} if treats else set()
    if treats and (len(replacing) != 1 or draft.find("non outlier|remaining|rest")):
        raise Uncovered("this treatment of outliers")
    columns = require_measures(draft, OUTLIERS)
    names = [draft.as_number(column) for column in columns]
    removes = treats or draft.find(
        rf"(?:{REMOVE}|without|removal)\b.*\b(?:{OUTLIERS})|(?:{OUTLIERS})\b.*\b(?:{REMOVE}|removal)"
    )
    if removes and len(names) > 1:
        raise Uncovered("removing the outliers of several columns")
    if removes:
        step = {"column": names[0], "rule": choices.outlier_rule, "threshold": choices.outlier_threshold}
        draft.steps.append(RemoveOutliers.model_validate(step | {"replacement": next(iter(replacing), None)}))
    counts = draft.take(
        rf"(?:how many|(?:total )?(?:number|count) of|count) (?:[a-z]+ )?(?:{OUTLIERS})|(?<=, )how many"
    )
    if counts or not removes or draft.wants(r"outliers?") or not draft.is_brief:
        answer = "count" if counts or not draft.find(r"\A(?:is|are|does|do)") else "has_outliers"
        call = Call(method="outliers", columns={"columns": names}, answer=answer, early=bool(removes))
        draft.calls.append(call.with_options(rule=choices.outlier_rule, threshold=choices.outlier_threshold))
    draft.take(rf"(?:{OUTLIERS})|{REMOVE}|without|removal|z scores?|zscores?|iqr|(?:inter ?)?quartiles?(?: range)?")
    if not removes:
        draft.take("range|lowest|highest|how many|number of|count")


def take_gaps_and_repeats(draft: Draft) -> None:
    counting = r"(?:how many|(?:total |highest )?(?:number|count|percent\w*|share) of|count|any|most|highest)"
    dropped = any(isinstance(step, DropDuplicates) for step in draft.steps)
    if draft.take(rf"(?:{counting} )?(?:rows are )?(?:duplicat\w+|repeated (?:rows|records))") or (
        dropped and draft.wants(r"duplicat\w+")
    ):
        draft.calls.append(Call(method="duplicates", answer="count", early=dropped))

    filled = [step.column for step in draft.steps if isinstance(step, Impute)]
    asks = rf"(?:{counting}|which)\b.*\b(?:{MISSING})|(?:{MISSING}) (?:values? )?(?:count|in each|per column)"
    is_wanted = draft.wants(MISSING) and not draft.conditions
    if not (draft.find(asks) or is_wanted or (draft.is_brief and draft.find(MISSING))):
        return
    which = draft.find(r"(?:which|what) (?:column|field|variable)s?")
    columns = [] if which else [column.name for column in draft.subjects(asks, lambda column: True)]
    columns = filled or columns
    answer = "count" if draft.find("how many|number|count") else "has_missing"
    if which:
        answer = "most_missing_column" if draft.find("most|highest") else "columns_with_missing"
    if draft.find(r"percent\w*|share") and len(columns) == 1:
        answer = f"missing_percent[{columns[0]}]"
    elif answer == "count" and draft.find("rows|records"):
        answer = "rows_affected"
    if filled and draft.wants("before|pre|original"):
        draft.calls.append(Call(method="missing_values", columns={"columns": columns}, early=True, tag="before"))
    draft.calls.append(Call(method="missing_values", columns={"columns": columns} if columns else {}, answer=answer))
    draft.take(rf"{counting}|(?:{MISSING})(?: values?)?|(?:each|per) column")
    if which:
        draft.take(C)
