"""What a plan can compute for each row, and the conditions that it can put on rows.

Each part gives its pandas source, its plain words and the columns that it reads. Names and values reach
the source only through `literal`, so a table's text can never become code.
"""

import calendar
import json
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from datamind.methods.words import listing, noun

Value = bool | int | float | str
Operator = Literal["+", "-", "*", "/"]
Comparison = Literal["==", "!=", ">", ">=", "<", "<=", "in", "not in", "contains", "missing", "present"]

FUNCTIONS = {
    "log": ("np.log({})", "the natural logarithm of {}"),
    "log1p": ("np.log1p({})", "the natural logarithm of one more than {}"),
    "log10": ("np.log10({})", "the base-10 logarithm of {}"),
    "log2": ("np.log2({})", "the base-2 logarithm of {}"),
    "sqrt": ("np.sqrt({})", "the square root of {}"),
    "square": ("np.square({})", "the square of {}"),
    "abs": ("np.abs({})", "the size of {}"),
    "length": ("{}.str.len()", "the number of characters in {}"),
    "number": ('pd.to_numeric({}, errors="coerce")', "{} as a number"),
    "seconds": ("pd.to_timedelta({}.astype(str), errors='coerce').dt.total_seconds()", "{} in seconds"),
    "mean": ("{}.mean()", "the mean of {}"),
    "median": ("{}.median()", "the median of {}"),
    "min": ("{}.min()", "the minimum of {}"),
    "max": ("{}.max()", "the maximum of {}"),
    "std": ("{}.std()", "the standard deviation of {}"),
    "year": ("{}.dt.year", "the year of {}"),
    "quarter": ("{}.dt.quarter", "the quarter of {}"),
    "month": ("{}.dt.month_name()", "the month of {}"),
    "year_month": ('{}.dt.strftime("%Y-%m")', "the month of {}"),
    "weekday": ("{}.dt.day_name()", "the weekday of {}"),
    "day": ("{}.dt.normalize()", "the day of {}"),
    "clock_hour": ("{}.map(lambda time: time.hour, na_action='ignore')", "the hour of {}"),
    "hour": ("{}.dt.hour", "the hour of {}"),
}
MONTHS = tuple(calendar.month_name[1:])
WEEKDAYS = tuple(calendar.day_name)
_COMPARISON_WORDS: dict[Comparison, str] = {
    "==": "is",
    "!=": "is not",
    ">": "is above",
    ">=": "is at least",
    "<": "is below",
    "<=": "is at most",
    "in": "is",
    "not in": "is not",
    "contains": "contains",
    "missing": "is missing",
    "present": "is recorded",
}


def literal(value: Value | Sequence[Value]) -> str:
    """Python source for a value. A JSON string is valid Python, and has the usual quotes."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return f"[{', '.join(map(literal, value))}]" if isinstance(value, Sequence) else repr(value)


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")


class Col(Part):
    column: str

    def code(self) -> str:
        return f"df[{literal(self.column)}]"

    def words(self) -> str:
        return noun(self.column)

    def reads(self) -> list[str]:
        return [self.column]


class Const(Part):
    value: Value | tuple[Value, ...]

    def code(self) -> str:
        return literal(self.value)

    def words(self) -> str:
        return listing(list(map(str, self.value)), "or") if isinstance(self.value, tuple) else str(self.value)

    def reads(self) -> list[str]:
        return []


class Apply(Part):
    function: str
    operand: "Expression"

    def code(self) -> str:
        source = FUNCTIONS[self.function][0]
        bare = isinstance(self.operand, Arithmetic) and source.startswith("{}")
        return source.format(f"({self.operand.code()})" if bare else self.operand.code())

    def words(self) -> str:
        return FUNCTIONS[self.function][1].format(_bracketed(self.operand, self.operand.words()))

    def reads(self) -> list[str]:
        return self.operand.reads()


class Percentile(Part):
    column: str
    percent: float

    def code(self) -> str:
        return f"df[{literal(self.column)}].quantile({self.percent / 100:g})"

    def words(self) -> str:
        return f"percentile {self.percent:g} of {noun(self.column)}"

    def reads(self) -> list[str]:
        return [self.column]


class Arithmetic(Part):
    left: "Expression"
    operator: Operator
    right: "Expression"

    def code(self) -> str:
        return self._joined(self.left.code(), self.right.code())

    def words(self) -> str:
        return self._joined(self.left.words(), self.right.words())

    def reads(self) -> list[str]:
        return [*self.left.reads(), *self.right.reads()]

    def _joined(self, left: str, right: str) -> str:
        if self.operator in "*/" and isinstance(self.left, Arithmetic) and self.left.operator in "+-":
            left = f"({left})"
        return f"{left} {self.operator} {_bracketed(self.right, right)}"


class Duration(Part):
    start: str
    end: str
    unit: Literal["days", "hours", "minutes"] = "days"

    def code(self) -> str:
        return f"(df[{literal(self.end)}] - df[{literal(self.start)}]) / pd.Timedelta({self.unit}=1)"

    def words(self) -> str:
        return f"the {self.unit} from {noun(self.start)} to {noun(self.end)}"

    def reads(self) -> list[str]:
        return [self.start, self.end]


class Bins(Part):
    """Bands of a number: between the given edges, or that many bands with equal numbers of rows."""

    column: str
    bins: int | tuple[float, ...]

    def code(self) -> str:
        if isinstance(self.bins, int):
            return f'pd.qcut(df[{literal(self.column)}], {self.bins}, duplicates="drop")'
        return f"pd.cut(df[{literal(self.column)}], {literal(self.bins)}, include_lowest=True)"

    def words(self) -> str:
        return f"{noun(self.column)} in bands"

    def reads(self) -> list[str]:
        return [self.column]


class Pair(Part):
    """Two labels as one. A row that lacks either has none."""

    first: str
    second: str

    def code(self) -> str:
        first, second = (f'df[{literal(name)}].astype("string")' for name in self.reads())
        return f'{first} + " / " + {second}'

    def words(self) -> str:
        return f"each pair of {noun(self.first)} and {noun(self.second)}"

    def reads(self) -> list[str]:
        return [self.first, self.second]


class Cases(Part):
    """The label of the first case whose conditions all hold. A row that meets none has no label."""

    cases: tuple[tuple[str, tuple["Condition", ...]], ...]

    def code(self) -> str:
        tests = ", ".join(all_of(conditions) for _, conditions in self.cases)
        return f"np.select([{tests}], {literal([label for label, _ in self.cases])}, None)"

    def words(self) -> str:
        cases = [(label, " and ".join(each.words() for each in conditions)) for label, conditions in self.cases]
        return "; ".join(f'"{label}" where {condition}' for label, condition in cases)

    def reads(self) -> list[str]:
        return [name for _, conditions in self.cases for condition in conditions for name in condition.reads()]


Expression = Col | Const | Apply | Percentile | Arithmetic | Duration | Bins | Pair | Cases


class Condition(Part):
    subject: Expression
    comparison: Comparison
    target: Expression | None = None

    def code(self) -> str:
        subject, target = _bracketed(self.subject, self.subject.code()), self.target.code() if self.target else ""
        # A row with no value is not known to differ, so "is not" leaves it out.
        return {
            "missing": f"{subject}.isna()",
            "present": f"{subject}.notna()",
            "in": f"{subject}.isin({target})",
            "not in": f"{subject}.notna() & ~{subject}.isin({target})",
            "!=": f"{subject}.notna() & ({subject} != {target})",
            "contains": f"{subject}.str.contains({target}, case=False, regex=False, na=False)",
        }.get(self.comparison, f"{subject} {self.comparison} {target}")

    def words(self) -> str:
        target = self.target.words() if self.target else ""
        return f"{self.subject.words()} {_COMPARISON_WORDS[self.comparison]} {target}".rstrip()

    def reads(self) -> list[str]:
        return [*self.subject.reads(), *(self.target.reads() if self.target else [])]


Cases.model_rebuild()


def equals(column: str, value: Value) -> Condition:
    return Condition(subject=Col(column=column), comparison="==", target=Const(value=value))


def all_of(conditions: Sequence[Condition]) -> str:
    """Source for the rows that meet every condition."""
    return conditions[0].code() if len(conditions) == 1 else " & ".join(f"({each.code()})" for each in conditions)


def _bracketed(expression: Expression, text: str) -> str:
    return f"({text})" if isinstance(expression, Arithmetic) else text
