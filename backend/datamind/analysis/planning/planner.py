"""Plan a question: rules do what is certain, and a model makes the small decisions that they leave open."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from datamind.analysis.linking import link
from datamind.analysis.linking.tokens import squash, without_names, words_of
from datamind.analysis.linking.values import Labels, load_labels
from datamind.analysis.meanings.meanings import NO_MEANINGS, Meanings
from datamind.analysis.meanings.plans import with_definitions
from datamind.analysis.planning.catalog import is_measure
from datamind.analysis.planning.decisions import Decisions, what_is_lacking
from datamind.analysis.planning.doubts import doubt_about
from datamind.analysis.planning.drafting import draft_plan
from datamind.analysis.planning.drafting.draft import Draft, row_words_of
from datamind.analysis.planning.drafting.filters import values_of
from datamind.analysis.planning.drafting.formulas import new_columns
from datamind.analysis.planning.drafting.gaps import Lacking, NoOperation, Uncovered, Unlinked
from datamind.analysis.planning.expressions import Col
from datamind.analysis.planning.labels import with_labels
from datamind.analysis.planning.partial_years import with_partial_years
from datamind.analysis.planning.plan import Plan
from datamind.analysis.planning.request import split_request
from datamind.analysis.planning.steps import Derive, Filter
from datamind.analysis.planning.title import with_rows_for_the_title
from datamind.analysis.question import Question
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset

MAX_DECISIONS = 3
MAX_BRIEF_WORDS = 32


@dataclass(frozen=True)
class Settled:
    """What has been decided about a question so far."""

    aliases: Mapping[str, str]
    operation: str = ""
    meanings: Meanings = NO_MEANINGS


async def plan_question(
    question: Question, dataset: Dataset, decisions: Decisions | None, meanings: Meanings = NO_MEANINGS
) -> Plan:
    """Raises `Lacking` where the table cannot answer, and `Uncovered` where only free-form code could."""
    settled = Settled({}, meanings=meanings)
    for defined in meanings.defined:
        if not defined.is_plannable:
            raise Uncovered(f"the definition of {defined.cited}")
    labels = await asyncio.to_thread(load_labels, dataset.table, dataset.profile, question.text)
    for _ in range(MAX_DECISIONS + 1):
        try:
            return await asyncio.to_thread(plan_by_rules, question, dataset, labels, settled)
        except Unlinked as gap:
            if not decisions or gap.word in settled.aliases or not (column := await decisions.column_for(gap)):
                doubt = doubt_about(gap, question.text, dataset.profile)
                raise doubt or Lacking(what_is_lacking(gap, dataset.profile, labels)) from None
            settled = replace(settled, aliases={**settled.aliases, gap.word: column})
        except NoOperation:
            if not decisions or settled.operation or not (operation := await decisions.operation()):
                break
            settled = replace(settled, operation=operation)
    raise Uncovered("what it asks to compute")


def plan_by_rules(question: Question, dataset: Dataset, labels: Labels, settled: Settled) -> Plan:
    text = with_rows_for_the_title(question.text, dataset.filename, dataset.profile)
    request = split_request(text, question.fields)
    meanings, table = settled.meanings, settled.meanings.profile(dataset.profile)
    named = new_columns(request.task, table)
    profile = table.model_copy(update={"columns": [*table.columns, *named]})
    names = {column.name for column in profile.columns}
    task = request.without_fields([field for field in question.fields if field not in names])
    links = meanings.link(f"{settled.operation} {task}".strip(), profile, labels, settled.aliases)
    is_short = len(links.sentences) <= 2 and len(request.task.split()) <= MAX_BRIEF_WORDS
    is_brief = is_short and not (request.layout or request.is_elaborate)
    draft = Draft(profile, links, _field_words(question.fields, profile), row_words_of(dataset), is_brief)
    meanings.put_conditions(draft)
    in_fields = (link(" ".join(words_of(field)), profile, {}).columns for field in question.fields)
    draft.field_columns = [profile.column(name) for names in in_fields for name in names]
    for word, column in settled.aliases.items():
        draft.assume(f'"{word}" was taken to mean {column}.')
    plan = draft_plan(draft, named)
    _check_fields(question.fields, plan, table, labels)
    plan = with_definitions(plan, meanings, task, profile)
    plan = with_partial_years(plan, dataset.table, dataset.profile)
    return with_labels(plan, request, question.fields, [column.name for column in profile.columns])


def _field_words(fields: Sequence[str], profile: Profile) -> str:
    return " ; ".join(without_names(field, [column.name for column in profile.columns], "column") for field in fields)


def _check_fields(fields: Sequence[str], plan: Plan, profile: Profile, labels: Labels) -> None:
    """A field called `mean_fare` cannot be answered by the mean of another column, or `mean_male` by the females'."""
    used = plan.columns_to_load
    picked = {step.condition.subject: values_of(step.condition) for step in plan.steps if isinstance(step, Filter)}
    for field in fields:
        links = link(" ".join(words_of(field)), profile, labels)
        measures = [name for name in links.columns if is_measure(profile.column(name))]
        is_derived = any(isinstance(step, Derive) for step in plan.steps)
        if used and measures and not is_derived and set(measures).isdisjoint(used):
            raise Uncovered(f"the field {field}, which names another column than the question does")
        if used and squash(field) in {squash(name) for name in links.columns} - set(map(squash, used)):
            raise Uncovered(f"the field {field}, which names a column that the plan does not read")
        if any(value not in (picked.get(Col(column=column)) or [value]) for column, value in links.values):
            raise Uncovered(f"the field {field}, which names other rows than the question does")
