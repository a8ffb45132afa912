"""The paragraph under a question: what only restates the usual way never blocks a plan, and nothing else is ignored."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from datamind.analysis.planning.drafting.gaps import Uncovered
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import orders, staff

age, salary, bonus, price = staff.age, staff.salary, staff.bonus, orders.price
women, men = (salary[staff.gender == each] for each in "FM")
_TASKS = {
    "Work out the median bonus paid to the staff in this table.": {"median_bonus": bonus.median()},
    "Measure how strongly age is correlated with salary.": {"correlation": age.corr(salary)},
    "Count the outliers in salary that lie beyond a z-score of 2.": {"outliers": (abs(stats.zscore(salary)) > 2).sum()},
    "Find the department with the highest mean age.": {"department": age.groupby(staff.department).mean().idxmax()},
}
_HARMLESS = (
    "Use pandas or NumPy for the calculation. Round only the final result, to three significant figures.",
    "Use all 150 rows, and weight each employee equally. Every row counts once.",
    "Ignore missing values; do not impute them. Keep any duplicate rows.",
    "Skip empty cells rather than filling them in. Report a single value with no units or thousands separators.",
    "No scaling. Use pandas, with no filtering or imputation.",
    "No outlier removal or normalisation is needed. Give 2 digits after the decimal point.",
    "Take the data as they are, without removing duplicates or applying a log transformation. Answer in one line.",
    "Do not drop outliers, and do not group by gender. Show your answer to 4 d.p.",
    "Use the whole dataset (n = 150), regardless of gender. Python 3 with SciPy is fine.",
    "Missing entries should be left out, not treated as zero. Format the result like 12.34.",
)


@pytest.mark.parametrize("remark", _HARMLESS)
@pytest.mark.parametrize("task", _TASKS)
async def test_harmless_wording_changes_nothing(check, task, remark):
    await check("staff", f"{task}\n{remark}", _TASKS[task])


@cases(
    staff={
        "Give the variance of age.\nUse the unbiased estimator, with n - 1 in the denominator. 2 decimals.": age.var(),
        "Give the standard deviation of age.\nApply Bessel's correction (divide by n-1). Use pandas.": age.std(),
        "Give the range of salary.\nThe range is the largest value minus the smallest. Use pandas.": np.ptp(salary),
        "Give the IQR of age.\nIt is the 75th percentile minus the 25th percentile. Use NumPy.": stats.iqr(age),
        "Give the IQR of age.\nSubtract Q1 from Q3, interpolating linearly. Two decimals.": stats.iqr(age),
        "Give the median age.\nSort the values and take the middle one, or the average of the two middle ones if "
        "their number is even. Two decimals.": age.median(),
        "Give the mean age.\nAdd up the ages and divide by the number of rows. Two decimals.": age.mean(),
        "Find the 35th percentile of salary.\nInterpolate linearly between the closest ranks. Use NumPy.": (
            salary.quantile(0.35)
        ),
        "Which department is the most common?\nUse all rows. Answer with one of Finance, Legal or Support.": "Support",
        "What share of the staff work remotely?\nRemote work is coded remote = 1. Give a value from 0 to 100.": (
            100 * staff.remote.mean()
        ),
        "How many employees have no value for bonus?\nLook at that column only. Give an integer.": bonus.isna().sum(),
    }
)
async def test_a_restated_method_is_no_new_request(check, table, text, expected):
    await check(table, text, expected)


@cases(
    staff={
        "Give the variance of age.\nDivide by n, not by n - 1. Two decimals.": age.var(ddof=0),
        "Give the standard deviation of age.\nTreat the staff as the entire population. Use pandas.": age.std(ddof=0),
        "Give the standard deviation of age.\nUse the population formula. Two decimals.": age.std(ddof=0),
        "Give the skewness of salary.\nUse the biased estimator. Two decimals.": stats.skew(salary),
        "Give the skewness of salary.\nUse scipy.stats.skew with bias=False. Two decimals.": salary.skew(),
        "Give the kurtosis of salary.\nApply no bias correction. Two decimals.": stats.kurtosis(salary),
        "Give the mean bonus.\nTreat missing values as 0. Two decimals.": bonus.fillna(0).mean(),
        "Give the mean bonus.\nA blank bonus counts as zero. Two decimals.": bonus.fillna(0).mean(),
        "Give the mean salary.\nOnly employees in Legal count. Two decimals.": salary[
            staff.department == "Legal"
        ].mean(),
        "Give the mean salary.\nRestrict attention to grade 2 or higher. Two decimals.": salary[staff.grade > 1].mean(),
        "Run a t-test of salary by gender.\nDo not assume equal variances. Two decimals.": {
            "p_value": stats.ttest_ind(women, men, equal_var=False).pvalue
        },
        "Run a t-test of salary by gender.\nUse ttest_ind with equal_var=False. Two decimals.": {
            "p_value": stats.ttest_ind(women, men, equal_var=False).pvalue
        },
        "Run a t-test of salary by gender.\nUse a pooled variance and a two-sided test at 0.05. Two decimals.": {
            "p_value": stats.ttest_ind(women, men).pvalue
        },
        "Run a t-test of salary between men and women.\nTake men minus women. Two decimals.": {
            "t_statistic": stats.ttest_ind(men, women).statistic,
            "mean_difference": men.mean() - women.mean(),
        },
        "Is department independent of gender?\nUse a chi-square test without Yates' correction. Two decimals.": {
            "chi_square": stats.chi2_contingency(pd.crosstab(staff.department, staff.gender)).statistic
        },
    }
)
async def test_a_convention_that_changes_the_result_is_followed(check, table, text, expected):
    await check(table, text, expected)


@pytest.mark.parametrize(
    "text",
    [
        "Find the 35th percentile of salary.\nUse the nearest-rank method. Two decimals.",
        "Find the 35th percentile of salary.\nUse NumPy with method='lower'. Two decimals.",
        "Find the 35th percentile of salary.\nDo not interpolate. Two decimals.",
        "Give the kurtosis of salary.\nUse Pearson's definition, in which a normal curve has 3. Two decimals.",
        "Give the kurtosis of salary.\nUse SciPy with fisher=False. Two decimals.",
        "Give the mean bonus.\nTreat zeros as missing. Two decimals.",
        "Give the mean salary.\nIgnore negative values. Two decimals.",
        "Give the mean salary.\nExpress it in thousands. Two decimals.",
        "Give the mean salary.\nLeave out the largest and the smallest value. Two decimals.",
        "Give the mean salary.\nRound each salary to the nearest thousand first. Use pandas.",
        "Give the mean age.\nCount each distinct age only once. Two decimals.",
        "Give the mean salary.\nWeight each row by age. Two decimals.",
        "Give the mean salary.\nDo not count interns. Two decimals.",
        "Give the range of salary.\nThe range is the 90th percentile minus the 10th percentile. Two decimals.",
        "Fit a linear regression to predict salary from age.\nFit it without an intercept. Give the slope.",
        "Predict salary from age by linear regression.\nSplit 80/20 with shuffle=False. Give the RMSE.",
        "Run a t-test of salary by gender.\nUse alternative='greater'. Give the p-value.",
        "Run a t-test of salary by remote.\nTake those at home as the first group. Give the statistic.",
        "Run a t-test of salary.\nSeparate Legal and Finance from the rest. Give the p-value.",
        "Count the outliers in salary.\nFlag z-scores above 2, and repeat until none are left. Give an integer.",
    ],
)
async def test_a_convention_that_no_plan_follows_is_handed_over(plan, text):
    with pytest.raises(Uncovered):
        await plan("staff", text, ["answer"])
