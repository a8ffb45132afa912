"""The methods that a plan may call, and the columns that each one accepts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from datamind.analysis.finding import Category, Origin
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.steps import Step
from datamind.analysis.question import OutputType, Question
from datamind.datasets.profile import Column, Profile
from datamind.methods.words import label, listing

Accepts = Callable[[Column], bool]

MAX_GROUPS = 60
MAX_SUBGROUPS = 12
MAX_CHECKED_WITHIN = 6
_MIN_ENTITIES = 5
_MIN_ROWS_AN_ENTITY = 1.5
ABOUT_TIME = ("trend", "seasonality", "spike")


def is_measure(column: Column) -> bool:
    return column.role == "measure"


def is_group(column: Column) -> bool:
    return column.role in ("category", "flag") and column.distinct <= MAX_GROUPS


def is_outcome(column: Column) -> bool:
    return column.role in ("measure", "flag")


def is_time(column: Column) -> bool:
    return column.role == "date" and column.type != "time"


def is_date(column: Column) -> bool:
    return is_time(column) and not column.is_year


def is_entity(column: Column, profile: Profile) -> bool:
    """A column that may say whose row it is, such as a patient or a country with a row for each year."""
    named = column.role == "identifier" or (column.role == "category" and column.personal)
    many = column.role == "category" and column.distinct > MAX_SUBGROUPS
    repeats = profile.row_count - column.nulls >= _MIN_ROWS_AN_ENTITY * column.distinct
    return (named or many) and repeats and column.distinct >= _MIN_ENTITIES


@dataclass(frozen=True)
class Method:
    name: str
    purpose: str
    question: str
    rationale: str
    parameters: Mapping[str, Accepts] = field(default_factory=dict)
    category: Category = "eda"
    output: OutputType = "chart"
    is_guarded: bool = False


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
            is_guarded=True,
        ),
        Method(
            "correlation",
            purpose="whether two numbers move together",
            question="How is {y} related to {x}?",
            rationale="Measures that move together may share a driver.",
            parameters={"x": is_measure, "y": is_measure},
            is_guarded=True,
        ),
        Method(
            "association",
            purpose="whether two categories go together",
            question="Is {second} related to {first}?",
            rationale="Linked categories can confound comparisons between groups.",
            parameters={"first": is_group, "second": is_group},
            is_guarded=True,
        ),
        Method(
            "trend",
            purpose="how a number changes over time",
            question="How has {value} changed over time, by {time}?",
            rationale="A drift over time would make overall averages misleading.",
            parameters={"time": is_time, "value": is_outcome},
        ),
        Method(
            "seasonality",
            purpose="whether a number repeats over the year, the week or the day",
            question="Does {value} follow a repeating pattern, by {time}?",
            rationale="Periods are only comparable at the same point of a cycle.",
            parameters={"time": is_date, "value": is_outcome},
        ),
        Method(
            "spike",
            purpose="a period in which a number stands out",
            question="Does any period stand out in {value}, by {time}?",
            rationale="A sudden change usually has a cause that can be found.",
            parameters={"time": is_time, "value": is_outcome},
        ),
        Method(
            "curve",
            purpose="whether a number rises and then falls along another",
            question="Does {y} change direction as {x} grows?",
            rationale="A correlation misses a relationship that turns.",
            parameters={"x": is_measure, "y": is_outcome},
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


# These take a list of columns or a condition, which only the scan supplies.
_SEARCHES = {
    method.name: method
    for method in (
        Method(
            "drivers",
            purpose="which columns go most closely with a target",
            question="Which columns go most closely with {target}?",
            rationale="The strongest links show where to look first.",
        ),
        Method(
            "segments",
            purpose="the segment that stands out",
            question="Which {by} stands out in {value}?",
            rationale="An overall result often comes from one part of the table.",
        ),
    )
}


def make_call(name: str, columns: Mapping[str, str | list[str]], profile: Profile) -> Call:
    """A call to a method. A relationship is also checked for reversals, and allows for dependent rows."""
    call = Call(method=name, columns=dict(columns))
    if not METHODS[name].is_guarded:
        return call
    others = [column for column in profile.columns if column.name not in call.subjects]
    times = sorted(filter(is_time, others), key=lambda column: (column.is_year, column.nulls))
    entities = sorted((c for c in others if is_entity(c, profile)), key=lambda c: (c.role != "identifier", -c.distinct))
    guards: dict[str, str | list[str]] = {
        "within": confounders(call.subjects, profile),
        "time": times[0].name if times else "",
        "entity": entities[0].name if entities else "",
    }
    return Call(method=name, columns={**columns, **{role: names for role, names in guards.items() if names}})


def columns_tested(call: Call) -> list[str]:
    """The columns that a call relates, without those that it only allows for."""
    allowed_for = {"within", "entity", *(() if call.method in ABOUT_TIME else ("time",))}
    named = (names for parameter, names in call.columns.items() if parameter not in allowed_for)
    return [name for names in named for name in ([names] if isinstance(names, str) else names)]


def question_for(call: Call, origin: Origin, steps: Sequence[Step] = (), left_out: str = "") -> Question:
    """The question that a call answers after `steps`, in the method's own words."""
    method, plan = (METHODS | _SEARCHES)[call.method], Plan(steps=list(steps), calls=[call], left_out=left_out)
    names = {"value": "the number of rows"} | {parameter: _listed(value) for parameter, value in call.columns.items()}
    template = method.question
    if call.where:
        names["condition"] = " and ".join(condition.words() for condition in call.where)
        template = "Which {by} accounts for the gap in {value} where {condition}?"
    elif call.method in ABOUT_TIME and "by" in call.columns:
        template = f"{template[:-1]}, for each {{by}}?"
    text = template.format_map(names)
    return Question(
        text=f"{text[:-1]}, {plan.scope}?" if plan.scope else text,
        category=method.category,
        origin=origin,
        columns=plan.columns,
        expected_output_type=method.output,
        rationale=method.rationale,
        plan=plan,
    )


def _listed(names: str | list[str]) -> str:
    return listing([label(name) for name in ([names] if isinstance(names, str) else names)], "or")


def confounders(subjects: list[str], profile: Profile) -> list[str]:
    """The small categories most closely tied to the subjects: only those can reverse a relationship."""
    small = {column.name for column in profile.columns if is_group(column) and column.distinct <= MAX_SUBGROUPS}
    tied = (
        other
        for link in profile.associations
        for name, other in ((link.first, link.second), (link.second, link.first))
        if name in subjects and other in small and other not in subjects
    )
    return list(dict.fromkeys(tied))[:MAX_CHECKED_WITHIN]
