"""Calls that explain a target: a regression on named features, or a search for the columns that go with it."""

import re

from datamind.analysis.planning.catalog import is_group, is_measure, is_outcome
from datamind.analysis.planning.drafting.choices import Choices
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.kinds import is_flag, is_number
from datamind.analysis.planning.drafting.patterns import CORRELATION, RELATION, REMOVE, C, either, is_denied
from datamind.analysis.planning.plan import Call
from datamind.datasets.profile import Column

MAX_FEATURES = 40
DEFAULT_TEST_SIZE = 0.2

_REGRESSION = either(
    r"(?:linear|logistic|multiple|simple) regression|(?<=fit )regression|regression (?:model|analysis)",
    r"regress|least squares|ols|as linear function of",
    r"(?:straight|best fit|trend|fit) line",
    r"predict(?:ing|s)?(?=.* (?:from|using|based on))",  # predict the price from the area
)
_TARGETS = (
    rf"({C})(?: \))? (?:is|as)(?: [a-z]+)? (?:dependent|target|response|outcome)",  # with price as the target
    # predict the sale price
    r"\b(?:predict(?:s|ing)?|^model|target|dependent|regress|(?:regression|model) (?:of|for)|line of)"
    rf"(?: (?!based|using|from|and|on\b|independent)[a-z(:=]+){{0,6}} ((?:{C} ?){{1,2}})",
)
_SPLIT = r"\b(?:(?:train (?:/ )?test )?split\w*|test(?:ing)? set|h[eo]ld(?:ing)? out)\b"
_ALL_ROWS = r"all (?:rows|data)|(?:whole|full|entire) (?:table|data\w*)|in sample"
_ERRORS = {"rmse": r"rmse|root mean", "mse": r"mse|mean squared?", "mae": "mae|mean absolute"}
_OTHER_SEARCHES = r"negative(?:ly)?|positive(?:ly)?|least|weakest|lowest|spearman\w*|kendall\w*"
_DRIVERS = either(
    r"what (?:drives|predicts|explains|affects|influences)|drivers? of",
    r"(?:which|what) (?:[a-z]+ )?(?:column|feature|variable|factor)s?",  # which numeric columns
)


def asks_for_a_regression(draft: Draft) -> bool:
    return bool(draft.find(_REGRESSION))


def take_regression(draft: Draft, choices: Choices) -> None:
    if not asks_for_a_regression(draft):
        return
    target = _target(draft)
    if draft.find(rf"(?:each|every|separate)(?: [a-z]+)? {C}") and draft.find(r"separate\w*|within"):
        raise Uncovered("a model for each group")
    # In "for retail customers", the column only describes the rows.
    listed = re.sub(rf"for {C} ([a-z]+)", lambda match: "" if draft.is_row_word(match[1]) else match[0], draft.text)
    features = [column.name for column in draft.columns_in(listed, at_least=2) if column.name != target.name]
    if not features or draft.find(r"all (?:of )?(?:other|remaining|features|columns)"):
        raise Uncovered("a model without named features")

    model = _model(draft, target)
    answer = _score(draft, model, features)
    splits = [is_denied(each) for each in re.finditer(_SPLIT, draft.original)]
    is_a_fit = answer.startswith("coefficient") or draft.wants("intercept") or draft.said(_ALL_ROWS)
    holds_out = not all(splits) if splits else draft.is_brief and not is_a_fit
    test_size = choices.test_size or (DEFAULT_TEST_SIZE if holds_out else None)
    # The method holds rows out unless it is told None, so this option is always written.
    call = Call.of("regression", answer, target=target.name, features=features).but(options={"test_size": test_size})
    if (choices.stratify and model == "linear") or (choices.standardize and (is_a_fit or draft.wants(r"coef\w*"))):
        raise Uncovered("these settings for this model")
    # Least squares predicts the same on any scale.
    standardize = choices.standardize and model == "logistic"
    call = call.with_options(stratify=choices.stratify or None, standardize=standardize or None)
    draft.calls.append(call.with_options(model=model, seed=choices.seed))
    scores = r"(?:root )?mean (?:squared?|absolute) errors?|r squared|slope"
    draft.take(either(_REGRESSION, RELATION, scores, r"(?:one hot )?encod\w+", C))


def _target(draft: Draft) -> Column:
    phrases = [match[1] for pattern in _TARGETS for match in re.finditer(pattern, draft.text, re.MULTILINE)]
    targets = draft.firmest([column for phrase in phrases for column in draft.columns_in(phrase)])
    if len({column.name for column in targets}) != 1:
        raise Uncovered("a model without one clear target")
    return targets[0]


def _model(draft: Draft, target: Column) -> str:
    is_class = is_flag(target) or not is_number(target)
    if draft.said("logistic") or (is_class and not draft.said("linear regression")):
        return "logistic"
    if is_class and draft.said("accuracy"):
        raise Uncovered("the accuracy of a linear model")
    return "linear"


def _score(draft: Draft, model: str, features: list[str]) -> str:
    """The fact that answers the question."""
    if error := draft.first_said(_ERRORS):
        return error
    asks_for_the_slope = draft.said("slope|coefficient") or draft.wants("slope")
    if asks_for_the_slope and len(features) == 1 and not draft.said("r squared"):
        return f"coefficient[{features[0]}]"
    return "accuracy" if model == "logistic" else "r_squared"


def take_drivers(draft: Draft) -> bool:
    searches = draft.find(rf"{_DRIVERS}|which.*(?:most|strong\w+)")
    if not (searches and draft.find(rf"{CORRELATION}|{RELATION}|driv\w+|predict\w*|explain\w*|matter\w*")):
        return False
    leaving_out = draft.take(rf"(?:{REMOVE}|other than|apart from|besides|except) {C}(?:(?: ,| and| or| itself)+ {C})*")
    left_out = draft.names_in(" ".join(each[0] for each in leaving_out))
    named = draft.columns_in(draft.text, is_outcome)
    leads = ("with|to|drives|predicts|explains|affects|influences", "of")
    beside = next(filter(None, (draft.find(rf"(?:{words}) ({C})") for words in leads)), None)
    targets = draft.columns_in(beside[1], is_outcome) if beside and len(named) > 1 else named
    if len(targets) != 1 or len(named) == 2 or draft.find(_OTHER_SEARCHES):
        raise Uncovered("this search for related columns")
    usable = is_measure if draft.find(CORRELATION) else lambda column: is_outcome(column) or is_group(column)
    searched = named if len(named) > 1 else draft.profile.columns
    features = [each.name for each in searched if usable(each) and each.name not in {targets[0].name, *left_out}]
    draft.calls.append(Call.of("drivers", "strongest", target=targets[0].name, features=features[:MAX_FEATURES]))
    draft.take(rf"{_DRIVERS}|{CORRELATION}|{RELATION}|most|highest|strong\w*")
    return True
