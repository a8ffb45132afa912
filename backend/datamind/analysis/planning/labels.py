"""Where a question gives its own words for a result, such as "strong" or "weak", turn its rules into a label."""

import re
from collections.abc import Sequence

from datamind.analysis.checking.fields import names_a_figure
from datamind.analysis.linking.comparisons import with_signs
from datamind.analysis.linking.tokens import QUOTED, sentences, squash, words_of
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.expressions import Value
from datamind.analysis.planning.plan import Call, Label, Plan, Threshold
from datamind.analysis.planning.request import Request

_VERDICTS = {
    "normality": "is_normal",
    "correlation": "significant",
    "compare_groups": "significant",
    "association": "significant",
    "outliers": "has_outliers",
    "missing_values": "has_missing",
}
_NEGATIVE = re.compile(
    r"\b(?:no|not|non\w*|false|insignificant|un(?:correlated|related|supported|linked)|abnormal|neither|fail\w*)\b"
)
_NUMBER = r"-?\d*\.?\d+"
_SUBJECT = r"p[- _]?value|\bp\b|\br\b|\brho\b|correlation(?: coefficient)?|coefficient|skew\w*|kurtosis|\bit\b"
_FACTS = {"p": "p_value", "r": "r", "c": "r", "s": "skewness", "k": "kurtosis"}
_FLIPPED = {"<": ">", "<=": ">="}


def with_labels(plan: Plan, request: Request, fields: Sequence[str], column_names: Sequence[str]) -> Plan:
    calls = list(plan.calls)
    not_options = {squash(name) for name in [*request.placeholders, *fields, *column_names]}
    for field in fields:
        if re.search(r"\b(?:float|integer|decimal)", request.about(field)) and "string" not in request.about(field):
            continue
        options = _options(request.about(field), not_options) or _plain_options(request, field, not_options)
        if len(options) < 2 or not any(call.method in (*_VERDICTS, "regression", "describe") for call in calls):
            continue
        at, verdict = _verdict_for(field, calls)
        label = _label(field, options, request, verdict, calls[at])
        calls[at] = calls[at].model_copy(update={"labels": [*calls[at].labels, label]})
    return plan.model_copy(update={"calls": calls})


def _options(text: str, not_options: set[str]) -> list[str]:
    options = []
    for match in QUOTED.finditer(text):
        word = match[0][1:-1].strip(" ,.")
        # A name that the layout explains is no word for a result, unless it stands among alternatives.
        is_offered = re.search(r"(?:either|or|be|value|/) *$", text[: match.start()]) or re.match(
            r",? *(?:or|if|/)", text[match.end() :]
        )
        if squash(word) not in not_options or (is_offered and "_" not in word):
            options.append(word)
    if re.search(r"\bboolean\b|\btrue\b.*\bfalse\b|\bfalse\b", text, re.IGNORECASE) and len(set(options)) < 2:
        return ["True", "False"]
    return list(dict.fromkeys(options))


def _plain_options(request: Request, field: str, not_options: set[str]) -> list[str]:
    """The words that the task itself offers, as in: say "yes" if so, and "no" otherwise."""
    if listed := re.match(r"([a-z ]+)/([a-z ]+)(?:;|$| [\"'w])", request.about(field), re.IGNORECASE):
        return [word.strip() for word in listed.groups()]
    if names_a_figure(field) or re.search(r"\bname\b", request.about(field)):
        return []
    judging = [each for each in sentences(request.task) if re.search(r"\b(?:if|when|otherwise|either|or|else)\b", each)]
    return [each for each in _options(" ".join(judging), not_options) if squash(each) not in not_options]


def _verdict_for(field: str, calls: Sequence[Call]) -> tuple[int, str]:
    """The call that a field passes judgement on, and the fact that holds its own verdict."""
    words = " ".join(words_of(field))
    found = []
    for at, call in enumerate(calls):
        if call.method == "regression":
            named = [name for name in call.columns["features"] if squash(name) in squash(field)]
            found += [(True, at, f"significant[{max(named, key=len)}]")] if named else []
        elif call.method in _VERDICTS:
            topic = {"normality": "normal|distrib", "outliers": "outlier", "missing_values": "missing|nan|null"}
            on_topic = re.search(topic.get(call.method, "relat|signif|differ"), words)
            is_tagged = not call.tag or all(squash(part) in squash(field) for part in call.tag.split(", "))
            found += [(bool(on_topic), at, _VERDICTS[call.method])] if is_tagged else []
        elif call.method == "describe" and "skewness" in str(call.options["statistics"]):
            found.append((bool(re.search("skew", words)), at, "skew_direction"))
    if not found:
        raise Uncovered(f"a rule for {field}")
    _, at, verdict = max(found, key=lambda each: (each[0], calls[each[1]].method != "describe", -each[1]))
    return at, verdict


def _label(field: str, options: list[str], request: Request, verdict: str, call: Call) -> Label:
    rules = [rule for sentence in sentences(f"{request.task}\n{request.layout}") for rule in _rules(sentence)]
    facts = {
        "correlation": {"r", "p_value"},
        "normality": {"p_value", "skewness", "kurtosis"},
        "describe": {"skewness"},
    }
    rules = [rule for rule in rules if {each.fact for each in rule[1]} <= facts.get(call.method, {"p_value"})]
    negative = [option for option in options if _NEGATIVE.search(option.casefold())]
    # "Rejected" is the opposite of "normal", and "independent" or "equal" of "significant".
    reversed_ = re.search("reject" if verdict == "is_normal" else "independen|equal|same|alike", field.casefold())
    holds = Threshold(fact=verdict, comparison="==", value=not reversed_)

    if len(options) == 2 and len(negative) == 1 and verdict != "skew_direction":
        positive = next(option for option in options if option not in negative)
        # A rule on the p-value alone is the method's own verdict, whose level was taken from the question.
        own = [
            tests
            for words, tests in rules
            if not _NEGATIVE.search(words) and {each.fact for each in tests} != {"p_value"}
        ]
        is_about_p = re.search("signif", f"{field} {positive}".casefold())
        own = [tests for tests in own if not is_about_p or any(each.fact == "p_value" for each in tests)]
        return Label(name=field, cases=[(_typed(positive), own[0] if own else [holds])], otherwise=_typed(negative[0]))

    cases: list[tuple[Value, list[Threshold]]] = []
    for option in options:
        pattern = rf"(?<!non )(?<!not )(?<!no )\b{' ?'.join(map(re.escape, words_of(option)))}\b"
        if tests := next(
            (tests for words, tests in rules if re.search(pattern, words) and option not in negative[-1:]), None
        ):
            signed = (
                _by_sign(option, verdict) if len(options) > 2 and not any(each.fact == "r" for each in tests) else []
            )
            cases += [(option, [*tests, *signed])] if signed or not any(tests == other for _, other in cases) else []
        elif tests := _by_sign(option, verdict):
            cases.append((option, [*tests, *([holds] if negative and verdict == "significant" else [])]))
    rest = [option for option in options if option not in dict(cases)]
    if not cases or len(set(rest) - set(negative)) > 1:
        raise Uncovered(f"the rule for {field}")
    return Label(name=field, cases=cases, otherwise=rest[-1] if rest else None)


def _by_sign(option: str, verdict: str) -> list[Threshold]:
    words = set(words_of(option))
    if verdict == "skew_direction":
        sides = {"right": {"right", "positive", "positively"}, "left": {"left", "negative", "negatively"}}
        side = next((name for name, said in sides.items() if words & said), "symmetric")
        return [Threshold(fact=verdict, comparison="==", value=side)]
    if verdict == "significant" and words & {"positive", "negative"}:
        return [Threshold(fact="r", comparison=">" if "positive" in words else "<", value=0)]
    return []


def _rules(sentence: str) -> list[tuple[str, list[Threshold]]]:
    """Each "WORDS if CONDITION" or "if CONDITION, WORDS" of a sentence."""
    text = with_signs(re.sub(r"[\"'“”]|\bthe |\ban? ", "", sentence.casefold()))
    text = re.sub(r"(?:alpha|significance level)(?: level)?(?: of)? \(?(?=\d|\.\d)", "", text)
    leading = re.match(r"\W*(?:if|when) (.*?\d\)?),? (?:then )?((?!and|or)[a-z].*)", text)
    if leading and not re.search(rf"\bif\b|[<>]=? {_NUMBER}", leading[2]):
        return [(_plain(leading[2]), tests)] if (tests := _thresholds(leading[1], "")) else []
    found, subject = [], ""
    parts = re.split(r"\b(?:if|when)\b", text)
    words = parts[0]
    for part in parts[1:]:
        ends = [match.end() for match in re.finditer(r"\d\b\)?", part)]
        condition, following = part[: ends[-1]] if ends else "", part[ends[-1] :] if ends else part
        if tests := _thresholds(condition, subject):
            found.append((_plain(words), tests))
            subject = condition
        words = following
    return found


def _thresholds(condition: str, earlier: str) -> list[Threshold]:
    if re.search(r"\bor\b", condition):
        return []
    tests = []
    clauses = re.split(rf" and (?!{_NUMBER}(?![\d.]* ?<))|, ", condition)
    for clause in clauses:
        named = [match[0] for match in re.finditer(_SUBJECT, clause) if match[0] != "it"]
        about = clause if named else earlier
        if not (subjects := [match[0] for match in re.finditer(_SUBJECT, about) if match[0] != "it"]):
            return []
        earlier = about
        fact, absolute = _FACTS[subjects[-1][0]], bool(re.search(r"absolute|\||magnitude|abs\(", about))
        bounds = [(_FLIPPED[sign], value) for value, sign in re.findall(rf"({_NUMBER}) ?(<=?)", clause)]
        bounds += re.findall(rf"([<>]=?) ?({_NUMBER})", clause)
        if between := re.search(rf"(?:between|within|from) ({_NUMBER}) (?:and|to) ({_NUMBER})", clause):
            bounds += [(">=", between[1]), ("<=", between[2])]
        tests += [
            Threshold.model_validate({"fact": fact, "comparison": sign, "value": float(value), "absolute": absolute})
            for sign, value in bounds
        ]
    return tests


def _plain(text: str) -> str:
    return " ".join(words_of(text))


def _typed(option: str) -> Value:
    return {"true": True, "false": False}.get(option.casefold(), option)
