"""Propose a dataset's questions, once, outside the graph that answers each."""

import asyncio
import logging
import re
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from itertools import accumulate
from typing import Any

from pydantic import Field, create_model

from datamind.analysis.describe import TableView, fit_prompt
from datamind.analysis.linking import link
from datamind.analysis.meanings.meanings import NO_MEANINGS, Meanings
from datamind.analysis.meanings.reading import read_meanings
from datamind.analysis.planning.catalog import METHODS, make_call, question_for
from datamind.analysis.planning.expressions import literal
from datamind.analysis.planning.schemas import any_of, call_schema, one_of
from datamind.analysis.quality import quality_questions
from datamind.analysis.question import Question
from datamind.analysis.recall.recollection import Recollection
from datamind.analysis.scan import Scan
from datamind.config import Settings
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset
from datamind.errors import ModelError, ModelUnavailable
from datamind.knowledge.background import Note
from datamind.llm import LLM, Recorder
from datamind.methods.words import shorten
from datamind.prompts import render

log = logging.getLogger(__name__)

TOKENS_PER_QUESTION = 110
MAX_PROPOSED = 12
MAX_OF_ONE_METHOD = 2
MAX_NOTES_CHARACTERS = 700
MAX_NOTE_CHARACTERS = 100
# The kinds of question that a model can judge from names alone. The scan finds the others in the data.
_PROPOSABLE = [METHODS[name] for name in ("compare_groups", "correlation", "association", "trend", "summary", "counts")]
# "For unresolved tickets" picks rows, even where it names no label. A linked column reads as C and a number.
_PICKS_ROWS = re.compile(r"\b(?:for|among|where|when|during|after|before|only|excluding) (?!each|every|different|C\d)")


async def question_generator(
    dataset: Dataset,
    scan: Scan,
    recollection: Recollection,
    goal: str | None,
    settings: Settings,
    llm: LLM | None,
    record: Recorder,
    notes: Sequence[Note] = (),
) -> AsyncIterator[Question]:
    """The checks and the scan's best leads come at once. Recall and the model add theirs, and leads fill the rest."""
    count, leads = settings.analysis.questions, scan.questions
    checks = quality_questions(dataset)
    usual_checks = (count + 2) // 4 if dataset.changes else (count + 1) // 5
    chosen = checks[: max(usual_checks, count - len(leads))]
    models_share = min((count - len(chosen)) // 2, MAX_PROPOSED) if llm else 0
    recalls_share = (count - len(chosen)) // 4
    chosen += leads[: count - len(chosen) - max(models_share, recalls_share)]
    for question in chosen:
        yield question

    room = len(chosen) + recalls_share
    for question in await recollection.questions(scan.family):
        if len(chosen) < room and not _repeats(question, chosen):
            chosen.append(question)
            yield question

    models_share = min(models_share, count - len(chosen))
    proposed: list[Question] = []
    if llm and models_share:
        try:
            proposed = await _propose(llm, dataset, notes, goal, models_share, chosen, settings, record)
        except ModelUnavailable:
            raise
        except ModelError as error:
            log.warning("The model proposed no questions, so the scan's are used. %s", error)
    for question in [*_varied(proposed), *leads]:
        if len(chosen) < count and not _repeats(question, chosen):
            chosen.append(question)
            yield question


async def _propose(
    llm: LLM,
    dataset: Dataset,
    notes: Sequence[Note],
    goal: str | None,
    count: int,
    chosen: list[Question],
    settings: Settings,
    record: Recorder,
) -> list[Question]:
    max_tokens = TOKENS_PER_QUESTION * count
    # Only the columns: a lead's text can quote a label, and a small model copies what it reads.
    covered = [question.columns for question in chosen if question.category == "eda"]
    values = {"methods": _PROPOSABLE, "goal": goal, "count": count, "covered": covered}
    prompt, table = fit_prompt(
        llm,
        max_tokens,
        dataset.profile,
        goal or "",
        settings.data.sample_rows,
        lambda table: render("questions", table=table, notes=_shown(notes, table), **values),
    )
    schema = create_model("Questions", questions=_list_of(count, table))
    reply = await llm.structured(prompt, schema, max_tokens=max_tokens, record=record)
    questions = []
    for item in reply.model_dump()["questions"]:
        meanings = await asyncio.to_thread(read_meanings, item["question"], notes, dataset) if notes else NO_MEANINGS
        questions.append(_question(item, dataset.profile, prompt.text, meanings))
    return [question for question in questions if question]


def _shown(notes: Sequence[Note], table: TableView) -> list[str]:
    """The definitions, and the lines for the columns in view, as far as the budget goes."""
    names = {column.name for column in table.columns}
    lines = [
        f"{literal(note.term)} means {literal(shorten(note.meaning, MAX_NOTE_CHARACTERS))}"
        for note in notes
        if note.kind == "definition" or note.term in names
    ]
    return [line for line, used in zip(lines, accumulate(map(len, lines)), strict=True) if used <= MAX_NOTES_CHARACTERS]


def _list_of(count: int, table: TableView) -> Any:
    words: dict[str, Any] = {"question": (str, ...), "rationale": (str, ...)}
    listed: Any = list
    columns = (listed[one_of(column.name for column in table.columns)], Field(min_length=1, max_length=4))
    other = create_model("other", method=(one_of(["other"]), ...), columns=columns, **words)
    kinds = [call_schema(method, table.columns, **words) for method in _PROPOSABLE]
    return listed[any_of([*kinds, other])], Field(min_length=1, max_length=count)


def _question(item: dict[str, Any], profile: Profile, prompt: str, meanings: Meanings) -> Question | None:
    name, text, rationale = item.pop("method"), item.pop("question").strip(), item.pop("rationale").strip()
    links = link(text, profile, aliases=meanings.aliases)
    # A rationale is shown unchecked, so it may not carry a figure. One copied from the prompt is about another table.
    if link(rationale, profile).numbers or rationale in prompt:
        rationale = ""
    if meanings.defined:  # A call can name only the table's own columns, so the words are planned afresh.
        columns = [*links.columns, *(column for each in meanings.defined for column in each.reads)]
        return Question(text=text, origin="model", columns=list(dict.fromkeys(columns)), rationale=rationale)
    if name == "other":
        if not links.columns or text in prompt:
            return None
        return Question(text=text, origin="model", columns=links.columns, rationale=rationale)

    call = make_call(name, item, profile)
    if len(call.subjects) < len(item):
        return None
    question = question_for(call, "model")
    # Words that ask for more or less than the call does would head an answer to another question.
    narrows = links.values or links.numbers or any(map(_PICKS_ROWS.search, links.sentences))
    if narrows or set(links.columns) != set(call.subjects):
        return question
    return question.model_copy(update={"text": text, "rationale": rationale or question.rationale})


def _varied(questions: list[Question]) -> list[Question]:
    """A small model that has found one pattern repeats it for every column."""
    used: Counter[str] = Counter()
    kept = []
    for question in questions:
        method = question.plan.calls[0].method if question.plan else question.text
        used[method] += 1
        if used[method] <= MAX_OF_ONE_METHOD:
            kept.append(question)
    return kept


def _repeats(question: Question, chosen: list[Question]) -> bool:
    """The scan may have two things to say about the same columns. The model and recall get each set of them once."""
    return any(
        question.text.casefold() == other.text.casefold()
        or (not (_is_lead(question) and _is_lead(other)) and other.category == "eda" and _same_columns(question, other))
        for other in chosen
    )


def _is_lead(question: Question) -> bool:
    return question.origin == "scan" and not question.recalled


def _same_columns(first: Question, second: Question) -> bool:
    return set(first.columns) == set(second.columns)
