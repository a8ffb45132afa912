"""Plan a question: rules do what is certain, and a model makes the small decisions that they leave open."""

import asyncio
import re
from collections.abc import Mapping
from dataclasses import dataclass

from datamind.analysis.linking import lexicon, link
from datamind.analysis.linking.tokens import words_of
from datamind.analysis.linking.values import Labels, load_labels
from datamind.analysis.planning.decisions import Decisions, what_is_lacking
from datamind.analysis.planning.drafting import draft_plan
from datamind.analysis.planning.drafting.draft import Draft
from datamind.analysis.planning.drafting.formulas import new_columns
from datamind.analysis.planning.drafting.gaps import Lacking, NoOperation, Uncovered, Unlinked
from datamind.analysis.planning.labels import with_labels
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.request import split_request
from datamind.analysis.question import Question
from datamind.datasets.store import Dataset

MAX_DECISIONS = 3
MAX_BRIEF_WORDS = 32


@dataclass(frozen=True)
class Settled:
    """What has been decided about a question so far."""

    aliases: Mapping[str, str]
    operation: str = ""


async def plan_question(question: Question, dataset: Dataset, decisions: Decisions | None) -> Plan:
    """Raises `Lacking` where the table cannot answer, and `Uncovered` where only free-form code could."""
    labels = await asyncio.to_thread(load_labels, dataset.table, dataset.profile, question.text)
    settled = Settled({})
    for _ in range(MAX_DECISIONS + 1):
        try:
            return await asyncio.to_thread(plan_by_rules, question, dataset, labels, settled)
        except Unlinked as gap:
            if not decisions or gap.word in settled.aliases or not (column := await decisions.column_for(gap)):
                raise Lacking(what_is_lacking(gap, dataset.profile, labels)) from None
            settled = Settled({**settled.aliases, gap.word: column}, settled.operation)
        except NoOperation:
            if not decisions or settled.operation or not (operation := await decisions.operation()):
                break
            settled = Settled(settled.aliases, operation)
    raise Uncovered("what it asks to compute")


def plan_by_rules(question: Question, dataset: Dataset, labels: Labels, settled: Settled) -> Plan:
    request = split_request(question.text, question.fields)
    named = new_columns(request.task, dataset.profile)
    profile = dataset.profile.model_copy(update={"columns": [*dataset.profile.columns, *named]})
    links = link(f"{settled.operation} {request.task}".strip(), profile, labels, settled.aliases)
    field_words = " ; ".join(" ".join(words_of(field)) for field in question.fields)
    for column in profile.columns:
        if len(parts := words_of(column.name)) > 1:
            field_words = re.sub(rf"\b{' ?'.join(map(re.escape, parts))}\b", "column", field_words)
    is_brief = len(links.sentences) <= 2 and len(request.task.split()) <= MAX_BRIEF_WORDS and "\n" not in question.text
    plan = draft_plan(Draft(profile, links, field_words, _row_words(dataset), is_brief), named)
    taken = [f'"{word}" was taken to mean {column}.' for word, column in settled.aliases.items()]
    plan = plan.model_copy(update={"assumptions": [*taken, *plan.assumptions]})
    return with_labels(plan, request, question.fields, [column.name for column in profile.columns])


def _row_words(dataset: Dataset) -> set[str]:
    identifiers = [column.name for column in dataset.profile.columns if column.role == "identifier"]
    return {lexicon.singular(word) for name in [dataset.filename, *identifiers] for word in words_of(name)}
