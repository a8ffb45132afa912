"""Live progress on stderr: spinners and bars on a terminal, and one line for each step in a log."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import TYPE_CHECKING, Self

from rich.filesize import decimal
from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Column
from rich.text import Text

from datamind.cli.terminal import err, note, plain

if TYPE_CHECKING:
    from datamind.analysis.records.runs import RunUpdate

_STEPS = {
    "code_generator": "planning",
    "sandbox_execute": "running",
    "code_corrector": "correcting",
    "result_analyzer": "checking",
    "insight_writer": "wording",
    "visualization_builder": "charting",
}
_MARKS = {"succeeded": ("✓", "green"), "failed": ("✗", "red"), "declined": ("–", "yellow"), "cancelled": ("–", "dim")}


class Live:
    def __init__(self) -> None:
        self._rows = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1)),
            TextColumn("{task.fields[detail]}", markup=False, style="dim"),
            TimeElapsedColumn(),
            console=err,
            expand=True,
            transient=True,
            redirect_stdout=False,
            disable=not err.is_terminal,
        )
        self._stage = self._rows.add_task("", detail="", total=None, visible=False)
        self._activity = ""
        self._runs: dict[str, TaskID] = {}

    def __enter__(self) -> Self:
        if err.is_terminal:
            self._rows.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        if err.is_terminal:
            self._rows.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave the terminal to a prompt, or to text that is still being written."""
        was_showing = self._rows.live.is_started
        if was_showing:
            self._rows.stop()
        try:
            yield
        finally:
            if was_showing:
                self._rows.start()

    def stage(self, activity: str, done: int | None = None, total: int | None = None) -> None:
        if activity != self._activity:
            self._activity = activity
            self._rows.reset(self._stage, description=plain(activity).plain, visible=True, detail="")
            if not err.is_terminal:
                note(activity)
        if done is not None:
            detail = f"{decimal(done)} of {decimal(total)} ({done / total:.0%})" if total else decimal(done)
            self._rows.update(self._stage, detail=detail)

    def show(self, activity: str) -> None:
        """Like `stage`, for what is not worth a line in a log."""
        self._activity = ""
        self._rows.update(self._stage, description=plain(activity).plain, visible=True, detail="")

    def run(self, change: "RunUpdate") -> None:
        question = plain(" ".join(change.question.split()))
        if change.run_id not in self._runs:
            self._runs[change.run_id] = self._rows.add_task(f"  {question.plain}", detail="", total=None)
        if change.status == "running":
            self._rows.update(self._runs[change.run_id], detail=_STEPS.get(change.node or "", ""))
        else:
            self._rows.remove_task(self._runs.pop(change.run_id))
            err.print(Text.assemble(_MARKS[change.status], " ", question), soft_wrap=True)
