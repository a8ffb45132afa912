"""A call for the difference between two named groups, or between two times."""

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.groups import named_values, take_minuend
from datamind.analysis.planning.drafting.kinds import is_amount
from datamind.analysis.planning.drafting.measures import missing_measure, take_statistics, usual_statistic
from datamind.analysis.planning.drafting.patterns import CHANGE, FALL, MOVE, F, either
from datamind.analysis.planning.plan import Call

_DIFFERENCE = either(
    MOVE,
    r"by what percent\w*|differences?|gap|minus|ratio|times as",
    r"how (?:much|many)(?: times)?(?: [a-z]+)? (?:more|less|fewer)",  # how many grams less
)


def take_difference(draft: Draft) -> bool:
    is_asked = draft.find(_DIFFERENCE) and (draft.is_brief or draft.wants(r"gap|diff\w*"))
    named = named_values(draft) if is_asked else None
    if not named or len(named.values) != 2 or draft.find("which|highest|lowest|most"):
        return False
    statistics = take_statistics(draft)
    amounts = [each for each in draft.columns_in(draft.text, is_amount) if each.name != named.column]
    if len(amounts) > 1 or len(statistics) > 1:
        raise Uncovered("differences in several figures")
    counts_rows = draft.find(rf"how many|number of|count|ratio of {F}(?: [a-z]+)? to {F}")
    if not (amounts or counts_rows):
        raise missing_measure(draft)

    first, second = reversed(named.values) if _is_reversed(draft) else named.values
    fact = _fact(draft)
    if (stated := take_minuend(draft)) in named.values:
        first, second = sorted(named.values, key=lambda value: value != stated)
    call = Call.of("difference", fact, by=named.column, column=amounts[0].name if amounts else None)
    # The method needs to be told that there is no column.
    call = call if amounts else call.but(options={"column": None})
    statistic = statistics[0] if statistics else usual_statistic(amounts)
    draft.calls.append(call.with_options(first=first, second=second, statistic=statistic))
    draft.take(rf"{_DIFFERENCE}|percent\w*|%|more|less|than|how many|number of|count")
    return True


def _is_reversed(draft: Draft) -> bool:
    """The method takes its second group from its first, but "the rise from A to B" is B less A."""
    if draft.find("ratio|times"):
        return False
    in_percent = draft.find(r"percent\w*|%")
    return bool(draft.find(CHANGE) or draft.find(FALL if in_percent else "less|fewer"))


def _fact(draft: Draft) -> str:
    if draft.find("ratio|times"):
        return "ratio"
    if draft.find(r"percent\w*|%"):
        return "drop_percent" if draft.find(rf"{FALL}|less|fewer") else "change_percent"
    return "gap" if draft.find("differences?|gap") and not draft.said(r"from|minus|-|subtract\w*") else "difference"
