"""Propose a dataset's questions, once, outside the graph that answers each."""

import logging
from typing import Any

from pydantic import Field, create_model

from datamind.analysis.describe import TableView, fit_prompt
from datamind.analysis.finding import Category
from datamind.analysis.planning.catalog import METHODS, make_call, question_for
from datamind.analysis.planning.linking import link, words_of
from datamind.analysis.planning.schemas import any_of, call_schema, one_of
from datamind.analysis.question import Question
from datamind.analysis.scan import leading_calls, quality_calls
from datamind.config import Settings
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset
from datamind.errors import ModelError, ModelUnavailable
from datamind.llm import LLM, Recorder
from datamind.prompts import render

log = logging.getLogger(__name__)

TOKENS_PER_QUESTION = 110
MAX_PROPOSED = 16


async def question_generator(
    dataset: Dataset, goal: str | None, settings: Settings, llm: LLM | None, record: Recorder
) -> list[Question]:
    """The model's questions first; the scan's fill the places that it leaves or repeats."""
    profile, count = dataset.profile, settings.analysis.questions
    checks = [question_for(call, "scan") for call in quality_calls(profile)]
    leads = [question_for(call, "scan") for call in leading_calls(profile, goal, count)]
    wanted_checks = min(len(checks), (count + 1) // 5)

    proposed: list[Question] = []
    if llm:
        wanted: dict[Category, int] = {"preprocessing": wanted_checks, "eda": min(count - wanted_checks, MAX_PROPOSED)}
        try:
            proposed = await _propose(llm, profile, goal, wanted, leads, settings.data.sample_rows, record)
        except ModelUnavailable:
            raise
        except ModelError as error:
            log.warning("The model proposed no questions, so the scan's are used. %s", error)

    candidates = _without_repeats([*proposed, *checks, *leads])
    eda = [question for question in candidates if question.category == "eda"][: count - wanted_checks]
    return [question for question in candidates if question.category == "preprocessing"][: count - len(eda)] + eda


async def _propose(
    llm: LLM,
    profile: Profile,
    goal: str | None,
    wanted: dict[Category, int],
    leads: list[Question],
    sample_rows: int,
    record: Recorder,
) -> list[Question]:
    max_tokens = TOKENS_PER_QUESTION * sum(wanted.values())
    prompt, table = fit_prompt(
        llm,
        max_tokens,
        profile,
        goal or "",
        sample_rows,
        lambda table: render("questions", methods=METHODS.values(), table=table, goal=goal, wanted=wanted, leads=leads),
    )
    lists = {category: _list_of(category, size, table) for category, size in wanted.items() if size}
    reply = await llm.structured(prompt, create_model("Questions", **lists), max_tokens=max_tokens, record=record)
    questions = (_question(item, profile) for items in reply.model_dump().values() for item in items)
    return [question for question in questions if question]


def _list_of(category: Category, size: int, table: TableView) -> Any:
    words: dict[str, Any] = {"question": (str, ...), "rationale": (str, ...)}
    listed: Any = list
    kinds = [call_schema(method, table.columns, **words) for method in METHODS.values() if method.category == category]
    if category == "eda":
        columns = (listed[one_of(column.name for column in table.columns)], Field(min_length=1, max_length=4))
        kinds.append(create_model("other", method=(one_of(["other"]), ...), columns=columns, **words))
    return listed[any_of(kinds)], Field(min_length=1, max_length=size)


def _question(item: dict[str, Any], profile: Profile) -> Question | None:
    name, text, rationale = item.pop("method"), item.pop("question").strip(), item.pop("rationale").strip()
    links = link(text, profile)
    # A rationale is shown unchecked, so it may not carry a figure.
    rationale = "" if link(rationale, profile).numbers else rationale
    if name == "other":
        if not links.columns:
            return None
        return Question(text=text, origin="model", columns=links.columns, rationale=rationale)

    if "columns" in item:
        item["columns"] = list(dict.fromkeys(item["columns"]))
    call = make_call(name, item, profile)
    if len(call.subjects) < len(item):
        return None
    question = question_for(call, "model")
    # Words that ask for more or less than the call does would head an answer to another question.
    if set(links.columns) != set(call.subjects) or links.values or links.numbers:
        return question
    return question.model_copy(update={"text": text, "rationale": rationale or question.rationale})


def _without_repeats(questions: list[Question]) -> list[Question]:
    """One question for each preprocessing method, and for each set of columns otherwise."""
    seen: set[object] = set()
    kept = []
    for question in questions:
        is_check = question.plan and question.category == "preprocessing"
        subject = question.plan.calls[0].method if question.plan and is_check else frozenset(question.columns)
        keys = {subject, tuple(words_of(question.text))}
        if seen.isdisjoint(keys):
            kept.append(question)
            seen |= keys
    return kept
