"""Build a plan from a linked question, by rules of plain English. Each stage takes the phrases that it understands.

The stages run in this order: `asides`, preparation and formulas; then `conditions` and `things`; then `calls`. Last,
`coverage` makes sure that nothing which matters was left over or misread.
"""

from collections.abc import Sequence

from datamind.analysis.planning.drafting.asides import take_asides
from datamind.analysis.planning.drafting.asides.remarks import take_rules_for_judging
from datamind.analysis.planning.drafting.calls import take_calls
from datamind.analysis.planning.drafting.calls.ratios import take_ratio_terms
from datamind.analysis.planning.drafting.choices import take_choices
from datamind.analysis.planning.drafting.conditions import take_conditions
from datamind.analysis.planning.drafting.conditions.flags import take_flags
from datamind.analysis.planning.drafting.coverage import check_coverage
from datamind.analysis.planning.drafting.coverage.cautions import state_cautions
from datamind.analysis.planning.drafting.coverage.leftovers import refuse_what_is_beyond_plans
from datamind.analysis.planning.drafting.coverage.strays import check_stray_words
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.encodings import take_encodings
from datamind.analysis.planning.drafting.filters import take_filters
from datamind.analysis.planning.drafting.formulas import take_formulas
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.drafting.preparation import take_preparation
from datamind.analysis.planning.drafting.things import take_things
from datamind.analysis.planning.expressions import Apply, Percentile
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.steps import Derive, Filter, Step
from datamind.datasets.profile import Column

# Gaps are filled and columns scaled over the whole table; outliers and ranks are those of the chosen rows.
_ORDER = (
    "drop_duplicates",
    "impute",
    "drop_incomplete",
    "encode",
    "derive",
    "scale",
    "filter",
    "cap",
    "remove_outliers",
    "group",
    "change",
    "rank",
)


def draft_plan(draft: Draft, new_columns: Sequence[Column]) -> Plan:
    """The plan that covers the whole question. Otherwise this raises the `Gap` that says why there is none."""
    take_asides(draft)
    choices = take_choices(draft)
    take_rules_for_judging(draft)
    refuse_what_is_beyond_plans(draft)
    take_encodings(draft)
    take_preparation(draft)
    take_ratio_terms(draft)
    take_formulas(draft, new_columns)
    take_conditions(draft)
    take_things(draft)
    draft.with_conditions = draft.text
    take_calls(draft, choices)

    in_use = [*(call.subjects for call in draft.calls), *(step.reads() for step in draft.steps)]
    take_flags(draft, keep={name for names in in_use for name in names})
    check_stray_words(draft)
    steps = sorted([*draft.steps, *take_filters(draft)], key=_position)
    plan = Plan(steps=steps, calls=sorted(draft.calls, key=lambda call: not call.early))
    if unmade := [column.name for column in new_columns if column.name in plan.columns]:
        raise Uncovered(f"preparing {unmade[0]} before it has been computed")
    check_coverage(draft, plan)
    state_cautions(draft, plan)
    return plan.model_copy(update={"assumptions": draft.assumptions})


def _position(step: Step) -> float:
    if isinstance(step, Derive) and step.name in step.reads():
        return -1  # It turns text into numbers, which every other step needs.
    # "Above average" means the whole table's, wherever in the question it stands.
    is_against_a_centre = isinstance(step, Filter) and isinstance(step.condition.target, Apply | Percentile)
    return _ORDER.index(step.kind) - 0.5 * is_against_a_centre
