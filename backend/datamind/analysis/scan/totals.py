"""Where the sales come from, and when the rows come. The scan's tests compare means, which answer neither."""

import numpy as np

from datamind.analysis.planning.drafting.kinds import SALES, is_date, plainly_called, price_of_a_sale
from datamind.analysis.planning.expressions import Apply, Col
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.steps import Derive
from datamind.analysis.question import Question
from datamind.analysis.scan.goal import Goal
from datamind.analysis.scan.variables import Category, Number, Sample
from datamind.datasets.profile import Profile
from datamind.methods import periods
from datamind.methods.words import label

MAX_FOR_A_GOAL = 2
_PERIODS = {"clock_hour": "hour of the day", "hour": "hour of the day", "weekday": "day of the week"}


def total_questions(profile: Profile, sample: Sample, goal: Goal) -> list[Question]:
    """A table of sales always gets one. The others are asked only for a goal."""
    busiest = _busiest(profile, sample) if goal.is_about_busy_times else []
    columns = plainly_called(profile.columns, SALES)
    if goal.is_about_sales and not columns:
        columns = price_of_a_sale(profile.columns)
    sales = [each for each in sample.measures if each.name in {column.name for column in columns[:1]}]
    groups = list(sample.categories) if sales else []
    groups.sort(key=lambda by: (-goal.interest_in_name(by.name), -_concentration(sales[0], by)))
    wanted = MAX_FOR_A_GOAL - len(busiest[:1]) if goal.is_about_sales else int(not goal.text)
    return [*(_total(sales[0].name, by.name) for by in groups[:wanted]), *busiest][:MAX_FOR_A_GOAL]


def _concentration(sales: Number, by: Category) -> float:
    """How far the largest group's share of the total is above an even one."""
    rows = sales.known & by.known
    totals = np.bincount(by.codes[rows], np.abs(sales.values[rows]), len(by.labels))
    return float(totals.max() / totals.sum() - 1 / len(by.labels)) if totals.sum() else 0.0


def _total(column: str, by: str) -> Question:
    call = Call.of("aggregate", "group", column=column, by=by).with_options(statistic="sum")
    text = f"Which {label(by)} has the highest {label(column)} in total?"
    return _question(text, "A total weighs how often a group sells as well as how much.", Plan(calls=[call]))


def _busiest(profile: Profile, sample: Sample) -> list[Question]:
    parts = [("clock_hour", column.name) for column in profile.columns if column.type == "time"][:1]
    dates = [time for time in sample.times if is_date(profile.column(time.name))]
    # Readings that come on a schedule have as many rows at any time.
    for time in dates[:1]:
        if not periods.is_schedule(time.values[time.known]):
            has_hours = profile.column(time.name).type == "datetime" and not parts
            parts += [("hour", time.name)] * has_hours + [("weekday", time.name)]
    questions = []
    for function, name in parts:
        step = Derive(name=_PERIODS[function], expression=Apply(function=function, operand=Col(column=name)))
        call = Call.of("aggregate", "group", by=step.name).with_options(statistic="count")
        text = f"Which {step.name} has the most rows, by {label(name)}?"
        questions.append(_question(text, "The peak sets how much has to be ready.", Plan(steps=[step], calls=[call])))
    return questions


def _question(text: str, rationale: str, plan: Plan) -> Question:
    return Question(
        text=text, origin="scan", columns=plan.columns, expected_output_type="chart", rationale=rationale, plan=plan
    )
