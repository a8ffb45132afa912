"""Where a question gives its own words for a result, such as "strong" or "weak", turn its rules into a label."""

import re
from collections.abc import Sequence

from datamind.analysis.checking.fields import names_a_figure
from datamind.analysis.linking.tokens import QUOTED, sentences, squash, words_of
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.expressions import Value
from datamind.analysis.planning.plan import Call, Case, Label, Plan, Threshold
from datamind.analysis.planning.request import Request
from datamind.analysis.planning.thresholds import Rule, has_an_unread_rule, rules_in

_VERDICTS = {
    "normality": "is_normal",
    "correlation": "significant",
    "compare_groups": "significant",
    "association": "significant",
    "outliers": "has_outliers",
    "missing_values": "has_missing",
}
# The facts that a question's own rules may judge. For any other method, that is the p-value.
_JUDGED = {"correlation": {"r", "p_value"}, "normality": {"p_value", "skewness", "kurtosis"}, "describe": {"skewness"}}
_TOPICS = {"normality": "normal|distrib", "outliers": "outlier", "missing_values": "missing|nan|null"}
_OFFERS_YES = r"\byes ?(?:or|/) ?no\b|\b(?:answer|say|state|report|reply) yes\b.*\bno\b"
_YES_OR_NO = r"\b(?:is|has|are|significan\w+|normal\w*|differs?|reject\w*|related|associated|independent)\b"
_SIDES = {
    "right": {"right", "positive", "positively"},
    "left": {"left", "negative", "negatively"},
    "symmetric": {"symmetric", "symmetrical", "normal", "no", "not", "none", "zero", "neutral"},
}
_NEGATIVE = re.compile(
    r"\b(?:no|not|non\w*|false|insignificant|un(?:correlated|related|supported|linked)|abnormal|neither|fail\w*)\b"
)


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
        calls[at] = calls[at].but(labels=[*calls[at].labels, label])
    return plan.model_copy(update={"calls": calls})


def _options(text: str, not_options: set[str]) -> list[str]:
    options = []
    for match in QUOTED.finditer(text):
        word = match[0][1:-1].strip(" ,.")
        # A name that the layout explains is no word for a result, unless it stands among alternatives.
        follows = re.search(r"(?:either|or|be|value|/) *$", text[: match.start()])
        is_offered = follows or re.match(r",? *(?:or|if|/)", text[match.end() :])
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
    if re.search(_OFFERS_YES, request.task, re.IGNORECASE) and re.search(_YES_OR_NO, " ".join(words_of(field))):
        return ["yes", "no"]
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
            on_topic = re.search(_TOPICS.get(call.method, "relat|signif|differ"), words)
            is_tagged = not call.tag or all(squash(part) in squash(field) for part in call.tag.split(", "))
            found += [(bool(on_topic), at, _VERDICTS[call.method])] if is_tagged else []
        elif call.method == "describe" and "skewness" in str(call.options["statistics"]):
            found.append((bool(re.search("skew", words)), at, "skew_direction"))
    if not found:
        raise Uncovered(f"a rule for {field}")
    _, at, verdict = max(found, key=lambda each: (each[0], calls[each[1]].method != "describe", -each[1]))
    return at, verdict


def _label(field: str, options: list[str], request: Request, verdict: str, call: Call) -> Label:
    judged = _JUDGED.get(call.method, {"p_value"})
    lines = sentences(f"{request.task}\n{request.layout}")
    clauses = [clause for line in lines for clause in re.split(r"; (?=if|when)", line)]
    rules = [rule for clause in clauses for rule in rules_in(clause) if rule.facts <= judged]
    negative = [option for option in options if _NEGATIVE.search(option.casefold())]
    # "Rejected" is the opposite of "normal", and "independent" or "equal" of "significant".
    is_opposite = re.search("reject" if verdict == "is_normal" else "independen|equal|same|alike", field.casefold())
    holds = Threshold(fact=verdict, comparison="==", value=not is_opposite)
    if len(options) == 2 and len(negative) == 1 and (verdict != "skew_direction" or rules):
        yes, no = sorted(options, key=lambda option: option in negative)
        if tests := _own_tests(f"{field} {yes}", [rule for rule in rules if not _NEGATIVE.search(rule.words)], holds):
            return Label(name=field, cases=[(_typed(yes), tests)], otherwise=_typed(no))
        if denials := [rule for rule in rules if _NEGATIVE.search(rule.words) and "p_value" not in rule.facts]:
            return Label(name=field, cases=[(_typed(no), denials[0].tests)], otherwise=_typed(yes))
        is_about_size = re.search(r"strong|weak|moderate|high|large", field.casefold())
        if (
            is_about_size
            or verdict == "skew_direction"
            or any(has_an_unread_rule(line) and f'"{yes}"' in line for line in lines)
        ):
            raise Uncovered(f"the rule for {field}")
        return Label(name=field, cases=[(_typed(yes), [holds])], otherwise=_typed(no))

    cases = _narrowest_first(_cases(options, negative, rules, holds))
    rest = [option for option in options if option not in dict(cases)]
    if not cases or len(set(rest) - set(negative)) > 1:
        raise Uncovered(f"the rule for {field}")
    return Label(name=field, cases=cases, otherwise=rest[-1] if rest else None)


def _own_tests(asked: str, rules: list[Rule], holds: Threshold) -> list[Threshold]:
    """A rule on the p-value alone is the method's own verdict, unless it points the other way."""
    usual = ">" if (holds.fact == "is_normal") == holds.value else "<"
    own = [rule for rule in rules if rule.facts != {"p_value"}]
    own += [
        rule
        for rule in rules
        if rule.words.split()[-1:] == asked.casefold().split()[-1:] and rule.tests[0].comparison[0] != usual
    ]
    if "signif" in asked.casefold():
        own = [rule for rule in own if "p_value" in rule.facts]
    return own[0].tests if own else []


def _narrowest_first(cases: list[Case]) -> list[Case]:
    """Of "moderate above 0.3" and "strong above 0.7", the second must be tried first."""
    kinds = {(test.fact, test.absolute, test.comparison[0]) for _, tests in cases for test in tests}
    if len(kinds) != 1 or (side := kinds.pop()[-1]) == "=":
        return cases
    return sorted(cases, key=lambda case: float(case[1][0].value), reverse=side == ">")


def _cases(options: list[str], negative: list[str], rules: list[Rule], holds: Threshold) -> list[Case]:
    """Each word with its rule or, lacking one, with the sign that it names."""
    cases: list[Case] = []
    for option in options:
        said = rf"(?<!non )(?<!not )(?<!no )\b{' ?'.join(map(re.escape, words_of(option)))}\b"
        rule = next((rule for rule in rules if re.search(said, rule.words) and option not in negative[-1:]), None)
        sign = _by_sign(option, holds.fact)
        if rule and sign and len(options) > 2 and "r" not in rule.facts:
            cases.append((option, [*rule.tests, *sign]))
        elif rule and all(rule.tests != tests for _, tests in cases):
            cases.append((option, rule.tests))
        elif sign and not rule:
            cases.append((option, [*sign, holds] if negative and holds.fact == "significant" else sign))
    return cases


def _by_sign(option: str, verdict: str) -> list[Threshold]:
    words = set(words_of(option))
    if verdict == "skew_direction":
        sides = [side for side, said in _SIDES.items() if words & said]
        return [Threshold(fact=verdict, comparison="==", value=side) for side in sides[:1]]
    if verdict == "significant" and words & {"positive", "negative"}:
        return [Threshold(fact="r", comparison=">" if "positive" in words else "<", value=0)]
    return []


def _typed(option: str) -> Value:
    return {"true": True, "false": False}.get(option.casefold(), option)
