"""Ask a new table what was worth asking of similar ones. Only the question carries over; the answer is computed."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import groupby

from datamind.analysis.planning.catalog import METHODS, columns_tested, make_call, question_for
from datamind.analysis.planning.drafting.gaps import Lacking, Uncovered
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.planner import plan_question
from datamind.analysis.question import Question
from datamind.analysis.recall.columns import map_columns, reworded
from datamind.analysis.recall.past import Precedent
from datamind.analysis.scan import Family
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset
from datamind.vectors import Embedder


async def recalled_questions(
    precedents: Sequence[Precedent], dataset: Dataset, family: Family, embed: Embedder
) -> list[Question]:
    """The user's own past questions first, and then those that found something. Each has a plan."""
    worthwhile = [each for each in precedents if each.plan and (each.asked_by_user or each.supported)]
    own: list[Question] = []
    others: list[Question] = []
    for profile, group in groupby(worthwhile, key=lambda each: each.profile):
        of_table = list(group)
        wanted = {name for each in of_table for name in each.columns}
        mapping = await asyncio.to_thread(map_columns, profile, wanted, dataset.profile, embed)
        for precedent in of_table:
            if precedent.asked_by_user:
                question, kept = await _planned_afresh(precedent, mapping, dataset), own
            else:
                question, kept = _with_its_plan(precedent, mapping, dataset.profile, family), others
            if question:
                source = {"recalled": precedent.used_for("question"), "rationale": _rationale(precedent)}
                kept.append(question.model_copy(update=source))
    return own + others


def mapped_call(plan: Plan, mapping: Mapping[str, str], profile: Profile) -> Call | None:
    """A plan's method on the new columns. None if it has steps or conditions, which hold the past table's values."""
    call = plan.calls[0]
    method = METHODS.get(call.method)
    if not method or plan.steps or len(plan.calls) > 1 or call != Call(method=call.method, columns=call.columns):
        return None
    names = {parameter: mapping.get(str(call.columns.get(parameter)), "") for parameter in method.parameters}
    if len(columns_tested(call)) != len(names) or not all(names.values()):
        return None
    fits = all(accepts(profile.column(names[parameter])) for parameter, accepts in method.parameters.items())
    return make_call(call.method, names, profile) if fits else None


def _with_its_plan(
    precedent: Precedent, mapping: Mapping[str, str], profile: Profile, family: Family
) -> Question | None:
    call = mapped_call(precedent.plan, mapping, profile) if precedent.plan else None
    # The scan passes over columns that go together by definition.
    return question_for(call, "scan") if call and family.has_tested(columns_tested(call)) else None


async def _planned_afresh(precedent: Precedent, mapping: Mapping[str, str], dataset: Dataset) -> Question | None:
    if not (text := reworded(precedent, mapping, dataset.profile)):
        return None
    question = Question(text=text, origin="scan")
    try:
        plan = await plan_question(question, dataset, None)
    except (Lacking, Uncovered):
        return None
    return question.model_copy(update={"plan": plan, "columns": plan.columns})


def _rationale(precedent: Precedent) -> str:
    if precedent.asked_by_user:
        return "You asked this of a similar table."
    return "The same question found something in a similar table."
