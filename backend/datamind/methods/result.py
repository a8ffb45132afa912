"""What a method returns, and how a script shows it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from datamind.methods import figures, style, words
from datamind.methods.caveats import Caveats
from datamind.methods.charts import frame
from datamind.methods.outcome import OUTCOMES, RESULTS_FILE, Fact, Outcome, Table

MAX_ROWS = 20
MAX_GROUPS = 60


@dataclass(frozen=True)
class Result:
    """A method's findings and, if it has a chart, the function that draws it on an empty figure."""

    outcome: Outcome
    draw: Callable[[Figure], None] | None = None

    def __getitem__(self, fact: str) -> Any:
        if fact not in self.outcome.facts:
            raise KeyError(f"The result has no fact {fact!r}. It has: {', '.join(list(self.outcome.facts)[:40])}.")
        return self.outcome.facts[fact]

    def with_fact(self, name: str, value: object) -> "Result":
        """A copy that holds one more fact, and states it. None adds nothing."""
        fact = _plain(value)
        if fact is None:
            return self
        if isinstance(fact, bool):
            statement = f"{words.capital(words.noun(name))}: {'yes' if fact else 'no'}."
        else:
            statement = f"The {words.noun(name)} is {_cell(fact)}."
        changes = {"facts": self.outcome.facts | {name: fact}, "sentence": f"{self.outcome.sentence} {statement}"}
        return replace(self, outcome=self.outcome.model_copy(update=changes))

    def with_open_rows(self, df: pd.DataFrame, start: str, end: str) -> "Result":
        """For a result about the time from `start` to `end`: a copy whose caveat tells of the rows with no end."""
        caveats = Caveats(list(self.outcome.caveats))
        caveats.still_open(int((df[start].notna() & df[end].isna()).sum()), len(df), end)
        changes = {"facts": self.outcome.facts | plain_facts(caveats.facts), "caveats": caveats.items}
        return replace(self, outcome=self.outcome.model_copy(update=changes))

    def __str__(self) -> str:
        lines = [self.outcome.sentence, *(f"Caveat: {caveat.text}" for caveat in self.outcome.caveats)]
        if self.outcome.table:
            lines += ["", *_table_lines(self.outcome.table)]
        return "\n".join(lines)


def show(*results: Result, chart: bool = True, scope: str = "") -> None:
    """Print the results, add them to `./output/results.json`, and draw the first that has a chart.

    `scope` ends the chart's title, to say which rows it shows.
    """
    for result in results:
        if not isinstance(result, Result):
            raise ValueError(f"show() takes the results of methods, not a {type(result).__name__}. Use print() for it.")
    output = Path("output")
    output.mkdir(exist_ok=True)
    file = output / RESULTS_FILE
    earlier = OUTCOMES.validate_json(file.read_bytes()) if file.exists() else []
    file.write_bytes(OUTCOMES.dump_json([*earlier, *(result.outcome for result in results)]))
    print(*results, sep="\n\n")

    draw = next((result.draw for result in results if result.draw), None)
    if chart and draw:
        with matplotlib.rc_context(style.settings()):
            figure = Figure()
            draw(figure)
            if scope:
                frame.heading(figure, figure.get_gid() or "", f"{' '.join(figure.get_suptitle().split())}, {scope}")
            figures.save(figure, output)


def plain_facts(values: Mapping[str, object]) -> dict[str, Fact]:
    """Python scalars in place of NumPy's, leaving out what is absent or not finite."""
    return {name: fact for name, value in values.items() if (fact := _plain(value)) is not None}


def table(columns: Sequence[str], rows: Iterable[Iterable[object]], total_rows: int) -> Table:
    """The first rows of a result. `rows` may be lazy and long."""
    return Table(
        columns=[words.capital(title) for title in columns],
        rows=[[_plain(cell) for cell in row] for row in islice(rows, MAX_ROWS)],
        total_rows=total_rows,
    )


def _plain(value: object) -> Fact | None:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value if isinstance(value, Fact) else str(value)


def _table_lines(result: Table) -> list[str]:
    columns = []
    for index, title in enumerate(result.columns):
        values = [row[index] for row in result.rows]
        cells = [title, *map(_cell, values)]
        pad = str.ljust if any(isinstance(value, str) for value in values) else str.rjust
        columns.append([pad(cell, max(map(len, cells))) for cell in cells])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    if result.total_rows > len(result.rows):
        lines.append(f"(first {len(result.rows)} of {result.total_rows:,} rows)")
    return lines


def _cell(value: Fact | None) -> str:
    if value is None:
        return ""
    return words.shorten(str(value)) if isinstance(value, str | bool) else words.number(value, 4)
