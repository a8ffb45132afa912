"""The methods that a plan may call, and the columns that each one accepts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from datamind.analysis.finding import Category, Origin
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.question import OutputType, Question
from datamind.datasets.profile import Column, Profile
from datamind.methods.words import label

Accepts = Callable[[Column], bool]

MAX_GROUPS = 60
MAX_SUBGROUPS = 12
MAX_CHECKED_WITHIN = 6


def is_measure(column: Column) -> bool:
    return column.role == "measure"


def is_group(column: Column) -> bool:
    return column.role in ("category", "flag") and column.distinct <= MAX_GROUPS


def is_outcome(column: Column) -> bool:
    return column.role in ("measure", "flag")


def is_time(column: Column) -> bool:
    return column.role == "date" and column.type != "time"


@dataclass(frozen=True)
class Method:
    name: str
    purpose: str
    question: str
    rationale: str
    parameters: Mapping[str, Accepts] = field(default_factory=dict)
    category: Category = "eda"
    output: OutputType = "chart"
    checks_reversal: bool = False


METHODS = {
    method.name: method
    for method in (
        Method(
            "missing_values",
            purpose="which columns have gaps",
            question="Which columns have missing values, and how many?",
            rationale="Gaps decide how many rows each later result rests on.",
            category="preprocessing",
        ),
        Method(
            "duplicates",
            purpose="rows that are repeated",
            question="Are any rows repeated?",
            rationale="Repeated rows would be counted twice.",
            category="preprocessing",
            output="number",
        ),
        Method(
            "outliers",
            purpose="extreme values of number columns",
            question="Are there outliers in {columns}?",
            rationale="A few extreme values can pull means and correlations.",
            parameters={"columns": is_measure},
            category="preprocessing",
        ),
        Method(
            "compare_groups",
            purpose="how a number differs between groups",
            question="How does {value} differ by {by}?",
            rationale="An overall figure can hide large differences between groups.",
            parameters={"value": is_outcome, "by": is_group},
            checks_reversal=True,
        ),
        Method(
            "correlation",
            purpose="whether two numbers move together",
            question="How is {y} related to {x}?",
            rationale="Measures that move together may share a driver.",
            parameters={"x": is_measure, "y": is_measure},
            checks_reversal=True,
        ),
        Method(
            "association",
            purpose="whether two categories go together",
            question="Is {second} related to {first}?",
            rationale="Linked categories can confound comparisons between groups.",
            parameters={"first": is_group, "second": is_group},
        ),
        Method(
            "trend",
            purpose="how a number changes over time",
            question="How has {value} changed over time, by {time}?",
            rationale="A drift over time would make overall averages misleading.",
            parameters={"time": is_time, "value": is_measure},
        ),
        Method(
            "summary",
            purpose="the distribution of one number",
            question="How is {column} distributed?",
            rationale="The typical value and the spread put other results in context.",
            parameters={"column": is_measure},
        ),
        Method(
            "counts",
            purpose="how common each value of a category is",
            question="How are the rows divided by {column}?",
            rationale="Uneven groups weigh differently in every overall figure.",
            parameters={"column": is_group},
        ),
    )
}


def make_call(name: str, columns: Mapping[str, str | list[str]], profile: Profile) -> Call:
    """A call to a method. A relationship is also checked inside the groups that could reverse it."""
    call = Call(method=name, columns=dict(columns))
    if METHODS[name].checks_reversal and (within := _confounders(call.subjects, profile)):
        return Call(method=name, columns={**columns, "within": within})
    return call


def question_for(call: Call, origin: Origin) -> Question:
    """The question that a call answers, in the method's own words."""
    method = METHODS[call.method]
    names = {parameter: _listed(value) for parameter, value in call.columns.items()}
    return Question(
        text=method.question.format_map(names),
        category=method.category,
        origin=origin,
        columns=call.subjects,
        expected_output_type=method.output,
        rationale=method.rationale,
        plan=Plan(calls=[call]),
    )


def _listed(names: str | list[str]) -> str:
    *others, last = [label(name) for name in ([names] if isinstance(names, str) else names)]
    return f"{', '.join(others)} or {last}" if others else last


def _confounders(subjects: list[str], profile: Profile) -> list[str]:
    """The small categories most closely tied to the subjects: only those can reverse a relationship."""
    small = {column.name for column in profile.columns if is_group(column) and column.distinct <= MAX_SUBGROUPS}
    tied = (
        other
        for link in profile.associations
        for name, other in ((link.first, link.second), (link.second, link.first))
        if name in subjects and other in small and other not in subjects
    )
    return list(dict.fromkeys(tied))[:MAX_CHECKED_WITHIN]
