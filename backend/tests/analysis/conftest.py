import pytest
from sqlalchemy import select

from datamind.analysis.analyst import Analyst
from datamind.analysis.models import Models
from datamind.analysis.scan import Family
from datamind.config import load_settings


async def answer_all(analyst, dataset, questions, findings=None, family=None):
    async def arriving():
        for question in questions:
            yield question

    findings = [] if findings is None else findings
    await analyst.answer_all(dataset, arriving(), family or Family(), findings)
    return findings


@pytest.fixture
def updates():
    return []


@pytest.fixture
def route(updates):
    """The nodes that have run so far."""
    return lambda: [change.node for change in updates if change.node]


@pytest.fixture
def analyst(db, warm_sandbox, updates):
    def make(model=None, *, sample_rows=None, **analysis):
        llm = model.llm if model else None
        settings = load_settings(analysis=analysis, data={"sample_rows": sample_rows})
        return Analyst(db, settings, Models(llm, llm, llm), warm_sandbox, updates.append)

    return make


@pytest.fixture
def rows(db):
    async def read(table):
        async with db.read() as session:
            return list(await session.scalars(select(table).order_by(table.created_at)))

    return read
