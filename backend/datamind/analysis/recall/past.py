"""What is remembered, and how it is read back from SQL. No fact of a past finding is ever read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Select, Text, bindparam, cast, func, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import aliased

from datamind.analysis.finding import Finding, Recalled, Use
from datamind.analysis.planning.plan import Plan
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset
from datamind.db import Database, tables

MAX_INSIGHTS_OF_A_TABLE = 40


@dataclass(frozen=True)
class Precedent:
    """A question that was answered about a similar table. Without a plan, a model wrote its script."""

    dataset: str
    profile: Profile
    similarity: float
    question: str
    columns: list[str]
    asked_by_user: bool
    supported: bool
    plan: Plan | None
    code: str
    # The finding's text, if a model worded it and it passed the check.
    wording: str | None

    def used_for(self, use: Use) -> Recalled:
        return Recalled(
            dataset=self.dataset, question=self.question, similarity=round(self.similarity, 3), used_for=use
        )


@dataclass(frozen=True)
class Neighbour:
    dataset_id: str
    revision: str
    filename: str
    similarity: float
    table_path: str
    profile: Profile


def is_worth_recalling(finding: Finding) -> bool:
    """Every table gets its own quality checks, and a script that needed correcting is too often still wrong."""
    is_sound = finding.verdict != "unchecked" or (finding.attempts == 1 and bool(finding.facts or finding.chart))
    # A definition can be forgotten, or belong to one conversation, and must not come back through a past script.
    is_general = all(note.kind != "definition" for note in finding.knowledge)
    return finding.status == "succeeded" and finding.category == "eda" and is_sound and is_general


async def remember_table(session: AsyncSession, dataset: Dataset) -> None:
    """Put a table in line for the index, in the transaction that stores its insight."""
    key = {"dataset_id": dataset.id, "revision": dataset.basis}
    if not await session.scalar(select(tables.RememberedTable.id).filter_by(**key)):
        session.add(tables.RememberedTable(**key))


async def count_remembered(db: Database) -> tuple[int, int]:
    """The numbers of insights and of datasets."""
    counts = select(func.count(), func.count(tables.Insight.dataset_id.distinct())).where(tables.Insight.recallable)
    async with db.read() as session:
        insights, datasets = (await session.execute(counts)).one()
    return insights, datasets


async def current_neighbours(session: AsyncSession, similarities: dict[str, float], but: str) -> Iterator[Neighbour]:
    """Those remembered tables that are not stale and not of the dataset `but`, nearest first."""
    rows = await session.execute(_neighbours(), {"ids": list(similarities), "but": but})
    return (
        Neighbour(
            row.dataset_id,
            row.revision,
            row.filename,
            similarities[row.id],
            row.path,
            Profile.model_validate_json(row.profile),
        )
        for row in sorted(rows, key=lambda row: (-similarities[row.id], row.filename))
    )


async def profile_of(db: Database, table_id: str) -> Profile | None:
    """None if its dataset has been deleted meanwhile."""
    async with db.read() as session:
        row = (await session.execute(_remembered().where(tables.RememberedTable.id == table_id))).first()
    return Profile.model_validate_json(row.profile) if row else None


async def precedents_of(session: AsyncSession, neighbour: Neighbour) -> list[Precedent]:
    """The user's own questions first. A question that was asked again counts once."""
    rows = (await session.execute(_insights(), {"dataset": neighbour.dataset_id, "basis": neighbour.revision})).all()
    # Oldest first again, because an analysis asks its best questions first.
    distinct = sorted({row.text: row for row in reversed(rows)}.values(), key=lambda row: not row.by_user)
    return [
        Precedent(
            dataset=neighbour.filename,
            profile=neighbour.profile,
            similarity=neighbour.similarity,
            question=row.text,
            columns=row.used,
            asked_by_user=row.by_user,
            supported=row.verdict == "supported",
            plan=Plan.model_validate(row.plan) if row.plan else None,
            code=row.code,
            wording=row.summary_text if row.wording == "model" else None,
        )
        for row in distinct
    ]


def _remembered() -> Select[*tuple[Any, ...]]:
    """Each remembered table with its file and its profile, which is left as text until it is needed."""
    table, as_read, cleaned = tables.RememberedTable, aliased(tables.DatasetProfile), tables.CleanedTable
    return (
        select(
            table.id,
            table.dataset_id,
            table.revision,
            func.coalesce(cleaned.table_path, as_read.table_path).label("path"),
            cast(func.coalesce(cleaned.profile, as_read.profile), Text).label("profile"),
        )
        .outerjoin(as_read, (as_read.dataset_id == table.dataset_id) & (as_read.revision == table.revision))
        .outerjoin(cleaned, (cleaned.dataset_id == table.dataset_id) & (cleaned.revision == table.revision))
    )


# Building these statements takes longer than running them.
@cache
def _neighbours() -> Select[*tuple[Any, ...]]:
    table, dataset, current = tables.RememberedTable, tables.Dataset, tables.DatasetProfile
    return (
        _remembered()
        .add_columns(dataset.filename)
        .join(dataset, dataset.id == table.dataset_id)
        .join(current, tables.IS_CURRENT_PROFILE)
        .where(table.id.in_(bindparam("ids")), table.revision == current.basis, dataset.id != bindparam("but"))
    )


@cache
def _insights() -> Select[*tuple[Any, ...]]:
    """A table's latest insights, and those of the user's own questions before any other."""
    insight, run, script = tables.Insight, tables.AnalysisRun, tables.GeneratedCode
    by_user = (insight.finding["origin"].as_string() == "user").label("by_user")
    return (
        select(
            run.question_text.label("text"),
            by_user,
            script.plan,
            script.code,
            insight.summary_text,
            insight.finding["columns"].label("used"),
            insight.finding["verdict"].as_string().label("verdict"),
            insight.finding["wording"].as_string().label("wording"),
        )
        .select_from(insight)
        .join(run, run.id == insight.run_id)
        .join(script, (script.run_id == run.id) & (script.attempt == run.attempts))
        .where(insight.dataset_id == bindparam("dataset"), insight.recallable, run.basis == bindparam("basis"))
        .order_by(by_user.desc(), run.created_at.desc())
        .limit(MAX_INSIGHTS_OF_A_TABLE)
    )
