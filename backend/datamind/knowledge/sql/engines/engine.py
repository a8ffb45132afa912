"""Run a query in a thread that a time limit or a cancellation can stop."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Protocol, TypeVar

from datamind.errors import QueryFailed
from datamind.knowledge.sql.values import Row, distinct_names

Kept = TypeVar("Kept")

_PAUSE_SECONDS = 0.1


@dataclass
class Brake:
    """An engine sets `interrupt` for as long as it has something to stop. Another thread calls it."""

    interrupt: Callable[[], object] | None = None
    is_on: bool = False

    def pull(self) -> None:
        self.is_on = True
        # The query may end, and its connection close, at any moment.
        with suppress(Exception):
            if self.interrupt:
                self.interrupt()


class Engine(Protocol):
    def execute(self, sql: str, brake: Brake) -> AbstractContextManager[tuple[list[str], Iterator[Row]]]:
        """The columns' names, and rows that are fetched as they are read."""


async def run(engine: Engine, sql: str, keep: Callable[[list[str], Iterator[Row]], Kept], seconds: float) -> Kept:
    brake = Brake()

    def until_stopped(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            if brake.is_on:
                raise too_slow(seconds)
            yield row

    def work() -> Kept:
        with engine.execute(sql, brake) as (columns, rows):
            return keep(distinct_names(columns), until_stopped(rows))

    working = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        await asyncio.wait([working], timeout=seconds)
        if working.done():
            return working.result()
        raise too_slow(seconds)
    finally:
        # Again and again, because an interrupt that comes before the query has started is lost.
        while not working.done():
            await asyncio.to_thread(brake.pull)
            await asyncio.wait([working], timeout=_PAUSE_SECONDS)
        await asyncio.gather(working, return_exceptions=True)


def too_slow(seconds: float) -> QueryFailed:
    return QueryFailed(
        f"The query was stopped after {seconds:g} seconds. Narrow it, or raise DATAMIND__SQL__TIMEOUT_SECONDS."
    )
