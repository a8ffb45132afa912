"""Tasks of several sentences: each instruction becomes a step, or else the task is handed over."""

import numpy as np
import pytest
from scipy import stats

from datamind.analysis.planning.drafting.gaps import Uncovered
from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import orders, parcels, staff

age, salary, bonus, price = staff.age, staff.salary, staff.bonus, orders.price
line, in_logs = stats.linregress(age, salary), stats.linregress(np.log(age), np.log(salary))
fence = price.quantile(0.75) + 1.5 * stats.iqr(price)
is_weekend = orders.order_date.dt.weekday > 4
by_courier = parcels.groupby("courier").weight_kg.mean()


@cases(
    staff={
        "Winsorize salary.\nClip it at the 10th and 90th percentiles. Return clipped_mean.": {
            "clipped_mean": salary.clip(*salary.quantile([0.1, 0.9])).mean()
        },
        "Look at salary.\nCap salary at the 99th percentile. Return mean_before and mean_after.": {
            "mean_before": salary.mean(),
            "mean_after": salary.clip(upper=salary.quantile(0.99)).mean(),
        },
        "What does a logarithm do to the skewness of salary?\nUse pandas. Return skew_before and skew_after.": {
            "skew_before": salary.skew(),
            "skew_after": np.log(salary).skew(),
        },
        "Correlate age with bonus.\nUse Pearson's r, and again after filling missing bonus with 0. Two decimals.": {
            "r_before": age.corr(bonus),
            "r_after": age.corr(bonus.fillna(0)),
        },
        "Fill missing bonus with its median.\nThen give the mean and the correlation with age. Two decimals.": {
            "filled_mean": bonus.fillna(bonus.median()).mean(),
            "correlation": age.corr(bonus.fillna(bonus.median())),
            "n_filled": bonus.isna().sum(),
        },
        "Regress salary on age.\nThere is no split. Return fit_r2 and slope.": {
            "fit_r2": line.rvalue**2,
            "slope": line.slope,
        },
        "Take the logs of salary and age.\nRegress salary on age. Use every row.": {"slope": in_logs.slope},
        "Give the coefficient of variation of age.\nIt is the standard deviation divided by the mean. Two decimals.": {
            "cv": age.std() / age.mean()
        },
        "Give the standard error of the mean of age.\nUse pandas. Two decimals.": {"sem": age.sem()},
        "Count the staff with above-average salary.\nThe mean is that of all rows. Return staff_count.": {
            "staff_count": (salary > salary.mean()).sum()
        },
        "How many bonus values are missing?\nAlso give the percentage. Two decimals.": {
            "missing_count": bonus.isna().sum(),
            "missing_pct": 100 * bonus.isna().mean(),
        },
        "What percentage have a bonus above 2000?\nIgnore missing values. Two decimals.": {
            "pct": 100 * (bonus.dropna() > 2000).mean()
        },
        "Standardise age.\nUse the sample standard deviation. Return max_z.": {
            "max_z": (age.max() - age.mean()) / age.std()
        },
        "Find the gap in pay.\nTake the mean salary of women minus that of men. Two decimals.": {
            "pay_gap": salary[staff.gender == "F"].mean() - salary[staff.gender == "M"].mean()
        },
    },
    orders={
        "Find the outliers in price.\nUse the IQR rule. Return outlier_mean.": {
            "outlier_mean": price[price > fence].mean()
        },
        "Cap the outliers of price.\nUse the 1.5 x IQR fences. Return new_mean.": {
            "new_mean": price.clip(upper=fence).mean()
        },
        "Find the mean discount.\nExclude orders with no discount. Two decimals.": orders.discount[
            orders.discount > 0
        ].mean(),
        "Work out a levy.\nMultiply price by quantity and divide by 50. Return mean_levy.": {
            "mean_levy": (price * orders.quantity / 50).mean()
        },
        "Is price different on weekends and weekdays?\nRun a t-test, weekend minus weekday. Two decimals.": {
            "t_statistic": stats.ttest_ind(price[is_weekend], price[~is_weekend]).statistic
        },
    },
    parcels={
        "Which courier has the highest mean weight?\nUse all rows. Return top_courier and mean_weight.": {
            "top_courier": by_courier.idxmax(),
            "mean_weight": by_courier.max(),
        }
    },
)
async def test_an_instruction_is_carried_out(check, table, text, expected):
    await check(table, text, expected)


@pytest.mark.parametrize(
    ("table", "text", "field"),
    [
        ("staff", "Give the mean salary.\nDeflate salary first. Two decimals.", "mean_salary"),
        ("staff", "Give the mean salary.\nTake absolute values first. Two decimals.", "mean_salary"),
        ("staff", "Give the mean salary.\nKeep only the latest hires. Two decimals.", "mean_salary"),
        ("staff", "Give the mean salary of recent joiners.\nUse pandas. Two decimals.", "mean_salary"),
        ("staff", "Give the mean salary.\nTreat Legal as outside the firm. Two decimals.", "mean_salary"),
        ("staff", "Give the mean salary.\nCreate a flag for age above 50. Two decimals.", "mean_salary"),
        ("staff", "Compute the mean salary in thousands.\nUse pandas. Two decimals.", "mean_salary"),
        ("staff", "Give the mean salary.\nUse pandas. Return capped_mean.", "capped_mean"),
        ("staff", "Regress salary on age.\nUse all rows. Return adj_r2.", "adj_r2"),
        ("staff", "Count the high outliers in salary.\nUse the IQR rule. Give an integer.", "outlier_count"),
        ("parcels", "Give the mean pace.\nIt is route_mi divided by duration_min in hours. Two decimals.", "mean_pace"),
        ("parcels", "Give the mean load.\nIt is weight_kg divided by the square of route_mi. Use pandas.", "mean_load"),
    ],
)
async def test_an_instruction_that_became_no_step_is_handed_over(plan, table, text, field):
    with pytest.raises(Uncovered):
        await plan(table, text, [field])


@pytest.mark.parametrize("field", ["staff_count", "total_salary", "start_date"])
async def test_a_mean_never_fills_a_field_of_another_kind(answer, field):
    assert await answer("staff", "What is the mean salary?", [field]) == {}
