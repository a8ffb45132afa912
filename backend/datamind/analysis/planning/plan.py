"""A plan is preparation steps and then method calls. It compiles to a short script that an analyst can edit."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from datamind.analysis.planning.expressions import Condition, Duration, Part, Value, all_of, literal
from datamind.analysis.planning.steps import Change, Derive, DropDuplicates, DropIncomplete, Filter, Group, Step

_COUNTING = ("aggregate", "share", "difference", "trend", "seasonality")
_GUARDED = ("correlation", "compare_groups", "association", "curve", "drivers", "segments")


class Threshold(Part):
    fact: str
    comparison: Literal["==", ">", ">=", "<", "<="]
    value: Value
    absolute: bool = False

    def code(self) -> str:
        fact = f"result[{literal(self.fact)}]"
        if isinstance(self.value, bool):
            return fact if self.value else f"not {fact}"
        return f"{f'abs({fact})' if self.absolute else fact} {self.comparison} {literal(self.value)}"


Case = tuple[Value, list[Threshold]]


class Label(Part):
    """A word for a result, by the asker's own rule: the first case whose thresholds all hold."""

    name: str
    cases: list[Case]
    otherwise: Value | None = None

    def code(self) -> str:
        cases = [f"{literal(word)} if {' and '.join(each.code() for each in tests)}" for word, tests in self.cases]
        choice = " else ".join([*cases, "None" if self.otherwise is None else literal(self.otherwise)])
        return f"result = result.with_fact({literal(self.name)}, {choice})"


class Call(Part):
    method: str
    columns: dict[str, str | list[str]] = {}
    options: dict[str, Value | list[Value] | None] = {}
    where: list[Condition] = []
    labels: list[Label] = []
    # It runs on these rows only, or before the steps that fill, scale or remove values.
    rows: list[Condition] = []
    early: bool = False
    # What tells its facts from those of a like call, and the fact that answers the question.
    tag: str = ""
    answer: str | None = None

    @classmethod
    def of(cls, method: str, answer: str | None = None, **columns: str | list[str] | None) -> Self:
        """A parameter that is None is left out."""
        given = {parameter: names for parameter, names in columns.items() if names is not None}
        return cls(method=method, columns=given, answer=answer)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def with_options(self, **options: Value | Sequence[Value] | None) -> Self:
        """An option that is None keeps the method's default."""
        given = {name: value for name, value in options.items() if value is not None}
        return self.but(options=self.options | given)

    @property
    def subjects(self) -> list[str]:
        """The columns that the call is about. The others only test its result."""
        guards = ("within", "entity", "time") if self.method in _GUARDED else ()
        named = [names for parameter, names in self.columns.items() if parameter not in guards]
        return _flatten([*named, *(condition.reads() for condition in [*self.where, *self.rows])])

    @property
    def counts_rows(self) -> bool:
        has_a_measure = self.columns.keys() & {"column", "value"}
        return self.method == "counts" or (self.method in _COUNTING and not has_a_measure)

    def code(self) -> str:
        arguments = [f"{name}={literal(value)}" for name, value in self.columns.items()]
        if self.where:
            in_words = " and ".join(condition.words() for condition in self.where)
            arguments += [f"where={all_of(self.where)}", f"label={literal(in_words)}"]
        arguments += [f"{name}={None if value is None else literal(value)}" for name, value in self.options.items()]
        return f"methods.{self.method}({', '.join([self.table(), *arguments])})"

    def table(self) -> str:
        return f"df[{all_of(self.rows)}]" if self.rows else "df"


class Plan(Part):
    steps: list[Step] = []
    calls: list[Call]
    # What had to be assumed about the question's words, as sentences.
    assumptions: list[str] = []
    # Which columns a search was not given, and why.
    left_out: str = ""

    @property
    def columns(self) -> list[str]:
        """The table's own columns that the answer is about."""
        return self._sources(call.subjects for call in self.calls)

    @property
    def columns_to_load(self) -> list[str] | None:
        """None stands for all of them: a call that names no column is about the whole table."""
        whole_rows = any(isinstance(step, DropDuplicates | DropIncomplete) for step in self.steps)
        if whole_rows or not all(call.subjects for call in self.calls):
            return None
        return self._sources(_flatten([call.subjects, *call.columns.values()]) for call in self.calls)

    @property
    def scope(self) -> str:
        """Which rows the answer is about, as the end of a sentence. Empty for all rows."""
        conditions = [step.condition for step in self.steps if isinstance(step, Filter)]
        stated = [condition.words() for condition in conditions if condition.comparison != "present"]
        return f"where {' and '.join(stated)}" if stated else ""

    def script(self) -> str:
        lines = ["from datamind import methods", ""]
        waiting = list(self.steps)
        charted = next((call for call in self.calls if not call.early), self.calls[0])
        for call in self.calls:
            due = [step for step in waiting if not call.early or isinstance(step, Filter | Derive)]
            lines += [step.code() for step in due]
            waiting = [step for step in waiting if step not in due]
            additions = [*self._notes_on_open_rows(call), *(label.code() for label in call.labels)]
            if additions:
                lines += [f"result = {call.code()}", *additions]
            scope = f", scope={literal(self.scope)}" if self.scope else ""
            chart = scope if call is charted else ", chart=False"
            lines.append(f"methods.show({'result' if additions else call.code()}{chart})")
        return "\n".join(lines) + "\n"

    def _notes_on_open_rows(self, call: Call) -> list[str]:
        """A method sees only that a duration is missing, and not that its end is."""
        if any(isinstance(step, Group | Change) for step in self.steps):  # These leave no dates to look at.
            return []
        derived = [step.expression for step in self.steps if isinstance(step, Derive) and step.name in call.subjects]
        return [
            f"result = result.with_open_rows({call.table()}, start={literal(each.start)}, end={literal(each.end)})"
            for each in derived
            if isinstance(each, Duration)
        ][:1]

    def _sources(self, used: Iterable[list[str]]) -> list[str]:
        made: set[str] = set()
        read: list[str] = []
        for step in self.steps:
            read += [name for name in step.reads() if name not in made]
            if isinstance(step, Derive | Group | Change):
                made.add(step.name)
        return _flatten([[name for name in _flatten(used) if name not in made], read])


def _flatten(names: Iterable[str | list[str]]) -> list[str]:
    return list(dict.fromkeys(name for item in names for name in ([item] if isinstance(item, str) else item)))
