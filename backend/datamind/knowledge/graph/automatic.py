"""The triples that datasets give by themselves. None is stored, so each goes with its dataset."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import select

from datamind.datasets.load import load_cleaned
from datamind.db import Database, tables
from datamind.db.stale import stale_runs
from datamind.errors import NotFound
from datamind.knowledge.graph.joins import Join, Table, likely_joins
from datamind.knowledge.graph.names import tidy
from datamind.knowledge.graph.triple import Triple
from datamind.knowledge.sql.names import table_names
from datamind.methods.words import shorten

_LONGEST_FINDING = 240


@dataclass(frozen=True)
class Holdings:
    """All that the triples depend on, and quick to read: equal holdings give equal triples."""

    names: dict[str, str]
    bases: dict[str, str]
    # A dataset's id, the finding's text and its columns.
    findings: list[tuple[str, str, list[str]]]


async def holdings(db: Database) -> Holdings:
    names, stale = await table_names(db), await stale_runs(db)
    file, read, insight = tables.Dataset, tables.DatasetProfile, tables.Insight
    bases = select(file.id, read.basis).join(read, tables.IS_CURRENT_PROFILE)
    found = select(insight.run_id, insight.dataset_id, insight.summary_text, insight.finding["columns"])
    async with db.read() as session:
        rows = await session.execute(found.order_by(insight.created_at))
        findings = [(dataset, text, columns or []) for run, dataset, text, columns in rows if run not in stale]
        return Holdings(names, dict((await session.execute(bases)).all()), findings)


async def triples_of(db: Database, held: Holdings) -> list[Triple]:
    by_id = {}
    for dataset_id, name in held.names.items():
        # Another process may have deleted it just now.
        with suppress(NotFound):
            by_id[dataset_id] = Table(name, await load_cleaned(db, dataset_id))
    triples = list(_joins(await likely_joins(db, list(by_id.values()))))
    for table in by_id.values():
        for column in table.dataset.profile.columns:
            name = f"{table.name}.{column.name}"
            triples.append(_triple((table.name, "dataset"), "has_column", (name, "column"), [table.name]))
    for dataset_id, text, columns in held.findings:
        if dataset_id in by_id and tidy(text):
            triples += _finding(by_id[dataset_id], text, columns)
    return triples


def _joins(joins: Sequence[Join]) -> Iterator[Triple]:
    conditions = defaultdict(list)
    for join in joins:
        column, key = f"{join.table}.{join.column}", f"{join.key_table}.{join.key}"
        conditions[join.table, join.key_table].append(f"{column} = {key}")
        detail = f"({int(join.overlap * 100)}% of its values are there)"
        yield _triple((column, "column"), "refers_to", (key, "column"), [join.table, join.key_table], detail)
    for (table, other), each in conditions.items():
        yield _triple((table, "dataset"), "joins", (other, "dataset"), [table, other], f"on {' or '.join(each)}")


def _finding(table: Table, text: str, columns: Sequence[str]) -> Iterator[Triple]:
    finding = shorten(tidy(text), _LONGEST_FINDING), "finding"
    yield _triple((table.name, "dataset"), "has_finding", finding, [table.name])
    for column in table.dataset.profile.columns:
        if column.name in columns:
            yield _triple((f"{table.name}.{column.name}", "column"), "has_finding", finding, [table.name])


def _triple(start: tuple[str, str], relation: str, end: tuple[str, str], of: list[str], detail: str = "") -> Triple:
    return Triple(
        subject=start[0],
        subject_type=start[1],
        relation=relation,
        object=end[0],
        object_type=end[1],
        detail=detail,
        sources=[f"table {name}" for name in of],
    )
