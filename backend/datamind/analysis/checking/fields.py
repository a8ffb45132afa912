"""Find the fact that each requested field stands for. A field that could be two facts is left unanswered."""

import re
from collections.abc import Mapping, Sequence

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import squash, words_of
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.request import Request
from datamind.methods.outcome import Fact

# What a field may be called, and the facts that it may then be. Earlier lines win.
_MEANINGS = {
    r"p ?val(?:ue)?s?|p": "p_value",
    r"r ?2|r ?squared?": "r_squared",
    r"rmse|root mean squared?": "rmse",
    r"mse|mean squared?": "mse",
    r"mae|mean absolute": "mae",
    r"accuracy|acc": "accuracy",
    r"intercept": "intercept",
    r"chi ?2|chi squared?|(?:test|[tfuwh]|ks|shapiro) ?(?:stat|statistic|value)": "statistic",
    r"statistic|stat|(?:shapiro|wilk) w|w$": "statistic",
    r"lower (?:bound|limit|fence)": "lower_bound",
    r"upper (?:bound|limit|fence)": "upper_bound",
    r"outlier.*\b(?:low|min|lowest)|(?:low|min|lowest)\b.*outliers?": "lowest_outlier",
    r"outlier.*\b(?:high|max|highest)|(?:high|max|highest)\b.*outliers?": "highest_outlier",
    r"outliers? (?:values|list)|list of outliers": "outlier_values",
    r"std|stdev|stddev|sd|deviation": "std",
    r"variance|var": "variance",
    r"skew(?:ness)?": "skewness",
    r"kurt(?:osis)?": "kurtosis",
    r"iqr|interquartile": "iqr",
    r"q ?1|(?:first|lower) quartile": "q1",
    r"q ?3|(?:third|upper) quartile": "q3",
    r"median": "median",
    r"mean|avg|average": "mean",
    r"mode": "mode most_common",
    r"corr\w*|r|pearson|spearman|rho|tau": "r",
    r"coef\w*|slope|beta": "coefficient r slope",
    r"(?:has|have|any|is|contains?)\b.*\b(?:nan|missing|null)": "has_missing",
    r"(?:has|have|any|is|are|contains?)\b.*\boutliers?|outliers? (?:presence|present|exist)": "has_outliers",
    r"normal\w*": "is_normal",
    r"significan\w+": "significant",
    r"percent\w*|pct|share|rate": "share_percent change_percent",
    r"proportion|fraction": "proportion",
    r"range": "range",
    r"max|maximum|highest": "max",
    r"min|minimum|lowest": "min",
    r"rows?\b.*\b(?:after|left|kept|remaining)|remaining rows": "rows_left distinct_rows complete_rows",
    r"duplicate\w*|outliers?": "count",
    r"unique|distinct": "distinct",
    r"count|num|number|n|how many|removed|dropped": "count distinct rows",
    r"total|sum": "sum count",
}
_JUDGEMENT = r"\b(?:is|has|type|status|result|verdict|strength|significan\w+|label|class|category|direction)\b"
_QUALIFIERS = {
    "before": "before pre original initial old raw with",
    "after": "after post new cleaned clean updated without no final",
    "missing": "null nan na",
    "not": "non",
    "1": "first one st",
    "2": "second two nd",
    "3": "third three rd",
    "true": "yes 1",
    "false": "no not non 0",
}
_SAME = {word: name for name, words in _QUALIFIERS.items() for word in words.split() if name not in ("true", "false")}


def answer_fields(
    fields: Sequence[str], facts: Mapping[str, Fact], plan: Plan | None, request: Request
) -> dict[str, Fact]:
    """The fields that the facts answer. A script without a plan must print each under its own name."""
    by_name = {squash(name): name for name in reversed(list(facts))}
    chosen = {field: by_name[squash(field)] for field in fields if squash(field) in by_name}
    if plan is None:
        if len(fields) == 1 and len(facts) == 1:
            chosen = {fields[0]: next(iter(facts))}
        return {field: facts[name] for field, name in chosen.items()}

    labels = {label.name for call in plan.calls for label in call.labels}
    main = next((call.answer for call in reversed(plan.calls) if call.answer in facts), None)
    for field in fields:
        fitting = {
            name: fact for name, fact in facts.items() if name not in labels and _fits(fact, request.about(field))
        }
        if field not in labels and (name := _fact_for(field, fitting, plan, main, len(fields) - len(labels))):
            chosen[field] = name
    chosen = {field: name for field, name in chosen.items() if name in facts}
    # Two fields ask for two things.
    names = list(chosen.values())
    return {field: facts[chosen[field]] for field in fields if field in chosen and names.count(chosen[field]) == 1}


def names_a_figure(field: str) -> bool:
    words = " ".join(words_of(field))
    figures = (pattern for pattern, bases in _MEANINGS.items() if not re.match("is_|has_|signif", bases))
    return any(re.search(rf"\b(?:{pattern})\b", words) for pattern in figures) and not re.search(_JUDGEMENT, words)


def _fits(fact: Fact, description: str) -> bool:
    words = set(words_of(description))
    is_text = not words.isdisjoint({"string", "strings", "name"})
    is_number = not words.isdisjoint({"float", "integer", "floating", "decimal"})
    return (
        is_text == is_number
        or (is_number != isinstance(fact, str | bool))
        or (isinstance(fact, bool | int) and is_text)
    )


def _fact_for(field: str, facts: Mapping[str, Fact], plan: Plan, main: str | None, unlabelled: int) -> str | None:
    methods = {call.method for call in plan.calls}
    if main in facts and unlabelled == 1 and methods <= {"aggregate", "lookup", "difference"}:
        return main
    words = re.sub(r"\b(not|non)(?=null|nan|missing)", r"\1 ", " ".join(words_of(field)))
    # The "median" of `mean_median_income` belongs to the column.
    bare = " ".join(each.degree or word if (each := lexicon.adjective(word)) else word for word in words.split())
    for column in sorted(plan.columns, key=len, reverse=True):
        if len(parts := words_of(column)) > 1:
            bare = re.sub(rf"\b{' ?'.join(map(re.escape, parts))}\b", "", bare)
    if main in ("group", "top_groups", "strongest") and len(plan.calls) == 1:
        by = {lexicon.singular(word) for word in words_of(str(plan.calls[0].columns.get("by", "column feature")))}
        named = {lexicon.singular(word) for word in words.split()}
        is_figure = not named.isdisjoint({"n", "num", "number", "count", "mean", "average", "total", "value"})
        figure = f"r[{facts.get(main)}]" if main == "strongest" else "value"
        figure = (
            next((name for name in facts if name.startswith("r[")), "")
            if main == "strongest" and main not in facts
            else figure
        )
        return (
            main
            if main in facts and ((named & {*by, "name", "group"} and not is_figure) or figure not in facts)
            else figure
        )
    if methods == {"lookup"}:
        cells = [name for name in facts if name.startswith("value[")]
        is_last = names_a_figure(field) or not {"amount", "value"}.isdisjoint(words.split())
        return _best_qualified(cells, words, "value") or (cells[-1] if cells and is_last else main)
    for pattern, bases in _MEANINGS.items():
        if re.search(rf"\b(?:{pattern})\b", bare):
            for base in bases.split():
                if names := [name for name in facts if name.partition("[")[0] == base]:
                    return _best_qualified(names, words, pattern)
    if percentile := re.search(r"\bp 0?(\d+)|(\d+) (?:th )?percentile|percentile (\d+)", words):
        base = f"p{next(group for group in percentile.groups() if group)}"
        return _best_qualified([name for name in facts if name.partition("[")[0] == base], words, r"p|\d+")
    asked = {name for call in plan.calls if call.method == "describe" for name in _statistics(call)}
    if len(asked) == 1 == len(methods):
        return _best_qualified([name for name in facts if name.partition("[")[0] in asked], words, "$^")
    # Any other fact whose whole name the field says, such as `recall`.
    said = [name for name in facts if set(words_of(name)) <= set(words.split())]
    if said:
        return max(said, key=len)
    return main if main in facts and unlabelled == 1 else None


def _statistics(call: Call) -> list[str]:
    given = call.options["statistics"]
    return [str(name) for name in given] if isinstance(given, list) else []


def _best_qualified(names: list[str], words: str, pattern: str) -> str | None:
    """Of `mean[Adelie]` and `mean[Gentoo]`, the one whose qualifier the field mentions."""
    if len(names) < 2:
        return names[0] if names else None
    own = [
        _SAME.get(word, lexicon.singular(word)) for word in re.sub(rf"\b(?:{pattern})\b", "", words, count=1).split()
    ]
    raw = set(words.split())

    def likeness(name: str) -> tuple[float, float]:
        qualifier = name.partition("[")[2]
        parts = [lexicon.singular(word) for word in words_of(qualifier)]
        hits = sum(part in own or part in raw or _is_abbreviated(part, own, raw) for part in parts)
        hits -= "not" in parts and "not" not in own
        whole = bool(qualifier) and len(squash(qualifier)) > 1 and squash(qualifier) in squash(words)
        return max(hits, len(parts) * whole), hits - len(parts) + (0.5 if "after" in parts else 0) * 3 * (hits == 0)

    ranked = sorted(names, key=likeness, reverse=True)
    best = likeness(ranked[0])
    is_clear = best != likeness(ranked[1]) and (best[0] > 0 or "[" not in ranked[0] or "after" in ranked[0])
    return ranked[0] if is_clear else None


def _is_abbreviated(part: str, own: Sequence[str], raw: set[str]) -> bool:
    if part in ("true", "false"):
        return not raw.isdisjoint(_QUALIFIERS[part].split()) or (
            part == "true" and raw.isdisjoint(("no", "not", "non"))
        )
    # The X of `correlation_xy`, or the "exp" of `mean_exp`.
    in_initials = len(part) == 1 and part.isalpha() and any(len(word) == 2 and part in word for word in own)
    return in_initials or any(
        len(word) > 2 and (part.startswith(word) or word.startswith(part) > (len(part) < 3)) for word in own
    )
