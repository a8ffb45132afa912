"""Build a plan from a linked question, by rules of plain English. Each stage takes the phrases that it understands."""

from collections.abc import Sequence

from datamind.analysis.planning.drafting import coverage
from datamind.analysis.planning.drafting.conditions import combine, take_conditions, take_flags
from datamind.analysis.planning.drafting.distributions import take_gaps_and_repeats, take_normality, take_outliers
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.figures import take_figures
from datamind.analysis.planning.drafting.formulas import take_formulas
from datamind.analysis.planning.drafting.groups import filters, take_contrast, take_least_size
from datamind.analysis.planning.drafting.preparation import take_preparation
from datamind.analysis.planning.drafting.rankings import take_ranking
from datamind.analysis.planning.drafting.relationships import take_regression, take_relationships
from datamind.analysis.planning.drafting.remarks import take_remarks
from datamind.analysis.planning.drafting.shares import take_difference, take_share
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.steps import Derive, Step
from datamind.datasets.profile import Column
from datamind.methods.words import listing

# Gaps are filled and columns scaled over the whole table; outliers and ranks are those of the chosen rows.
_ORDER = ("drop_duplicates", "impute", "encode", "derive", "scale", "filter", "remove_outliers", "group", "rank")


def draft_plan(draft: Draft, new_columns: Sequence[Column]) -> Plan:
    """The plan that covers the whole question. Otherwise this raises the `Gap` that says why there is none."""
    choices = take_remarks(draft)
    coverage.refuse_what_is_beyond_plans(draft)
    take_preparation(draft)
    take_formulas(draft, new_columns)
    draft.least_size = take_least_size(draft)
    take_conditions(draft)
    combine(draft)
    take_contrast(draft)
    draft.with_conditions = draft.text

    take_regression(draft, choices)
    take_normality(draft, choices)
    take_outliers(draft, choices)
    take_relationships(draft, choices)
    take_gaps_and_repeats(draft)
    if draft.calls or not (take_difference(draft) or take_share(draft) or take_ranking(draft)):
        take_figures(draft)

    take_flags(draft, keep={name for call in draft.calls for name in call.subjects} | _read(draft.steps))
    unmatched = [f'"{word}"' for word in coverage.unmatched_words(draft)]
    assumptions = [f"Nothing in the table matches {listing(unmatched, 'or')}, so it was ignored."] if unmatched else []
    steps = sorted([*draft.steps, *filters(draft)], key=_position)
    plan = Plan(steps=steps, calls=sorted(draft.calls, key=lambda call: not call.early), assumptions=assumptions)
    coverage.check_coverage(draft, plan)
    return plan


def _position(step: Step) -> int:
    converts = isinstance(step, Derive) and step.name in step.reads()
    return -1 if converts else _ORDER.index(step.kind)


def _read(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps for name in step.reads()}
