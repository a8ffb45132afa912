"""The preprocessing questions: which a table calls for, which stage of it each runs on, and the steps it proposes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from datamind.analysis.finding import Stage
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.question import OutputType, Question
from datamind.datasets.clean.propose import propose_repairs
from datamind.datasets.clean.steps import (
    Convert,
    DropColumn,
    MergeSpellings,
    SentinelToMissing,
    Step,
    Trim,
    column_of,
)
from datamind.datasets.profile import Profile
from datamind.datasets.store import Dataset
from datamind.methods.words import label, listing

MAX_CALLS = 3
MAX_COLUMNS = 20
MAX_OUTLIER_COLUMNS = 8
MAX_VARIANTS = 100
# Past this, a check loads only the columns in which the profile saw its fault, since the whole table may not fit.
MAX_WHOLE_CELLS = 30_000_000

_SHORT_SCALE = 7
_REPAIRS = {
    "sentinels": {"sentinel_to_missing"},
    "stored_as_text": {"convert"},
    "spellings": {"merge_spellings"},
    "stray_spaces": {"trim"},
}
_TREATMENTS = {"missing_values": {"impute", "drop_column"}, "outliers": {"cap"}, "duplicates": {"drop_duplicates"}}


def quality_questions(dataset: Dataset) -> list[Question]:
    """Most important first: faults that bend figures, then gaps and repeats, and last the checks that find nothing."""
    as_read, repaired = dataset.as_read.profile, dataset.repaired.profile
    repairs = sorted(propose_repairs(as_read, dataset.options), key=lambda step: not step.on)
    alerts = {alert.kind for alert in repaired.alerts}
    spelling_calls = _spelling_calls(repairs, as_read)
    ranked = [
        (_sentinels(repairs), True),
        (_stored_as_text(repairs), True),
        (_missing_values(repaired), "missing" in alerts),
        (_duplicates() if "duplicates" in alerts or not _is_large(repaired) else None, "duplicates" in alerts),
        (_spellings(spelling_calls), any(call.method == "spellings" for call in spelling_calls)),
        (_outliers(repaired), "outliers" in alerts),
    ]
    return [question for question, _ in sorted(ranked, key=lambda pair: not pair[1]) if question]


def stage_for(question: Question) -> Stage:
    """A question about a fault runs on the last stage of the table that still has it."""
    if _methods(question) & _REPAIRS.keys():
        return "as_read"
    return "repaired" if question.category == "preprocessing" else "cleaned"


def at_stage(dataset: Dataset, stage: Stage) -> Dataset:
    return {"as_read": dataset.as_read, "repaired": dataset.repaired, "cleaned": dataset}[stage]


def dataset_for(question: Question, dataset: Dataset) -> Dataset:
    return at_stage(dataset, stage_for(question))


def steps_proposed(question: Question, dataset: Dataset) -> list[Step]:
    """The recipe's steps, on or waiting, that deal with what the question is about. Give it the cleaned dataset."""
    if dataset.cleaning is None or question.plan is None:
        return []
    gappy = {column.name for column in dataset.repaired.profile.columns if column.nulls}
    return [
        step
        for step in dataset.cleaning.recipe.steps
        if any(_deals_with(step, call) for call in question.plan.calls)
        and not (isinstance(step, DropColumn) and step.column not in gappy)
    ]


def _deals_with(step: Step, call: Call) -> bool:
    actions = (_REPAIRS | _TREATMENTS).get(call.method, set())
    return step.action in actions and (not call.subjects or column_of(step) in (None, *call.subjects))


def _methods(question: Question) -> set[str]:
    return {call.method for call in question.plan.calls} if question.plan else set()


def _question(text: str, rationale: str, calls: Sequence[Call], output: OutputType = "table") -> Question | None:
    if not calls:
        return None
    return Question(
        text=text,
        category="preprocessing",
        origin="scan",
        columns=list(dict.fromkeys(name for call in calls for name in call.subjects)),
        expected_output_type=output,
        rationale=rationale,
        plan=Plan(calls=list(calls)),
    )


def _is_large(profile: Profile) -> bool:
    return profile.row_count * len(profile.columns) > MAX_WHOLE_CELLS


def _missing_values(profile: Profile) -> Question | None:
    calls = [Call(method="missing_values")]
    if _is_large(profile):
        gappy = [column.name for column in profile.columns if column.nulls]
        calls = [Call(method="missing_values", columns={"columns": gappy})] if gappy else []
    return _question(
        "Which columns have missing values, and how many?",
        "Gaps decide how many rows each later result rests on.",
        calls,
        "chart",
    )


def _duplicates() -> Question | None:
    calls = [Call(method="duplicates")]
    return _question("Are any rows repeated?", "Repeated rows would be counted twice.", calls, "number")


def _outliers(profile: Profile) -> Question | None:
    alerted = {alert.column for alert in profile.alerts if alert.kind == "outliers"}
    # The top of a short scale is no extreme value.
    measures = [c for c in profile.columns if c.role == "measure" and (c.name in alerted or c.distinct > _SHORT_SCALE)]
    counts = {c.name: c.numbers.outliers for c in measures if c.numbers}
    names = sorted(counts, key=lambda name: (name not in alerted, -counts[name]))[:MAX_OUTLIER_COLUMNS]
    if not names:
        return None
    return _question(
        f"Are there outliers in {listing([label(name) for name in names], 'or')}?",
        "A few extreme values can pull means and correlations.",
        [Call(method="outliers", columns={"columns": names})],
        "chart",
    )


def _sentinels(repairs: Sequence[Step]) -> Question | None:
    # One call for each set of codes: 99 may be a code in one column and a real value in the next.
    columns: defaultdict[tuple[bool, tuple[Any, ...]], list[str]] = defaultdict(list)
    for step in repairs:
        if isinstance(step, SentinelToMissing):
            columns[step.on, tuple(step.values)].append(step.column)
    calls = [
        Call(method="sentinels", columns={"columns": names[:MAX_COLUMNS]}, options={"codes": list(codes)})
        for (_, codes), names in sorted(columns.items(), key=lambda item: (not item[0][0], -len(item[1])))
    ]
    return _question(
        "Do any numbers stand in for missing values?",
        "A code such as -999 would be averaged as if it had been measured.",
        calls[:MAX_CALLS],
    )


def _stored_as_text(repairs: Sequence[Step]) -> Question | None:
    columns: defaultdict[str | None, list[str]] = defaultdict(list)
    for step in repairs:
        if isinstance(step, Convert):
            columns[step.format].append(step.column)
    calls = [
        Call(
            method="stored_as_text",
            columns={"columns": names[:MAX_COLUMNS]},
            options={"date_format": date_format} if date_format else {},
        )
        for date_format, names in columns.items()
    ]
    return _question(
        "Are any numbers or dates held as text?",
        "A few odd cells keep a whole column out of every calculation.",
        calls[:MAX_CALLS],
    )


def _spelling_calls(repairs: Sequence[Step], profile: Profile) -> list[Call]:
    calls = []
    # The answer quotes labels, so it leaves out the columns that may name people.
    personal = {column.name for column in profile.columns if column.personal}
    for step in repairs:
        if isinstance(step, MergeSpellings) and step.column not in personal:
            variants = list(step.replacements)[:MAX_VARIANTS]
            options: dict[str, Any] = {"variants": variants, "usual": [step.replacements[each] for each in variants]}
            calls.append(Call(method="spellings", columns={"column": step.column}, options=options))
    padded = [step.column for step in repairs if isinstance(step, Trim)][:MAX_COLUMNS]
    spaces = [Call(method="stray_spaces", columns={"columns": padded})] if padded else []
    return [*calls[: MAX_CALLS - len(spaces)], *spaces]


def _spellings(calls: Sequence[Call]) -> Question | None:
    return _question(
        "Is any text written in more than one way, or padded with spaces?",
        "Each spelling of a label would be counted as a group of its own.",
        calls,
    )
