"""What is remembered, and how it is read back from SQL. No fact of a past finding is ever read."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncSession

from datamind.analysis.finding import Finding, Recalled, Use
from datamind.analysis.planning.plan import Plan
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset
from datamind.db import Database, tables

MAX_INSIGHTS_OF_A_TABLE = 40


@dataclass(frozen=True)
class StoredTable:
    path: Path
    profile: Profile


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


def is_worth_recalling(finding: Finding) -> bool:
    """Every table gets its own quality checks, and a script that needed correcting is too often still wrong."""
    is_sound = finding.verdict != "unchecked" or (finding.attempts == 1 and bool(finding.facts or finding.chart))
    return finding.status == "succeeded" and finding.category == "eda" and is_sound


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


async def current_neighbours(db: Database, similarities: dict[str, float], but: Collection[str]) -> list[Neighbour]:
    """Those remembered tables that are not stale and belong to none of the datasets in `but`, nearest first."""
    table, dataset, profile = tables.RememberedTable, tables.Dataset, tables.DatasetProfile
    query = (
        select(table.id, table.dataset_id, table.revision, dataset.filename)
        .join(dataset, dataset.id == table.dataset_id)
        .join(profile, (profile.dataset_id == dataset.id) & (profile.revision == dataset.revision))
        .where(table.id.in_(similarities), table.revision == profile.basis, dataset.id.not_in(but))
    )
    async with db.read() as session:
        rows = await session.execute(query)
    found = (Neighbour(row.dataset_id, row.revision, row.filename, similarities[row.id]) for row in rows)
    return sorted(found, key=lambda each: (-each.similarity, each.filename))


async def stored_table(db: Database, dataset_id: str, revision: str) -> StoredTable | None:
    """None if the dataset has been deleted meanwhile."""
    async with db.read() as session:
        for stage in (tables.DatasetProfile, tables.CleanedTable):
            query = select(stage.table_path, stage.profile).filter_by(dataset_id=dataset_id, revision=revision)
            if row := (await session.execute(query)).first():
                return StoredTable(db.folder / row.table_path, Profile.model_validate(row.profile))
    return None


async def precedents_of(db: Database, neighbour: Neighbour, profile: Profile) -> list[Precedent]:
    """The user's own questions first, and then the latest. A question that was asked again counts once."""
    insight, run, question, script = tables.Insight, tables.AnalysisRun, tables.ResearchQuestion, tables.GeneratedCode
    by_user = (question.origin == "user").label("by_user")
    query = (
        select(
            question.text,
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
        .join(question, question.id == run.question_id)
        .join(script, (script.run_id == run.id) & (script.attempt == run.attempts))
        .where(insight.dataset_id == neighbour.dataset_id, insight.recallable, run.basis == neighbour.revision)
        .order_by(by_user.desc(), question.created_at.desc())
        .limit(MAX_INSIGHTS_OF_A_TABLE)
    )
    async with db.read() as session:
        rows = (await session.execute(query)).all()
    # Oldest first again, because an analysis asks its best questions first.
    distinct = sorted({row.text: row for row in reversed(rows)}.values(), key=lambda row: not row.by_user)
    return [
        Precedent(
            dataset=neighbour.filename,
            profile=profile,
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
