"""Find the fact that each requested field stands for. A field that could be two facts is left unanswered."""

import re
from collections.abc import Mapping, Sequence

from datamind.analysis.linking import lexicon
from datamind.analysis.linking.tokens import squash, without_names, words_of
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.request import Request
from datamind.methods.outcome import Fact

_COUNT = r"count|num|number|n|how many|removed|dropped|filled|replaced"
# What a field may be called, and the facts that it may then be. Earlier lines win.
_MEANINGS = {
    r"p ?val(?:ue)?s?|p": "p_value",
    r"r ?2|r ?squared?": "r_squared",
    r"rmse|root mean squared?": "rmse",
    r"mse|mean squared?": "mse",
    r"mae|mean absolute": "mae",
    r"accuracy|acc": "accuracy",
    r"auc|auroc": "auc",
    r"f ?1": "f1",
    r"intercept": "intercept",
    r"dof|df|degrees of freedom": "degrees_of_freedom",
    r"chi ?2|chi squared?|(?:test|[tfuwh]|ks|shapiro) ?(?:stat|statistic|value)": "statistic",
    r"statistic|stat|(?:shapiro|wilk) w|w$|^w(?= before| after)": "statistic",
    r"lower (?:bound|limit|fence)": "lower_bound",
    r"upper (?:bound|limit|fence)": "upper_bound",
    r"(?:n|num|count)\b.*\b(?:high|above|upper)|(?:high|above|upper)\b.*\bcount": "above",
    r"(?:n|num|count)\b.*\b(?:low|below|lower)|(?:low|below|lower)\b.*\bcount": "below",
    r"outlier.*\b(?:low|min|lowest)|(?:low|min|lowest)\b.*outliers?": "lowest_outlier",
    r"outlier.*\b(?:high|max|highest)|(?:high|max|highest)\b.*outliers?": "highest_outlier",
    r"outliers? (?:values|list)|list of outliers": "outlier_values",
    r"^outliers? (?:mean|avg|average)$|^(?:mean|avg|average) (?:of )?outliers?$": "mean_of_outliers",
    r"cv|coef\w* (?:of )?var\w*": "cv cv_percent",
    r"sem|se|(?:standard|std) err\w*": "sem",
    r"std|stdev|stddev|sd|deviation": "std",
    r"variance|var": "variance",
    r"skew(?:ness)?": "skewness",
    r"kurt(?:osis)?": "kurtosis",
    r"iqr|interquartile": "iqr",
    r"q ?1|(?:first|lower) quartile": "q1",
    r"q ?3|(?:third|upper) quartile": "q3",
    r"mean diff\w*|diff\w* (?:in |of )?means?": "mean_difference",
    r"median": "median",
    r"mean|avg|average": "mean",
    r"mode": "mode most_common",
    r"corr\w*|r|pearson|spearman|rho|tau": "r",
    r"coef\w*|slope|beta": "coefficient r slope",
    r"(?:has|have|any|is|contains?)\b.*\b(?:nan|missing|null)": "has_missing",
    r"(?:has|have|any|is|are|contains?)\b.*\boutliers?|outliers? (?:presence|present|exist)": "has_outliers",
    r"normal\w*": "is_normal",
    r"significan\w+": "significant",
    r"percent\w*|pct|share|rate": "share_percent change_percent missing_percent",
    r"proportion|fraction": "proportion",
    r"range": "range",
    r"max|maximum|highest": "max",
    r"min|minimum|lowest": "min",
    r"rows?\b.*\b(?:after|left|kept|remaining)|remaining rows": "rows_left distinct_rows complete_rows",
    r"duplicate\w*|outliers?": "count",
    r"unique|distinct": "distinct",
    _COUNT: "count distinct rows",
    r"total|sum": "sum count",
}
_CENTRES = {"mean", "median", "sum"}
_JUDGEMENT = r"\b(?:is|has|type|status|result|verdict|strength|significan\w+|label|class|category|direction)\b"
_QUALIFIERS = {
    "before": "before pre original initial old raw with",
    "after": "after post new cleaned clean updated without no final",
    "missing": "null nan na",
    "not": "non retained stayed",
    "1": "first one st",
    "2": "second two nd",
    "3": "third three rd",
}
_SAME = {word: name for name, words in _QUALIFIERS.items() for word in words.split()}
_NO = ("no", "not", "non")


def answer_fields(
    fields: Sequence[str], facts: Mapping[str, Fact], plan: Plan | None, request: Request
) -> dict[str, Fact]:
    """The fields that the facts answer. A script without a plan must print each under its own name."""
    by_name = {squash(name): name for name in reversed(list(facts))}
    chosen = {field: by_name[squash(field)] for field in fields if squash(field) in by_name}
    if plan is None:
        if len(fields) == 1 and len(facts) == 1 and _may_be_the_same(fields[0], *facts):
            chosen = {fields[0]: next(iter(facts))}
        return {field: facts[name] for field, name in chosen.items()}

    labels = {label.name for call in plan.calls for label in call.labels}
    main = next((call.answer for call in reversed(plan.calls) if call.answer in facts), None)
    for field in fields:
        fitting = {
            name: fact for name, fact in facts.items() if name not in labels and _fits(fact, request.about(field))
        }
        name = None if field in labels else _fact_for(field, fitting, plan, main, len(fields) - len(labels) == 1)
        if name and name in facts and _can_be(field, name, facts[name], plan):
            chosen[field] = name
    chosen = {field: name for field, name in chosen.items() if name in facts}
    # Two fields ask for two things.
    names = list(chosen.values())
    return {field: facts[chosen[field]] for field in fields if field in chosen and names.count(chosen[field]) == 1}


def names_a_figure(field: str) -> bool:
    words = " ".join(words_of(field))
    figures = (pattern for pattern, bases in _MEANINGS.items() if not re.match("is_|has_|signif", bases))
    return any(re.search(rf"\b(?:{pattern})\b", words) for pattern in figures) and not re.search(_JUDGEMENT, words)


def _may_be_the_same(field: str, name: str) -> bool:
    """A script's only value answers the only field, unless their names are those of different figures."""
    wanted, given = _figures_named(" ".join(words_of(field))), _figures_named(" ".join(words_of(name)))
    return not (wanted and given and wanted.isdisjoint(given))


def _figures_named(words: str) -> set[str]:
    named = (bases for pattern, bases in _MEANINGS.items() if re.search(rf"\b(?:{pattern})\b", words))
    return {base for bases in named for base in bases.split()}


def _fits(fact: Fact, description: str) -> bool:
    """Whether a fact is of the type that the question gives for a field."""
    words = set(words_of(description))
    is_text = not words.isdisjoint({"string", "strings", "name"})
    is_number = not words.isdisjoint({"float", "integer", "floating", "decimal"})
    if is_text == is_number:
        return True
    # A group may be called 3, or True.
    return not isinstance(fact, float) if is_text else not isinstance(fact, str | bool)


def _can_be(field: str, name: str, fact: Fact, plan: Plan) -> bool:
    """Whatever else points to the fact, a count is whole, a total is no mean, and a date is no figure."""
    words = without_names(field, plan.columns)
    meanings = [pattern for pattern in _MEANINGS if re.search(rf"\b(?:{pattern})\b", words)]
    if re.search(r"\b(?:percent\w*|pct)\b", words) and name.partition("[")[0] in ("cv", "proportion"):
        return False
    # Such a field asks for the opposite of the fact.
    if name.partition("[")[0] == "is_normal" and re.search(r"\b(?:reject\w*|not|non|deviates?|departs?)\b", words):
        return False
    if isinstance(fact, str | bool) and re.fullmatch(r"(?:\w+ )?count", words):
        return False
    if isinstance(fact, bool) and re.fullmatch(r"year|month|day|date", " ".join(words_of(field))):
        return False
    said = _figures_named(words)
    if (base := name.partition("[")[0]) in _CENTRES and said & _CENTRES and base not in said:
        return False
    if not meanings and re.fullmatch(r"(?:\w+ )?(?:date|name|weekday)", words):
        return not isinstance(fact, float)
    return meanings != [_COUNT] or not isinstance(fact, float) or fact.is_integer()


def _fact_for(field: str, facts: Mapping[str, Fact], plan: Plan, main: str | None, is_alone: bool) -> str | None:
    """`main` is the fact that answers the question. It answers a field that `is_alone` and says nothing else."""
    methods = {call.method for call in plan.calls}
    if main in facts and is_alone and methods <= {"aggregate", "lookup", "difference", "ratio"}:
        return main
    words = re.sub(r"\b(not|non)(?=null|nan|missing)", r"\1 ", " ".join(words_of(field)))
    if main in ("group", "top_groups", "strongest") and len(plan.calls) == 1:
        return _of_a_ranking(words, facts, plan.calls[0], main)
    if main == "most_missing_column" and main in facts and not is_alone:
        figure = "missing_percent" if re.search(r"percent|pct|share", words) else "missing"
        return f"{figure}[{facts[main]}]" if names_a_figure(field) else main
    if methods == {"compare_groups"} and (end := re.fullmatch(r"(top|highest|lowest|bottom)(?: (mean))?\b.*", words)):
        side = "highest" if end[1] in ("top", "highest") else "lowest"
        return f"{side}_mean" if end[2] else None if names_a_figure(words.partition(" ")[2]) else f"{side}_group"
    if methods == {"lookup"}:
        cells = _called("value", facts, qualified=True)
        is_last = names_a_figure(field) or not {"amount", "value"}.isdisjoint(words.split())
        return _best_qualified(cells, words, "value") or (cells[-1] if cells and is_last else main)

    bare = without_names(_with_degrees(words), plan.columns)
    for pattern, bases in _MEANINGS.items():
        names = next(filter(None, (_called(base, facts) for base in bases.split())), [])
        if (names or bases == "mean_of_outliers") and re.search(rf"\b(?:{pattern})\b", bare):
            return _best_qualified(names, words, pattern)
    if percentile := re.search(r"\bp 0?(\d+)|(\d+) (?:th )?percentile|percentile (\d+)", words):
        return _best_qualified(_called(f"p{next(filter(None, percentile.groups()))}", facts), words, r"p|\d+")
    asked = {name for call in plan.calls if call.method == "describe" for name in _statistics(call)}
    if len(asked) == 1 == len(methods):
        return _best_qualified(_called(asked.pop(), facts), words, "$^")
    # Any other fact whose whole name the field says, such as `recall`.
    if said := [name for name in facts if set(words_of(name)) <= set(words.split())]:
        return max(said, key=len)
    return main if main in facts and is_alone else None


def _of_a_ranking(words: str, facts: Mapping[str, Fact], call: Call, main: str) -> str | None:
    """A field of a ranking is the name of the winner, or its figure, or the figure of a group that it names."""
    named = {lexicon.singular(word) for word in _with_degrees(words).split()}
    is_ascending = call.options.get("order") == "lowest"
    if not named.isdisjoint({"highest", "most"} if is_ascending else {"lowest", "least", "fewest"}):
        return None  # It asks for the other end.
    statistic = str(call.options.get("statistic", "share_percent"))
    groups = {name: words_of(name.partition("[")[2]) for name in _called(statistic, facts, qualified=True)}
    if own := [name for name, label in groups.items() if f" {' '.join(label)} " in f" {words} "]:
        return max(own, key=len)
    by = {lexicon.singular(word) for word in words_of(str(call.columns.get("by", "column feature variable")))}
    is_figure = not named.isdisjoint({"n", "num", "number", "count", "mean", "average", "total", "value"})
    figure = "value"
    if main == "strongest":
        figure = f"r[{facts[main]}]" if main in facts else next(iter(_called("r", facts, qualified=True)), "")
    is_name = bool(named & {*by, "name", "group"}) and not is_figure
    is_name = is_name or named == {"answer"}
    return main if main in facts and (is_name or figure not in facts) else figure


def _with_degrees(words: str) -> str:
    """With "highest" for "longest"."""
    ends = {word: each.degree for word in words.split() if word.endswith("st") and (each := lexicon.adjective(word))}
    return " ".join(ends.get(word) or word for word in words.split())


def _called(base: str, facts: Mapping[str, Fact], qualified: bool = False) -> list[str]:
    """Such as `mean` and `mean[Adelie]`, which is qualified."""
    return [name for name in facts if name.partition("[")[0] == base and not (qualified and name == base)]


def _statistics(call: Call) -> list[str]:
    given = call.options["statistics"]
    return [str(name) for name in given] if isinstance(given, list) else []


def _best_qualified(names: list[str], words: str, pattern: str) -> str | None:
    """Of `mean[Adelie]` and `mean[Gentoo]`, the one whose qualifier the field mentions."""
    if len(names) < 2:
        return names[0] if names else None
    said = set(words.split())
    rest = re.sub(rf"\b(?:{pattern})\b", "", words, count=1).split()
    meant = [_SAME.get(word, lexicon.singular(word)) for word in rest]

    def fit(name: str) -> tuple[float, float]:
        """How many words of the qualifier the field has, and then how few it lacks."""
        qualifier = name.partition("[")[2]
        parts = [lexicon.singular(word) for word in words_of(qualifier)]
        hits = sum(_is_mentioned(part, meant, said) for part in parts) - ("not" in parts and "not" not in meant)
        is_whole = len(squash(qualifier)) > 1 and squash(qualifier) in squash(words)
        # A field that says neither "before" nor "after" wants the finished table.
        is_default = "after" in parts and hits == 0
        return max(hits, len(parts) * is_whole), hits - len(parts) + 1.5 * is_default

    best, second, *_ = sorted(names, key=fit, reverse=True)
    is_clear = fit(best) != fit(second) and (fit(best)[0] > 0 or "[" not in best or "after" in best)
    return best if is_clear else None


def _is_mentioned(part: str, meant: Sequence[str], said: set[str]) -> bool:
    if part in meant or part in said:
        return True
    if part == "true":
        return not said.isdisjoint(("yes", "1")) or said.isdisjoint(_NO)
    if part == "false":
        return not said.isdisjoint((*_NO, "0"))
    if len(part) == 1 and part.isalpha() and any(len(word) == 2 and part in word for word in meant):
        return True  # The X of `correlation_xy`
    # The "exp" of `mean_exp`
    return any(len(word) > 2 and (part.startswith(word) or (len(part) > 2 and word.startswith(part))) for word in meant)
