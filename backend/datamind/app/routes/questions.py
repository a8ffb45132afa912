from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import Field, StringConstraints, model_validator
from sqlalchemy import select

from datamind.analysis.finding import Category, Origin, Recalled
from datamind.analysis.question import MAX_FIELDS, OutputType, user_question
from datamind.analysis.records.questions import most_relevant_first, rewrite_question, store_question
from datamind.analysis.records.runs import ACTIVE
from datamind.app.problems import problems
from datamind.app.schemas import Body, Goal, Reply, Words
from datamind.app.services import AnyDataset, Paged, ReadyDataset, Served, Services
from datamind.db import tables
from datamind.errors import NotFound, WrongState
from datamind.jobs import removal
from datamind.jobs.tasks.questions import Wish, propose
from datamind.jobs.tasks.runs import RunOptions, queue_runs

router = APIRouter(prefix="/datasets/{dataset_id}/questions", tags=["Questions"], responses=problems(404))

Fields = Annotated[
    list[Annotated[str, StringConstraints(max_length=80)]],
    Field(max_length=MAX_FIELDS, description="Names under which the finding's `answer` gives values."),
]


class QuestionRequest(Body):
    """With `question_text` it adds your own question. Otherwise DataMind proposes some."""

    question_text: Words | None = None
    fields: Fields = []
    goal: Goal | None = Field(default=None, description="What you want to learn from the table.")
    count: int | None = Field(default=None, ge=1, le=100)
    use_rag: bool | None = Field(default=None, description="Whether to draw on the analyses of similar tables.")
    run: bool = Field(default=False, description="Queue a run of each question as soon as it is there.")
    wait: bool = Field(default=True, description="If false, proposing answers at once with no questions, and goes on.")

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        is_own = self.question_text is not None
        if (is_own and (self.goal or self.count)) or (self.fields and not is_own):
            raise ValueError("give question_text and fields for your own question, or goal and count for proposals")
        return self


class QuestionEdit(Body):
    question_text: Words
    fields: Fields = []


class Question(Reply):
    id: str
    category: Category
    origin: Origin
    question_text: str = Field(validation_alias="text")
    target_columns: list[str] = Field(validation_alias="columns")
    expected_output_type: OutputType
    rationale: str
    fields: list[str]
    recalled: Recalled | None = Field(description="The past question that this one comes from.")
    created_at: datetime


@router.post("", responses=problems(409, 503))
async def add_questions(dataset: ReadyDataset, services: Served, body: QuestionRequest | None = None) -> list[Question]:
    """Answers when the last question is there. One that the dataset has already keeps its id."""
    body = body or QuestionRequest()
    if body.question_text is None:
        wish = Wish(goal=body.goal or None, count=body.count, use_rag=body.use_rag, run=body.run)
        return await _with_ids(services, await propose(services.workshop, dataset.id, wish, wait=body.wait))
    question = user_question(body.question_text, body.fields)
    async with services.db.write() as session:
        row = await store_question(session, dataset.id, question)
    if body.run:
        await queue_runs(services.workshop, dataset.id, [row.id], RunOptions(use_rag=body.use_rag))
    return [Question.model_validate(row)]


@router.get("")
async def list_questions(dataset: AnyDataset, services: Served, page: Paged) -> list[Question]:
    """The latest proposals in their order, then earlier ones, then your own."""
    questions = most_relevant_first(select(tables.ResearchQuestion).filter_by(dataset_id=dataset.id))
    async with services.db.read() as session:
        return [Question.model_validate(row) for row in await session.scalars(page.of(questions))]


@router.patch("/{rq_id}", responses=problems(409))
async def edit_question(rq_id: str, body: QuestionEdit, dataset: AnyDataset, services: Served) -> Question:
    """It becomes your own question. Its finished runs keep the words that they answered."""
    await services.owned(tables.ResearchQuestion, dataset, rq_id)
    question, run = user_question(body.question_text, body.fields), tables.AnalysisRun
    async with services.db.write() as session:
        if not (row := await session.get(tables.ResearchQuestion, rq_id)):
            raise NotFound("The question has just been deleted.")
        if await session.scalar(select(run.id).where(run.question_id == rq_id, run.status.in_(ACTIVE)).limit(1)):
            raise WrongState("A run of this question has not ended. Wait for it, or cancel it.")
        if (row.text, row.fields) != (question.text, question.fields):
            rewrite_question(session, row, question)
    return Question.model_validate(row)


@router.delete("/{rq_id}", status_code=204)
async def delete_question(rq_id: str, dataset: AnyDataset, services: Served) -> None:
    """Its runs and their findings go with it."""
    await services.owned(tables.ResearchQuestion, dataset, rq_id)
    await removal.delete_question(services.workshop, dataset, rq_id)


async def _with_ids(services: Services, ids: Sequence[str]) -> list[Question]:
    async with services.db.read() as session:
        rows = await session.scalars(select(tables.ResearchQuestion).where(tables.ResearchQuestion.id.in_(ids)))
        return [Question.model_validate(row) for row in sorted(rows, key=lambda row: ids.index(row.id))]
