"""Put conditions together. Several values of one column mean any of them; all else must hold at once."""

import re
from collections import defaultdict

from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.patterns import F
from datamind.analysis.planning.expressions import Condition, Const, Expression, Value
from datamind.analysis.planning.steps import Filter

# Two conditions that are joined by "or": "paid in cash or are members".
EITHER_OF_TWO = rf"({F})(?: [a-z]+){{0,3}} or(?: [a-z]+){{0,3}} ({F})"


def take_filters(draft: Draft) -> list[Filter]:
    """The conditions that no call has taken."""
    for match in re.finditer(rf"(?={EITHER_OF_TWO})", draft.text):
        first, second = draft.condition(match[1]), draft.condition(match[2])
        if first.subject != second.subject or not (values_of(first) and values_of(second)):
            raise Uncovered("rows that meet either of two conditions")
    conditions = merged(draft.conditions_in(draft.text))
    draft.take(F)
    return [Filter(condition=condition) for condition in conditions]


def merged(conditions: list[Condition]) -> list[Condition]:
    values: defaultdict[Expression, dict[Value, None]] = defaultdict(dict)
    for condition in conditions:
        values[condition.subject] |= dict.fromkeys(values_of(condition))

    def widened(condition: Condition) -> Condition:
        if not values_of(condition) or len(values[condition.subject]) == 1:
            return condition
        target = Const(value=tuple(values[condition.subject]))
        return Condition(subject=condition.subject, comparison="in", target=target)

    return list(dict.fromkeys(map(widened, conditions)))


def values_of(condition: Condition) -> list[Value]:
    """The values that a condition picks, if it lists them."""
    if condition.comparison not in ("==", "in") or not isinstance(condition.target, Const):
        return []
    return list(value) if isinstance(value := condition.target.value, tuple) else [value]


def is_band(low: Condition, high: Condition) -> bool:
    """Whether two conditions are the lower and the upper end of one range."""
    if low.subject != high.subject or (low.comparison[0], high.comparison[0]) != (">", "<"):
        return False
    if not (isinstance(low.target, Const) and isinstance(high.target, Const)):
        return False
    start, end = low.target.value, high.target.value
    if isinstance(start, int | float) and isinstance(end, int | float):
        return start < end or (start == end and (low.comparison, high.comparison) == (">=", "<="))
    return str(start) < str(end)  # Dates, which sort as text.
