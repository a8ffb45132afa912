"""Where the sales come from, and when the rows come. The scan's tests compare means, which answer neither."""

import numpy as np

from datamind.analysis.planning.drafting.kinds import SALES, is_date, plainly_called, price_of_a_sale
from datamind.analysis.planning.expressions import Apply, Col
from datamind.analysis.planning.plan import Call, Plan
from datamind.analysis.planning.steps import Derive, Step
from datamind.analysis.question import Question
from datamind.analysis.scan.goal import Goal
from datamind.analysis.scan.variables import Category, Number, Sample
from datamind.datasets.profile import Column, Profile
from datamind.methods import periods
from datamind.methods.words import label

MAX_FOR_A_GOAL = 2


def total_questions(profile: Profile, sample: Sample, goal: Goal) -> list[Question]:
    """A table of sales always gets one. The others are asked only for a goal."""
    busiest = _busiest(profile, sample) if goal.is_about_busy_times else []
    # Unasked, a turnover is not added up: it may be that of the staff.
    columns = plainly_called(profile.columns, SALES if goal.is_about_sales else ("sales", "revenue"))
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
    steps: list[Step] = []
    assumptions = []
    if column.casefold() == "price":
        steps.append(Derive(name="revenue", expression=Col(column=column)))
        assumptions.append(f"Each row was taken to be one sale, so the revenue is the total of {column}.")
        column = "revenue"
    call = Call.of("aggregate", "group", column=column, by=by).with_options(statistic="sum")
    text = f"Which {label(by)} has the highest {label(column)} in total?"
    plan = Plan(steps=steps, calls=[call], assumptions=assumptions)
    return _question(text, "A total weighs how often a group sells as well as how much.", plan)


def _busiest(profile: Profile, sample: Sample) -> list[Question]:
    clocks = [column for column in profile.columns if column.type == "time"]
    # Readings that come on a schedule have as many rows at any time.
    dates = (each for each in sample.times if is_date(profile.column(each.name)))
    times = [profile.column(each.name) for each in dates if not periods.is_schedule(each.values[each.known])]
    sources = {
        "hour": [*clocks, *(column for column in times if column.type == "datetime")],
        "weekday": times,
    }
    # A column that already holds the hour or the weekday is tried by the scan itself.
    taken = {column.name for column in profile.columns}
    return [_most_rows(period, columns[0]) for period, columns in sources.items() if columns and period not in taken]


def _most_rows(period: str, column: Column) -> Question:
    part = Apply(function="clock_hour" if column.type == "time" else period, operand=Col(column=column.name))
    call = Call.of("aggregate", "group", by=period).with_options(statistic="count")
    plan = Plan(steps=[Derive(name=period, expression=part)], calls=[call])
    text = f"Which {period} has the most rows, by {label(column.name)}?"
    return _question(text, "The peak sets how much has to be ready.", plan)


def _question(text: str, rationale: str, plan: Plan) -> Question:
    return Question(
        text=text, origin="scan", columns=plan.columns, expected_output_type="chart", rationale=rationale, plan=plan
    )
