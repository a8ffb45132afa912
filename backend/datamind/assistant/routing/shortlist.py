"""The calls that are worth making for a question: at first, and after one has given part of the answer."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace

from datamind.assistant import words
from datamind.assistant.excerpts import excerpts
from datamind.assistant.routing.commands import PHRASES, likeness
from datamind.assistant.routing.holdings import Survey
from datamind.assistant.routing.lead import Lead
from datamind.assistant.routing.literal import literal_lead
from datamind.assistant.routing.plans import with_plans_first
from datamind.assistant.routing.rates import product_for
from datamind.assistant.state import ChatContext, Inquiry
from datamind.errors import DataMindError
from datamind.knowledge.sql import Table
from datamind.tools.registry import TOOLS

LEAST_SCORE = 0.3
_LEAST_LIKENESS = 0.6
# A second surface has to explain this much of what the first left open.
_LEAST_FOR_A_SECOND = 0.6
_MOST_ENTITIES = 3
_PLACE = re.compile(r"\bin ([^?.,]+?)(?: right)?(?: now| today)?\W*$", re.IGNORECASE)
_FORGET = re.compile(r"\W*(?:please )?forget\b(?![^,]*, (?:show|give|tell|what|how|just)\b)", re.IGNORECASE)


async def first_leads(context: ChatContext, question: str) -> list[Lead]:
    """The best first."""
    if certain := await asyncio.to_thread(literal_lead, question) or await _forgetting(context, question):
        return [certain]
    if words.is_removal(question):
        return []
    survey = await _survey(context, question, words.terms(question))
    in_graph, in_tables = await survey.graph(question), await with_plans_first(survey, await survey.table_leads())
    leads = [*await _commands(survey), *await survey.documents(), *await survey.memories(), *await survey.skills()]
    for table_lead in in_tables[:1]:
        # The tables have the figures, but only the graph knows a name that the question picks its rows by.
        for at, lead in enumerate(in_graph):
            is_unknown = not words.terms(lead.arguments["entity"]) & table_lead.covered
            if is_unknown and (together := survey.share(lead.covered | table_lead.covered)) > 0.9:
                in_graph[at] = replace(lead, score=max(lead.score, together))
    if not in_graph:
        in_tables = [await _short_of_the_graph(survey, lead) for lead in in_tables]
    return _ranked(context, [*leads, *in_graph[:1], *in_tables], LEAST_SCORE)


async def further_leads(context: ChatContext, inquiry: Inquiry) -> list[Lead]:
    """After a call that found something. Empty if that was all that the question needs."""
    question, last = inquiry.question, inquiry.found[-1]
    sentences = [each.text for each in await excerpts(context, inquiry, last)]
    found = " ".join(sentences)
    if last.tool in ("kb_search", "memory_recall"):
        expression = await asyncio.to_thread(product_for, question, sentences)
        return [Lead("calculator", 1, {"expression": expression})] if expression else []

    left_open = words.terms(question).difference(*(lead.covered for lead in inquiry.followed))
    survey = await _survey(context, question, left_open)
    if left_open and last.tool in ("db_query_nl", "dataset_ask") and not inquiry.followed[0].tool.startswith("graph"):
        leads = await survey.graph(found)
        return [replace(each, score=1) for each in leads if each.covered] if len(leads) <= _MOST_ENTITIES else []
    if left_open and last.tool.startswith("graph") and len(inquiry.found) == 1:
        entity = last.arguments["entity"]
        others = [each.name for each in await context.workspace.graph.mentioned(found) if each.name != entity]
        relations = words.terms(found) - words.terms(" ".join([entity, *others]))
        reworded = words.without(question, relations).replace(entity, " or ".join(others))
        return _ranked(context, await replace(survey, question=reworded).table_leads(), _LEAST_FOR_A_SECOND)[:1]
    return []


async def _survey(context: ChatContext, question: str, wanted: frozenset[str]) -> Survey:
    sql = context.workspace.sql
    tables: list[Table] = await sql.tables()
    for connection in await sql.connections():
        with suppress(DataMindError):
            tables += await sql.tables(connection.name)
    steps = [step for turn in context.history[-1:] for step in turn.steps if step.status == "done"]
    sources = " ".join(f"{step.arguments.get('dataset', '')} {(step.result or {}).get('sql', '')}" for step in steps)
    recent = frozenset(table.name for table in tables) & frozenset(re.findall(r"\w+", sources))
    return Survey(context.workspace, context.caller.conversation, question, wanted, tables, recent)


async def _short_of_the_graph(survey: Survey, lead: Lead) -> Lead:
    """Where the graph has the rest of the question, the tables are asked only which thing it is about."""
    network = await survey.workspace.graph.network(with_datasets=False)
    relations = words.terms(" ".join({triple.relation for triple in network.triples}))
    if not (for_graph := (survey.wanted - lead.covered) & relations) or survey.share(lead.covered | for_graph) < 0.9:
        return lead
    rest = re.sub(
        r"(?i)^\W*(?:where|who|when|what|which)(?: is| are)?\b", "", words.without(survey.question, for_graph)
    )
    score = lead.score / survey.share(lead.covered) ** 2 * 0.9
    return replace(lead, score=score, arguments=lead.arguments | {"question": f"Which is{rest}"})


async def _commands(survey: Survey) -> list[Lead]:
    text, named = survey.question, None
    for table in survey.tables:
        names = "|".join(re.escape(name).replace("_", "[ _]") for name in filter(None, [table.filename, table.name]))
        text, uses = re.subn(rf"(?<!\w)(?:{names})(?!\w)", "X", text, flags=re.IGNORECASE)
        named = table if uses else named
    tool, score = max((await likeness(survey.workspace.embedding, text, PHRASES)).items(), key=lambda each: each[1])
    named = named or (survey.tables[0] if len(survey.tables) == 1 else None)
    known = {"table": named.name, "dataset": named.name, "database": named.database} if named else {}
    known["timezone"] = place[1] if (place := _PLACE.search(survey.question)) else None
    arguments = {name: value for name, value in known.items() if value and name in TOOLS[tool].arguments.model_fields}
    return [Lead(tool, score + 0.1, arguments, survey.wanted)] if score >= _LEAST_LIKENESS else []


async def _forgetting(context: ChatContext, question: str) -> Lead | None:
    if not (order := _FORGET.match(question)):
        return None
    found = await context.workspace.memory.recall(question[order.end() :] or question, context.caller.conversation, 1)
    return Lead("memory_forget", 1, {"id": found[0].id}) if found else None


def _ranked(context: ChatContext, leads: list[Lead], least: float) -> list[Lead]:
    usable = [lead for lead in leads if context.llm or lead.tool != "db_query_nl"]
    return sorted((lead for lead in usable if lead.score >= least), key=lambda lead: -lead.score)
