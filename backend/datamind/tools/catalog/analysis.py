import asyncio
from dataclasses import replace

from pydantic import BaseModel, Field
from sqlalchemy import select

from datamind import errors
from datamind.analysis.finding import Finding, raise_if_nothing_could_run
from datamind.datasets.profile.document import ProfileDocument, profile_document
from datamind.db import Database, tables
from datamind.methods.words import count, listing
from datamind.tools.context import Context
from datamind.tools.tool import Arguments, Change, Evidence, Result, Tool, Words, tool

_MOST_COLUMNS = 40
_MOST_ALERTS = 5


class OnDataset(Arguments):
    dataset: Words = Field(description="Its table name, file name or id.")


class Profiled(ProfileDocument, Result):
    filename: str

    def evidence(self) -> list[Evidence]:
        names = listing([column.name for column in self.schema_summary], limit=_MOST_COLUMNS)
        size = f"{self.filename} has {count(self.row_count, 'row')} and {count(self.column_count, 'column')}"
        alerts = [alert.text for alert in self.alerts[:_MOST_ALERTS]] or ["The profile found nothing wrong with it."]
        return [Evidence(source=self.filename, text=text) for text in (f"{size}: {names}.", *alerts)]


class Found(BaseModel):
    """A finding, and the ids under which the HTTP API has it."""

    filename: str
    dataset_id: str
    insight_id: str | None
    finding: Finding

    def evidence(self) -> list[Evidence]:
        finding = self.finding
        unchecked = ["Nothing confirmed this script's method."] if finding.verdict == "unchecked" else []
        used = [Evidence(source=note.source, text=note.text) for note in finding.knowledge]
        text = " ".join([finding.text, *(caveat.text for caveat in finding.caveats), *unchecked])
        return [Evidence(source=f"Analysis of {self.filename}", text=text), *used]


class Answered(Found, Result):
    def evidence(self) -> list[Evidence]:
        return super().evidence() if self.finding.status == "succeeded" else []

    def why_empty(self) -> str:
        return self.finding.text


class Findings(Result):
    findings: list[Found]

    def evidence(self) -> list[Evidence]:
        return [each.evidence()[0] for each in self.findings if each.finding.status == "succeeded"]


class Analysed(Findings, Change):
    report_id: str


@tool("read")
async def dataset_profile(context: Context, arguments: OnDataset) -> Profiled:
    """Describe a dataset: its columns, their statistics, and faults such as missing values or duplicates."""
    from datamind.datasets.load import load_as_read

    dataset = await load_as_read(context.workspace.db, await context.workspace.sql.dataset_id(arguments.dataset))
    return Profiled(**dict(profile_document(dataset.profile)), filename=dataset.filename)


class Ask(OnDataset):
    question: Words
    fields: list[str] = Field(default=[], description="Names of values to return.")


@tool("read")
async def dataset_ask(context: Context, arguments: Ask) -> Answered:
    """Answer a statistical question about one dataset, with a chart: differences, correlations, trends, outliers."""
    from datamind.analysis.question import user_question
    from datamind.datasets.load import load_cleaned

    db, question = context.workspace.db, user_question(arguments.question, arguments.fields)
    dataset = await load_cleaned(db, await context.workspace.sql.dataset_id(arguments.dataset))
    async with context.analyst() as analyst:
        finding = await replace(analyst, session=context.caller.conversation).ask(dataset, question)
        raise_if_nothing_could_run([finding])
    return Answered(**dict(await _found(context.live_db, dataset.id, dataset.filename, finding)))


class Analyze(OnDataset):
    goal: Words | None = Field(default=None, description="What to learn from it.")
    questions: int = Field(default=5, ge=1, le=100, description="How many questions to answer.")


@tool("write")
async def dataset_analyze(context: Context, arguments: Analyze) -> Analysed:
    """Analyse a whole dataset: propose questions, answer them, and store a report. It takes minutes."""
    from datamind.datasets.load import load_cleaned
    from datamind.db.base import new_id
    from datamind.reports import build_report, save_report

    db, report_id = context.workspace.db, new_id()
    dataset = await load_cleaned(db, await context.workspace.sql.dataset_id(arguments.dataset))
    findings: list[Finding] = []
    async with context.analyst() as analyst:
        settings = analyst.settings.but(analysis={"questions": arguments.questions})
        await replace(analyst, settings=settings, session=context.caller.conversation).explore(
            dataset, arguments.goal, findings
        )
        raise_if_nothing_could_run(findings)
    report = build_report(dataset, findings, model=analyst.models.name, goal=arguments.goal)
    await save_report(db, report, report_id)
    found = [await _found(db, dataset.id, dataset.filename, finding) for finding in report.findings]
    return Analysed(changed=True, summary=report.summary.brief, report_id=report_id, findings=found)


class Search(Arguments):
    query: str = Field(default="", max_length=4000, description="Leave it out for the latest findings.")
    dataset: Words | None = Field(default=None, description="Only this dataset's.")
    limit: int = Field(default=5, ge=1, le=50)


@tool("read")
async def insight_search(context: Context, arguments: Search) -> Findings:
    """Search what earlier analyses found."""
    from datamind.analysis.records.findings import current_insights, stored_finding
    from datamind.knowledge.words import WordIndex

    if context.pinned:
        raise errors.WrongState("Findings are in no revision. Leave out operation_id to search the live ones.")
    db = context.workspace.db
    dataset_id = await context.workspace.sql.dataset_id(arguments.dataset) if arguments.dataset else None
    rows = {row.id: (row, name) for row, name in await current_insights(db, dataset_id)}
    texts = {key: f"{name} {row.finding['question']} {row.summary_text}" for key, (row, name) in rows.items()}
    best = await asyncio.to_thread(lambda: list(WordIndex(texts).scores(arguments.query) if arguments.query else rows))
    return Findings(
        findings=[
            Found(filename=name, dataset_id=row.dataset_id, insight_id=row.id, finding=stored_finding(db, row))
            for row, name in (rows[key] for key in best[: arguments.limit])
        ]
    )


async def _found(db: Database, dataset_id: str, filename: str, finding: Finding) -> Found:
    async with db.read() as session:
        insight_id = await session.scalar(select(tables.Insight.id).filter_by(run_id=finding.run_id))
    return Found(filename=filename, dataset_id=dataset_id, insight_id=insight_id, finding=finding)


TOOLS: tuple[Tool, ...] = (dataset_profile, dataset_ask, dataset_analyze, insight_search)
