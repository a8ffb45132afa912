"""Give a plan the steps of the definitions that its question uses."""

from itertools import takewhile

from datamind.analysis.meanings.meanings import Meanings
from datamind.analysis.planning.drafting.gaps import Uncovered
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.steps import DropDuplicates, Filter, Impute, Step
from datamind.datasets.profile import Profile


def with_definitions(plan: Plan, meanings: Meanings, question: str, table: Profile) -> Plan:
    groups = [[step.condition for step in plan.steps if isinstance(step, Filter)]]
    groups += [conditions for call in plan.calls for conditions in (call.where, call.rows)]
    reads = {*plan.columns, *(name for group in groups for condition in group for name in condition.reads())}
    for _, each in meanings.places(question, table):
        is_read = each.column.name in reads if each.column else reads.issuperset(each.conditions[0].reads())
        # The rules would deny or contrast only the first of several conditions.
        is_whole = len(each.conditions) < 2 or any(set(each.conditions) <= set(group) for group in groups)
        if not (is_read and is_whole):
            raise Uncovered(f"this use of {each.cited}")

    steps = [step for each in meanings.defined for step in each.steps]
    made = {step.name for step in steps}

    def prepares_the_table(step: Step) -> bool:
        return isinstance(step, DropDuplicates) or (isinstance(step, Impute) and step.column not in made)

    first = list(takewhile(prepares_the_table, plan.steps))
    return plan.model_copy(update={"steps": [*first, *steps, *plan.steps[len(first) :]]})
