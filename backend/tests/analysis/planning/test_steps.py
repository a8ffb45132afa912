import numpy as np
import pandas as pd
from scipy import stats

from tests.analysis.planning.conftest import cases
from tests.analysis.planning.tables import orders, penguins, staff

bonus, salary = staff.bonus, staff.salary
low, high = salary.quantile([0.25, 0.75])
usual = salary.between(low - 1.5 * (high - low), high + 1.5 * (high - low))


@cases(
    staff={
        "Fill missing bonus values with 0, then give the mean bonus.": bonus.fillna(0).mean(),
        "Fill missing bonus values with the median. What is the standard deviation of bonus?": bonus.fillna(
            bonus.median()
        ).std(),
        "Fill missing bonus with the mean of each department. What is the mean bonus?": bonus.fillna(
            bonus.groupby(staff.department).transform("mean")
        ).mean(),
        "Drop the rows with a missing bonus. What is the mean age?": staff.age[bonus.notna()].mean(),
        "Apply min-max scaling to age, then give the mean age.": (staff.age.mean() - staff.age.min())
        / np.ptp(staff.age),
        "Standardize salary. What is the maximum salary?": stats.zscore(salary).max(),
        "What is the mean salary after removing outliers?": salary[usual].mean(),
        "Replace the outliers in salary with the median. What is the mean salary?": {
            "mean": salary.where(usual, salary.median()).mean()
        },
        "Label encode gender. What is the mean of gender?": (staff.gender == "M").mean(),
        "What is the average of the 5 highest salaries?": salary.nlargest(5).mean(),
    },
    penguins={"Remove duplicate rows. What is the mean body mass?": penguins.drop_duplicates().body_mass_g.mean()},
    orders={
        "What is the average monthly revenue?": orders.groupby(orders.order_date.dt.to_period("M"))
        .revenue.sum()
        .mean(),
        "What is the average number of orders per city?": len(orders) / 4,
    },
)
async def test_preparation(check, table, text, expected):
    await check(table, text, expected)


@cases(
    orders={
        "What is the mean of price * quantity?": (orders.price * orders.quantity).mean(),
        "What is the mean of (revenue - price) / quantity?": ((orders.revenue - orders.price) / orders.quantity).mean(),
        "What is the average ratio of price to quantity?": (orders.price / orders.quantity).mean(),
        "What is the mean of the natural log of price?": np.log(orders.price).mean(),
        "What is the median of the square root of revenue?": np.sqrt(orders.revenue).median(),
        "Average days between order date and delivery date": (orders.delivery_date - orders.order_date).dt.days.mean(),
        "What is the average length of city?": orders.city.str.len().mean(),
    },
    staff={
        'Create a new column called "package" by adding salary and bonus. What is its mean?': (salary + bonus).mean(),
        'Create a new column called "rest" by subtracting bonus from salary. Give the median of rest.': (
            salary - bonus
        ).median(),
        'Categorize age into "junior" (under 30), "prime" (30 to 49) and "senior" (50 or more). Count each group.': {
            f"{name}_count": count
            for name, count in pd.cut(staff.age, [0, 29, 49, 99], labels=["junior", "prime", "senior"])
            .value_counts()
            .items()
        },
    },
)
async def test_formulas(check, table, text, expected):
    await check(table, text, expected)


async def test_a_script_reads_like_an_analysts(plan):
    made = await plan("penguins", "What is the median body mass on Dream?")
    assert made.script().splitlines()[2:] == [
        'df = df[df["island"] == "Dream"]',
        'methods.show(methods.describe(df, columns=["body_mass_g"], statistics=["median"]), '
        'scope="where island is Dream")',
    ]
    assert (made.columns_to_load, made.scope) == (["body_mass_g", "island"], "where island is Dream")
