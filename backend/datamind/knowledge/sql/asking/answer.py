"""Link, ask the model, repair, check and run. A draft that fails gets one more try."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from sqlglot import exp

from datamind.errors import BadReply, NotFound, QueryFailed, Refused
from datamind.knowledge.background import Note
from datamind.knowledge.background.definitions import is_arithmetic
from datamind.knowledge.sql.asking.cells import cells_named
from datamind.knowledge.sql.asking.checks import drop_made_up, left_out, made_up
from datamind.knowledge.sql.asking.doubt import Doubt
from datamind.knowledge.sql.asking.linking import Links, likeliest, link, mentions_in
from datamind.knowledge.sql.asking.meanings import spelled_out
from datamind.knowledge.sql.asking.naming import name_the_keys
from datamind.knowledge.sql.asking.repairs import repaired, sql_in, written
from datamind.knowledge.sql.asking.shape import wrong_shape
from datamind.knowledge.sql.asking.view import view_of
from datamind.knowledge.sql.model import Rows, Table
from datamind.knowledge.sql.surface import Sql
from datamind.llm import LLM
from datamind.llm.client import Recorder
from datamind.prompts import render

MAX_REPLY_TOKENS = 250
MAX_SEARCHED_TABLES = 8
MAX_DESCRIBED_COLUMNS = 300


@dataclass(frozen=True)
class Reading:
    links: Links
    notes: list[Note]

    @property
    def fit(self) -> int:
        """How many of the question's words are accounted for."""
        return len(replace(self.links, mentions=[each for each in self.links.mentions if each.is_whole]).places)


@dataclass(frozen=True)
class Asker:
    sql: Sql
    # Given a question and column names, what the workspace knows about them.
    background: Callable[[str, Sequence[str]], Awaitable[list[Note]]]
    may_show_private: bool

    async def read(self, question: str, database: str | None) -> Reading:
        """Without a database, the question is about the datasets, unless a connection fits it better."""
        tables = await self.sql.tables(database)
        readings = [await self._read(question, tables)]
        if not database and (not readings[0].links.named_tables or readings[0].fit < 2):
            for connection in await self.sql.connections():
                with suppress(QueryFailed):
                    readings.append(await self._read(question, await self.sql.tables(connection.name)))
        best = max(readings, key=lambda each: (each.fit, bool(each.links.tables)))
        if best.links.tables:
            return best
        if len(tables) == 1:
            return Reading(Links(best.links.question, tables, [], [], []), best.notes)
        known = f"The tables are: {', '.join(each.name for each in tables[:20])}." if tables else "Import a table."
        raise NotFound(f"The question names no table, column or value that is known. {known}")

    async def answer(self, reading: Reading, llm: LLM, record: Recorder) -> Rows:
        view = view_of(reading.links, reading.notes, may_show_private=self.may_show_private)
        prompt, problem = render("sql", **view), ""
        for _ in range(2):
            draft = ""
            try:
                draft = sql_in(await llm.text(prompt, max_tokens=MAX_REPLY_TOKENS, record=record))
                return await self._run(await asyncio.to_thread(_trusted, draft, reading), reading.links)
            except Doubt as doubt:
                problem, told = str(doubt), f"{doubt} {doubt.advice}".strip()
            except (BadReply, Refused) as error:
                # What follows the cause is for whoever wrote the SQL.
                problem, told = re.split(r"(?<=\.) ", str(error))[0], str(error)
            except QueryFailed as error:
                problem = str(error)
                # An engine's error can quote a cell.
                told = problem if self.may_show_private else re.split(r"""['"\d]""", problem)[0]
            prompt = render("sql", **view | {"draft": draft, "problem": told})
        raise QueryFailed(
            f"No query could be trusted to answer this. {problem} "
            "Ask in the words of the table's columns, or write the SQL for db_query_sql."
        )

    async def _read(self, question: str, tables: list[Table]) -> Reading:
        ranked = await asyncio.to_thread(lambda: likeliest(tables, mentions_in(question, tables)))
        columns = list(dict.fromkeys(column.name for table in ranked for column in table.columns))
        notes = await self.background(question, columns[:MAX_DESCRIBED_COLUMNS]) if tables else []
        question = spelled_out(question, notes, tables)
        mentions = await asyncio.to_thread(mentions_in, question, tables)
        ranked = await asyncio.to_thread(likeliest, tables, mentions)
        cells = await cells_named(self.sql, question, ranked[:MAX_SEARCHED_TABLES])
        links = await asyncio.to_thread(link, question, ranked, mentions, cells)
        shown = {column.name for table in links.tables for column in table.columns}
        return Reading(links, [note for note in notes if note.kind == "definition" or note.term in shown])

    async def _run(self, tree: exp.Query, links: Links) -> Rows:
        database = links.tables[0].database
        return await self.sql.query(written(tree, await self.sql.dialect(database)), database)


def _trusted(draft: str, reading: Reading) -> exp.Query:
    links = reading.links
    formulas = [note.term for note in reading.notes if note.kind == "definition" and is_arithmetic(note.meaning)]
    tree = repaired(draft, links, formulas[0] if formulas else None)
    drop_made_up(tree, links)
    found = chain(left_out(tree, links), made_up(tree, links), wrong_shape(tree, links))
    if doubts := list({str(each): each for each in found}.values())[:2]:
        raise Doubt(" ".join(map(str, doubts)), " ".join(each.advice for each in doubts if each.advice))
    name_the_keys(tree, links)
    return tree
