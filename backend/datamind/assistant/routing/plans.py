"""A tested plan that covers the whole question goes before SQL, which a small model often gets wrong."""

from dataclasses import replace

from datamind.analysis.planning.drafting.gaps import Gap
from datamind.analysis.planning.planner import plan_question
from datamind.analysis.question import Question
from datamind.assistant.routing.holdings import Survey
from datamind.assistant.routing.lead import Lead
from datamind.datasets.load import load_as_read
from datamind.errors import DataMindError

# Far enough behind that the model is not asked to choose.
_BEHIND = 0.7


async def with_plans_first(survey: Survey, leads: list[Lead]) -> list[Lead]:
    """`leads` are those of the tables."""
    planned = [lead for lead in leads if lead.tool == "dataset_ask" and await _has_a_plan(survey, lead)]
    if not planned:
        return leads
    score = max(lead.score for lead in leads)
    queries = [replace(lead, score=_BEHIND * score) for lead in leads if lead.tool != "dataset_ask"]
    return [replace(planned[0], score=score, is_a_guess=len(planned) > 1), *queries]


async def _has_a_plan(survey: Survey, lead: Lead) -> bool:
    # A plan ignores some words that it cannot place, and another table or the graph may know them.
    if not all(term.isdigit() for term in survey.wanted - lead.covered):
        return False
    try:
        dataset_id = await survey.workspace.sql.dataset_id(lead.arguments["dataset"])
        await plan_question(Question(text=survey.question), await load_as_read(survey.workspace.db, dataset_id), None)
    except (Gap, DataMindError):
        return False
    return True
