"""Questions as a course or a colleague would set them: a task, and then how to do it and how to word the result."""

import pandas as pd
import pytest
from scipy import stats

from datamind.analysis.planning.drafting.gaps import Uncovered
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import accounts, orders, penguins, staff, weather

age, salary, bonus = staff.age, staff.salary, staff.bonus
r, p = stats.pearsonr(age, salary)
by_department = [each for _, each in salary.groupby(staff.department)]
plain = stats.chi2_contingency(pd.crosstab(staff.gender, staff.remote), correction=False)
bands = salary.groupby(pd.cut(age, [0, 29, 49, 99], labels=["young", "middle", "older"]), observed=True).mean()


@cases(
    staff={
        "Correlate age with salary. Hint: Use scipy.stats.pearsonr. Round p to 4 decimals and the rest to 2.": {
            "r": r,
            "p_value": p,
        },
        "Correlate age with salary.\nSay yes if it is significant at 0.01, else no. Use pandas.": {
            "significant": "yes"
        },
        "Correlate age with salary.\nIt is strong if |r| >= 0.99, moderate if 0.4 <= |r| < 0.99, and weak otherwise.": {
            "strength": "moderate"
        },
        "Correlate age with salary.\nIf r >= 0.5 report 'linear'; if r < 0.5 and p < 0.05 report 'weak'; otherwise "
        "report 'none'. Use pandas.": {"relationship": "linear"},
        "Correlate gender with salary.\nCode gender as 1 for 'F' and 0 for 'M'. Use Pearson's r.": {
            "r": salary.corr((staff.gender == "F") * 1)
        },
        "Test whether salary differs by department.\nRun an ANOVA. Name the department with the lowest mean.": {
            "f_statistic": stats.f_oneway(*by_department).statistic,
            "lowest_department": salary.groupby(staff.department).mean().idxmin(),
        },
        "Are gender and remote independent?\nUse a chi-square test on the 2x2 table. Do not use Yates' correction.": {
            "chi_square": plain.statistic
        },
        "Give the coefficient of variation of age.\nExpress it as a percentage. Use pandas.": 100
        * age.std()
        / age.mean(),
        "Fill the missing bonus values with 0.\nSay how many were replaced. Then give the mean.": {
            "missing_count": bonus.isna().sum(),
            "mean_bonus": bonus.fillna(0).mean(),
        },
        "Bin age into young (under 30), middle (30 to 49) and older (50 and above).\n"
        "Report the mean salary of each bin.": {f"{band}_mean": mean for band, mean in bands.items()},
        "Introduce pay_level = salary / grade. Report its SD and its correlation with age. Use pandas.": {
            "std_pay_level": (salary / staff.grade).std(),
            "r": (salary / staff.grade).corr(age),
        },
        "Create pay_level = salary / grade. Which department has the highest average pay_level? Use all rows.": (
            (salary / staff.grade).groupby(staff.department).mean().idxmax()
        ),
        "Median salary of staff aged 30 to 39?": salary[age.between(30, 39)].median(),
        "Construct pay_level = salary / grade. Give its mean.\nInclude staff with no bonus.": (
            salary / staff.grade
        ).mean(),
    },
    penguins={
        "How many rows have body_mass_g over 4000? Ignore missing values.": (penguins.body_mass_g > 4000).sum(),
        "Drop every row with a missing value. How many rows remain? Use pandas.": len(penguins.dropna()),
        "Which of bill_length_mm, bill_depth_mm and flipper_length_mm is most strongly correlated with body_mass_g?": (
            "flipper_length_mm"
        ),
    },
    weather={
        "Find the median of high and the median of low.\nUse every row. Two decimals.": {
            "median_high": weather.high.median(),
            "median_low": weather.low.median(),
        },
    },
    accounts={
        "Average balance for churned vs retained customers?": {
            "mean_churned": accounts.balance[accounts.churn == "Yes"].mean(),
            "mean_retained": accounts.balance[accounts.churn == "No"].mean(),
        },
    },
)
async def test_the_task_is_done_as_it_is_set(check, table, text, expected):
    await check(table, text, expected)


async def test_a_note_that_picks_rows_by_what_the_table_lacks_is_not_ignored(plan):
    with pytest.raises(Uncovered, match="vegans"):
        await plan("staff", "What is the mean salary? Note: only vegans count.")


async def test_those_with_and_those_without_are_compared_by_their_rates(plan):
    (call,) = (await plan("people", "Do employees with overtime leave more than those without?")).calls
    assert (call.method, call.columns) == ("share", {"by": "OverTime"})


@pytest.mark.parametrize("text", ["Is there a gender pay gap?", "Is there a gap in salary by gender?"])
async def test_a_question_about_a_gap_is_a_test(plan, text):
    (call,) = (await plan("staff", text)).calls
    assert (call.method, call.subjects) == ("compare_groups", ["salary", "gender"])


@cases(
    orders={"Is revenue rising?": "revenue", "Are prices going up or falling in Leeds?": "price"},
    use_of_force={"Is use of force increasing over time?": None},
)
async def test_whether_something_is_rising_is_a_trend(plan, table, text, expected):
    (call,) = (await plan(table, text)).calls
    assert (call.method, call.columns.get("value")) == ("trend", expected)


@cases(
    staff={
        "Give the mean salary.\nFirst drop the rows whose z-score exceeds 3 in size. Use pandas.": "z-score|3",
        "Is a high salary associated with gender?\nUse a chi-square test. Use pandas.": "measure",
        "Count the women with a salary above the 75th percentile of this subset.": "percentile",
    },
    orders={"What price does the best-selling city charge?": "best-selling"},
)
async def test_a_step_that_no_plan_takes_is_not_skipped(plan, table, text, expected):
    with pytest.raises(Uncovered, match=expected):
        await plan(table, text)


async def test_half_a_year_is_six_months_in_a_comparison_too(answer):
    got = await answer("orders", "Compare total revenue by city in the first half of 2022.", ["sum_oslo"])
    rows = orders[orders.order_date.between("2022-01-01", "2022-06-30") & (orders.city == "Oslo")]
    assert got == pytest.approx({"sum_oslo": rows.revenue.sum()})
